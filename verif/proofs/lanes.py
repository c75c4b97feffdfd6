"""Centring, rounding, hints and compression in every lane, under every modulus that allows them."""

from collections.abc import Callable, Iterator
from functools import partial

import z3  # type: ignore[import, unused-ignore]

from sabrium_compiler.isa import ENUMS
from sabrium_compiler.isa._description import RING, RING_BITS, Modulus
from sabrium_compiler.isa._tables import OPERATIONS

from . import ring_lanes, standards
from .circuit import Circuit, Term, signed, unsigned
from .claims import Claim, Lemma
from .configuration import legal
from .controls import lane_faults
from .design import Design
from .divisor import Divisor
from .lane import Lane, too_large
from .standards import BITS, GAMMA2S, KEM_Q, Q, low_bits, mod

_Lemmas = Callable[[Lane, Term], Iterator[Lemma]]  # of a fixed modulus, or of a ring
_WIDEST_ROUND = 13
_WIDEST_BINOMIAL = 16  # a ring allows 24, but the solver cannot count so many bits in two orders


def _packed(v: Term, modulus: Modulus | Divisor) -> Term:
    return low_bits(v, RING_BITS if modulus.name == RING else RING_BITS - 1)


def _has_residue(v: Term, modulus: Modulus | Divisor) -> list[Term]:
    """A ring may be too small for a field. A fixed modulus never is."""
    return [v >= -modulus.q, v < modulus.q] if modulus.name == RING else []


def _operand(lane: Lane, modulus: Modulus | Divisor) -> Iterator[Lemma]:
    a, b, q = lane.coefficient("first"), lane.coefficient("second"), modulus.q
    others = [lane.member("op") != OPERATIONS["and"].code] if lane.design.has_rings else []
    for combine, x in (("single", a), ("sum", a + b), ("difference", a - b)):
        combined = lane.combined("", modulus, combine=ENUMS["Combine"].index(combine))
        yield Lemma([a < q, b < q, *others], combined == mod(x, q))


def _checks(lane: Lane, v: Term, raised: Term) -> Term:
    """A BOUND of zero is no check, and the pipeline then ignores the lanes' verdict."""
    bound = lane.member("constant")
    return z3.Or(bound == 0, raised == z3.Or(v >= bound, v <= -bound))


def _centre(lane: Lane, modulus: Modulus | Divisor) -> Iterator[Lemma]:
    v, reduced = standards.centre(lane.x, modulus.q), [lane.x < modulus.q]
    for mnemonic in ("move", "check", "pack.signed"):
        offered, coefficient, field, raised = lane.results(mnemonic, modulus)
        yield Lemma(reduced, z3.And(offered, coefficient == lane.x, field == _packed(v, modulus)))
        yield Lemma(reduced, _checks(lane, v, raised))
    state = lane.circuit.any_state()
    yield Lemma([], state["tooLarge"] == z3.Or([too_large(state, each) for each in range(lane.design.lane_count)]))


def _round(lane: Lane, modulus: Modulus) -> Iterator[Lemma]:
    """The solver is slow on a sum of three terms, so it is cut where the lane holds v, and the other two in `side`."""
    w, in_bits, out_bits, c = (lane.member(name) for name in ("shift", "in_bits", "out_bits", "constant"))
    widths = [w <= _WIDEST_ROUND, in_bits <= w, out_bits >= 1, out_bits <= w]
    v, side = z3.BitVec("v", lane.design.bits + 1), z3.BitVec("side", _WIDEST_ROUND)
    held, (offered, _, field, _) = lane.in_two_halves("round", modulus, z3.Concat(v, z3.BitVec("high", 10), side))
    held_v, held_side = z3.Extract(held.size() - 1, held.size() - v.size(), held), z3.Extract(side.size() - 1, 0, held)
    yield Lemma([lane.x < modulus.q], signed(held_v, BITS) == standards.centre(lane.x, modulus.q))
    yield Lemma(widths, unsigned(held_side, BITS) == low_bits(c - (lane.f << w - in_bits), _WIDEST_ROUND))
    top_bits = low_bits(signed(v, BITS) + unsigned(side, BITS), w) >> w - out_bits
    yield Lemma(widths, z3.And(offered, low_bits(field, out_bits) == top_bits))


def _sign_extension(lane: Lane, modulus: Modulus | Divisor) -> Iterator[Lemma]:
    for bits in legal("unpack.signed", modulus, "IN_BITS"):
        offered, coefficient, _, raised = lane.results("unpack.signed", modulus, in_bits=bits)
        v = standards.twos_complement(lane.f, bits)
        holds = z3.And(offered, coefficient == mod(v, modulus.q), _checks(lane, v, raised))
        yield Lemma([lane.f < 2**bits, *_has_residue(v, modulus)], holds)


def _binomial(lane: Lane, modulus: Modulus | Divisor) -> Iterator[Lemma]:
    for bits in legal("sample.binomial", modulus, "IN_BITS")[:_WIDEST_BINOMIAL:2]:
        offered, coefficient, field, _ = lane.results("sample.binomial", modulus, in_bits=bits)
        v = standards.binomial(lane.f, bits)
        holds = z3.And(offered, coefficient == mod(v, modulus.q), field == _packed(v, modulus))
        yield Lemma([lane.f < 2**bits, *_has_residue(v, modulus)], holds)


def _power2round(lane: Lane, modulus: Modulus) -> Iterator[Lemma]:
    offered, coefficient, field, _ = lane.results("power2round", modulus)
    r1, r0 = standards.power2round(lane.x)
    yield Lemma([lane.x < Q], z3.And(offered, field == r1, coefficient == mod(r0, Q)))


def _decompose(lane: Lane, modulus: Modulus) -> Iterator[Lemma]:
    for code, gamma2 in enumerate(GAMMA2S):
        offered, coefficient, field, _ = lane.results("decompose", modulus, shift=code)
        r1, r0 = standards.decompose(lane.x, gamma2)
        yield Lemma([lane.x < Q], z3.And(offered, field == r1, coefficient == mod(r0, Q)))


def _make_hint(lane: Lane, modulus: Modulus) -> Iterator[Lemma]:
    for code, gamma2 in enumerate(GAMMA2S):
        offered, _, field, _ = lane.results("makehint", modulus, shift=code)
        hint = standards.make_hint(lane.x, lane.f * (2 * gamma2), gamma2)
        ranges = [lane.x < Q, lane.f < (Q - 1) // (2 * gamma2)]
        yield Lemma(ranges, z3.And(offered, field == z3.If(hint, 1, field * 0)))


def _use_hint(lane: Lane, modulus: Modulus) -> Iterator[Lemma]:
    for code, gamma2 in enumerate(GAMMA2S):
        offered, _, field, _ = lane.results("usehint", modulus, shift=code)
        yield Lemma([lane.x < Q, lane.f < 2], z3.And(offered, field == standards.use_hint(lane.f, lane.x, gamma2)))


def _compress(lane: Lane, modulus: Modulus) -> Iterator[Lemma]:
    for d in legal("compress", modulus, "OUT_BITS"):
        # Without an input, the unpacker's fields are zero. The packer keeps only the low d bits.
        offered, _, field, _ = lane.results("compress", modulus, out_bits=d, in_bits=0, shift=0)
        yield Lemma([lane.x < KEM_Q, lane.f == 0], z3.And(offered, low_bits(field, d) == standards.compress(lane.x, d)))


def _decompress(lane: Lane, modulus: Modulus) -> Iterator[Lemma]:
    for d in legal("decompress", modulus, "IN_BITS"):
        offered, coefficient, _, _ = lane.results("decompress", modulus, in_bits=d)
        yield Lemma([lane.f < 2**d], z3.And(offered, coefficient == standards.decompress(lane.f, d)))


def claims(design: Design) -> list[Claim]:
    def everywhere(mnemonic: str, lemmas: _Lemmas, circuit: Circuit) -> Iterator[Lemma]:
        for number in reversed(range(design.lane_count)):  # the controls' faults are in the last
            lane = Lane(design, circuit, number)
            under_ring = design.has_rings and RING in OPERATIONS[mnemonic].under
            for modulus in [Divisor.unknown()] * under_ring + design.moduli_of(mnemonic):
                yield from lemmas(lane, modulus)

    def claim(name: str, statement: str, lemmas: _Lemmas, mnemonic: str = "") -> Claim:
        control = lane_faults(design)[name]
        return Claim(name, statement, design.lanes, partial(everywhere, mnemonic or name, lemmas), control)

    of_rings = [
        claim("unpack", "a field of q or more loses q once, and fails any check", ring_lanes.unpack, "twiddles"),
        claim("fill", "gives VALUE, less q if it is q or more", ring_lanes.fill),
        claim("absolute", "gives |centre(X)|, for the sum of squares and the maximum too", ring_lanes.absolute),
        claim("shift", "gives X >> BITS, or (centre(X) + C) >> BITS mod q", ring_lanes.shift),
        claim("and", "gives a & b", ring_lanes.conjunction),
    ]
    return [
        claim("operand", "X is a, a + b or a - b mod q", _operand, "move"),
        claim("centre", "v is X's representative nearest zero, and is checked against any bound", _centre, "move"),
        claim("round", "adds to the centred X, subtracts f, and keeps the top bits, at all widths", _round),
        claim("sign-extension", "v is f in two's complement, at every width", _sign_extension, "unpack.signed"),
        claim("binomial", "v is f's low ones less its high ones, at widths up to 16", _binomial, "sample.binomial"),
        claim("power2round", "equals Power2Round(X)", _power2round),
        claim("decompose", "equals Decompose(X), for both gamma2", _decompose),
        claim("makehint", "equals MakeHint(X, 2 gamma2 f), for both gamma2 and every high part f", _make_hint),
        claim("usehint", "equals UseHint(f, X), for both gamma2", _use_hint),
        claim("compress", "equals Compress_d(X), for d from 1 to 11", _compress),
        claim("decompress", "equals Decompress_d(f), for d from 1 to 11", _decompress),
        *(of_rings if design.has_rings else ()),
    ]
