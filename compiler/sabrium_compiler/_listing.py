"""Shows where an image's instructions keep their polynomials, and when they are expected to run."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from . import isa
from ._errors import EncodingError, Location
from ._image import Image, SourceLine, macro_calls
from ._optimiser.timeline import expected_starts
from ._optimiser.timing import Timing, estimate, is_transform
from ._program import Instruction
from ._text import printable
from .isa._description import Access, Engine
from .isa._tables import ENUMS, MACHINE, OPERATIONS
from .target import Target

_LEGEND = """\
; Sabrium listing
; Polynomials are slot/bank.
; Cycles are estimates for the {build} build, straight through with no branch taken and no wait for a bank.
; Beside: the other engine's instructions that run meanwhile; ! marks one that needs the same port of a bank.
"""
_HEADINGS = ("Address", "Start", "End", "Engine", "Instruction", "Writes", "Reads", "Beside", "Source")
_NUMERIC_COLUMNS = 3
_MOST_NEIGHBOURS = 4
_NO_SOURCE = SourceLine(Location("", 0, 0), "", ())


class _Run(NamedTuple):
    address: int
    instruction: Instruction
    start: int
    timing: Timing

    @property
    def end(self) -> int:
        return self.start + self.timing.ready

    @property
    def engine(self) -> Engine:
        return self.instruction.operation.format.engine

    @property
    def written(self) -> list[int]:
        return [] if self.instruction.result is None else [self.instruction.result]

    def ports(self, cycle: int) -> set[tuple[str, int]]:
        """Those that it holds at a cycle between its start and its end."""
        read = list(self.instruction.sources.values()) if cycle < self.start + self.timing.reading else []
        read += self.written if is_transform(self.instruction) else []
        used = {"read": read, "write": self.written}
        return {(port, slot % MACHINE.banks) for port, slots in used.items() for slot in slots}


def listing(image: Image, target: Target | str | None = None) -> str:
    """A line for each instruction, with its times on the target. Source lines come from the image's `source_map`."""
    target = Target.default() if target is None else Target.named(target)
    sources = image.source_map or (_NO_SOURCE,) * len(image.words)
    instructions = {}
    for address, word in enumerate(image.words):
        with suppress(EncodingError):
            instructions[address] = _instruction(isa.decode(word, image.features), sources[address])
    order = list(instructions.values())
    timings = estimate(order, target)
    runs = {
        address: _Run(address, instruction, start, timings[instruction])
        for (address, instruction), start in zip(instructions.items(), expected_starts(order, timings), strict=True)
    }
    working = {engine: [run for run in runs.values() if run.engine is engine] for engine in Engine}
    others = {Engine.STREAM: working[Engine.ARITHMETIC], Engine.ARITHMETIC: working[Engine.STREAM]}
    rows: list[Sequence[str]] = [_HEADINGS]
    for address, source in enumerate(sources):
        run = runs.get(address)
        columns = _columns(run, others.get(run.engine, [])) if run else ("", "", "", "illegal", "", "", "")
        rows.append((str(address), *columns, _source(source)))
    stream, arithmetic = (sum(run.timing.busy for run in working[engine]) for engine in others)
    cycles = max((run.end for run in runs.values()), default=0)
    total = f"; Expected: {cycles:,} cycles (stream engine busy {stream:,}, arithmetic engine busy {arithmetic:,})\n"
    return _LEGEND.format(build=target.name) + _table(rows) + total


def _instruction(decoded: isa.Decoded, source: SourceLine) -> Instruction:
    # The estimates take a width's presence to mean that its operand is there. Items always have both.
    least = {"in_bits": 1, "out_bits": 1} if "count" in decoded.fields else {}
    fields = least | {name: value for name, value in decoded.fields.items() if value or not name.endswith("_bits")}
    instruction = Instruction(OPERATIONS[decoded.mnemonic], source, fields)
    for operand in instruction.operation.operands:
        if operand.kind == "combination":
            terms = {"none": 0, "single": 1}.get(ENUMS["Combine"][fields["combine"]], 2)
            instruction.sources |= {name: fields[name] for name in operand.fields[:terms]}
        elif operand.kind == "polynomial" and operand.access is Access.READS:
            instruction.sources[operand.fields[0]] = fields[operand.fields[0]]
        elif operand.kind == "polynomial" and fields.get("store", True):
            instruction.result = fields["d"]
    return instruction


def _columns(run: _Run, others: Iterable[_Run]) -> tuple[str, ...]:
    beside = [other for other in others if other.start < run.end and run.start < other.end]
    marks = {other.address: "!" if _share_a_port(run, other) else "" for other in beside}
    shown = [f"{address}{mark}" for address, mark in marks.items()]
    if len(shown) > _MOST_NEIGHBOURS:
        shown = [f"{beside[0].address}..{beside[-1].address}", *(text for text in shown if text.endswith("!"))]
    slots = _slots(run.written), _slots(run.instruction.sources.values())
    return str(run.start), str(run.end), run.engine.value, run.instruction.mnemonic, *slots, " ".join(shown)


def _share_a_port(first: _Run, second: _Run) -> bool:
    cycle = max(first.start, second.start)
    return not first.ports(cycle).isdisjoint(second.ports(cycle))


def _slots(slots: Iterable[int]) -> str:
    return " ".join(f"{slot}/{slot % MACHINE.banks}" for slot in slots)


def _source(source: SourceLine) -> str:
    if source is _NO_SOURCE:
        return ""
    places = " > ".join(f"{place.file}:{place.line}" for place in route_to(source))
    return printable(f"{places}: {' '.join(source.text.split())}")


def route_to(source: SourceLine) -> list[Location]:
    """A line, after what tells its uses apart: the outermost macro call, and the next that leads into another file."""
    places = [*reversed(macro_calls(source)), source.location]
    crossings = [call for call, within in pairwise(places[1:]) if call.file != within.file]
    return [*places[:-1][:1], *crossings[:1], source.location]


def _table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = (
        "  ".join(
            text.rjust(width) if number < _NUMERIC_COLUMNS else text.ljust(width)
            for number, (text, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    )
    return "".join(f"{line.rstrip()}\n" for line in lines)
