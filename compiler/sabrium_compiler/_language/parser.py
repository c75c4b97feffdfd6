"""Reads source files, however an editor saved them, into statements with their blocks."""

from __future__ import annotations

import codecs
import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from .._errors import AssemblyError, Location
from . import limits
from .lines import FORMS, parse_statement
from .roles import BUFFER_ROLES
from .spelling import suggestion
from .syntax import Declaration, Statement

_DIRECTIVES_WITH_FIELDS = (*BUFFER_ROLES, ".buffer", ".layout")

_LABEL = re.compile(r"\s*([^\W\d]\w*)\s*:")
_FIRST_WORD = re.compile(r"\s*(\.?[^\W\d][\w.]*|[^\s;]|)")
# Tried once in a run of carriage returns. At each of them, it would take quadratic time.
_LINE_END = re.compile(r"(?<!\r)\r*\n|\r")
_DOS_END_OF_FILE = "\x1a"


class Sources:
    """The files of one program. Each is read once. `stand_ins` gives files to read in place of others."""

    def __init__(self, stand_ins: Mapping[Path, Path] | None = None) -> None:
        self._stand_ins = stand_ins or {}
        self._parsed: dict[Path, list[Statement]] = {}
        self._identities: dict[Path, Path] = {}
        self._text: list[Statement] | None = None
        self._room = limits.SOURCE_BYTES

    @property
    def files(self) -> tuple[Path, ...]:
        return tuple(self._parsed)

    def load(self, path: Path, wanted_at: Location) -> tuple[Path, list[Statement]]:
        """A file's statements, and a path that is the same however the file is reached."""
        if path not in self._identities:
            self._identities[path] = self._read(path, wanted_at)
        return self._identities[path], self._parsed[self._identities[path]]

    def load_text(self, text: str, name: str) -> list[Statement]:
        """The statements of the program's one source that is in no file."""
        if self._text is None:
            self._text = self._parse(text.encode(errors="surrogatepass"), name, Location(name, 0, 0))
        return self._text

    def _parse(self, data: bytes, name: str, wanted_at: Location) -> list[Statement]:
        self._room -= len(data)
        if self._room < 0:
            raise AssemblyError(wanted_at, f"the source is longer than {limits.SOURCE_BYTES:,} bytes")
        return parse(_decode(data), name)

    def _read(self, path: Path, wanted_at: Location) -> Path:
        try:
            if path.exists() and not path.is_file():
                raise AssemblyError(wanted_at, f"cannot read {path}: it is not a regular file")
            with path.open("rb") as file:
                identity = path.resolve()
                if identity in self._stand_ins:
                    return self._read(self._stand_ins[identity], wanted_at)
                if identity not in self._parsed:
                    self._parsed[identity] = self._parse(file.read(self._room + 1), str(path), wanted_at)
        except (OSError, ValueError) as error:
            raise AssemblyError(wanted_at, f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
        return identity


@functools.lru_cache(maxsize=16)  # a file is often assembled again, with other constants
def parse(text: str, file: str) -> list[Statement]:
    return _Parser(file).parse(text)


def _decode(data: bytes) -> str:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    # A comment may be in any code page. Elsewhere, what is not UTF-8 is refused where it stands.
    text = data.decode("utf-16" if wide else "utf-8", errors="replace")
    return text.removesuffix(_DOS_END_OF_FILE)


@dataclass
class _OpenBlock:
    opener: Statement
    statements: list[Statement]
    holds_fields: bool
    last_test: Statement | None  # the `.if` or `.elif` that an `.else` would belong to


class _Parser:
    def __init__(self, file: str) -> None:
        self._file = file
        self._top: list[Statement] = []
        self._open: list[_OpenBlock] = []

    def parse(self, text: str) -> list[Statement]:
        for number, line in enumerate(_LINE_END.split(text), start=1):
            self._line(number, line.lstrip("\ufeff"))
        if self._open:
            opener = self._open[-1].opener
            raise AssemblyError(opener.location, f"this {opener.kind} has no .end")
        return self._top

    def _line(self, number: int, line: str) -> None:
        if "\0" in line:
            cause = "there is a NUL here: the file is not UTF-8 text"
            raise AssemblyError(Location(self._file, number, line.index("\0") + 1), cause)
        if len(line) > limits.LINE_CHARACTERS:
            cause = f"the line is longer than {limits.LINE_CHARACTERS:,} characters"
            raise AssemblyError(Location(self._file, number, 1), cause)
        in_fields = bool(self._open) and self._open[-1].holds_fields
        position = 0
        if not in_fields and (label := _LABEL.match(line)):
            location = Location(self._file, number, label.start(1) + 1)
            self._add(Statement("label", location, line, declarations=(Declaration(label[1], location),)))
            position = label.end()
        first = _FIRST_WORD.match(line, position)
        if first is None or not (word := first[1]):
            return
        location = Location(self._file, number, first.start(1) + 1)
        if word.startswith("."):
            if word.lower() not in FORMS:
                directives = [kind for kind in FORMS if kind.startswith(".")]
                raise AssemblyError(location, f"unknown directive '{word}'{suggestion(word, directives)}")
            self._add(parse_statement(word.lower(), location, line, first.end()))
        elif in_fields:
            self._add(parse_statement("field", location, line, position))
        elif word[0].isalpha() or word[0] == "_":
            statement = parse_statement("instruction", location, line, first.end())
            statement.word = word
            self._add(statement)
        else:
            raise AssemblyError(location, f"a statement cannot start with {word!r}; comments start with ';'")

    def _add(self, statement: Statement) -> None:
        if statement.kind in (".end", ".elif", ".else"):
            self._continue_block(statement)
            return
        block = self._open[-1] if self._open else None
        in_fields = block is not None and block.holds_fields
        if in_fields and statement.kind not in ("field", ".if"):
            raise AssemblyError(statement.location, f"{statement.kind} cannot stand among fields: is an .end missing?")
        (block.statements if block else self._top).append(statement)
        if statement.kind == ".if":
            self._open.append(_OpenBlock(statement, statement.body, in_fields, statement))
        elif statement.kind in (".for", ".macro"):
            self._open.append(_OpenBlock(statement, statement.body, False, None))
        elif statement.kind in _DIRECTIVES_WITH_FIELDS and statement.declarations[0].size is None:
            self._open.append(_OpenBlock(statement, statement.body, True, None))

    def _continue_block(self, statement: Statement) -> None:
        if statement.kind == ".end":
            if not self._open:
                raise AssemblyError(statement.location, "this .end closes nothing")
            self._open.pop()
            return
        if not self._open or (test := self._open[-1].last_test) is None:
            raise AssemblyError(statement.location, f"this {statement.kind} follows no .if or .elif")
        block = self._open[-1]
        if statement.kind == ".elif":
            statement.kind = ".if"
            test.otherwise.append(statement)
            block.statements, block.last_test = statement.body, statement
        else:
            block.statements, block.last_test = test.otherwise, None
