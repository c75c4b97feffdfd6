"""The C library as an integrator meets it: installed, cross-compiled, and with no operating system."""

import os
import re
import shlex
import subprocess
import sysconfig
from pathlib import Path

import pytest
from call_graph import lowest_first
from host_images import HASH_MESSAGE, digest_of
from uio_support import ROOT, MockBoard, simulator_library

import sabrium
from sabrium._schemes.programs import shipped_program
from sabrium_compiler import Target

CMAKE = Path(sysconfig.get_path("scripts"), "cmake")
EXAMPLES = ROOT / "host/examples"
WARNINGS = ["-Wall", "-Wextra", "-Werror", "-Wpedantic", "-Wshadow", "-Wconversion"]
CROSS = "aarch64-linux-gnu-"  # Debian's gcc-aarch64-linux-gnu and libc6-dev-arm64-cross
AARCH64 = 183  # in an ELF header


def run(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout


def install(folder, *settings):
    """Returns the prefix."""
    build, prefix = folder / "build", folder / "my prefix"
    run(
        CMAKE, "-S", ROOT, "-B", build, "-DCMAKE_INSTALL_LIBDIR=lib", f"-DCMAKE_C_FLAGS={' '.join(WARNINGS)}", *settings
    )
    run(CMAKE, "--build", build, "--target", "sabrium")
    run(CMAKE, "--install", build, "--prefix", prefix)
    return prefix


def install_for_aarch64(folder, system):
    compiler = [f"-DCMAKE_C_COMPILER={CROSS}gcc", "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY"]
    return install(folder, f"-DCMAKE_SYSTEM_NAME={system}", "-DCMAKE_SYSTEM_PROCESSOR=aarch64", *compiler)


def pkg_config(prefix, *options):
    environment = os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    return shlex.split(run("pkg-config", *options, "sabrium", env=environment))


def link(compiler, source, prefix, output, *options):
    run(compiler, "-std=c99", *WARNINGS, *options, source, *pkg_config(prefix, "--cflags", "--libs"), "-o", output)
    return output


def machine(program):
    return int.from_bytes(program.read_bytes()[18:20], "little")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return install(tmp_path_factory.mktemp("native"))


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    return MockBoard(tmp_path_factory.mktemp("board"))


def test_the_installed_library_has_its_headers_and_the_packages_version(prefix):
    headers = {path.name for path in ROOT.glob("host/driver/include/*")}
    assert {path.name for path in prefix.glob("include/*")} == headers
    assert pkg_config(prefix, "--modversion") == [sabrium.__version__]


def test_calls_between_the_librarys_files_run_one_way(prefix, tmp_path):
    run("ar", "x", prefix / "lib/libsabrium.a", cwd=tmp_path)
    assert {"run.c.o", "uio_open.c.o"} <= set(lowest_first(list(tmp_path.iterdir())))


def test_the_example_runs_on_the_simulator_and_on_the_mock_board(prefix, board, tmp_path):
    example = link("cc", EXAMPLES / "key_exchange.c", prefix, tmp_path / "key_exchange")
    assert "keygen.img: cannot open it" in board.run(example, folder=tmp_path, statuses=(1,))
    for step in ("keygen", "encaps", "decaps"):
        (tmp_path / f"{step}.img").write_bytes(
            shipped_program(sabrium.SCHEMES["ml-kem-768"], step, Target.default()).image
        )

    story = r"(\w+\.img: [1-9]\d+ cycles\n){3}Both sides hold the same secret\.\n"
    assert re.fullmatch(story, run(example, simulator_library(), cwd=tmp_path))
    assert re.fullmatch(story, board.run(example, folder=tmp_path))
    assert board.polls == {"interrupt": 3}


def test_the_library_and_the_example_cross_compile_for_the_board(tmp_path):
    prefix = install_for_aarch64(tmp_path, "Linux")
    example = link(f"{CROSS}gcc", EXAMPLES / "key_exchange.c", prefix, tmp_path / "key_exchange")
    assert machine(example) == AARCH64


def test_on_bare_metal_the_library_needs_only_four_string_functions(tmp_path):
    prefix = install_for_aarch64(tmp_path, "Generic")
    whole = ["-ffreestanding", "-fno-stack-protector", "-nostdlib", "-r", "-Wl,--whole-archive"]
    firmware = link(f"{CROSS}gcc", EXAMPLES / "bare_metal.c", prefix, tmp_path / "firmware.o", *whole)
    assert machine(firmware) == AARCH64
    assert "sabrium_run" in run(f"{CROSS}nm", "--defined-only", "-j", firmware).split()
    assert set(run(f"{CROSS}nm", "--undefined-only", "-j", firmware).split()) <= {
        "memcmp",
        "memcpy",
        "memset",
        "strcmp",
    }


def test_the_bare_metal_callbacks_drive_a_core(prefix, board, tmp_path):
    program = link("cc", ROOT / "host/tests/bare_metal_main.c", prefix, tmp_path / "bare_metal")
    (tmp_path / "hash.img").write_bytes(HASH_MESSAGE.to_bytes())
    assert board.run(program, board.device, tmp_path / "hash.img") == digest_of(bytes(1000))["digest"].hex()
