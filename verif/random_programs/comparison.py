"""Runs one random program in every layout, with dual issue on and off, and holds each run to the model's result."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field

import sabrium
from sabrium_compiler import Image, Target, assemble_text, model
from sabrium_compiler._rings import DEGREES
from sabrium_compiler.isa._tables import INDEXING, SMALL

from ..operations import difference
from .crowding import crowded
from .indexed_sources import IndexedSource
from .small_sources import SmallSource
from .sources import INPUT_BYTES, KEM_Q, Q, RandomSource

_NAME = "random.sasm"
_LENGTH = 6
_DEGREES = (256, *DEGREES)


@dataclass(frozen=True)
class Case:
    """A quick case leaves out the middle layout, and compares only each run's results, without lockstep."""

    seed: int
    number: int
    quick: bool = False
    target: Target = field(default_factory=Target.default)

    def source(self) -> str:
        if INDEXING in self.target.features:
            q, degree = (Q, KEM_Q)[self.number % 2], _DEGREES[self.number % len(_DEGREES)]
            return IndexedSource(f"{self.seed} {self.number}", q, degree, 2 * _LENGTH, self.target.features).text()
        if SMALL.feature in self.target.features:
            return SmallSource(f"{self.seed} {self.number}", _LENGTH, self.target.features).text()
        further = tuple(q for q in self.target.moduli if q not in (Q, KEM_Q))
        moduli = ((Q, KEM_Q), (Q,), (KEM_Q,))[self.number % 3] + further
        names = max((4, 6, 8, 12)[self.number % 4], len(moduli))
        return RandomSource(f"{self.seed} {self.number}", names, moduli, _LENGTH, self.target.features).text()

    def inputs(self) -> dict[str, bytes]:
        return {"given": random.Random(f"input {self.seed} {self.number}").randbytes(INPUT_BYTES)}


@dataclass(frozen=True)
class Verdict:
    """`cycles` is by layout and by whether dual issue was on."""

    case: Case
    mismatches: list[str]
    cycles: dict[tuple[str, bool], int]


def layouts(case: Case) -> dict[str, Image]:
    """The assembler's placement avoids bank conflicts, so the literal layout, which seeks them, runs too."""
    source, target = case.source(), case.target
    placed = {} if case.quick else {"unscheduled": assemble_text(source, name=_NAME, schedule=False, target=target)}
    return {"literal": literal(case), **placed, "scheduled": assemble_text(source, name=_NAME, target=target)}


def literal(case: Case) -> Image:
    if INDEXING in case.target.features:
        return crowded(case.source(), _NAME, case.target)
    return assemble_text(f".literal\n{case.source()}", name="literal.sasm", target=case.target)


def judge(core: sabrium.Core, case: Case) -> Verdict:
    """Lockstep compares each image's instructions with the model. The outputs tie the three images together."""
    verdict, dual_issue = Verdict(case, [], {}), core.dual_issue
    try:
        images = layouts(case)
    except sabrium.Error as error:
        return Verdict(case, [f"it does not assemble: {error}"], {})
    expected = model.run(images["literal"], case.inputs())
    for layout, image in images.items():
        for core.dual_issue in (True, False):
            if mismatch := _mismatch(core, case, image, expected):
                verdict.mismatches.append(f"{layout}, dual issue {'on' if core.dual_issue else 'off'}: {mismatch}")
            verdict.cycles[layout, core.dual_issue] = core.last_run.cycles or 0
    core.dual_issue = dual_issue
    return verdict


def _mismatch(core: sabrium.Core, case: Case, image: Image, expected: model.Outcome) -> str | None:
    outputs: Mapping[str, bytes] = {}
    refusal = None
    try:
        outputs = (core.run if case.quick else core.lockstep)(image, case.inputs())
    except sabrium.Refused as error:
        refusal = error.reason
    except (sabrium.Divergence, sabrium.Fault, sabrium.Timeout) as error:
        return str(error)
    if (refusal, outputs.keys()) != (expected.refusal, expected.outputs.keys()):
        return f"its refusal is {refusal!r}, and that of the literal program on the model {expected.refusal!r}"
    if core.last_run.attempts != expected.attempts:
        return f"it counts {core.last_run.attempts} attempts, not {expected.attempts}"
    for name, content in outputs.items():
        if content != expected.outputs[name]:
            return f"output {name}: {difference(content, expected.outputs[name])}"
    return None
