"""Draw time against area for our core and the published designs, from the JSON of `make bench` and `make area`.

Time is in cycles, because no frequency of ours on the ZCU102 has been measured.
"""

import argparse
import json
import sys
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

_PUBLISHED = tomllib.loads(Path(__file__).with_name("published.toml").read_text(encoding="utf-8"))
_PANELS = {
    "saber": "Saber: keygen + encaps + decaps",
    "dilithium3": "Dilithium3: keygen + one attempt + verify",
    "ml-kem-768": "ML-KEM-768: keygen + encaps + decaps",
}


class Point(NamedTuple):
    name: str
    luts: int
    cycles: int
    ours: bool = False


Measured = tuple[Mapping[str, Any], Mapping[str, Any]]  # one build's benchmark and area


def points(scheme: str, builds: Sequence[Measured]) -> Iterator[Point]:
    """Ours first, then each published design that runs the scheme."""
    for bench, area in builds:
        rows = [row for row in bench["operations"] if row["scheme"] == scheme]
        if not rows:
            raise ValueError(f"the benchmark has no figures for {scheme}")
        luts = area["units"][f"sabrium_{bench['build']}"]["luts"]
        yield Point(f"Sabrium {bench['build']}", luts, sum(row["cycles"] for row in rows), ours=True)
    if all(row["paper_cycles"] for row in rows):
        yield Point(**_PUBLISHED["paper"], cycles=sum(row["paper_cycles"] for row in rows))
    for design in _PUBLISHED["others"]:
        if scheme in design["cycles"]:
            yield Point(design["name"], design["luts"], sum(design["cycles"][scheme]))


def _draw(panels: Mapping[str, Sequence[Point]], target: Path) -> None:
    from matplotlib import pyplot

    # Text stays text, and the same figures give the same file.
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "sabrium", "font.size": 9})
    figure, all_axes = pyplot.subplots(1, len(panels), figsize=(12, 3.8), layout="constrained")
    for axes, (title, shown) in zip(all_axes, panels.items(), strict=True):
        for point in shown:
            position = point.luts / 1000, point.cycles / 1000
            axes.plot(*position, "o", color="tab:red" if point.ours else "tab:gray")
            # Ours are the lowest around them, so there is room below.
            offset, side = ((0, -14), "center") if point.ours or point.luts > 45_000 else ((7, -3), "left")
            axes.annotate(point.name, position, offset, textcoords="offset points", ha=side)
        axes.set(title=title, xlabel="thousand LUTs (ours by Yosys, theirs by Vivado)", ylabel="thousand cycles")
        axes.set(xlim=(0, 64), ylim=(0, 1.1 * max(point.cycles for point in shown) / 1000))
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
