"""The Arithmetic instructions on the core, against the model."""

from itertools import product

import pytest
from trial import KEM_Q, Q, Trial, edges_of, under_each_modulus

pytestmark = pytest.mark.long_on_bluesim

SOURCES = {"ntt": "a", "intt": "a", "mul": "ab", "add": "ab", "sub": "ab", "mac": "abc", "msub": "abc"}
SOURCES |= {"scale": "a", "scale.add": "ac"}
PLACES = {
    "separate-banks": {"d": 4, "a": 1, "b": 2, "c": 3},
    "one-bank": {"d": 63, "a": 7, "b": 15, "c": 55},
    "a-and-b-share-a-bank": {"d": 0, "a": 1, "b": 9, "c": 2},
    "a-and-c-share-a-bank": {"d": 0, "a": 1, "b": 2, "c": 9},
    "b-and-c-share-a-bank": {"d": 0, "a": 1, "b": 2, "c": 10},
    "into-c": {"d": 5, "a": 6, "b": 7, "c": 5},
    "into-a": {"d": 6, "a": 6, "b": 7, "c": 5},
    "into-b": {"d": 7, "a": 6, "b": 7, "c": 5},
    "a-squared": {"d": 4, "a": 1, "b": 1, "c": 3},
    "one-slot": {"d": 20, "a": 20, "b": 20, "c": 20},
}
# One instruction for each way of using the butterflies. Under 3329 a product takes twice as long as a sum.
KINDS = ("ntt", "intt", "mac", "scale.add")


def emit(trial, mnemonic, slots, constant=3001):
    fields = {name: slots[name] for name in "d" + SOURCES[mnemonic]}
    trial.emit(mnemonic, **fields, constant=constant if mnemonic.startswith("scale") else 0)


@under_each_modulus
@pytest.mark.parametrize("place", PLACES)
@pytest.mark.each_build
def test_each_operation_wherever_its_operands_lie(core, q, place):
    trial, slots = Trial(place, q), PLACES[place]
    for name, values in zip("abc", zip(*product(edges_of(q), repeat=3), strict=True), strict=True):
        trial.load(slots[name], [*values, *trial.polynomial(())][:256])
    for mnemonic in SOURCES:
        emit(trial, mnemonic, slots)
        trial.show_slot(slots["d"], f"after {mnemonic}")
    for name in "abc":
        trial.show_slot(slots[name], f"(operand {name}) at the end")
    trial.check(core)


@pytest.mark.parametrize("mnemonic", ["mul", "mac", "msub"])
@pytest.mark.parametrize("place", ["separate-banks", "one-bank"])
def test_degree_one_products_of_extreme_pairs(core, mnemonic, place):
    """First every mixture of edges in the two pairs, then the largest and the smallest at every root."""
    trial, slots = Trial(place, KEM_Q), PLACES[place]
    mixtures = list(product((0, 1, -1, KEM_Q // 2), repeat=4))
    for pairs in (mixtures[:128], mixtures[128:], [(-1, -1, -1, -1)] * 128, [(0, 1, 0, 1)] * 128):
        trial.load(slots["a"], [value for pair in pairs for value in pair[:2]])
        trial.load(slots["b"], [value for pair in pairs for value in pair[2:]])
        trial.load(slots["c"], trial.polynomial((0, -1) * 100))
        emit(trial, mnemonic, slots)
        trial.show_slot(slots["d"])
    trial.check(core)


@under_each_modulus
@pytest.mark.parametrize("mnemonic", ["ntt", "intt"])
def test_transforms_of_extreme_polynomials(core, q, mnemonic):
    trial, half = Trial(q=q), q // 2
    for slot, polynomial in enumerate([[1] + [0] * 255, [0] * 255 + [1], [0] * 256, [-1] * 256, [half, -half] * 128]):
        trial.load(slot, polynomial)
        trial.emit(mnemonic, d=slot, a=slot)
        trial.show_slot(slot)
    trial.check(core)


@under_each_modulus
def test_scaling_by_extreme_constants(core, q):
    trial, slots = Trial(q=q), PLACES["separate-banks"]
    trial.load(slots["a"], trial.polynomial())
    trial.load(slots["c"], trial.polynomial())
    for mnemonic, constant in product(("scale", "scale.add"), edges_of(q)):
        emit(trial, mnemonic, slots, constant)
        trial.show_slot(slots["d"], f"after {mnemonic} by {constant}")
    trial.check(core)


@under_each_modulus
@pytest.mark.parametrize("first", KINDS)
@pytest.mark.parametrize("dependence", ["reads-the-result", "overwrites-the-result", "overwrites-the-source", "none"])
@pytest.mark.each_build
def test_back_to_back_operations(core, q, first, dependence):
    trial = Trial(dependence, q)
    for slot in range(1, 7):
        trial.load(slot, trial.polynomial())
    change = {"reads-the-result": {"a": 0}, "overwrites-the-result": {"d": 0}, "overwrites-the-source": {"d": 1}}
    slots = {"d": 7, "a": 4, "b": 5, "c": 6} | change.get(dependence, {})
    for second in KINDS:
        emit(trial, first, {"d": 0, "a": 1, "b": 2, "c": 3})
        emit(trial, second, slots)
        trial.show_slot(0, f"after {first} and {second}")
        trial.show_slot(slots["d"], f"after {first} and {second}")
    trial.check(core)


@under_each_modulus
@pytest.mark.parametrize("first", KINDS)
@pytest.mark.parametrize("operand", ["b", "c"])
def test_a_product_reads_the_result_just_before_it(core, q, first, operand):
    trial = Trial(operand, q)
    for slot in range(1, 4):
        trial.load(slot, trial.polynomial())
    emit(trial, first, {"d": 0, "a": 1, "b": 2, "c": 3})
    emit(trial, "msub", {"d": 4, "a": 3, "b": 1, "c": 2} | {operand: 0})
    trial.show_slot(4)
    trial.check(core)


@under_each_modulus
@pytest.mark.parametrize("first", KINDS)
def test_two_moduli_back_to_back(core, q, first):
    """The second instruction enters the butterflies while the first, under another modulus, is still in them."""
    trial, other = Trial(first), KEM_Q if q == Q else Q
    places = {q: {"d": 0, "a": 1, "b": 2, "c": 3}, other: {"d": 7, "a": 4, "b": 5, "c": 6}}
    for trial.q, name in product(places, "abc"):
        trial.load(places[trial.q][name], trial.polynomial())
    for second in KINDS:
        for trial.q, mnemonic in ((q, first), (other, second)):
            emit(trial, mnemonic, places[trial.q])
        for trial.q in places:
            trial.show_slot(places[trial.q]["d"], f"after {first} and {second}")
    trial.check(core)


@pytest.mark.parametrize("mnemonic", KINDS)
def test_a_result_under_3329_replaces_all_bits_of_its_slot(core, mnemonic):
    trial, slots = Trial(mnemonic), PLACES["separate-banks"]
    trial.load(slots["d"], trial.polynomial())
    trial.q = KEM_Q
    for name in "abc":
        trial.load(slots[name], trial.polynomial())
    emit(trial, mnemonic, slots)
    trial.show_slot(slots["d"])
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
