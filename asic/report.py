"""Gather the flow's figures, and show them."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Column, Table

from vivado.yosys import Yosys

from . import rams
from .census import Census, Json, Unit
from .liberty import NAND2
from .mapping import Design, Flow, map_design
from .timing import REPORT, OpenSta

LIMITED = {"kge": "kGE", "data_bytes": "bytes of data RAM"}


def measure(yosys: Yosys, opensta: OpenSta, design: Design, flow: Flow, folder: Path) -> Json:
    map_design(yosys, design, flow, folder)
    census = Census(folder / "netlist.json", design, flow)
    shapes = rams.shapes(yosys, design.templates, census.rams, folder / "rams")
    units = {name: asdict(unit) for name, unit in census.units.items()}
    whole = {key: sum(unit[key] for unit in units.values()) for key in asdict(Unit()) if key != "instances"}
    macro_areas = {name: cell.area for library in flow.macros for name, cell in library.cells.items()}
    nand = flow.library.smallest(NAND2)
    return {
        "top": design.top,
        "yosys": yosys.version,
        "opensta": opensta.version,
        "library": {"name": flow.library.name, "gate": nand.name, "gate_area": nand.area},
        "netlist": str(folder / "netlist.v"),
        **whole,
        "gated_share": whole["gated_flip_flops"] / max(whole["flip_flops"], 1),
        "critical_path": asdict(opensta.critical_path(design.top, flow.liberty_files, folder)),
        "units": units,
        "cells": dict(sorted(census.cells.items())),
        "rams": {name: asdict(shape) for name, shape in shapes.items()},
        "ram_bits": rams.total_bits(shapes.values()),
        "data_bytes": rams.data_bytes(shapes),
        "macros": {name: {"instances": count, "area": macro_areas[name]} for name, count in census.macros.items()},
    }


def show(report: Json) -> None:
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    library, path, netlist = report["library"], report["critical_path"], Path(report["netlist"])
    console.print(f"{report['top']} on {library['name']}, by Yosys {report['yosys']} and OpenSTA {report['opensta']}")
    console.print(_units(report), soft_wrap=False)
    console.print(f"A gate equivalent is the area of {library['gate']}. A row leaves out the units within it.\n")
    console.print(f"Critical path: {path['ns']:.2f} ns, without wires, a clock tree or a RAM template's own delays")
    console.print(f"  from {path['start']}\n  to {path['end']}")
    console.print(_rams(report["rams"]), soft_wrap=False)
    console.print(
        f"{len(report['rams'])} RAMs hold {report['ram_bits']:,} bits. "
        f"Without the program memory they hold {report['data_bytes']:,} bytes."
    )
    for name, macro in report["macros"].items():
        console.print(f"Macro {name}: {macro['instances']}, each of area {macro['area']:,g}, not counted as gates")
    console.print(f"\nThe netlist is {netlist}, and the whole path is in {REPORT} beside it.")
    for name, limit in report["limits"].items():
        verdict = "OVER" if report[name] > limit else "within"
        console.print(f"{round(report[name], 2):,} {LIMITED[name]}: {verdict} the limit of {limit:,}")


def _table(first: str, *figures: str) -> Table:
    return Table(Column(first, overflow="fold"), *(Column(name, justify="right") for name in figures), box=box.SIMPLE)


def _units(report: Json) -> Table:
    table = _table("unit", "kGE", "flip-flops", "gated", "clock gates")
    units = sorted(report["units"].items(), key=lambda item: -item[1]["kge"])
    rows = [(name + (f" x{unit['instances']}" if unit["instances"] > 1 else ""), unit) for name, unit in units]
    for label, unit in [*rows, ("whole core", report)]:
        share = f"{unit['gated_flip_flops'] / unit['flip_flops']:.1%}" if unit["flip_flops"] else ""
        table.add_row(label, f"{unit['kge']:.1f}", f"{unit['flip_flops']:,}", share, f"{unit['clock_gates']:,}")
    return table


def _rams(shapes: Mapping[str, Json]) -> Table:
    alike = defaultdict[tuple[str, ...], int](int)
    for name, shape in shapes.items():
        figures = f"{shape['words']:,} x {shape['bits']}", shape["ports"], str(shape["write_enables"])
        alike[re.sub(r"(_\d+)+$", "_*", name), *figures] += 1
    table = _table("RAM", "count", "words x bits", "ports", "enables")
    for (pattern, *columns), count in alike.items():
        table.add_row(pattern, str(count), *columns)
    return table
