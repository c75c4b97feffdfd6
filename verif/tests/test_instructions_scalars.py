"""The Scalar instructions, `load` and `store` on the core, against the model."""

from itertools import product

import pytest
from trial import SINGLE, Trial

from sabrium_compiler import isa
from sabrium_compiler.model import Fault, FaultCode

pytestmark = [pytest.mark.long_on_bluesim, pytest.mark.needs("indexing")]

MOST = 2**32 - 1
EDGES = (0, 1, 31, 0x10000, 2**31, MOST)
RESULTS = [f"set.{name}" for name in ("add", "sub", "mul", "and", "or", "xor", "left", "right", "less", "swap")]
BRANCHES = [f"branch.{name}" for name in ("equal", "unequal", "less", "greater")]


def show(trial, scalar, name):
    trial.emit("store", target=trial.space(name, 4), length=4, scalar=scalar)


def operand_pairs(trial):
    return [*product(EDGES, EDGES), *((trial.random.getrandbits(32), 0x9E3779B9 * n & MOST) for n in range(32))]


def with_operands(trial, a, value):
    """The fields that give these, with VALUE as a scalar plus a constant."""
    left, right = trial.random.sample(range(1, 8), 2)
    constant = trial.random.getrandbits(32)
    trial.emit("set.long", scalar=left, constant=a)
    trial.emit("set.long", scalar=right, constant=value - constant & MOST)
    return {"left": left, "right": right, "constant": constant}


@pytest.mark.parametrize("mnemonic", RESULTS)
def test_a_result(core, mnemonic):
    trial = Trial(mnemonic)
    for number, (a, value) in enumerate(operand_pairs(trial)):
        scalar = 1 + number % 7
        trial.emit(mnemonic, scalar=scalar, **with_operands(trial, a, value))
        show(trial, scalar, f"{mnemonic} of {a:#x} and {value:#x}")
    trial.emit(mnemonic, scalar=0, **with_operands(trial, 3, 5))
    show(trial, 0, "scalar 0")
    trial.check(core)


@pytest.mark.parametrize("mnemonic", BRANCHES)
def test_a_branch(core, mnemonic):
    trial = Trial(mnemonic)
    for a, value in operand_pairs(trial):
        trial.emit(mnemonic, value=2, **with_operands(trial, a, value))
        trial.emit("write", target=trial.space(f"{mnemonic} on {a:#x} and {value:#x}", 2), length=2)
    trial.check(core)


def test_a_branch_out_of_the_program_faults_only_if_it_is_taken(core):
    trial = Trial()
    trial.emit("branch.less", value=isa.MACHINE.program_length)
    address = trial.emit("branch.equal", value=isa.MACHINE.program_length)
    assert trial.check(core).fault == Fault(FaultCode.OUT_OF_RANGE, address)


def test_the_first_instruction_set_sees_16_bits(core):
    trial = Trial()
    trial.emit("set.long", scalar=1, constant=0xABCD_FFF0)
    trial.emit("set", scalar=2, base=1, value=0x20)
    show(trial, 2, "after set")
    trial.emit("write", target=trial.space("written", 8), length=8, scalar=1, value=0x21)
    trial.emit("hash", suffix=2, scalar=1)
    trial.emit("squeeze", target=trial.space("a digest", 32), length=32)
    trial.emit("set.long", scalar=3, constant=0x7_0003)
    trial.emit_to(trial.emit("attempt"), "loop", scalar=3)
    show(trial, 3, "after loop")
    trial.emit("set.long", scalar=4, constant=0x5_0001)
    trial.emit_to(trial.emit("attempt"), "loop", scalar=4)
    assert trial.check(core).attempts == 3 + 1


def test_load_and_store_at_every_alignment(core):
    trial = Trial()
    source = trial.space("the source", 16)
    for offset, length in product(range(8), range(1, 5)):
        scalar = 1 + (offset + length) % 7
        trial.emit("set.long", scalar=scalar, constant=MOST)
        trial.emit("load", scalar=scalar, source=source + offset, length=length)
        show(trial, scalar, f"{length} bytes loaded from alignment {offset}")
        trial.emit("set.long", scalar=scalar, constant=0x12345678)
        target = trial.space(f"{length} bytes stored at alignment {offset}", length, offset=offset)
        trial.emit("store", scalar=scalar, target=target, length=length)
    trial.check(core)


def test_a_load_waits_for_its_bytes_and_all_else_for_the_load(core):
    trial = Trial()
    trial.load(1, trial.polynomial())
    packed = trial.packed_space("packed", 10)
    trial.emit("pack", a=1, combine=SINGLE, target=packed, out_bits=10)
    trial.emit("load", scalar=1, source=8 * packed + 316, length=4)
    trial.emit("load", scalar=2, source=8 * packed, length=4)
    trial.emit("set.xor", scalar=3, left=1, right=2)
    trial.emit("load", scalar=1, source=8 * packed + 7, length=3)
    trial.emit("set", scalar=1, value=5)
    trial.emit("load", scalar=0, source=8 * packed, length=4)
    trial.emit("load", scalar=4, source=trial.data("a count", b"\3"), length=1)
    trial.emit_to(trial.emit("attempt"), "loop", scalar=4)
    for scalar in range(5):
        show(trial, scalar, f"scalar {scalar}")
    assert trial.check(core).attempts == 3


def test_raise_sets_a_flag_in_its_turn_and_never_clears_it(core):
    trial = Trial()
    source, target = trial.space("the source", 200), trial.space("not overwritten", 8)
    for flag, value in enumerate((2**31, 0, 1, 0x10000)):
        trial.emit("set.long", scalar=1, constant=value)
        trial.emit("compare", target=source, source=source, length=200, flag=flag)
        trial.emit("cmov", target=target, source=source, length=8, flag=flag)
        trial.emit("raise", flag=flag, left=1)
        trial.emit("raise", flag=flag, left=0)
        trial.show_flag(flag, f"for {value:#x}")
    trial.check(core)


def test_no_time_depends_on_a_scalar(core):
    cycles = set()
    for a, value in ((0, 0), (1, MOST), (MOST, 1), (MOST, MOST)):
        trial = Trial()
        operands = with_operands(trial, a, value)
        for mnemonic in RESULTS:
            trial.emit(mnemonic, **operands)
        trial.emit("raise", left=operands["left"])
        trial.emit("set.and", scalar=1, left=operands["left"], constant=0x1FF)
        trial.emit("index.source", right=1, factor=200, value=512)
        trial.check(core)
        cycles.add(core.last_run.cycles)
    assert len(cycles) == 1
