"""The lanes' functions that only a build with rings has, for every q."""

from collections.abc import Iterator

import z3  # type: ignore[import, unused-ignore]

from sabrium_compiler.isa._description import RING_BITS

from .claims import Lemma
from .divisor import Divisor
from .lane import Lane
from .standards import centre, mod


def unpack(lane: Lane, ring: Divisor) -> Iterator[Lemma]:
    for mnemonic in ("unpack", "twiddles"):
        offered, coefficient, _, raised = lane.results(mnemonic, ring)
        reaches, bound = lane.f >= ring.q, lane.member("constant")
        yield Lemma([], z3.And(offered, coefficient == z3.If(reaches, lane.f - ring.q, lane.f)))
        yield Lemma([bound != 0], raised == z3.Or(reaches, lane.f >= bound))


def fill(lane: Lane, ring: Divisor) -> Iterator[Lemma]:
    offered, coefficient, _, _ = lane.results("fill", ring)
    value = lane.member("constant")
    yield Lemma([lane.x == 0], z3.And(offered, coefficient == z3.If(value >= ring.q, value - ring.q, value)))


def absolute(lane: Lane, ring: Divisor) -> Iterator[Lemma]:
    v = centre(lane.x, ring.q)
    for mnemonic in ("absolute", "total.squares", "maximum"):
        offered, coefficient, _, _ = lane.results(mnemonic, ring)
        yield Lemma([lane.x < ring.q], z3.And(offered, coefficient == z3.If(v < 0, -v, v)))


def shift(lane: Lane, ring: Divisor) -> Iterator[Lemma]:
    """The solver is slow on a sum of three terms, so the signed shift is cut where the lane holds v."""
    places, c = lane.member("shift"), lane.member("constant")
    offered, coefficient, _, _ = lane.results("shift", ring)
    yield Lemma([lane.x < ring.q, places < RING_BITS], z3.And(offered, coefficient == lane.x >> places))
    held, v, (offered, coefficient, _, _) = lane.around_v("shift.signed", ring)
    yield Lemma([lane.x < ring.q, c < 2 ** (RING_BITS - 1)], held == centre(lane.x, ring.q) + c)
    fits = [places < RING_BITS, v >> places >= -ring.q, v >> places < ring.q]
    yield Lemma(fits, z3.And(offered, coefficient == mod(v >> places, ring.q)))


def conjunction(lane: Lane, ring: Divisor) -> Iterator[Lemma]:
    a, b = lane.coefficient("first"), lane.coefficient("second")
    yield Lemma([a < ring.q, b < ring.q], lane.combined("and", ring) == a & b)
    offered, coefficient, _, _ = lane.results("and", ring)
    yield Lemma([lane.x < ring.q], z3.And(offered, coefficient == lane.x))
