"""The provider on the uio back end, against the mock device."""

import fcntl
import os
import threading

import pytest
from provider_support import on_core, openssl, stock
from uio_support import MockBoard

pytestmark = pytest.mark.usefixtures("new_openssl")

KEYGEN = ["genpkey", "-algorithm", "ML-KEM-512", "-pkeyopt", f"hexseed:{'5a' * 64}"]


@pytest.fixture
def board(tmp_path):
    return MockBoard(tmp_path)


def run(board, peer, **options):
    board.environment["OPENSSL_CONF"] = str(peer.configuration)
    return board.run(openssl().command, *KEYGEN, **options)


def test_an_operation_waits_for_the_lock_and_runs_on_the_board(board, tmp_path):
    with board.device.open("rb") as holder:
        fcntl.flock(holder, fcntl.LOCK_EX)
        assert "is in use" in run(board, on_core(tmp_path, backend="uio", wait_seconds="0"), statuses=(1,))

        # Each try reads these two and then asks for the lock. As pipes, they show when the second try has begun.
        name, size = (tmp_path / "sys/class/uio/uio0" / attribute for attribute in ("name", "maps/map0/size"))
        texts = {attribute: attribute.read_text() for attribute in (name, size)}
        for attribute in texts:
            attribute.unlink()
            os.mkfifo(attribute)

        def release_during_the_second_try():
            for attribute in name, size, name:
                attribute.write_text(texts[attribute])
            fcntl.flock(holder, fcntl.LOCK_UN)
            size.write_text(texts[size])

        threading.Thread(target=release_during_the_second_try, daemon=True).start()
        patient = on_core(tmp_path, backend="uio")
        assert run(board, patient) == stock().run(*KEYGEN)
    patient.require_operations(["ML-KEM-512 keygen"])
