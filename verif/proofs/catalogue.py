"""Every proof of a build, each with its control."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from vivado.yosys import find_yosys

from . import butterfly, exhaustion, integers, lanes
from .circuit import Circuit
from .claims import Claim, decide
from .design import Fault, Verdict, verilog

BY_SAT, BY_INTEGERS, BY_EXHAUSTION = "z3-bits", "z3-integers", "exhaustion"


@dataclass(frozen=True)
class Proof:
    """`attempt(False)` must give PROVED. `attempt(True)` plants a fault first, and must give REFUTED."""

    name: str
    method: str
    statement: str
    attempt: Callable[[bool], tuple[Verdict, str]]


@cache
def _circuit(module: str, *faults: Fault) -> Circuit:
    return Circuit(find_yosys(), module, verilog(module, *faults))


def _by_sat(claim: Claim, faulty: bool) -> tuple[Verdict, str]:
    return decide(claim.lemmas(_circuit(claim.module, claim.control) if faulty else _circuit(claim.module)))


def _product(faulty: bool) -> tuple[Verdict, str]:
    return decide(integers.product(rounding=31) if faulty else integers.product())


def _remainder(faulty: bool) -> tuple[Verdict, str]:
    return decide(integers.remainder(bias=-1) if faulty else integers.remainder())


def proofs(build: str, folder: Callable[[], Path]) -> Iterator[Proof]:
    """No tool is needed until a proof is attempted. `folder` gives a place to compile in."""
    claims = {claim.name: claim for claim in [*butterfly.CLAIMS, *lanes.claims(build)]}
    yield Proof("product", BY_INTEGERS, "the partial products add up to a * w, within their bounds", _product)
    yield Proof("remainder", BY_INTEGERS, "the quotient is at most one too large; folds keep the residue", _remainder)
    for claim in claims.values():
        yield Proof(claim.name, BY_SAT, claim.statement, partial(_by_sat, claim))

    harness = cache(lambda: exhaustion.Harness(build, folder()))

    def by_exhaustion(name: str, faulty: bool) -> tuple[Verdict, str]:
        return harness().decide(name, exhaustion.cases(build)[name], faulty)

    for name in exhaustion.cases(build):
        yield Proof(name, BY_EXHAUSTION, claims[name].statement, partial(by_exhaustion, name))
