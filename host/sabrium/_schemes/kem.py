"""Key encapsulation."""

from sabrium._arguments import Bytes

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
