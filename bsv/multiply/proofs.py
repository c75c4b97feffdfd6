"""Prove every kind of multiplier at small widths: plain, pipelined, digit-serial, and both."""

import argparse
import itertools
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress

from .cost import FAILURES
from .design import KINDS, Design, MultiplierError
from .proof import WIDEST_PROVED, prove
from .verilog import generate


def designs(width: int) -> Iterator[Design]:
    """Those that can be built at this width."""
    for (kind, ways), polynomials, stages in itertools.product(KINDS.items(), (False, True), (1, 2)):
        # The shortest digit whose limbs have a bit for each stage.
        for digit in (None, ways + 1):
            with suppress(MultiplierError):
                yield Design(kind, width, polynomials, stages, digit)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m bsv.multiply.proofs", description=__doc__)
    parser.add_argument("widths", type=int, nargs="*", default=[7], metavar="WIDTH", help="by default, 7")
    widths = parser.parse_args(arguments).widths
    if not all(1 <= width <= WIDEST_PROVED for width in widths):
        parser.error(f"only widths from 1 to {WIDEST_PROVED} bits can be proved")
    chosen = [design for width in widths for design in designs(width)]
    try:
        for design in chosen:
            print(f"{design.name}: proved, in {prove(design, generate(design))} cycles", flush=True)
    except FAILURES as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    print(f"{len(chosen)} proofs hold, and fail with a fault planted")
    return 0


if __name__ == "__main__":
    sys.exit(main())
