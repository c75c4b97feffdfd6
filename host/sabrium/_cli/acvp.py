"""The `acvp` command: NIST's test vectors on the core."""

import gzip
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import MofNCompleteColumn, Progress

from sabrium import InvalidInput
from sabrium._bench.workers import on_cores
from sabrium._tools.acvp import (
    Allowance,
    Group,
    Outcome,
    Result,
    VectorSet,
    find_expected_results,
    find_prompts,
    load_vector_set,
    response_name,
    run_case,
)
from sabrium._tools.acvp import response as response_to
from sabrium._tools.shell.inputs import file_path
from sabrium._tools.shell.options import DEFAULT_BACKEND, DEFAULT_BUILD, DEFAULT_JOBS, Backend, Build, Force, Jobs
from sabrium._tools.shell.outputs import Output, Outputs
from sabrium._tools.shell.terminal import console, counted
from sabrium_compiler import Target


class _Report:
    """Gives each group a line as it ends. On a terminal, a bar for the whole run stands below the lines."""

    def __init__(self, say: Callable[[str], None], total: int) -> None:
        self.tally: Counter[Outcome] = Counter()
        self._say = say
        errors = console(stderr=True)
        self._bar = Progress(
            *Progress.get_default_columns(),
            MofNCompleteColumn(),
            console=errors,
            transient=True,
            redirect_stdout=False,
            disable=not errors.is_terminal,
        )
        self._cases = self._bar.add_task("Running", total=total)

    def _line(self, line: str) -> None:
        self._say(line)
        sys.stdout.flush()

    def begin(self, vector_set: VectorSet) -> None:
        expected = vector_set.expected_results
        self._line(f"{vector_set.prompt}: {vector_set.title}")
        self._line(f"  compared with {expected}" if expected else "  no expected results to compare with")

    def follow(self, group: Group, running: Iterator[Result]) -> list[Result]:
        """Wait for a group's results, and report them."""
        results = []
        with self._bar if group.cases and not self._bar.disable else nullcontext():
            for result in running:
                results.append(result)
                self._bar.advance(self._cases)
        tally = Counter(result.outcome for result in results)
        tally[Outcome.UNSUPPORTED] = len(group.unsupported)
        tally[Outcome.LEFT_OUT] = len(group.cases) - len(results)
        self.tally += tally
        self._line(f"  tgId {group.number}{f' ({group.description})' if group.description else ''}: {_told(tally)}")
        for reason, count in Counter(group.unsupported.values()).items():
            self._line(f"    {counted(count, 'case')} not run: {reason}")
        for result in results:
            if result.outcome is Outcome.FAILED:
                self._line(f"    tcId {result.case}: {result.failure}")
        return results

    def end(self) -> None:
        self._line("")
        self._line(f"{counted(self.tally.total(), 'case')}: {_told(self.tally)}")


def _told(tally: Counter[Outcome]) -> str:
    return ", ".join(f"{tally[outcome]:,} {outcome.value}" for outcome in Outcome if tally[outcome]) or "no cases"


def _load(
    prompts: Sequence[Path], searched: Path, expected: Path | None, no_compare: bool, target: Target
) -> list[VectorSet]:
    if expected and no_compare:
        raise InvalidInput("give --expected or --no-compare, not both")
    if expected and len(prompts) > 1:
        raise InvalidInput(f"--expected is for one prompt, but there are {len(prompts):,}")
    results = (None if no_compare else expected or find_expected_results(prompt, searched) for prompt in prompts)
    allowance = Allowance()
    return [load_vector_set(*files, allowance, target) for files in zip(prompts, results, strict=True)]


def _response_paths(response: Path | None, prompts: Sequence[Path], searched: Path) -> list[Path]:
    if response is None:
        return []
    if response.is_dir():
        return [response / response_name(prompt, searched) for prompt in prompts]
    if len(prompts) > 1:
        raise InvalidInput(f"there are {len(prompts):,} prompts, so --response must name an existing folder")
    return [response]


def acvp(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A prompt file, or a folder to search for them.")],
    response: Annotated[
        Path | None,
        typer.Option(
            "--response",
            "-o",
            metavar="PATH",
            parser=file_path,
            help="Write the response to this file, or into this folder.",
        ),
    ] = None,
    expected: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The expected results, if they are not beside the prompt.")
    ] = None,
    no_compare: Annotated[bool, typer.Option("--no-compare", help="Ignore expected results.")] = False,
    cases: Annotated[int | None, typer.Option(min=1, metavar="N", help="Run only N cases of each group.")] = None,
    allow_unsupported: Annotated[
        bool, typer.Option("--allow-unsupported", help="Succeed although some cases are not supported.")
    ] = False,
    jobs: Jobs = DEFAULT_JOBS,
    force: Force = False,
    backend: Backend = DEFAULT_BACKEND,
    build: Build = DEFAULT_BUILD,
) -> None:
    """Run NIST's ACVP vectors for ML-DSA, ML-KEM and SLH-DSA.

    Compares with the expected results beside each prompt. Exits with 1 if a case fails or is not supported.
    """
    prompts = find_prompts(path)
    vector_sets = _load(prompts, path, expected, no_compare, Target.named(build))
    targets = _response_paths(response, prompts, path)
    read = [*prompts, *(each.expected_results for each in vector_sets if each.expected_results)]
    outputs = Outputs(*(Output(target, "response") for target in targets), inputs=read, force=force)

    chosen = [case for each in vector_sets for group in each.groups for case in group.cases[:cases]]
    report, responses = _Report(outputs.say, len(chosen)), []
    with on_cores(run_case, backend, build, max(1, min(jobs, len(chosen)))) as run:
        running = run(chosen)
        for vector_set in vector_sets:
            report.begin(vector_set)
            results = {
                group.number: report.follow(group, islice(running, len(group.cases[:cases])))
                for group in vector_set.groups
            }
            responses.append(response_to(vector_set, results))
    report.end()
    pairs = zip(targets, responses, strict=bool(targets))
    outputs.write(*(gzip.compress(data, mtime=0) if target.suffix == ".gz" else data for target, data in pairs))

    unsupported = report.tally[Outcome.UNSUPPORTED] and not allow_unsupported
    if report.tally[Outcome.FAILED] or unsupported or not chosen:
        raise typer.Exit(1)
