"""The benchmark: its method on made-up samples, and its claims on the RTL."""

import hashlib
import json
from contextlib import nullcontext
from dataclasses import replace
from operator import attrgetter

import pytest
from cli_support import Cli

import sabrium
from sabrium._bench import figures
from sabrium._bench.calls import prepared_call
from sabrium._bench.cases import Case, Sample
from sabrium._bench.floor import floor_cycles
from sabrium._bench.measure import SchemeBench, SigningMean
from sabrium._bench.verdicts import caller_verdict, speedup, speedup_verdict, verdicts
from sabrium_compiler import Target


def unseen(amount):
    """Progress that is not shown."""


def made_up_bench(attempts_of):
    """A Dilithium bench in which case i takes 1,000 + i cycles for each attempt, and the cases that it runs."""
    numbers = []

    def run_cases(cases):
        for case in cases:
            numbers.append(case.number)
            cycles, attempts = 1000 + case.number, attempts_of(case.number)
            once = Sample(cycles, 0, 2 * cycles)
            yield {"keygen": once, "sign": Sample(cycles * attempts, attempts, 4 * cycles), "verify": once}

    return SchemeBench("dilithium2", "compact", run_cases), numbers


def test_signing_takes_the_first_cases_that_need_one_attempt():
    bench, numbers = made_up_bench(lambda number: 1 if number % 4 == 3 else 2)
    rows = {row.operation: row for row in bench.rows(5, unseen)}
    assert (rows["keygen"].cycles, rows["keygen"].saving_percent) == (1002, 50)
    assert (rows["sign"].cycles, rows["sign"].saving_percent) == (1011, 75)  # the median of cases 3, 7, 11, 15, 19
    assert numbers == list(range(20))


@pytest.mark.parametrize(("signatures", "attempts", "cycles"), [(2, 1.5, 1500.5), (4, 1.5, 1502)])
def test_the_mean_counts_every_attempt_of_the_first_cases(signatures, attempts, cycles):
    bench, numbers = made_up_bench(lambda number: 1 if number % 2 else 2)
    bench.rows(2 if signatures == 2 else 1, unseen)
    mean = bench.signing_mean(signatures, unseen)
    assert (mean.attempts, mean.cycles) == (attempts, cycles)
    assert numbers == list(range(4))


def test_the_search_for_first_attempts_ends():
    bench, _ = made_up_bench(lambda number: 2)
    with pytest.raises(sabrium.Error, match="first attempt"):
        bench.rows(1, unseen)


@pytest.mark.parametrize(("signatures", "cycles", "met"), [(1000, 500, True), (1000, 500.1, False), (999, 900, None)])
def test_only_a_mean_of_a_thousand_is_judged(signatures, cycles, met):
    mean = SigningMean("dilithium2", signatures, cycles, 4.25, goal_cycles=500)
    assert verdicts([], [mean])["signing_mean_goals_met"].holds is met


@pytest.mark.parametrize(
    ("count", "goal", "met"), [(18, 2.99, True), (18, 3.01, False), (17, 1, None)], ids=["met", "missed", "partial"]
)
def test_the_speedup_is_judged_on_all_of_the_papers_operations(count, goal, met):
    row = made_up_bench(lambda number: 1)[0].rows(1, unseen)[0]
    rows = [replace(row, operation=str(i), cycles=100, paper_cycles=900 if i % 2 else 100) for i in range(count)]
    assert speedup_verdict(speedup(rows), goal).holds is met


@pytest.mark.parametrize(
    ("scheme", "key_seed", "signing_seed"), [("saber", 96, 0), ("dilithium3", 32, 0), ("ml-dsa-44", 32, 32)]
)
def test_a_case_draws_from_shake256_of_its_number(scheme, key_seed, signing_seed):
    stream, case = hashlib.shake_256(b"\x02\x01\0\0").digest(key_seed + signing_seed + 32), Case(scheme, 258)
    assert case.inputs() == (stream[:key_seed], stream[-32:])
    assert case.signing_seed() == stream[key_seed:-32]


def test_the_prepared_calls_of_a_case_fit_together():
    with sabrium.open("model") as core:

        def results(scheme, *operations):
            return (prepared_call(core, Case(scheme, 1), each)(core) for each in ("keygen", "pubkey", *operations))

        (pk, _), derived, (_, sent), received = results("ml-kem-512", "encaps", "decaps")
        assert (derived, received) == (pk, sent)
        (pk, _), derived, signature, is_valid = results("ml-dsa-44", "sign", "verify")
        assert (derived, is_valid) == (pk, True)
        assert core.signer("ml-dsa-44").verify(pk, Case("ml-dsa-44", 1).inputs()[1], signature)


@pytest.mark.parametrize("target", Target.serving({"base"}), ids=attrgetter("name"))
def test_every_operation_has_a_goal_above_its_floor(target):
    """Signing has no products of its own for s1, so each of its polynomials saves two transforms and a product."""
    columns = {2: 4, 3: 5, 5: 7}
    for name, scheme in sabrium.SCHEMES.items():
        for operation in scheme.operations:
            floor = floor_cycles(name, operation, target.lanes, target.keccak_rounds)
            saved = columns[scheme.level] * (2 * 1024 + 256) // target.lanes if operation == "sign" else 0
            assert target.cycle_goals[name][operation] > floor - saved


@pytest.mark.parametrize(
    ("scheme", "multiplier_bound", "keccak_bound"),
    [
        ("lightsaber", [2304, 3200, 4608], [480, 672, 528]),
        ("saber", [4416, 5632, 7616], [888, 1152, 936]),
        ("firesaber", [7168, 8704, 11264], [1344, 1656, 1392]),
        ("dilithium2", [3072, 10240, 4608], [2568, 2640, 2376]),
        ("dilithium3", [4736, 14784, 6912], [4512, 4440, 4176]),
        ("dilithium5", [7424, 20928, 10240], [7944, 7848, 7464]),
        ("ml-dsa-65", [4736, 14784, 6912], [4512, 4440, 4176]),
        ("ml-kem-512", [1408, 1888, 2816], [648, 624, 624]),
        ("ml-kem-768", [2496, 3104, 4384], [1032, 1056, 1056]),
        ("ml-kem-1024", [3840, 4576, 6208], [1656, 1680, 1680]),
    ],
)
def test_the_floor_is_set_by_the_scarcer_resource(scheme, multiplier_bound, keccak_bound):
    def floors(butterflies, keccak_rounds):
        operations = sabrium.SCHEMES[scheme].operations
        return [floor_cycles(scheme, name, butterflies, keccak_rounds) for name in operations]

    assert floors(4, 1000) == multiplier_bound
    assert floors(1000, 1) == keccak_bound


def test_the_core_beats_the_paper(tmp_path):
    schemes = " ".join(f"--scheme {name}" for name in figures.PAPER_CYCLES)
    outcome = Cli(tmp_path).succeeds(f"bench {schemes} --cases 1 --signatures 2 --json")
    report = json.loads(outcome.out)
    rows = report["operations"]
    assert len(rows) == 18
    assert all(row["cycles"] < row["paper_cycles"] for row in rows)
    savings = [100 - 100 * row["cycles"] / row["single_issue_cycles"] for row in rows if row["paper_saving_percent"]]
    assert all(ours >= paper for ours, paper in zip(savings, [10, 13, 15, 20, 25, 28], strict=True)), savings
    assert report["verdicts"]["below_paper"]
    assert report["verdicts"]["speedup_goal_met"]
    assert report["verdicts"]["dual_issue_saves_as_paper"]
    assert [mean["signatures"] for mean in report["signing_means"]] == [2, 2, 2]
    assert all(f"{row['cycles']:,}" in outcome.err for row in rows)


def test_a_loaded_key_saves_bus_cycles(tmp_path):
    outcome = Cli(tmp_path)("bench --scheme ml-kem-512 --scheme ml-dsa-44 --cases 1 --signatures 0 --jobs 1 --json")
    report = json.loads(outcome.out)
    assert report["verdicts"]["below_paper"] is None
    for row in report["operations"]:
        assert row["end_to_end_cycles"] == row["cycles"] + row["bus_cycles"] + row["wipe_cycles"]
        assert row["sustained_cycles"] == row["end_to_end_cycles"]
        if row["operation"] == "keygen":
            assert row["key_loaded_cycles"] is None
        else:
            assert row["cycles"] < row["key_loaded_cycles"] < row["end_to_end_cycles"]


def test_a_miss_is_admitted(tmp_path, monkeypatch):
    monkeypatch.setitem(figures.PAPER_CYCLES["lightsaber"], "encaps", 100)
    monkeypatch.setitem(figures.PAPER_SAVINGS["lightsaber"], "decaps", 99)
    for goals in Target.default().cycle_goals.values():
        monkeypatch.setitem(goals, "keygen", 1)
    outcome = Cli(tmp_path)("bench --scheme lightsaber --cases 1 --jobs 1")
    assert outcome.status == 1
    assert "Fewer cycles than the paper: NO (lightsaber encaps)" in outcome.out
    assert "what the paper's does: NO (lightsaber decaps)" in outcome.out
    assert "within their goals: NO (lightsaber keygen)" in outcome.out


def test_a_job_queue_overlaps_jobs(tmp_path):
    outcome = Cli(tmp_path).succeeds("bench --build server --scheme ml-kem-512 --cases 1 --jobs 1 --json")
    report = json.loads(outcome.out)
    for row in report["operations"]:
        assert row["cycles"] < row["end_to_end_cycles"] == row["cycles"] + row["bus_cycles"] < row["cycles"] + 500
        assert (row["cycles"] + 512) / 2 < row["sustained_cycles"] < (row["end_to_end_cycles"] + 512) / 2
        assert row["operation"] == "keygen" or row["key_loaded_cycles"] < row["end_to_end_cycles"]
    assert report["verdicts"]["caller_goals_met"] is None


@pytest.mark.parametrize(
    ("rows", "handshakes", "judged"),
    [
        (36, 1000, {"sustained_ratio": False, "handshake_cycles": True}),
        (35, 1000, {"handshake_cycles": True}),
        (36, 999, {"sustained_ratio": False}),
    ],
)
def test_the_callers_goals_are_judged_only_on_whole_runs(rows, handshakes, judged):
    measured = {"end_to_end_ratio": 9.0, "sustained_ratio": 0.681, "handshake_cycles": 15_000}
    goals = {"sustained_ratio": 0.68, "handshake_cycles": 15_000}
    assert caller_verdict(measured, goals, rows, handshakes).results == judged


def test_a_long_operation_is_run_once_and_stands_beside_other_designs(tmp_path, monkeypatch):
    once = dict.fromkeys(("keygen", "sign", "verify"), Sample(4_943_112, 0))
    monkeypatch.setattr("sabrium._cli.bench.on_cores", lambda *_: nullcontext(lambda cases: (once for _ in cases)))
    outcome = Cli(tmp_path)("bench --build agile --scheme slh-dsa-shake-128f --json")
    report = json.loads(outcome.out)
    row = report["operations"][1]
    assert (row["cases"], row["other_cycles"], row["saving_percent"]) == (1, {"SLotH": 4_943_111}, None)
    assert (outcome.status, report["signing_means"]) == (1, [])
    assert ["slh-dsa-shake-128f", "sign", "4,943,112", "4,943,111", "4,943,111", "1"] in map(
        str.split, outcome.err.splitlines()
    )


def test_falcon_is_measured_on_recorded_signatures(tmp_path):
    report = json.loads(Cli(tmp_path).succeeds("bench --build agile --scheme falcon-512 --jobs 1 --json").out)
    (row,) = report["operations"]
    assert (row["operation"], row["cases"], report["verdicts"]["operation_goals_met"]) == ("verify", 3, True)
