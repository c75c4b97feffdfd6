"""Reading a key that may be public, secret, sealed or encrypted, and may be given by its file's bytes, text or path."""

import os
from collections.abc import Sequence
from typing import TypeAlias

from sabrium._arguments import Bytes, checked_bytes
from sabrium._errors import InvalidInput, WrongType
from sabrium._schemes.catalogue import Scheme

from . import _contents, _der, _openings, _reading, _text
from ._keys import PublicKey, SecretKey
from ._sealed import SealedKey, is_sealed, sealed_key_in

KeyFile: TypeAlias = Bytes | str | os.PathLike[str]
AnyKey: TypeAlias = PublicKey | SecretKey | SealedKey


def any_key(file: KeyFile, candidates: Sequence[Scheme], password: Bytes | None = None) -> AnyKey:
    if isinstance(file, os.PathLike):
        path = _reading.checked_path(file, "key")
        with _reading.naming(path, "key"):
            return any_key(_reading.read_small_file(path), candidates, password)
    if not isinstance(file, str) or _text.is_pem(file):
        return _key_in(_contents.binary(_reading.file_bytes(file), None, candidates), candidates, password)
    try:
        # No candidates, for text is never a raw seed: a path of 32 characters would become a key that others can guess.
        data = _reading.file_bytes(file)
        if data and _text.as_text(data) is None:
            raise InvalidInput("it is text, but not PEM, hex or base64")
        binary = _contents.binary(data, None, [])
    except InvalidInput as error:
        raise InvalidInput(f"{error}; to name a file, give a pathlib.Path") from None
    return _key_in(binary, candidates, password)


def _key_in(binary: bytes, candidates: Sequence[Scheme], password: Bytes | None) -> AnyKey:
    if _openings.ENCRYPTED_KEY.match(binary):
        from ._encryption import decrypted  # it is slow to import, and seldom needed

        if password is None or not checked_bytes("the password", password):
            raise WrongType("the key is encrypted, and no password was given")
        binary = decrypted(_der.whole(binary), bytes(password))
    elif password is not None:
        raise WrongType("a password was given, but the key is not encrypted with PKCS#8")
    if is_sealed(binary):
        return sealed_key_in(binary, candidates)
    contents = _contents.contents_of(binary, None, candidates)
    return _contents.secret_key_in(contents) if contents.is_secret else _contents.public_key_in(contents)
