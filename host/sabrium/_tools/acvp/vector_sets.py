"""Load a prompt and its expected results. Every fault of the files is found here, before anything runs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sabrium._errors import InvalidInput
from sabrium._schemes.catalogue import any_scheme, require_scheme
from sabrium_compiler import MissingFeature, Target

from . import ml_kem, signatures
from .fields import Fields, Unsupported, quoted
from .files import read_json
from .limits import RUN_CASES, Allowance
from .tasks import VERDICT, Answer, Task

_MakeTask = Callable[[Fields], Task]

_REVISIONS = {"ML-DSA": ("FIPS204", "FIPS204-tr1"), "ML-KEM": ("FIPS203", "FIPS203-tr1"), "SLH-DSA": ("FIPS205",)}
_SIGNATURE_MODES = {
    "keyGen": signatures.key_generation,
    "sigGen": signatures.signing,
    "sigVer": signatures.verification,
}
_MODES: Mapping[str, Mapping[str, _MakeTask]] = {
    "ML-DSA": {mode: partial(make, signatures.ML_DSA) for mode, make in _SIGNATURE_MODES.items()},
    "SLH-DSA": {mode: partial(make, signatures.SLH_DSA) for mode, make in _SIGNATURE_MODES.items()},
    "ML-KEM": {"keyGen": ml_kem.key_generation, "encapDecap": ml_kem.encapsulation_or_decapsulation},
}
_TITLE = ("algorithm", "mode", "revision")
_IDENTITY = ("vsId", *_TITLE)


@dataclass(frozen=True)
class Case:
    number: int
    task: Task
    expected: Answer | None


@dataclass(frozen=True)
class Group:
    number: int
    description: str
    cases: tuple[Case, ...]
    unsupported: Mapping[int, str]  # the other cases: why each cannot run, by its number


@dataclass(frozen=True)
class VectorSet:
    prompt: Path
    expected_results: Path | None
    title: str
    header: Mapping[str, object]  # what a response repeats
    wrapper: Mapping[str, object] | None
    groups: tuple[Group, ...]


@dataclass(frozen=True)
class _Expected:
    path: Path
    groups: Mapping[int, Mapping[int, Fields]]

    def case(self, group: int, number: int) -> Fields:
        """A missing one is an error, or a run could succeed with only part of it compared."""
        if number not in self.groups.get(group, {}):
            raise InvalidInput(
                f"{self.path} has no result for tgId {group}, tcId {number} (--no-compare runs without comparing)"
            )
        return self.groups[group][number]


def load_vector_set(prompt: Path, expected_results: Path | None, allowance: Allowance, target: Target) -> VectorSet:
    wrapper, document = _read(prompt, allowance)
    title = " ".join(document.get(name, str) for name in _TITLE if name in document)
    expected = _expected_cases(expected_results, document) if expected_results else None
    groups = tuple(
        _group(number, group, document, expected, target)
        for number, group in document.numbered("testGroups", "tgId").items()
    )
    if not any(group.cases or group.unsupported for group in groups):
        raise InvalidInput(f"{prompt} has no test cases")
    kinds = {"vsId": int, **dict.fromkeys(_TITLE, str), "isSample": bool}
    header: dict[str, object] = {name: document.get(name, kind) for name, kind in kinds.items() if name in document}
    return VectorSet(prompt, expected_results, title, header, wrapper, groups)


def _read(path: Path, allowance: Allowance) -> tuple[Mapping[str, object] | None, Fields]:
    """The wrapper, if there is one, and the vector set. NIST's server sends [{"acvVersion": ...}, vector set]."""
    content = read_json(path)
    objects = [item for item in (content if isinstance(content, list) else [content]) if isinstance(item, dict)]
    vector_sets = [item for item in objects if "testGroups" in item]
    if not vector_sets:
        raise InvalidInput(f"{path} is not an ACVP vector set: it has no testGroups")
    if len(vector_sets) > 1:
        raise InvalidInput(f"{path} holds {len(vector_sets):,} vector sets; give each a file of its own")
    versions = [Fields(str(path), item, allowance).get("acvVersion", str) for item in objects if "acvVersion" in item]
    wrapper = {"acvVersion": versions[0]} if versions and isinstance(content, list) else None
    return wrapper, Fields(str(path), vector_sets[0], allowance)


def _expected_cases(path: Path, prompt: Fields) -> _Expected:
    _, document = _read(path, prompt.allowance)
    for name in _IDENTITY:
        if name in document and name in prompt:
            theirs, ours = str(document.members[name]), str(prompt.members[name])
            if theirs.lower() != ours.lower():
                raise InvalidInput(
                    f"{path} does not belong to {prompt.place}: its {name} is {quoted(theirs)}, not {quoted(ours)} "
                    "(--expected names another file, and --no-compare uses none)"
                )
    groups = document.numbered("testGroups", "tgId")
    # Some algorithms' results have groups without cases.
    cases = {number: group.numbered("tests", "tcId") for number, group in groups.items() if "tests" in group}
    return _Expected(path, cases)


def _group(number: int, group: Fields, document: Fields, expected: _Expected | None, target: Target) -> Group:
    cases, unsupported = [], {}
    for case_number, fields in group.numbered("tests", "tcId").items():
        try:
            task = _task_maker(document, group)(fields.within(group))
            scheme = any_scheme(fields.within(group).get("parameterSet", str))
            require_scheme(target, scheme)
        except (Unsupported, MissingFeature) as reason:
            unsupported[case_number] = str(reason)
        else:
            document.allowance.cases -= 1
            if document.allowance.cases < 0:
                raise fields.error(f"there are over {RUN_CASES:,} cases, the limit for one run")
            answer = _answer(expected.case(number, case_number), task) if expected else None
            cases.append(Case(case_number, task, answer))
    description = f"{group.get('parameterSet', str).upper()} {cases[0].task.description}" if cases else ""
    return Group(number, description, tuple(cases), unsupported)


def _task_maker(document: Fields, group: Fields) -> _MakeTask:
    algorithm = document.choice("algorithm", *_MODES)
    mode = document.choice("mode", *_MODES[algorithm])
    document.choice("revision", *_REVISIONS[algorithm])
    if "parameterSet" not in group:
        raise group.error("parameterSet is missing (is this a file of results, and not a prompt?)")
    return _MODES[algorithm][mode]


def _answer(expected: Fields, task: Task) -> Answer:
    """All results must be there, or a case could pass on part of its answer."""
    return {name: expected.get(name, bool) if name == VERDICT else expected.hex(name) for name in task.results}
