"""Find the shape and the ports of each RAM, from what its template makes of its parameters."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vivado.yosys import Yosys

from . import FlowError

Parameters = tuple[tuple[str, int], ...]

_PROGRAM_MEMORY = "programs_"  # how the names of its instances begin


@dataclass(frozen=True)
class Shape:
    template: str
    words: int
    bits: int
    write_enables: int
    ports: str  # 1R1W for a port that reads and one that writes; 1RW for one that does both


def shapes(
    yosys: Yosys, templates: Mapping[str, str], rams: Mapping[str, tuple[str, Parameters]], folder: Path
) -> dict[str, Shape]:
    kinds = {kind: f"ram{number}" for number, kind in enumerate(sorted(set(rams.values())))}
    instances = [
        f"  (* keep *) {template} #({', '.join(f'.{key}({value})' for key, value in parameters)}) {name}();\n"
        for (template, parameters), name in kinds.items()
    ]
    files = {**templates, "shapes.v": f"module shapes;\n{''.join(instances)}endmodule\n"}
    commands = [f"read_verilog {' '.join(files)}", "hierarchy -top shapes", "proc", "opt -full", "memory_collect"]
    modules = json.loads(yosys.run([*commands, "write_json report"], files, folder))["modules"]
    found = {kind: _shape(kind[0], modules[modules["shapes"]["cells"][name]["type"]]) for kind, name in kinds.items()}
    return {instance: found[kind] for instance, kind in sorted(rams.items())}


def data_bytes(rams: Mapping[str, Shape]) -> int:
    """The size of all RAM but the program memory's."""
    data = [shape for name, shape in rams.items() if not name.rpartition(".")[2].startswith(_PROGRAM_MEMORY)]
    return -(-total_bits(data) // 8)


def total_bits(rams: Iterable[Shape]) -> int:
    return sum(shape.words * shape.bits for shape in rams)


def _shape(template: str, module: Mapping[str, Any]) -> Shape:
    arrays = [cell for cell in module["cells"].values() if cell["type"] == "$mem_v2"]
    if len(arrays) != 1:
        raise FlowError(f"the RAM template {template} holds {len(arrays)} arrays, not one")
    pins = arrays[0]["connections"]
    words, bits, address_bits = (int(arrays[0]["parameters"][key], 2) for key in ("SIZE", "WIDTH", "ABITS"))

    def addresses(nets: list[int]) -> set[tuple[int, ...]]:
        return {tuple(nets[i : i + address_bits]) for i in range(0, len(nets), address_bits)}

    reading, writing = addresses(pins["RD_ADDR"]), addresses(pins["WR_ADDR"])
    counts = Counter(RW=len(reading & writing), R=len(reading - writing), W=len(writing - reading))
    ports = "".join(f"{count}{kind}" for kind, count in counts.items() if count)
    return Shape(template, words, bits, len(set(pins["WR_EN"]) - {"0"}), ports)
