"""A session that makes key objects."""

from sabrium import keyfiles
from sabrium._arguments import Bytes, checked_bytes
from sabrium._errors import InvalidInput, UnsupportedScheme
from sabrium._schemes.catalogue import Scheme, any_scheme
from sabrium._schemes.open_key import OpenKey
from sabrium._schemes.reused_key import ReusedKey
from sabrium._schemes.sealing import require_sealable
from sabrium._schemes.session import SchemeSession
from sabrium.keyfiles._any_key import KeyFile, any_key
from sabrium.keyfiles._contents import candidates_for
from sabrium.keyfiles._der import has_seed_form
from sabrium.keyfiles._keys import on_core
from sabrium.keyfiles._sealed import SealedKey
from sabrium_compiler import MissingFeature
from sabrium_compiler.isa._tables import VAULT

from .counterparts import class_for
from .discretion import discreet
from .private_key import PrivateKey
from .public_key import PublicKey


class KeySession(SchemeSession):
    @discreet
    def generate_key(self, scheme: Scheme | str, *, seed: Bytes | None = None, sealed: bool = False) -> PrivateKey:
        """A new key of one of `schemes`. Without a seed, the operating system gives one.

        A `sealed` key needs a core with a vault, and then its entropy port gives the seed.
        """
        scheme = self._supported(any_scheme(scheme))
        if not sealed:
            return self._private_key(keyfiles.KeyPair.generate(self, scheme, seed))
        if seed is None:
            return self._sealed_key(scheme, "keygen", {})
        seed = checked_bytes(f"the {scheme.name} key seed", seed, scheme.keygen_seed_size)
        return self._sealed_key(scheme, "import", {"seed": seed})

    @discreet
    def load_key(
        self, data: KeyFile, scheme: Scheme | str | None = None, *, password: Bytes | None = None, sealed: bool = False
    ) -> PrivateKey | PublicKey:
        """The key in a file, given by its bytes, its text or its pathlib.Path. The core checks it.

        A raw or hex key needs its `scheme` unless its length tells it. A certificate is not itself verified.
        A sealed key's file gives a sealed key. With `sealed`, so does any other private key's that holds its seed.
        """
        key = any_key(data, candidates_for(scheme, None), password)
        self._supported(key.scheme)
        if isinstance(key, SealedKey):
            return self._opened(key)
        if sealed:
            return self._imported(key)
        if isinstance(key, keyfiles.SecretKey):
            return self._private_key(key.check(self))
        on_core(self, key.scheme)._check_public_key(key.public_key)
        return class_for(PublicKey, key.scheme, key.prehash)(self, key)

    def _private_key(self, pair: keyfiles.KeyPair) -> PrivateKey:
        public = keyfiles.PublicKey(pair.scheme, pair.public_key, prehash=pair.prehash)
        seed = pair.seed if pair.seed and has_seed_form(pair.scheme) else b""
        handle = ReusedKey(self, pair.scheme, "secret key", pair.secret_key, seed)
        return class_for(PrivateKey, pair.scheme, pair.prehash)(public, handle)

    def _opened(self, key: SealedKey) -> PrivateKey:
        return self._sealed_key(key.scheme, "open", {"sealed": key.sealed_bytes})

    def _imported(self, key: keyfiles.PublicKey | keyfiles.SecretKey) -> PrivateKey:
        if isinstance(key, keyfiles.PublicKey):
            raise InvalidInput("this is a public key, and only a private one can be sealed")
        self._require_sealing(key.scheme)
        if key.seed is None:
            raise InvalidInput("a sealed key is a seed, and this key's file holds only the expanded key")
        if key.prehash:
            raise InvalidInput(f"this key is only for the pre-hash {key.prehash}, which its sealed form cannot say")
        if key.expanded or key.public_key:
            key.check(self)
        return self._sealed_key(key.scheme, "import", {"seed": key.seed})

    def _sealed_key(self, scheme: Scheme, step: str, inputs: dict[str, Bytes]) -> PrivateKey:
        self._require_sealing(scheme)
        handle = OpenKey(self, scheme, step, inputs)
        return class_for(PrivateKey, scheme, None)(keyfiles.PublicKey(scheme, handle.public_key), handle)

    def _require_sealing(self, scheme: Scheme) -> None:
        self.target.require({VAULT}, "a sealed key")
        require_sealable(scheme)

    def _supported(self, scheme: Scheme) -> Scheme:
        try:
            return self._runnable(scheme, scheme.kind)
        except MissingFeature as error:
            raise UnsupportedScheme(str(error)) from None
