"""The board's load script, with stand-ins for the system's commands and a made-up device folder."""

import fcntl
import shutil

import pytest
from vivado_support import ZCU102, Machine

MAKE_DEVICE = """cd "$SABRIUM_UIO_ROOT" && mkdir -p dev sys/class/uio/uio4 configfs/device-tree/overlays/full &&
: >dev/uio4 && echo sabrium >sys/class/uio/uio4/name"""


class Board(Machine):
    def __init__(self, folder):
        super().__init__(folder, "dirname dtc flock grep mkdir true")
        self.files, self.root = folder / "my files", folder / "the board"
        self.root.mkdir()
        self.environment["SABRIUM_UIO_ROOT"] = str(self.root)
        shutil.copytree(ZCU102, self.files)
        (self.files / "sabrium.bit.bin").touch()
        self.stand_in("id", "echo 0")
        self.stand_in("fpgautil", f'[ "$1" = -R ] || {{ test -f "$2" && test -s "$4" && {MAKE_DEVICE}; }}')
        self.stand_in("modprobe")
        self.stand_in("sleep")

    def load(self):
        return self.run(self.files / "load.sh")

    def actions(self):
        return [" ".join(call) for call in self.calls("modprobe", "fpgautil")]


@pytest.fixture
def board(tmp_path):
    return Board(tmp_path)


def test_loading_twice_replaces_the_first_overlay(board):
    assert [board.load().stdout for _ in range(2)] == [f"The core is {board.root}/dev/uio4\n"] * 2
    load = ["modprobe uio_pdrv_genirq of_id=generic-uio", "fpgautil -b sabrium.bit.bin -o sabrium.dtbo -f Full -n full"]
    assert board.actions() == [*load, "fpgautil -R -n full", *load]


def test_a_core_in_use_is_left_alone(board):
    board.load()
    before = board.actions()
    with (board.root / "dev/uio4").open() as device:
        fcntl.flock(device, fcntl.LOCK_EX)
        done = board.load()
    assert (done.returncode, board.actions()) == (1, before)
    assert "uio4 is in use" in done.stderr


def test_no_program_can_open_the_core_while_it_is_removed(board: Board) -> None:
    board.load()
    board.stand_in("fpgautil", '[ "$1" != -R ] || flock -n "$SABRIUM_UIO_ROOT/dev/uio4" true || echo locked')
    assert board.load().stdout.startswith("locked\n")


@pytest.mark.parametrize(
    ("command", "script", "cause"),
    [
        ("id", "echo 1000", "needs root"),
        ("fpgautil", "exit 1", "fpgautil could not load the design"),
        ("fpgautil", "exit 0", "no UIO device named sabrium appeared"),
    ],
)
def test_a_failure_is_named(board, command, script, cause):
    board.stand_in(command, script)
    done = board.load()
    assert done.returncode == 1
    assert cause in done.stderr


@pytest.mark.parametrize("missing", ["my files/sabrium.bit.bin", "bin/fpgautil", "bin/dtc"])
def test_what_is_missing_is_named_before_anything_changes(board, tmp_path, missing):
    (tmp_path / missing).unlink()
    done = board.load()
    assert (done.returncode, board.actions()) == (1, [])
    assert missing.partition("/")[2] in done.stderr
