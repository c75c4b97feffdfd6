"""What the Coefficient instructions do only under 3329, on the core, against the model."""

import hashlib
from itertools import count

import pytest
from trial import DIFFERENCE, HASHES, KEM_Q, SUM, Q, Trial

from sabrium_compiler.model._ring import unpack_fields

pytestmark = pytest.mark.long_on_bluesim

WIDTHS = range(1, 12)


def every_value(trial, limit):
    """Polynomials that together hold each value below the limit, in a random order."""
    values = [i % limit for i in range(limit + -limit % 256)]
    trial.random.shuffle(values)
    return [values[start : start + 256] for start in range(0, len(values), 256)]


@pytest.mark.parametrize("widths", [(1, 2, 3, 11), (7, 10), (8, 9), (4, 5, 6)], ids=str)
def test_compress_of_every_coefficient_to_every_width(core, widths):
    trial = Trial(widths, KEM_Q)
    for polynomial in every_value(trial, KEM_Q):
        trial.load(1, polynomial)
        for bits in widths:
            trial.on_x("compress", bits)
    trial.check(core)


@pytest.mark.parametrize("b", [3, 9, 1])
def test_compress_of_a_sum_and_a_difference(core, b):
    trial, edges = Trial(b, KEM_Q), (0, 1, -1, 832, 833, 1664, 1665, 2496, 2497)
    trial.load(b, [y for _ in edges for y in edges] + trial.polynomial()[81:])
    trial.load(1, [x for x in edges for _ in edges] + trial.polynomial()[81:])
    for combine in (SUM, DIFFERENCE):
        for bits in (1, 4, 11):
            trial.on_x("compress", bits, combine=combine, b=b)
    trial.check(core)


@pytest.mark.parametrize("widths", [range(1, 11), (11,)], ids=["narrower", "widest"])
def test_decompress_of_every_field_of_every_width(core, widths):
    trial = Trial(q=KEM_Q)
    for bits in widths:
        for fields in every_value(trial, 1 << bits):
            trial.emit("decompress", d=2, store=1, source=trial.packed("the fields", fields, bits), in_bits=bits)
            trial.show_slot(2, f"from {bits} bits")
    trial.check(core)


def test_decompress_from_the_sponge(core):
    trial = Trial(q=KEM_Q)
    trial.open_sponge("shake256")
    for bits in WIDTHS:
        trial.on_x("decompress", store=1, a=0, combine=0, sponge=1, in_bits=bits)
    trial.check(core)


@pytest.mark.parametrize("mnemonic", ["unpack", "unpack.signed"])
@pytest.mark.parametrize("half", [0, 1])
def test_every_field_of_12_bits_is_reduced(core, mnemonic, half):
    trial = Trial(q=KEM_Q)
    for fields in every_value(trial, 1 << 12)[half::2]:
        trial.emit(mnemonic, d=2, store=1, source=trial.packed("the fields", fields, 12), in_bits=12)
        trial.show_slot(2)
    trial.check(core)


@pytest.mark.parametrize("bound", [KEM_Q, 1000, 4096, 2**23 - 1])
def test_one_field_of_q_or_more_fails_any_check(core, bound):
    trial, shown = Trial(bound, KEM_Q), []
    largest = min(bound, KEM_Q) - 1
    for position in (0, 85, 170, 255):  # one in each lane
        for field in (largest, KEM_Q, 4095):
            fields = trial.polynomial((largest,), high=largest)
            fields[position] = field
            source = trial.packed("the fields", fields, 12)
            trial.emit("unpack", d=2, store=1, source=source, in_bits=12, constant=bound, flag=3)
            shown.append(trial.show_flag(3, f"with {field} at [{position}]"))
    trial.emit("unpack", d=2, store=1, source=source, in_bits=12)
    shown.append(trial.show_flag(0, "without a check"))
    memory = trial.check(core).outputs["after"]
    assert [memory[address] for address in shown] == [0, 1, 1] * 4 + [0]


def test_only_3329_reduces_a_field_of_12_bits(core):
    trial, shown = Trial(), []
    source = trial.packed("the fields", range(4096 - 256, 4096), 12)
    for trial.q in (KEM_Q, Q, KEM_Q):
        trial.on_x("unpack", store=1, a=0, combine=0, source=source, in_bits=12, constant=4096)
        shown.append(trial.show_flag(0))
    memory = trial.check(core).outputs["after"]
    assert [memory[address] for address in shown] == [1, 0, 1]


def seed_whose_candidates(hold):
    """The first seed whose first 256 candidates, which the sampler is sure to read, have a property."""
    seeds = (number.to_bytes(4, "little") for number in count())
    return next(seed for seed in seeds if hold(unpack_fields(hashlib.shake_128(seed).digest(384), 12)))


RARE_CANDIDATES = {
    "q": lambda fields: KEM_Q in fields,
    "q-less-1": lambda fields: KEM_Q - 1 in fields,
    "first-four-rejected": lambda fields: min(fields[:4]) >= KEM_Q,
    "seven-rejected-in-a-row": lambda fields: bytes([1] * 7) in bytes(field >= KEM_Q for field in fields),
}


def test_sampling_meets_rare_candidates(core):
    trial = Trial(q=KEM_Q)
    for slot, (name, hold) in enumerate(RARE_CANDIDATES.items()):
        trial.emit("hash", hash=HASHES["shake128"], source=trial.data(name, seed_whose_candidates(hold)), length=4)
        trial.emit("sample.uniform", d=slot, store=1, sponge=1, in_bits=12)
        trial.show_slot(slot, name)
    trial.check(core)
