"""The profile command."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import sabrium
from sabrium import InvalidInput
from sabrium._backends.probe import require_probe, require_watchable
from sabrium._bench.calls import prepared_call
from sabrium._bench.cases import Case
from sabrium._schemes.catalogue import any_scheme, known_scheme, require_scheme
from sabrium._schemes.programs import shipped_source
from sabrium._tools.profile.instructions import instructions_of
from sabrium._tools.profile.measurement import measure
from sabrium._tools.profile.perfetto import perfetto_trace
from sabrium._tools.profile.picture import svg_picture
from sabrium._tools.profile.report import headline, report
from sabrium._tools.shell.inputs import file_path, open_message
from sabrium._tools.shell.options import DEFAULT_BACKEND, DEFAULT_BUILD, Backend, Build, Force, require_clock
from sabrium._tools.shell.outputs import Output, Outputs
from sabrium._tools.shell.terminal import BUS_BOUND, counted, one_line
from sabrium_compiler import Direction, Image, Target, assemble

from .limits import CycleLimit, limit_runs, still_running
from .program_arguments import (
    Defines,
    DualIssue,
    InputFiles,
    MessageFile,
    assigned_files,
    check_message,
    files_read,
    load_program,
    parse_defines,
    read_inputs,
)

_LOSSES_SHOWN = 15

_Run = Callable[[], object]


@dataclass(frozen=True)
class _Subject:
    title: str
    image: Image
    files: Iterable[Path]
    # Does whatever must come first, and gives the one run to be profiled.
    prepare: Callable[[sabrium.Core], AbstractContextManager[_Run]]


def _operations(scheme: sabrium.Scheme) -> tuple[str, ...]:
    return (*scheme.operations, "pubkey") if shipped_source(scheme, "pubkey")[0].exists() else scheme.operations


def _user_program(
    path: Path,
    defines: list[str] | None,
    input_files: list[str] | None,
    message: Path | None,
    cycle_limit: int | None,
    build: str,
) -> _Subject:
    if (scheme := known_scheme(str(path))) and not path.is_file():
        raise InvalidInput(f"name an operation of {scheme.name}: {', '.join(_operations(scheme))}")
    image = load_program(path, parse_defines(defines), build)
    require_watchable(image, "a profile")
    files = assigned_files(image, Direction.INPUT, input_files)
    inputs = read_inputs(image, files)
    check_message(image, message)

    @contextmanager
    def prepare(core: sabrium.Core) -> Iterator[_Run]:
        limit = limit_runs(core, cycle_limit, message)
        try:
            with open_message(message) if message else nullcontext() as stream:
                yield partial(core.run, image, inputs, stream, cycle_limit=limit)
        except sabrium.Timeout as timeout:
            if timeout.address is None:
                raise
            raise still_running(core, image, timeout.address, limit) from None

    return _Subject(one_line(str(path)), image, files_read(path, image, files, message), prepare)


def _shipped_operation(name: str, operation: str, number: int, build: str) -> _Subject:
    scheme = any_scheme(name)
    if operation not in (choices := _operations(scheme)):
        raise InvalidInput(f"{scheme.name} has no operation {operation!r}; choose from {', '.join(choices)}")
    require_scheme(Target.named(build), scheme)
    case, image = Case(scheme.name, number), assemble(*shipped_source(scheme, operation), target=build)
    return _Subject(
        f"{scheme.name} {operation}, case {number}",
        image,
        image.source_files,
        lambda core: nullcontext(partial(prepared_call(core, case, operation), core)),
    )


def _explained(fault: sabrium.Fault, image: Image) -> sabrium.Error:
    known = image.source_map and fault.address < len(image.words)
    place = f" ({instructions_of(image)[fault.address].line})" if known else ""
    advice = "; --cycle-limit allows more" if fault.code == "CYCLE_LIMIT" else ""
    return sabrium.Error(f"fault {fault.code} at instruction {fault.address}{place}: {fault.description}{advice}")


def profile(
    program: Annotated[str, typer.Argument(metavar="PROGRAM", help="Assembly source (.sasm), an image or a scheme.")],
    operation: Annotated[
        str | None, typer.Argument(metavar="[OPERATION]", help="A scheme's operation, such as keygen or sign.")
    ] = None,
    svg: Annotated[
        Path | None, typer.Option(metavar="FILE", parser=file_path, help="Write the timeline as a picture.")
    ] = None,
    perfetto: Annotated[
        Path | None, typer.Option(metavar="FILE", parser=file_path, help="Write the timeline as a Perfetto trace.")
    ] = None,
    every_loss: Annotated[
        bool, typer.Option("--all", help=f"List the stalls of every line, not the largest {_LOSSES_SHOWN}.")
    ] = False,
    case: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, max=2**32 - 1, help="The benchmark's case that gives an operation its inputs."
        ),
    ] = None,
    define: Defines = None,
    input_files: InputFiles = None,
    message: MessageFile = None,
    dual_issue: DualIssue = True,
    cycle_limit: CycleLimit = None,
    force: Force = False,
    backend: Backend = DEFAULT_BACKEND,
    build: Build = DEFAULT_BUILD,
) -> None:
    """Show where a program's cycles go, by engine, cause and line.

    Takes your own program with its inputs, as `run` does, or a shipped one, as in `sabrium profile dilithium3 sign`.
    Exits with 1 if the program refuses its inputs.
    """
    require_clock(backend, "a profile")
    require_probe(backend)
    if operation is None:
        subject = _user_program(Path(program), define, input_files, message, cycle_limit, build)
        if case is not None:
            raise InvalidInput("--case applies to a scheme's operation, not to a file")
    else:
        subject = _shipped_operation(program, operation.lower(), case or 0, build)
        if define or input_files or message or cycle_limit is not None:
            raise InvalidInput("-D, --input, --message and --cycle-limit apply to a file, not to a scheme's operation")
    formats = [(svg, "picture", svg_picture), (perfetto, "trace", perfetto_trace)]
    wanted = [(Output(path, what), render) for path, what, render in formats if path]
    outputs = Outputs(*(output for output, _ in wanted), inputs=subject.files, force=force)

    with sabrium.open(backend, build, dual_issue=dual_issue) as core, subject.prepare(core) as run:
        measured, ending = measure(core, subject.image, run)
    title = headline(subject.title if dual_issue else f"{subject.title}, dual issue off", measured)
    if core.last_run.attempts and not measured.cut_short:
        title += f", {counted(core.last_run.attempts, 'attempt')}"
    for line in (title, "", *report(measured, None if every_loss else _LOSSES_SHOWN)):
        outputs.say(line)
    if measured.message_wait:
        outputs.say(f"The cycles and the pause for the message {BUS_BOUND}.")
    if measured.cut_short:
        outputs.say("The run went on, but the probe's log was full.")
    if isinstance(ending, sabrium.Fault):
        raise _explained(ending, subject.image)
    refusal = [f"Refused: {ending.reason}"] if ending else []
    outputs.write(*(render(title, measured) for _, render in wanted), then=refusal)
    if ending:
        raise typer.Exit(1)
