"""The server build through the uio back end, on the mock device, whose second map is the simulator's memory."""

import shutil
import sys

import pytest
from uio_support import MockBoard, add_memory

KEYGEN = "core.kem('ml-kem-512').keygen(bytes(64))"


@pytest.fixture
def board(tmp_path):
    return MockBoard(tmp_path, "server")


@pytest.fixture
def expected(core):
    return core.kem("ml-kem-512").keygen(bytes(64))[0].hex()


def with_core(board, build, statements, **options):
    prelude = "import sys; sys.path.insert(0, 'host/tests'); import sabrium; from host_images import *"
    program = f"{prelude}\nwith sabrium.open('uio', {build!r}) as core: {statements}"
    return board.run(sys.executable, "-c", program, **options)


def test_a_job_goes_through_the_memory_and_ends_with_the_queues_interrupt(board, expected):
    assert with_core(board, "server", f"print({KEYGEN}[0].hex())") == f"{expected}\n"
    assert board.polls == {"interrupt": 1}


def test_a_hungry_job_wakes_the_driver(board):
    with_core(board, "server", "assert core.run(HASH_MESSAGE, {}, bytes(20000)) == digest_of(bytes(20000))")
    assert board.polls["interrupt"] == 2  # for the second part, and at the end


def test_without_memory_the_remedy_is_named_and_the_first_core_serves_as_fast(board, tmp_path, expected):
    shutil.rmtree(tmp_path / "sys/class/uio/uio0/maps/map1")
    refusal = with_core(board, "server", "pass", statuses=(1,))
    assert "no memory for the job queue; boot with sabrium.dtsi and run load.sh" in refusal
    assert "or open it as fast" in refusal
    assert with_core(board, "fast", f"print({KEYGEN}[0].hex())") == f"{expected}\n"


def test_memory_that_cannot_be_mapped_is_named(board):
    refusal = with_core(board, "server", "pass", quirk="unmappable memory", statuses=(1,))
    assert "cannot map the job queue's memory" in refusal


def test_a_core_without_a_queue_ignores_the_memory(tmp_path, expected):
    board = MockBoard(tmp_path)
    add_memory(tmp_path)
    assert with_core(board, "compact", f"print({KEYGEN}[0].hex())") == f"{expected}\n"
