"""What the optimiser moves, what it leaves, and where it puts polynomials."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from sabrium_compiler import assemble, isa, model

PROGRAMS = Path(__file__).parents[2] / "programs"
HEAD = """
.domains off
.input x[4]: 320
.output y[4]: 320
.poly a, b, c, v[64]
.flag f
"""


def decoded(image):
    return [isa.decode(word) for word in image.words]


def mnemonics(image):
    return [instruction.mnemonic for instruction in decoded(image)]


def test_reusing_a_name_does_not_serialise_the_engines(build):
    source = HEAD + ".for i in 0..4\n unpack a, x[i], 10\n ntt a\n pack y[i], a, 10\n.end\nhalt"
    assert mnemonics(build(source)) == ["unpack", "ntt", "pack"] * 4 + ["halt"]
    order = mnemonics(build(source, schedule=True))
    assert order[: order.index("pack")].count("ntt") == 2


def test_neighbours_on_the_two_engines_share_no_port(build):
    source = HEAD + ".for i in 0..4\n unpack a, x[i], 10\n ntt a\n pack y[i], a, 10\n.end\nhalt"
    transform, overlaps = None, 0
    for instruction in decoded(build(source, schedule=True))[:-2]:
        bank = instruction.fields["a" if instruction.mnemonic == "pack" else "d"] % 8
        if instruction.mnemonic == "ntt":
            transform = instruction.fields
        elif transform:
            overlaps += 1
            assert bank != transform["d"] % 8
    assert overlaps == 6


@pytest.mark.parametrize("program", ["saber/decaps", "dilithium/keygen", "dilithium/sign", "dilithium/verify"])
def test_sources_of_one_instruction_are_in_different_banks(program):
    products = [i for i in decoded(assemble(PROGRAMS / f"{program}.sasm", {"LEVEL": 5})) if i.mnemonic == "mac"]
    assert products
    for product in products:
        assert len({product.fields[field] % 8 for field in "abc"}) == 3


CHECKED = HEAD + "unpack a, x[0], 10\nntt a, a\nmul b, a, a\nintt b\ncheck b, below=9, flag=f\nbranch.set f, out\n"


def test_work_that_is_dead_at_an_exit_runs_beside_its_check(build):
    order = mnemonics(build(CHECKED + "scale b, a, 3\npack y[0], b, 10\nout: halt", schedule=True))
    assert order.index("scale") < order.index("branch.set") < order.index("pack")


def test_work_that_an_exit_would_see_stays_below_it(build):
    order = mnemonics(build(CHECKED + "scale b, a, 3\nout: pack y[0], b, 10\nhalt", schedule=True))
    assert order.index("branch.set") < order.index("scale")


def test_an_exit_does_not_wait_for_much_useless_work(build):
    later = ".for i in 0..4\n ntt c, a\n pack y[i], c, 10\n.end\nout: halt"
    order = mnemonics(build(CHECKED + later, schedule=True))
    assert order[order.index("intt") : order.index("branch.set")].count("ntt") == 1


def test_nothing_is_output_early_by_a_run_that_is_refused(build):
    source = CHECKED.replace("branch.set f, out", 'refuse f, "no"') + "copy y[0], x[1]\nhalt"
    order = mnemonics(build(source, schedule=True))
    assert order.index("refuse") < order.index("copy")


def test_exits_keep_their_order(build):
    source = CHECKED.replace("branch.set f, out", 'refuse f, "first"') + '.flag g\nrefuse g, "second"\nhalt'
    assert build(source, schedule=True).reasons == ("first", "second")


def test_a_flag_is_cleared_only_after_a_late_check_has_set_it(build):
    source = CHECKED.replace("branch.set f, out", "clear f") + 'refuse f, "no"\nhalt'
    assert model.run(build(source, schedule=True), {"x": b"\x55" * 1280}).passed


def test_what_a_conditional_move_may_keep_is_live_at_an_exit(build):
    tail = "write t, 7\nout: cmov t, x[0], g\ncopy y[0], t\nhalt"
    image = build(CHECKED + ".buffer t: 320\n.flag g\n" + tail, schedule=True)
    assert model.run(image, {"x": b"\x55" * 1280}).outputs["y"] == bytes(1280)


def test_a_check_does_not_pass_an_exit_whose_target_adds_to_the_same_flag(build):
    tail = 'compare x[0], y[0], g\nout: compare x[0], x[1], g\nrefuse g, "no"\nhalt'
    image = build(CHECKED.replace(".flag f\n", ".flag f, g\nwrite y[0], 0\n") + tail, schedule=True)
    assert model.run(image, {"x": b"\x55" * 1280}).passed


def test_a_producer_that_could_run_far_ahead_is_held_back_and_still_overlaps(build):
    source = HEAD + ".for i in 0..80\n unpack a, x[0], 10\n ntt a\n intt a\n check a, below=9, flag=f\n.end\nhalt"
    order = mnemonics(build(source, schedule=True))
    assert 2 < order[: order.index("check")].count("unpack") < 64


def test_a_block_far_wider_than_the_slots_keeps_its_meaning_and_overlaps(build):
    source = ".input x: 32\n.output y[150]: 32\n.poly p\n.for i in 0..150\n"
    source += "unpack p, x, 1\nscale p, p, i\npack y[i], p, 1\n.end\nhalt"
    scheduled, plain, inputs = build(source, schedule=True), build(source), {"x": bytes(range(32))}
    assert model.run(scheduled, inputs).outputs == model.run(plain, inputs).outputs
    assert mnemonics(scheduled)[: mnemonics(scheduled).index("pack")].count("unpack") > 1


def test_erasing_a_buffer_is_not_put_off_past_a_refusal(build):
    source = HEAD + '.buffer key: 4000\nwrite key, 0\nrefuse f, "no"\nunpack a, x[0], 10\nntt a\nntt a\nhalt'
    order = mnemonics(build(source, schedule=True))
    assert order.index("write") < order.index("refuse")


@pytest.mark.parametrize("schedule", [False, True])
def test_all_slots_can_be_live_at_once(build, schedule):
    source = """
    .input x: 1024
    .output y: 736
    .poly v[64]
    .for i in 0..64
        unpack v[i], x[8 * i:][:32], 1
    .end
    .for i in 1..64
        add v[0], v[0], v[i]
    .end
    pack y, v[0], 23
    halt
    """
    outputs = model.run(build(source, schedule=schedule), {"x": b"\xff" * 1024}).outputs
    assert int.from_bytes(outputs["y"], "little") == sum(64 << 23 * i for i in range(256))


def test_a_subroutine_finds_a_slot_whatever_its_callers_hold(build):
    source = """
    .poly v[40], t
    .for caller in 0..6
        .for i in 0..40
            zero v[i]
        .end
        call scratch
        .for i in 0..40
            ntt v[i]
        .end
    .end
    halt
    scratch: zero t
    return
    """
    instructions = decoded(build(source, schedule=True))
    held = {instruction.fields["a"] for instruction in instructions if instruction.mnemonic == "ntt"}
    assert instructions[-2].fields["d"] not in held


def test_unreachable_code_is_dropped(build):
    image = build(".poly p\njump end\nunused: ntt p\nreturn\nend: halt")
    assert image.words == (isa.encode("jump", value=1), isa.encode("halt"))


def test_the_image_does_not_depend_on_the_interpreters_hashing():
    path = PROGRAMS / "dilithium/sign.sasm"
    script = "import sys, sabrium_compiler as c; sys.stdout.buffer.write(c.assemble(sys.argv[1]).to_bytes())"
    environment = os.environ | {"PYTHONHASHSEED": "12345"}
    other = subprocess.run([sys.executable, "-c", script, path], env=environment, capture_output=True, check=True)
    assert other.stdout == assemble(path).to_bytes()
