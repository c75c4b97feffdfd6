"""Map a design to a library's cells with Yosys."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bsv.generate.verilog import BSV
from vivado.yosys import Yosys, is_template

from . import clock_gate
from .liberty import BUFFER, NAND2, Library

_UNCONNECTED_PORT = re.compile(r",\s*\.\w+\(\)")
# Choices of structure, mapping for area among them, then buffers and sizes for speed.
_ABC = "strash; dch; amap -m -F 20; topo; buffer -p -N 10; upsize; dnsize"
_PLAIN_ABC = "strash; dretime; map -a; topo"
_LEAST_GATED, _PLAIN_LEAST_GATED = 4, 8  # flip-flops to a gate
_OUTPUT_LOAD = 4  # the gates that an output of a unit's logic is taken to drive


@dataclass(frozen=True)
class Design:
    """Verilog, by file name. Each RAM template holds the module of its name."""

    top: str
    logic: Mapping[str, str]
    templates: Mapping[str, str]

    @staticmethod
    def of(build: str) -> "Design":
        listing = BSV / "generated" / f"{build}.f"
        paths = [listing.parent / name for name in listing.read_text(encoding="utf-8").split()]
        texts = {path: path.read_text(encoding="utf-8") for path in paths}
        logic = {path.name: text for path, text in texts.items() if not is_template(path)}
        return Design(f"sabrium_{build}", logic, {path.name: texts[path] for path in paths if is_template(path)})

    @property
    def ram_modules(self) -> list[str]:
        return [Path(name).stem for name in self.templates]

    @property
    def read_templates(self) -> list[str]:
        """Yosys's commands that declare the templates as black boxes."""
        return [f"read_verilog -lib {name}" for name in self.templates]


@dataclass(frozen=True)
class Flow:
    library: Library
    clock_gate: str | None  # the Verilog of the gate, or None for no gating
    is_plain: bool = False
    rams: str = ""  # Verilog that takes the place of RAM templates
    macros: Sequence[Library] = ()

    @property
    def liberty_files(self) -> dict[str, str]:
        return {"cells.lib": self.library.text} | {f"macros{i}.lib": each.text for i, each in enumerate(self.macros)}


def read_black_boxes(design: Design, flow: Flow) -> list[str]:
    """The commands that declare what a netlist is made of."""
    return [*(f"read_liberty -lib {name}" for name in flow.liberty_files), *design.read_templates]


def map_design(yosys: Yosys, design: Design, flow: Flow, folder: Path) -> None:
    """Leaves netlist.v and netlist.json in the folder, and logic.v: the same cells, flat, with RAMs' pins as ports."""
    # `opt_hier` takes a port that is left out, but not one that is named and empty.
    sources = {name: _UNCONNECTED_PORT.sub("", text) for name, text in design.logic.items()} | {"rams.v": flow.rams}
    commands = [
        *read_black_boxes(design, flow),
        f"read_verilog {' '.join(sources)}",
        f"synth {'-flatten' if flow.is_plain else '-hieropt'} -noabc -top {design.top}",
        # Name flip-flops after their registers, so that a path can be found in the BSV.
        "rename -wire -suffix _reg t:$_*DFF*",
        *(_gating(flow) if flow.clock_gate else []),
        *_to_cells(flow),
        f"hierarchy -check -purge_lib -top {design.top}",
        "opt_clean -purge",
        "check -assert",
        "write_verilog -noattr netlist.v",
        "write_json netlist.json",
        "tee -o report stat -liberty cells.lib",
        # A template's own pins have the widths of its default parameters, so each shape needs a black box of its own.
        *(f"read_verilog -overwrite {name}" for name in design.templates),
        f"hierarchy -top {design.top}",
        *(f"blackbox A:src={name}:*" for name in design.templates),
        "flatten -noscopeinfo",
        "expose -evert t:$paramod*",
        "splitnets",
        "opt_clean -purge",
        "write_verilog -noattr -simple-lhs logic.v",
    ]
    files = {"clock_gate.v": flow.clock_gate or "", "abc.constraints": _constraints(flow.library)}
    yosys.run(commands, {**flow.liberty_files, **design.templates, **sources, **files}, folder)


def _gating(flow: Flow) -> list[str]:
    # A reset that overrides the enable keeps a register from being gated. Here it becomes part of the enable.
    resets_as_enables = ["dfflegalize -cell $_SDFFCE_P??P_ x t:$_SDFFE_*", "opt_merge", "opt_clean"]
    least = _PLAIN_LEAST_GATED if flow.is_plain else _LEAST_GATED
    pins = f"{clock_gate.ENABLE}:{clock_gate.CLOCK}:{clock_gate.GATED}"
    return [
        *([] if flow.is_plain else resets_as_enables),
        "read_verilog clock_gate.v",
        f"clockgate -min_net_size {least} -pos {clock_gate.MODULE} {pins}",
        f"rename -enumerate -pattern clock_gate_% t:{clock_gate.MODULE}",
    ]


def _to_cells(flow: Flow) -> list[str]:
    barred = [f"-dont_use {cell.name}" for cell in flow.library.cells.values() if cell.is_barred]
    cells = " ".join(["-liberty cells.lib", *barred])
    script = (_PLAIN_ABC if flow.is_plain else _ABC).replace("; ", ";").replace(" ", ",")
    return [f"dfflibmap {cells}", f"abc {cells} {'' if flow.is_plain else '-constr abc.constraints'} -script +{script}"]


def _constraints(library: Library) -> str:
    load = _OUTPUT_LOAD * max(library.smallest(NAND2).inputs.values()) * library.femtofarads
    return f"set_driving_cell {library.smallest(BUFFER).name}\nset_load {load:g}\n"
