"""Builds a simulator into the cache, once however many processes ask for it."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import filelock

from sabrium import _bsc, _cache
from sabrium._errors import BackendError

from .simulators import JOBS, LIBRARY, Recipe, Step, require_tool

_MAX_JOBS = 8
_PROGRESS_SECONDS = 15
_LOG_LINES_SHOWN = 30
_MAKE_VARIABLES = ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEOVERRIDES")


def _report(message: str) -> None:
    if sys.stderr:  # without one, print would use standard output
        print(message, file=sys.stderr, flush=True)


def built_library(recipe: Recipe) -> Path:
    method = repr((recipe.tool_version, recipe.steps)).encode()
    name = f"{recipe.backend}-{recipe.build}-{_cache.digest(recipe.sources | {'': method})}.so"
    library = _cache.cache_folder() / "simulators" / name
    try:
        if not _is_whole(library):
            _build_once(recipe, library)
    except OSError as error:
        raise BackendError(
            f"cannot build the {recipe.backend} simulator into {library.parent}: {error}; "
            "SABRIUM_CACHE chooses another folder"
        ) from error
    return library


def _checksum(library: Path) -> bytes:
    return _cache.digest({"": library.read_bytes()}).encode()


def _is_whole(library: Path) -> bool:
    """A damaged library can kill the process that loads it. One from an earlier release has no checksum."""
    try:
        return library.with_suffix(".sum").read_bytes() == _checksum(library)
    except FileNotFoundError:
        return library.exists()


def _build_once(recipe: Recipe, library: Path) -> None:
    for tool in recipe.build_tools:
        require_tool(recipe.backend, tool)
    library.parent.mkdir(parents=True, exist_ok=True)
    if not library.exists():  # a deleted library's checksum says nothing about the next
        library.with_suffix(".sum").unlink(missing_ok=True)
    # The system releases this lock when its holder dies, so an interrupted build blocks no later one.
    lock = filelock.FileLock(library.with_suffix(".lock"))
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        _report(f"Waiting for another process to build the {recipe.backend} simulator")
        lock.acquire()
    try:
        if not _is_whole(library):
            if library.exists():
                _report(f"The {recipe.backend} simulator in the cache is damaged")
            _cache.publish(library, _build(recipe))
            _cache.publish(library.with_suffix(".sum"), _checksum(library))
    finally:
        lock.release()


def _build(recipe: Recipe) -> bytes:
    _report(f"Building the {recipe.backend} simulator of the {recipe.build} core (only on first use)")
    began = time.monotonic()
    # Not in the cache, since Verilator's makefiles cannot work below a folder with a space in its name.
    with tempfile.TemporaryDirectory(prefix="sabrium-", ignore_cleanup_errors=True) as folder:
        for name, content in recipe.sources.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        for number, step in enumerate(recipe.steps, 1):
            _report(f"  [{number}/{len(recipe.steps)}] {step.title}")
            if log := _failure(step, Path(folder)):
                raise BackendError(f"building the {recipe.backend} simulator failed while {step.title}:\n{log}")
        _report(f"  built in {time.monotonic() - began:.0f} s")
        return Path(folder, LIBRARY).read_bytes()


def _failure(step: Step, folder: Path) -> str | None:
    """Runs a step. Returns the end of its output if it fails."""
    jobs = str(min(os.cpu_count() or 1, _MAX_JOBS))
    command = [jobs if word == JOBS else word for word in step.command]
    # The options of a make that started us are not meant for this one.
    environment = {name: value for name, value in _bsc.environment().items() if name not in _MAKE_VARIABLES}
    log = folder / "step.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, cwd=folder / step.folder, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    try:
        status = _wait_with_progress(process)
    finally:
        process.terminate()
        process.wait()
    if status == 0:
        return None
    lines = log.read_text(errors="replace").splitlines()[-_LOG_LINES_SHOWN:]
    return "\n".join([*lines, f"{command[0]} exited with status {status}"])


def _wait_with_progress(process: subprocess.Popen[bytes]) -> int:
    began = time.monotonic()
    while True:
        try:
            return process.wait(_PROGRESS_SECONDS)
        except subprocess.TimeoutExpired:
            _report(f"        {time.monotonic() - began:.0f} s so far")
