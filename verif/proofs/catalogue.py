"""Every proof of a build, each with its control."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from vivado.yosys import find_yosys

from . import barrett, butterfly, exhaustion, integers, lanes
from .circuit import Circuit
from .claims import Claim, Lemma, decide
from .design import Design, Fault, Verdict, verilog

BY_SAT, BY_INTEGERS, BY_EXHAUSTION = "z3-bits", "z3-integers", "exhaustion"


@dataclass(frozen=True)
class Proof:
    """`attempt(False)` must give PROVED. `attempt(True)` plants a fault first, and must give REFUTED."""

    module: str
    name: str
    method: str
    statement: str
    attempt: Callable[[bool], tuple[Verdict, str]] = field(compare=False)


@cache
def _circuit(module: str, *faults: Fault) -> Circuit:
    return Circuit(find_yosys(), module, verilog(module, *faults))


def _by_sat(claim: Claim, faulty: bool) -> tuple[Verdict, str]:
    return decide(claim.lemmas(_circuit(claim.module, claim.control) if faulty else _circuit(claim.module)))


def _by_integers(
    lemmas: Callable[[Design, bool], Iterator[Lemma]], design: Design, faulty: bool
) -> tuple[Verdict, str]:
    return decide(lemmas(design, faulty))


def proofs(build: str, folder: Callable[[], Path]) -> Iterator[Proof]:
    """No tool is needed until a proof is attempted. `folder` gives an empty place to compile in."""
    design = Design.of(build)
    remainder = barrett.remainder if design.has_rings else integers.remainder
    for name, statement, lemmas in (
        ("product", "the partial products add up to a * w, within their bounds", integers.product),
        ("remainder", "the quotient is at most one too large; any folds keep the residue", remainder),
    ):
        yield Proof(design.butterfly, name, BY_INTEGERS, statement, partial(_by_integers, lemmas, design))

    claims = {claim.name: claim for claim in [*butterfly.claims(design), *lanes.claims(design)]}
    for claim in claims.values():
        yield Proof(claim.module, claim.name, BY_SAT, claim.statement, partial(_by_sat, claim))

    harness, cases = cache(lambda: exhaustion.Harness(design, folder())), exhaustion.cases(design)

    def by_exhaustion(name: str, faulty: bool) -> tuple[Verdict, str]:
        return harness().decide(name, cases[name], faulty)

    for name in cases:
        statement = exhaustion.NARROWER_STATEMENTS.get(name, claims[name].statement)
        yield Proof(claims[name].module, name, BY_EXHAUSTION, statement, partial(by_exhaustion, name))


def proofs_of(builds: Iterable[str], folder: Callable[[], Path]) -> list[Proof]:
    """Those of a module that several builds share stand once."""
    return list(dict.fromkeys(proof for build in builds for proof in proofs(build, folder)))
