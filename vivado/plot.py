"""Draw time against area for our core and the published designs, from the JSON of `make bench` and `make area`.

Time is in cycles, because no frequency of ours on the ZCU102 has been measured.
"""

import argparse
import json
import sys
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from math import isclose
from pathlib import Path
from typing import Any, NamedTuple

_PUBLISHED = tomllib.loads(Path(__file__).with_name("published.toml").read_text(encoding="utf-8"))
_PANELS = {
    "saber": "Saber: keygen + encaps + decaps",
    "dilithium3": "Dilithium3: keygen + one attempt + verify",
    "ml-kem-768": "ML-KEM-768: keygen + encaps + decaps",
}
_COLOURS = {True: "tab:red", False: "dimgray"}  # by whether it is ours


class Point(NamedTuple):
    name: str
    luts: int
    cycles: int
    ours: bool = False


Measured = tuple[Mapping[str, Any], Mapping[str, Any]]  # one build's benchmark and area


def points(scheme: str, builds: Sequence[Measured]) -> Iterator[Point]:
    """Each of our builds that runs the scheme, then each published design that does."""
    measured = [(*each, [row for row in each[0]["operations"] if row["scheme"] == scheme]) for each in builds]
    if not any(rows for *_, rows in measured):
        raise ValueError(f"the benchmarks have no figures for {scheme}")
    for bench, area, rows in filter(lambda each: each[2], measured):
        luts = area["units"][f"sabrium_{bench['build']}"]["luts"]
        cycles, sustained = (sum(row.get(name) or 0 for row in rows) for name in ("cycles", "sustained_cycles"))
        # Several cores take less time for each job than one core does.
        overlaps = 0 < sustained < cycles
        yield Point(bench["build"] + " (sustained)" * overlaps, luts, sustained if overlaps else cycles, ours=True)
    if paper := max(sum(row["paper_cycles"] or 0 for row in rows) for *_, rows in measured):
        yield Point(**_PUBLISHED["paper"], cycles=paper)
    for design in _PUBLISHED["others"]:
        if scheme in design["cycles"]:
            yield Point(design["name"], design["luts"], sum(design["cycles"][scheme]))


def labels(shown: Sequence[Point]) -> Iterator[Point]:
    """Builds that all but coincide share one label, at the smallest."""
    left = sorted(shown, key=lambda point: point.luts)
    while left:
        first = left[0]
        near = [point for point in left if point is first or (first.ours and point.ours and _are_near(first, point))]
        left = [point for point in left if point not in near]
        yield first._replace(name="\n".join(point.name for point in near))


def _are_near(first: Point, second: Point) -> bool:
    return isclose(first.luts, second.luts, rel_tol=0.15) and isclose(first.cycles, second.cycles, rel_tol=0.05)


def _draw(panels: Mapping[str, Sequence[Point]], target: Path) -> None:
    from matplotlib import pyplot

    # Text stays text, and the same figures give the same file.
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "sabrium", "font.size": 9})
    figure, all_axes = pyplot.subplots(1, len(panels), figsize=(13, 4.6), layout="constrained")
    for axes, (title, shown) in zip(all_axes, panels.items(), strict=True):
        for point in shown:
            axes.plot(point.luts / 1000, point.cycles / 1000, "o", color=_COLOURS[point.ours], markersize=5)
        for point in labels(shown):
            position, colour = (point.luts / 1000, point.cycles / 1000), _COLOURS[point.ours]
            # Ours are the lowest around them, so there is room below.
            offset, side = ((0, -12), "center") if point.ours else ((6, -2), "left")
            offset, side = ((-6, -14), "right") if "\n" in point.name else (offset, side)
            axes.annotate(point.name, position, offset, textcoords="offset points", ha=side, color=colour, fontsize=8)
        axes.set(
            title=title, xlabel="thousand LUTs (ours, in red, by Yosys; others by Vivado)", ylabel="thousand cycles"
        )
        axes.set(
            xlim=(0, 1.2 * max(point.luts for point in shown) / 1000),
            ylim=(0, 1.1 * max(point.cycles for point in shown) / 1000),
        )
        axes.grid(alpha=0.3)
    figure.savefig(target, metadata={"Date": None})


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m vivado.plot", description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", metavar="BENCH AREA", help="for each build, those two files")
    parser.add_argument("-o", "--output", type=Path, default=Path("docs/results/time-area.svg"))
    options = parser.parse_args(arguments)
    if len(options.files) % 2:
        parser.error("give two files for each build: the benchmark's JSON, then the area's")
    try:
        contents = [json.loads(path.read_bytes()) for path in options.files]
        builds = list(zip(contents[::2], contents[1::2], strict=True))
        _draw({title: list(points(scheme, builds)) for scheme, title in _PANELS.items()}, options.output)
    except ModuleNotFoundError:
        parser.error("this needs matplotlib: pip install matplotlib")
    except KeyError as error:
        parser.error(f"the files have no {error}; give the benchmark's JSON, then the area's")
    except (OSError, ValueError) as error:
        parser.error(str(error))
    return 0


if __name__ == "__main__":
    sys.exit(main())
