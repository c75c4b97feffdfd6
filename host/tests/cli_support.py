"""Runs the `sabrium` command in this process, in a folder of its own."""

import io
import shlex
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest import mock

import pytest

from sabrium._cli import main


@dataclass
class Outcome:
    status: int
    stdout: bytes
    err: str

    @property
    def out(self):
        return self.stdout.decode()


class Cli:
    def __init__(self, folder):
        self.folder = folder

    def __truediv__(self, name):
        return self.folder / name

    def __call__(self, line, stdin=b""):
        out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True), io.StringIO()
        with (
            chdir(self.folder),
            redirect_stdout(out),
            redirect_stderr(err),
            mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin))),
            pytest.raises(SystemExit) as ending,
        ):
            main(shlex.split(line))
        return Outcome(ending.value.code or 0, out.buffer.getvalue(), err.getvalue())

    def succeeds(self, line, stdin=b""):
        outcome = self(line, stdin)
        assert outcome.status == 0, outcome
        return outcome

    def refuses(self, line):
        """The one line of error of a command that must fail and leave every file as it was."""
        before = self.files()
        outcome = self(line)
        assert outcome.status == 2, outcome
        assert outcome.err.startswith("error: ")
        assert outcome.err.count("\n") == 1
        assert self.files() == before
        return outcome.err

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}
