"""The scheduler's estimates against the RTL: the cycles that one more turn of a few instructions adds to a run."""

import re
from random import Random

import pytest

from sabrium_compiler import listing
from sabrium_compiler._assembler import assemble_text
from sabrium_compiler.isa._description import Cost
from sabrium_compiler.isa._encoding import decode
from sabrium_compiler.isa._tables import FEATURES, OPERATIONS

pytestmark = pytest.mark.each_build

DECLARATIONS = ".literal\n.input given: 2048\n.buffer out: 2048\n.poly a, b, c, d\n.flag f"
KEM = ".modulus 3329"
SQUEEZING = "hash shake128, given[:32]"
FEW, MANY = 2, 14

# What comes first, and the turn. {} is the turn's number.
EXACT = [
    *(
        ("", turn)
        for turn in ("ntt a", "intt a", "ntt b, a / ntt c, d", "ntt a / intt a", "mul c, a, b", "add c, c, b")
    ),
    (KEM, "mul c, a, b"),
    (KEM, "ntt a / mul a, a, b"),
    *(("", turn) for turn in ("move b, a", "check a, below=5, flag=f", "decompose b, out[:128], a, 261888")),
    *(("", f"pack out[:{32 * bits}], a, {bits}") for bits in (1, 10, 13, 23)),
    *(("", f"unpack a, given[:{32 * bits}], {bits}") for bits in (1, 10, 13, 20)),
    ("", "round out[:128], a, 4, from=10, add=4, minus=given[:32]"),
    *(("", f"copy out[{first}:][:256], given[:256]") for first in (0, 1)),
    ("", "compare out[:256], given[:256], f"),
    ("", "attempt"),
]
# These hand over between engines or columns, wait for the sponge, or depend on their data.
CLOSE = [
    *(("", turn) for turn in ("ntt b, a / mul d, c, c", "ntt a / mul a, a, b", "intt a / add a, a, b")),
    *(("", f"{first} / move c, b / move a, c") for first in ("ntt b, a", "add b, a, d")),
    *((SQUEEZING, f"unpack a, sponge, {bits}") for bits in (4, 13, 20)),
    ("begin shake256", "absorb given[:1360]"),
    (SQUEEZING, "squeeze out[:1680]"),
    ("", "hash sha3_256, given[:1088] / squeeze out[:32]"),
    *((modulus, "hash shake128, given[:32], u8={} / sample.uniform a") for modulus in ("", KEM)),
    *(("", f"hash shake256, given[:32], u8={{}} / {turn}") for turn in ("sample.eta a, 2", "sample.eta a, 4")),
    ("", "hash shake256, given[:32], u8={} / sample.ball a, 49"),
    ("", "hint.encode out[:61], out[512:704], f"),
    ("", "hint.decode out[:192], out[512:573], f"),
]


def program(first, turn, count):
    turns = [turn.format(number).replace("/", "\n") for number in range(count)]
    return assemble_text("\n".join([DECLARATIONS, first, *turns, "halt"]))


def estimated_and_measured(core, first, turn):
    def cycles(count):
        image = program(first, turn, count)
        core.run(image, {"given": Random(1).randbytes(2048)})
        expected = re.search(r"Expected: ([\d,]+)", listing(image, core.target))[1]
        return int(expected.replace(",", "")), core.last_run.cycles

    return [(many - few) / (MANY - FEW) for few, many in zip(cycles(FEW), cycles(MANY), strict=True)]


@pytest.mark.parametrize(("first", "turn"), EXACT)
def test_an_estimate_is_exact(verilator, first, turn):
    estimated, measured = estimated_and_measured(verilator, first, turn)
    assert estimated == measured


@pytest.mark.parametrize(("first", "turn"), CLOSE)
def test_an_estimate_is_within_a_tenth(verilator, first, turn):
    estimated, measured = estimated_and_measured(verilator, first, turn)
    assert estimated == pytest.approx(measured, rel=0.1)


def test_every_kind_of_cost_is_compared():
    words = [word for case in (*EXACT, *CLOSE) for word in program(*case, 1).words]
    assert {OPERATIONS[decode(word, FEATURES).mnemonic].cost for word in words} == set(Cost)
