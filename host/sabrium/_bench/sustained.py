"""What a job costs when many are queued at once."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import sabrium
from sabrium._arguments import read_chunk
from sabrium._backends.model import Model
from sabrium._backends.protocol import Request
from sabrium._backends.queue import QueueDriver
from sabrium._schemes.session import SchemeSession

from .calls import Call, prepared_call
from .cases import MESSAGE_SIZE, Case

JOBS = 64
HANDSHAKE_KEM, HANDSHAKE_SIGNER = "ml-kem-768", "ml-dsa-65"


class _Intercepted(Exception):
    def __init__(self, request: Request) -> None:
        self.request = request


class _Interceptor(Model):
    def run(self, request: Request, watcher: object = None) -> dict[str, bytes]:
        raise _Intercepted(request)


def _request(core: sabrium.Core, call: Call) -> Request:
    """The run that a call would make, in a form that can be made many times."""
    try:
        call(SchemeSession(_Interceptor(core.target), core.backend, core.build, dual_issue=True))
    except _Intercepted as intercepted:
        request = intercepted.request
        message = bytes(read_chunk(request.message, MESSAGE_SIZE)) if request.message else b""
        return replace(request, prefix=request.prefix + message, message=None)
    raise sabrium.Error("the call made no run")


def _queue(core: sabrium.Core) -> QueueDriver:
    assert isinstance(core._device, QueueDriver), "the caller has checked the build and the back end"
    return core._device


@dataclass(frozen=True)
class Repeats:
    """One operation of one case, many times."""

    case: Case
    operation: str

    def cycles_each(self, core: sabrium.Core) -> int:
        request = _request(core, prepared_call(core, self.case, self.operation))
        expected, _ = _queue(core).run_all([request] * core.target.queued_cores)  # each core loads the program
        outputs, cycles = _queue(core).run_all([request] * JOBS)
        if outputs != expected[:1] * JOBS:
            raise sabrium.Error(f"{self.case.scheme} {self.operation} gives other results in a full queue")
        return -(-cycles // JOBS)


@dataclass(frozen=True)
class Handshakes:
    """A server's side of TLS: it encapsulates to a client's key, and signs with all the attempts that that takes."""

    count: int

    def _requests(self, core: sabrium.Core) -> Iterator[Request]:
        pk, _ = core.kem(HANDSHAKE_KEM).keygen(Case(HANDSHAKE_KEM, 0).inputs()[0])
        _, sk = core.signer(HANDSHAKE_SIGNER).keygen(Case(HANDSHAKE_SIGNER, 0).inputs()[0])

        def handshake(number: int) -> Iterator[Request]:
            kem, signing = Case(HANDSHAKE_KEM, number), Case(HANDSHAKE_SIGNER, number)
            message, seed = signing.inputs()[1], signing.signing_seed()
            yield _request(core, lambda on: on.kem(HANDSHAKE_KEM).encaps(pk, kem.inputs()[1]))
            yield _request(core, lambda on: on.signer(HANDSHAKE_SIGNER).sign(sk, message, seed=seed))

        return (request for number in range(self.count) for request in handshake(number))

    def cycles_each(self, core: sabrium.Core) -> int:
        _, cycles = _queue(core).run_all(list(self._requests(core)))
        return -(-cycles // self.count)


def run_load(core: sabrium.Core, load: Repeats | Handshakes) -> int:
    return load.cycles_each(core)
