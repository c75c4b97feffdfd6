"""The C library's calls for the schemes give PQClean's bytes, and fail closed."""

import hashlib
import io
import sys
from random import Random

import pytest
from c_schemes_support import Library, OpenCore
from c_support import install

from host.library.calls import calls_of, schemes_for
from host.library.generate import COMMITTED, generated_files
from sabrium import SCHEMES
from sabrium_compiler import Target
from verif import pqclean

KEYS, SENT, SIGNATURE = ["PUBLIC_KEY", "SECRET_KEY"], ["CIPHERTEXT", "SHARED_SECRET"], ["SIGNATURE"]
KEM, DSA, SEED, TEXT = "ml-kem-512", "ml-dsa-44", bytes(range(32)), b"a message"


@pytest.fixture
def c(c_library):
    opened = OpenCore(c_library)
    yield opened
    assert c_library.lib.sabrium_close(opened.core) == 0


def keys_of(scheme, number=0):
    keys = pqclean.outputs(scheme, "keygen", seed=Random(number).randbytes(SCHEMES[scheme].keygen_seed_size))
    return keys["pk"], keys["sk"]


def signed(scheme, sk, message, **others):
    seed = SEED[: SCHEMES[scheme].sign_seed_size]
    return pqclean.outputs(scheme, "sign", sk=sk, message=message, seed=seed, **others)["signature"]


def test_the_generated_files_are_current():
    committed = {path.name: path.read_text(encoding="utf-8") for path in COMMITTED.iterdir()}
    files = generated_files(Target.default())
    assert committed.keys() == files.keys()
    assert [name for name, text in files.items() if committed[name] != text] == [], "run `make generate`"


def test_every_seed_fits_the_librarys_buffer_and_every_operation_has_a_call():
    for scheme in {scheme for target in Target.all().values() for scheme in schemes_for(target)}:
        assert max(scheme.keygen_seed_size, scheme.encaps_seed_size, scheme.sign_seed_size) <= 96
        assert set(scheme.operations) <= {call.operation for call in calls_of(scheme)}


@pytest.mark.parametrize("scheme", SCHEMES)
def test_each_operation_equals_pqcleans(c, scheme):
    pk, sk = keys_of(scheme)
    assert c.both_ways(scheme, "keypair", Random(0).randbytes(c.size(scheme, "KEYPAIR_SEED")), KEYS) == [pk, sk]
    assert c.both_ways(scheme, "pk_from_sk", SEED * scheme.startswith("ml-kem"), KEYS[:1], sk) == [pk]
    if SCHEMES[scheme].kind == "kem":
        sent = pqclean.outputs(scheme, "encaps", pk=pk, seed=SEED[: c.size(scheme, "ENC_SEED")])
        assert c.both_ways(scheme, "enc", SEED, SENT, pk) == [sent["ct"], sent["ss"]]
        assert c.both_ways(scheme, "dec", b"", SENT[1:], sent["ct"], sk) == [sent["ss"]]
    else:
        signature, seed = signed(scheme, sk, TEXT), SEED[: c.size(scheme, "SIGNATURE_SEED")]
        assert c.both_ways(scheme, "signature", seed, SIGNATURE, TEXT, len(TEXT), sk) == [signature]
        assert c.call(scheme, "verify", signature, len(signature), TEXT, len(TEXT), pk) == "OK"


def test_the_agile_builds_library_has_its_schemes_too(tmp_path):
    settings = ["-DSABRIUM_BUILD=agile", f"-DPython_EXECUTABLE={sys.executable}", "-DCMAKE_BUILD_TYPE=Debug"]
    c, scheme, seed = OpenCore(Library(install(tmp_path, *settings), tmp_path), "agile"), "newhope-512", bytes(64)
    keys = pqclean.outputs(scheme, "keygen", seed=seed)
    sent = pqclean.outputs(scheme, "encaps", pk=keys["pk"], seed=SEED)
    assert c.both_ways(scheme, "keypair", seed, KEYS) == [keys["pk"], keys["sk"]]
    assert c.both_ways(scheme, "enc", SEED, SENT, keys["pk"]) == [sent["ct"], sent["ss"]]
    assert c.both_ways(scheme, "dec", b"", SENT[1:], sent["ct"], keys["sk"]) == [sent["ss"]]
    assert c.size("frodokem-640-shake", "SHARED_SECRET") == 16
    assert c.lib.sabrium_close(c.core) == 0


@pytest.mark.parametrize("length", [1, 255])
def test_a_context_is_framed_as_the_standard_says(c, length):
    (pk, sk), context = keys_of(DSA), Random(1).randbytes(length)
    signature = signed(DSA, sk, b"", context=context)
    assert c.both_ways(DSA, "signature_ctx", SEED, SIGNATURE, c.ffi.NULL, 0, context, length, sk) == [signature]
    assert c.call(DSA, "verify_ctx", signature, len(signature), b"", 0, context, length, pk) == "OK"
    assert c.call(DSA, "verify_ctx", signature, len(signature), b"", 0, context, length - 1, pk) == "RUN_REFUSED"
    internal = c.message(bytes([0, length]) + context, is_internal=True)
    assert c.call(DSA, "verify_stream", signature, len(signature), internal, pk) == "OK"


@pytest.mark.parametrize(("scheme", "context"), [(DSA, b"context"), ("dilithium2", b"")])
def test_a_streamed_message_is_its_bytes_then_what_is_read(c, scheme, context):
    (pk, sk), text = keys_of(scheme), Random(2).randbytes(1500)
    signature, seed = signed(scheme, sk, text, context=context), SEED[: c.size(scheme, "SIGNATURE_SEED")]

    def message():
        return c.message(text[:601], io.BytesIO(text[601:]), context)

    assert c.both_ways(scheme, "signature_stream", seed, SIGNATURE, message, sk) == [signature]
    assert c.call(scheme, "verify_stream", signature, len(signature), message(), pk) == "OK"


@pytest.mark.parametrize("scheme", [DSA, "ml-dsa-65", "ml-dsa-87"])
def test_external_mu_gives_the_same_signature(c, scheme):
    pk, sk = keys_of(scheme)
    mu = hashlib.shake_256(hashlib.shake_256(pk).digest(64) + bytes(2) + TEXT).digest(c.lib.SABRIUM_MU_SIZE)
    signature = signed(scheme, sk, TEXT)
    assert c.both_ways(scheme, "signature_extmu", SEED, SIGNATURE, mu, sk) == [signature]
    assert c.call(scheme, "verify_extmu", signature, len(signature), mu, pk) == "OK"


def test_a_signature_of_another_length_is_refused_without_a_run(c):
    pk, sk = keys_of(DSA)
    signature = signed(DSA, sk, TEXT)
    for wrong in (c.ffi.NULL, 0), (signature, len(signature) - 1), (signature + b"\0", len(signature) + 1):
        assert c.call(DSA, "verify", *wrong, TEXT, len(TEXT), pk) == "RUN_REFUSED"
        assert c.ffi.string(c.report.reason) == b"the signature has the wrong length"
    assert c.key_loads == 0


def test_every_failure_is_named_and_leaves_zeros(c):
    (_, sk), (_, round_3), null, closed = keys_of(DSA), keys_of("dilithium2"), c.ffi.NULL, io.BytesIO()
    closed.close()
    for expected, scheme, name, *arguments in [
        ("JOB_NO_RANDOMNESS", DSA, "signature", TEXT, 1, sk),
        ("JOB_BAD_CONTEXT", DSA, "signature_ctx_derand", TEXT, 1, bytes(256), 256, sk, SEED),
        ("JOB_BAD_CONTEXT", DSA, "signature_stream_derand", c.message(context=b"x", is_internal=True), sk, SEED),
        ("JOB_BAD_CONTEXT", "dilithium2", "signature_stream", c.message(context=b"x"), round_3),
        ("JOB_MISSING_BUFFER", DSA, "signature_derand", TEXT, 1, sk, null),
        ("JOB_MISSING_BUFFER", DSA, "signature_derand", null, 1, sk, SEED),
        ("JOB_MISSING_BUFFER", DSA, "signature_ctx_derand", TEXT, 1, null, 1, sk, SEED),
        ("JOB_MISSING_BUFFER", DSA, "signature_stream_derand", null, sk, SEED),
        ("RUN_MESSAGE_FAILED", DSA, "signature_stream_derand", c.message(bytes(600), closed), sk, SEED),
        ("RUN_REFUSED", DSA, "signature_derand", TEXT, 1, b"\xff" * len(sk), SEED),
    ]:
        signature, length = c.output(scheme, "SIGNATURE"), c.ffi.new("size_t *", 7)
        assert c.call(scheme, name, signature, length, *arguments) == expected
        assert (any(signature), length[0]) == (False, 0)
    c.lib.sabrium_set_randomness(c.core, null, null)
    pk, sk = (c.output(KEM, what) for what in KEYS)
    assert (c.call(KEM, "keypair", pk, sk), any(pk), any(sk)) == ("JOB_NO_RANDOMNESS", False, False)


def test_a_kept_key_is_sent_only_when_the_core_lacks_it(c):
    pk, other = c.ffi.new("uint8_t[]", list(keys_of(KEM)[0])), keys_of(KEM, 1)[0]

    def loads(key):
        before, ct = c.key_loads, c.output(KEM, "CIPHERTEXT")
        assert c.call(KEM, "enc_derand", ct, c.ffi.NULL, key, SEED) == "OK"
        assert bytes(ct) == pqclean.outputs(KEM, "encaps", pk=bytes(key), seed=SEED)["ct"]
        return c.key_loads - before

    assert c.lib.sabrium_keep_key(c.core, pk, len(pk)) == 0
    assert [loads(key) for key in (pk, pk, other, pk, pk)] == [0, 0, 1, 1, 0]
    c.ffi.memmove(pk, other, len(other))
    assert c.lib.sabrium_keep_key(c.core, pk, len(pk)) == 0
    assert (loads(pk), c.first_word()) == (0, int.from_bytes(other[:4], "little"))
    assert c.lib.sabrium_forget_key(c.core) == 0
    assert (c.first_word(), loads(pk), loads(pk), c.first_word()) == (0, 1, 1, 0)
    assert c.lib.sabrium_keep_key(c.core, c.ffi.NULL, 8) == c.lib.SABRIUM_JOB_BAD_KEY


def test_a_kept_key_that_a_call_writes_over_is_not_used_again(c):
    sk, ss = c.ffi.new("uint8_t[]", list(keys_of(KEM)[1])), c.output(KEM, "SHARED_SECRET")
    assert c.lib.sabrium_keep_key(c.core, sk, len(sk)) == 0
    assert c.call(KEM, "dec", sk, bytes(768), sk) == "OK"
    assert c.call(KEM, "dec", ss, bytes(768), sk) == "OK"
    assert bytes(ss) == pqclean.outputs(KEM, "decaps", sk=bytes(sk), ct=bytes(768))["ss"]
    assert c.key_loads == 2
