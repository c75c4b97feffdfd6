"""Writes the C library's header, and a source file for each scheme: python -m host.library.generate [BUILD FOLDER]

The committed ones are the default build's.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from sabrium import Error, Scheme
from sabrium._schemes import sealing
from sabrium._schemes.approvals import shipped_digests
from sabrium._tools.embedding import embedded_program, identifier
from sabrium_compiler import Target

from .calls import Call, calls_of, schemes_for, sealed_calls_of, sizes_of, with_vault

COMMITTED = Path(__file__).resolve().with_name("generated")
_NOTICE = "/* Generated from programs/ and host/library/calls.py by `make generate`. Do not edit. */"
_WIDTH = 120
_DIGESTS = "sabrium_sealed_digests[SABRIUM_SEALED_PROGRAM_COUNT * SABRIUM_DIGEST_SIZE]"
_APPROVAL = "sabrium_result sabrium_approve_sealed_programs(sabrium_core *core)"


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


def _declarations(scheme: Scheme, sizes: dict[str, int], calls: Iterator[Call]) -> Iterator[str]:
    yield ""
    yield from (f"#define SABRIUM_{identifier(scheme.name).upper()}_{name}_SIZE {sizes[name]}" for name in sizes)
    yield from (_heading(scheme, call, ";") for call in calls)


def _sealed_declarations(target: Target) -> Iterator[str]:
    for scheme in sealing.CODES:
        yield from _declarations(scheme, {"SEALED_KEY": sealing.sealed_size(scheme)}, sealed_calls_of(scheme))
    yield "\n/* The programs of the calls with _sealed_, for boot firmware, and a call that approves them all. */"
    yield f"#define SABRIUM_SEALED_PROGRAM_COUNT {len(shipped_digests(target))}"
    yield f"extern const uint8_t {_DIGESTS};\n{_APPROVAL};"


def _header(schemes: list[Scheme], vaulted: Target | None) -> Iterator[str]:
    yield f"{_NOTICE}\n#ifndef SABRIUM_SCHEMES_H\n#define SABRIUM_SCHEMES_H\n"
    yield '#include "sabrium_library.h"\n\n#ifdef __cplusplus\nextern "C" {\n#endif'
    for scheme in schemes:
        yield from _declarations(scheme, sizes_of(scheme), calls_of(scheme))
    if vaulted:
        yield from _sealed_declarations(vaulted)
    yield "\n#ifdef __cplusplus\n}\n#endif\n\n#endif"


def _program_name(operation: str) -> str:
    return identifier(operation).upper()


def _programs(scheme: Scheme, calls: Iterator[Call], target: Target) -> Iterator[str]:
    for operation in dict.fromkeys(call.operation for call in calls):
        yield embedded_program(_program_name(operation), scheme, operation, target)


def _definitions(scheme: Scheme, calls: Iterator[Call]) -> Iterator[str]:
    for call in calls:
        operands = ", ".join(each.operands for each in call.arguments)
        performed = call.performer.format(program=_program_name(call.operation), operands=operands)
        yield f"{_heading(scheme, call)}\n{{\n{_wrapped(f'    return {performed};', 8)}\n}}\n"


def _source(scheme: Scheme, target: Target) -> Iterator[str]:
    yield f'{_NOTICE}\n#include "call.h"\n#include "sabrium_schemes.h"\n'
    yield from _programs(scheme, calls_of(scheme), target)
    yield from _definitions(scheme, calls_of(scheme))


def _sealed_source(scheme: Scheme, target: Target) -> Iterator[str]:
    yield f'{_NOTICE}\n#include "sabrium_schemes.h"\n#include "sealed.h"\n'
    yield from _programs(scheme, sealed_calls_of(scheme), target)
    yield f"static const sealing FORM = {{&{_program_name('sealed-open')}, {sealing.sealed_size(scheme)}}};\n"
    yield from _definitions(scheme, sealed_calls_of(scheme))


def _digests_source(target: Target) -> Iterator[str]:
    yield f'{_NOTICE}\n#include "sabrium_schemes.h"\n\nconst uint8_t {_DIGESTS} = {{'
    for name, digest in shipped_digests(target).items():
        yield _wrapped(f"/* {name} */ {', '.join(map(str, digest))},", 4)
    yield f"}};\n\n{_APPROVAL}\n{{"
    yield "    return sabrium_approve_programs(core, sabrium_sealed_digests, SABRIUM_SEALED_PROGRAM_COUNT);\n}"


def _text(lines: Iterator[str]) -> str:
    return "\n".join(lines).rstrip() + "\n"


def generated_files(target: Target) -> dict[str, str]:
    """Sealed keys and their digests have files of their own, so that only their users link them."""
    schemes, vaulted = schemes_for(target), with_vault(target)
    files = {"sabrium_schemes.h": _header(schemes, vaulted)}
    files |= {f"{identifier(scheme.name)}.c": _source(scheme, target) for scheme in schemes}
    if vaulted:
        files |= {f"sealed_{identifier(scheme.name)}.c": _sealed_source(scheme, vaulted) for scheme in sealing.CODES}
        files["sealed_digests.c"] = _digests_source(vaulted)
    return {name: _text(lines) for name, lines in files.items()}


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
