"""Only a run that reaches `halt` passes, and one that is stopped, rejects or is forged gives out nothing."""

from contextlib import closing

import pytest
from bare_core import MAP, BareCore
from edited_programs import RETRIED, edited, signing_inputs

import sabrium
from sabrium._schemes.programs import shipped_source
from sabrium_compiler import Direction, Target, assemble
from verif import cycles, pqclean
from verif.operations import Case, on_core

pytestmark = pytest.mark.each_build

SCHEME = sabrium.SCHEMES["dilithium2"]
MEMORY = MAP["WINDOW_BYTES_SIZE"]


@pytest.fixture
def bare(build):
    with closing(BareCore(build)) as core:
        core.settle()
        yield core


def start(core, scheme, operation):
    image, inputs = (
        assemble(*shipped_source(scheme, operation)),
        cycles.pinned_case(core.build, scheme.name, operation).inputs,
    )
    core.load_program(image)
    core.start(image, inputs, inputs["message"])
    return image, inputs


def test_verification_passes_only_by_running_to_its_end(bare):
    image, inputs = start(bare, SCHEME, "verify")
    assert bare.settle() == {"DONE", "PASS"}
    needed = bare.read("CYCLES")
    for limit in (1, needed // 2, needed - 2, needed - 1):
        bare.write("CYCLE_LIMIT", limit)
        bare.start(image, inputs, inputs["message"])
        assert bare.settle() == {"DONE", "FAULT"}
    bare.write("CYCLE_LIMIT", needed)
    bare.start(image, inputs, inputs["message"])
    assert bare.status() == {"RUNNING"}
    assert bare.settle() == {"DONE", "PASS"}
    bare.start(image, inputs, inputs["message"])
    assert bare.status() == {"RUNNING"}
    bare.command("ABORT")
    assert bare.settle() == {"DONE", "FAULT"}


def test_verification_of_wiped_memory_does_not_pass(bare):
    """As if the host's inputs had never arrived: an all-zero challenge must not match an all-zero result."""
    bare.load_program(assemble(*shipped_source(SCHEME, "verify")))
    bare.write("MESSAGE_END", 0)
    bare.command("START")
    assert bare.settle() == {"DONE"}


def test_a_message_with_a_lost_word_is_not_signed(bare):
    image = assemble(*shipped_source(SCHEME, "sign"))
    bare.load_program(image)
    bare.start(image, signing_inputs(SCHEME), bytes(4 * (bare.read("MESSAGE_ROOM") + 2)))
    assert bare.settle() == {"DONE", "FAULT"}
    assert bare.read("FAULT") & MAP["FAULT_CODE_MASK"] == MAP["FAULT_CODE_MESSAGE_OVERFLOW"]


def test_a_signing_that_is_aborted_shows_no_byte_at_any_time(bare):
    image, _ = start(bare, SCHEME, "sign")
    (signature,) = (buffer for buffer in image.buffers if buffer.direction == Direction.OUTPUT)
    while bare.read("CYCLES") < cycles.pinned(bare.build, SCHEME.name)["sign"] - 400:
        assert bare.read_bytes(0, 64) + bare.read_bytes(signature.address, 64) == bytes(128)
    bare.command("ABORT")
    assert bare.read_bytes(signature.address, 64) == bytes(64)
    assert bare.settle() == {"DONE", "FAULT"}
    assert bare.read_bytes(0, MEMORY) == bytes(MEMORY)


@pytest.mark.needs("convolution")
def test_a_decapsulation_that_is_stopped_gives_out_nothing(bare):
    scheme, size = sabrium.SCHEMES["lightsaber"], Target.named(bare.build).byte_count
    image = assemble(*shipped_source(scheme, "decaps"), target=bare.build)
    bare.load_program(image)
    bare.write("CYCLE_LIMIT", cycles.pinned(bare.build, scheme.name)["decaps"] - 1)
    bare.start(image, cycles.pinned_case(bare.build, scheme.name, "decaps").inputs)
    assert (bare.read_bytes(0, 16), bare.status()) == (bytes(16), {"RUNNING"})
    assert bare.settle() == {"DONE", "FAULT"}
    assert bare.read_bytes(0, size) == bytes(size)


@pytest.mark.needs("convolution")
def test_the_window_shows_nothing_past_a_small_memory(bare):
    size = Target.named(bare.build).byte_count
    bare.write_bytes(0, b"kept")
    bare.write_bytes(size, b"lost")
    assert bare.read("STATUS") & MAP["STATUS_MISUSE"]
    assert bare.read_bytes(0, 4) + bare.read_bytes(size, 4) == b"kept" + bytes(4)


def test_a_rejected_attempt_leaves_no_byte_behind(bare, tmp_path):
    """Byte memory ends as it does if signing starts at the second attempt."""
    skipping = edited(SCHEME, "sign", tmp_path, {"retry:\n": "set next_kappa, L\nretry:\n"})
    memories = []
    for attempts, image in ((2, assemble(*shipped_source(SCHEME, "sign"))), (1, skipping)):
        bare.command("WIPE_ALL")
        bare.settle()
        bare.load_program(image)
        bare.start(image, signing_inputs(SCHEME), RETRIED[SCHEME.name])
        assert bare.settle() == {"DONE", "PASS"}
        assert bare.read("ATTEMPTS") == attempts
        memories.append(bare.read_bytes(0, MEMORY))
    assert memories[0] == memories[1]


@pytest.mark.parametrize(("name", "at"), [("dilithium2", 0), ("dilithium2", 31), ("ml-dsa-65", 47)])
def test_a_challenge_that_is_wrong_in_one_byte_does_not_verify(verilator, tmp_path, name, at):
    """The signer changes the byte before it derives c, so all else about the signature is consistent."""
    scheme = sabrium.SCHEMES[name]
    line = "; c_tilde = H(mu || w1)\n"
    forger = edited(scheme, "sign", tmp_path, {line: f"\nwrite signature.c_tilde[{at}:{at + 1}], 0\n"})
    pk, sk = pqclean.outputs(name, "keygen", seed=bytes(32)).values()
    inputs = {"sk": sk} | ({"seed": bytes(32)} if scheme.sign_seed_size else {})
    with sabrium.open("model") as model:
        signature = model.run(forger, inputs, b"\0\0" if scheme.family == "ml-dsa" else b"")["signature"]
    assert signature[at] == 0
    assert not verilator.signer(name).verify(pk, b"", signature)


@pytest.mark.without_base
@pytest.mark.parametrize("scheme", ["lightsaber", "ml-kem-512"])
def test_each_piece_of_a_ciphertext_is_compared_to_both_its_ends(verilator, scheme):
    """Such small changes leave the decrypted message as it was, so only the comparison can notice them."""
    inputs = cycles.pinned_case(verilator.build, scheme, "decaps").inputs
    starts = (0, 320, 640)  # two rows of ten bits, then the rest
    for at in {*starts, *(start - 1 for start in starts)}:
        for bit in (0, 5):
            ct = bytearray(inputs["ct"])
            ct[at] ^= 1 << bit
            forged = {"sk": inputs["sk"], "ct": bytes(ct)}
            case = Case(scheme, "decaps", f"byte {at}", forged, pqclean.perform(scheme, "decaps", forged))
            assert case.mismatches(on_core(verilator)) == [], case
