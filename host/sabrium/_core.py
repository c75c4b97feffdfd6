"""The core that users open: a session, with the schemes, their keys and the tools that watch a run."""

import functools
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import BinaryIO

from sabrium_compiler import Image, Target
from sabrium_compiler.debugger import Debugger
from sabrium_compiler.isa._tables import VAULT

from ._arguments import Bytes, Message, reads_message
from ._backends import DEFAULT_BACKEND, DEFAULT_BUILD, check_names, start
from ._backends.driver import Driver
from ._backends.model import Model
from ._backends.probe import require_probe, require_watchable
from ._backends.protocol import Request
from ._errors import BackendError, InvalidInput
from ._keys.session import KeySession
from ._schemes.approvals import boot, own_digests
from ._session.checks import checked_program
from ._session.slots import SlotKey, slot_key
from ._tools.lockstep import Lockstep
from ._tools.waveform import TracingDriver, check_traceable


class Core(KeySession):
    """A core, from `sabrium.open`. Threads may share it. It stays usable after any error.

    `target` describes its build, and `last_run` holds the counters of the latest run. With `dual_issue` false, one
    engine works at a time.
    """

    @reads_message
    def lockstep(
        self, image: Image | Bytes, inputs: Mapping[str, Bytes], message: Message | None = None, *, cycle_limit: int = 0
    ) -> dict[str, bytes]:
        """Like `run`, but compares every instruction's results with the model's. Only Verilator can do this.

        Raises Divergence at the first instruction that differs.
        """
        require_probe(self.backend, "lockstep")
        program = checked_program(image)
        require_watchable(program.decoded, "lockstep")

        def compare(request: Request) -> dict[str, bytes]:
            assert isinstance(self._device, Driver), "Verilator is driven over its bus"
            with_source_lines = image if isinstance(image, Image) else program.decoded
            return Lockstep(request, with_source_lines, self.target).run(self._device, self.build)

        return self._check_and_run(program, inputs, message, cycle_limit, compare)

    @reads_message
    def debug(
        self,
        debugger: Debugger,
        inputs: Mapping[str, Bytes],
        message: Message | None = None,
        *,
        cycle_limit: int = 0,
        key: str | SlotKey | None = None,
    ) -> dict[str, bytes]:
        """Like `run`, for a debugger's program. The debugger reports as the run goes. Only the model can do this."""
        if not isinstance(debugger, Debugger):
            raise InvalidInput(f"the debugger must be a Debugger, not {type(debugger).__name__}")
        if not isinstance(self._device, Model):
            raise BackendError(f"only the model back end can trace and dump, not {self.backend!r}")
        watched = functools.partial(self._device.run, watcher=debugger._watcher())
        return self._check_and_run(
            checked_program(debugger.image), inputs, message, cycle_limit, watched, slot_key(key)
        )


def open(
    backend: str = DEFAULT_BACKEND,
    build: str = DEFAULT_BUILD,
    *,
    dual_issue: bool = True,
    waveform: BinaryIO | None = None,
    device_secret: Bytes | None = None,
    approved: Sequence[Image | Bytes] = (),
) -> Core:
    """Opens a core, first building its simulator if the cache does not hold it. The model needs none.

    With `waveform`, a file open for writing, Verilator writes a VCD of every run there, secrets and all.

    On a build with a vault, this stands in for boot firmware unless that has run: it approves the shipped programs and
    the `approved` images, and locks the list. `device_secret` is a simulated core's 32 bytes.
    """
    check_names(backend, build)
    target, own = Target.named(build), own_digests(approved)
    build = target.name
    if own or device_secret is not None:
        target.require({VAULT}, "approving a program" if own else "a device secret")
    if waveform is not None:
        check_traceable(backend)
    device = start(backend, build, device_secret) if waveform is None else TracingDriver(build, waveform, device_secret)
    with ExitStack() as failing:
        core = failing.enter_context(Core(device, backend, build, dual_issue))
        if VAULT in target.features:
            boot(core, own)
        failing.pop_all()
    return core
