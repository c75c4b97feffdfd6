"""Find ACVP files, and read their JSON."""

import gzip
import io
import json
import os
import re
import zlib
from collections import Counter
from pathlib import Path

from sabrium._errors import InvalidInput

from .limits import FILE_MB, FILE_VALUES

_LIMIT = FILE_MB * 1_000_000
_GZIP_MAGIC = b"\x1f\x8b"
_PROMPT = re.compile("prompt", re.IGNORECASE)
_PROJECTION = re.compile("internalProjection", re.IGNORECASE)  # a prompt that holds its results
_EXPECTED = "expectedresults"
_ENDING = re.compile(r"\.json(\.gz)?$", re.IGNORECASE)


def _json_files(folder: Path) -> dict[str, Path]:
    """A folder's JSON files by their names without the ending. An unpacked copy stands for its gzipped original."""
    paths = sorted(path for path in folder.iterdir() if _ENDING.search(path.name) and not path.is_dir())
    # Hidden files are left by editors and by macOS's archives.
    return {_ENDING.sub("", path.name): path for path in reversed(paths) if not path.name.startswith(".")}


def _prompts_in(folder: Path) -> list[Path]:
    """Beside a prompt, an internal projection only repeats its cases."""
    files = _json_files(folder).items()
    prompts = [file for name, file in files if _PROMPT.search(name)]
    return prompts or [file for name, file in files if _PROJECTION.search(name)]


def find_prompts(path: Path) -> list[Path]:
    """The path itself if it is no folder, and otherwise the prompts at any depth below it."""

    def refuse(error: OSError) -> None:
        raise InvalidInput(f"cannot search {error.filename}: {error.strerror}")

    if not path.is_dir():
        return [path]
    folders = (Path(folder) for folder, _, _ in os.walk(path, onerror=refuse))
    prompts = sorted(file for folder in folders for file in _prompts_in(folder))
    if not prompts:
        raise InvalidInput(
            f"found no prompt in {path}: a prompt's name contains 'prompt' and ends in .json or .json.gz "
            "(to run a file of another name, give the file)"
        )
    return prompts


def find_expected_results(prompt: Path, searched: Path) -> Path | None:
    """The file beside the prompt that is named like it. For a prompt given by itself, NIST's own name serves too."""
    if not prompt.is_file():
        return None
    own_name, renamed = _PROMPT.subn(_EXPECTED, _ENDING.sub("", prompt.name).lower())
    names = ([own_name] if renamed else []) + ([_EXPECTED] if prompt == searched else [])
    neighbours = {name.lower(): path for name, path in _json_files(prompt.parent).items() if path != prompt}
    itself = prompt if _PROJECTION.search(prompt.name) else None
    return next((neighbours[name] for name in names if name in neighbours), itself)


def response_name(prompt: Path, searched: Path) -> str:
    """A name that tells apart the prompts below the searched path, and that no later search takes for a prompt."""
    parts = (prompt.name,) if prompt == searched else prompt.relative_to(searched).parts
    name, renamed = _PROMPT.subn("response", _PROJECTION.sub("prompt", _ENDING.sub("", "-".join(parts))))
    return f"{name}.json" if renamed else f"{name}-response.json"


def read_json(path: Path) -> object:
    """A file's JSON. Its contents, not its name, tell whether it is gzipped and how its text is encoded."""
    data = _read_bytes(path)
    if not data.strip():
        raise InvalidInput(f"{path} is empty")
    # Each value but the first follows one of these. They are counted first, since a parsed one takes far more room.
    if sum(map(data.count, b",[{")) > FILE_VALUES:
        raise InvalidInput(f"{path} has over {FILE_VALUES:,} values, the limit for an ACVP file")
    try:
        return json.loads(data, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        cause = f"line {error.lineno}, column {error.colno}: {error.msg.removesuffix(' at')}"
    except UnicodeDecodeError as error:
        cause = f"the byte at offset {error.start} is not {error.encoding.upper()} text"
    except RecursionError:
        cause = "it is nested too deeply"
    except InvalidInput as error:
        cause = str(error)
    except ValueError:
        cause = "a number has too many digits"
    raise InvalidInput(f"cannot read {path} as JSON: {cause}")


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    members = dict(pairs)
    if len(members) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise InvalidInput(f"an object has {name[:40]!r} more than once")
    return members


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(_LIMIT + 1)
    except OSError as error:
        raise InvalidInput(f"cannot read {path}: {error.strerror or error}") from None
    if len(data) > _LIMIT:
        raise InvalidInput(f"{path} is over {FILE_MB} MB, the limit for an ACVP file")
    return _unpack(data, path) if data.startswith(_GZIP_MAGIC) else data


def _unpack(packed: bytes, path: Path) -> bytes:
    try:
        with gzip.open(io.BytesIO(packed)) as file:
            data = file.read(_LIMIT + 1)
    except EOFError:
        raise InvalidInput(f"{path} is a truncated gzip file") from None
    except (OSError, zlib.error) as error:
        raise InvalidInput(f"{path} is a damaged gzip file: {error}") from None
    if len(data) > _LIMIT:
        raise InvalidInput(f"{path} unpacks to over {FILE_MB} MB, the limit for an ACVP file")
    return data
