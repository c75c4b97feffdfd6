"""Assembles a program in source order, and keeps what an image forgets: its labels, and the names of its data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from .._assembler import build_image
from .._image import SourceLine
from .._language.emitter import Emitter
from .._language.expander import Expander
from .._language.labels import resolve_label
from .._language.syntax import Statement
from .._language.values import Label, LabelReference, Polynomial, Scope
from ..target import Target


@dataclass(eq=False)
class Site:
    """A label, in one expansion of the macro or loop that holds it."""

    name: str
    place: SourceLine
    scope: Scope
    label: Label


class _LabelKeeper(Expander):
    def __init__(self, emitter: Emitter, defines: Mapping[str, int]) -> None:
        super().__init__(emitter, defines)
        self.sites: list[Site] = []

    def _label(self, statement: Statement, scope: Scope) -> None:
        super()._label(statement, scope)
        name = statement.declarations[0].name
        place = SourceLine(statement.location, statement.line.strip(), self._expansions)
        self.sites.append(Site(name, place, scope, resolve_label(LabelReference(name, scope, statement.location))))


class Symbols:
    """`writes` has the number of the polynomial name that the instruction at each address writes, if any."""

    def __init__(self, path: Path, defines: Mapping[str, int], target: Target | None) -> None:
        emitter = Emitter(target)
        expander = _LabelKeeper(emitter, defines)
        program = expander.expand_file(path)
        results = [instruction.result for instruction in program.instructions]  # renaming will replace them
        self.image = build_image(program, False, target)
        self.sites = expander.sites
        self._storage = emitter.storage

        # Unreachable instructions are dropped, so an address is not always an index into the source order.
        index_of = {id(instruction.source): index for index, instruction in enumerate(program.instructions)}
        indices = [index_of[id(source)] for source in self.image.source_map]
        self.writes = [results[index] for index in indices]
        self.literal = program.literal

        by_index: dict[int, list[Site]] = {}
        for site in self.sites:
            by_index.setdefault(site.label.index, []).append(site)
        # An instruction's first word has its labels, and those of what was dropped just before it.
        self._sites_at: dict[int, list[Site]] = {}
        for address, (previous, index) in enumerate(pairwise([-1, *indices])):
            passed = [at for at in range(previous + 1, index + 1) if at == index or program.instructions[at].is_dropped]
            self._sites_at[address] = [site for at in passed for site in by_index.get(at, [])]
        self._targets: dict[int, Label] = {}
        for address, index in enumerate(indices):
            if label := emitter._lowerings[index]._label:
                self._targets[address] = label if isinstance(label, Label) else resolve_label(label)

    def number(self, polynomial: Polynomial) -> int:
        return self._storage.polynomial_number(polynomial)

    def sites_reached(self, address: int, jumped_from: int | None) -> list[Site]:
        """The labels passed on the way to an instruction. A jump misses those that stand above its own."""
        sites = self._sites_at.get(address, [])
        target = None if jumped_from is None else self._targets.get(jumped_from)
        return sites[next((at for at, site in enumerate(sites) if site.label is target), 0) :]
