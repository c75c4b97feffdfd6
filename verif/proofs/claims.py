"""What a claim is, and how z3 decides one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import z3  # type: ignore[import, unused-ignore]

from .circuit import Circuit, Term
from .design import Fault, Verdict

_SOLVER_LIMIT_MS = 60_000


@dataclass(frozen=True)
class Lemma:
    assumptions: Sequence[Term]
    conclusion: Term


@dataclass(frozen=True)
class Claim:
    """Lemmas about a module, and a fault in that module under which one of them must fail."""

    name: str
    statement: str
    module: str
    lemmas: Callable[[Circuit], Iterable[Lemma]]
    control: Fault


def _loaded(for_bits: Term, terms: Sequence[Term]) -> Term:
    """The given solver, or a general one if the terms speak of integers."""
    solver = for_bits if z3.Probe("is-qfbv")(z3.And(*terms, True)) else z3.SimpleSolver()
    solver.set(timeout=_SOLVER_LIMIT_MS)
    solver.add(*terms)
    return solver


def _counterexample(model: Term) -> str:
    # Names with an exclamation mark stand for the state and the inputs that a lemma leaves free.
    # A model may also list the functions of every circuit read so far, which take minutes to print.
    named = [each for each in model if each.arity() == 0 and "!" not in each.name()]
    return ", ".join(sorted(f"{each} = {model[each]}" for each in named))


def decide(lemmas: Iterable[Lemma]) -> tuple[Verdict, str]:
    """The verdict on all of the lemmas, with a counterexample if there is one."""
    impossible: list[Term] = []
    for lemma in lemmas:
        # z3's own strategy can take seconds over a few bounds that plain bit-blasting meets at once.
        if _loaded(z3.Then("simplify", "bit-blast", "sat").solver(), lemma.assumptions).check() != z3.sat:
            return Verdict.VACUOUS, ""
        violation = z3.simplify(z3.And(*lemma.assumptions, z3.Not(lemma.conclusion)))
        if any(violation.eq(known) for known in impossible):  # lanes that are alike give the very same term
            continue
        solver = _loaded(z3.SolverFor("QF_BV"), [*lemma.assumptions, z3.Not(lemma.conclusion)])
        if (result := solver.check()) == z3.sat:
            return Verdict.REFUTED, _counterexample(solver.model())
        if result != z3.unsat:
            return Verdict.UNDECIDED, solver.reason_unknown()
        impossible.append(violation)
    return Verdict.PROVED if impossible else Verdict.VACUOUS, ""
