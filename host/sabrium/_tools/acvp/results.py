"""Run a case and judge its answer, and put answers in the form of a response."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

from sabrium._errors import Fault, InvalidInput, Timeout
from sabrium._schemes.session import SchemeSession

from .tasks import Answer
from .vector_sets import Case, VectorSet


class Outcome(Enum):
    PASSED = "passed"
    FAILED = "FAILED"
    UNCHECKED = "run without an expected result"
    UNSUPPORTED = "NOT SUPPORTED"
    LEFT_OUT = "left out"


@dataclass(frozen=True)
class Result:
    case: int
    outcome: Outcome
    answer: Answer | None = None
    failure: str = ""


def run_case(core: SchemeSession, case: Case) -> Result:
    """A refusal or a fault fails this case alone. A back end that breaks is still an error."""
    try:
        answer = case.task.run(core)
    except (InvalidInput, Fault, Timeout) as error:
        return Result(case.number, Outcome.FAILED, failure=f"no answer: {error}")
    if case.expected is None:
        return Result(case.number, Outcome.UNCHECKED, answer)
    differences = "; ".join(_differences(answer, case.expected))
    return Result(case.number, Outcome.FAILED if differences else Outcome.PASSED, answer, differences)


def _differences(answer: Answer, expected: Answer) -> Iterator[str]:
    for name, ours in answer.items():
        theirs = expected[name]
        if ours == theirs:
            continue
        if isinstance(ours, bool) or isinstance(theirs, bool):
            yield f"{name} is {json.dumps(ours)}, expected {json.dumps(theirs)}"
        elif len(ours) != len(theirs):
            yield f"{name} has {len(ours):,} bytes, expected {len(theirs):,}"
        else:
            at = next(index for index in range(len(ours)) if ours[index] != theirs[index])
            yield f"{name} differs from byte {at}: {_hex(ours[at : at + 8])}, expected {_hex(theirs[at : at + 8])}"


def _hex(data: bytes) -> str:
    return data.hex().upper()


def response(vector_set: VectorSet, results: Mapping[int, Sequence[Result]]) -> bytes:
    """The core's answers, right or wrong, given the results by group. Cases without an answer are absent."""
    groups = []
    for number, group_results in results.items():
        if tests := [{"tcId": result.case, **result.answer} for result in group_results if result.answer]:
            groups.append({"tgId": number, "tests": tests})
    document = {**vector_set.header, "testGroups": groups}
    wrapped = document if vector_set.wrapper is None else [vector_set.wrapper, document]
    return json.dumps(wrapped, indent=2, default=_hex).encode() + b"\n"
