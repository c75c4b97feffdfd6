"""Signatures: the pure interface, and the pre-hash, internal and external-mu interfaces of the schemes with them."""

from sabrium._arguments import Bytes, Message, checked_message, reads_message, rewindable
from sabrium._backends.protocol import Counters
from sabrium._errors import InvalidInput, Refused

from .framing import MU_SIZE, message_prefix, require_interface
from .loaded_key import Key, view_of
from .open_key import OpenKey, check_hedged
from .operations import SchemeOnCore
from .prehash import prehashed


class Signer(SchemeOnCore):
    """A signature scheme, from `Core.signer`. A message is a buffer, or a binary file that is read to its end.

    ML-DSA and SLH-DSA sign with a `seed`, and None takes it from the operating system. `deterministic` chooses the seed
    of the standard's deterministic variant. Round-3 Dilithium and Falcon take no seed, context or pre-hash.
    """

    @reads_message
    def sign(
        self,
        sk: Key,
        message: Message,
        context: Bytes = b"",
        seed: Bytes | None = None,
        *,
        prehash: str | None = None,
        deterministic: bool = False,
    ) -> bytes:
        """`prehash`, one of sabrium.PREHASHES, chooses HashML-DSA or HashSLH-DSA."""
        inputs = self._signing_inputs(sk, seed, deterministic)
        return self._sign("sign", inputs, *self._framed(message, context, prehash))

    @reads_message
    def verify(
        self, pk: Key, message: Message, signature: Bytes, context: Bytes = b"", *, prehash: str | None = None
    ) -> bool:
        """Whether the signature is valid. A malformed one is not, whatever its length."""
        inputs = self._verifying_inputs(pk, signature)
        return self._verify("verify", inputs, *self._framed(message, context, prehash))

    @reads_message
    def sign_internal(
        self, sk: Key, message: Message, seed: Bytes | None = None, *, deterministic: bool = False
    ) -> bytes:
        """The message is the standard's M', and nothing is put before it."""
        require_interface(self.scheme, "internal interface")
        return self._sign("sign", self._signing_inputs(sk, seed, deterministic), checked_message(message))

    @reads_message
    def verify_internal(self, pk: Key, message: Message, signature: Bytes) -> bool:
        require_interface(self.scheme, "internal interface")
        return self._verify("verify", self._verifying_inputs(pk, signature), checked_message(message))

    def sign_mu(self, sk: Key, mu: Bytes, seed: Bytes | None = None, *, deterministic: bool = False) -> bytes:
        """Signs ML-DSA's 64-byte message representative, computed elsewhere."""
        require_interface(self.scheme, "external mu")
        inputs = self._signing_inputs(sk, seed, deterministic)
        return self._sign("sign-mu", inputs | {"mu": self._sized("mu", mu, MU_SIZE)})

    def verify_mu(self, pk: Key, mu: Bytes, signature: Bytes) -> bool:
        require_interface(self.scheme, "external mu")
        inputs = self._verifying_inputs(pk, signature)
        return self._verify("verify-mu", inputs | {"mu": self._sized("mu", mu, MU_SIZE)})

    def _check_pair(self, pk: bytes, sk: Key) -> None:
        """SLH-DSA's secret key starts with its seed."""
        if self.keygen(view_of(sk)[: self.scheme.keygen_seed_size])[0] != pk:
            raise Refused("its public key does not follow from its seeds")

    def _try_public_key(self, pk: Bytes) -> None:
        """The signature is malformed too, but the program blames the key first."""
        try:
            self._run("verify", self._verifying_inputs(pk, bytes(self.scheme.signature_size)), b"")
        except Refused as refusal:
            if "public key" in refusal.reason:
                raise

    def _framed(self, message: Message, context: Bytes, prehash: str | None) -> tuple[Message, bytes]:
        """What the core hashes: the body of M', and what comes before it."""
        file, prefix = checked_message(message), message_prefix(self.scheme, context, prehash)
        return (file if prehash is None else prehashed(prehash, file)), prefix

    def _signing_inputs(self, sk: Key, seed: Bytes | None, deterministic: bool) -> dict[str, Key]:
        self._require_operation("sign")
        inputs = {"sk": self._key("secret key", sk)}
        if isinstance(sk, OpenKey):
            check_hedged(deterministic)
        elif self.scheme.sign_seed_size:
            if deterministic and seed is not None:
                raise InvalidInput("deterministic signing takes no seed")
            seed = self._default_seed(inputs["sk"]) if deterministic else seed
            inputs["seed"] = self._seed("signing seed", seed, self.scheme.sign_seed_size)
        elif seed is not None and self._sized("signing seed", seed, None):
            raise InvalidInput(f"{self.scheme.name} signs deterministically, and takes no seed")
        return inputs

    def _default_seed(self, sk: Key) -> bytes:
        size = self.scheme.sign_seed_size
        return bytes(self._embedded_public_key(sk)[:size] if self.scheme._traits.public_seed_is_default else size)

    def _verifying_inputs(self, pk: Key, signature: Bytes) -> dict[str, Key]:
        """A signature of the wrong length is left out. Where lengths vary, a longer one cannot meet the norm bound."""
        key, signature = self._key("public key", pk), self._sized("signature", signature, None)
        length, size = len(signature), self.scheme.signature_size
        if self.scheme._traits.signature_varies and length <= size:
            return {"pk": key, "signature": bytes(signature).ljust(size, b"\0"), "length": length.to_bytes(2, "little")}
        return {"pk": key, "signature": signature} if length == size else {"pk": key}

    def _sign(
        self, operation: str, inputs: dict[str, Key], message: Message | None = None, prefix: bytes = b""
    ) -> bytes:
        with self._refusal_blames("secret key"):
            if message is not None and self.scheme._traits.randomises_first:
                return self._sign_in_two_runs(inputs, message, prefix)
            return self._run(operation, inputs, message, prefix)["signature"]

    def _sign_in_two_runs(self, inputs: dict[str, Key], message: Message, prefix: bytes) -> bytes:
        """FIPS 205 hashes the message twice, and a run can read it only once."""
        tally: list[Counters] = []
        with rewindable(checked_message(message)) as file:
            start = file.tell()
            r = self._run("randomise", inputs, file, prefix, tally)["r"]
            file.seek(start)
            return self._run("sign", {"sk": inputs["sk"], "r": r}, file, prefix, tally)["signature"]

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
