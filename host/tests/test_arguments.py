"""Buffers, readers and names mean the same however they are given, on every back end."""

import array
import ctypes
import mmap

import pytest
from host_images import HASH_MESSAGE, assert_usable, digest_of, echo

import sabrium
from sabrium.keyfiles import KeyPair, parse_public_key
from sabrium_compiler.debugger import Debugger
from sabrium_compiler.model import StarvedError

MESSAGE = bytes(range(256)) * 10
SEED = bytes(32)


@pytest.fixture(scope="module")
def model():
    with sabrium.open("model") as core:
        yield core


@pytest.fixture(params=["core", "model"])
def each_core(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def keys(model):
    return model.signer("ml-dsa-44").keygen(SEED)


def mapped(data):
    """Its position is at its end."""
    buffer = mmap.mmap(-1, len(data))
    buffer.write(data)
    return buffer


def words(data):
    return array.array("I", data)


def c_array(data):
    return (ctypes.c_uint16 * (len(data) // 2)).from_buffer_copy(data)


@pytest.mark.parametrize("prehash", [None, "sha2-256"])
def test_a_mapped_message_is_signed_whole_every_time(each_core, keys, prehash):
    signer, (pk, sk) = each_core.signer("ml-dsa-44"), keys
    expected = signer.sign(sk, MESSAGE, seed=SEED, prehash=prehash)
    with mapped(MESSAGE) as message:
        message.seek(0)
        assert [signer.sign(sk, message, seed=SEED, prehash=prehash) for _ in range(2)] == [expected] * 2
        assert signer.verify(pk, message, expected, prehash=prehash)
        assert message.tell() == 0


@pytest.mark.parametrize("buffer", [mapped, words, c_array])
def test_any_buffer_does_for_any_bytes(each_core, keys, buffer):
    signer, (pk, sk) = each_core.signer("ml-dsa-44"), keys
    signature = signer.sign(buffer(sk), buffer(MESSAGE), buffer(b"ours"), buffer(SEED))
    assert signature == signer.sign(sk, MESSAGE, b"ours", SEED)
    with signer.load_public_key(buffer(pk)) as key:
        assert signer.verify(key, MESSAGE, buffer(signature), b"ours")
    assert each_core.run(buffer(echo(8).to_bytes()), {"x": buffer(b"12345678")}) == {"y": b"12345678"}
    assert parse_public_key(buffer(pk), "ml-dsa-44").public_key == pk
    assert KeyPair.generate(each_core, "ml-dsa-44", buffer(SEED)).seed == SEED


def test_an_error_leaves_a_mapped_message_free_to_close(model):
    with pytest.raises(sabrium.InvalidInput, match="at most 255"), mapped(MESSAGE) as message:
        model.signer("ml-dsa-44").sign(bytes(2560), message, context=bytes(256))
    with pytest.raises(sabrium.InvalidInput, match="the mmap cannot be read"):
        model.run(HASH_MESSAGE, {}, message)


class FailingReader:
    def __init__(self, error, good_reads):
        self.error, self.good_reads = error, good_reads

    def read(self, limit):
        if not self.good_reads:
            raise self.error
        self.good_reads -= 1
        return bytes(min(limit, 300))


@pytest.mark.parametrize("good_reads", [0, 2])
@pytest.mark.parametrize("kind", [StopIteration, sabrium.Refused, StarvedError, OSError])
def test_any_error_of_a_reader_fails_the_call(each_core, keys, kind, good_reads):
    signer, (pk, sk), signature = each_core.signer("ml-dsa-44"), keys, bytes(2420)
    calls = [
        lambda reader: signer.sign(sk, reader),
        lambda reader: signer.sign(sk, reader, prehash="sha3-256"),
        lambda reader: signer.sign_internal(sk, reader),
        lambda reader: signer.verify(pk, reader, signature),
        lambda reader: signer.verify_internal(pk, reader, signature),
        lambda reader: each_core.run(HASH_MESSAGE, {}, reader),
        lambda reader: (
            each_core.debug(Debugger(HASH_MESSAGE), {}, reader)
            if each_core.backend == "model"
            else each_core.lockstep(HASH_MESSAGE, {}, reader)
        ),
    ]
    for call in calls:
        error = kind("the reader's own")
        with pytest.raises(kind) as raised:
            call(FailingReader(error, good_reads))
        assert raised.value is error
    assert_usable(each_core)


def test_a_strided_message_is_its_items(model):
    assert model.run(HASH_MESSAGE, {}, memoryview(MESSAGE)[::2]) == digest_of(MESSAGE[::2])


@pytest.mark.parametrize("name", sabrium.SCHEMES)
def test_a_scheme_is_known_in_each_spelling(model, name):
    scheme = sabrium.SCHEMES[name]
    find = model.kem if scheme.kind == "kem" else model.signer
    for spelling in name.replace("-", ""), name.upper().replace("-", "_"), name.replace("ium", "ium-"):
        assert find(spelling).scheme is scheme


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("sha512", "sha2-512"),
        ("SHA-256", "sha2-256"),
        ("SHA2_224", "sha2-224"),
        ("sha384", "sha2-384"),
        ("SHA-512/256", "sha2-512/256"),
        ("sha512-224", "sha2-512/224"),
        ("sha3_384", "sha3-384"),
        ("SHAKE256", "shake-256"),
        ("shake_128", "shake-128"),
    ],
)
def test_a_pre_hash_is_known_in_each_spelling(model, keys, spelling, name):
    signer, (pk, sk) = model.signer("ml-dsa-44"), keys
    assert signer.verify(pk, MESSAGE, signer.sign(sk, MESSAGE, prehash=spelling), prehash=name)


@pytest.mark.parametrize("name", ["sha2", "sha3", "shake", "512"])
def test_a_name_that_could_mean_several_is_refused(model, keys, name):
    with pytest.raises(sabrium.InvalidInput, match="no pre-hash named"):
        model.signer("ml-dsa-44").sign(keys[1], MESSAGE, prehash=name)
