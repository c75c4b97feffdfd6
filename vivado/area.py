"""Measure LUTs, flip-flops, DSPs, BRAMs and logic depth with Yosys, for the whole core and each unit (`make area`).

Exits with 1 if the whole core is over a limit, and with 2 if it could not be measured.
"""

import argparse
import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

from bsv.generate.verilog import BSV, discrepancies
from sabrium_compiler import Target
from vivado.hierarchy import Hierarchy
from vivado.yosys import Yosys, YosysError, find_yosys

_ROOT = Path(__file__).resolve().parents[1]
_WORK = _ROOT / "build/area"
_JOBS = 2
_AREAS = {"luts": "LUTs", "flip_flops": "flip-flops", "dsps": "DSPs", "brams": "BRAMs"}
_HEADINGS = _AREAS | {"depth_ns": "depth (ns)"}

Measurement = dict[str, Any]


def unit_rows(hierarchy: Hierarchy, top: str) -> Iterator[tuple[str, str]]:
    """The name and indented label of each unit that is synthesised."""
    yield top, top
    for part, count in hierarchy.parts(top)[0].items():
        yield part, _label(part, 1, count)
        for leaf, instances in hierarchy.children(part).items():
            yield leaf, _label(leaf, 2, instances)


def remainder(hierarchy: Hierarchy, top: str, units: Mapping[str, Measurement]) -> Measurement:
    """What the whole has beyond its parts."""
    parts, joining = hierarchy.parts(top)
    areas = {name: units[top][name] - sum(n * units[part][name] for part, n in parts.items()) for name in _AREAS}
    return areas | {"modules": joining}


def _label(module: str, level: int, count: int) -> str:
    return "  " * level + module + (f" x{count}" if count > 1 else "")


@dataclass(frozen=True)
class Comparison:
    measured: float
    limit: float | None
    goal: float | None

    @property
    def over_limit(self) -> bool:
        return self.limit is not None and self.measured > self.limit


def compare(whole: Mapping[str, float], build: str) -> dict[str, Comparison]:
    limits, goals = Target.named(build).area_limits, Target.named(build).area_goals
    return {name: Comparison(whole[name], limits.get(name), goals.get(name)) for name in _HEADINGS}


def _measure(yosys: Yosys, hierarchy: Hierarchy, modules: Sequence[str]) -> dict[str, Measurement]:
    pool = ThreadPoolExecutor(_JOBS)
    try:
        jobs = {}
        for module in modules:
            arguments = module, hierarchy.sources(module), _WORK / module
            jobs[module] = pool.submit(yosys.area, *arguments), pool.submit(yosys.depth, *arguments)
        results = {}
        for number, (module, (area, depth)) in enumerate(jobs.items(), 1):
            print(f"Synthesising {module} ({number} of {len(jobs)})", file=sys.stderr)
            results[module] = asdict(area.result()) | asdict(depth.result()) | {"holds": hierarchy.children(module)}
        return results
    finally:
        pool.shutdown(cancel_futures=True)


def _figure(name: str, value: float | None) -> str:
    return "" if value is None else f"{value:.2f}" if name == "depth_ns" else f"{value:,g}"


def _distance(name: str, measured: float, bound: float | None) -> str:
    if bound is None:
        return ""
    if measured == bound:
        return "met"
    return f"{_figure(name, abs(measured - bound))} {'over' if measured > bound else 'under'}"


def _table(first: str, *figures: str) -> Table:
    return Table(Column(first, overflow="fold"), *(Column(name, justify="right") for name in figures), box=box.SIMPLE)


def _show(
    rows: Sequence[tuple[str, str]],
    units: Mapping[str, Measurement],
    rest: Measurement | None,
    whole: Mapping[str, Comparison],
) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    table = _table("unit", *_HEADINGS.values())
    for module, label in rows:
        table.add_row(label, *(_figure(name, units[module][name]) for name in _HEADINGS))
    if rest:
        table.add_row("  the rest, by difference", *(_figure(name, rest[name]) for name in _AREAS))
    console.print(table)
    if rest:
        console.print("A row is one instance, with the units below it, synthesised flat on its own.")
        console.print(f"The rest is the whole less those units: the own logic of {', '.join(rest['modules'])}.\n")
    console.print("Worst paths (logic only, without routing):")
    for module, unit in units.items():
        if unit["start"]:
            console.print(f"  {module}: {unit['start']} -> {unit['end']}", soft_wrap=True)
    if whole:
        table = _table("whole core", "measured", "limit", "", "goal", "")
        for name, row in whole.items():
            cells = [_figure(name, row.measured)]
            for bound in (row.limit, row.goal):
                cells += [_figure(name, bound), _distance(name, row.measured, bound)]
            table.add_row(_HEADINGS[name], *cells, style="red" if row.over_limit else None)
        console.print(table)
    console.print(f"Each unit's full path is in {_WORK}/UNIT/depth/report", soft_wrap=True)


def _parse(arguments: Sequence[str] | None) -> tuple[argparse.Namespace, Hierarchy]:
    parser = argparse.ArgumentParser(prog="python -m vivado.area", description=__doc__)
    parser.add_argument("--build", choices=Target.all(), default=Target.default().name)
    only = parser.add_mutually_exclusive_group()
    only.add_argument("--whole", action="store_true", help="measure only the whole core")
    only.add_argument("--module", metavar="NAME", help="measure only this module")
    parser.add_argument("--verilog", type=Path, metavar="FOLDER", help="read this folder instead of bsv/generated")
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
    options = parser.parse_args(arguments)
    folder = options.verilog or BSV / "generated"
    hierarchy, module = Hierarchy(folder), options.module or f"sabrium_{options.build}"
    if module not in hierarchy.units:
        parser.error(f"{folder} has no module {module}; it has {', '.join(hierarchy.units) or 'no Verilog'}")
    return options, hierarchy


def main(arguments: Sequence[str] | None = None) -> int:
    options, hierarchy = _parse(arguments)
    if options.verilog is None and discrepancies():
        print("warning: bsv/generated is older than the BSV; `make rtl` renews it", file=sys.stderr)
    top = f"sabrium_{options.build}"
    only = top if options.whole else options.module
    try:
        rows = [(only, only)] if only else list(unit_rows(hierarchy, top))
        yosys = find_yosys()
        units = _measure(yosys, hierarchy, list(dict(rows)))
    except YosysError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    whole = compare(units[top], options.build) if top in units else {}
    rest = None if only else remainder(hierarchy, top, units)
    if options.json:
        comparisons = {name: asdict(row) for name, row in whole.items()}
        print(
            json.dumps(
                {"yosys": yosys.version, "units": units, "rest_by_difference": rest, "whole": comparisons}, indent=2
            )
        )
    else:
        print(f"Yosys {yosys.version}: area for UltraScale+, depth for the 7 series")
        _show(rows, units, rest, whole)
    if exceeded := [_HEADINGS[name] for name, row in whole.items() if row.over_limit]:
        print(f"error: {top} is over its limit in {', '.join(exceeded)}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
