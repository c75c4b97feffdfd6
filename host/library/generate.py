"""Writes the C library's header, and a source file for each scheme: python -m host.library.generate [BUILD FOLDER]

The committed ones are the default build's.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from sabrium import Error, Scheme
from sabrium._tools.embedding import embedded_program, identifier
from sabrium_compiler import Target

from .calls import Call, calls_of, schemes_for, sizes_of

COMMITTED = Path(__file__).resolve().with_name("generated")
_NOTICE = "/* Generated from programs/ and host/library/calls.py by `make generate`. Do not edit. */"
_WIDTH = 120


def _wrapped(text: str, indent: int) -> str:
    """Broken only after commas."""
    lines = [""]
    for item in re.split("(?<=,) ", text):
        if lines[-1] and len(lines[-1]) + len(item) >= _WIDTH:
            lines.append(" " * indent + item)
        else:
            lines[-1] += f" {item}" if lines[-1] else item
    return "\n".join(lines)


def _heading(scheme: Scheme, call: Call, end: str = "") -> str:
    parameters = ", ".join(filter(None, ["sabrium_core *core", *(each.parameters for each in call.arguments)]))
    return _wrapped(f"sabrium_result sabrium_{identifier(scheme.name)}_{call.name}({parameters}){end}", 4)


def _header(schemes: list[Scheme]) -> Iterator[str]:
    yield f"{_NOTICE}\n#ifndef SABRIUM_SCHEMES_H\n#define SABRIUM_SCHEMES_H\n"
    yield '#include "sabrium_library.h"\n\n#ifdef __cplusplus\nextern "C" {\n#endif'
    for scheme in schemes:
        yield ""
        for name, size in sizes_of(scheme).items():
            yield f"#define SABRIUM_{identifier(scheme.name).upper()}_{name}_BYTES {size}"
        yield from (_heading(scheme, call, ";") for call in calls_of(scheme))
    yield "\n#ifdef __cplusplus\n}\n#endif\n\n#endif"


def _source(scheme: Scheme, target: Target) -> Iterator[str]:
    programs = {call.operation: identifier(call.operation).upper() for call in calls_of(scheme)}
    yield f'{_NOTICE}\n#include "call.h"\n#include "sabrium_schemes.h"\n'
    yield from (embedded_program(name, scheme, operation, target) for operation, name in programs.items())
    for call in calls_of(scheme):
        operands = ", ".join(each.operands for each in call.arguments)
        body = _wrapped(
            f"    return sabrium_perform_(core, &{programs[call.operation]}, &(operands){{{operands}}});", 8
        )
        yield f"{_heading(scheme, call)}\n{{\n{body}\n}}\n"


def _text(lines: Iterator[str]) -> str:
    return "\n".join(lines).rstrip() + "\n"


def generated_files(target: Target) -> dict[str, str]:
    schemes = schemes_for(target)
    sources = {f"{identifier(scheme.name)}.c": _text(_source(scheme, target)) for scheme in schemes}
    return {"sabrium_schemes.h": _text(_header(schemes))} | sources


def main(build: Target | str | None = None, folder: Path | str = COMMITTED) -> None:
    files = generated_files(Target.named(build or Target.default()))
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        Path(folder, name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except Error as error:
        sys.exit(f"error: {error}")
