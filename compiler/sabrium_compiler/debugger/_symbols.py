"""Assembles a program in source order, and keeps what an image forgets: its labels, and the names of its data."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

from .._assembler import assembly
from .._language.labels import Site
from .._language.values import Polynomial
from ..target import Target


class Symbols:
    """`writes` has the number of the polynomial name that the instruction at each address writes, if any."""

    def __init__(self, path: Path, defines: Mapping[str, int], target: Target | None) -> None:
        self.image, program, expander = assembly(lambda each: each.expand_file(path), defines, False, target)
        self.sites = expander.sites
        self._storage = expander.emitter.storage

        # Unreachable instructions are dropped, so an address is not always an index into the source order.
        index_of = {id(instruction.source): index for index, instruction in enumerate(program.instructions)}
        indices = [index_of[id(source)] for source in self.image.source_map]
        lowerings = [expander.emitter.lowerings[index] for index in indices]
        self.writes = [lowering.written for lowering in lowerings]
        self._targets = [lowering.label for lowering in lowerings]
        self.literal = program.literal

        by_index: dict[int, list[Site]] = {}
        for site in self.sites:
            by_index.setdefault(site.label.index, []).append(site)
        # An instruction's first word has its labels, and those of what was dropped just before it.
        self._sites_at: dict[int, list[Site]] = {}
        for address, (previous, index) in enumerate(pairwise([-1, *indices])):
            passed = [at for at in range(previous + 1, index + 1) if at == index or program.instructions[at].is_dropped]
            self._sites_at[address] = [site for at in passed for site in by_index.get(at, [])]

    def number(self, polynomial: Polynomial) -> int:
        return self._storage.polynomial_number(polynomial)

    def sites_reached(self, address: int, jumped_from: int | None) -> list[Site]:
        """The labels passed on the way to an instruction. A jump misses those that stand above its own."""
        sites = self._sites_at.get(address, [])
        target = None if jumped_from is None else self._targets[jumped_from]
        return sites[next((at for at, site in enumerate(sites) if site.label is target), 0) :]
