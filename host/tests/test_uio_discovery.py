"""How the uio back end finds, checks and locks its device, in a made-up device folder."""

import fcntl
import subprocess
import threading
import time
from pathlib import Path

import pytest
from uio_support import add_device

import sabrium
from sabrium import _queue_map, _registers
from sabrium._backends.boards import open_board
from sabrium._backends.native import text
from sabrium._native import ffi, lib
from sabrium_compiler import Target


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("SABRIUM_UIO_ROOT", str(tmp_path / "the board"))
    monkeypatch.delenv("SABRIUM_UIO_DEVICE", raising=False)
    return tmp_path / "the board"


@pytest.fixture
def open_uio():
    """Gives the back end, or else the cause."""
    opened = []

    def attempt(device=None, milliseconds=0):
        backend = ffi.new("sabrium_backend *")
        if cause := lib.sabrium_open_uio_within(backend, bytes(device) if device else ffi.NULL, milliseconds):
            return text(cause)
        opened.append(backend)
        return backend

    yield attempt
    for backend in opened:
        backend.close(backend.context)


def is_locked(device):
    with device.open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


@pytest.mark.parametrize("name", ["sabrium", "sabrium@a0000000"])
def test_the_core_is_found_among_other_devices(root, open_uio, name):
    others = [add_device(root, "uio0", "axi-pmon"), add_device(root, "uio1", "sabrium-dma")]
    device = add_device(root, "uio4", name)
    backend = open_uio()
    backend.write32(backend.context, 0xBFFC, 0x04030201)
    assert device.read_bytes()[0xBFFC:0xC000] == bytes([1, 2, 3, 4])
    assert backend.read32(backend.context, 0xBFFC) == 0x04030201
    assert [is_locked(each) for each in (*others, device)] == [False, False, True]


def test_each_core_has_one_user(root, open_uio):
    devices = [add_device(root, "uio2"), add_device(root, "uio10")]
    open_uio()
    assert list(map(is_locked, devices)) == [True, False]
    open_uio()
    assert list(map(is_locked, devices)) == [True, True]
    assert "uio10 is in use" in open_uio()
    assert "uio2 is in use" in open_uio(devices[0])


@pytest.mark.parametrize("by_name", [False, True])
def test_a_core_in_use_is_awaited_for_a_limited_time(root: Path, open_uio, by_name: bool) -> None:
    device = add_device(root)
    chosen = device if by_name else None
    with device.open() as holder:
        fcntl.flock(holder, fcntl.LOCK_EX)
        began = time.monotonic()
        assert "uio0 is in use" in open_uio(chosen, 50)
        assert time.monotonic() - began > 0.045
        release = threading.Timer(0.05, fcntl.flock, (holder, fcntl.LOCK_UN))
        release.start()
        backend = open_uio(chosen, 600_000)
        release.join()
    assert backend.context
    assert is_locked(device)


def test_no_other_failure_is_awaited_whatever_its_words(root: Path, open_uio) -> None:
    began = time.monotonic()
    assert "No such file" in open_uio(root / "it is in use", 60_000)
    assert time.monotonic() - began < 60


def test_closing_frees_the_core_although_a_child_shares_its_descriptor(root):
    device, backend = add_device(root), ffi.new("sabrium_backend *")
    assert not lib.sabrium_open_uio(backend, ffi.NULL)
    descriptor = next(int(link.name) for link in Path("/proc/self/fd").iterdir() if link.resolve() == device.resolve())
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, pass_fds=[descriptor]):
        assert is_locked(device)
        backend.close(backend.context)
        assert not is_locked(device)


def test_a_device_is_chosen_by_argument_or_else_by_variable(root, open_uio, monkeypatch):
    devices = [add_device(root, f"uio{number}") for number in range(3)]
    (root / "dev/by udev").symlink_to("uio1")
    monkeypatch.setenv("SABRIUM_UIO_DEVICE", str(root / "dev/by udev"))
    open_uio(devices[2])
    assert list(map(is_locked, devices)) == [False, False, True]
    open_uio()
    assert list(map(is_locked, devices)) == [False, True, True]


def test_a_named_device_must_be_a_core(root, open_uio):
    assert "uio0 is not a UIO device named sabrium" in open_uio(add_device(root, name="axi-pmon"))
    assert "uio7: No such file" in open_uio(root / "dev/uio7")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"name": "axi-pmon"}, "no device in .*the board/sys/class/uio is named sabrium; .*load.sh"),
        ({"size": 0x1000}, "uio0 maps fewer than the core's 0x10000 bytes"),
        ({"registers": [0x12345678]}, "uio0: the device is not a Sabrium core"),
        ({"registers": [0xFFFFFFFF]}, "uio0: the core does not respond"),
        ({"registers": [0x53414252, 0x00002]}, "uio0: .* older than this driver needs"),
        ({"registers": [0x53414252, 0x20000]}, "uio0: .* older than this driver needs"),
    ],
)
def test_a_wrong_device_is_refused_untouched(root, changes, cause):
    device = add_device(root, **changes)
    before = device.read_bytes()
    with pytest.raises(sabrium.BackendError, match=cause):
        sabrium.open("uio")
    assert device.read_bytes() == before
    assert not is_locked(device)


def test_a_core_of_another_build_is_refused(root):
    device = add_device(root, registers=[0x53414252, 0x10001, 0x030303])
    with pytest.raises(sabrium.BackendError, match="holds another build of the core, not compact"):
        sabrium.open("uio")
    assert not is_locked(device)


def registers_of(version=0x10001, features=0):
    """Those of a core as wide as the compact build."""
    values = {_registers.REG_IDENTITY: 0x53414252, _registers.REG_VERSION: version, _registers.REG_BUILD: 0x10404}
    values[_registers.REG_FEATURES] = features
    return [values.get(address, 0) for address in range(0, max(values) + 4, 4)]


@pytest.mark.parametrize(("features", "found"), [(0, "compact"), (0b001, "compact"), (0b011, "q24")])
def test_a_core_without_the_builds_features_is_refused_by_its_name(root, features, found):
    device = add_device(root, registers=registers_of(features=features))
    with pytest.raises(sabrium.BackendError, match=f"holds the {found} build of the core, not q25"):
        sabrium.open("uio", "q25")
    assert not is_locked(device)


@pytest.mark.parametrize("changes", [{"version": 0x10002}, {"version": 0x20001}, {"features": 0b101}])
def test_a_core_that_is_newer_or_has_more_features_is_taken(root, changes):
    device = add_device(root, registers=registers_of(**changes))
    backend = open_board("uio", Target.default())  # a plain file cannot go on to play the core
    assert is_locked(device)
    backend.close(backend.context)


@pytest.mark.parametrize(
    ("cores", "wanted", "found"), [(0, "server", "the fast build"), (1, "server", "another"), (2, "q24", "the server")]
)
def test_the_job_queue_tells_server_from_fast(root, cores, wanted, found):
    values = [0x53414252, 0x10001, 0x20808, *[0] * (_queue_map.REG_QUEUE_VERSION // 4 - 3), cores << 16 | bool(cores)]
    device = add_device(root, registers=values)
    with pytest.raises(sabrium.BackendError, match=f"holds {found}.* of the core, not {wanted}"):
        sabrium.open("uio", wanted)
    assert not is_locked(device)


def test_a_missing_device_file_is_named(root):
    add_device(root).unlink()
    with pytest.raises(sabrium.BackendError, match=r"cannot open .*dev/uio0: No such file"):
        sabrium.open("uio")
