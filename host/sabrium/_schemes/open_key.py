"""A sealed key, which is open in one of the vault's slots whenever it is used."""

import itertools
import weakref
from collections.abc import Mapping
from contextlib import suppress

from sabrium._arguments import Bytes, Message
from sabrium._backends.native import Buffer
from sabrium._backends.protocol import Counters
from sabrium._errors import BackendError, InvalidInput, Refused
from sabrium._session import KeptKey, Session

from .catalogue import Scheme
from .loaded_key import LoadedKey
from .programs import shipped_program

_tags = itertools.count(1)


def _erase_quietly(core: Session, tag: int) -> None:
    with suppress(BackendError):  # nobody is there to tell, and closing the core erases every slot
        core._close_slot(tag)


def check_hedged(deterministic: bool) -> None:
    if deterministic:
        raise InvalidInput("a sealed key does not sign deterministically: the core hedges with its own entropy")


class OpenKey(LoadedKey):
    """`step` is "keygen", "import" or "open", and `inputs` are that program's."""

    def __init__(self, core: Session, scheme: Scheme, step: str, inputs: dict[str, Bytes]) -> None:
        self.scheme, self.kind, self._core = scheme, "secret key", core
        self._tag = tag = next(_tags)
        self._finalizer = weakref.finalize(self, core._turns.soon, lambda: _erase_quietly(core, tag))
        try:
            outputs = self.run(step, inputs)
        except Refused as refusal:
            raise InvalidInput(f"this sealed {scheme.name} key does not open: {refusal.reason}") from None
        self.public_key = outputs["pk"]
        self.sealed = outputs.get("sealed") or bytes(inputs["sealed"])

    def run(
        self,
        operation: str,
        inputs: Mapping[str, Bytes | KeptKey],
        message: Message | None = None,
        prefix: bytes = b"",
        tally: list[Counters] | None = None,
    ) -> dict[str, bytes]:
        program = shipped_program(self.scheme, f"sealed-{operation}", self._core.target)
        return self._core._run(program, inputs, message, prefix=prefix, tally=tally, slot=self)

    def _require_usable(self) -> None:
        if not self._finalizer.alive:
            raise InvalidInput(f"this {self.scheme.name} {self.kind} is closed")

    def _slot_tag(self, session: object) -> int:
        if session is not self._core:
            raise InvalidInput("this sealed key was loaded into another core")
        self._require_usable()
        return self._tag

    def _reopen(self, tally: list[Counters]) -> None:
        self.run("open", {"sealed": self.sealed}, tally=tally)

    def unreadable(self) -> InvalidInput:
        return InvalidInput(f"this {self.scheme.name} key is sealed, so it cannot leave the core; use sealed_bytes()")

    def _buffer(self) -> Buffer:
        raise self.unreadable()

    def close(self) -> None:
        with self._core._turns.take():
            if self._finalizer.detach():
                self._core._close_slot(self._tag)
