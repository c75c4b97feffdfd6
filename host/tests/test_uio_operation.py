"""Whole operations through the uio back end, on the mock device of mock_uio.c and with no Verilator on the PATH."""

import json
import sys

import pytest
from uio_support import MockBoard

from sabrium._bench.cases import Case
from verif.random_cases import random_case

SABRIUM = (sys.executable, "-m", "sabrium._cli")
PRELUDE = """
import sys
sys.path.insert(0, "host/tests")
import sabrium
from host_images import ENDLESS, HASH_MESSAGE, assert_usable, digest_of

def spin(core, cycle_limit, timeout):
    core._timeout = timeout
    try:
        core.run(ENDLESS, {}, cycle_limit=cycle_limit)
    except sabrium.Error as error:
        print(type(error).__name__, error)
"""


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    return MockBoard(tmp_path_factory.mktemp("mock board"))


def with_core(board, statements, **options):
    return board.run(sys.executable, "-c", f"{PRELUDE}\nwith sabrium.open('uio') as core: {statements}", **options)


def test_the_demo_sleeps_until_each_interrupt(board):
    output = board.run(*SABRIUM, "demo", "--backend", "uio", "--kem", "ml-kem-512", "--signer", "ml-dsa-44")
    assert "on the uio back end" in output
    assert "Both sides hold the same secret" in output
    assert board.polls["interrupt"] >= 7  # one for each step, and more for a long message
    assert board.polls["stale event"] == 0


def test_the_regression_equals_pqclean_whatever_its_jobs(board):
    random_case("lightsaber", "keygen", 0, 0)  # builds the oracle, which needs the tools
    arguments = "--backend uio --jobs 2 --cases 2 --scheme lightsaber --operation decaps"
    assert "2 of 2 cases equal PQClean" in board.run(sys.executable, "-m", "verif.regress", *arguments.split())
    assert board.polls == {"interrupt": 2}


def test_the_benchmark_counts_the_simulators_cycles(board, core):
    arguments = "bench --backend uio --jobs 2 --scheme ml-kem-512 --cases 1 --json"
    report, _ = json.JSONDecoder().raw_decode(board.run(*SABRIUM, *arguments.split(), statuses=(0, 1)))
    keygen = report["operations"][0]
    core.kem("ml-kem-512").keygen(Case("ml-kem-512", 0).inputs()[0])
    assert keygen["cycles"] == core.last_run.cycles
    assert keygen["bus_cycles"] > 0


@pytest.mark.parametrize(("quirk", "event"), [("signals", "signal"), ("stale events", "stale event")])
def test_a_disturbed_sleep_brings_no_early_timeout(board, quirk, event):
    # With the wipe after it, the fault comes just within the two waits that the timeout allows.
    output = with_core(board, "spin(core, cycle_limit=13_000, timeout=16_000)", quirk=quirk)
    assert output.startswith("Fault fault CYCLE_LIMIT")
    assert board.polls[event] > 50


def test_an_endless_program_is_stopped_in_time(board):
    output = with_core(board, "spin(core, cycle_limit=50_000, timeout=16_000); assert_usable(core)")
    assert output.startswith("Timeout the program did not end in time")
    assert board.polls["timeout"] == 2


def test_an_interrupt_that_never_comes_only_costs_time(board):
    with_core(board, "assert core.run(HASH_MESSAGE, {}, bytes(300)) == digest_of(bytes(300))", quirk="miswired")
    assert set(board.polls) == {"timeout"}


def test_a_device_without_an_interrupt_is_refused(board):
    assert "uio0 has no interrupt" in with_core(board, "pass", quirk="no interrupt", statuses=(1,))


def test_a_removed_device_is_not_touched_again(board):
    output = with_core(board, "spin(core, cycle_limit=0, timeout=0)", quirk="removed")
    assert output == "BackendError the core does not respond\n"
