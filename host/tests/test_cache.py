"""Starting back ends, and the cache of simulators and images."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import filelock
import pytest

import sabrium
from sabrium import _backends
from sabrium._backends import simulator_cache
from sabrium._backends.simulator_cache import built_library
from sabrium._backends.simulators import LIBRARY, Recipe, Step
from sabrium._schemes import programs
from sabrium_compiler import Target


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SABRIUM_CACHE", str(tmp_path / "my caché"))
    return tmp_path / "my caché"


def recipe(script=f"cp src/model {LIBRARY}"):
    return Recipe("toy", "compact", "toy 1.0", ("sh",), {"src/model": b"model"}, [Step("toying", ["sh", "-c", script])])


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"backend": "uio"}, sabrium.BackendError, "cannot list the UIO devices.*load the bitstream"),
        ({"backend": "vcs"}, sabrium.InvalidInput, "no back end named 'vcs'; choose from verilator, bluesim"),
        ({"build": "../x"}, sabrium.InvalidInput, "no build named '../x'; choose from compact"),
        ({"backend": "verilator"}, sabrium.BackendError, "apt install verilator"),
        ({"backend": "bluesim"}, sabrium.BackendError, "needs bsc.*releases"),
    ],
)
def test_a_back_end_that_cannot_start_says_why(monkeypatch, tmp_path, arguments, error, cause):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("SABRIUM_UIO_ROOT", str(tmp_path))
    monkeypatch.delenv("SABRIUM_UIO_DEVICE", raising=False)
    with pytest.raises(error, match=cause):
        sabrium.open(**arguments)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("echo Verilator 4.038 2020-07-11", "Verilator 4.038 is too old"),
        ("exit 1", "verilator does not run"),
        ("echo Verilator 5.006", "needs cc.*build-essential"),
    ],
)
def test_unfit_tools_are_named(monkeypatch, tmp_path, script, cause):
    (tmp_path / "verilator").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "verilator").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(sabrium.BackendError, match=cause):
        sabrium.open()


def test_a_simulator_is_built_once_with_progress_on_stderr(capsys, cache):
    library = built_library(recipe())
    assert library.read_bytes() == b"model" and cache in library.parents
    out, err = capsys.readouterr()
    assert out == "" and "[1/1] toying" in err
    assert built_library(recipe()) == library
    assert capsys.readouterr() == ("", "")


def test_any_change_gives_another_simulator():
    changed = [
        replace(recipe(), sources={"src/model": b"modem"}),
        replace(recipe(), tool_version="toy 1.1"),
        recipe(f"cat src/model >{LIBRARY}"),
    ]
    assert len({built_library(each) for each in [recipe(), *changed]}) == 4


def test_a_second_builder_waits_for_the_first(monkeypatch):
    library = built_library(recipe())
    library.unlink()
    waiting = threading.Event()
    monkeypatch.setattr(simulator_cache, "_report", lambda message: waiting.set())
    with ThreadPoolExecutor() as pool, filelock.FileLock(library.with_suffix(".lock")):
        second = pool.submit(built_library, recipe())
        assert waiting.wait(60)
        library.write_bytes(b"the first builder's")
    assert second.result().read_bytes() == b"the first builder's"


@pytest.mark.parametrize("ending", ["exit 3", "kill -KILL $$"])
def test_a_broken_off_build_leaves_nothing_and_the_next_succeeds(tmp_path, cache, ending):
    flaky = recipe(f"cp src/model {LIBRARY}; [ -e '{tmp_path}/mended' ] || {{ echo out of ink; {ending}; }}")
    with pytest.raises(sabrium.BackendError, match="failed while toying:\nout of ink"):
        built_library(flaky)
    assert list(cache.rglob("*.so")) == []
    (tmp_path / "mended").touch()
    assert built_library(flaky).read_bytes() == b"model"


def test_an_unusable_cache_is_named(cache):
    cache.write_text("a file")
    with pytest.raises(sabrium.BackendError, match="SABRIUM_CACHE"):
        built_library(recipe())


def test_a_library_that_does_not_load_is_named(monkeypatch):
    monkeypatch.setitem(_backends.SIMULATORS, "verilator", lambda build: recipe())
    with pytest.raises(sabrium.BackendError, match=r"cannot load.*delete .*toy-compact-\w+\.so"):
        sabrium.open()


@pytest.mark.parametrize("damaged", [b"", b"mod", b"mo\0\0l"])
def test_a_damaged_simulator_is_rebuilt(capsys, damaged):
    built_library(recipe()).write_bytes(damaged)
    assert built_library(recipe()).read_bytes() == b"model"
    assert "in the cache is damaged" in capsys.readouterr().err


def test_c_refuses_a_truncated_simulator_and_survives(monkeypatch, tmp_path):
    monkeypatch.undo()
    whole = _backends.simulator_library("verilator", "compact").read_bytes()
    (tmp_path / "cut.so").write_bytes(whole[: len(whole) // 2])
    script = (
        "from sabrium._native import ffi, lib;"
        "print(ffi.string(lib.sabrium_open_simulator(ffi.new('sabrium_backend *'), b'./cut.so', 0)))"
    )
    assert b"the library is truncated" in subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path)


def test_a_cache_on_a_noexec_mount_is_named(monkeypatch):
    monkeypatch.setitem(_backends.SIMULATORS, "verilator", lambda build: recipe())
    monkeypatch.setattr(os, "statvfs", lambda path: SimpleNamespace(f_flag=os.ST_NOEXEC))
    with pytest.raises(sabrium.BackendError, match="set SABRIUM_CACHE to a folder that is not mounted noexec"):
        sabrium.open()


def test_an_image_is_assembled_only_if_the_cache_has_no_sound_copy(monkeypatch, cache):
    def load():
        return programs.shipped_program.__wrapped__(sabrium.SCHEMES["lightsaber"], "keygen", Target.default())

    load()
    [entry] = (cache / "images").iterdir()
    sound = entry.read_bytes()
    entry.write_bytes(sound[:-1])
    load()
    assert entry.read_bytes() == sound
    monkeypatch.delattr("sabrium_compiler.assemble")
    assert load().input_sizes == {"seed": 96}
