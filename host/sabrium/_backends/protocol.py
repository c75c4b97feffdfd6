"""What a session asks of a back end."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from typing import Any, BinaryIO, ClassVar, Protocol, runtime_checkable

from sabrium._arguments import Bytes

from .native import Buffer, Program


@dataclass(frozen=True)
class Counters:
    """What one run cost. The core counts the first six; the last two lie outside `cycles`.

    The core works on while a message of over 251 bytes arrives, so then `cycles` varies with the speed of the bus.
    Behind a job queue, `bus_cycles` is all the rest from the doorbell to the completion, and only the last
    job under way waits for a wipe.
    The model has no clock, so there all but `attempts` are None.
    """

    cycles: int | None = 0
    attempts: int = 0
    stream_busy: int | None = 0
    arithmetic_busy: int | None = 0
    stalls: int | None = 0
    message_wait: int | None = 0
    bus_cycles: int | None = 0
    wipe_cycles: int | None = 0


def total(runs: Sequence[Counters]) -> Counters:
    columns: Any = zip(*map(astuple, runs), strict=True)
    sums: Any = (None if None in column else sum(column) for column in columns)
    return Counters(*sums)


@dataclass(frozen=True)
class Request:
    """One run, whose inputs suit its program. The message is the prefix, then the file."""

    program: Program
    inputs: Mapping[str, Bytes | Buffer]
    message: BinaryIO | None = None
    prefix: bytes = b""
    cycle_limit: int = 0  # 0 is none
    timeout: int = 0  # cycles that the run may go without taking message bytes; 0 is the back end's default
    dual_issue: bool = True
    slot_tag: int = 0  # names the key that the program takes from the vault or gives it
    pins_key: bool = False  # a new key cannot be opened again, so it must keep its slot

    def input_bytes(self) -> dict[str, bytes]:
        """Copies that cannot be wiped, for the model."""
        return {name: bytes(each) for name, each in self.inputs.items()}


class Vault(Protocol):
    @property
    def is_locked(self) -> bool: ...

    def boot(self, digests: Sequence[bytes]) -> None:
        """Approves these programs, and locks the list."""

    def close_key(self, slot_tag: int) -> None:
        """Erases the key, if a slot still holds it."""


class Backend(Protocol):
    """One open core. It does no locking of its own, and stays usable after any error."""

    NO_RUN: ClassVar[Counters]

    @property
    def vault(self) -> Vault | None: ...

    def run(self, request: Request) -> dict[str, bytes]:
        """Gives the outputs, or raises Refused, Fault or Timeout. Nothing but loaded and open keys stays."""

    def counters(self) -> Counters:
        """Those of the latest run, however it ended."""

    def load_key(self, key: Buffer) -> None:
        """Sends a key ahead of the runs that have it as an input."""

    def unload_key(self, key: Buffer) -> None:
        """Wipes the key, if the core still holds it."""

    def close(self) -> None: ...


class QueuedRun(Protocol):
    """A run that goes on beside others. Its methods need the back end to themselves, as the back end's own do."""

    def step(self) -> dict[str, bytes] | None:
        """Waits a short time. Gives None while the run goes on, and then ends as Backend.run does."""

    def close(self) -> Counters:
        """Stops the run if it goes on."""


@runtime_checkable
class QueueBackend(Backend, Protocol):
    """Several cores behind a job queue. Its `run` has them all to itself."""

    def submit(self, request: Request) -> QueuedRun: ...
