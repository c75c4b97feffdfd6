"""Giving a file new contents, in steps that can be taken back."""

import errno
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from sabrium_compiler import Error

_NO_HARD_LINKS = (errno.EPERM, errno.ENOTSUP, errno.EMLINK)  # as on a memory stick, or to another user's file
_MOUNTED = (errno.EXDEV, errno.EBUSY)


class Replacement:
    """`prepare`, then `swap`, then `keep`. `close` takes back whatever has not been kept, and leaves nothing behind.

    The new file and the old one wait in a hidden folder beside the target, which only this user can enter.
    """

    def __init__(self, target: Path, *, force: bool) -> None:
        self._target = target
        self._replaces = force and target.exists()
        self._new_folders: list[Path] = []
        self._hidden: Path | None = None
        self._changed = False

    def prepare(self, data: bytes, mode: int) -> None:
        for folder in reversed([folder for folder in self._target.parents if not folder.exists()]):
            folder.mkdir()
            self._new_folders.append(folder)
        self._hidden = Path(tempfile.mkdtemp(prefix=".sabrium-", dir=self._target.parent))
        self._new, self._old = self._hidden / "new", self._hidden / "old"
        with os.fdopen(os.open(self._new, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if self._replaces:
            _try_link(self._old, self._target)

    def swap(self) -> None:
        if not self._replaces:
            # Unlike a rename, either way fails if another process has taken the name meanwhile.
            if _try_link(self._target, self._new):
                self._changed = True
                return
            self._target.touch(0o600, exist_ok=False)
            self._changed = True
        elif not self._old.exists():
            self._target.replace(self._old)
            self._changed = True
        self._new.replace(self._target)
        self._changed = True

    def keep(self) -> None:
        self._changed, self._new_folders = False, []

    def close(self) -> None:
        if self._changed:
            self._take_back()
        if self._hidden:
            shutil.rmtree(self._hidden, ignore_errors=True)
        for folder in reversed(self._new_folders):
            with suppress(OSError):  # another process has put something there
                folder.rmdir()

    def _take_back(self) -> None:
        try:
            if self._replaces:
                self._old.replace(self._target)
            else:
                self._target.unlink(missing_ok=True)
        except OSError as error:
            old = f"; the old file is now {self._old}" if self._replaces else ""
            raise Error(f"cannot take back the writing of {self._target}: {error.strerror or error}{old}") from None


def is_mounted(error: OSError) -> bool:
    """Whether a step failed because the target is a mount point, as a container's single file is."""
    return error.errno in _MOUNTED


def _try_link(name: Path, file: Path) -> bool:
    try:
        name.hardlink_to(file)
    except OSError as error:
        if error.errno not in _NO_HARD_LINKS:
            raise
        return False
    return True
