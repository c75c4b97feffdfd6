"""The board's load script, with stand-ins for the system's commands and a made-up device folder."""

import fcntl
import shutil
import struct

import pytest
from vivado_support import ZCU102, Machine

# The stand-ins keep the name of the overlay that holds the FPGA's region in `holder`, and the bitstream in `fpga`.
FPGAUTIL = """
test -f "$2" && test -s "$4" || exit 1
bitstream=$PWD/$2 && cd "$SABRIUM_UIO_ROOT" && mkdir -p "$OVERLAYS" && mkdir "$OVERLAYS/$8" || exit 1
if [ -e holder ]; then echo >"$OVERLAYS/$8/path"; exit 0; fi
echo "$4" >"$OVERLAYS/$8/path" && echo "$8" >holder && cp "$bitstream" fpga
mkdir -p dev sys/class/uio/uio4 && : >dev/uio4 && echo sabrium >sys/class/uio/uio4/name
"""
RMDIR = """
cd "$SABRIUM_UIO_ROOT" && rm -r "$1"
if grep -qsxF "${1##*/}" holder; then rm -rf holder dev/uio4 sys/class/uio/uio4; fi
"""
STATE = "sys/class/fpga_manager/fpga0/state"
RESERVED = "sys/firmware/devicetree/base/reserved-memory/sabrium@70000000"
IOMEM = """\
00000000-6fffffff : System RAM
  00210000-0155ffff : Kernel code
70000000-700fffff : reserved
70100000-7fefffff : System RAM
800000000-87fffffff : System RAM"""


class Board(Machine):
    def __init__(self, folder, configfs="configfs"):
        super().__init__(folder, "cmp cp dirname dtc flock grep head mkdir od rm tr true")
        self.files, self.root = folder / "my files", folder / "the board"
        self.overlays = self.root / configfs / "device-tree/overlays"
        (self.root / "sys/class/fpga_region/region0").mkdir(parents=True)
        self.write(STATE, "operating")
        self.environment |= {"SABRIUM_UIO_ROOT": str(self.root), "OVERLAYS": str(self.overlays)}
        shutil.copytree(ZCU102, self.files)
        (self.files / "sabrium.bit.bin").write_text("new\n")
        self.stand_in("id", "echo 0")
        self.stand_in("uname", "echo 6.6.0")
        self.stand_in("fpgautil", FPGAUTIL)
        self.stand_in("rmdir", RMDIR)
        self.stand_in("modprobe")
        self.stand_in("sleep")

    def write(self, path, line):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(f"{line}\n")

    def hold_old_core(self, overlay, file):
        self.write(self.overlays / overlay / "path", file)
        self.write("holder", overlay)
        self.write("fpga", "old")
        self.write("dev/uio4", "")
        self.write("sys/class/uio/uio4/name", "sabrium")

    @property
    def design(self):
        return (self.root / "fpga").read_text().strip()

    @property
    def applied(self):
        return {overlay.name for overlay in self.overlays.iterdir()}

    def load(self):
        return self.run(self.files / "load.sh")

    def actions(self):
        return [" ".join(call) for call in self.calls("modprobe", "fpgautil", "rmdir")]


@pytest.fixture
def board(tmp_path):
    return Board(tmp_path)


def assert_fails(done, cause):
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr


def test_loading_twice_replaces_the_first_overlay(board):
    assert [board.load().stdout for _ in range(2)] == [f"The core is {board.root}/dev/uio4\n"] * 2
    load = ["modprobe uio_pdrv_genirq of_id=generic-uio", "fpgautil -b sabrium.bit.bin -o sabrium.dtbo -f Full -n full"]
    assert board.actions() == [*load, f"rmdir {board.overlays}/full", *load]


@pytest.mark.parametrize("configfs", ["configfs", "sys/kernel/config"])
@pytest.mark.parametrize(
    ("overlay", "file"), [("Full", "pl.dtbo"), ("app_image_1", "app.dtbo"), ("my core", "designs/sabrium.dtbo")]
)
def test_an_overlay_of_another_name_is_replaced_and_unrelated_ones_stay(tmp_path, configfs, overlay, file):
    board = Board(tmp_path, configfs)
    board.hold_old_core(overlay, file)
    board.write(board.overlays / "sensors/path", "sensors.dtbo")
    assert (board.load().returncode, board.design, board.applied) == (0, "new", {"full", "sensors"})


def test_libdfxs_drivers_go_before_their_design(board):
    board.hold_old_core("app_image_1", "app.dtbo")
    board.write(board.overlays / "app_driver_1/path", "drivers.dtbo")
    assert board.load().returncode == 0
    assert board.actions()[:2] == [f"rmdir {board.overlays}/app_{part}_1" for part in ("driver", "image")]


def test_an_old_core_under_an_unknown_overlay_is_no_success(board):
    board.hold_old_core("mine", "mine.dtbo")
    done = board.load()
    assert_fails(done, "this design is not running")
    assert f"{board.overlays}/mine" in done.stderr
    assert (board.design, board.applied) == ("old", {"mine"})


def test_an_overlay_whose_folder_went_but_which_the_kernel_kept_is_no_success(board):
    board.hold_old_core("full", "sabrium.dtbo")
    board.stand_in("rmdir", 'rm -r "$1"')
    assert_fails(board.load(), "this design is not running")


def test_the_fpga_must_be_operating(board):
    board.write(STATE, "write error")
    assert_fails(board.load(), "'write error', not 'operating'")


def test_a_kernel_without_an_fpga_region_is_refused(board):
    (board.root / "sys/class/fpga_region/region0").rmdir()
    assert_fails(board.load(), "no FPGA region")


@pytest.mark.parametrize("folder", ["", "/updates", "/updates/6.6.0", "/6.6.0", "/xilinx/app"])
def test_another_bitstream_that_the_kernel_would_find_is_named(board, folder):
    board.write("sys/module/firmware_class/parameters/path", "/lib/firmware/xilinx/app")
    board.write(f"lib/firmware{folder}/sabrium.bit.bin", "old")
    assert_fails(board.load(), f"the kernel finds /lib/firmware{folder}/sabrium.bit.bin")
    board.write(f"lib/firmware{folder}/sabrium.bit.bin", "new")
    assert board.load().returncode == 0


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
    board.stand_in("rmdir", 'flock -n "$SABRIUM_UIO_ROOT/dev/uio4" true || echo locked' + RMDIR)
    assert board.load().stdout.startswith("locked\n")


@pytest.mark.parametrize(
    ("command", "script", "cause"),
    [
        ("id", "echo 1000", "needs root"),
        ("fpgautil", "exit 1", "fpgautil could not load the design"),
        ("fpgautil", "exit 0", "the kernel refused the overlay"),
        ("fpgautil", FPGAUTIL + "rm dev/uio4", "no UIO device named sabrium appeared"),
    ],
)
def test_a_failure_is_named(board, command, script, cause):
    board.stand_in(command, script)
    assert_fails(board.load(), cause)


@pytest.mark.parametrize("missing", ["my files/sabrium.bit.bin", "bin/fpgautil", "bin/dtc"])
def test_what_is_missing_is_named_before_anything_changes(board, tmp_path, missing):
    (tmp_path / missing).unlink()
    done = board.load()
    assert (done.returncode, board.actions()) == (1, [])
    assert missing.partition("/")[2] in done.stderr


@pytest.fixture
def queued(board):
    """It has booted with sabrium.dtsi, and the design has a job queue."""
    with (board.files / "sabrium.dtso").open("a") as overlay:
        overlay.write((ZCU102 / "queue_overlay.dtsi").read_text())
    board.write(f"{RESERVED}/no-map", "")
    (board.root / RESERVED / "reg").write_bytes(struct.pack(">QQ", 0x70000000, 0x100000))
    board.write("proc/iomem", IOMEM)
    return board


def test_a_job_queue_is_loaded_where_its_memory_is_reserved(queued):
    assert (queued.load().returncode, queued.design) == (0, "new")


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        (f"{RESERVED}/no-map", None, "no memory is reserved for it; add sabrium.dtsi"),
        (f"{RESERVED}/reg", struct.pack(">QQ", 0x70000000, 0x80000), "no memory is reserved for it"),
        ("proc/iomem", b"00000000-7fefffff : System RAM\n", "Linux uses the job queue's memory"),
        ("proc/iomem", b"700ff000-7fefffff : System RAM\n", "Linux uses the job queue's memory"),
        ("proc/iomem", None, "cannot read /proc/iomem"),
    ],
    ids=["mapped", "too small", "in use", "partly in use", "unknown"],
)
def test_a_job_queue_is_not_loaded_over_linuxs_own_memory(queued, path, content, cause):
    (queued.root / path).unlink()
    if content:
        (queued.root / path).write_bytes(content)
    assert_fails(queued.load(), cause)
    assert queued.actions() == []
