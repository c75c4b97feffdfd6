"""The key, ciphertext and signature files of the commands: their options, formats and errors."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from sabrium import Core, InvalidInput, Scheme
from sabrium._schemes.catalogue import ALL_SCHEMES, Kind
from sabrium._schemes.loaded_key import Key
from sabrium._schemes.prehash import are_the_same
from sabrium._tools.shell.inputs import file_path, is_hex, read_file
from sabrium._tools.shell.outputs import Output
from sabrium.keyfiles import AmbiguousScheme, Format, PublicKey, SecretKey, parse_public_key
from sabrium.keyfiles._contents import candidates_for
from sabrium.keyfiles._keys import choose_format, encode_plain
from sabrium.keyfiles._lengths import Part, sizes, wrong_length
from sabrium.keyfiles._reading import checked_path, naming
from sabrium.keyfiles._sealed import SealedKey, sealed_format
from sabrium.keyfiles._text import plain_bytes

SchemeOfKey = Annotated[
    str | None, typer.Option("--scheme", metavar="NAME", help="The key's scheme.  [default: told by its file]")
]
PublicKeyFile = Annotated[
    Path, typer.Option("--public-key", "-p", metavar="FILE", parser=file_path, help="The public key's file.")
]
SecretKeyFile = Annotated[
    Path, typer.Option("--secret-key", "-k", metavar="FILE", parser=file_path, help="The secret key's file.")
]
KeyFormat = Annotated[
    Format | None,
    typer.Option(
        "--format",
        case_sensitive=False,
        help="How to write keys.  [default: by the file's suffix, else pem for ML-DSA, ML-KEM and SLH-DSA, else raw]",
    ),
]
Hex = Annotated[bool, typer.Option("--hex", help="Write hex, as for a file named *.hex, and not raw bytes.")]

_SUFFIXES = {f".{format}": format for format in Format} | {".bin": Format.RAW}


class WrongLength(InvalidInput):
    """A ciphertext or a signature that cannot be one of its scheme's."""


def scheme_names(kind: Kind | None = None, among: Mapping[str, Scheme] = ALL_SCHEMES) -> list[str]:
    """Those whose keys the core makes."""
    return [name for name, each in among.items() if kind in (None, each.kind) and "keygen" in each.operations]


@contextmanager
def suggesting_scheme_option() -> Iterator[None]:
    try:
        yield
    except AmbiguousScheme as error:
        raise InvalidInput(f"{error} with --scheme") from None


def read_signers_key(path: Path, scheme: str | None, is_likely: Callable[[Scheme], bool]) -> PublicKey:
    """Raw public keys of Dilithium and ML-DSA are equally long, as are SLH-DSA's, so the caller may settle it."""
    candidates_for(scheme, "signature")  # a misspelt name is not the file's fault
    data = read_file(checked_path(path, "public key"), "public key")
    with suggesting_scheme_option(), naming(path, "public key"):
        try:
            return parse_public_key(data, scheme, "signature")
        except AmbiguousScheme as error:
            if len(likely := list(filter(is_likely, error.schemes))) != 1:
                raise
            return parse_public_key(data, likely[0])


def checked(key: SecretKey | SealedKey, path: Path, core: Core) -> tuple[PublicKey, Key]:
    """Its public key, and what stands for it in `Kem` and `Signer`."""
    with naming(path, "secret key"):
        if isinstance(key, SealedKey):
            opened = core._opened(key)
            return opened._public, opened._handle
        pair = key.check(core)
    return PublicKey(pair.scheme, pair.public_key, prehash=pair.prehash), pair.secret_key


def require_prehash(key: PublicKey | SecretKey | SealedKey, path: Path, prehash: str | None) -> None:
    """A key that is marked for a pre-hash serves for nothing else."""
    if key.prehash and not (prehash and are_the_same(prehash, key.prehash)):
        raise InvalidInput(f"the key in {path} is only for Hash{key.scheme._traits.title} with --prehash {key.prehash}")


def read_plain(path: Path, what: str) -> bytes:
    """The bytes of a raw, hex, base64 or base64url file."""
    data = read_file(path, what)
    with naming(path, what):
        return plain_bytes(data)


def require_length(data: bytes, path: Path, part: Part, scheme: Scheme) -> bytes:
    size = sizes(scheme)[part]
    if part == "signature" and scheme._traits.signature_varies:
        if len(data) > size:
            raise WrongLength(
                f"{path} is no {part}: it has {len(data):,} bytes, and {scheme.name}'s have at most {size:,}"
            )
    elif len(data) != size:
        raise WrongLength(f"{path} is no {part}: {wrong_length(data, part, [scheme])}")
    return data


def key_output(path: Path, part: Part, scheme: Scheme, asked: Format | None) -> tuple[Output, Format]:
    format = choose_format(scheme, asked or _SUFFIXES.get(path.suffix.lower()))
    return Output(path, part, secret=part == "secret key", text=format in (Format.PEM, Format.HEX)), format


def sealed_output(path: Path, scheme: Scheme, asked: Format | None) -> tuple[Output, Format]:
    format = sealed_format(scheme, asked or _SUFFIXES.get(path.suffix.lower()))
    return Output(path, "sealed key", secret=True, text=format != Format.RAW), format


def plain_output(path: Path, what: str, as_hex: bool) -> Output:
    """A ciphertext, a signature or a shared secret, for `encoded`."""
    return Output(path, what, secret=what == "shared secret", text=as_hex or is_hex(path))


def encoded(output: Output, data: bytes) -> bytes:
    return encode_plain(data, Format.HEX if output.text else Format.RAW)
