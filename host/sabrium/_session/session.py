"""Running programs on any back end, from any thread."""

import weakref
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace
from typing import Protocol, Self, TypeAlias, runtime_checkable

from sabrium._arguments import Bytes, Message, reads_message
from sabrium._backends.native import Buffer, Program
from sabrium._backends.protocol import Backend, Counters, QueueBackend, QueuedRun, Request, Vault, total
from sabrium._errors import BackendError, InvalidInput, KeyNotOpen
from sabrium_compiler import Image, Target
from sabrium_compiler.isa._tables import VAULT

from .checks import check_cycle_limit, check_key_use, checked_inputs, checked_program, message_for
from .slots import NamedKey, SlotKey, slot_key
from .turns import Turns

Runner: TypeAlias = Callable[[Request], dict[str, bytes]]


@runtime_checkable
class KeptKey(Protocol):
    """An input that stays in the core between runs."""

    def _buffer(self) -> Buffer:
        """Raises InvalidInput once the key is unloaded."""

    def _input(self, ran_last: bool) -> Bytes | Buffer:
        """What a run gets: the buffer if the key is to stay, or else its bytes. The caller holds the turn."""


class Session:
    def __init__(self, device: Backend, backend: str, build: str, dual_issue: bool) -> None:
        self.backend = backend
        self.build = build
        self.target = Target.named(build)
        self.dual_issue = dual_issue
        self.last_run = device.NO_RUN
        self._device = device
        self._queue = device if isinstance(device, QueueBackend) else None
        self._turns = Turns()
        self._latest_key_tag = 0  # of the latest run
        self._timeout = 0  # as in a Request
        self._close = weakref.finalize(self, device.close)
        # A daemon thread may still be inside the driver at exit.
        self._close.atexit = False  # type: ignore[misc, unused-ignore]

    @reads_message
    def run(
        self,
        image: Image | Bytes,
        inputs: Mapping[str, Bytes],
        message: Message | None = None,
        *,
        cycle_limit: int = 0,
        key: str | SlotKey | None = None,
    ) -> dict[str, bytes]:
        """Runs an image, or an image file's bytes, and returns its outputs by name.

        Raises Refused if the program refuses its input, and Fault if the core stops it, as at `cycle_limit`.
        On the model, that limit counts instructions. For an approved program, `key` is the one that it takes from the
        vault or gives it: a sealed PrivateKey, or any name for a key of your own.
        """
        return self._check_and_run(checked_program(image), inputs, message, cycle_limit, slot=slot_key(key))

    def _check_and_run(
        self,
        program: Program,
        inputs: Mapping[str, Bytes],
        message: Message | None,
        cycle_limit: int,
        runner: Runner | None = None,
        slot: SlotKey | None = None,
    ) -> dict[str, bytes]:
        """For a caller's own program and inputs."""
        check_cycle_limit(cycle_limit)
        check_key_use(program, slot)
        given = checked_inputs(program, inputs)
        return self._run(program, given, message, cycle_limit=cycle_limit, runner=runner, slot=slot)

    def _run(
        self,
        program: Program,
        inputs: Mapping[str, Bytes | KeptKey],
        message: Message | None = None,
        *,
        prefix: bytes = b"",
        cycle_limit: int = 0,
        timeout: int = 0,
        runner: Runner | None = None,
        tally: list[Counters] | None = None,
        slot: SlotKey | None = None,
    ) -> dict[str, bytes]:
        """A tool that watches the run gives a `runner`, which calls the back end in the session's place.

        The runs of one operation share a `tally`, and `last_run` is then their sum.
        """
        self.target.require(program.decoded.features)
        file = message_for(program, message)
        request = Request(program, {}, file, prefix, cycle_limit, self._timeout or timeout, self.dual_issue)
        while True:
            try:
                return self._take_turn(request, inputs, runner, tally, slot)
            except KeyNotOpen:
                assert slot, "a run without a key has no tag"
            slot._reopen(tally := [] if tally is None else tally)

    def _take_turn(
        self,
        request: Request,
        inputs: Mapping[str, Bytes | KeptKey],
        runner: Runner | None,
        tally: list[Counters] | None,
        slot: SlotKey | None,
    ) -> dict[str, bytes]:
        with self._turns.take():
            self._require_open()
            # Only under the lock is it sure that no other thread unloads or closes a key meanwhile.
            slot_tag = slot._slot_tag(self) if slot else 0
            request = replace(
                request, inputs=self._with_key_bytes(inputs), slot_tag=slot_tag, pins_key=isinstance(slot, NamedKey)
            )
            if runner or not self._queue:
                try:
                    return (runner or self._device.run)(request)
                finally:
                    self._count(self._device.counters(), tally)
            queued = self._queue.submit(request)
            self._turns.returning += 1
        return self._outcome(queued, tally)

    def _with_key_bytes(self, inputs: Mapping[str, Bytes | KeptKey]) -> dict[str, Bytes | Buffer]:
        latest, self._latest_key_tag = self._latest_key_tag, 0
        given: dict[str, Bytes | Buffer] = {}
        for name, each in inputs.items():
            if isinstance(each, KeptKey):
                self._latest_key_tag = each._buffer().key_tag
                given[name] = each._input(self._latest_key_tag == latest)
            else:
                given[name] = each
        return given

    def _outcome(self, queued: QueuedRun, tally: list[Counters] | None) -> dict[str, bytes]:
        """Other threads get a turn between the steps."""
        try:
            while True:
                with self._turns.take():
                    if (outputs := queued.step()) is not None:
                        return outputs
        finally:
            with self._turns.take():
                self._turns.returning -= 1
                self._count(queued.close(), tally)

    def _count(self, run: Counters, tally: list[Counters] | None) -> None:
        if tally is not None:
            tally.append(run)
        self.last_run = total(tally) if tally else run

    def executor(self) -> Executor:
        """A concurrent.futures executor with enough threads to keep this build's cores busy.

        Give it any of this core's calls. Behind a job queue they run side by side, and elsewhere they take turns.
        """
        return ThreadPoolExecutor(2 * self.target.queued_cores or 1, thread_name_prefix="sabrium")

    def _skip_run(self) -> None:
        """For an operation whose answer needs no run, and so costs nothing."""
        self._require_open()
        self.last_run = self._device.NO_RUN

    def _load_key(self, key: Buffer) -> None:
        with self._turns.take():
            self._require_open()
            self._device.load_key(key)

    def _unload_key(self, key: Buffer) -> None:
        """The caller holds the turn."""
        if self._close.alive:
            self._device.unload_key(key)

    def close_key(self, name: str) -> None:
        """Erases a key that one of your programs has given the vault under this name, if it is still open."""
        if not isinstance(name, str):
            raise InvalidInput(f"the key's name must be a str, not {type(name).__name__}; a key object has close()")
        with self._turns.take():
            self._close_slot(NamedKey(name)._slot_tag(self))

    def _close_slot(self, tag: int) -> None:
        """The caller holds the turn."""
        if self._close.alive:
            self._require_vault().close_key(tag)

    def _require_vault(self) -> Vault:
        self.target.require({VAULT}, "a key in a slot")
        self._require_open()
        assert self._device.vault, "a back end has its build's features"
        return self._device.vault

    def _require_open(self) -> None:
        if not self._close.alive:
            raise BackendError("the core is closed")

    def close(self) -> None:
        """Wipes the core and releases it. Closing twice does no harm."""
        with self._turns.take():
            self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
