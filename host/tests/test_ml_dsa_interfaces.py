"""How ML-DSA's interfaces frame a message. Each must equal the one below it, as FIPS 204 defines them."""

import hashlib
import io
import tracemalloc

import pytest

import sabrium
from sabrium._schemes.prehash import prehashed

DETERMINISTIC = bytes(32)


@pytest.fixture(scope="module")
def signer(core):
    return core.signer("ML-DSA-44")


@pytest.fixture(scope="module")
def keys(signer):
    return signer.keygen(bytes(32))


@pytest.mark.parametrize("context", [b"", b"c" * 255])
def test_pure_internal_and_external_mu_agree(signer, keys, context):
    pk, sk = keys
    framed = bytes([0, len(context)]) + context + b"message"
    mu = hashlib.shake_256(hashlib.shake_256(pk).digest(64) + framed).digest(64)
    signature = signer.sign(sk, b"message", context, DETERMINISTIC)
    assert signer.sign_internal(sk, framed, DETERMINISTIC) == signer.sign_mu(sk, mu, DETERMINISTIC) == signature
    assert signer.verify(pk, b"message", signature, context)
    assert signer.verify_internal(pk, io.BytesIO(framed), signature)
    assert signer.verify_mu(pk, mu, signature)
    assert not signer.verify(pk, b"message", signature, b"other")
    assert not signer.verify_mu(pk, mu, signature[1:])


def test_a_prehash_signs_the_digest_under_its_oid(signer, keys):
    pk, sk = keys
    signature = signer.sign(sk, io.BytesIO(b"message"), b"ctx", prehash="SHA2-512")
    oid = bytes.fromhex("0609608648016503040203")
    assert signer.verify_internal(pk, b"\1\3ctx" + oid + hashlib.sha512(b"message").digest(), signature)
    assert signer.verify(pk, b"message", signature, b"ctx", prehash="sha2-512")
    assert not signer.verify(pk, b"message", signature, b"ctx")


def test_each_prehash_has_its_own_oid_and_its_length():
    framed = {name: prehashed(name, io.BytesIO(b"")) for name in sabrium.PREHASHES}
    assert sorted(each[10] for each in framed.values()) == list(range(1, 13))
    for name, each in framed.items():
        assert 8 * len(each[11:]) == int(name[-3:]) * (2 if name.startswith("shake") else 1)


def test_signing_is_hedged_by_default(signer, keys):
    assert signer.sign(keys[1], b"") != signer.sign(keys[1], b"")


@pytest.mark.parametrize(("size", "prehash"), [(400_000, None), (20_000_000, "sha2-256")])
def test_a_long_message_is_never_held_or_copied(signer, keys, size, prehash):
    signer.sign(keys[1], b"")
    message = bytearray(size)
    tracemalloc.start()
    try:
        signer.sign(keys[1], message, prehash=prehash)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 200_000


def test_bad_arguments_are_named(signer, keys):
    pk, sk = keys
    mistakes = {
        "at most 255 bytes, not 256": lambda: signer.sign(sk, b"", bytes(256)),
        "context must be bytes, not str": lambda: signer.verify(pk, b"", b"", "text"),
        "signing seed must be 32 bytes, not 0": lambda: signer.sign(sk, b"", seed=b""),
        "no pre-hash named 'md5'; choose from sha2-224": lambda: signer.sign(sk, b"", prehash="md5"),
        "mu must be 64 bytes, not 32": lambda: signer.sign_mu(sk, bytes(32)),
    }
    for cause, mistake in mistakes.items():
        with pytest.raises(sabrium.InvalidInput, match=cause):
            mistake()
