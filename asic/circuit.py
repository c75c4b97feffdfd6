"""A flat netlist as truth tables and flip-flops, by the functions that the library gives its cells."""

import functools
import graphlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from . import FlowError
from .census import Json
from .functions import truth_table, variables
from .liberty import Cell

_MOST_INPUTS = 6
_IDENTITY = 0b10


@dataclass(frozen=True)
class Toggles:
    """Changes of value at the input pins of cells."""

    clock: int
    data: int

    def __sub__(self, earlier: "Toggles") -> "Toggles":
        return Toggles(self.clock - earlier.clock, self.data - earlier.data)


def nets(bits: Iterable[int | str]) -> list[int]:
    """Yosys numbers nets from 2, which leaves 0 and 1 for the constants."""
    return [bit if isinstance(bit, int) else int(bit == "1") for bit in bits]


@functools.cache
def _compiled(function: str) -> tuple[list[str], int]:
    if len(names := variables(function)) > _MOST_INPUTS:
        raise FlowError(f"cannot simulate {function}, of more than {_MOST_INPUTS} inputs; --dont-use leaves a cell out")
    return names, truth_table(function, names)


class Circuit:
    def __init__(self, module: Json, cells: Mapping[str, Cell]) -> None:
        """`module` is Yosys's JSON. All but these cells and Yosys's own LUTs and flip-flops is left to the caller."""
        self.black_boxes: dict[str, Json] = {}
        self._size = 1 + max(net for wire in module["netnames"].values() for net in [1, *nets(wire["bits"])])
        self._gates: dict[int, tuple[int, list[int]]] = {}  # by output: the truth table and the inputs
        self._flip_flops: list[tuple[int, int, int]] = []
        self._loads = Counter[int]()
        for name, instance in module["cells"].items():
            wires = {pin: nets(bits) for pin, bits in instance["connections"].items() if bits}
            if instance["type"] in cells:
                self._add(cells[instance["type"]], {pin: bits[0] for pin, bits in wires.items()})
            elif instance["type"] == "$lut":
                self._gates[wires["Y"][0]] = int(instance["parameters"]["LUT"], 2), wires["A"]
            elif instance["type"] == "$_DFF_P_":
                self._flip_flops.append((wires["Q"][0], wires["C"][0], wires["D"][0]))
            else:
                self.black_boxes[name] = instance
        try:
            drivers = {net: set(inputs) - {net} for net, (_, inputs) in self._gates.items()}
            self._order = [net for net in graphlib.TopologicalSorter(drivers).static_order() if net in self._gates]
        except graphlib.CycleError:
            raise FlowError("the netlist has a loop without a flip-flop") from None
        self._clocks = set(nets(module["ports"]["CLK"]["bits"]))
        for net in self._order:
            inputs = self._gates[net][1]
            if net not in inputs and self._clocks.intersection(inputs):  # a latch's output is data
                self._clocks.add(net)

    def tables(self, inputs: Sequence[int], outputs: Sequence[int]) -> list[int]:
        """What cells.cpp reads."""
        words = [self._size, len(inputs), *inputs, len(outputs), *outputs, len(self._order)]
        for net in self._order:
            table, pins = self._gates[net]
            words += [net, table & 0xFFFFFFFF, table >> 32, *pins, *[0] * (_MOST_INPUTS - len(pins))]
        return [*words, len(self._flip_flops), *(net for row in self._flip_flops for net in row)]

    def toggles(self, of_nets: Sequence[int]) -> Toggles:
        at_pins = {net: of_nets[net] * pins for net, pins in self._loads.items()}
        clock = sum(at_pins.get(net, 0) for net in self._clocks)
        return Toggles(clock, sum(at_pins.values()) - clock)

    def _new_net(self) -> int:
        self._size += 1
        return self._size - 1

    def _gate(self, function: str, pins: Mapping[str, int], output: int | None = None) -> int:
        names, table = _compiled(function)
        if output is None and len(names) == 1 and table == _IDENTITY:
            return pins[names[0]]
        output = self._new_net() if output is None else output
        self._gates[output] = table, [pins[name] for name in names]
        return output

    def _add(self, cell: Cell, pins: dict[str, int]) -> None:
        if missing := cell.inputs.keys() - pins.keys():
            raise FlowError(f"the netlist has a {cell.name} with nothing at its pin {min(missing)}")
        self._loads.update(pins[pin] for pin in cell.inputs)
        if storage := cell.storage:
            if storage.is_asynchronous:
                raise FlowError(f"cannot simulate {cell.name}, which has an asynchronous clear or preset")
            stored, *inverses = storage.names
            state = pins[stored] = self._new_net()
            pins |= {name: self._gate(f"!{stored}", pins) for name in inverses}
            clock, data = self._gate(storage.clock, pins), self._gate(storage.data, pins)
            if storage.is_latch:
                self._gate("G D + !G Q", {"G": clock, "D": data, "Q": state}, state)
            else:
                self._flip_flops.append((state, clock, data))
        for pin in filter(pins.__contains__, cell.outputs):
            function = cell.outputs[pin]
            if function is None or not pins.keys() >= set(_compiled(function)[0]):
                raise FlowError(f"cannot simulate {cell.name}: the library gives {pin} no function of its pins")
            self._gate(function, pins, pins[pin])
