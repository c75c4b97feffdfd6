"""Each of ACVP's ML-DSA interfaces reaches the core with the right inputs."""

import hashlib

import pytest
from acvp_support import Vectors, key_generation, keys, made_up, save, with_bit_flipped
from cli_support import Cli

from verif import pqclean

SCHEME = "ml-dsa-44"
MESSAGE, CONTEXT, RND = b"a message", b"a context", made_up("rnd")
FRAMED = bytes([0, len(CONTEXT)]) + CONTEXT + MESSAGE
PURE = {"signatureInterface": "external", "preHash": "pure"}
PRE_HASH = {"signatureInterface": "external", "preHash": "preHash"}


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)


def signature(rnd, message=MESSAGE, context=CONTEXT):
    inputs = {"sk": keys(SCHEME)[1], "message": message, "context": context, "seed": rnd}
    return pqclean.perform(SCHEME, "sign", inputs)["signature"]


def interfaces():
    """Groups and cases that all mean one pure signature, which is the only kind that PQClean makes."""
    tr = hashlib.shake_256(keys(SCHEME)[0]).digest(64)
    return [
        (PURE, {"message": MESSAGE, "messageLength": 8 * len(MESSAGE), "context": CONTEXT}),
        ({"signatureInterface": "internal", "externalMu": False}, {"message": FRAMED}),
        ({"signatureInterface": "internal", "externalMu": True}, {"mu": hashlib.shake_256(tr + FRAMED).digest(64)}),
        ({}, {"message": FRAMED}),
    ]


def test_key_generation(cli):
    key_generation("ml-dsa-44", "ml-dsa-65", "ml-dsa-87").check(cli)


def test_signing(cli):
    vectors, sk = Vectors("ML-DSA", "sigGen"), {"sk": keys(SCHEME)[1]}
    for group, case in interfaces():
        vectors.add(SCHEME, (case | sk, {"signature": signature(bytes(32))}), deterministic=True, **group)
        vectors.add(SCHEME, (case | sk | {"rnd": RND}, {"signature": signature(RND)}), deterministic=False, **group)
    empty = {"message": b""}, {"signature": signature(bytes(32), b"", b"")}
    vectors.add(SCHEME, empty, deterministic=True, **PURE, **sk)
    assert "tgId 6 (ML-DSA-44 external mu, hedged): 1 passed" in vectors.check(cli)


def test_revision_tr1_gives_keys_expanded_or_as_seeds(cli):
    vectors, answer = Vectors("ML-DSA", "sigGen", "-tr1"), {"signature": signature(RND)}
    for form, key in {"expanded": {"sk": keys(SCHEME)[1]}, "seed": {"seed": made_up(SCHEME)}}.items():
        for group, case in interfaces():
            vectors.add(SCHEME, (case | key | {"rnd": RND}, answer), deterministic=False, keyFormat=form, **group)
    assert "tgId 7 (ML-DSA-44 external mu, hedged, from a seed): 1 passed" in vectors.check(cli)


def test_verification(cli):
    vectors, pk, valid = Vectors("ML-DSA", "sigVer"), keys(SCHEME)[0], signature(RND)
    flaws = [{}, {"signature": with_bit_flipped(valid, 0)}, {"signature": valid[:-1]}, {"pk": pk + b"\0"}]
    for group, case in interfaces():
        cases = ((case | {"pk": pk, "signature": valid} | flaw, {"testPassed": not flaw}) for flaw in flaws)
        vectors.add(SCHEME, *cases, **group)
    long_context = {"message": MESSAGE, "context": bytes(256), "pk": pk, "signature": valid}
    vectors.add(SCHEME, (long_context, {"testPassed": False}), **PURE).check(cli)

    vectors.answers[0]["testPassed"] = True
    vectors.save(cli.folder)
    assert "tcId 17: testPassed is false, expected true" in cli("acvp . --jobs 1 --cases 1").out


def test_a_pre_hash_signature_is_the_internal_one_of_the_framed_digest(cli, core):
    pk, sk = keys(SCHEME)
    digest = bytes.fromhex("0609608648016503040203") + hashlib.sha512(MESSAGE).digest()
    signed = {"signature": core.signer(SCHEME).sign_internal(sk, bytes([1, len(CONTEXT)]) + CONTEXT + digest, RND)}
    case = {"message": MESSAGE, "context": CONTEXT, "hashAlg": "SHA2-512"}
    signing = Vectors("ML-DSA", "sigGen")
    signing.add(SCHEME, (case | {"sk": sk, "rnd": RND}, signed), deterministic=False, **PRE_HASH).save(cli / "sign")
    verdicts = (case | signed, {"testPassed": True}), (case | signed | {"hashAlg": "SHA3-512"}, {"testPassed": False})
    Vectors("ML-DSA", "sigVer").add(SCHEME, *verdicts, pk=pk, **PRE_HASH).save(cli / "verify")
    assert cli.succeeds("acvp . --jobs 1").out.endswith("\n3 cases: 3 passed\n")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"hashAlg": "SHA-1"}, "hashAlg 'SHA-1' is not supported"),
        ({"messageLength": 5}, "a message that is not a whole number of bytes is not supported"),
        ({"contextLength": 1}, "a context that is not a whole number of bytes is not supported"),
        ({"signatureInterface": "sideways"}, "signatureInterface 'sideways' is not supported"),
    ],
)
def test_an_unsupported_case_does_not_pass_as_a_rejection(cli, change, reason):
    case = {"message": b"\x80", "context": b"\x80", "hashAlg": "SHA2-256", "pk": b"", "signature": b""}
    cases = (case | change, {"testPassed": False}), (case, {"testPassed": False})
    Vectors("ML-DSA", "sigVer").add(SCHEME, *cases, **PRE_HASH).save(cli.folder)
    outcome = cli("acvp . --jobs 1")
    assert outcome.status == 1
    assert f"pre-hash): 1 passed, 1 NOT SUPPORTED\n    1 case not run: {reason}\n" in outcome.out


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"deterministic": False}, "rnd is missing"),
        ({"deterministic": "false"}, "deterministic must be true or false, not a string"),
        ({"signatureInterface": None}, "signatureInterface is missing"),
        ({"preHash": "preHash"}, "hashAlg is missing"),
        ({"context": bytes(256)}, "context may have 255 bytes, not 256"),
        ({"messageLength": 16}, "messageLength is 16 bits, but message has 8"),
        ({"keyFormat": "seed"}, "seed is missing"),
        ({"keyFormat": "seed", "seed": bytes(64)}, "seed must have 32 bytes, not 64"),
        ({"sk": bytes(2528)}, "sk must have 2,560 bytes, not 2,528"),
    ],
)
def test_a_signing_case_is_never_guessed_at(cli, change, cause):
    group = PURE | {"deterministic": True, "sk": bytes(2560)} | change
    save(cli / "prompt.json", Vectors("ML-DSA", "sigGen").add(SCHEME, ({"message": b"m"}, {}), **group).prompt)
    assert f"tgId 1, tcId 1: {cause}" in cli.refuses("acvp .")
