"""The `run` command: a user's own program on the core."""

from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

import sabrium
from sabrium._tools.shell.inputs import is_hex, is_source, open_message
from sabrium._tools.shell.options import DEFAULT_BACKEND, DEFAULT_BUILD, Backend, Build, Force
from sabrium._tools.shell.outputs import Output, Outputs
from sabrium._tools.shell.terminal import UNTIMED, message_wait
from sabrium_compiler import Buffer, Direction, Image
from sabrium_compiler.debugger import Debugger

from .approved_run import SealedKeyFile, key_for, to_approve
from .debugging import Dumps, Lockstep, Trace, Transcript, WaveformFile, check_backend, place_of
from .keys import encoded
from .limits import CycleLimit, limit_runs, still_running
from .program_arguments import (
    Defines,
    DualIssue,
    InputFiles,
    MessageFile,
    assigned_files,
    check_message,
    declared_buffers,
    files_read,
    load_program,
    parse_defines,
    read_inputs,
    warned_of,
)
from .waveform import WaveformDraft


def _explained(stop: sabrium.Fault | sabrium.Timeout, core: sabrium.Core, image: Image, limit: int) -> sabrium.Error:
    if isinstance(stop, sabrium.Fault) and stop.code != "CYCLE_LIMIT":
        return sabrium.Error(f"fault {stop.code} {place_of(image, stop.address)}: {stop.description}")
    return stop if stop.address is None else still_running(core, image, stop.address, limit)


def _shown(output: Buffer, results: Mapping[str, bytes]) -> str:
    hidden = f"secret, so not shown; --output {output.name}=FILE saves it"
    return f"{output.name}: {hidden if output.secret else results[output.name].hex()}"


def _cost(counts: sabrium.Counters) -> str:
    if counts.cycles is None:
        return f"Ran {UNTIMED}"
    return (
        f"{counts.cycles:,} cycles (stream engine busy {counts.stream_busy:,}, "
        f"arithmetic engine busy {counts.arithmetic_busy:,}, stalls {counts.stalls:,}){message_wait(counts)}"
    )


def run(
    program: Annotated[Path, typer.Argument(metavar="PROGRAM", help="Assembly source (.sasm) or an image.")],
    define: Defines = None,
    input_files: InputFiles = None,
    output_files: Annotated[
        list[str] | None,
        typer.Option(
            "--output", "-o", metavar="NAME=FILE", help="Write a declared output to a file: raw, or hex if named *.hex."
        ),
    ] = None,
    message: MessageFile = None,
    secret_key: SealedKeyFile = None,
    dual_issue: DualIssue = True,
    cycle_limit: CycleLimit = None,
    trace: Trace = False,
    dumps: Dumps = None,
    lockstep: Lockstep = False,
    waveform: WaveformFile = None,
    force: Force = False,
    backend: Backend = DEFAULT_BACKEND,
    build: Build = DEFAULT_BUILD,
) -> None:
    """Run a program on the core, and print its outputs and cycles.

    Exits with 1 if the program refuses its inputs, or if --lockstep finds a difference.
    """
    defines, transcript, debugger = parse_defines(define), Transcript(), None
    check_backend(backend, traces=bool(trace or dumps), lockstep=lockstep, waveform=bool(waveform))
    if trace or dumps:
        subject = program if is_source(program) else load_program(program, defines, build)
        debugger = Debugger(subject, defines, trace=trace, dumps=dumps or (), report=transcript.show, target=build)
    image = warned_of(debugger.image) if debugger else load_program(program, defines, build)
    sources, targets = (
        assigned_files(image, Direction.INPUT, input_files),
        assigned_files(image, Direction.OUTPUT, output_files),
    )
    inputs = read_inputs(image, sources)
    check_message(image, message)
    draft = WaveformDraft(waveform, force)
    files = {each: Output(path, f"output {each.name}", each.secret, is_hex(path)) for each, path in targets.items()}
    outputs = Outputs(
        *files.values(),
        *draft.outputs,
        inputs=[*files_read(program, image, sources, message), *filter(None, [secret_key])],
        force=force,
    )
    approved = to_approve(image, backend)
    try:
        with (
            transcript.spoken_by(outputs, debugger),
            open_message(message) if message else nullcontext() as stream,
            draft.recording() as file,
            sabrium.open(backend, build, dual_issue=dual_issue, waveform=file, approved=approved) as core,
        ):
            key = key_for(image, secret_key, core)
            cycle_limit = limit_runs(core, cycle_limit, message, waveform=bool(waveform))
            if debugger:
                results = core.debug(debugger, inputs, stream, cycle_limit=cycle_limit, key=key)
            elif lockstep:
                results = core.lockstep(image, inputs, stream, cycle_limit=cycle_limit)
            else:
                results = core.run(image, inputs, stream, cycle_limit=cycle_limit, key=key)
    except sabrium.Divergence as divergence:
        outputs.say(*str(divergence).split("\n"))
        raise typer.Exit(1) from None
    except sabrium.Refused as refusal:
        outputs.say(f"Refused: {refusal.reason}")
        raise typer.Exit(1) from None
    except (sabrium.Fault, sabrium.Timeout) as stop:
        raise _explained(stop, core, image, cycle_limit or 0) from None
    lines = [_shown(each, results) for each in declared_buffers(image, Direction.OUTPUT).values() if each not in files]
    if lockstep:
        lines.append("The RTL and the model agree after every instruction")
    contents = (encoded(output, results[buffer.name]) for buffer, output in files.items())
    outputs.write(*contents, *draft.contents, then=[*lines, _cost(core.last_run)])
