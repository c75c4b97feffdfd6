"""The commands asm and disasm."""

import os
from pathlib import Path
from typing import Annotated

import typer

from sabrium import BUILDS, InvalidInput
from sabrium._tools.shell.inputs import STANDARD_STREAM, file_path, is_hex
from sabrium._tools.shell.options import Force
from sabrium._tools.shell.outputs import Output, Outputs
from sabrium._tools.shell.terminal import counted
from sabrium_compiler import ImageError, Target, assemble, disassemble, listing

from .keys import encoded
from .program_arguments import IMAGE_START, Defines, parse_defines, read_image, warned_of

_STARTS = {"image": (IMAGE_START, IMAGE_START.hex().encode()), "listing": (b"; Sabrium listing\n",)}


def _may_rebuild(output: Output) -> bool:
    """Whether a file is empty or an earlier image or listing, which `asm` replaces unasked."""
    if not output.path.is_file():
        return False
    with output.path.open("rb") as file:
        start = file.read(32)
    return not start or start.startswith(_STARTS[output.what])


def asm(
    source: Annotated[Path, typer.Argument(metavar="FILE", help="The assembly source.")],
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="IMAGE",
            parser=file_path,
            help="Where to write it: raw, or hex if named *.hex.",
        ),
    ],
    define: Defines = None,
    listing_file: Annotated[
        Path | None,
        typer.Option("--listing", metavar="FILE", parser=file_path, help="Also write slots, banks and expected times."),
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Make a warning an error.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace a file that is not an image or a listing.")] = False,
    build: Annotated[
        str | None,
        typer.Option("--build", metavar="NAME", help="Order the program for this build, and allow only its features."),
    ] = None,
) -> None:
    """Assemble a program into an image."""
    image = warned_of(assemble(source, parse_defines(define), strict=strict, target=build))
    image_file = Output(output, "image", text=is_hex(output))
    files = {image_file: encoded(image_file, image.to_bytes())}
    if listing_file:
        files[Output(listing_file, "listing", text=True)] = listing(image, build).encode()
    present = [file for file in files if os.path.lexists(file.path) and not file.is_stream]
    rebuilds = bool(present) and all(map(_may_rebuild, present))
    outputs = Outputs(*files, inputs=[source, *image.source_files], force=force or rebuilds)
    serving = [target.name for target in Target.serving(image.features)]
    needs = f", for {' or '.join(serving) or 'no build'}" if len(serving) < len(BUILDS) else ""
    outputs.say(f"{source}: {counted(len(image.words), 'instruction')}{needs}")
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
        source = disassemble(read_image(image))
    except ImageError as error:
        raise InvalidInput(f"{image}: {error}") from None
    if output == STANDARD_STREAM:
        print(source, end="")
    else:
        Outputs(Output(output, "source", text=True, assembly=True), inputs=[image], force=force).write(source.encode())
