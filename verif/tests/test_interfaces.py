"""ML-DSA's other interfaces, and keys that stay loaded, against references outside the project."""

import hashlib

import pytest
from asn1crypto.algos import DigestAlgorithmId
from cryptography.hazmat.primitives.asymmetric.mldsa import MLDSA44PublicKey

import sabrium
from verif import pqclean
from verif.cycles import pinned_case
from verif.operations import OPERATIONS, on_core, scheme_on

pytestmark = pytest.mark.long_on_bluesim


def framed(domain, context, body):
    """FIPS 204's M'."""
    return bytes([domain, len(context)]) + context + body


def mu_of(tr, message):
    return hashlib.shake_256(tr + message).digest(64)


@pytest.mark.parametrize("scheme", ["ml-dsa-44", "ml-dsa-65", "ml-dsa-87"])
@pytest.mark.parametrize("interface", ["internal", "mu"])
def test_an_inner_interface_gives_pqcleans_pure_signature(core, scheme, interface):
    signer, case = core.signer(scheme), pinned_case(core.build, scheme, "sign")
    sk, signature = case.inputs["sk"], case.expected["signature"]
    pk, message = pinned_case(core.build, scheme, "verify").inputs["pk"], framed(0, b"", case.inputs["message"])
    sign, verify = signer.sign_internal, signer.verify_internal
    if interface == "mu":
        sign, verify, message = signer.sign_mu, signer.verify_mu, mu_of(sk[64:128], message)
    assert sign(sk, message, case.inputs["seed"]) == signature
    assert verify(pk, message, signature)
    assert not verify(pk, message[:-1] + bytes([message[-1] ^ 1]), signature)


@pytest.mark.parametrize("prehash", sabrium.PREHASHES)
def test_openssl_accepts_a_prehash_signature(core, prehash):
    """PQClean has no HashML-DSA, but OpenSSL verifies against any mu."""
    name = prehash.replace("sha2-", "sha").replace("-", "_").replace("/", "_")
    state = hashlib.new(name, b"message")
    digest = state.digest(int(name[-3:]) // 4) if name.startswith("shake") else state.digest()
    oid = DigestAlgorithmId(name.replace("shake_", "shake")).dump()
    keys = pqclean.outputs("ml-dsa-44", "keygen", seed=bytes(32))
    signature = core.signer("ml-dsa-44").sign(keys["sk"], b"message", b"context", bytes(32), prehash=prehash)
    mu = mu_of(keys["sk"][64:128], framed(1, b"context", oid + digest))
    MLDSA44PublicKey.from_public_bytes(keys["pk"]).verify_mu(signature, mu)


@pytest.mark.parametrize(("scheme", "operation"), [pair for pair in OPERATIONS if pair[1] != "keygen"])
def test_no_program_harms_a_loaded_key(core, scheme, operation):
    """The key is sent once, so each run finds it as the one before left it."""
    case, on_scheme = pinned_case(core.build, scheme, operation), scheme_on(core, scheme)
    name, load = ("sk", on_scheme.load_secret_key) if "sk" in case.inputs else ("pk", on_scheme.load_public_key)
    with load(case.inputs[name]) as key:
        if name == "sk":
            assert on_scheme.public_key(key) == pinned_case(core.build, scheme, "keygen").expected["pk"]
        for _ in range(2):
            assert on_core(core)(scheme, operation, {**case.inputs, name: key}) == case.expected
