"""Write a command's output files: all of them or none, never over an input, and secrets for their owner alone."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from sabrium._errors import InvalidInput

from .inputs import STANDARD_STREAM, is_source
from .interrupts import HeldSignals
from .replacement import Replacement, is_mounted
from .terminal import counted, one_line, print_bytes

_STANDARD_OUTPUT = (STANDARD_STREAM, Path("/dev/stdout"), Path("/dev/fd/1"), Path("/proc/self/fd/1"))


@dataclass(frozen=True)
class Output:
    path: Path
    what: str
    secret: bool = False
    text: bool = False
    assembly: bool = False

    @property
    def is_stdout(self) -> bool:
        return self.path in _STANDARD_OUTPUT

    @property
    def is_stream(self) -> bool:
        """Whether it is written into, like a pipe or /dev/null, instead of being replaced."""
        return self.is_stdout or self.path.is_fifo() or self.path.is_char_device()

    @property
    def target(self) -> Path:
        """The file that is written: a symbolic link stays, and what it points to is replaced."""
        return Path(os.path.realpath(_stdout_path() if self.is_stdout else self.path))

    def refusal(self, cause: str) -> InvalidInput:
        return InvalidInput(f"cannot write the {self.what} to {self.path}: {cause}")

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except FileExistsError:
            raise self.refusal("it already exists (--force replaces it)") from None
        except OSError as error:
            if is_mounted(error):
                raise self.refusal("it is a mount point, which cannot be replaced whole; mount its folder") from None
            raise self.refusal(error.strerror or str(error)) from None


class Outputs:
    """Checks every destination when it is made, so that a command is refused before it does any work.

    `inputs` are all the files that the command reads.
    """

    def __init__(self, *outputs: Output, inputs: Iterable[Path] = (), force: bool, make_folders: bool = False) -> None:
        self._outputs, self._force, self._make_folders = outputs, force, make_folders
        # Finding a program's includes takes time, and only a file that exists can be one.
        self._inputs = list(inputs) if any(os.path.lexists(output.target) for output in outputs) else []
        if STANDARD_STREAM in self._inputs:  # as a message; any other input of that name is a file
            self._inputs.append(Path("/dev/stdin"))
        taken: dict[Path, Output] = {}
        for output in outputs:
            with output.explaining_errors():
                self._check(output)
                if output.is_stdout or not output.is_stream:
                    first = taken.setdefault(output.target, output)
                    if first is not output:
                        raise output.refusal(f"the {first.what} goes there")

    def _check(self, output: Output) -> None:
        target = output.target
        if output.is_stdout and not output.text and sys.stdout.isatty():
            raise output.refusal("standard output is a terminal, and the bytes are not text")
        if target.is_file() and any(source.exists() and source.samefile(target) for source in self._inputs):
            raise output.refusal("it is an input of this command")
        if output.is_stream:
            return
        if is_source(target) and not output.assembly:
            raise output.refusal("a .sasm file is assembly source")
        if not target.parent.is_dir():
            if self._make_folders:
                return
            raise output.refusal("its folder does not exist")
        if target.exists() and not target.is_file():
            raise output.refusal("it is a folder" if target.is_dir() else "it is not a regular file")
        if os.path.lexists(output.path) and not self._force:
            raise FileExistsError
        if not os.access(target.parent, os.W_OK):
            raise output.refusal("its folder is not writable")

    def write(self, *contents: bytes, then: Iterable[str] = ()) -> None:
        """Like `write_quietly`, with a line for each output."""
        lines = [
            f"Wrote the {output.what} to {output.path} ({counted(len(data), 'byte')})"
            for output, data in zip(self._outputs, contents, strict=True)
        ]
        self.write_quietly(*contents, then=[*lines, *then])

    def write_quietly(self, *contents: bytes, then: Iterable[str] = ()) -> None:
        """Give each output its contents, and say the command's last lines. If any of it fails, no file has changed."""
        pairs = list(zip(self._outputs, contents, strict=True))
        files = {output: data for output, data in pairs if not output.is_stream}
        if streams := [(output, data) for output, data in pairs if output not in files]:
            # A stream cannot be taken back, so the files are tried first. It may block for ever, so they do not stay.
            with HeldSignals(), self._prepared(files):
                pass
            for output, data in streams:
                _write_stream(output, data)
        with HeldSignals() as signals, self._prepared(files) as replacements:
            # Secrets go first: a public key is worth nothing without its secret key.
            for output in sorted(files, key=lambda output: not output.secret):
                with output.explaining_errors():
                    replacements[output].swap()
            signals.interruptibly(lambda: self.say(*then))
            for replacement in replacements.values():
                replacement.keep()

    @contextmanager
    def _prepared(self, files: Mapping[Output, bytes]) -> Iterator[dict[Output, Replacement]]:
        with ExitStack() as cleanup:
            replacements = {}
            for output, data in files.items():
                with output.explaining_errors():
                    replacements[output] = cleanup.enter_context(closing(Replacement(output.target, force=self._force)))
                    replacements[output].prepare(data, 0o600 if output.secret else 0o666)
            yield replacements

    def say(self, *lines: str) -> None:
        """Print lines for the user, on standard error if standard output carries an output."""
        stream = sys.stderr if any(output.is_stdout for output in self._outputs) else sys.stdout
        for line in lines:
            print(one_line(line), file=stream)


def _stdout_path() -> str:
    """A link to standard output, which a shell's `>> FILE` may have made an input or another output."""
    try:
        return f"/dev/fd/{sys.stdout.fileno()}"
    except OSError:  # it has no descriptor
        return os.devnull


def _make_stdout_private() -> None:
    """A shell's `> FILE` creates a file that others can usually read."""
    with suppress(OSError):  # the stream may have no descriptor, or be another user's file
        descriptor = sys.stdout.fileno()
        mode = os.fstat(descriptor).st_mode
        if stat.S_ISREG(mode):
            os.fchmod(descriptor, mode & stat.S_IRWXU)


def _write_stream(output: Output, data: bytes) -> None:
    with output.explaining_errors():
        if output.is_stdout:
            if output.secret:
                _make_stdout_private()
            print_bytes(data)
        else:
            output.path.write_bytes(data)
