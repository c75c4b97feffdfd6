"""The options with which asm, run and profile take a program and its inputs."""

import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

import typer

from sabrium import InvalidInput
from sabrium._tools.shell.inputs import file_path, is_hex, is_source, read_file
from sabrium._tools.shell.terminal import counted
from sabrium.keyfiles._reading import naming
from sabrium.keyfiles._text import plain_bytes
from sabrium_compiler import Buffer, Direction, Image, ImageError, Peer, assemble

IMAGE_START = b"SABRIUM\0"
_HEX_TEXT = re.compile(rb"[0-9a-fA-F]{2}[0-9a-fA-F\s]*")

Defines = Annotated[
    list[str] | None,
    typer.Option("--define", "-D", metavar="NAME=VALUE", help="Override a .default constant. May be repeated."),
]
InputFiles = Annotated[
    list[str] | None,
    typer.Option(
        "--input", "-i", metavar="NAME=FILE", help="Read a declared input from a file: raw, or hex if named *.hex."
    ),
]
MessageFile = Annotated[
    Path | None,
    typer.Option(
        "--message", "-m", metavar="FILE", parser=file_path, help="What absorb.message reads; - is standard input."
    ),
]
DualIssue = Annotated[bool, typer.Option(help="Let the two engines work at once.")]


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


def warned_of(image: Image) -> Image:
    """Shows the assembler's warnings."""
    for warning in image.warnings:
        print(warning, file=sys.stderr)
    return image


def read_image(path: Path) -> Image:
    data = read_file(path, "image")
    if is_hex(path) and not data.startswith(IMAGE_START):  # an earlier release wrote raw bytes under such names
        with naming(path, "image"):
            data = plain_bytes(data)
    return Image.from_bytes(data)


def load_program(program: Path, defines: Mapping[str, int], build: str) -> Image:
    if is_source(program):
        return warned_of(assemble(program, defines, target=build))
    try:
        image = read_image(program)
    except ImageError as error:
        raise InvalidInput(f"{program} does not end in .sasm, so it was read as an image: {error}") from None
    if defines:
        raise InvalidInput(f"-D applies to assembly source, and {program} is an image")
    return image


def files_read(program: Path, image: Image, inputs: Mapping[Buffer, Path], message: Path | None) -> list[Path]:
    return [program, *image.source_files, *inputs.values(), *([message] if message else [])]


def declared_buffers(image: Image, direction: Direction) -> dict[str, Buffer]:
    """The host's, not the vault's."""
    return {each.name: each for each in image.buffers if (each.direction, each.peer) == (direction, Peer.HOST)}


def assigned_files(image: Image, direction: Direction, texts: Sequence[str] | None) -> dict[Buffer, Path]:
    role, declared = direction.name.lower(), declared_buffers(image, direction)
    files = _assignments(f"--{role}", texts, "FILE")
    if unknown := [name for name in files if name not in declared]:
        raise InvalidInput(f"the program has no {role} {unknown[0]!r}; it has {', '.join(declared) or 'none'}")
    # A shell expands no ~ after the = of an argument like this.
    return {
        declared[name]: Path(file).expanduser() if file[:2] == "~/" else file_path(file) for name, file in files.items()
    }


def _read_input(buffer: Buffer, path: Path) -> bytes:
    what = f"input {buffer.name}"
    data = read_file(path, what)
    # An earlier release wrote raw bytes under such names.
    if not is_hex(path) or (len(data) == buffer.length and not _HEX_TEXT.fullmatch(data)):
        return data
    with naming(path, what):
        return plain_bytes(data)


def read_inputs(image: Image, files: Mapping[Buffer, Path]) -> dict[str, bytes]:
    if missing := [buffer for buffer in declared_buffers(image, Direction.INPUT).values() if buffer not in files]:
        wanted = ", ".join(f"--input {buffer.name}=FILE ({counted(buffer.length, 'byte')})" for buffer in missing)
        raise InvalidInput(f"the program needs {wanted}")
    inputs = {}
    for buffer, path in files.items():
        data = inputs[buffer.name] = _read_input(buffer, path)
        if len(data) != buffer.length:
            found = counted(len(data), "byte")
            raise InvalidInput(f"{path} has {found}, but the input {buffer.name} has {buffer.length:,}")
    return inputs


def check_message(image: Image, message: Path | None) -> None:
    if image.reads_message != (message is not None):
        raise InvalidInput(
            "the program needs --message FILE" if image.reads_message else "the program reads no message"
        )
