"""The provider on the server build: its threads side by side, and its processes in turn on one active queue."""

import shutil
import sys
import threading
from contextlib import ExitStack

import pytest
from provider_board import (
    LOAD,
    READ,
    STATUS_HUNG_UP,
    STORE,
    Cost,
    QueueCost,
    Worker,
    after,
    cost_of,
    queue_cost_of,
    queue_map,
    shared_board,
    words_of_jobs,
)
from provider_support import on_core, stock

from host.provider import demo
from host.provider.queue_log import QueuedRun, busy_cycles, queued_runs
from sabrium import Error
from sabrium._tools.provider.configuration import backend_setting

pytestmark = pytest.mark.usefixtures("new_openssl")

OURS, THEIRS = "ML-KEM-512", "ML-KEM-768"
RESIDENT, RELOADED, RESTARTED = QueueCost(1, 0, 0), QueueCost(1, 0, 1), QueueCost(1, 1, 1)


@pytest.fixture(scope="module")
def keys():
    with Worker(stock()) as worker:
        return {name: worker.ask(name) for name in (OURS, THEIRS)}


@pytest.fixture
def on_simulator(tmp_path):
    return on_core(tmp_path, backend=backend_setting("verilator", "server"))


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    with shared_board(tmp_path_factory.mktemp("board"), "server") as board:
        yield board


@pytest.fixture
def start(board):
    board.peer().take_log()
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(Worker(board.peer(**settings)))


def assert_at_rest(board):
    """The queue is active, every core is wiped, and the memory holds nothing of any job but its code."""
    flags = board.call(READ, queue_map.REG_QUEUE_STATUS) & ~queue_map.QUEUE_STATUS_COMPLETED_MASK
    assert flags == queue_map.QUEUE_STATUS_ACTIVE
    assert not any(words_of_jobs(board))


@pytest.fixture
def cost(board, keys):
    """Of a key that must be OpenSSL's own."""

    def generate(worker, name=OURS):
        board.take_accesses()
        assert worker.ask(name) == keys[name]
        accesses = board.take_accesses()
        cost = queue_cost_of(accesses)
        assert cost_of(accesses).wipes == cost.starts  # all others are the queue's own, one for each job
        assert_at_rest(board)
        return cost

    return generate


@pytest.fixture
def ours(start, cost):
    """It never waits for the core, so it fails if anything has left that locked."""
    worker = start(wait_seconds="0")
    cost(worker)
    return worker


def test_threads_run_on_both_cores_at_once(on_simulator, keys):
    with Worker(on_simulator) as worker:
        assert worker.ask("crowd") == keys[OURS]
    runs = queued_runs(on_simulator.require_operations([f"{OURS} keygen"] * 10))
    assert {each.core for each in runs} == {0, 1}
    assert sum(each.cycles for each in runs) > busy_cycles(runs)


def test_cycles_in_which_several_jobs_are_under_way_count_once():
    spans = [(100, 150), (0, 50), (10, 20), (40, 70)]
    assert busy_cycles(QueuedRun(*span, core=0, cycles=0) for span in spans) == 120


def test_make_tls_shows_concurrent_handshakes(on_simulator, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(demo, "CLIENTS", 2)
    demo.show_concurrent_handshakes(on_simulator, stock().make_certificate(demo.SIGNER, tmp_path), tmp_path)
    out = capsys.readouterr().out
    assert len(queued_runs(out.splitlines())) == 5  # the key's check, and two for each handshake
    assert "cores at work" in out


def test_a_long_message_and_a_refusal_pass_through_the_queue(on_simulator, tmp_path):
    key, message, signature = tmp_path / "key", tmp_path / "message", tmp_path / "signature"
    message.write_bytes(bytes(range(256)) * 65)  # more than one part
    stock().run("genpkey", "-algorithm", "ML-DSA-44", "-out", key)
    stock().run("pkey", "-in", key, "-pubout", "-out", key.with_suffix(".pub"))
    stock().run("pkeyutl", "-sign", "-inkey", key, "-in", message, "-out", signature)
    verify = ["pkeyutl", "-verify", "-pubin", "-inkey", key.with_suffix(".pub"), "-in", message, "-sigfile", signature]
    on_simulator.run(*verify)
    message.write_bytes(b"another")
    with pytest.raises(Error, match="Verification Failure"):
        on_simulator.run(*verify)
    passed, refused = on_simulator.require_operations(["ML-DSA-44 verify", "ML-DSA-44 verify refused"])
    assert ["varies with" in line for line in (passed, refused)] == [True, False]


def test_a_fork_among_busy_threads_on_a_simulator(on_simulator, keys):
    with Worker(on_simulator) as worker:
        assert worker.ask("race") == keys[OURS]
    on_simulator.require_operations([f"{OURS} keygen"] * 10)


def test_a_fork_among_busy_threads_on_a_board(board, start, keys):
    assert start(wait_seconds="600").ask("race") == keys[OURS]
    assert_at_rest(board)


def test_more_threads_than_slots_share_a_board_while_one_sleeps(board, start, keys):
    assert start().ask("crowd") == keys[OURS]
    runs = queued_runs(board.peer().require_operations([f"{OURS} keygen"] * 10))
    assert {each.core for each in runs} == {0, 1}
    assert_at_rest(board)


def test_a_busy_process_lets_another_in(board, start, keys):
    """Its threads always have a job under way, so the core never falls free by chance."""
    busy, has_rung = start(wait_seconds="600"), threading.Event()
    board.dies_at = lambda access: rings(access) and has_rung.set()
    busy.ask("busy")
    assert has_rung.wait(600)
    board.dies_at = None
    answer = start(wait_seconds="60").ask(THEIRS)
    assert (answer, busy.ask("rest")) == (keys[THEIRS], keys[OURS])


def test_processes_take_turns_on_an_active_queue_and_never_trust_each_others_programs(start, cost, ours):
    other = start(wait_seconds="0")
    assert cost(ours) == RESIDENT
    for _ in range(2):  # each puts its program where the other's was
        assert [cost(other, THEIRS), cost(ours), cost(ours)] == [RELOADED, RELOADED, RESIDENT]


@pytest.mark.parametrize("ending", ["core.close()", "os._exit(0)"])
def test_a_user_of_the_driver_comes_between_two_operations(board, cost, ours, ending):
    use = "core = sabrium.open('uio', 'server'); core.kem('lightsaber').keygen()"
    board.run(sys.executable, "-c", f"import os, sabrium; {use}; {ending}")
    assert [cost(ours), cost(ours)] == [RESTARTED, RESIDENT]


def rings(access):
    return access.writes(queue_map.REG_QUEUE_SUBMITTED)


@pytest.mark.parametrize(
    ("moment", "leaves_secrets", "expected"),
    [
        (lambda: lambda access: access.kind == STORE, False, RESIDENT),
        (lambda: after(lambda access: access.copies_program), False, RESTARTED),
        (lambda: rings, True, RESTARTED),
        (lambda: after(rings), True, RESTARTED),
        (lambda: after(rings, lambda access: access.kind == LOAD), True, RESTARTED),
        (lambda: lambda access: access.writes(queue_map.REG_QUEUE_COLLECTED), False, RESTARTED),
    ],
    ids=["reading", "loading", "with inputs", "running", "with results", "collecting"],
)
def test_another_process_dies(board, start, cost, ours, moment, leaves_secrets, expected):
    other, board.dies_at = start(), moment()
    assert other.ask(THEIRS) is None
    assert other.wait() == STATUS_HUNG_UP
    assert any(words_of_jobs(board)) == leaves_secrets
    assert cost(ours) == expected


def test_a_reset_between_operations_is_noticed(board, cost, ours):
    board.reset()
    assert [cost(ours), cost(ours)] == [RESTARTED, RESIDENT]


def test_a_reset_in_an_operation_fails_it_and_leaves_nothing(board, start, cost, ours, capfd):
    failing = start()
    board.dies_at = lambda access: rings(access) and board.reset()
    assert failing.ask(THEIRS) is None
    board.dies_at = None
    assert failing.wait() == 1
    assert "reset" in capfd.readouterr().err
    assert not any(words_of_jobs(board))
    assert cost(ours) == RESTARTED


def test_without_memory_the_first_core_is_used_directly(tmp_path, keys):
    with shared_board(tmp_path, "server") as board:
        shutil.rmtree(tmp_path / "sys/class/uio/uio0/maps/map1")
        with Worker(board.peer()) as worker:
            assert [worker.ask(OURS), worker.ask(OURS)] == [keys[OURS]] * 2
        assert cost_of(board.take_accesses()) == Cost(runs=2, wipes=3, program_loads=1)
        assert not queued_runs(board.peer().require_operations([f"{OURS} keygen"] * 2))
