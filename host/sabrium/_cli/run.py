"""The `run` command: a user's own program on the core."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

import sabrium
from sabrium_compiler import Direction, Image
from sabrium_compiler.debugger import Debugger

from .._backends import MODEL
from .debugging import Dumps, Lockstep, Trace, Transcript, WaveformFile, check_backend, place_of
from .inputs import is_source, open_message
from .options import DEFAULT_BACKEND, DEFAULT_BUILD, Backend, Build, Force
from .outputs import Output, Outputs
from .program_arguments import (
    CycleLimit,
    Defines,
    DualIssue,
    InputFiles,
    MessageFile,
    assigned_files,
    check_message,
    chosen_cycle_limit,
    declared_buffers,
    load_program,
    parse_defines,
    read_inputs,
)
from .terminal import UNTIMED, counted
from .waveform import WaveformDraft


def _explained(fault: sabrium.Fault, image: Image, backend: str, limit: int) -> sabrium.Error:
    place = f"at instruction {fault.address}{place_of(image, fault.address)}"
    if fault.code != "CYCLE_LIMIT":
        return sabrium.Error(f"fault {fault.code} {place}: {fault.description}")
    spent = counted(limit, "instruction") if backend == MODEL else f"{limit:,} cycles"
    return sabrium.Error(f"the program was still running {place} after {spent}; --cycle-limit allows more")


def _cost(counts: sabrium.Counters) -> str:
    if counts.cycles is None:
        return f"Ran {UNTIMED}"
    return (
        f"{counts.cycles:,} cycles (stream engine busy {counts.stream_busy:,}, "
        f"arithmetic engine busy {counts.arithmetic_busy:,}, stalls {counts.stalls:,})"
    )


def run(
    program: Annotated[Path, typer.Argument(metavar="PROGRAM", help="Assembly source (.sasm) or an image.")],
    define: Defines = None,
    input_files: InputFiles = None,
    output_files: Annotated[
        list[str] | None,
        typer.Option("--output", "-o", metavar="NAME=FILE", help="Write a declared output to a file, not as hex."),
    ] = None,
    message: MessageFile = None,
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
        subject = program if is_source(program) else load_program(program, defines)
        debugger = Debugger(subject, defines, trace=trace, dumps=dumps or (), report=transcript.show)
    image = debugger.image if debugger else load_program(program, defines)
    sources, targets = (
        assigned_files(image, Direction.INPUT, input_files),
        assigned_files(image, Direction.OUTPUT, output_files),
    )
    inputs = read_inputs(image, sources)
    check_message(image, message)
    draft = WaveformDraft(waveform, force)
    outputs = Outputs(
        *(Output(path, f"output {buffer.name}", buffer.secret) for buffer, path in targets.items()),
        *draft.outputs,
        inputs=[program, *sources.values(), *([message] if message else [])],
        force=force,
    )
    cycle_limit = chosen_cycle_limit(cycle_limit, message, model=backend == MODEL, waveform=bool(waveform))
    try:
        with (
            transcript.spoken_by(outputs, debugger),
            open_message(message) if message else nullcontext() as stream,
            draft.recording() as file,
            sabrium.open(backend, build, dual_issue=dual_issue, waveform=file) as core,
        ):
            if debugger:
                results = core.debug(debugger, inputs, stream, cycle_limit=cycle_limit)
            else:
                results = (core.lockstep if lockstep else core.run)(image, inputs, stream, cycle_limit=cycle_limit)
    except sabrium.Divergence as divergence:
        outputs.say(str(divergence))
        raise typer.Exit(1) from None
    except sabrium.Refused as refusal:
        outputs.say(f"Refused: {refusal.reason}")
        raise typer.Exit(1) from None
    except sabrium.Fault as fault:
        raise _explained(fault, image, backend, cycle_limit) from None
    outputs.write(*(results[buffer.name] for buffer in targets), *draft.contents)
    for name, buffer in declared_buffers(image, Direction.OUTPUT).items():
        if buffer not in targets:
            hidden = f"secret, so not shown; --output {name}=FILE saves it"
            outputs.say(f"{name}: {hidden if buffer.secret else results[name].hex()}")
    if lockstep:
        outputs.say("The RTL and the model agree after every instruction")
    outputs.say(_cost(core.last_run))
