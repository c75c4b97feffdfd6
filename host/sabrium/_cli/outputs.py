"""Write a command's output files: all of them or none, never over an input, and secrets for their owner alone."""

import errno
import os
import secrets
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from sabrium import InvalidInput

from .inputs import STANDARD_STREAM, is_source
from .terminal import counted, printable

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
        return Path(os.path.realpath(self.path))

    def refusal(self, cause: str) -> InvalidInput:
        return InvalidInput(f"cannot write the {self.what} to {self.path}: {cause}")

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except FileExistsError:
            raise self.refusal("it already exists (--force replaces it)") from None
        except OSError as error:
            raise self.refusal(error.strerror or str(error)) from None


class Outputs:
    """Checks every destination when it is made, so that a command is refused before it does any work."""

    def __init__(self, *outputs: Output, inputs: Iterable[Path] = (), force: bool) -> None:
        self._outputs, self._force = outputs, force
        sources = [Path("/dev/stdin") if path == STANDARD_STREAM else path for path in inputs]
        taken: dict[Path, Output] = {}
        for output in outputs:
            with output.explaining_errors():
                self._check(output, sources)
                if output.is_stdout or not output.is_stream:
                    first = taken.setdefault(STANDARD_STREAM if output.is_stdout else output.target, output)
                    if first is not output:
                        raise output.refusal(f"the {first.what} goes there")

    def _check(self, output: Output, inputs: Sequence[Path]) -> None:
        if output.is_stdout and not output.text and sys.stdout.isatty():
            raise output.refusal("standard output is a terminal, and the bytes are not text")
        if output.is_stream:
            return
        target = output.target
        # It may be included by the program that is being run, and so be an input too.
        if is_source(target) and not output.assembly:
            raise output.refusal("a .sasm file is assembly source")
        if not target.parent.is_dir():
            raise output.refusal("its folder does not exist")
        if target.exists() and not target.is_file():
            raise output.refusal("it is a folder" if target.is_dir() else "it is not a regular file")
        if target.exists() and any(source.exists() and source.samefile(target) for source in inputs):
            raise output.refusal("it is an input of this command")
        if os.path.lexists(output.path) and not self._force:
            raise FileExistsError
        if not os.access(target.parent, os.W_OK):
            raise output.refusal("its folder is not writable")

    def write(self, *contents: bytes) -> None:
        """Like `write_quietly`, with a line for each output."""
        self.write_quietly(*contents)
        for output, data in zip(self._outputs, contents, strict=True):
            self.say(f"Wrote the {output.what} to {output.path} ({counted(len(data), 'byte')})")

    def write_quietly(self, *contents: bytes) -> None:
        """Give each output its contents. No file appears or changes until all are safely on the disk."""
        pairs = list(zip(self._outputs, contents, strict=True))
        with ExitStack() as cleanup:
            drafts = {output: _draft(output, data, cleanup) for output, data in pairs if not output.is_stream}
            for output, data in pairs:
                if output not in drafts:
                    _write_stream(output, data)
            self._publish(drafts)

    def _publish(self, drafts: dict[Output, Path]) -> None:
        with ExitStack() as undo:
            # Secrets go first: a public key is worth nothing without its secret key.
            for output in sorted(drafts, key=lambda output: not output.secret):
                with output.explaining_errors():
                    if self._force and output.target.exists():
                        drafts[output].replace(output.target)
                    else:
                        _create(output.target, drafts[output])
                        undo.callback(output.target.unlink)
            undo.pop_all()

    def say(self, line: str) -> None:
        """Print a line for the user, on standard error if standard output carries an output."""
        print(printable(line), file=sys.stderr if any(output.is_stdout for output in self._outputs) else sys.stdout)


def _draft(output: Output, data: bytes, cleanup: ExitStack) -> Path:
    draft = output.target.with_name(f".sabrium-{secrets.token_hex(8)}")
    with output.explaining_errors():
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if output.secret else 0o666)
        cleanup.callback(draft.unlink, missing_ok=True)
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
    return draft


def _create(target: Path, draft: Path) -> None:
    """Give the draft its name. Unlike a rename, a link fails if another process has taken the name meanwhile."""
    try:
        target.hardlink_to(draft)
    except OSError as error:
        if error.errno not in (errno.EPERM, errno.ENOTSUP):
            raise
        # This file system has no hard links, as on a memory stick.
        target.touch(0o600, exist_ok=False)
        draft.replace(target)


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
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        else:
            output.path.write_bytes(data)
