"""Follows a run of the model, and reports it in the source's terms."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from os import PathLike
from pathlib import Path

from .. import isa, model
from .._disassembler import disassemble
from .._errors import EncodingError, Error
from .._image import Image
from .._language.buffers import Bytes
from .._language.labels import Site
from .._language.values import Flag, Scalar
from ..isa._tables import FEATURES, OPERATIONS
from ..target import Target
from ._events import Coefficients, Dump, Step
from ._requests import Subject, resolve
from ._symbols import Symbols


class Debugger:
    """A program to give to `Core.debug`, and what to report while it runs.

    A source file is assembled without scheduling, so that it runs in the order written. An image can only be traced.
    Each of `dumps` is `LABEL:NAME`. `report` is called with every Step and Dump as it happens.
    """

    def __init__(
        self,
        program: str | PathLike[str] | Image,
        defines: Mapping[str, int] | None = None,
        *,
        trace: bool = False,
        dumps: Iterable[str] = (),
        report: Callable[[Step | Dump], object] = print,
        target: Target | str | None = None,
    ) -> None:
        self.dumps = (dumps,) if isinstance(dumps, str) else tuple(dict.fromkeys(dumps))
        self._report = report
        self._symbols: Symbols | None = None
        self._subjects: dict[Site, list[Subject]] = {}
        if isinstance(program, Image):
            if self.dumps or defines:
                raise Error("an image has no labels or names, so dumps and defines need the program's source")
            self.image = program
        else:
            self._symbols = Symbols(Path(program), defines or {}, None if target is None else Target.named(target))
            self.image = self._symbols.image
            for request in self.dumps:
                for site, subjects in resolve(request, self._symbols.sites).items():
                    self._subjects.setdefault(site, []).extend(subjects)
        self._steps = steps_of(self.image) if trace else []

    def _watcher(self) -> model.Watcher:
        """For one run."""
        dumper = _Dumper(self._symbols, self._subjects) if self._symbols and self._subjects else None

        def watch(state: model.State, address: int) -> None:
            for dump in dumper.arrive(state, address) if dumper else ():
                self._report(dump)
            if address < len(self._steps):
                self._report(self._steps[address])

        return watch


def steps_of(image: Image) -> list[Step]:
    if image.source_map:
        return [Step(address, _statement(source.text), source) for address, source in enumerate(image.source_map)]
    lines = re.findall(r"^ +(.*?) +; (\d+)$", disassemble(image), re.MULTILINE)
    return [Step(int(address), text, None) for text, address in lines]


def _statement(line: str) -> str:
    """The line without its comment and its alignment."""
    words = re.findall(r';.*|(?:"[^"]*"|[^\s;])+', line)
    return " ".join(word for word in words if not word.startswith(";"))


class _Dumper:
    """Keeps the last value written under each polynomial's name, since its slot is reused after its last read."""

    def __init__(self, symbols: Symbols, subjects: Mapping[Site, list[Subject]]) -> None:
        self._symbols = symbols
        self._subjects = subjects
        self._values: dict[int, Coefficients] = {}
        self._previous: int | None = None
        self._decoded: dict[int, isa.Decoded] = {}
        for address, word in enumerate(symbols.image.words):
            with suppress(EncodingError):  # the run ends at such a word
                self._decoded[address] = isa.decode(word, FEATURES)

    def arrive(self, state: model.State, address: int) -> list[Dump]:
        previous, self._previous = self._previous, address
        jumped_from = None
        if previous is not None:
            self._note_write(state, previous)
            if model.is_taken(state, self._decoded[previous].mnemonic, self._decoded[previous].fields):
                jumped_from = previous
        return [
            Dump(subject.request, site.name, site.place, subject.name, self._value(state, subject))
            for site in self._symbols.sites_reached(address, jumped_from)
            for subject in self._subjects.get(site, ())
        ]

    def _note_write(self, state: model.State, address: int) -> None:
        fields, operation = self._decoded[address].fields, OPERATIONS[self._decoded[address].mnemonic]
        if not fields.get("store", "D" in operation.accesses):
            return
        # A literal program's names are its slots, which a `.word` can write too.
        number = fields["d"] if self._symbols.literal else self._symbols.writes[address]
        assert number is not None, "an instruction that stores has a result"
        source = self._symbols.image.source_map[address]
        q = state.modulus(fields)
        self._values[number] = Coefficients(tuple(state.slots[fields["d"]]), q, source)

    def _value(self, state: model.State, subject: Subject) -> Coefficients | bytes | int | None:
        match subject.value:
            case Bytes(allocation=allocation, offset=offset, length=length):
                if allocation.data is not None:  # the image holds it only if an instruction uses it
                    return allocation.data[offset : offset + length]
                return state.read(allocation.address + offset, length)
            case Flag(number=number):
                return state.flags[number]
            case Scalar(number=number):
                return state.scalars[number]
            case polynomial:
                return self._values.get(self._symbols.number(polynomial))
