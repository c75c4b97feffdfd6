"""Reading a key from a file's bytes or its path, and naming the file in a refusal."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sabrium._arguments import Bytes, checked_bytes
from sabrium._errors import InvalidInput
from sabrium._schemes.catalogue import Kind, Scheme

from . import _text
from ._contents import SIZE_LIMIT, binary, candidates_for, contents_of, public_key_in, secret_key_in, within_limit
from ._keys import PublicKey, SecretKey
from ._sealed import SealedKey, is_sealed, sealed_key_in


def read_small_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return within_limit(file.read(SIZE_LIMIT + 1))
    except OSError as error:
        raise InvalidInput(error.strerror or str(error)) from None


@contextmanager
def naming(path: Path, what: str) -> Iterator[None]:
    """Puts the file's name before the cause of a refusal."""
    try:
        yield
    except InvalidInput as error:
        error.args = (f"cannot read the {what} {path}: {error}",)
        raise


def file_bytes(data: Bytes | str) -> bytes:
    return data.encode(errors="replace") if isinstance(data, str) else bytes(checked_bytes("a key file", data))


def checked_path(path: object, what: str) -> Path:
    """Errors quote the path, so a key given in its place must get no further."""
    if not isinstance(path, str | os.PathLike):
        raise InvalidInput(f"the {what}'s file must be given by its path, not as {type(path).__name__}")
    if _text.is_pem(str(path)):
        raise InvalidInput(f"the {what}'s file must be given by its path, not by its contents")
    return Path(path)


def parse_public_key(data: Bytes | str, scheme: Scheme | str | None = None, kind: Kind | None = None) -> PublicKey:
    """The key in a file's bytes. `scheme` and `kind` narrow what it may be. A certificate is not itself verified."""
    candidates = candidates_for(scheme, kind)
    return public_key_in(contents_of(binary(file_bytes(data), False, candidates), False, candidates))


def parse_secret_key(data: Bytes | str, scheme: Scheme | str | None = None, kind: Kind | None = None) -> SecretKey:
    """The key in a file's bytes. `scheme` and `kind` narrow what it may be. `check` makes it usable."""
    candidates = candidates_for(scheme, kind)
    return secret_key_in(contents_of(binary(file_bytes(data), True, candidates), True, candidates))


def read_public_key(
    path: str | os.PathLike[str], scheme: Scheme | str | None = None, kind: Kind | None = None
) -> PublicKey:
    candidates_for(scheme, kind)  # a misspelt name is not the file's fault
    file = checked_path(path, "public key")
    with naming(file, "public key"):
        return parse_public_key(read_small_file(file), scheme, kind)


def read_secret_or_sealed_key(path: Path, scheme: str | None, kind: Kind | None = None) -> SecretKey | SealedKey:
    candidates = candidates_for(scheme, kind)
    with naming(checked_path(path, "secret key"), "secret key"):
        data = binary(read_small_file(path), True, candidates)
        if is_sealed(data):
            return sealed_key_in(data, candidates)
        return secret_key_in(contents_of(data, True, candidates))


def read_secret_key(
    path: str | os.PathLike[str], scheme: Scheme | str | None = None, kind: Kind | None = None
) -> SecretKey:
    candidates_for(scheme, kind)
    file = checked_path(path, "secret key")
    with naming(file, "secret key"):
        return parse_secret_key(read_small_file(file), scheme, kind)
