"""Measure the qTESLA example on the RTL, on its authors' known answers: `python -m verif.qtesla FOLDER`."""

import argparse
import functools
import re
import statistics
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import sabrium
from sabrium_compiler import PROGRAMS_FOLDER, Image, assemble

from .kat import CtrDrbg

NAMES = {1: "I", 2: "III-size", 3: "III-speed"}
_ANSWERS = 10

Answer = dict[str, bytes]


@functools.cache
def image(operation: str, number: int) -> Image:
    path = PROGRAMS_FOLDER / f"examples/qtesla/{operation}.sasm"
    return assemble(path, {"SET": number}, target="agile", strict=True)


def known_answers(folder: Path, number: int) -> Iterator[Answer]:
    """Each record of a set's file, with the random bytes that the reference drew for it."""
    for text in (folder / f"qTesla-{NAMES[number]}.rsp").read_text(encoding="utf-8-sig").split("count")[1:]:
        record = {name: bytes.fromhex(value) for name, value in re.findall(r"(?m)^(seed|msg|pk|sk|sm) = (\w+)", text)}
        drbg = CtrDrbg(record["seed"])
        yield record | {"seed": drbg.draw(32), "r": drbg.draw(32), "signature": record["sm"][: -len(record["msg"])]}


def _cycles(core: sabrium.Core, operation: str, number: int, known: Answer) -> int:
    inputs = {
        "keygen": {"seed": known["seed"]},
        "sign": {"sk": known["sk"], "seed": known["r"]},
        "verify": {"pk": known["pk"], "signature": known["signature"]},
    }[operation]
    outputs = core.run(image(operation, number), inputs, message=None if operation == "keygen" else known["msg"])
    if wrong := [name for name, value in outputs.items() if value != known[name]]:
        raise sabrium.Error(f"qTESLA-{NAMES[number]}'s {wrong[0]} is not the known answer")
    assert core.last_run.cycles is not None
    return core.last_run.cycles


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m verif.qtesla", description=__doc__)
    parser.add_argument("folder", type=Path, help="holds qTesla-I.rsp, qTesla-III-size.rsp and qTesla-III-speed.rsp")
    folder = parser.parse_args(arguments).folder
    try:
        with sabrium.open("verilator", "agile") as core:
            for number, name in NAMES.items():
                answers = list(known_answers(folder, number))[:_ANSWERS]
                for operation, cases in (("keygen", answers), ("sign", answers), ("verify", answers[:1])):
                    mean = statistics.mean(_cycles(core, operation, number, known) for known in cases)
                    print(f"qTESLA-{name} {operation}: {mean:,.0f} cycles, the mean of {len(cases)}", flush=True)
    except (OSError, statistics.StatisticsError, sabrium.Error) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
