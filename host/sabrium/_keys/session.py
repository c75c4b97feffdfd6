"""A session that makes key objects."""

from sabrium import keyfiles
from sabrium._arguments import Bytes
from sabrium._errors import UnsupportedScheme
from sabrium._schemes.catalogue import Scheme, any_scheme
from sabrium._schemes.session import SchemeSession
from sabrium.keyfiles._any_key import KeyFile, any_key
from sabrium.keyfiles._keys import on_core
from sabrium.keyfiles._reading import candidates_for
from sabrium_compiler import MissingFeature

from .counterparts import class_for
from .discretion import discreet
from .private_key import PrivateKey
from .public_key import PublicKey


class KeySession(SchemeSession):
    @discreet
    def generate_key(self, scheme: Scheme | str, *, seed: Bytes | None = None) -> PrivateKey:
        """A new key of one of `schemes`. Without a seed, the operating system gives one."""
        return self._private_key(keyfiles.KeyPair.generate(self, self._supported(any_scheme(scheme)), seed))

    @discreet
    def load_key(
        self, data: KeyFile, scheme: Scheme | str | None = None, *, password: Bytes | None = None
    ) -> PrivateKey | PublicKey:
        """The key in a file, given by its bytes, its text or its pathlib.Path. The core checks it.

        A raw or hex key needs its `scheme` unless its length tells it. A certificate is not itself verified.
        """
        key = any_key(data, candidates_for(scheme, None), password)
        self._supported(key.scheme)
        if isinstance(key, keyfiles.SecretKey):
            return self._private_key(key.check(self))
        on_core(self, key.scheme)._check_public_key(key.public_key)
        return class_for(PublicKey, key.scheme, key.prehash)(self, key)

    def _private_key(self, pair: keyfiles.KeyPair) -> PrivateKey:
        return class_for(PrivateKey, pair.scheme, pair.prehash)(self, pair)

    def _supported(self, scheme: Scheme) -> Scheme:
        try:
            return self._runnable(scheme, scheme.kind)
        except MissingFeature as error:
            raise UnsupportedScheme(str(error)) from None
