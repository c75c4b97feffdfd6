"""The shipped programs as C, for the C library and the provider."""

import re
import textwrap

from sabrium._native import ffi
from sabrium._schemes.catalogue import Scheme
from sabrium._schemes.programs import shipped_program
from sabrium_compiler import Target

_WIDTH = 120
_ZEROS_OR_BYTE = re.compile(rb"(\0{5,})(.)|.", re.DOTALL)


def identifier(name: str) -> str:
    return name.replace("-", "_")


def _elements(data: bytes) -> str:
    """An array's initialiser. A designator skips each long run of zeros."""
    lines = [""]
    for found in _ZEROS_OR_BYTE.finditer(data.rstrip(b"\0")):
        item = f"[{found.start(2)}]={found[2][0]}," if found[1] else f"{found[0][0]},"
        if len(lines[-1]) + len(item) > _WIDTH:
            lines.append("")
        lines[-1] += item
    return "\n".join(lines)


def embedded_program(name: str, scheme: Scheme, operation: str, target: Target) -> str:
    """Defines a static `program` of host/library/call.h. Its image is as sabrium_image_parse would leave it."""
    program = shipped_program(scheme, operation, target)
    parsed = program.parsed
    counts = [member for member, field in ffi.typeof("sabrium_image").fields if field.type.kind == "primitive"]
    image = [f".bytes = {name}_IMAGE", *(f".{member} = {getattr(parsed, member):d}" for member in counts)]
    image.append(f".code_digest_ = {{{', '.join(f'{word:#010x}' for word in parsed.code_digest_)}}}")
    members = [f".image = {{{', '.join(image)}}}", f".timeout = {scheme._traits.timeouts.get(operation, 0)}"]
    members.append(f".takes_context = {'context string' in scheme._traits.interfaces:d}")
    unbroken = ", ".join(members).replace(" = ", "=")
    definition = textwrap.fill(f"static const program {name} = {{{unbroken}}};", _WIDTH, subsequent_indent="    ")
    array = f"static const uint8_t {name}_IMAGE[{len(program.image)}] = {{\n{_elements(program.image)}}};"
    return f"{array}\n{definition}\n"
