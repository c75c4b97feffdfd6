"""The schemes that only the agile build runs, through the API and on the model."""

import io

import pytest
from Crypto.Hash import SHAKE128
from Crypto.PublicKey import SLHDSA
from Crypto.Signature import slhdsa

import sabrium
from sabrium._backends.protocol import Counters
from sabrium._schemes import operations
from sabrium._schemes.catalogue import ALL_SCHEMES
from sabrium._schemes.programs import shipped_program
from verif.random_cases import random_case

FURTHER = [scheme for name, scheme in ALL_SCHEMES.items() if name not in sabrium.SCHEMES]
SLH_DSA = "slh-dsa-shake-128f"


@pytest.fixture(scope="module")
def agile():
    with sabrium.open("model", "agile") as core:
        yield core


@pytest.fixture(scope="module")
def peer():
    return SLHDSA.generate(param_set=SLHDSA.ParamSet.SLH_DSA_SHAKE_128f, randfunc=io.BytesIO(bytes(range(48))).read)


@pytest.mark.parametrize("scheme", FURTHER, ids=lambda scheme: scheme.name)
def test_another_build_names_agile_before_it_assembles(scheme, monkeypatch):
    monkeypatch.delattr(operations, "shipped_program")
    with sabrium.open("model") as core, pytest.raises(sabrium.MissingFeature, match="use the agile build"):
        (core.kem if scheme.kind == "kem" else core.signer)(scheme.name.upper())


def test_falcon_only_verifies(agile):
    falcon, sk = agile.signer("falcon-512"), bytes(1281)
    for call, cause in (falcon.keygen, "no keygen"), (lambda: falcon.sign(sk, b""), "no sign"):
        with pytest.raises(sabrium.InvalidInput, match=f"{cause} for falcon-512, only verify"):
            call()
    for call in falcon.public_key, falcon.load_secret_key:
        with pytest.raises(sabrium.InvalidInput, match="takes no secret key"):
            call(sk)
    with pytest.raises(sabrium.InvalidInput, match="no context string; only ML-DSA and SLH-DSA have"):
        falcon.verify(bytes(897), b"", b"", b"context")


def test_an_overlong_falcon_signature_needs_no_run(agile, monkeypatch):
    monkeypatch.delattr(operations, "shipped_program")
    assert not agile.signer("falcon-512").verify(bytes(897), b"", bytes(753))


@pytest.mark.parametrize("name", ["newhope-512", SLH_DSA])
def test_the_public_key_is_found_and_the_secret_key_checked(agile, name):
    keys = random_case(name, "keygen", 0, 0).expected
    api = agile.signer(name) if name == SLH_DSA else agile.kem(name)
    with api.load_secret_key(keys["sk"]) as loaded:
        assert api.public_key(loaded) == keys["pk"]
    with pytest.raises(sabrium.InvalidInput, match=f"not a valid {name} secret key"):
        api.public_key(bytes(16) + keys["sk"][16:])


@pytest.mark.parametrize("name", [scheme.name for scheme in FURTHER if scheme.kind == "kem"])
def test_the_catalogue_has_the_oracles_sizes_and_layout(agile, name):
    kem, keys, sent = agile.kem(name), *(random_case(name, step, 0, 0).expected for step in ("keygen", "encaps"))
    assert kem._embedded_public_key(keys["sk"]) == keys["pk"]
    sizes = kem.scheme.secret_key_size, kem.scheme.ciphertext_size, kem.scheme.shared_secret_size
    assert sizes == (len(keys["sk"]), len(sent["ct"]), len(sent["ss"]))


def test_slh_dsa_signs_deterministically_with_a_context_and_a_pre_hash(agile, peer):
    signer, digest = agile.signer(SLH_DSA), SHAKE128.new(b"message")
    signature = signer.sign(peer.sk, b"message", b"context", prehash="shake128", deterministic=True)
    assert signature == slhdsa.new(peer, context=b"context", deterministic=True).sign(digest)
    assert signer.verify(peer.pk, b"message", signature, b"context", prehash="shake128")
    framed = b"\1\7context" + bytes.fromhex("060960864801650304020b") + digest.read(32)
    assert signer.verify_internal(peer.pk, framed, signature)


def test_a_seed_and_deterministic_signing_exclude_each_other(agile, peer):
    with pytest.raises(sabrium.InvalidInput, match="deterministic signing takes no seed"):
        agile.signer(SLH_DSA).sign(peer.sk, b"", seed=bytes(16), deterministic=True)


class Pipe:
    def __init__(self, data):
        self.read = io.BytesIO(data).read


def partly_read(data):
    file = io.BytesIO(b"skipped" + data)
    file.read(7)
    return file


@pytest.mark.parametrize("message", [bytes, Pipe, partly_read])
def test_both_runs_of_signing_get_the_whole_message_and_are_counted_together(agile, peer, monkeypatch, message):
    requests, data = [], bytes(range(256)) * 9

    def run(request):
        requests.append((request, request.prefix + bytes(request.message.read(10_000))))
        return {name: bytes([len(requests)]) * size for name, size in request.program.output_sizes.items()}

    monkeypatch.setattr(agile._device, "run", run)
    monkeypatch.setattr(agile._device, "counters", lambda: Counters(cycles=10 ** len(requests)))
    assert agile.signer(SLH_DSA).sign(peer.sk, message(data), b"c", deterministic=True) == b"\2" * 17_088
    (first, first_read), (second, second_read) = requests
    assert first_read == second_read == b"\0\1c" + data
    assert (first.inputs["seed"], second.inputs["r"]) == (peer.pk[:16], b"\1" * 16)
    assert (agile.last_run.cycles, second.timeout > 400_000_000) == (110, True)


@pytest.mark.parametrize("name", ["newhope-512", "frodokem-640-shake", "falcon-512", SLH_DSA])
def test_a_scheme_states_the_features_of_its_programs(agile, name):
    scheme = ALL_SCHEMES[name]
    needed = (shipped_program(scheme, step, agile.target).decoded.features for step in scheme.operations)
    assert frozenset().union(*needed) == scheme.features
