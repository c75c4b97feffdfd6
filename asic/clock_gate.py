"""The module that every gated clock comes from, as Verilog made of a library's cells."""

from collections.abc import Mapping
from difflib import get_close_matches

from . import FlowError
from .functions import truth_table, variables
from .liberty import AND2, INVERTER, Cell, Library

MODULE = "sabrium_clock_gate"
CLOCK, ENABLE, GATED = "CLK", "enable", "gated_clock"


def clock_gate(library: Library, name: str | None = None) -> str:
    """On the named cell, else on the library's smallest clock gate, else on a latch and an AND gate."""
    gates = {cell.name: cell for cell in library.usable if cell.gate}
    if name is not None and name not in gates:
        others = ", ".join(get_close_matches(name, gates, n=6, cutoff=0)) or "none"
        raise FlowError(f"{name} is no usable clock gate for rising edges in {library.name}, which has {others}")
    cell = gates.get(name or next(iter(gates), ""))
    if cell and cell.gate:
        pins = dict.fromkeys(cell.inputs, "1'b0")
        pins |= {cell.gate.clock: CLOCK, cell.gate.enable: ENABLE, cell.gate.gated: GATED}
        body = [_instance(cell, "integrated", pins)]
    else:
        body = _from_latch(library)
    return "\n".join([f"module {MODULE}(input {CLOCK}, input {ENABLE}, output {GATED});", *body, "endmodule", ""])


def _instance(cell: Cell, name: str, pins: Mapping[str, str]) -> str:
    return f"  {cell.name} {name}({', '.join(f'.{pin}({net})' for pin, net in pins.items())});"


def _gate(cell: Cell, name: str, *nets: str) -> str:
    return _instance(cell, name, dict(zip([*cell.inputs, *cell.outputs], nets, strict=True)))


def _literal(function: str | None) -> tuple[str, bool] | None:
    """The variable that a function is, and whether it is inverted."""
    if function is None or len(names := variables(function)) != 1:
        return None
    return names[0], truth_table(function, names) == 0b01


def _from_latch(library: Library) -> list[str]:
    for cell in library.usable:
        if not (cell.storage and cell.storage.is_latch and len(cell.inputs) == 2):
            continue
        clock, data = _literal(cell.storage.clock), _literal(cell.storage.data)
        stored = [pin for pin, function in cell.outputs.items() if _literal(function) == (cell.storage.names[0], False)]
        if clock and data and stored and not data[1]:
            pin, opens_when_low = clock
            inverter = [] if opens_when_low else [_gate(library.smallest(INVERTER), "inverter", CLOCK, "low")]
            return [
                "  wire low, held;",
                *inverter,
                _instance(cell, "latch", {pin: CLOCK if opens_when_low else "low", data[0]: ENABLE, stored[0]: "held"}),
                _gate(library.smallest(AND2), "gate", CLOCK, "held", GATED),
            ]
    raise FlowError(f"the library {library.name} has neither a clock gate nor a plain latch; try --no-gating")
