"""The table of docs/results/saber-prime.md follows from its formulas, and its bounds are below the prime's limit."""

import math
from pathlib import Path

import pytest

from sabrium_compiler import isa

PAGE = Path(__file__).resolve().parents[2] / "docs/results/saber-prime.md"
LIMIT = (isa.MACHINE.q - 1) // 2
VARIANCE = sum((2**bit / 2) ** 2 for bit in range(13))


def column(name):
    rows = [line.split("|")[2:-1] for line in PAGE.read_text(encoding="utf-8").splitlines() if line.startswith("| ")]
    columns = {cells[0].strip(): [cell.strip() for cell in cells[1:]] for cells in zip(*rows, strict=True)}
    return columns[name]


@pytest.mark.parametrize(("name", "rank", "mu"), [("LightSaber", 2, 10), ("Saber", 3, 8), ("FireSaber", 4, 6)])
def test_the_stated_figures(name, rank, mu):
    terms, largest = 256 * rank, mu // 2
    one_wrong = 2 * math.exp(-((LIMIT - terms * largest / 2) ** 2) / (2 * VARIANCE * terms * largest**2))
    assert 512 * terms * largest <= LIMIT
    assert column(name) == [
        f"{terms:,}",
        f"{largest}",
        f"{512 * terms * largest:,}",
        f"{4096 * terms * largest:,}",
        f"2^{math.ceil(math.log2(one_wrong))}",
        f"2^{math.ceil(math.log2(terms * one_wrong))}",
        f"{math.floor(LIMIT / math.sqrt(VARIANCE * terms * mu / 4))}",
    ]
