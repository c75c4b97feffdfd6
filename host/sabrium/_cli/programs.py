"""The commands for a user's own programs: asm, disasm and run."""

import os
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

import sabrium
from sabrium import InvalidInput
from sabrium_compiler import Buffer, Direction, Image, ImageError, assemble, disassemble, listing
from sabrium_compiler.debugger import Debugger

from .._backends import MODEL
from .debugging import Dumps, Lockstep, Trace, Transcript, WaveformFile, check_backend, place_of
from .inputs import STANDARD_STREAM, file_path, is_source, open_message, read_file
from .options import DEFAULT_BACKEND, DEFAULT_BUILD, Backend, Build, Force
from .outputs import Output, Outputs
from .terminal import UNTIMED, counted
from .waveform import WaveformDraft

_DEFAULT_CYCLE_LIMIT = 2_000_000  # some seconds of simulation, and many times the usual signature
_DEFAULT_INSTRUCTION_LIMIT = 200_000  # on the model, where a message of any length is one instruction
_DEFAULT_WAVEFORM_LIMIT = 100_000  # cycles, of a few kilobytes each

Defines = Annotated[
    list[str] | None,
    typer.Option("--define", "-D", metavar="NAME=VALUE", help="Override a .default constant. May be repeated."),
]
InputFiles = Annotated[
    list[str] | None, typer.Option("--input", "-i", metavar="NAME=FILE", help="Read a declared input from a file.")
]
MessageFile = Annotated[
    Path | None,
    typer.Option(
        "--message", "-m", metavar="FILE", parser=file_path, help="What absorb.message reads; - is standard input."
    ),
]
DualIssue = Annotated[bool, typer.Option(help="Let the two engines work at once.")]
CycleLimit = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        help="Stop after so many cycles, or instructions on the model; 0 is no limit.  "
        f"[default: {_DEFAULT_CYCLE_LIMIT}; 0 with a message; {_DEFAULT_WAVEFORM_LIMIT} with a waveform; "
        f"{_DEFAULT_INSTRUCTION_LIMIT} on the model]",
    ),
]


def _assignments(option: str, texts: Sequence[str] | None, placeholder: str) -> dict[str, str]:
    assigned: dict[str, str] = {}
    for text in texts or ():
        name, _, value = (side.strip() for side in text.partition("="))
        if not name or not value:
            raise InvalidInput(f"{option} takes NAME={placeholder}, not {text!r}")
        if name in assigned:
            raise InvalidInput(f"{option} names {name} twice")
        assigned[name] = value
    return assigned


def parse_defines(texts: Sequence[str] | None) -> dict[str, int]:
    defines = {}
    for name, value in _assignments("-D", texts, "VALUE").items():
        try:
            defines[name] = int(value, 10 if value.isdecimal() else 0)
        except ValueError:
            raise InvalidInput(f"-D {name} needs an integer, not {value!r}") from None
    return defines


def _may_rebuild(output: Output) -> bool:
    """Whether a file is empty or an earlier image or listing, which `asm` replaces unasked."""
    if not output.path.is_file():
        return False
    start = b"; Sabrium listing\n" if output.text else b"SABRIUM\0"
    with output.path.open("rb") as file:
        return file.read(len(start)) in (b"", start)


def asm(
    source: Annotated[Path, typer.Argument(metavar="FILE", help="The assembly source.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="IMAGE", parser=file_path, help="Where to write the image.")
    ],
    define: Defines = None,
    listing_file: Annotated[
        Path | None,
        typer.Option("--listing", metavar="FILE", parser=file_path, help="Also write slots, banks and expected times."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a file that is not an image or a listing.")] = False,
) -> None:
    """Assemble a program into an image."""
    image = assemble(source, parse_defines(define))
    files = {Output(output, "image"): image.to_bytes()}
    if listing_file:
        files[Output(listing_file, "listing", text=True)] = listing(image).encode()
    present = [file for file in files if os.path.lexists(file.path) and not file.is_stream]
    outputs = Outputs(*files, inputs=[source], force=force or (bool(present) and all(map(_may_rebuild, present))))
    outputs.say(f"{source}: {counted(len(image.words), 'instruction')}")
    outputs.write(*files.values())


def disasm(
    image: Annotated[Path, typer.Argument(metavar="IMAGE", help="The image.")],
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="FILE", parser=file_path, help="Where to write the source; - is standard output."
        ),
    ] = STANDARD_STREAM,
    force: Force = False,
) -> None:
    """Turn an image into source that assembles to it."""
    try:
        source = disassemble(Image.from_bytes(read_file(image, "image")))
    except ImageError as error:
        raise InvalidInput(f"{image}: {error}") from None
    if output == STANDARD_STREAM:
        print(source, end="")
    else:
        Outputs(Output(output, "source", text=True, assembly=True), inputs=[image], force=force).write(source.encode())


def load_program(program: Path, defines: Mapping[str, int]) -> Image:
    if is_source(program):
        return assemble(program, defines)
    try:
        image = Image.from_bytes(read_file(program, "image"))
    except ImageError as error:
        raise InvalidInput(f"{program} does not end in .sasm, so it was read as an image: {error}") from None
    if defines:
        raise InvalidInput(f"-D applies to assembly source, and {program} is an image")
    return image


def _declared(image: Image, direction: Direction) -> dict[str, Buffer]:
    return {buffer.name: buffer for buffer in image.buffers if buffer.direction == direction}


def assigned_files(image: Image, direction: Direction, texts: Sequence[str] | None) -> dict[Buffer, Path]:
    role, declared = direction.name.lower(), _declared(image, direction)
    files = _assignments(f"--{role}", texts, "FILE")
    if unknown := [name for name in files if name not in declared]:
        raise InvalidInput(f"the program has no {role} {unknown[0]!r}; it has {', '.join(declared) or 'none'}")
    # A shell expands no ~ after the = of an argument like this.
    return {
        declared[name]: Path(file).expanduser() if file[:2] == "~/" else file_path(file) for name, file in files.items()
    }


def read_inputs(image: Image, files: Mapping[Buffer, Path]) -> dict[str, bytes]:
    if missing := [buffer for buffer in _declared(image, Direction.INPUT).values() if buffer not in files]:
        wanted = ", ".join(f"--input {buffer.name}=FILE ({counted(buffer.length, 'byte')})" for buffer in missing)
        raise InvalidInput(f"the program needs {wanted}")
    inputs = {}
    for buffer, path in files.items():
        data = inputs[buffer.name] = read_file(path, f"input {buffer.name}")
        if len(data) != buffer.length:
            found = counted(len(data), "byte")
            raise InvalidInput(f"{path} has {found}, but the input {buffer.name} has {buffer.length:,}")
    return inputs


def check_message(image: Image, message: Path | None) -> None:
    if image.reads_message != (message is not None):
        raise InvalidInput(
            "the program needs --message FILE" if image.reads_message else "the program reads no message"
        )


def chosen_cycle_limit(cycle_limit: int | None, message: Path | None) -> int:
    if cycle_limit is None:
        return 0 if message else _DEFAULT_CYCLE_LIMIT
    return cycle_limit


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
    if backend == MODEL and cycle_limit is None:
        cycle_limit = _DEFAULT_INSTRUCTION_LIMIT
    if waveform and cycle_limit is None:
        cycle_limit = _DEFAULT_WAVEFORM_LIMIT
    cycle_limit = chosen_cycle_limit(cycle_limit, message)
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
    for name, buffer in _declared(image, Direction.OUTPUT).items():
        if buffer not in targets:
            hidden = f"secret, so not shown; --output {name}=FILE saves it"
            outputs.say(f"{name}: {hidden if buffer.secret else results[name].hex()}")
    if lockstep:
        outputs.say("The RTL and the model agree after every instruction")
    outputs.say(_cost(core.last_run))
