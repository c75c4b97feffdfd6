"""A user's own programs in the vault, as docs/use/sealed-keys.md shows them."""

import hashlib
import re
import struct
from dataclasses import replace
from pathlib import Path

import pytest
from sealed_support import DEVICE_SECRET, assert_works, kmac, secure, seed_of

import sabrium
from sabrium import _vault_map
from sabrium._native import ffi, lib
from sabrium_compiler import assemble_text
from sabrium_compiler.isa._tables import MACHINE

PAGE = (Path(__file__).resolve().parents[2] / "docs/use/sealed-keys.md").read_text(encoding="utf-8")
MAKE, USE = map(assemble_text, re.findall(r"(?s)```asm\n(.*?)```", PAGE))
STORE = assemble_text(".input secret given: 32\n.output.key key: 32\ncopy key, given\nhalt")
STORE_LONGER = assemble_text(".output.key key: 40\nwrite key, 1\nhalt")
SHOW_SECRET = ".input.device_secret held: 32\n.output secret shown: 32\ncopy shown, held\nhalt"
ONLY_HALTS = assemble_text(".input.entropy unused: 8\nhalt")
SHOW_RHO = assemble_text("""
.include <sealed/keys.sasm>
.input.key key: OpenKey
.output rho: 32
RefuseOtherScheme key
copy rho, key.sk.rho
halt
""")
RATCHET = assemble_text("""
.input.key old: 32
.input veto: 2
.output.key new: 32
.buffer none: 2
.flag vetoed
hash shake256, old
squeeze new
write none, 0
compare none, veto, vetoed
refuse vetoed, "vetoed"
halt
""")
DATA = {"data": bytes(range(64))}


@pytest.fixture(scope="module", params=["model", "verilator"])
def core(request):
    approved = [MAKE, USE.to_bytes(), STORE, STORE_LONGER, assemble_text(SHOW_SECRET), ONLY_HALTS, SHOW_RHO, RATCHET]
    with secure(request.param, approved=approved) as core:
        yield core


def test_the_manuals_programs_make_a_key_and_use_it(core):
    for name in ("mac", "other"):
        assert core.run(MAKE, {}, key=name) == {}
    first, again, other = (core.run(USE, DATA, key=name) for name in ("mac", "mac", "other"))
    assert first == again != other
    core.close_key("mac")
    with pytest.raises(sabrium.InvalidInput, match="no key named 'mac' is open"):
        core.run(USE, DATA, key="mac")
    assert core.run(USE, DATA, key="other") == other


def test_a_program_gets_the_very_key_and_secret(core):
    core.run(STORE, {"given": bytes(range(32))}, key="known")
    assert core.run(USE, DATA, key="known") == {"tag": kmac(bytes(range(32)), DATA["data"], 32, b"example")}
    assert core.run(assemble_text(SHOW_SECRET), {}) == {"shown": DEVICE_SECRET}
    key = core.generate_key("ml-kem-768", seed=seed_of("ml-kem-768"), sealed=True)
    assert core.run(SHOW_RHO, {}, key=key) == {"rho": key.public_key().public_bytes_raw()[-32:]}


@pytest.mark.parametrize(("old", "new"), [("halt", "attempt\nhalt"), ("copy", ".output extra: 8\ncopy")])
def test_other_instructions_or_other_buffers_are_not_approved(core, old, new):
    for _ in range(2):
        with pytest.raises(sabrium.Fault, match="NOT_APPROVED"):
            core.run(assemble_text(SHOW_SECRET.replace(old, new)), {})
    assert core.run(assemble_text(SHOW_SECRET), {}) == {"shown": DEVICE_SECRET}


def test_a_key_of_another_length_is_a_named_fault(core):
    core.run(STORE_LONGER, {}, key="long")
    with pytest.raises(sabrium.Fault, match="NO_KEY"):
        core.run(USE, DATA, key="long")


def test_a_key_is_replaced_only_by_a_run_that_passes(core):
    core.run(STORE, {"given": bytes(32)}, key="ratchet")
    with pytest.raises(sabrium.Refused):
        core.run(RATCHET, {"veto": b"\1\1"}, key="ratchet")
    core.run(RATCHET, {"veto": bytes(2)}, key="ratchet")
    stepped_once = hashlib.shake_256(bytes(32)).digest(32)
    assert core.run(USE, DATA, key="ratchet") == {"tag": kmac(stepped_once, DATA["data"], 32, b"example")}


@pytest.mark.parametrize("engine", ["model", "verilator"])
def test_a_named_key_never_loses_its_slot(engine):
    with secure(engine, approved=[MAKE, USE]) as core:
        names, sealed = "abcd", [core.generate_key("ml-kem-512", sealed=True)]
        tags = [(core.run(MAKE, {}, key=name), core.run(USE, DATA, key=name))[1] for name in names]
        sealed += [core.generate_key("ml-kem-512", sealed=True) for _ in range(2)]
        assert_works(sealed[0])
        core.run(MAKE, {}, key="e")
        for call in (lambda: assert_works(sealed[0]), lambda: core.run(MAKE, {}, key="f")):
            with pytest.raises(sabrium.InvalidInput, match="every slot of the vault holds a key"):
                call()
        core.close_key("e")
        for key in sealed:
            assert_works(key)
        assert [core.run(USE, DATA, key=name) for name in names] == tags


def test_admitting_a_short_program_spares_the_next_one(core):
    plain = assemble_text(".output out: 2\nwrite out, 0x0107\nhalt")
    for image in (ONLY_HALTS, plain, assemble_text(SHOW_SECRET), ONLY_HALTS):
        core.run(image, {})
    assert core.run(plain, {}) == {"out": b"\7\1"}


def test_the_key_must_suit_the_program(core):
    sealed = core.generate_key("ml-kem-512", sealed=True)
    for image, key, cause in [
        (MAKE, None, "a key in the vault, but none was given"),
        (ONLY_HALTS, "name", "no key in the vault, but one was given"),
        (MAKE, sealed, "would replace the sealed one"),
        (SHOW_RHO, 7, "a name or a sealed PrivateKey, not int"),
        (SHOW_RHO, core.generate_key("ml-kem-768"), "is not sealed"),
        (SHOW_RHO, secure().generate_key("ml-kem-768", sealed=True), "loaded into another core"),
    ]:
        with pytest.raises(sabrium.InvalidInput, match=cause):
            core.run(image, {}, key=key)


def test_the_digest_is_that_of_the_manifest_and_the_instructions():
    spans = [(0, 64), (64, 32), (0, 0), (0, 0), (96, 32), (0, 0)]
    manifest = struct.pack("<HH4x", 1, len(USE.words)) + b"".join(struct.pack("<II", *span) for span in spans)
    code = b"".join(word.to_bytes(12, "little") for word in USE.words)
    assert sabrium.program_digest(USE) == hashlib.sha3_256(manifest + code).digest()


def test_what_cannot_be_approved_is_refused_before_a_core_opens():
    exposed = replace(USE, buffers=tuple(replace(each, address=0) for each in USE.buffers))
    many = [replace(ONLY_HALTS, words=ONLY_HALTS.words * count) for count in range(1, 103)]
    for approved, cause in [
        ([assemble_text("halt")], "needs no approval"),
        ([exposed], "'key' lies where the host could reach it"),
        (USE, "must be a list of images, not Image"),
        (many, "room for 101 programs beside the shipped ones, not 102"),
    ]:
        with pytest.raises(sabrium.InvalidInput, match=cause):
            secure("verilator", approved=approved)
    with secure("verilator", approved=many[:-1]) as core:
        assert core.run(many[-2], {}) == {}


def test_lockstep_says_why_it_cannot_follow():
    with secure("verilator") as core, pytest.raises(sabrium.InvalidInput, match="lockstep cannot follow"):
        core.lockstep(ONLY_HALTS, {})


def test_the_tools_and_the_driver_know_the_vaults_sizes():
    vault = ffi.new("sabrium_vault *")
    assert MACHINE.key_slot_bytes == _vault_map.VAULT_SLOT_SIZE
    assert len(vault.tags) == len(vault.ages) == _vault_map.VAULT_SLOTS
    assert lib.SABRIUM_MANIFEST_SIZE == 8 * _vault_map.MANIFEST_WORDS
