"""Key encapsulation."""

import hmac
import os

from sabrium._arguments import Bytes
from sabrium._backends.protocol import Counters
from sabrium._errors import Refused

from .loaded_key import Key
from .operations import SchemeOnCore


class Kem(SchemeOnCore):
    """A key encapsulation mechanism, from `Core.kem`."""

    def encaps(self, pk: Key, seed: Bytes | None = None) -> tuple[bytes, bytes]:
        """Returns a ciphertext and the shared secret that it carries."""
        key = self._key("public key", pk)
        seed = self._seed("encapsulation seed", seed, self.scheme.encaps_seed_size)
        with self._refusal_blames("public key"):
            outputs = self._run("encaps", {"pk": key, "seed": seed})
        return outputs["ct"], outputs["ss"]

    def decaps(self, sk: Key, ct: Bytes) -> bytes:
        """Returns the shared secret. A forged ciphertext gives an unrelated secret, not an error."""
        inputs = {"sk": self._key("secret key", sk), "ct": self._sized("ciphertext", ct, self.scheme.ciphertext_size)}
        with self._refusal_blames("secret key"):
            return self._run("decaps", inputs)["ss"]

    def _try_public_key(self, pk: Bytes) -> None:
        self._run("encaps", {"pk": pk, "seed": bytes(self.scheme.encaps_seed_size)})

    def _check_pair(self, pk: bytes, sk: Key) -> None:
        tally: list[Counters] = []
        sent = self._run("encaps", {"pk": pk, "seed": os.urandom(self.scheme.encaps_seed_size)}, tally=tally)
        if not hmac.compare_digest(self._run("decaps", {"sk": sk, "ct": sent["ct"]}, tally=tally)["ss"], sent["ss"]):
            raise Refused("it does not decapsulate what is encapsulated to its public key")
