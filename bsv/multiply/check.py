"""Compare a multiplier's Verilog, under Icarus, with Python's arithmetic."""

import itertools
import random
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .design import Design, MultiplierError

Pair = tuple[int, int]

_BENCH = Path(__file__).with_name("bench.v")


def corner_pairs(design: Design) -> list[Pair]:
    ones, top = 2**design.width - 1, 2 ** (design.width - 1)
    # Alternating bits give Booth's digits 1, and -1 or -2.
    values = [1, top, ones // 3, ones ^ ones // 3, ones]
    pairs = [(0, ones), (ones, 0), *itertools.product(values, repeat=2)]
    piece = design.limb if design.ways > 1 else design.digit_bits
    every_other = sum(1 << bit for bit in range(design.width) if bit // piece % 2 == 0)
    pairs += itertools.product([every_other, ones ^ every_other], repeat=2)
    # Products just under and over a power of two, whose last carry runs through half of their bits.
    for a in (top | ones // 7, ones ^ ones // 11):
        b = (top * top - 1) // a
        pairs += [(a, b), (a, b + 1)]
    return list(dict.fromkeys(pairs))


def random_pairs(design: Design, count: int, seed: int) -> list[Pair]:
    source = random.Random(seed)
    return [(source.getrandbits(design.width), source.getrandbits(design.width)) for _ in range(count)]


def _run(command: Sequence[str], folder: Path) -> str:
    if shutil.which(command[0]) is None:
        raise MultiplierError(f"the check needs Icarus Verilog, and {command[0]} is not on the PATH")
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        raise MultiplierError(f"{command[0]} failed:\n{run.stderr or run.stdout}")
    return run.stdout


def patience(design: Design) -> int:
    """More cycles than a product can take."""
    digits = -(-design.width // design.digit_bits)
    return (digits if design.ways == 1 else digits * digits) * (4 * design.limb + 10 * design.stages + 40)


def _simulate(design: Design, verilog: str, pairs: Sequence[Pair]) -> list[list[str]]:
    parameters = {"WIDTH": design.width, "CASES": len(pairs), "PATIENCE": patience(design)}
    options = [f"-Pbench.{name}={value}" for name, value in parameters.items()]
    options += ["-DBSV_NO_INITIAL_BLOCKS", f"-DMULTIPLIER={design.name}"]
    with tempfile.TemporaryDirectory(prefix="sabrium-multiplier-") as name:
        folder = Path(name)
        (folder / "multiplier.v").write_text(verilog, encoding="utf-8")
        (folder / "operands.hex").write_text("".join(f"{a:x} {b:x}\n" for a, b in pairs), encoding="utf-8")
        _run(["iverilog", *options, "-o", "bench", str(_BENCH), "multiplier.v"], folder)
        return [line.split() for line in _run(["vvp", "-n", "bench"], folder).splitlines()]


def check(design: Design, verilog: str, pairs: Sequence[Pair]) -> int:
    """The cycles from a start until its product is ready, which must be the same for every pair."""
    results = _simulate(design, verilog, pairs)
    for (a, b), (product, _) in zip(pairs, results, strict=False):
        if product != (wanted := f"{design.product(a, b):0{len(product)}x}"):
            raise MultiplierError(f"{design.name} is wrong: {a:#x} times {b:#x} is 0x{wanted}, not 0x{product}")
    if len(results) != len(pairs):
        a, b = pairs[len(results)]
        raise MultiplierError(f"{design.name} gave no product of {a:#x} and {b:#x} in {patience(design)} cycles")
    fewest, *others = sorted({int(cycles) for _, cycles in results})
    if others:
        raise MultiplierError(f"{design.name} takes from {fewest} to {others[-1]} cycles, depending on its operands")
    return fewest
