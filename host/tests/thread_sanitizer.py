"""The provider and the driver, with the job queue, under ThreadSanitizer: make test-threads

`make test` does not collect this file. OpenSSL and the simulators are not instrumented.
"""

import re
from pathlib import Path

import pytest
from provider_board import Worker, shared_board
from provider_support import on_core, openssl, stock

import sabrium
from host.provider import demo, soak
from sabrium._tools.provider.build import built_module
from sabrium._tools.provider.configuration import backend_setting

pytestmark = pytest.mark.usefixtures("new_openssl")

SANITIZED, KEM, STATUS_RACED = ["-fsanitize=thread"], "ML-KEM-512", 66
TURNS = ("begin_turn", "end_turn", "await_news", "announce_news")


def sanitized_peer(folder, build, *options):
    module = built_module(openssl(), [*SANITIZED, *options], build)
    return on_core(folder, module=module, backend=backend_setting("verilator", build))


def work(peer, first=None, key=None):
    """Five threads at once, then forks among two. Returns the exit status."""
    with Worker(peer, key, SANITIZED) as worker:
        if first:
            worker.ask(first)
        crowd = worker.ask("crowd")
        assert crowd
        assert worker.ask("race") == crowd
    return worker.returncode


@pytest.fixture(autouse=True)
def options(monkeypatch):
    """A forked child cannot join its parent's threads, which would count as leaks."""
    suppressions = Path(__file__).with_suffix(".suppressions")
    monkeypatch.setenv("TSAN_OPTIONS", f"halt_on_error=1 report_thread_leaks=0 suppressions='{suppressions}'")


@pytest.fixture
def sealed_key(tmp_path, monkeypatch):
    monkeypatch.delenv("SABRIUM_DEVICE_SECRET", raising=False)
    with sabrium.open(build="secure") as core:
        (tmp_path / "key").write_bytes(core.generate_key(KEM.lower(), sealed=True).sealed_bytes("pem"))
    return tmp_path / "key"


@pytest.mark.parametrize("build", ["secure", "server"])
def test_threads_and_forks_on_a_simulator(tmp_path, build):
    assert work(sanitized_peer(tmp_path, build)) == 0


def test_threads_and_forks_with_one_sealed_key(tmp_path, sealed_key):
    assert work(sanitized_peer(tmp_path, "secure"), "key", sealed_key) == 0


def test_threads_and_forks_on_a_board_where_one_sleeps_while_others_submit(tmp_path):
    """One thread loads the mock's core first, since the sanitizer can deadlock with that in the mock's mmap."""
    with shared_board(tmp_path, "server") as board:
        assert work(board.peer(module=built_module(openssl(), SANITIZED, "server"), wait_seconds="600"), KEM) == 0


def test_concurrent_handshakes_through_the_job_queue(tmp_path):
    trial = soak.Soak(
        sanitized_peer(tmp_path, "server"), stock().make_certificate(demo.SIGNER, tmp_path), 24, 8, tmp_path
    )
    assert trial.threaded_server(SANITIZED)


def test_it_finds_the_races_of_threads_that_take_no_turns(tmp_path, capfd):
    nothing = "sabrium_last_run"  # it only adds to a pointer
    unguarded = [f"-Wl,--wrap={name},--defsym=__wrap_{name}={nothing}" for name in TURNS]
    with Worker(sanitized_peer(tmp_path, "secure", *unguarded), None, SANITIZED) as worker:
        assert worker.ask(KEM)
        assert worker.ask("crowd") is None
    assert worker.returncode == STATUS_RACED
    assert re.search(r"data race(?s:.*)host/(provider/module|driver)/", capfd.readouterr().err)
