"""Control flow, refusals and faults on the core, against the model."""

import pytest
from trial import HASHES, KEM_Q, SINGLE, Q, Trial

from sabrium_compiler import isa
from sabrium_compiler.model import Fault, FaultCode

pytestmark = pytest.mark.long_on_bluesim

END = isa.MACHINE.bytes


def set_flag_slowly(trial, flag):
    """The flag is set by the last coefficient of an instruction that first waits for the other engine."""
    trial.load(1, [0] * 255 + [1])
    trial.emit("add", d=2, a=1, b=1)
    trial.emit("check", a=2, combine=SINGLE, constant=2, flag=flag)


def test_an_empty_program_halts(core):
    assert Trial().check(core).passed


def test_scalars_wrap_and_scalar_zero_stays_zero(core):
    trial = Trial()
    for scalar in range(1, 8):
        trial.emit("set", scalar=scalar, base=scalar - 1, value=0x3001)
    trial.emit("set", scalar=0, value=5)
    for scalar in range(8):
        trial.show_scalar(scalar)
    assert trial.check(core).state.scalars == [0x3001 * scalar % 2**16 for scalar in range(8)]


def test_a_waiting_instruction_keeps_the_scalar_it_was_dispatched_with(core):
    trial = Trial()
    trial.load(0, trial.polynomial())
    for value in range(1, 5):
        trial.emit("set", scalar=3, value=value)
        trial.show_scalar(3)
    trial.check(core)


def test_nested_loops(core):
    trial = Trial()
    trial.load(0, trial.polynomial())
    trial.emit("set", scalar=1, value=3)
    outer = trial.emit("set", scalar=2, base=1, value=0)
    inner = trial.emit("attempt")
    trial.emit("scale", d=0, a=0, constant=3)
    trial.emit_to(inner, "loop", scalar=2)
    trial.emit_to(outer, "loop", scalar=1)
    trial.show_slot(0)
    trial.show_scalar(1)
    assert trial.check(core).attempts == 3 + 2 + 1


def test_a_loop_from_zero_wraps(core):
    trial = Trial()
    trial.emit("loop", scalar=4, value=2)
    trial.emit("attempt")
    trial.show_scalar(4)
    outcome = trial.check(core)
    assert (outcome.attempts, outcome.state.scalars[4]) == (0, 0xFFFF)


@pytest.mark.parametrize("mnemonic", ["branch.set", "branch.clear"])
def test_a_branch_waits_for_its_flag(core, mnemonic):
    trial = Trial()
    for flag in range(4):
        set_flag_slowly(trial, flag)
        for tested in range(4):
            target = trial.space(f"skipped by flag {tested} while flag {flag} is set", 2)
            trial.emit(mnemonic, flag=tested, value=2)
            trial.emit("write", target=target, length=2)
        trial.emit("clear", flag=flag)
    trial.check(core)


def test_clear_waits_for_the_instruction_that_sets_the_flag(core):
    trial = Trial()
    set_flag_slowly(trial, 2)
    trial.emit("clear", flag=2)
    trial.emit("refuse", flag=2, value=1)
    assert trial.check(core).passed


def test_a_refusal_gives_its_reason_and_leaves_nothing_behind(core):
    trial = Trial()
    trial.emit("set", scalar=5, value=9)
    set_flag_slowly(trial, 3)
    trial.emit("ntt", d=5, a=5)
    trial.emit("refuse", flag=0, value=1)
    trial.emit("refuse", flag=3, value=2)
    assert trial.check(core).refusal == "second reason"

    after = Trial()
    after.show_flag(3)
    after.show_scalar(5)
    after.check(core)


def test_halt_waits_for_both_engines(core):
    trial = Trial()
    trial.load(0, trial.polynomial())
    trial.emit("ntt", d=0, a=0)
    trial.show_slot(0)
    trial.emit("halt")
    trial.words.append(0)  # fetched, perhaps, but never reached
    assert trial.check(core).passed


@pytest.mark.parametrize("depth", [1, 4, 5])
def test_calls_nest_four_deep(core, depth):
    trial = Trial()
    for _ in range(depth):
        last_call = trial.emit("call", value=3)
        trial.emit("attempt")
        trial.emit("return" if last_call else "halt")
    trial.emit("return")
    outcome = trial.check(core)
    assert outcome.fault == (Fault(FaultCode.CALL_OVERFLOW, last_call) if depth == 5 else None)
    assert outcome.fault or outcome.attempts == depth


def test_jumps_span_the_program_memory(core):
    trial, last = Trial(), isa.MACHINE.program_length - 2
    trial.emit_to(last - 1, "jump")
    trial.emit("halt")
    trial.words += [0] * (last - 3)
    trial.emit("attempt")
    trial.emit_to(1, "jump")
    assert trial.check(core).attempts == 1


def test_operands_may_end_at_the_last_byte(core):
    trial = Trial()
    trial.load(0, trial.polynomial())
    trial.emit("pack", a=0, combine=SINGLE, target=(END - 64) // 8, out_bits=2)
    trial.emit("write", target=END - 3, length=3, value=0x1234)
    trial.emit("copy", target=trial.space("the end of memory", 61), source=END - 61, length=61)
    assert trial.check(core).passed


op = isa.encode
BEGIN, HASH = op("begin", hash=HASHES["shake128"]), op("hash", hash=HASHES["shake128"])
UNIFORM = op("sample.uniform", store=1, sponge=1, in_bits=24)
FROM_SPONGE = op("unpack", store=1, sponge=1, in_bits=4)
ARITHMETIC_CONSTANT = op("scale", constant=1) ^ op("scale")
KEM = isa.ENUMS["Modulus"].index("kem")
COEFFICIENT_KEM = op("zero", modulus=KEM) ^ op("zero")
ONLY_DILITHIUM = ("sample.eta", "sample.ball", "power2round", "decompose", "makehint", "usehint")

# In each of these the last word faults.
FAULTS = {
    FaultCode.ILLEGAL_INSTRUCTION: {
        "zero": [0],
        "ones": [2**96 - 1],
        "unknown-format": [7 << 5 | 1],
        "unknown-operation": [op("halt") | 31],
        "unknown-hash": [op("hash") | 6 << 53],
        "high-bit": [op("attempt") | 1 << 95],
        "modulus-2": [op("ntt") | 2 << 32],
        "modulus-3": [op("ntt") | 3 << 32],
        "coefficient-modulus-2": [op("zero") | 2 * COEFFICIENT_KEM],
        "after-the-last-operation": [op("maximum") + 1],
        "constant-q": [op("scale") + Q * ARITHMETIC_CONSTANT],
        "constant-3329": [op("scale", modulus=KEM) + KEM_Q * ARITHMETIC_CONSTANT],
        "constant-4096": [op("scale.add", modulus=KEM) + 4096 * ARITHMETIC_CONSTANT],
        **{f"{name}-under-3329": [op(name) | COEFFICIENT_KEM] for name in ONLY_DILITHIUM},
        **{f"{name}-under-8380417": [op(name, modulus=KEM) ^ COEFFICIENT_KEM] for name in ("compress", "decompress")},
    },
    FaultCode.OUT_OF_RANGE: {
        "copy-source": [op("copy", source=END - 7, length=8)],
        "copy-target": [op("copy", target=END - 1, length=2)],
        "xor": [op("xor", source=END - 1, length=2)],
        "compare": [op("compare", target=END - 1, length=2)],
        "longest": [op("write", length=2**15 - 1)],
        "hash": [op("hash", source=1, length=END)],
        "squeeze": [HASH, op("squeeze", target=END - 31, length=32)],
        "unpack": [op("unpack", store=1, source=END // 8 - 3, in_bits=1)],
        "pack": [op("pack", combine=SINGLE, target=END // 8 - 91, out_bits=23)],
        "compress": [op("compress", modulus=KEM, combine=SINGLE, target=END // 8 - 43, out_bits=11)],
        "decompress": [op("decompress", modulus=KEM, store=1, source=END // 8 - 43, in_bits=11)],
        "hint-list": [op("hint.encode", list=END - 83, rows=4, omega=80)],
        "hint-bitmap": [op("hint.decode", bitmap=END // 8 - 15, rows=4, omega=80)],
    },
    FaultCode.CALL_UNDERFLOW: {"return": [op("return")]},
    FaultCode.SPONGE_ORDER: {
        "absorb-closed": [op("absorb", length=1)],
        "absorb-squeezing": [HASH, op("absorb", length=1)],
        "message-closed": [op("absorb.message")],
        "finish-closed": [op("finish")],
        "finish-twice": [HASH, op("finish")],
        "squeeze-closed": [op("squeeze", length=1)],
        "squeeze-absorbing": [BEGIN, op("squeeze", length=1)],
        "squeeze-after-sampler": [HASH, UNIFORM, op("squeeze", length=1)],
        "sample-closed": [UNIFORM],
        "unpack-absorbing": [BEGIN, FROM_SPONGE],
        "unpack-misaligned": [HASH, op("squeeze", length=4), FROM_SPONGE],
    },
}


@pytest.mark.parametrize(
    ("code", "words"),
    [pytest.param(code, words, id=f"{code.name}-{name}") for code in FAULTS for name, words in FAULTS[code].items()],
)
def test_a_fault_names_its_cause_and_address(core, code, words):
    trial = Trial()
    trial.emit("ntt", d=9, a=9)
    trial.words += words
    assert trial.check(core).fault == Fault(code, len(words))

    after = Trial()
    after.emit("hash", hash=HASHES["sha3_256"])
    after.emit("squeeze", target=after.space("a digest after the fault", 32), length=32)
    assert after.check(core).passed


@pytest.mark.parametrize("target", [isa.MACHINE.program_length, -isa.MACHINE.program_length])
def test_a_jump_out_of_the_program_memory_faults(core, target):
    """The targets are outside wherever the driver puts the image."""
    trial = Trial()
    trial.emit("attempt")
    address = trial.emit_to(target, "jump")
    assert trial.check(core).fault == Fault(FaultCode.OUT_OF_RANGE, address)
