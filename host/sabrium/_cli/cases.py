"""Run the benchmark's numbered cases on the core, in this process or in several."""

import atexit
import functools
import hashlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

import sabrium

MESSAGE_SIZE = 32

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Case:
    scheme: str
    number: int
    compared: frozenset[str] = frozenset()  # the operations to run with dual issue off as well

    def inputs(self) -> tuple[bytes, bytes]:
        """The seed of key generation, then the seed of encapsulation or the message."""
        scheme = sabrium.SCHEMES[self.scheme]
        first = scheme.keygen_seed_size
        second = scheme.encaps_seed_size if scheme.kind == "kem" else MESSAGE_SIZE
        stream = hashlib.shake_256(self.number.to_bytes(4, "little")).digest(first + second)
        return stream[:first], stream[first:]


@dataclass(frozen=True)
class Sample:
    cycles: int
    single_issue_cycles: int | None
    bus_cycles: int
    wipe_cycles: int
    attempts: int


Samples = dict[str, Sample]  # by operation
RunCases = Callable[[Sequence[Case]], Iterator[Samples]]


def _operate(core: sabrium.Core, case: Case) -> Samples:
    samples: Samples = {}

    def timed(operation: str, call: Callable[[], _Result]) -> _Result:
        core.dual_issue = True
        result = call()
        run, single_issue_cycles = core.last_run, None
        # Only a signature from the first attempt counts towards the signing row.
        if operation in case.compared and run.attempts <= 1:
            core.dual_issue = False
            if call() != result:
                raise sabrium.Error(f"{operation} gives another result with dual issue off")
            single_issue_cycles = core.last_run.cycles
        # The second run always finds its program loaded, so its bus cycles do not depend on earlier cases.
        bus_cycles = core.last_run.bus_cycles
        samples[operation] = Sample(run.cycles, single_issue_cycles, bus_cycles, run.wipe_cycles, run.attempts)
        return result

    key_seed, data = case.inputs()
    if sabrium.SCHEMES[case.scheme].kind == "kem":
        kem = core.kem(case.scheme)
        pk, sk = timed("keygen", lambda: kem.keygen(seed=key_seed))
        ct, ss = timed("encaps", lambda: kem.encaps(pk, seed=data))
        if timed("decaps", lambda: kem.decaps(sk, ct)) != ss:
            raise sabrium.Error("the two shared secrets differ")
    else:
        signer = core.signer(case.scheme)
        pk, sk = timed("keygen", lambda: signer.keygen(seed=key_seed))
        signature = timed("sign", lambda: signer.sign(sk, data))
        if "verify" in case.compared and not timed("verify", lambda: signer.verify(pk, data, signature)):
            raise sabrium.Error("the signature does not verify")
    return samples


def _run_case(core: sabrium.Core, case: Case) -> Samples:
    try:
        return _operate(core, case)
    except sabrium.Error as error:
        raise sabrium.Error(f"{case.scheme}, case {case.number}: {error}") from None


def _start_worker() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()


@functools.cache
def _worker_core(backend: str, build: str) -> sabrium.Core:
    core = sabrium.open(backend, build)
    atexit.register(core.close)
    return core


def _run_in_worker(backend: str, build: str, case: Case) -> Samples:
    return _run_case(_worker_core(backend, build), case)


@contextmanager
def case_runner(backend: str, build: str, processes: int) -> Iterator[RunCases]:
    """A function that runs cases and gives their samples in order."""
    # Opening a core here first builds the simulator once, where the user sees it.
    with sabrium.open(backend, build) as core:
        if processes == 1:
            yield lambda cases: (_run_case(core, case) for case in cases)
            return
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield lambda cases: pool.map(functools.partial(_run_in_worker, backend, build), cases)
    except BrokenExecutor:
        raise sabrium.Error("a simulator process ended unexpectedly") from None
    finally:
        pool.shutdown(cancel_futures=True)
