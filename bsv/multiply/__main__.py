"""Write a multiplier's Verilog, check it against Python's arithmetic, and report its cycles, gates and delay."""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from bsv.generate.verilog import write

from . import check, proof
from .cost import FAILURES, Cost, cost
from .design import KINDS, Design, MultiplierError
from .verilog import BSV, generate

_MOST_CASES = 100_000


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m bsv.multiply", description=__doc__)
    option = parser.add_argument
    option("--kind", help=f"{', '.join(KINDS)} (make's KIND)")
    option("--width", type=int, metavar="BITS", help="of each operand (make's WIDTH)")
    option("--polynomials", action="store_true", help="multiply polynomials over GF(2), not unsigned integers")
    option("--stages", type=int, default=1, metavar="N", help="pipeline it, with every wide adder in N stages")
    option("--digit", type=int, metavar="BITS", help="make it digit-serial, with digits of this size")
    option("--word", type=int, metavar="BITS", help="what Karatsuba and Toom-Cook evaluate and interpolate in a cycle")
    option("--cases", type=int, default=20, metavar="N", help="random pairs of operands, beside the corners")
    option("--seed", type=int, default=0, help="of those pairs")
    option("--liberty", type=Path, metavar="FILE", help="map to these cells, not Debian's osu018")
    option("--no-cost", action="store_true", help="leave out gates and delay")
    option("--output", type=Path, default=BSV.parent / "build/multipliers", metavar="FOLDER", help="for the Verilog")
    option("--json", action="store_true", help="report in JSON")
    return parser


def _lines(file: Path, pairs: int, proved: bool, cycles: int, measured: Cost | None) -> dict[str, str]:
    lines = {"Verilog": str(file), "Check": f"{pairs} corner and random products are right"}
    if proved:
        lines["Proof"] = "every product is right, and a planted fault is found"
    lines["Cycles"] = f"{cycles:,}"
    if measured:
        lines["Gates"] = f"{measured.gates:,} GE on {measured.cells}"
        lines["Delay"] = f"{measured.delay_ns:.2f} ns a cycle, {cycles * measured.delay_ns:,.0f} ns a product"
    return lines


def _report(options: argparse.Namespace) -> str:
    if options.kind is None or options.width is None:
        raise MultiplierError(
            f"give a kind ({', '.join(KINDS)}) and a width, as in: make multiplier KIND=toom3 WIDTH=256"
        )
    if not 0 <= options.cases <= _MOST_CASES:
        raise MultiplierError(f"there must be from 0 to {_MOST_CASES} random cases, not {options.cases}")
    design = Design(options.kind, options.width, options.polynomials, options.stages, options.digit, options.word)
    verilog = generate(design)
    pairs = check.corner_pairs(design) + check.random_pairs(design, options.cases, options.seed)
    cycles = check.check(design, verilog, pairs)
    if proved := design.width <= proof.WIDEST_PROVED:
        proof.prove(design, verilog)
    file = options.output / f"{design.name}.v"
    write(file, verilog)
    measured = None if options.no_cost else cost(design, verilog, options.liberty)
    if options.json:
        facts = {"module": design.name, "verilog": str(file), "checked": len(pairs), "proved": proved, "cycles": cycles}
        return json.dumps(facts | (asdict(measured) if measured else {}), indent=2)
    return "\n".join(f"{name:8} {text}" for name, text in _lines(file, len(pairs), proved, cycles, measured).items())


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        print(_report(_parser().parse_args(arguments)))
    except FAILURES as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
