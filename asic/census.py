"""Count what a mapped netlist holds: each unit's gates and flip-flops, and its RAMs."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import FlowError, clock_gate
from .liberty import NAND2
from .mapping import Design, Flow
from .rams import Parameters

Json = dict[str, Any]


@dataclass
class Unit:
    """All instances of a module, without the units within it."""

    instances: int = 0
    kge: float = 0
    flip_flops: int = 0
    gated_flip_flops: int = 0
    clock_gates: int = 0


class Census:
    def __init__(self, netlist: Path, design: Design, flow: Flow) -> None:
        self.units: dict[str, Unit] = {}
        self.cells = Counter[str]()
        self.macros = Counter[str]()
        self.rams: dict[str, tuple[str, Parameters]] = {}  # each instance's template and its parameters
        self._modules: dict[str, Json] = json.loads(netlist.read_bytes())["modules"]
        self._design, self._library = design, flow.library
        self._macros = {name for library in flow.macros for name in library.cells}
        self._kge = 1000 * flow.library.smallest(NAND2).area
        self._count_unit(design.top, "")

    def _source_name(self, module: str) -> str:
        """Yosys renames a module that it has given parameters."""
        return str(self._modules.get(module, {}).get("attributes", {}).get("hdlname", module))

    def _count_unit(self, module: str, path: str) -> None:
        unit = self.units.setdefault(self._source_name(module), Unit())
        unit.instances += 1
        self._count_cells(module, path, unit)

    def _count_cells(self, module: str, path: str, unit: Unit) -> None:
        cells: dict[str, Json] = self._modules[module]["cells"]
        gates = [cell for cell in cells.values() if cell["type"] == clock_gate.MODULE]
        gated_clocks = {bit for gate in gates for bit in gate["connections"][clock_gate.GATED]}
        unit.clock_gates += len(gates)
        for name, cell in cells.items():
            kind = cell["type"]
            if kind in self._macros:
                self.macros[kind] += 1
            elif kind in self._library.cells:
                self.cells[kind] += 1
                unit.kge += self._library.area(kind) / self._kge
                if self._library.cells[kind].is_flip_flop:
                    unit.flip_flops += 1
                    unit.gated_flip_flops += any(gated_clocks.intersection(net) for net in cell["connections"].values())
            elif kind == clock_gate.MODULE:
                self._count_cells(kind, f"{path}{name}.", unit)
            elif kind != "$scopeinfo":
                self._count_instance(cell, f"{path}{name}")

    def _count_instance(self, cell: Json, path: str) -> None:
        kind, module = cell["type"], self._modules.get(cell["type"], {})
        is_ram = self._source_name(kind) in self._design.ram_modules
        if is_ram:
            parameters = module.get("parameter_default_values", {}) | cell["parameters"]
            self.rams[path] = self._source_name(kind), tuple((key, int(bits, 2)) for key, bits in parameters.items())
        if module and "blackbox" not in module["attributes"]:
            self._count_unit(kind, f"{path}.")
        elif not is_ram:
            raise FlowError(f"the netlist has a {kind} at {path}, which is no cell of {self._library.name}")
