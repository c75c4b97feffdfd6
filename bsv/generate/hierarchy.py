"""Follow BSV's imports and Verilog's instances, without a compiler."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)
_IMPORT = re.compile(r"\bimport\s+(\w+)\s*::|,\s*(\w+)\s*::\s*\*")
_INSTANCE = re.compile(r"^\s*(?!(?:module|task|function)\b)(\w+)\s+(?:#\s*\(|\S+?\s*\(\s*[.)])", re.MULTILINE)


def reachable(start: str, successors: Callable[[str], Iterable[str]]) -> list[str]:
    """The nodes of a graph that can be reached from `start`, itself included, in order of name."""
    found, pending = {start}, [start]
    while pending:
        new = set(successors(pending.pop())) - found
        found |= new
        pending += new
    return sorted(found)


def imported_packages(bsv: str) -> set[str]:
    return {first or further for first, further in _IMPORT.findall(_COMMENT_OR_STRING.sub("", bsv))}


def instantiated_modules(verilog: str) -> Counter[str]:
    """How many instances of each module the Verilog holds."""
    return Counter(_INSTANCE.findall(_COMMENT_OR_STRING.sub("", verilog)))
