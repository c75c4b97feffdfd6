"""Read what the flow needs of a Liberty file: each cell's area, pins and function."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from . import FlowError
from .functions import truth_table, variables

_COMMENT = re.compile(r'("[^"]*")|/\*.*?\*/|//[^\n]*', re.DOTALL)
_STATEMENT = re.compile(r'(\w+)\s*(?::\s*("[^"]*"|[^;\n}]*)|\(((?:"[^"]*"|[^")])*)\)\s*(\{?))|(\})')
_FEMTOFARADS = {"ff": 1, "pf": 1000}
NAND2, AND2, INVERTER, BUFFER = "!(A B)", "A B", "!A", "A"


@dataclass
class _Group:
    kind: str
    names: list[str]
    values: dict[str, str] = field(default_factory=dict)
    groups: list["_Group"] = field(default_factory=list)

    def each(self, *kinds: str) -> list["_Group"]:
        return [group for group in self.groups if group.kind in kinds]


@dataclass(frozen=True)
class Storage:
    """A flip-flop takes `data` as `clock` rises, and a latch while it is true. Both are functions of the pins."""

    is_latch: bool
    clock: str
    data: str
    names: Sequence[str]  # of the stored bit, then of its inverse
    is_asynchronous: bool = False  # it has a clear or a preset


@dataclass(frozen=True)
class GatePins:
    clock: str
    enable: str
    gated: str
    test: str | None


@dataclass(frozen=True)
class Cell:
    name: str
    area: float
    inputs: Mapping[str, float]  # the capacitance of each
    outputs: Mapping[str, str | None]  # the function of each
    storage: Storage | None
    gate: GatePins | None  # of a clock gate for rising edges
    is_barred: bool

    @property
    def is_flip_flop(self) -> bool:
        return self.storage is not None and not self.storage.is_latch

    def computes(self, function: str) -> bool:
        """Whether it is a gate with just this function, which must be symmetric."""
        own = next(iter(self.outputs.values()), None)
        if self.storage or len(self.outputs) != 1 or own is None or len(self.inputs) != len(variables(function)):
            return False
        pins = sorted(self.inputs)
        return variables(own) == pins and truth_table(own, pins) == truth_table(function, variables(function))


@dataclass(frozen=True)
class Library:
    name: str
    text: str = field(repr=False)
    cells: Mapping[str, Cell] = field(repr=False)
    femtofarads: float  # in its unit of capacitance

    @property
    def usable(self) -> list[Cell]:
        """From the smallest."""
        return sorted((cell for cell in self.cells.values() if not cell.is_barred), key=lambda cell: cell.area)

    def smallest(self, function: str) -> Cell:
        for cell in self.usable:
            if cell.area > 0 and cell.computes(function):
                return cell
        raise FlowError(f"the library {self.name} has no usable cell with an area and the function {function}")

    def area(self, name: str) -> float:
        """No cell is free: one without an area, such as osu018's latch, counts as a flip-flop."""
        return self.cells[name].area or min(cell.area for cell in self.usable if cell.is_flip_flop and cell.area)


def read_library(text: str, origin: str, barred: Iterable[str] = ()) -> Library:
    """`barred` holds patterns of the cells that mapping must not use, beside those that the library marks."""
    try:
        (library,) = _parse(text).each("library")
        groups = library.each("cell")
        cells = {group.names[0]: _cell(group, barred) for group in groups}
        size, unit = _words(library.values.get("capacitive_load_unit", "1, pf"))
        femtofarads = float(size) * _FEMTOFARADS[unit.lower()]
    except (ValueError, LookupError):
        raise FlowError(f"{origin} is not a whole Liberty file with one library") from None
    return Library(library.names[0], text, cells, femtofarads)


def _words(arguments: str) -> list[str]:
    return [word.strip().strip('"') for word in arguments.split(",")]


def _parse(text: str) -> _Group:
    path = [_Group("file", [])]
    text = _COMMENT.sub(r"\1", text.replace("\\\n", ""))
    for name, value, arguments, opens, closes in (match.groups() for match in _STATEMENT.finditer(text)):
        if closes:
            path.pop()
        elif opens:
            path[-1].groups.append(group := _Group(name, _words(arguments)))
            path.append(group)
        else:
            path[-1].values[name] = arguments if value is None else value.strip().strip('"')
    (file,) = path
    return file


def _cell(group: _Group, barred: Iterable[str]) -> Cell:
    pins = {name: pin.values for pin in group.each("pin") for name in pin.names}
    inputs = {name: float(pin.get("capacitance", 0)) for name, pin in pins.items() if pin.get("direction") == "input"}
    outputs = {
        name: None if "three_state" in pin else pin.get("function")
        for name, pin in pins.items()
        if pin.get("direction") == "output"
    }
    storage, gate = _storage(group), None
    if group.values.get("clock_gating_integrated_cell", "").startswith("latch_posedge"):
        role = {key: name for name, pin in pins.items() for key, value in pin.items() if value == "true"}
        clock, enable, gated = (role[f"clock_gate_{kind}_pin"] for kind in ("clock", "enable", "out"))
        gate = GatePins(clock, enable, gated, role.get("clock_gate_test_pin"))
        # Libraries describe these cells by state tables, but their kind says what they do.
        storage = Storage(True, f"!{clock}", f"{enable} | {gate.test or 0}", ["held"])
        outputs = {gated: f"{clock} & held"}
    name = group.names[0]
    is_barred = group.values.get("dont_use") == "true" or any(fnmatchcase(name, pattern) for pattern in barred)
    return Cell(name, float(group.values.get("area", 0)), inputs, outputs, storage, gate, is_barred)


def _storage(cell: _Group) -> Storage | None:
    for group in cell.each("ff", "latch"):
        is_latch, values = group.kind == "latch", group.values
        clock, data = ("enable", "data_in") if is_latch else ("clocked_on", "next_state")
        is_asynchronous = "clear" in values or "preset" in values
        return Storage(is_latch, values.get(clock, "0"), values.get(data, "0"), group.names, is_asynchronous)
    return None
