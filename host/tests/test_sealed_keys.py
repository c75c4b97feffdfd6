"""Sealed keys from Python. The model gives the breadth, and the RTL runs each kind of step."""

import base64
import gc
import io
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from key_object_support import SECRET_PEM, SIGNERS
from sealed_support import CODES, DEVICE_SECRET, assert_works, sealed_by_the_manual, secure, seed_of, shared

import sabrium
from sabrium import keyfiles
from sabrium._backends import SYSTEMS
from sabrium._native import ffi, lib
from sabrium._vault_map import VAULT_SLOTS

KEM, SIGNER = "ml-kem-512", "ml-dsa-44"
on_both = pytest.mark.parametrize("engine", ["model", "verilator"])


def imported(core, scheme, number=0):
    return core.generate_key(scheme, seed=seed_of(scheme, number), sealed=True)


def open_keys(core):
    if core.backend == "model":
        return len(core._device.vault._keys)
    status = ffi.new("sabrium_vault_status *")
    assert lib.sabrium_read_vault_status(core._device._core, status) == lib.SABRIUM_OK
    return status.open_keys


def system_of(core):
    return SYSTEMS[core._device._backend]


@pytest.mark.parametrize("scheme", CODES)
def test_the_sealed_form_is_the_manuals_and_holds_the_seeds_key(scheme):
    core, expected = shared(), sealed_by_the_manual(scheme, seed_of(scheme))
    assert imported(core, scheme).sealed_bytes() == expected
    key = core.load_key(expected)
    assert (key.scheme.name, key.is_sealed) == (scheme, True)
    assert key.public_key() == core.generate_key(scheme, seed=seed_of(scheme)).public_key()
    assert_works(key)


@on_both
@pytest.mark.parametrize("scheme", [KEM, SIGNER])
def test_a_generated_key_opens_after_a_restart(engine, scheme):
    with secure(engine) as core:
        key, other = (core.generate_key(scheme, sealed=True) for _ in range(2))
        assert key.public_key() != other.public_key()
        assert_works(key)
    with secure(engine) as core:
        again = core.load_key(key.sealed_bytes())
        assert again.public_key() == key.public_key()
        assert again.sealed_bytes() == key.sealed_bytes()


def test_the_rtl_takes_seeds_and_hedging_from_the_entropy_port():
    source, plain = io.BytesIO(seed_of(SIGNER) + seed_of(SIGNER, 99)), shared().signer(SIGNER)

    @ffi.callback("int(void *, uint8_t *, size_t)")
    def draw(_, target, count):
        ffi.memmove(target, data := source.read(count), len(data))
        return len(data) != count

    with secure("verilator") as core:
        system_of(core).draw = draw
        key = core.generate_key(SIGNER, sealed=True)
        assert key.sealed_bytes() == sealed_by_the_manual(SIGNER, seed_of(SIGNER))
        assert key.sign(b"m") == plain.sign(plain.keygen(seed_of(SIGNER))[1], b"m", seed=seed_of(SIGNER, 99))
        for starved in (lambda: key.sign(b"m"), lambda: core.generate_key(KEM, sealed=True)):
            with pytest.raises(sabrium.Fault) as fault:
                starved()
            assert (fault.value.code, fault.value.address) == ("NO_ENTROPY", 0)
        opened = core.load_key(sealed_by_the_manual(KEM, seed_of(KEM)))
        assert_works(opened)


def test_zeroize_ends_every_key_and_leaves_the_core_usable():
    with secure("verilator") as core:
        key, plain = imported(core, KEM), core.generate_key(KEM)
        for each in (key, plain, plain):
            assert_works(each)
        bus, system = core._device._backend, system_of(core)
        for system.zeroizes in (True, False):
            bus.wait(bus.context, 1)
        assert_works(plain)
        assert open_keys(core) == 0
        with pytest.raises(sabrium.Fault, match="NO_DEVICE_SECRET"):
            assert_works(key)


def test_every_way_of_signing_is_hedged_and_valid_for_another_library():
    key = imported(shared(), SIGNER)
    theirs = SIGNERS[SIGNER].from_seed_bytes(seed_of(SIGNER)).public_key()
    stream = key.signer(b"context")
    stream.update(b"message")
    signatures = {key.sign(b"message", b"context"), key.sign(io.BytesIO(b"message"), b"context"), stream.finalize()}
    signatures.add(key.sign_mu(sabrium.compute_mu(key.public_key(), b"message", b"context")))
    assert len(signatures) == 4
    for signature in signatures:
        theirs.verify(signature, b"message", b"context")
    key.public_key().verify(key.sign(b"m", prehash="sha2-256"), b"m", prehash="sha2-256")
    for call in (lambda **k: key.sign(b"", **k), lambda **k: key.sign_mu(bytes(64), **k), key.signer):
        with pytest.raises(sabrium.InvalidInput, match="does not sign deterministically"):
            call(deterministic=True)


def test_no_call_gives_the_secret():
    key = imported(shared(), SIGNER)
    for call in (key.private_bytes_raw, key.encode, lambda: key.private_bytes(*SECRET_PEM)):
        with pytest.raises(sabrium.InvalidInput, match="is sealed, so it cannot leave the core"):
            call()
    with pytest.raises(sabrium.InvalidInput, match="it is a sealed key"):
        keyfiles.parse_secret_key(key.sealed_bytes("pem"))
    with pytest.raises(sabrium.InvalidInput, match="not a sealed key"):
        sabrium.compute_mu(key.sealed_bytes(), b"")
    with pytest.raises(sabrium.InvalidInput, match=r"a key object has close\(\)"):
        shared().close_key(key)
    with pytest.raises(sabrium.InvalidInput, match="is not sealed"):
        shared().generate_key(SIGNER).sealed_bytes()


@on_both
def test_any_changed_byte_is_refused(engine):
    core, whole = shared(engine), sealed_by_the_manual(KEM, seed_of(KEM))
    for at in range(len(whole)) if engine == "model" else (10, 12, 43, 44, 107):
        damaged = bytearray(whole)
        damaged[at] ^= 2 if at == 10 else 0x80  # which names ML-KEM-1024
        with pytest.raises(sabrium.InvalidInput, match="damaged, or was sealed" if at == 10 or at >= 12 else None):
            core.load_key(damaged)
    assert_works(core.load_key(whole))


@pytest.mark.parametrize(
    ("data", "scheme", "cause"),
    [
        (sealed_by_the_manual(KEM, seed_of(KEM), bytes(32)), None, "sealed by another device"),
        (sealed_by_the_manual(KEM, seed_of(KEM)), "ml-kem-768", "for ml-kem-512, not for ml-kem-768"),
        (sealed_by_the_manual(KEM, seed_of(KEM))[:-1], None, "truncated: it has 107 bytes"),
        (sealed_by_the_manual(KEM, seed_of(KEM)) + b"\n", None, "bytes after its end"),
        (b"SABRSEAL\1", None, "ends inside its header"),
        (b"SABRSEAL\2\0\1\4" + bytes(96), None, "format version 2, and this Sabrium reads 1"),
        (b"SABRSEAL\1\0\7\7" + bytes(96), None, "scheme that this Sabrium does not know"),
    ],
    ids=range(7),
)
def test_a_foreign_sealed_key_is_refused_with_the_cause(data, scheme, cause):
    with pytest.raises(sabrium.InvalidInput, match=cause):
        shared().load_key(data, scheme)


def test_a_sealed_file_opens_however_it_was_saved(tmp_path):
    key = imported(shared(), KEM)
    pem, raw = key.sealed_bytes("pem").decode(), key.sealed_bytes()
    assert pem.startswith("-----BEGIN SABRIUM SEALED KEY-----\n")
    (tmp_path / "key").write_bytes(pem.replace("\n", "\r\n").encode("utf-16"))
    saved = [pem, f"\ufeffMy key\n{pem}".encode(), key.sealed_bytes("hex"), raw.hex(":").upper(), base64.b64encode(raw)]
    for data in (*saved, tmp_path / "key", key.public_key().encode() + pem.encode()):
        assert shared().load_key(data).sealed_bytes() == raw


def test_a_key_is_imported_only_whole():
    core = shared()
    plain = core.generate_key(SIGNER, seed=seed_of(SIGNER))
    for form in ("seed", "both"):
        key = core.load_key(plain.encode("pem", form), sealed=True)
        assert key.sealed_bytes() == sealed_by_the_manual(SIGNER, seed_of(SIGNER))
    mixed = keyfiles.KeyPair(plain.scheme, b"", plain.encode("raw"), seed_of(SIGNER, 1))
    marked = keyfiles.KeyPair(plain.scheme, b"", b"", seed_of(SIGNER), prehash="sha2-512")
    for data, cause in [
        (plain.encode("pem", "expanded"), "holds only the expanded key"),
        (mixed.encode_secret_key("pem", "both"), "parts disagree"),
        (marked.encode_secret_key(), "only for the pre-hash sha2-512"),
        (plain.public_key().encode(), "only a private one can be sealed"),
        (core.generate_key("saber").encode(), "a saber key cannot be sealed; choose from ml-dsa-44"),
    ]:
        with pytest.raises(sabrium.InvalidInput, match=cause):
            core.load_key(data, sealed=True)


@on_both
def test_more_keys_than_slots_all_work_and_each_is_erased(engine):
    with secure(engine) as core:
        keys = [imported(core, KEM, number) for number in range(VAULT_SLOTS + 1)]
        assert open_keys(core) == VAULT_SLOTS
        for key in (keys[0], keys[2], keys[1]):
            assert_works(key)
        keys[0].close()
        assert open_keys(core) == VAULT_SLOTS - 1
        with pytest.raises(sabrium.InvalidInput, match="is closed"):
            keys[0].decapsulate(bytes(768))
        del keys, key
        gc.collect()
        assert open_keys(core) == 0


@on_both
def test_a_key_that_has_lost_its_slot_signs_the_whole_of_a_file(engine):
    core, message = shared(engine), bytes(range(256)) * 8
    key, *others = imported(core, SIGNER), *(imported(core, KEM, number) for number in range(VAULT_SLOTS))
    assert open_keys(core) == len(others)
    key.public_key().verify(key.sign(io.BytesIO(message)), message)


def test_threads_share_more_keys_than_slots():
    with secure() as core, ThreadPoolExecutor(4) as pool:
        keys = [imported(core, KEM, number) for number in range(7)]
        assert list(pool.map(assert_works, keys * 2)) == [None] * 14


def test_an_open_key_costs_at_most_a_twentieth_more():
    core = shared("verilator")
    sealed, plain = imported(core, KEM), core.generate_key(KEM, seed=seed_of(KEM))
    _, ciphertext = plain.public_key().encapsulate()
    runs = [(key.decapsulate(ciphertext), core.last_run)[1] for key in (sealed, sealed, plain, plain, plain)]
    assert runs[1].cycles <= 1.05 * runs[-1].cycles
    assert runs[1].bus_cycles <= 1.05 * runs[-1].bus_cycles


def test_a_build_without_a_vault_names_the_one_that_has_it():
    with closing(sabrium.open("model")) as core:
        for call in (
            lambda: core.generate_key(KEM, sealed=True),
            lambda: core.load_key(sealed_by_the_manual(KEM, seed_of(KEM))),
            lambda: sabrium.open("model", device_secret=DEVICE_SECRET),
        ):
            with pytest.raises(sabrium.MissingFeature, match="use the secure build"):
                call()


def test_the_device_secret_comes_from_the_argument_or_the_environment(monkeypatch):
    monkeypatch.setenv("SABRIUM_DEVICE_SECRET", DEVICE_SECRET.hex())
    assert imported(secure(device_secret=None), KEM).sealed_bytes() == sealed_by_the_manual(KEM, seed_of(KEM))
    monkeypatch.setenv("SABRIUM_DEVICE_SECRET", "not hex")
    for secret, cause in [(None, "must be 64 hexadecimal digits"), (bytes(31), "device secret .* 32 bytes")]:
        with pytest.raises(sabrium.InvalidInput, match=cause):
            secure(device_secret=secret)
    with pytest.raises(sabrium.InvalidInput, match="a board has its own device secret"):
        secure("uio")


@on_both
def test_a_core_without_a_vault_ignores_the_device_secret_in_the_environment(engine, monkeypatch):
    monkeypatch.setenv("SABRIUM_DEVICE_SECRET", "not hex")
    with sabrium.open(engine) as core:
        assert_works(core.generate_key(KEM))
