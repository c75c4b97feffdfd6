"""Saber's products on each prime: the manual's tables follow from its formulas, and the worst case runs on the RTL."""

import math
from pathlib import Path

import pytest

from sabrium_compiler import Target, assemble
from sabrium_compiler.model._ring import pack_fields, unpack_fields

PAGE = Path(__file__).resolve().parents[2] / "docs/results/saber-prime.md"
DILITHIUM_Q, Q24, Q25 = 2**23 - 2**13 + 1, 2**24 - 2**14 + 1, 2**25 - 2**14 + 1
VARIANCE = sum((2**bit / 2) ** 2 for bit in range(13))

each_set = pytest.mark.parametrize(
    ("name", "level", "rank", "mu"), [("LightSaber", 1, 2, 10), ("Saber", 3, 3, 8), ("FireSaber", 5, 4, 6)]
)

# One entry of A s, as the shipped programs compute it, but from a row that the caller chooses and with all 13 bits.
ROW_TIMES_SECRET = """
.include <saber/params.sasm>
.include <saber/modulus.sasm>
.include <vectors.sasm>
.input row[L]: POLY_Q_BYTES
.input s[L]: POLY_Q_BYTES
.output product: POLY_Q_BYTES
.poly a_hat[L], s_hat[L], v
.for i in 0..L
    unpack.signed a_hat[i], row[i], EPS_Q
    unpack.signed s_hat[i], s[i], EPS_Q
    ntt a_hat[i]
    ntt s_hat[i]
.end
InnerProduct v, a_hat, s_hat, L
round product, v, EPS_Q, from=EPS_Q, add=0
halt
"""


def column(name):
    table = next(part for part in PAGE.read_text(encoding="utf-8").split("\n\n") if part.startswith("| | LightSaber"))
    rows = [[cell.strip() for cell in line.split("|")[2:-1]] for line in table.splitlines() if line.startswith("| ")]
    return {cells[0]: list(cells[1:]) for cells in zip(*rows, strict=True)}[name]


@each_set
def test_the_stated_figures(name, level, rank, mu):
    terms, largest = 256 * rank, mu // 2

    def chance_of_a_wrong_key(q):
        margin = (q - 1) // 2 - terms * largest / 2
        return f"2^{math.ceil(math.log2(2 * terms) - margin**2 / (2 * VARIANCE * terms * largest**2 * math.log(2)))}"

    assert 512 * terms * largest <= (DILITHIUM_Q - 1) // 2
    assert (Q24 - 1) // 2 < 4096 * terms * largest <= (Q25 - 1) // 2
    assert column(name) == [
        f"{terms:,}",
        f"{largest}",
        f"{512 * terms * largest:,}",
        f"{4096 * terms * largest:,}",
        chance_of_a_wrong_key(DILITHIUM_Q),
        chance_of_a_wrong_key(Q24),
        "0",
        f"{math.floor((DILITHIUM_Q - 1) // 2 / math.sqrt(VARIANCE * terms * mu / 4))}",
    ]


@pytest.mark.each_build
@each_set
@pytest.mark.parametrize("sign", [1, -1])
def test_extreme_operands_go_wrong_just_where_the_integer_product_passes_the_prime(
    verilator, tmp_path, name, level, rank, mu, sign
):
    """Every coefficient of A is -4096 and every one of s is at its bound, so coefficient 255 is the worst case."""
    inputs = {"row": pack_fields([-4096] * 256, 13) * rank, "s": pack_fields([sign * mu // 2] * 256, 13) * rank}
    exact = [-4096 * sign * mu // 2 * rank * (2 * i - 254) for i in range(256)]
    assert abs(exact[255]) == 4096 * 256 * rank * mu // 2
    (tmp_path / "product.sasm").write_text(ROW_TIMES_SECRET)

    # On its own prime, and then on Dilithium's.
    for target in (verilator.target, Target.default()):
        q = max(target.moduli)
        image = assemble(tmp_path / "product.sasm", {"LEVEL": level}, target=target)
        computed = unpack_fields(verilator.run(image, inputs)["product"], 13)
        wrong = [i for i in range(256) if computed[i] != exact[i] % 2**13]
        assert wrong == [i for i in range(256) if abs(exact[i]) > (q - 1) // 2]
        assert bool(wrong) == (q != Q25)
