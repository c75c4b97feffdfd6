"""Output files appear all together or not at all, and secrets are private from their first byte."""

import errno
import os
import stat
import threading
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from sabrium import InvalidInput
from sabrium._tools.shell.outputs import Output, Outputs


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def key_pair(folder, force=False):
    return Outputs(Output(folder / "pk", "public key"), Output(folder / "sk", "secret key", secret=True), force=force)


@pytest.fixture(autouse=True)
def _usual_umask():
    previous = os.umask(0o022)
    yield
    os.umask(previous)


def test_a_secret_is_private_even_as_a_draft(tmp_path, monkeypatch):
    modes = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: modes.append(stat.S_IMODE(os.fstat(descriptor).st_mode)))
    key_pair(tmp_path).write(b"public", b"secret")
    assert modes == [mode(tmp_path / "pk"), mode(tmp_path / "sk")] == [0o644, 0o600]
    assert contents(tmp_path) == {"pk": b"public", "sk": b"secret"}


def test_a_replaced_secret_does_not_inherit_open_permissions(tmp_path):
    (tmp_path / "sk").write_bytes(b"old")
    key_pair(tmp_path, force=True).write(b"public", b"secret")
    assert (mode(tmp_path / "sk"), (tmp_path / "sk").read_bytes()) == (0o600, b"secret")


@pytest.mark.parametrize("name", ["pk", "sk"])
@pytest.mark.parametrize("hard_links", [True, False])
def test_a_file_that_appears_during_the_run_is_kept(tmp_path, monkeypatch, name, hard_links):
    def refuse(*_):
        raise OSError(errno.EPERM, "no hard links here")

    if not hard_links:
        monkeypatch.setattr(Path, "hardlink_to", refuse)
    outputs = key_pair(tmp_path)
    (tmp_path / name).write_bytes(b"another's")
    with pytest.raises(InvalidInput, match="already exists"):
        outputs.write(b"public", b"secret")
    assert contents(tmp_path) == {name: b"another's"}


def test_a_full_disk_leaves_both_old_files(tmp_path, monkeypatch):
    def fail_on_the_secret(descriptor):
        if stat.S_IMODE(os.fstat(descriptor).st_mode) == 0o600:
            raise OSError(errno.ENOSPC, "No space left on device")

    key_pair(tmp_path).write(b"old public", b"old secret")
    monkeypatch.setattr(os, "fsync", fail_on_the_secret)
    with pytest.raises(InvalidInput, match=r"secret key.*No space left"):
        key_pair(tmp_path, force=True).write(b"public", b"secret")
    assert contents(tmp_path) == {"pk": b"old public", "sk": b"old secret"}


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_an_input_is_known_under_another_name(tmp_path, link):
    (tmp_path / "key").write_bytes(b"key")
    link(tmp_path / "alias", tmp_path / "key")
    with pytest.raises(InvalidInput, match="is an input"):
        Outputs(Output(tmp_path / "alias", "signature"), inputs=[tmp_path / "key"], force=True)


def test_a_symbolic_link_needs_force_and_stays_a_link(tmp_path):
    (tmp_path / "sk").symlink_to("elsewhere")
    with pytest.raises(InvalidInput, match="already exists"):
        key_pair(tmp_path)
    key_pair(tmp_path, force=True).write(b"public", b"secret")
    assert (tmp_path / "sk").is_symlink()
    assert (tmp_path / "elsewhere").read_bytes() == b"secret"


def test_a_pipe_is_written_into_and_not_replaced(tmp_path):
    pipe, received = tmp_path / "pipe", []
    os.mkfifo(pipe)
    reader = threading.Thread(target=lambda: received.append(pipe.read_bytes()), daemon=True)
    reader.start()
    Outputs(Output(pipe, "signature"), force=False).write(b"signed")
    reader.join()
    assert received == [b"signed"]
    assert pipe.is_fifo()


@pytest.mark.parametrize(("secret", "expected"), [(True, 0o600), (False, 0o644)])
def test_a_secret_makes_a_redirected_standard_output_private(tmp_path, secret, expected):
    with (tmp_path / "key").open("w") as file, redirect_stdout(file):
        Outputs(Output(Path("-"), "key", secret), force=False).write(b"key")
    assert (mode(tmp_path / "key"), (tmp_path / "key").read_bytes()) == (expected, b"key")


@pytest.mark.parametrize("name", ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"])
def test_standard_output_carries_only_the_bytes_under_any_of_its_names(capsysbinary, name):
    Outputs(Output(Path(name), "signature"), force=False).write(b"signed")
    assert capsysbinary.readouterr() == (b"signed", f"Wrote the signature to {name} (6 bytes)\n".encode())
