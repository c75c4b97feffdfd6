"""The C library's sealed keys give PQClean's bytes, are Python's too, and fail closed."""

import hashlib
import io
from random import Random

import pytest
from c_vault_support import SECRET, VaultedCore

import sabrium
from sabrium._schemes import sealing
from sabrium._schemes.approvals import shipped_digests
from sabrium._vault_map import VAULT_ORDER_EMPTY_SLOT, VAULT_ORDER_ENCLOSE, VAULT_SLOTS
from sabrium_compiler import Target
from verif import pqclean

KEM, DSA, TEXT = "ml-kem-512", "ml-dsa-44", b"a message"


def booted(library, **options):
    c = VaultedCore(library, **options)
    assert [c.do("approve_sealed_programs"), c.do("lock_vault"), c.do("use_vault", c.vault)] == ["OK"] * 3
    return c


@pytest.fixture
def c(c_library):
    opened = booted(c_library)
    yield opened
    assert opened.do("close") == "OK"


def seed_of(scheme, number=0):
    return Random(number).randbytes(sabrium.SCHEMES[scheme].keygen_seed_size)


def made(c, scheme, name, *seed):
    pk, sealed = c.output(scheme, "PUBLIC_KEY"), c.output(scheme, "SEALED_KEY")
    assert c.call(scheme, name, pk, sealed, *seed) == "OK"
    return bytes(pk), bytes(sealed)


def imported(c, scheme, number=0):
    """The sealed key, and PQClean's keys for its seed."""
    keys = pqclean.outputs(scheme, "keygen", seed=seed_of(scheme, number))
    pk, sealed = made(c, scheme, "sealed_import", seed_of(scheme, number))
    assert pk == keys["pk"]
    return sealed, keys


def sign(c, scheme, name, *arguments):
    signature, length = c.output(scheme, "SIGNATURE"), c.ffi.new("size_t *", 7)
    result = c.call(scheme, f"sealed_{name}", signature, length, *arguments)
    assert (length[0], any(signature)) == ((len(signature), True) if result == "OK" else (0, False))
    return bytes(signature) if result == "OK" else result


def signed(c, scheme, keys, message, **others):
    return pqclean.outputs(scheme, "sign", sk=keys["sk"], message=message, seed=c.entropy * 8, **others)["signature"]


def decapsulates(c, scheme, sealed, keys):
    sent, ss = pqclean.outputs(scheme, "encaps", pk=keys["pk"], seed=bytes(32)), c.output(scheme, "SHARED_SECRET")
    result = c.call(scheme, "sealed_dec", ss, sent["ct"], sealed)
    assert bytes(ss) == (sent["ss"] if result == "OK" else bytes(len(ss)))
    return result


@pytest.mark.parametrize("scheme", [each.name for each in sealing.CODES])
def test_each_operation_equals_pqcleans(c, scheme):
    seed = c.entropy * (c.size(scheme, "KEYPAIR_SEED") // 4)
    keys, (pk, sealed) = pqclean.outputs(scheme, "keygen", seed=seed), made(c, scheme, "sealed_keypair")
    assert (pk, made(c, scheme, "sealed_import", seed), c.status().open_keys) == (keys["pk"], (pk, sealed), 1)
    assert (c.call(scheme, "sealed_close", sealed), c.status().open_keys) == ("OK", 0)
    if scheme.startswith("ml-kem"):
        assert decapsulates(c, scheme, sealed, keys) == "OK"
    else:
        mu = hashlib.shake_256(hashlib.shake_256(pk).digest(64) + bytes(2) + TEXT).digest(64)
        assert sign(c, scheme, "signature", TEXT, len(TEXT), sealed) == signed(c, scheme, keys, TEXT)
        assert sign(c, scheme, "signature_extmu", mu, sealed) == signed(c, scheme, keys, TEXT)
    again = c.output(scheme, "PUBLIC_KEY")
    assert (c.call(scheme, "sealed_open", again, sealed), bytes(again), c.status().open_keys) == ("OK", pk, 1)


def test_a_context_and_a_stream_are_signed_whole_by_a_key_that_must_first_be_opened(c):
    (sealed, keys), text = imported(c, DSA), Random(2).randbytes(1500)
    expected = signed(c, DSA, keys, text, context=b"context")
    assert sign(c, DSA, "signature_ctx", text, len(text), b"context", 7, sealed) == expected
    assert c.call(DSA, "sealed_close", sealed) == "OK"
    assert sign(c, DSA, "signature_stream", c.message(text[:9], io.BytesIO(text[9:]), b"context"), sealed) == expected


def test_a_key_that_python_or_c_has_sealed_opens_in_the_other(c):
    ours, keys = imported(c, KEM)
    with sabrium.open(build="secure", device_secret=SECRET) as core:
        assert core.load_key(ours).public_key().public_bytes_raw() == keys["pk"]
        key = core.generate_key(KEM, sealed=True)
        assert decapsulates(c, KEM, key.sealed_bytes(), {"pk": key.public_key().public_bytes_raw()}) == "OK"


def test_the_table_of_digests_is_pythons(c):
    digests = shipped_digests(Target.named("secure"))
    assert bytes(c.lib.sabrium_sealed_digests) == b"".join(digests.values())
    assert c.status().approved_programs == c.lib.SABRIUM_SEALED_PROGRAM_COUNT == len(digests)


def test_a_damaged_key_is_refused_while_the_whole_one_is_open(c):
    sealed, keys = imported(c, KEM)
    for offset in 0, 8, 10, 12, 43, 44, len(sealed) - 1:
        damaged = sealed[:offset] + bytes([sealed[offset] ^ 0x80]) + sealed[offset + 1 :]
        assert decapsulates(c, KEM, damaged, keys) == "RUN_REFUSED"
        assert ("another scheme or version" if offset < sealing.HEADER.size else "damaged") in c.reason
    assert (c.status().open_keys, decapsulates(c, KEM, sealed, keys)) == (1, "OK")


def test_a_key_of_another_scheme_or_device_is_refused(c, c_library):
    sealed, _ = imported(c, DSA)
    assert sign(c, "ml-dsa-65", "signature", TEXT, 1, sealed) == "RUN_REFUSED"
    assert "another scheme" in c.reason
    other, pk = booted(c_library, device_secret=bytes(32)), c.output(DSA, "PUBLIC_KEY")
    assert (other.call(DSA, "sealed_open", pk, sealed), any(pk)) == ("RUN_REFUSED", False)
    assert ("another device" in other.reason, other.do("close")) == (True, "OK")


def test_a_simulator_without_a_system_has_a_device_secret_of_zeros(c_library):
    c = booted(c_library, device_secret=bytes(32))
    (sealed, keys), backend = imported(c, KEM), c.ffi.new("sabrium_backend *")
    assert c.do("close") == "OK"
    assert not c.lib.sabrium_open_simulator_in(backend, bytes(c.simulator), 0, c.ffi.NULL)
    steps = [("open", backend), ("approve_sealed_programs",), ("lock_vault",), ("use_vault", c.vault)]
    assert [*(c.do(*each) for each in steps), decapsulates(c, KEM, sealed, keys), c.do("close")] == ["OK"] * 6


def test_more_keys_than_slots_take_turns_and_only_one_without_a_slot_is_opened(c):
    keys = [imported(c, KEM, number) for number in range(VAULT_SLOTS + 1)]

    def orders(key):
        c.orders.clear()
        assert decapsulates(c, KEM, *key) == "OK"
        return c.orders.count(VAULT_ORDER_ENCLOSE), c.orders.count(VAULT_ORDER_EMPTY_SLOT)

    assert [orders(each) for each in keys[1:]] == [(1, 0)] * VAULT_SLOTS
    assert [orders(each) for each in keys] == [(2, 1)] * len(keys)
    assert c.status().open_keys == VAULT_SLOTS


def test_a_key_opens_again_after_a_reset_and_a_boot_but_not_after_zeroize(c):
    sealed, keys = imported(c, KEM)
    c.reset()
    assert (decapsulates(c, KEM, sealed, keys), c.fault) == ("RUN_FAULT", "NOT_APPROVED")
    assert [c.do("approve_sealed_programs"), c.do("lock_vault"), decapsulates(c, KEM, sealed, keys)] == ["OK"] * 3
    for c.system.zeroizes in True, False:
        c.pass_time(2000)
    assert (decapsulates(c, KEM, sealed, keys), c.fault) == ("RUN_FAULT", "NO_DEVICE_SECRET")
    assert (c.call(KEM, "sealed_open", c.ffi.NULL, sealed), c.fault) == ("RUN_FAULT", "NO_DEVICE_SECRET")


def test_without_entropy_no_key_is_made_and_nothing_is_signed(c):
    c.entropy = b""
    (sealed, _), outputs = imported(c, DSA), [c.output(DSA, what) for what in ("PUBLIC_KEY", "SEALED_KEY")]
    assert (c.call(DSA, "sealed_keypair", *outputs), c.fault) == ("RUN_FAULT", "NO_ENTROPY")
    assert (sign(c, DSA, "signature", TEXT, 1, sealed), c.fault) == ("RUN_FAULT", "NO_ENTROPY")
    assert (any(map(any, outputs)), c.status().open_keys) == (False, 1)


def test_a_missing_operand_is_named_and_a_key_without_its_bytes_does_not_stay_open(c):
    null = c.ffi.NULL
    for name, call in [
        (b"sealed", lambda: sign(c, DSA, "signature", TEXT, 1, null)),
        (b"sealed", lambda: c.call(DSA, "sealed_open", null, null)),
        (b"seed", lambda: c.call(DSA, "sealed_import", null, null, null)),
        (b"sealed", lambda: c.call(DSA, "sealed_close", null)),
    ]:
        assert (call(), c.ffi.string(c.report.buffer)) == ("JOB_MISSING_BUFFER", name)
    assert (c.call(KEM, "sealed_keypair", null, null), c.status().open_keys) == ("OK", 0)


@pytest.mark.parametrize(("build", "expected"), [("compact", "JOB_MISSING_FEATURE"), ("secure", "JOB_NO_VAULT")])
def test_sealed_keys_need_a_vault(c_library, build, expected):
    c = VaultedCore(c_library, build=build)
    assert c.call(KEM, "sealed_keypair", c.ffi.NULL, c.ffi.NULL) == expected
    assert (sign(c, DSA, "signature", TEXT, 1, bytes(76)), c.do("close")) == (expected, "OK")
