"""The provider keeps its programs in a core that others use too, that outlives them, and that is sometimes reset."""

import shutil
import sys
from contextlib import ExitStack

import pytest
from provider_board import READ, STATUS_HUNG_UP, WRITE, BoardPeer, Cost, Worker, after, cost_of, registers, shared_board
from provider_support import on_core, stock
from uio_support import MockBoard, add_device

from sabrium._tools.provider.configuration import backend_setting

pytestmark = pytest.mark.usefixtures("new_openssl")

OURS, THEIRS = "ML-KEM-512", "ML-DSA-44"
RESIDENT, RELOADED, WIPED_FIRST = Cost(1, 1, 0), Cost(1, 1, 1), Cost(1, 2, 1)
BYTES_END = registers.WINDOW_BYTES + registers.WINDOW_BYTES_SIZE


@pytest.fixture(scope="module")
def keys():
    with Worker(stock()) as worker:
        found = {name: worker.ask(name) for name in (OURS, THEIRS)}
    assert all(found.values())
    return found


@pytest.fixture(params=["verilator", "bluesim"])
def simulator(request):
    if request.param == "bluesim" and shutil.which("bsc") is None:
        pytest.skip("bsc is not on the PATH, so nothing runs on Bluesim")
    return request.param


@pytest.fixture
def board(tmp_path):
    with shared_board(tmp_path) as board:
        yield board


@pytest.fixture
def start(board):
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(Worker(board.peer(**settings)))


@pytest.fixture
def cost(board, keys):
    """Of a key that must be OpenSSL's own."""

    def generate(worker, name=OURS):
        board.take_accesses()
        assert worker.ask(name) == keys[name]
        return cost_of(board.take_accesses())

    return generate


@pytest.fixture
def ours(start, cost):
    """It never waits for the core, so it fails if anything has left that locked."""
    worker = start(wait_seconds="0")
    assert [cost(worker), cost(worker)] == [WIPED_FIRST, RESIDENT]
    return worker


def left_in_byte_memory(board):
    """But for the mark."""
    return any(board.call(READ, address) for address in range(registers.WINDOW_BYTES, BYTES_END - 16, 4))


def test_two_processes_take_turns_with_one_wipe_and_never_trust_each_others_programs(board, start, cost, ours):
    other = start(wait_seconds="0")
    for _ in range(2):  # each puts its program where the other's was
        assert [cost(other, THEIRS), cost(ours), cost(ours)] == [RELOADED, RELOADED, RESIDENT]
    assert not left_in_byte_memory(board)


@pytest.mark.parametrize("ending", ["core.close()", "os._exit(0)"])
def test_a_user_of_the_driver_comes_between_two_operations(board, cost, ours, ending):
    board.run(
        sys.executable, "-c", f"import os, sabrium; core = sabrium.open('uio'); core.kem('saber').keygen(); {ending}"
    )
    assert [cost(ours), cost(ours)] == [WIPED_FIRST, RESIDENT]


@pytest.mark.parametrize(
    ("moment", "expected"),
    [
        (lambda: lambda access: access.kind == WRITE, RESIDENT),
        (lambda: after(lambda access: access.kind == WRITE), WIPED_FIRST),
        (lambda: after(lambda access: access.loads_program), WIPED_FIRST),
        (lambda: lambda access: access.commands(registers.COMMAND_START), WIPED_FIRST),
        (lambda: after(lambda access: access.commands(registers.COMMAND_START)), WIPED_FIRST),
        (lambda: lambda access: access.commands(registers.COMMAND_WIPE_WORK), WIPED_FIRST),
        (lambda: after(lambda access: access.commands(registers.COMMAND_WIPE_WORK)), WIPED_FIRST),
        (lambda: lambda access: access[:2] == (WRITE, registers.REG_KEEP) and access.value, WIPED_FIRST),
    ],
    ids=["reading", "unmarking", "loading", "with inputs", "running", "with results", "wiping", "marking"],
)
def test_another_process_dies(board, start, cost, ours, moment, expected):
    other, board.dies_at = start(), moment()
    assert other.ask(THEIRS) is None
    assert other.wait() == STATUS_HUNG_UP
    assert cost(ours) == expected
    assert not left_in_byte_memory(board)


def test_inputs_that_look_like_the_mark_are_not_taken_for_it(board, cost, ours):
    mark = {address: board.call(READ, address) for address in range(BYTES_END - 16, BYTES_END, 4)}
    assert all(mark.values())
    board.run(sys.executable, "-c", "import os, sabrium; core = sabrium.open('uio'); os._exit(0)")
    for address, word in mark.items():
        board.call(WRITE, address, word)
    assert cost(ours) == WIPED_FIRST


@pytest.mark.parametrize("reloaded", [False, True], ids=["reset", "new bitstream"])
def test_the_core_loses_its_programs(board, tmp_path, cost, ours, reloaded):
    if reloaded:  # the mock ends a process that touches the old device
        board.device.unlink()
        add_device(tmp_path, registers=())
    board.reset()
    assert [cost(ours), cost(ours)] == [WIPED_FIRST, RESIDENT]


def test_an_operation_that_fails_leaves_no_mark(board, start, cost, ours, capfd):
    failing = start()
    board.dies_at = lambda access: access.commands(registers.COMMAND_START) and board.reset()
    assert failing.ask(THEIRS) is None
    assert failing.wait() == 1
    assert "reset" in capfd.readouterr().err
    board.dies_at = None
    assert cost(ours) == WIPED_FIRST


def test_a_child_and_its_parent_are_two_users(cost, ours):
    ours.ask("fork")
    assert [cost(ours, THEIRS), cost(ours), cost(ours)] == [RELOADED, RELOADED, RESIDENT]
    ours.ask("exit")
    assert [cost(ours), cost(ours)] == [RELOADED, RESIDENT]


def test_an_idle_child_does_not_keep_the_lock_of_a_parent_that_died(board, start, cost, ours):
    parent = start()
    cost(parent)
    parent.ask("idle")
    board.dies_at = lambda access: access.commands(registers.COMMAND_START)
    assert parent.ask(THEIRS) is None
    parent.wait()
    assert cost(ours) == WIPED_FIRST


def test_a_fork_among_busy_threads_on_a_board(start, keys):
    assert start(wait_seconds="600").ask("race") == keys[OURS]


def test_a_fork_among_busy_threads_on_a_simulator(tmp_path, keys, simulator):
    peer = on_core(tmp_path, backend=backend_setting(simulator))
    with Worker(peer) as worker:
        assert worker.ask("race") == keys[OURS]
    peer.require_operations([f"{OURS} keygen"] * 10)


def test_a_descriptor_that_has_become_another_file_is_left_alone(tmp_path):
    board = MockBoard(tmp_path)
    peer = on_core(tmp_path, backend="uio", wait_seconds="0")
    with Worker(BoardPeer(peer.openssl, peer.configuration, peer.log, board)) as worker:
        assert worker.ask(OURS)
        assert worker.ask("daemon") == 0
    peer.require_operations([f"{OURS} keygen"] * 2)
