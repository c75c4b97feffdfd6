"""The spidev back end, on the made-up device of mock_spidev.c. No test names a real one."""

import fcntl
import os
import subprocess
import sys

import pytest
from uio_support import INCLUDE, OPEN_SIMULATOR, ROOT, simulator_library

import sabrium
from sabrium._native import ffi, lib
from sabrium_compiler import Target

SPI_BUILDS = [target.name for target in Target.all().values() if target.port == "spi"]

KEYGEN = """
import sys, sabrium
try:
    with sabrium.open("spidev", sys.argv[1]) as core, sabrium.open("model", sys.argv[1]) as model:
        for _ in range(int(sys.argv[2])):
            try:
                print(core.kem("lightsaber").keygen(bytes(96)) == model.kem("lightsaber").keygen(bytes(96)))
            except sabrium.BackendError as error:
                print(error)
except sabrium.BackendError as error:
    print(error)
"""


@pytest.fixture(scope="module", params=SPI_BUILDS)
def build(request):
    return request.param


@pytest.fixture(scope="module")
def mock(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spidev")
    sources = [ROOT / "host/tests/mock_spidev.c", *OPEN_SIMULATOR]
    subprocess.run(["cc", "-shared", "-fPIC", INCLUDE, *sources, "-ldl", "-o", folder / "mock_spidev.so"], check=True)
    return folder


@pytest.fixture
def device(tmp_path, monkeypatch):
    (path := tmp_path / "spidev0.0").touch()
    monkeypatch.setenv("SABRIUM_SPIDEV_DEVICE", str(path))
    monkeypatch.delenv("SABRIUM_SPIDEV_HERTZ", raising=False)
    return path


@pytest.fixture
def run(mock, device, build):
    def on_the_mock(*arguments, quirk="", bufsiz=4096):
        environment = os.environ | {
            "LD_LIBRARY_PATH": os.pathsep.join(filter(None, [str(mock), os.environ.get("LD_LIBRARY_PATH")])),
            "LD_PRELOAD": "mock_spidev.so",  # a path here could hold no space
            "MOCK_SPIDEV_FILE": str(device),
            "MOCK_SPIDEV_SIMULATOR": str(simulator_library(build)),
            "MOCK_SPIDEV_BUFSIZ": str(bufsiz),
            "MOCK_SPIDEV_QUIRK": quirk,
        }
        command = [sys.executable, *arguments]
        return subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout

    return on_the_mock


def transfers(device):
    """The longest, and the speeds."""
    lengths, speeds = zip(*(map(int, line.split()) for line in device.read_text().splitlines()), strict=True)
    return max(lengths), set(speeds)


def test_the_command_runs_on_it(run, device, build, tmp_path):
    source = tmp_path / "answer.sasm"
    source.write_text(".output y: 2\nwrite y, 0x2A2B\nhalt")
    assert "2b2a" in run("-m", "sabrium._cli", "run", source, "--backend", "spidev", "--build", build)
    assert transfers(device) == (200, {1_000_000})


def test_frames_keep_within_bufsiz_and_a_failed_transfer_fails_one_call(run, device, build, monkeypatch):
    monkeypatch.setenv("SABRIUM_SPIDEV_HERTZ", "250000")
    assert run("-c", KEYGEN, build, "2", quirk="fails once", bufsiz=100) == "the core does not respond\nTrue\n"
    assert transfers(device) == (96, {250_000})


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"quirk": "absent"}, "the core does not respond; check the wiring"),
        ({"quirk": "too fast"}, "was cut or garbled; check the wiring, and that SCK (1000000 Hz) is at most a quarter"),
        ({"bufsiz": 15}, "raise the spidev module's bufsiz"),
    ],
    ids=["absent", "garbled", "bufsiz"],
)
def test_a_device_that_cannot_serve_is_refused(run, build, settings, cause):
    assert cause in run("-c", KEYGEN, build, "0", **settings)


def test_a_core_has_one_user(run, device, build):
    with device.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert "is in use" in run("-c", KEYGEN, build, "0")
    assert device.read_text() == ""


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("DEVICE", "", "no device is named; set SABRIUM_SPIDEV_DEVICE"),
        ("DEVICE", "missing", "cannot open missing: No such file"),
        ("DEVICE", "spidev0.0", "spidev0.0 is not a spidev device"),
        *(("HERTZ", value, "SABRIUM_SPIDEV_HERTZ must be a number") for value in ("1 MHz", "0", "-1", "4294967297")),
    ],
)
def test_a_wrong_setting_is_named(device, monkeypatch, variable, value, cause):
    monkeypatch.chdir(device.parent)
    monkeypatch.setenv(f"SABRIUM_SPIDEV_{variable}", value)
    assert cause in ffi.string(lib.sabrium_open_spidev(ffi.new("sabrium_backend *"), ffi.NULL, 0)).decode()


@pytest.mark.parametrize(("backend", "name"), [("spidev", "compact"), *(("uio", name) for name in SPI_BUILDS)])
def test_a_back_end_refuses_a_build_with_the_other_port(device, monkeypatch, backend, name):
    monkeypatch.setenv("SABRIUM_UIO_ROOT", str(device.parent))
    with pytest.raises(sabrium.InvalidInput, match=f"the {backend} back end cannot reach the {name} build, whose port"):
        sabrium.open(backend, name)


@pytest.mark.parametrize(("has_callback", "cause"), [(False, "no transfer callback"), (True, "too short for a frame")])
def test_a_bus_that_cannot_carry_a_frame_is_refused(has_callback, cause):
    transfer = ffi.callback("bool(void *, uint8_t *, size_t)", lambda *_: False) if has_callback else ffi.NULL
    bus = ffi.new("sabrium_spi_bus *", {"transfer": transfer, "longest_transfer": 13})
    refusal = lib.sabrium_open_spi(ffi.new("sabrium_backend *"), ffi.new("sabrium_spi *"), bus)
    assert cause in ffi.string(refusal).decode()
