"""Messages in pieces, and mu for a remote signer."""

import copy
import io
import itertools
import tempfile
import tracemalloc

import pytest
from Crypto.PublicKey import SLHDSA
from Crypto.Signature import slhdsa
from cryptography import exceptions
from cryptography.hazmat.primitives.asymmetric import mldsa
from hypothesis import given, settings
from hypothesis import strategies as st
from key_object_support import SIGNERS, SLH_DSA, falcon_case, model, ours, theirs

import sabrium
from sabrium import keyfiles

NAME = "ml-dsa-44"
PIECES = [b"a mess", b"", bytearray(b"age in "), memoryview(b"p i e c e s")[::2]]
MESSAGE = b"a message in pieces"
MIB = bytes(1 << 20)


def fed(stream, pieces=PIECES):
    for piece in pieces:
        stream.update(piece)
    return stream


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.sampled_from(list(SIGNERS)), st.lists(st.binary(max_size=300)), st.none() | st.binary(max_size=255))
def test_mu_is_cryptographys(name, pieces, context):
    public = ours(name).public_key()
    wanted = fed(mldsa.MLDSAMuHasher(theirs(name).public_key(), context), pieces).finalize()
    assert fed(sabrium.MLDSAMuHasher(public, context), pieces).finalize() == wanted
    assert sabrium.compute_mu(public, io.BytesIO(b"".join(pieces)), context) == wanted


def test_mu_needs_no_core_and_passes_both_ways():
    public = theirs(NAME).public_key()
    mu, pem = sabrium.compute_mu(public, MESSAGE, b"context"), ours(NAME).public_key().encode()
    for key in pem, pem.decode(), public.public_bytes_raw(), keyfiles.parse_public_key(pem):
        assert sabrium.compute_mu(key, MESSAGE, b"context") == mu
    for signer, verifier in itertools.permutations([ours(NAME), theirs(NAME)]):
        verifier.public_key().verify(signer.sign_mu(mu), MESSAGE, b"context")
        verifier.public_key().verify_mu(signer.sign(MESSAGE, b"context"), mu)


def test_mu_takes_only_a_public_key_of_ml_dsa():
    kem, dilithium = theirs("ml-kem-768").public_key(), ours("dilithium2").public_key()
    for key in ours(NAME), theirs(NAME), ours(NAME).encode(), kem, dilithium, None:
        with pytest.raises(TypeError, match="mu needs a public key of ML-DSA, not "):
            sabrium.MLDSAMuHasher(key)


@pytest.mark.parametrize("prehash", [None, "shake-256"])
def test_a_copy_of_a_hasher_goes_its_own_way(prehash):
    public = ours(NAME).public_key()
    first = fed(sabrium.MLDSAMuHasher(public, prehash=prehash))
    second = fed(first.copy())
    public.verify_mu(ours(NAME).sign(MESSAGE, prehash=prehash), first.finalize())
    assert second.finalize() == sabrium.compute_mu(public, 2 * MESSAGE, prehash=prehash)
    with pytest.raises(TypeError):
        copy.copy(second)


def test_streams_pass_both_ways_and_leave_the_core_free(core):
    key, peer = core.load_key(ours(NAME).encode()), theirs(NAME)
    signing, right, wrong = key.signer(b"context"), key.public_key().verifier(b"context"), key.public_key().verifier()
    for piece, stream in itertools.product(PIECES, [signing, right, wrong]):
        stream.update(piece)
    peer.public_key().verify(signing.finalize(), MESSAGE, b"context")
    right.verify(peer.sign(MESSAGE, b"context"))
    with pytest.raises(sabrium.InvalidSignature):
        wrong.verify(peer.sign(MESSAGE, b"context"))


@pytest.mark.parametrize(("name", "prehash"), [(NAME, None), (NAME, "sha2-256"), ("dilithium2", None)])
@pytest.mark.parametrize("pieces", [PIECES, []])
def test_pieces_give_the_signature_of_the_whole(name, prehash, pieces):
    key, whole = ours(name), b"".join(map(bytes, pieces))
    signature = fed(key.signer(prehash=prehash, deterministic=True), pieces).finalize()
    assert signature == key.sign(whole, prehash=prehash, deterministic=True)
    fed(key.public_key().verifier(prehash=prehash), pieces).verify(signature)
    for pieces_given, claimed in ([whole, b"!"], signature), (pieces, signature[:-1]):
        with pytest.raises(sabrium.InvalidSignature):
            fed(key.public_key().verifier(prehash=prehash), pieces_given).verify(claimed)


def test_slh_dsa_reads_its_pieces_twice():
    key = ours(SLH_DSA)
    signature = fed(key.signer(b"context")).finalize()
    slhdsa.new(SLHDSA.import_key(key.public_key().encode()), context=b"context").verify(MESSAGE, signature)
    fed(key.public_key().verifier(b"context")).verify(signature)


def test_falcon_verifies_in_pieces():
    key, signature = falcon_case(MESSAGE)
    public = model("agile").load_key(key)
    fed(public.verifier()).verify(signature)
    with pytest.raises(sabrium.InvalidSignature):
        public.verify(signature, MESSAGE + b"!")


@pytest.mark.parametrize(("name", "prehash"), [(NAME, None), (NAME, "sha2-256"), ("dilithium2", None)])
def test_memory_is_bounded(name, prehash):
    stream, pieces = ours(name).signer(prehash=prehash), [8 * MIB, *[MIB] * 8]
    tracemalloc.start()
    fed(stream, pieces)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4 * len(MIB)


def test_a_message_that_went_to_disk_is_signed_whole(monkeypatch):
    monkeypatch.setattr("sabrium._keys.pieces.SPOOLED_IN_MEMORY", 4)
    assert fed(ours("dilithium2").signer()).finalize() == ours("dilithium2").sign(MESSAGE)


def test_a_message_that_lost_a_piece_is_not_signed(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    stream = ours("dilithium2").signer()
    with pytest.raises(FileNotFoundError):
        stream.update(2 * MIB)
    with pytest.raises(sabrium.AlreadyFinalized):
        stream.finalize()


def test_a_stream_ends_once_and_survives_a_wrong_type():
    key = ours(NAME)
    signing, verifying, hasher = key.signer(), key.public_key().verifier(), sabrium.MLDSAMuHasher(key.public_key())
    for mistake in signing.update, verifying.verify:
        with pytest.raises(TypeError, match="must be bytes, not str"):
            mistake("text")
    verifying.verify(signing.finalize())
    hasher.finalize()
    updates = [lambda each=each: each.update(b"") for each in (signing, verifying, hasher)]
    for call in signing.finalize, lambda: verifying.verify(b""), hasher.finalize, hasher.copy, *updates:
        with pytest.raises(exceptions.AlreadyFinalized):
            call()
