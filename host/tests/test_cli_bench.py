"""The benchmark: its method on made-up samples, and its claims on the RTL."""

import hashlib
import json

import pytest
from cli_support import Cli

import sabrium
from sabrium._cli import figures
from sabrium._cli.cases import Case, Sample
from sabrium._cli.floor import floor_cycles
from sabrium._cli.measure import SchemeBench


def made_up_bench(attempts_of):
    """A Dilithium bench in which case i takes 1,000 + i cycles for each attempt, and the cases that it runs."""
    numbers = []

    def run_cases(cases):
        for case in cases:
            numbers.append(case.number)
            cycles, attempts = 1000 + case.number, attempts_of(case.number)
            once = Sample(cycles, 2 * cycles, 7, 9, 0)
            yield {"keygen": once, "sign": Sample(cycles * attempts, 4 * cycles, 7, 9, attempts), "verify": once}

    return SchemeBench("dilithium2", "compact", run_cases, lambda: None), numbers


def test_signing_takes_the_first_cases_that_need_one_attempt():
    bench, numbers = made_up_bench(lambda number: 1 if number % 4 == 3 else 2)
    rows = {row.operation: row for row in bench.rows(5)}
    assert (rows["keygen"].cycles, rows["keygen"].saving_percent) == (1002, 50)
    assert (rows["sign"].cycles, rows["sign"].saving_percent) == (1011, 75)  # the median of cases 3, 7, 11, 15, 19
    assert numbers == list(range(20))


@pytest.mark.parametrize(("signatures", "attempts", "cycles"), [(2, 1.5, 1500.5), (4, 1.5, 1502)])
def test_the_mean_counts_every_attempt_of_the_first_cases(signatures, attempts, cycles):
    bench, numbers = made_up_bench(lambda number: 1 if number % 2 else 2)
    bench.rows(2 if signatures == 2 else 1)
    mean = bench.signing_mean(signatures)
    assert (mean.attempts, mean.cycles) == (attempts, cycles)
    assert numbers == list(range(4))


def test_the_search_for_first_attempts_ends():
    bench, _ = made_up_bench(lambda number: 2)
    with pytest.raises(sabrium.Error, match="first attempt"):
        bench.rows(1)


@pytest.mark.parametrize(("scheme", "seed_size"), [("saber", 96), ("dilithium3", 32)])
def test_a_case_draws_from_shake256_of_its_number(scheme, seed_size):
    stream = hashlib.shake_256(b"\x02\x01\0\0").digest(seed_size + 32)
    assert Case(scheme, 258).inputs() == (stream[:seed_size], stream[seed_size:])


@pytest.mark.parametrize(
    ("scheme", "multiplier_bound", "keccak_bound"),
    [
        ("lightsaber", [2304, 3200, 4608], [480, 672, 528]),
        ("saber", [4416, 5632, 7616], [888, 1152, 936]),
        ("firesaber", [7168, 8704, 11264], [1344, 1656, 1392]),
        ("dilithium2", [3072, 10240, 4608], [2568, 2640, 2376]),
        ("dilithium3", [4736, 14784, 6912], [4512, 4440, 4176]),
        ("dilithium5", [7424, 20928, 10240], [7944, 7848, 7464]),
    ],
)
def test_the_floor_is_set_by_the_scarcer_resource(scheme, multiplier_bound, keccak_bound):
    def floors(butterflies, keccak_rounds):
        return [floor_cycles(scheme, name, butterflies, keccak_rounds) for name in figures.PAPER_CYCLES[scheme]]

    assert floors(4, 1000) == multiplier_bound
    assert floors(1000, 1) == keccak_bound


def test_the_core_beats_the_paper(tmp_path):
    outcome = Cli(tmp_path)("bench --cases 1 --signatures 2 --json")
    assert outcome.status == 0, outcome.err
    report = json.loads(outcome.out)
    rows = report["operations"]
    assert len(rows) == 18
    assert all(row["cycles"] < row["paper_cycles"] for row in rows)
    assert all(row["bus_cycles"] > 0 and row["wipe_cycles"] > 0 for row in rows)
    savings = [100 - 100 * row["cycles"] / row["single_issue_cycles"] for row in rows if row["paper_saving_percent"]]
    assert all(ours >= paper for ours, paper in zip(savings, [10, 13, 15, 20, 25, 28], strict=True)), savings
    assert report["all_below_paper"]
    assert report["dual_issue_saves_as_paper"]
    assert [mean["signatures"] for mean in report["signing_means"]] == [2, 2, 2]
    assert all(f"{row['cycles']:,}" in outcome.err for row in rows)


def test_a_faster_paper_is_admitted(tmp_path, monkeypatch):
    monkeypatch.setitem(figures.PAPER_CYCLES["lightsaber"], "encaps", 100)
    monkeypatch.setitem(figures.PAPER_SAVINGS["lightsaber"], "decaps", 99)
    outcome = Cli(tmp_path)("bench --scheme lightsaber --cases 1 --jobs 1")
    assert outcome.status == 1
    assert "fewer cycles than the paper's: NO (lightsaber encaps)" in outcome.out
    assert "what the paper's does: NO (lightsaber decaps)" in outcome.out
