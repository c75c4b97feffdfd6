"""The user's cache of things that take time to build. Every entry is named after a digest of what it was made from."""

import hashlib
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    chosen = os.environ.get("SABRIUM_CACHE")
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_cache_path("sabrium")


def digest(parts: Mapping[str, bytes]) -> str:
    state = hashlib.sha256()
    for name, content in sorted(parts.items()):
        state.update(f"{name}\0{len(content)}\0".encode(errors="surrogateescape") + content)
    return state.hexdigest()[:20]


def publish(entry: Path, content: bytes) -> None:
    """Writes an entry so that no reader, and no crash, ever finds a part of it."""
    entry.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=entry.parent, prefix=".draft-") as folder:
        draft = Path(folder, entry.name)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(entry)
