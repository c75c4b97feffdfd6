"""The `model` back end, which stands in for the driver and the core together."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO, ClassVar

from sabrium._arguments import Bytes, read_chunk
from sabrium._errors import Refused, Timeout
from sabrium._native import lib
from sabrium_compiler import Target, model
from sabrium_compiler.isa._tables import VAULT

from .model_vault import ModelVault
from .native import Buffer, fault_error, result_text
from .protocol import Counters, Request
from .vault import simulated_secret

CHUNK_SIZE = 1024  # as the driver reads
TIMEOUT_INSTRUCTIONS = 500_000  # over a thousand signing attempts


class Model:
    """Each run has a new machine, so only a vault's keys pass from one to the next. A loaded key is its handle's."""

    NO_RUN: ClassVar = Counters(None, 0, None, None, None, None, None, None)

    def __init__(self, target: Target, device_secret: Bytes | None = None) -> None:
        self.vault = ModelVault(simulated_secret(device_secret)) if VAULT in target.features else None
        self._target = target
        self._counters = self.NO_RUN

    def close(self) -> None:
        self.vault = None

    def counters(self) -> Counters:
        return self._counters

    def load_key(self, key: Buffer) -> None:
        """Each run reads the key from its handle."""

    def unload_key(self, key: Buffer) -> None:
        """It holds no copy."""

    def run(self, request: Request, watcher: model.Watcher | None = None) -> dict[str, bytes]:
        """The limit counts instructions. None takes under a cycle, so it stops no run that the core would finish."""
        limit = request.cycle_limit
        self._counters = self.NO_RUN
        vault = self.vault if VAULT in request.program.decoded.features else None
        inputs = request.input_bytes() | (vault.supply(request) if vault else {})
        pieces = None if request.message is None else _pieces(request.prefix, request.message)
        try:
            outcome = model.run(
                request.program.decoded,
                inputs,
                pieces,
                limit=limit or request.timeout or TIMEOUT_INSTRUCTIONS,
                watcher=watcher,
                target=self._target,
            )
        except model.StarvedError:
            raise Timeout(result_text(lib.SABRIUM_RUN_STARVED)) from None
        if outcome.fault:
            if outcome.fault.code is model.FaultCode.CYCLE_LIMIT and not limit:
                raise Timeout(result_text(lib.SABRIUM_RUN_TIMEOUT), address=outcome.fault.address)
            raise fault_error(outcome.fault.code, outcome.fault.address)
        self._counters = replace(self.NO_RUN, attempts=outcome.attempts)
        if outcome.refusal is not None:
            raise Refused(outcome.refusal)
        outputs = dict(outcome.outputs)
        if vault:
            vault.keep(request, outputs)
        return outputs


def _pieces(prefix: bytes, file: BinaryIO) -> Iterator[bytes]:
    """Like the driver, this reads once before the run, so that an unreadable file is an error however the run ends."""
    chunks = iter(lambda: bytes(read_chunk(file, CHUNK_SIZE)), b"")
    return itertools.chain([prefix, next(chunks, b"")], chunks)
