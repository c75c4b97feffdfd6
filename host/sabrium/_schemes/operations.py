"""What key encapsulation and signatures share: keys, seeds, and running the shipped programs."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from sabrium._arguments import Bytes, Message, checked_bytes
from sabrium._backends.protocol import Counters
from sabrium._errors import InvalidInput, Refused
from sabrium._session import Session

from .catalogue import Scheme
from .loaded_key import Key, KeyKind, LoadedKey, view_of
from .open_key import OpenKey
from .programs import shipped_program


class SchemeOnCore(ABC):
    def __init__(self, core: Session, scheme: Scheme) -> None:
        self.scheme = scheme
        self._core = core

    def keygen(self, seed: Bytes | None = None) -> tuple[bytes, bytes]:
        """Returns a public and a secret key. Without a seed, the operating system gives one."""
        self._require_operation("keygen")
        keys = self._run("keygen", {"seed": self._seed("key seed", seed, self.scheme.keygen_seed_size)})
        return keys["pk"], keys["sk"]

    def public_key(self, sk: Key) -> bytes:
        """Derives the public key, on the core. Raises InvalidInput if the secret key's parts disagree."""
        inputs = {"sk": self._key("secret key", sk)}
        if self.scheme._public_key_offset is not None:
            pk = bytes(self._embedded_public_key(inputs["sk"]))
            with self._refusal_blames("secret key"):
                self._check_pair(pk, inputs["sk"])
            return pk
        if self.scheme._traits.checks_key_by_trial:
            inputs["seed"] = os.urandom(self.scheme.encaps_seed_size)
        with self._refusal_blames("secret key"):
            return self._run("pubkey", inputs)["pk"]

    def load_public_key(self, pk: Bytes) -> LoadedKey:
        """Puts a key in the core, for a `with` block that uses it many times."""
        return LoadedKey(self._core, self.scheme, "public key", self._key_bytes("public key", pk))

    def load_secret_key(self, sk: Bytes) -> LoadedKey:
        """Puts a key in the core, for a `with` block that uses it many times. Leaving the block wipes it."""
        return LoadedKey(self._core, self.scheme, "secret key", self._key_bytes("secret key", sk))

    def _run(
        self,
        operation: str,
        inputs: dict[str, Key],
        message: Message | None = None,
        prefix: bytes = b"",
        tally: list[Counters] | None = None,
    ) -> dict[str, bytes]:
        if isinstance(key := inputs.get("sk"), OpenKey):
            return key.run(operation, {name: each for name, each in inputs.items() if name != "sk"}, message, prefix)
        program = shipped_program(self.scheme, operation, self._core.target)
        timeout = self.scheme._traits.timeouts.get(operation, 0)
        return self._core._run(program, inputs, message, prefix=prefix, timeout=timeout, tally=tally)

    def _require_operation(self, operation: str) -> None:
        if operation not in self.scheme.operations:
            raise InvalidInput(
                f"the core has no {operation} for {self.scheme.name}, only {' and '.join(self.scheme.operations)}"
            )

    def _embedded_public_key(self, sk: Key) -> memoryview:
        return view_of(sk)[self.scheme._public_key_offset :][: self.scheme.public_key_size]

    def _check_public_key(self, pk: Bytes) -> None:
        if self.scheme._traits.refuses_public_keys:
            with self._refusal_blames("public key"):
                self._try_public_key(pk)
        else:
            self._core._skip_run()

    @abstractmethod
    def _try_public_key(self, pk: Bytes) -> None:
        """Raises Refused if the key is malformed."""

    @abstractmethod
    def _check_pair(self, pk: bytes, sk: Key) -> None:
        """For a scheme without pubkey.sasm. Raises Refused, as that would."""

    @contextmanager
    def _refusal_blames(self, kind: KeyKind) -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            raise InvalidInput(f"this is not a valid {self.scheme.name} {kind}: {refusal.reason}") from None

    def _sized(self, what: str, value: object, size: int | None) -> Bytes:
        return checked_bytes(f"the {self.scheme.name} {what}", value, size)

    def _seed(self, what: str, seed: Bytes | None, size: int) -> Bytes:
        return os.urandom(size) if seed is None else self._sized(what, seed, size)

    def _key_bytes(self, kind: KeyKind, key: Bytes) -> Bytes:
        if kind == "secret key" and "keygen" not in self.scheme.operations:
            raise InvalidInput(f"the core only verifies {self.scheme.name} signatures, so it takes no secret key")
        size = self.scheme.public_key_size if kind == "public key" else self.scheme.secret_key_size
        return self._sized(kind, key, size)

    def _key(self, kind: KeyKind, key: Key) -> Key:
        if not isinstance(key, LoadedKey):
            return self._key_bytes(kind, key)
        if (key.scheme, key.kind) != (self.scheme, kind):
            raise InvalidInput(f"this needs the {self.scheme.name} {kind}, not a loaded {key.scheme.name} {key.kind}")
        if key._core is not self._core:
            raise InvalidInput(f"this {kind} was loaded into another core")
        return key
