"""Signing and verifying by update and final. The core is free until the end, so any number may be open."""

from collections.abc import Callable
from typing import TypeVar

from sabrium._arguments import Bytes, Message, reads_message
from sabrium._schemes.framing import message_prefix
from sabrium._schemes.loaded_key import Key
from sabrium._schemes.open_key import OpenKey, check_hedged
from sabrium._schemes.prehash import Prehash

from .base import KeyObject, framing, require_valid
from .discretion import discreet
from .pieces import InPieces, Mu, Spool

_Result = TypeVar("_Result")


class _Stream(InPieces[Mu | Prehash | Spool]):
    def __init__(self, key: KeyObject, context: Bytes | None, prehash: str | None) -> None:
        self._key, self._signer = key, key._signer()
        # A long message should not be taken in vain.
        key._handle._require_usable()
        key._handle._core._require_open()
        context, prehash = framing(key._public, context, prehash)
        self._prefix = message_prefix(key.scheme, context, prehash)
        if prehash is not None:
            super().__init__(Prehash(prehash))
        elif "external mu" in key.scheme._traits.interfaces:
            super().__init__(Mu(key._public, self._prefix, None))
        else:
            super().__init__(Spool())

    def _run(
        self,
        run: Callable[[str, dict[str, Key], Message | None, bytes], _Result],
        operation: str,
        inputs: dict[str, Key],
    ) -> _Result:
        state = self._end()
        if isinstance(state, Mu):
            return run(f"{operation}-mu", inputs | {"mu": state.digest()}, None, b"")
        if isinstance(state, Prehash):
            return run(operation, inputs, state.digest(), self._prefix)
        with state.file as file:
            file.seek(0)
            return run(operation, inputs, file, self._prefix)


class SigningStream(_Stream):
    """A signature in the making, from `PrivateKey.signer`."""

    def __init__(self, key: KeyObject, context: Bytes | None, prehash: str | None, deterministic: bool) -> None:
        if isinstance(key._handle, OpenKey):
            check_hedged(deterministic)
        super().__init__(key, context, prehash)
        self._deterministic = deterministic

    @discreet
    @reads_message
    def finalize(self) -> bytes:
        """Ends the message, and returns its signature."""
        inputs = self._signer._signing_inputs(self._key._handle, None, self._deterministic)
        return self._run(self._signer._sign, "sign", inputs)


class VerifyingStream(_Stream):
    """A verification under way, from `PublicKey.verifier`."""

    @reads_message
    def verify(self, signature: Bytes) -> None:
        """Ends the message. Raises InvalidSignature for a wrong or malformed signature."""
        inputs = self._signer._verifying_inputs(self._key._handle, signature)
        require_valid(self._run(self._signer._verify, "verify", inputs))
