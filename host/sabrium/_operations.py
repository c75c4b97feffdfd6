"""Key encapsulation and signatures, as runs of the shipped programs."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from ._arguments import Bytes, Message, checked_bytes, checked_message
from ._driver import Counters
from ._errors import InvalidInput, Refused
from ._programs import shipped_program
from ._schemes import Scheme

if TYPE_CHECKING:
    from ._core import Core


class _SchemeOnCore:
    def __init__(self, core: Core, scheme: Scheme) -> None:
        self.scheme = scheme
        self._core = core

    def keygen(self, seed: Bytes | None = None) -> tuple[bytes, bytes]:
        """Returns a public and a secret key. Without a seed, the operating system gives one."""
        keys = self._run("keygen", seed=self._seed("key seed", seed, self.scheme.keygen_seed_size))
        return keys["pk"], keys["sk"]

    def _run(self, operation: str, message: Message | None = None, **inputs: Bytes) -> dict[str, bytes]:
        return self._core._run(shipped_program(self.scheme, operation), inputs, message)

    def _run_with_secret_key(
        self, operation: str, sk: Bytes, message: Message | None = None, **inputs: Bytes
    ) -> dict[str, bytes]:
        key = self._sized("secret key", sk, self.scheme.secret_key_size)
        try:
            return self._run(operation, message, sk=key, **inputs)
        except Refused as refusal:
            raise InvalidInput(f"this is not a valid {self.scheme.name} secret key: {refusal.reason}") from None

    def _sized(self, what: str, value: Bytes, size: int | None) -> memoryview:
        return checked_bytes(f"a {self.scheme.name} {what}", value, size)

    def _seed(self, what: str, seed: Bytes | None, size: int) -> Bytes:
        return os.urandom(size) if seed is None else self._sized(what, seed, size)

    def _public_key(self, pk: Bytes) -> memoryview:
        return self._sized("public key", pk, self.scheme.public_key_size)


class Kem(_SchemeOnCore):
    """A key encapsulation mechanism, from `Core.kem`."""

    def encaps(self, pk: Bytes, seed: Bytes | None = None) -> tuple[bytes, bytes]:
        """Returns a ciphertext and the shared secret that it carries."""
        seed = self._seed("encapsulation seed", seed, self.scheme.encaps_seed_size)
        outputs = self._run("encaps", pk=self._public_key(pk), seed=seed)
        return outputs["ct"], outputs["ss"]

    def decaps(self, sk: Bytes, ct: Bytes) -> bytes:
        """Returns the shared secret. A forged ciphertext gives an unrelated secret, not an error."""
        ciphertext = self._sized("ciphertext", ct, self.scheme.ciphertext_size)
        return self._run_with_secret_key("decaps", sk, ct=ciphertext)["ss"]


class Signer(_SchemeOnCore):
    """A signature scheme, from `Core.signer`. A message is bytes, or a binary file that is read to its end."""

    def sign(self, sk: Bytes, message: Message, context: Bytes = b"", seed: Bytes | None = None) -> bytes:
        self._check_context(context)
        if seed is not None and self._sized("signing seed", seed, None):
            raise InvalidInput(f"{self.scheme.name} signs deterministically, and takes no seed")
        return self._run_with_secret_key("sign", sk, checked_message(message))["signature"]

    def verify(self, pk: Bytes, message: Message, signature: Bytes, context: Bytes = b"") -> bool:
        """Whether the signature is valid. A malformed one is not, whatever its length."""
        self._check_context(context)
        pk, message = self._public_key(pk), checked_message(message)
        signature = self._sized("signature", signature, None)
        if len(signature) != self.scheme.signature_size:
            self._core._require_open()
            self._core.last_run = Counters()
            return False
        try:
            self._run("verify", message, pk=pk, signature=signature)
        except Refused:
            return False
        return True

    def _check_context(self, context: Bytes) -> None:
        if self._sized("context", context, None):
            raise InvalidInput(f"{self.scheme.name} has no context string, so the context must be empty")
