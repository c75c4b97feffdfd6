"""What public and private key objects share."""

from typing import Self

from sabrium import keyfiles
from sabrium._arguments import Bytes
from sabrium._errors import InvalidInput, InvalidSignature
from sabrium._schemes.catalogue import Scheme
from sabrium._schemes.kem import Kem
from sabrium._schemes.loaded_key import LoadedKey
from sabrium._schemes.prehash import are_the_same
from sabrium._schemes.signer import Signer

from .discretion import Unpicklable


def framing(key: keyfiles.PublicKey, context: Bytes | None, prehash: str | None) -> tuple[Bytes, str | None]:
    """The context and the pre-hash to use. A key that is marked for a pre-hash serves for nothing else."""
    if key.prehash and prehash is not None and not are_the_same(prehash, key.prehash):
        raise InvalidInput(f"this key is only for Hash{key.scheme._traits.title} with the pre-hash {key.prehash}")
    return b"" if context is None else context, key.prehash or prehash


def require_valid(is_valid: bool) -> None:
    if not is_valid:
        raise InvalidSignature("the signature is not valid")


class KeyObject(Unpicklable):
    def __init__(self, public: keyfiles.PublicKey, handle: LoadedKey) -> None:
        self._public, self._handle = public, handle

    @property
    def scheme(self) -> Scheme:
        return self._public.scheme

    @property
    def prehash(self) -> str | None:
        """The pre-hash that the key's file marks it for, which it then uses by itself."""
        return self._public.prehash

    def _kem(self) -> Kem:
        if self.scheme.kind != "kem":
            raise InvalidInput(f"a key of {self.scheme.name} is for signatures, not for key exchange")
        return Kem(self._handle._core, self.scheme)

    def _signer(self) -> Signer:
        if self.scheme.kind != "signature":
            raise InvalidInput(f"a key of {self.scheme.name} is for key exchange, not for signatures")
        return Signer(self._handle._core, self.scheme)

    def __repr__(self) -> str:
        return f"<sabrium.{type(self).__name__} {self.scheme.name}{f' with {self.prehash}' if self.prehash else ''}>"

    def __copy__(self) -> Self:
        """As in `cryptography`, a copy is the key itself."""
        return self

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self
