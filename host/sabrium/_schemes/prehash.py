"""The pre-hash of HashML-DSA and HashSLH-DSA (FIPS 204, 5.4, and FIPS 205, 10.2.2), which the host computes."""

import copy
import hashlib
from typing import Any, BinaryIO, NamedTuple, Self

from sabrium._arguments import Bytes, bare_name, quoted, read_chunk
from sabrium._errors import InvalidInput

CHUNK_SIZE = 1 << 16
_NIST_HASH_OID = bytes.fromhex("06096086480165030402")  # 2.16.840.1.101.3.4.2 in DER, less its last arc


class _Function(NamedTuple):
    hashlib_name: str
    last_arc: int
    xof_length: int = 0


_FUNCTIONS = {
    "sha2-224": _Function("sha224", 4),
    "sha2-256": _Function("sha256", 1),
    "sha2-384": _Function("sha384", 2),
    "sha2-512": _Function("sha512", 3),
    "sha2-512/224": _Function("sha512_224", 5),
    "sha2-512/256": _Function("sha512_256", 6),
    "sha3-224": _Function("sha3_224", 7),
    "sha3-256": _Function("sha3_256", 8),
    "sha3-384": _Function("sha3_384", 9),
    "sha3-512": _Function("sha3_512", 10),
    "shake-128": _Function("shake_128", 11, 32),
    "shake-256": _Function("shake_256", 12, 64),
}

PREHASHES = tuple(_FUNCTIONS)

# ACVP says SHA2-512, and nearly everyone else SHA-512, as hashlib does.
_BY_BARE_NAME = {
    bare_name(spelling): function for name, function in _FUNCTIONS.items() for spelling in (name, function.hashlib_name)
}


def _function(name: object) -> _Function:
    function = _BY_BARE_NAME.get(bare_name(name)) if isinstance(name, str) else None
    if function is None:
        raise InvalidInput(f"there is no pre-hash named {quoted(name)}; choose from {', '.join(PREHASHES)}")
    return function


def are_the_same(one: object, other: object) -> bool:
    return _function(one) == _function(other)


class Prehash:
    def __init__(self, name: object) -> None:
        self._function = _function(name)
        self._state: Any = hashlib.new(self._function.hashlib_name)

    def update(self, data: Bytes) -> None:
        self._state.update(data)

    def copy(self) -> Self:
        other = copy.copy(self)
        other._state = self._state.copy()
        return other

    def digest(self) -> bytes:
        """The hash function's OID, then the message's digest."""
        length = self._function.xof_length
        digest: bytes = self._state.digest(length) if length else self._state.digest()
        return _NIST_HASH_OID + bytes([self._function.last_arc]) + digest


def prehashed(name: object, message: BinaryIO) -> bytes:
    state = Prehash(name)
    while chunk := read_chunk(message, CHUNK_SIZE):
        state.update(chunk)
    return state.digest()
