"""The core that users open: a session, with the schemes, their keys and the tools that watch a run."""

import functools
from collections.abc import Mapping
from typing import BinaryIO

from sabrium_compiler import Image
from sabrium_compiler.debugger import Debugger

from ._arguments import Bytes, Message, reads_message
from ._backends import DEFAULT_BACKEND, DEFAULT_BUILD, start
from ._backends.driver import Driver
from ._backends.model import Model
from ._backends.probe import require_probe
from ._backends.protocol import Request
from ._errors import BackendError, InvalidInput
from ._keys.session import KeySession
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

        def compare(request: Request) -> dict[str, bytes]:
            assert isinstance(self._device, Driver), "Verilator is driven over its bus"
            with_source_lines = image if isinstance(image, Image) else request.program.decoded
            return Lockstep(request, with_source_lines, self.target).run(self._device, self.build)

        return self._run_image(image, inputs, message, cycle_limit, compare)

    @reads_message
    def debug(
        self, debugger: Debugger, inputs: Mapping[str, Bytes], message: Message | None = None, *, cycle_limit: int = 0
    ) -> dict[str, bytes]:
        """Like `run`, for a debugger's program. The debugger reports as the run goes. Only the model can do this."""
        if not isinstance(debugger, Debugger):
            raise InvalidInput(f"the debugger must be a Debugger, not {type(debugger).__name__}")
        if not isinstance(self._device, Model):
            raise BackendError(f"only the model back end can trace and dump, not {self.backend!r}")
        watched = functools.partial(self._device.run, watcher=debugger._watcher())
        return self._run_image(debugger.image, inputs, message, cycle_limit, watched)


def open(
    backend: str = DEFAULT_BACKEND,
    build: str = DEFAULT_BUILD,
    *,
    dual_issue: bool = True,
    waveform: BinaryIO | None = None,
) -> Core:
    """Opens a core, first building its simulator if the cache does not hold it. The model needs none.

    With `waveform`, a file open for writing, Verilator writes a VCD of every run there, secrets and all.
    """
    if waveform is None:
        return Core(start(backend, build), backend, build, dual_issue)
    check_traceable(backend)
    return Core(TracingDriver(build, waveform), backend, build, dual_issue)
