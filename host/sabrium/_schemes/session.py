"""A session that runs the shipped schemes."""

from collections.abc import Mapping

from sabrium._session import Session

from .catalogue import Kind, Scheme, find_scheme, require_scheme, schemes_of
from .kem import Kem
from .signer import Signer


class SchemeSession(Session):
    @property
    def schemes(self) -> Mapping[str, Scheme]:
        """The schemes that this core has the features to run, by name."""
        return schemes_of(self.target)

    def kem(self, scheme: Scheme | str) -> Kem:
        return Kem(self, self._runnable(scheme, "kem"))

    def signer(self, scheme: Scheme | str) -> Signer:
        return Signer(self, self._runnable(scheme, "signature"))

    def _runnable(self, name: Scheme | str, kind: Kind) -> Scheme:
        scheme = find_scheme(name, kind)
        require_scheme(self.target, scheme)
        return scheme
