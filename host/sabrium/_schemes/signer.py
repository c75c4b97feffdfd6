"""Signatures: round-3 Dilithium, and ML-DSA's pure, pre-hash, internal and external-mu interfaces."""

from sabrium._arguments import Bytes, Message, checked_message, reads_message
from sabrium._errors import InvalidInput, Refused

from .loaded_key import Key
from .operations import SchemeOnCore
from .prehash import prehashed

_MAX_CONTEXT_SIZE = 255
_MU_SIZE = 64


class Signer(SchemeOnCore):
    """A signature scheme, from `Core.signer`. A message is a buffer, or a binary file that is read to its end.

    ML-DSA signs with a `seed` of 32 bytes: None takes them from the operating system, and zeros give the
    deterministic variant. Round-3 Dilithium takes no seed, context or pre-hash.
    """

    @reads_message
    def sign(
        self, sk: Key, message: Message, context: Bytes = b"", seed: Bytes | None = None, *, prehash: str | None = None
    ) -> bytes:
        """`prehash`, one of sabrium.PREHASHES, chooses HashML-DSA."""
        inputs = self._signing_inputs(sk, seed)
        return self._sign("sign", inputs, *self._framed(message, context, prehash))

    @reads_message
    def verify(
        self, pk: Key, message: Message, signature: Bytes, context: Bytes = b"", *, prehash: str | None = None
    ) -> bool:
        """Whether the signature is valid. A malformed one is not, whatever its length."""
        inputs = self._verifying_inputs(pk, signature)
        return self._verify("verify", inputs, *self._framed(message, context, prehash))

    @reads_message
    def sign_internal(self, sk: Key, message: Message, seed: Bytes | None = None) -> bytes:
        """ML-DSA.Sign_internal: the message is FIPS 204's M', and nothing is put before it."""
        self._require_ml_dsa("internal interface")
        return self._sign("sign", self._signing_inputs(sk, seed), checked_message(message))

    @reads_message
    def verify_internal(self, pk: Key, message: Message, signature: Bytes) -> bool:
        self._require_ml_dsa("internal interface")
        return self._verify("verify", self._verifying_inputs(pk, signature), checked_message(message))

    def sign_mu(self, sk: Key, mu: Bytes, seed: Bytes | None = None) -> bytes:
        """Signs ML-DSA's 64-byte message representative, computed elsewhere."""
        self._require_ml_dsa("external mu")
        return self._sign("sign-mu", self._signing_inputs(sk, seed) | {"mu": self._sized("mu", mu, _MU_SIZE)})

    def verify_mu(self, pk: Key, mu: Bytes, signature: Bytes) -> bool:
        self._require_ml_dsa("external mu")
        inputs = self._verifying_inputs(pk, signature)
        return self._verify("verify-mu", inputs | {"mu": self._sized("mu", mu, _MU_SIZE)})

    def _require_ml_dsa(self, feature: str) -> None:
        if self.scheme.family != "ml-dsa":
            raise InvalidInput(f"{self.scheme.name} has no {feature}; only ML-DSA has")

    def _framed(self, message: Message, context: Bytes, prehash: str | None) -> tuple[Message, bytes]:
        """What the core hashes: the body of M', and what comes before it."""
        file, context = checked_message(message), self._sized("context", context, None)
        if context:
            self._require_ml_dsa("context string")
        if prehash is not None:
            self._require_ml_dsa("pre-hash")
        if self.scheme.family != "ml-dsa":
            return file, b""
        if len(context) > _MAX_CONTEXT_SIZE:
            raise InvalidInput(f"the context must be at most {_MAX_CONTEXT_SIZE} bytes, not {len(context)}")
        prefix = bytes([prehash is not None, len(context)]) + context
        return (file if prehash is None else prehashed(prehash, file)), prefix

    def _signing_inputs(self, sk: Key, seed: Bytes | None) -> dict[str, Key]:
        inputs = {"sk": self._key("secret key", sk)}
        if self.scheme.sign_seed_size:
            inputs["seed"] = self._seed("signing seed", seed, self.scheme.sign_seed_size)
        elif seed is not None and self._sized("signing seed", seed, None):
            raise InvalidInput(f"{self.scheme.name} signs deterministically, and takes no seed")
        return inputs

    def _verifying_inputs(self, pk: Key, signature: Bytes) -> dict[str, Key]:
        """A signature of the wrong length is left out."""
        key, signature = self._key("public key", pk), self._sized("signature", signature, None)
        return {"pk": key, "signature": signature} if len(signature) == self.scheme.signature_size else {"pk": key}

    def _sign(
        self, operation: str, inputs: dict[str, Key], message: Message | None = None, prefix: bytes = b""
    ) -> bytes:
        with self._refusal_blames("secret key"):
            return self._run(operation, inputs, message, prefix)["signature"]

    def _verify(
        self, operation: str, inputs: dict[str, Key], message: Message | None = None, prefix: bytes = b""
    ) -> bool:
        if "signature" not in inputs:
            self._core._skip_run()
            return False
        try:
            self._run(operation, inputs, message, prefix)
        except Refused:
            return False
        return True
