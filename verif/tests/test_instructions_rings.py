"""The Coefficient and Arithmetic instructions under a ring, on the core against the model."""

import pytest
from trial import DIFFERENCE, KEM_Q, SINGLE, SUM, Q, Trial, edges_of, has_modulus

from sabrium_compiler import isa
from sabrium_compiler.isa._encoding import reciprocal

pytestmark = [pytest.mark.long_on_bluesim, pytest.mark.needs("rings")]

FIXED, WHOLE, HALF, QUARTER = range(4)
MOST = 2**24 - 1
RINGS = [(3, WHOLE), (7681, QUARTER), (12289, WHOLE), (2**15, HALF), (8404993, HALF), (MOST, WHOLE)]
FIXED_MODULI = [(Q, FIXED), (KEM_Q, FIXED)]


class RingTrial(Trial):
    """Its instructions are under the ring `q`, or under that fixed modulus if `span` is FIXED."""

    def __init__(self, q, span):
        super().__init__((q, span), q)
        self.span = span
        self.set_ring(q)

    def set_ring(self, q):
        self.q = q
        self.emit("ring", constant=q, factor=reciprocal(q))

    def emit(self, mnemonic, **fields):
        if self.span == FIXED or not has_modulus(mnemonic):
            return super().emit(mnemonic, **fields)
        self.words.append(isa.encode(mnemonic, **{"ring": self.span, **fields}))
        return len(self.words) - 1

    def load(self, slot, coefficients):
        """Fills the whole slot, so that what lies beyond the span must be ignored, or overwritten."""
        if self.span == FIXED:
            return super().load(slot, coefficients)
        source = self.packed(f"the input for slot {slot}", coefficients, 24)
        return self.emit("unpack", d=slot, store=1, source=source, in_bits=24, ring=WHOLE)

    def show_slot(self, slot, name=""):
        target = self.packed_space(f"slot {slot} {name}".strip(), 24)
        self.emit("pack", a=slot, combine=SINGLE, target=target, out_bits=24, ring=min(self.span, WHOLE))

    def on_fields(self, mnemonic, values, bits, **fields):
        self.emit("fill", d=2, store=1, constant=1, ring=WHOLE)
        source = self.packed(f"the input of {mnemonic}", values, bits)
        self.emit(mnemonic, d=2, store=1, source=source, in_bits=bits, **fields)
        self.show_slot(2, f"from {mnemonic} of {bits} bits")

    def reduce(self, mnemonic, **fields):
        target = self.space(f"the result of {mnemonic} {fields}", 4) // 8
        self.emit(mnemonic, target=target, **{"a": 1, "combine": SINGLE} | fields)
        return 8 * target

    def fill_table(self, table, factors):
        bits = self.q.bit_length()
        self.emit("twiddles", d=table, source=self.packed("a table", factors, bits), in_bits=bits, ring=WHOLE)

    def edgy(self, edges=None, low=0, high=None):
        """A polynomial with the edges in its first quarter, where every span has them."""
        edges = edges_of(self.q) if edges is None else edges
        return [*edges, *self.polynomial(edges, low, high)][:256]

    @property
    def degree(self):
        return 256 >> max(0, self.span - 1)


def under(rings):
    return pytest.mark.parametrize(("modulus", "span"), rings)


@under(RINGS)
def test_packing_and_moving(core, modulus, span):
    trial = RingTrial(modulus, span)
    trial.load(1, trial.edgy())
    trial.load(9, trial.edgy([modulus - 1] * 6))
    for bits in (1, 7, 24):
        trial.on_x("pack", bits)
        trial.on_x("pack.signed", bits, combine=SUM, b=9)
    trial.on_x("pack.offset", 24, shift=22)
    trial.on_x("round", 3, shift=13, constant=228)
    trial.on_x("move", store=1, combine=DIFFERENCE, b=9)
    trial.on_x("move", store=1, d=1)
    trial.on_x("zero", store=1, d=9, combine=0)
    trial.check(core)


@under(RINGS)
def test_unpacking(core, modulus, span):
    trial = RingTrial(modulus, span)
    bits = modulus.bit_length()
    limit = min(2 * modulus, MOST + 1)
    trial.on_fields("unpack", trial.edgy([modulus - 1, modulus, limit - 1], high=limit), 24)
    trial.on_fields("unpack", trial.edgy([0, 1], high=2), 1)
    signed = trial.edgy([-(modulus // 2), modulus // 2, -1], -(modulus // 2), modulus // 2)
    trial.on_fields("unpack.signed", [value % 2**24 for value in signed], 24)
    trial.on_fields("unpack.offset", trial.edgy([0, modulus - 1]), bits, shift=min(bits - 2, 22))
    trial.check(core)


@under([(12289, WHOLE), (MOST, QUARTER)])
def test_binomial_samples_of_every_width(core, modulus, span):
    trial = RingTrial(modulus, span)
    for bits in range(2, 25, 2):
        low = 2 ** (bits // 2) - 1
        source = trial.packed("the bits", trial.edgy([0, low, low << bits // 2, 2**bits - 1], high=2**bits), bits)
        trial.on_x("sample.binomial", 5, store=bits in (2, 24), combine=0, source=source, in_bits=bits)
    trial.check(core)


@pytest.mark.parametrize("span", [HALF, QUARTER])
def test_a_part_of_a_slot_takes_only_its_words_of_the_sponge(core, span):
    trial = RingTrial(12289, span)
    trial.open_sponge("shake128")
    for bits in (1, 13, 1, 2, 3, 1, 11, 7):
        trial.emit("unpack", d=2, store=1, sponge=1, in_bits=bits)
        trial.emit("squeeze", target=trial.space(f"what follows {bits} bits", 8), length=8)
        trial.show_slot(2)
    trial.check(core)


@under(RINGS[1:])
def test_a_check_sees_the_last_coefficient_and_no_later_one(core, modulus, span):
    trial = RingTrial(modulus, span)
    for place in {trial.degree - 1, trial.degree % 256}:
        for value in (modulus // 2, modulus // 2 + 1):
            trial.load(1, [value * (i == place) for i in range(256)])
            for bound in (min(value, modulus - value), min(value, modulus - value) + 1):
                trial.emit("supply", constant=bound)
                trial.emit("move", d=2, store=1, a=1, combine=SINGLE, flag=1)
                trial.show_flag(1, f"for {value} at {place} below {bound}")
        for field in (modulus - 1, modulus):
            source = trial.packed("one field", [field * (i == place) for i in range(256)], 24)
            trial.emit("supply", constant=MOST)
            trial.emit("unpack", d=2, store=1, source=source, in_bits=24, flag=3)
            trial.show_flag(3, f"for the field {field} at {place}")
    trial.check(core)


@under(RINGS + FIXED_MODULI)
def test_fill_absolute_and_and(core, modulus, span):
    trial = RingTrial(modulus, span)
    for value in (0, modulus - 1, modulus, min(2 * modulus - 1, MOST)):
        trial.emit("supply", constant=value)
        trial.on_x("fill", store=1, combine=0)
    trial.show_flag(0)
    trial.load(1, trial.edgy())
    trial.load(3, trial.polynomial())
    trial.on_x("absolute", store=1)
    trial.on_x("absolute", store=1, combine=DIFFERENCE, b=3)
    trial.on_x("and", store=1, combine=SUM, b=3)
    trial.check(core)


@under(RINGS + FIXED_MODULI)
def test_shifts(core, modulus, span):
    trial = RingTrial(modulus, span)
    trial.load(1, trial.edgy())
    for bits in (0, 1, 6, 8, 23):
        trial.on_x("shift", store=1, shift=bits)
        trial.on_x("shift.signed", store=1, shift=bits, constant=2**bits // 2)
    trial.on_x("shift.signed", store=1, shift=max(1, 24 - modulus.bit_length() + 1), constant=2**23 - 1)
    trial.show_flag(0)
    trial.check(core)


@under(RINGS + FIXED_MODULI)
def test_reductions(core, modulus, span):
    trial = RingTrial(modulus, span)
    trial.load(1, trial.edgy())
    trial.load(9, [value % modulus for value in trial.polynomial([], -3000, 3000)])
    trial.load(3, [modulus - 1] * 256)
    for mnemonic in ("total", "total.squares", "maximum"):
        for fields in ({}, {"a": 9}, {"a": 3}, {"combine": SUM, "b": 9}, {"combine": DIFFERENCE, "b": 1}):
            result = trial.reduce(mnemonic, **fields)
            trial.emit("copy", target=trial.space("that result, read at once", 4), source=result, length=4)
    trial.check(core)


@pytest.mark.parametrize(
    "values",
    [[65535], [-65535, 362], [65535, 362, 5], [65535, 363], [65536], [-65536], [2**17], [4096] * 255, [4096] * 256],
    ids=lambda values: f"{len(values)}-to-{values[-1]}",
)
def test_a_sum_of_squares_stops_at_32_bits(core, values):
    trial = RingTrial(MOST, WHOLE)
    for gap in (0, 3) if len(values) < 4 else (0,):
        spread = [part for value in values for part in [value % MOST] + [0] * gap]
        trial.load(1, [0] * (256 - len(spread)) + spread)
        trial.reduce("total.squares")
    trial.emit("zero", d=1, store=1)
    trial.reduce("total.squares")
    trial.check(core)


@under(RINGS)
def test_pointwise_arithmetic(core, modulus, span):
    trial = RingTrial(modulus, span)
    edges = edges_of(modulus)
    trial.load(1, trial.edgy([edge for edge in edges for _ in edges]))
    trial.load(2, trial.edgy(edges * len(edges)))
    trial.load(3, trial.edgy([0, modulus - 1] * 20))
    for mnemonic in ("mul", "mac", "msub", "add", "sub"):
        trial.emit(mnemonic, d=4, a=1, b=2, c=3)
        trial.show_slot(4, f"from {mnemonic}")
    for mnemonic, factor in (("scale", modulus - 1), ("scale", MOST), ("scale.add", modulus // 2), ("scale.add", MOST)):
        trial.emit(mnemonic, d=4, a=1, c=3, constant=factor)
        trial.show_slot(4, f"from {mnemonic} by {factor}")
    trial.load(5, trial.edgy([MOST, min(2 * modulus, MOST)], high=MOST))
    trial.emit("supply", constant=MOST)
    trial.emit("fill", d=6, store=1)
    for slot in (5, 6):
        trial.emit("scale", d=4, a=slot, constant=modulus - 1)
        trial.show_slot(4, f"from scale of slot {slot}, which is not reduced")
    trial.check(core)


@pytest.mark.parametrize("dual_issue", [True, False])
@under([(q, span) for q, span in RINGS if q % 2])
def test_transforms_take_the_table_as_it_is_at_their_turn(core, modulus, span, dual_issue):
    core.dual_issue = dual_issue
    trial = RingTrial(modulus, span)
    trial.load(1, trial.edgy())
    trial.fill_table(0, trial.polynomial())
    for slot, mnemonic, table in ((2, "ntt", 15), (3, "intt", 15), (4, "ntt", 6), (5, "intt", 0)):
        if table:
            trial.fill_table(table, trial.polynomial())
        trial.emit(mnemonic, d=slot, a=1, table=table)
    for slot in range(2, 6):
        trial.show_slot(slot)
    trial.check(core)


def test_rings_and_fixed_moduli_take_turns(core):
    trial = RingTrial(257, WHOLE)
    trial.load(1, trial.edgy())
    for slot, (modulus, span) in enumerate(
        [(12289, WHOLE), (KEM_Q, FIXED), (7681, WHOLE), (Q, FIXED), (MOST, HALF)], 2
    ):
        trial.q, trial.span = modulus, span
        if span != FIXED:
            trial.set_ring(modulus)
        trial.emit("mul", d=slot, a=1, b=1)
        trial.emit("move", d=slot + 8, store=1, a=1, b=slot, combine=DIFFERENCE)
    for slot in range(10, 15):
        trial.show_slot(slot)
    trial.check(core)
