"""Check and measure the multipliers at the widths of Imran's thesis, print a table, and plot area against time."""

import argparse
import sys
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

from . import check
from .cost import FAILURES, cost
from .design import KINDS, Design
from .plot import Point, draw
from .verilog import BSV, generate

# Those of NIST's prime and binary curves, and 1,024.
INTEGER_WIDTHS = (192, 224, 256, 384, 521, 1024)
POLYNOMIAL_WIDTHS = (163, 233, 283, 409, 571)
WIDTHS = sorted(INTEGER_WIDTHS + POLYNOMIAL_WIDTHS)
# Mapping takes long, so only the shortest of each algebra are also pipelined.
_PIPELINED_WIDTHS = (163, 192)
_DIGITS = {521: (32,), 571: (32,), 1024: (64,)}
_RANDOM_CASES = 4
_MANUALS_PLOT, _OWN_PLOT = "docs/results/multipliers.svg", "build/multipliers/sweep.svg"


def designs(width: int) -> Iterator[Design]:
    polynomials = width in POLYNOMIAL_WIDTHS
    for kind in KINDS:
        if not (polynomials and kind == "booth"):
            for stages in (1, 2) if width in _PIPELINED_WIDTHS else (1,):
                yield Design(kind, width, polynomials, stages)
    for digit in _DIGITS.get(width, ()):
        yield Design("schoolbook", width, polynomials, digit=digit)


def _measure(design: Design) -> Point:
    print(f"Checking and mapping {design.name}", file=sys.stderr)
    verilog = generate(design)
    cycles = check.check(design, verilog, check.corner_pairs(design) + check.random_pairs(design, _RANDOM_CASES, 0))
    measured = cost(design, verilog)
    return Point(design, cycles, measured.gates, measured.delay_ns)


def table(points: Iterable[Point]) -> str:
    """One row for each width and style, and in each cell: kGE, cycles and nanoseconds a cycle."""
    rows: dict[str, dict[str, str]] = {}
    for design, cycles, gates, delay_ns in points:
        heading = [f"{design.width:,}", "polynomials" if design.polynomials else "integers"]
        heading += [f"{design.stages} stages"] * (design.stages > 1) + [f"digit {design.digit}"] * bool(design.digit)
        rows.setdefault(", ".join(heading), {})[design.kind] = f"{gates / 1000:.1f} / {cycles:,} / {delay_ns:.1f}"
    lines = [["Bits", *(f"`{kind}`" for kind in KINDS)]]
    lines += [[heading, *(cells.get(kind, "") for kind in KINDS)] for heading, cells in rows.items()]
    head, *body = (f"| {' | '.join(line)} |" for line in lines)
    return "\n".join([head, "|---" * (len(KINDS) + 1) + "|", *body])


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m bsv.multiply.sweep", description=__doc__)
    parser.add_argument("widths", type=int, nargs="*", default=WIDTHS, metavar="WIDTH", help="only these")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help=f"by default {_MANUALS_PLOT}, or for some widths {_OWN_PLOT}"
    )
    options = parser.parse_args(arguments)
    if not set(options.widths) <= set(WIDTHS):
        parser.error(f"the sweep's widths are {', '.join(map(str, WIDTHS))}; `make multiplier` takes any other")
    if find_spec("matplotlib") is None:
        parser.error("this needs matplotlib: pip install matplotlib")
    try:
        points = [_measure(design) for width in sorted(set(options.widths)) for design in designs(width)]
        print(table(sorted(points, key=lambda point: point.design.polynomials)))
        output = options.output or BSV.parent / (_MANUALS_PLOT if set(options.widths) == set(WIDTHS) else _OWN_PLOT)
        output.parent.mkdir(parents=True, exist_ok=True)
        draw(points, output)
        print(f"The plot is {output}", file=sys.stderr)
    except FAILURES as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
