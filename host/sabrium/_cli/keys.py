"""Find a scheme by its name, and read its keys, ciphertexts and signatures from files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from sabrium import SCHEMES, InvalidInput, Scheme

from .._schemes import Kind, find_scheme
from .inputs import read_file
from .terminal import counted

Part = Literal["public key", "secret key", "ciphertext", "signature"]


def scheme_names(kind: Kind | None = None) -> list[str]:
    return [name for name, scheme in SCHEMES.items() if kind in (None, scheme.kind)]


def find_any_scheme(name: str) -> Scheme:
    if name.lower() not in SCHEMES:
        raise InvalidInput(f"there is no scheme named {name!r}; choose from {', '.join(SCHEMES)}")
    return SCHEMES[name.lower()]


def _sizes(scheme: Scheme) -> dict[Part, int]:
    keys: dict[Part, int] = {"public key": scheme.public_key_size, "secret key": scheme.secret_key_size}
    if scheme.kind == "kem":
        return keys | {"ciphertext": scheme.ciphertext_size}
    return keys | {"signature": scheme.signature_size}


def _likenesses(data: bytes) -> Iterator[str]:
    """What a file of the wrong length may be instead."""
    for scheme in SCHEMES.values():
        yield from (f"a {scheme.name} {part}" for part, size in _sizes(scheme).items() if size == len(data))


def _is_text(data: bytes) -> bool:
    try:
        text = data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig")
    except UnicodeDecodeError:
        return False
    return bool(text) and text.isascii() and "".join(text.split()).isprintable()


def _wrong_length(path: Path, data: bytes, part: Part, schemes: list[Scheme]) -> str:
    wanted = ", ".join(f"{_sizes(scheme)[part]:,} for {scheme.name}" for scheme in schemes)
    found = f"{path} has {counted(len(data), 'byte')}"
    if _is_text(data):
        return f"{found} of text, but a {part} is read as raw bytes: {wanted}"
    if likenesses := " or ".join(_likenesses(data)):
        found += f", like {likenesses}"
    return f"{found}, but the {part} must have {wanted}"


def read_key(path: Path, part: Part, kind: Kind, name: str | None) -> tuple[Scheme, bytes]:
    """A key and its scheme: the one named, or else the only one of this kind with keys of that length."""
    candidates = [find_scheme(each, kind) for each in (scheme_names(kind) if name is None else [name])]
    data = read_file(path, part)
    fitting = [scheme for scheme in candidates if _sizes(scheme)[part] == len(data)]
    if not fitting:
        raise InvalidInput(_wrong_length(path, data, part, candidates))
    if len(fitting) > 1:
        names = " or ".join(scheme.name for scheme in fitting)
        raise InvalidInput(f"{path} could be a {part} of {names}; say which with --scheme")
    return fitting[0], data


class WrongLength(InvalidInput):
    """A ciphertext or a signature that cannot be one of its scheme's."""


def read_part(path: Path, part: Part, scheme: Scheme) -> bytes:
    data = read_file(path, part)
    if len(data) != _sizes(scheme)[part]:
        raise WrongLength(_wrong_length(path, data, part, [scheme]))
    return data
