"""The Arithmetic instructions on the core, against the model."""

from itertools import product

import pytest
from trial import HALF, Q, Trial

pytestmark = pytest.mark.long_on_bluesim

EDGES = (0, 1, 2, Q - 1, HALF, HALF + 1)
SOURCES = {"ntt": "a", "intt": "a", "mul": "ab", "add": "ab", "sub": "ab", "mac": "abc", "msub": "abc"}
SOURCES |= {"scale": "a", "scale.add": "ac"}
PLACES = {
    "separate-banks": {"d": 4, "a": 1, "b": 2, "c": 3},
    "one-bank": {"d": 63, "a": 7, "b": 15, "c": 55},
    "a-and-b-share-a-bank": {"d": 0, "a": 1, "b": 9, "c": 2},
    "a-and-c-share-a-bank": {"d": 0, "a": 1, "b": 2, "c": 9},
    "b-and-c-share-a-bank": {"d": 0, "a": 1, "b": 2, "c": 10},
    "into-c": {"d": 5, "a": 6, "b": 7, "c": 5},
    "one-slot": {"d": 20, "a": 20, "b": 20, "c": 20},
}


def emit(trial, mnemonic, slots, constant=1 << 13):
    fields = {name: slots[name] for name in "d" + SOURCES[mnemonic]}
    trial.emit(mnemonic, **fields, constant=constant if mnemonic.startswith("scale") else 0)


@pytest.mark.parametrize("place", PLACES)
def test_each_operation_wherever_its_operands_lie(core, place):
    trial, slots = Trial(place), PLACES[place]
    for name, values in zip("abc", zip(*product(EDGES, repeat=3), strict=True), strict=True):
        trial.load(slots[name], [*values, *trial.polynomial(())][:256])
    for mnemonic in SOURCES:
        emit(trial, mnemonic, slots)
        trial.show_slot(slots["d"], f"after {mnemonic}")
    for name in "abc":
        trial.show_slot(slots[name], f"(operand {name}) at the end")
    trial.check(core)


@pytest.mark.parametrize("mnemonic", ["ntt", "intt"])
def test_transforms_of_extreme_polynomials(core, mnemonic):
    trial = Trial()
    for slot, polynomial in enumerate([[1] + [0] * 255, [0] * 255 + [1], [0] * 256, [-1] * 256, [HALF, -HALF] * 128]):
        trial.load(slot, polynomial)
        trial.emit(mnemonic, d=slot, a=slot)
        trial.show_slot(slot)
    trial.check(core)


def test_scaling_by_extreme_constants(core):
    trial, slots = Trial(), PLACES["separate-banks"]
    trial.load(slots["a"], trial.polynomial(EDGES))
    trial.load(slots["c"], trial.polynomial(EDGES))
    for mnemonic, constant in product(("scale", "scale.add"), EDGES):
        emit(trial, mnemonic, slots, constant)
        trial.show_slot(slots["d"], f"after {mnemonic} by {constant}")
    trial.check(core)


@pytest.mark.parametrize("first", ["ntt", "intt", "mac"])
@pytest.mark.parametrize("dependence", ["reads-the-result", "overwrites-the-result", "overwrites-the-source", "none"])
def test_back_to_back_operations(core, first, dependence):
    trial = Trial(dependence)
    for slot in range(1, 7):
        trial.load(slot, trial.polynomial())
    change = {"reads-the-result": {"a": 0}, "overwrites-the-result": {"d": 0}, "overwrites-the-source": {"d": 1}}
    slots = {"d": 7, "a": 4, "b": 5, "c": 6} | change.get(dependence, {})
    for second in ("ntt", "intt", "mac"):
        emit(trial, first, {"d": 0, "a": 1, "b": 2, "c": 3})
        emit(trial, second, slots)
        trial.show_slot(0, f"after {first} and {second}")
        trial.show_slot(slots["d"], f"after {first} and {second}")
    trial.check(core)


def test_every_slot_holds_its_own_polynomial(core):
    trial = Trial()
    trial.load(0, trial.polynomial())
    for slot in range(1, 64):
        trial.emit("scale", d=slot, a=slot - 1, constant=3)
    for slot in range(1, 64):
        trial.emit("scale.add", d=0, a=slot, c=0, constant=trial.random.randrange(Q))
    trial.show_slot(0, "(a random combination of all slots)")
    trial.check(core)
