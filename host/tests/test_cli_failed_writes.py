"""However the writing of outputs ends, the folder holds all the old files or all the new ones, and nothing else."""

import errno
import itertools
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from cli_support import Cli

from sabrium import Error
from sabrium._tools.shell.outputs import Output, Outputs

OLD = {"pk": b"old public", "sk": b"old secret"}
NEW = {"pk": b"public", "sk": b"secret"}


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def key_pair(folder, old):
    folder.mkdir(exist_ok=True)
    for name, data in old.items():
        (folder / name).write_bytes(data)
    return Outputs(Output(folder / "pk", "public key"), Output(folder / "sk", "secret key", secret=True), force=True)


def fail(patch, function, code, when):
    """Makes a function of `os` fail at each call for whose arguments `when` holds."""
    real = getattr(os, function)

    def failing(*arguments, **options):
        if when(*arguments):
            raise OSError(code, os.strerror(code))
        return real(*arguments, **options)

    patch.setattr(os, function, failing)


def at_call(number):
    calls = itertools.count()
    return lambda *_: next(calls) == number


@pytest.mark.parametrize("old", [OLD, {"sk": OLD["sk"]}, {}], ids=len)
@pytest.mark.parametrize("hard_links", [True, False])
def test_a_failure_at_any_step_leaves_the_old_files(tmp_path, old, hard_links):
    failures = 0
    for function in "mkdir", "fsync", "link", "replace":
        for number in itertools.count():
            folder = tmp_path / f"{function}{number}"
            outputs = key_pair(folder, old)
            with pytest.MonkeyPatch.context() as patch:
                fail(patch, "link", errno.EPERM, lambda *_: not hard_links)
                fail(patch, function, errno.ENOSPC, at_call(number))
                try:
                    outputs.write(*NEW.values())
                    break
                except Error as error:
                    assert "No space left" in str(error)
            assert contents(folder) == old
            failures += 1
        assert contents(folder) == NEW
    assert failures >= 6


def test_a_mounted_file_is_named_and_the_secret_key_survives(tmp_path, monkeypatch):
    def touches_it(*paths):
        return tmp_path / "pk" in map(Path, paths)

    outputs = key_pair(tmp_path, OLD)
    fail(monkeypatch, "link", errno.EXDEV, touches_it)
    fail(monkeypatch, "replace", errno.EBUSY, touches_it)
    with pytest.raises(Error, match=r"public key .* is a mount point"):
        outputs.write(*NEW.values())
    assert contents(tmp_path) == OLD


def test_an_old_file_that_cannot_be_put_back_is_kept_and_named(tmp_path, monkeypatch):
    outputs, calls = key_pair(tmp_path, OLD), itertools.count()
    fail(monkeypatch, "replace", errno.EROFS, lambda *_: next(calls) > 0)
    with pytest.raises(Error, match="the old file is now") as raised:
        outputs.write(*NEW.values())
    assert Path(str(raised.value).partition("is now ")[2]).read_bytes() == OLD["sk"]


def signalled_write(outputs, number, step):
    """Sends a signal at one of the system calls of a write. Returns whether the write came to it."""
    calls, sent = itertools.count(), []

    def watch(frame, event, function):
        if event == "c_return" and function.__module__ == "posix" and next(calls) == step:
            sent.append(number)
            signal.raise_signal(number)

    sys.setprofile(watch)
    try:
        outputs.write(*NEW.values())
        assert not sent, "the signal was lost"
    except SystemExit:
        pass
    finally:
        sys.setprofile(None)
    return bool(sent)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_at_any_step_takes_effect_only_when_the_folder_is_in_order(tmp_path, number):
    seen = []

    def die(*_):
        seen.append(contents(tmp_path))
        raise SystemExit

    usual = signal.signal(number, die)
    try:
        for step in itertools.count():
            if not signalled_write(key_pair(tmp_path, OLD), number, step):
                break
    finally:
        signal.signal(number, usual)
    assert OLD in seen and NEW in seen
    assert [each for each in seen if each not in (OLD, NEW)] == []


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_command_that_is_ended_while_a_pipe_blocks_leaves_no_secret(tmp_path, number):
    script = (
        "from pathlib import Path; from sabrium._tools.shell.outputs import Output, Outputs;"
        "outputs = Outputs(Output(Path('-'), 'picture'), Output(Path('sk'), 'secret key', secret=True), force=False);"
        "outputs.write(bytes(2_000_000), b'secret')"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, stdout=subprocess.PIPE) as process:
        assert process.stdout.read(1)
        process.send_signal(number)
        assert process.wait() == -number
    assert contents(tmp_path) == {}


def test_nothing_goes_to_standard_output_if_the_disk_is_full(tmp_path, monkeypatch):
    fail(monkeypatch, "fsync", errno.ENOSPC, lambda *_: True)
    outcome = Cli(tmp_path)("keygen --scheme lightsaber -p - -k sk --backend model")
    assert (outcome.status, outcome.stdout, contents(tmp_path)) == (2, b"", {})


def test_programs_leaves_no_folders_if_the_disk_fills(tmp_path, monkeypatch):
    fail(monkeypatch, "fsync", errno.ENOSPC, at_call(10))
    assert "No space left" in Cli(tmp_path).refuses("programs new/copy")
    assert contents(tmp_path) == {}
