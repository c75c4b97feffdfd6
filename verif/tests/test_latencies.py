"""The scheduler's estimates against the RTL: the cycles that one more turn of a few instructions adds to a run."""

import re
from random import Random

import pytest

from sabrium_compiler import assemble_text, listing
from sabrium_compiler.isa._description import Cost
from sabrium_compiler.isa._encoding import decode
from sabrium_compiler.isa._tables import FEATURES, OPERATIONS

pytestmark = pytest.mark.each_build

DECLARATIONS = ".literal\n.input given: 2048\n.buffer out: 2048\n.poly a, b, c, d\n.flag f"
KEM = ".modulus 3329"
RING = "ring 7681\n.ring 7681, {}"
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
SCALARS = ".scalar i, j"
INDEXED = [
    *("set.long i, 70000", "set.add i, j, 1", "set.swap i, j", "set.mul i, j, 3", "raise f, i"),
    *(f"index.source i, {stride}, 1, 0 / attempt" for stride in (0, 15, 16, 4096)),
    *("supply i / attempt", "load i, given[:4]", "store out[:4], i"),
    "set.mul i, j, 3 / copy out[:8], given[:8]",
    "set.mul i, j, 3 / copy out[:256], given[:256]",
]
ITEMS = [
    *(("", f"repack out[:{5 * bits}], {bits}, given[3:][:160], 32") for bits in (3, 32)),
    ("", "gather out[:64], 16, given[:90], 16, 7"),
    ("", "gather.reversed out[:64], 8, given[:256], 32"),
    ("", "filter out[:64], 16, given[:256], 16, 65536, f"),
    (SQUEEZING, "sample.table out[:64], 16, 16, given[:32]"),
    (SQUEEZING, "sample.table out[:64], 16, 32, given[:8]"),
    ("write out[512:][:64], 0x0101", "decode.rice out[:64], 16, out[512:][:64], 7, 2048, f"),
]
RINGS = [
    *((RING.format(256), turn) for turn in ("fill a, 5", "total out[:4], a", "shift.signed b, a, 3")),
    *((RING.format(128), turn) for turn in ("move b, a", "maximum out[:4], a", "pack out[:208], a, 13")),
    *((RING.format(64), turn) for turn in ("check a, below=5, flag=f", "unpack a, given[:96], 12")),
]
SMALL_EXACT = [
    *("convolve a, b", "convolve.add a, a", "interpolate c", "convolve a, b / interpolate c"),
    *("unpack.signed a, given[:416], 13", "pack.signed out[:128], a, 4", "compare out[:256], given[:256], f"),
]
SMALL_CLOSE = [
    *(
        (SQUEEZING, turn)
        for turn in ("unpack.signed a, sponge, 13", "sample.binomial a, sponge, 8", "squeeze out[:416]")
    ),
    *(
        ("", turn)
        for turn in ("copy out[:256], given[:256]", "round out[:128], a, 4, from=10, add=4, minus=given[:32]")
    ),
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


def program(first, turn, count, target=None):
    turns = [turn.format(number).replace("/", "\n") for number in range(count)]
    return assemble_text("\n".join([DECLARATIONS, first, *turns, "halt"]), target=target)


def estimated_and_measured(core, first, turn):
    def cycles(count):
        image = program(first, turn, count, core.target)
        core.run(image, {"given": Random(1).randbytes(2048)})
        expected = re.search(r"Expected: ([\d,]+)", listing(image, core.target))[1]
        return int(expected.replace(",", "")), core.last_run.cycles

    return [(many - few) / (MANY - FEW) for few, many in zip(cycles(FEW), cycles(MANY), strict=True)]


@pytest.mark.parametrize(("first", "turn"), EXACT)
def test_an_estimate_is_exact(verilator, first, turn):
    estimated, measured = estimated_and_measured(verilator, first, turn)
    assert estimated == measured


@pytest.mark.needs("indexing")
@pytest.mark.parametrize("turn", INDEXED)
def test_an_estimate_for_scalars_is_exact(verilator, turn):
    estimated, measured = estimated_and_measured(verilator, SCALARS, turn)
    assert estimated == measured


@pytest.mark.needs("rings")
@pytest.mark.needs("items")
@pytest.mark.parametrize(("first", "turn"), [*ITEMS, *RINGS])
def test_an_estimate_for_items_or_a_ring_is_exact(verilator, first, turn):
    estimated, measured = estimated_and_measured(verilator, first, turn)
    assert estimated == measured


@pytest.mark.needs("items")
@pytest.mark.parametrize("bound", [9000, 12289])
def test_an_estimate_for_a_sieve_is_within_a_tenth(verilator, bound):
    turn = f"hash shake128, given[:32], u8={{}} / sample.below out[:112], 14, 16, {bound}"
    estimated, measured = estimated_and_measured(verilator, "", turn)
    assert estimated == pytest.approx(measured, rel=0.1)


@pytest.mark.parametrize(("first", "turn"), CLOSE)
def test_an_estimate_is_within_a_tenth(verilator, first, turn):
    estimated, measured = estimated_and_measured(verilator, first, turn)
    assert estimated == pytest.approx(measured, rel=0.1)


@pytest.mark.needs("convolution")
@pytest.mark.parametrize(("first", "turn"), [*(("", turn) for turn in SMALL_EXACT), *SMALL_CLOSE])
def test_an_estimate_on_the_small_machine(verilator, first, turn):
    estimated, measured = estimated_and_measured(verilator, first, turn)
    assert estimated == pytest.approx(measured, rel=0 if turn in SMALL_EXACT else 0.1)


def test_every_kind_of_cost_is_compared():
    cases = (*EXACT, *CLOSE, *ITEMS, *((SCALARS, turn) for turn in (*INDEXED, *SMALL_EXACT)))
    words = [word for case in cases for word in program(*case, 1).words]
    assert {OPERATIONS[decode(word, FEATURES).mnemonic].cost for word in words} == set(Cost)
