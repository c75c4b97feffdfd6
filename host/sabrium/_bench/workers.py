"""Spread work over several simulated cores, each in a process of its own."""

import atexit
import functools
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import sabrium
from sabrium._backends import BOARDS

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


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


def _run_in_worker(work: Callable[[sabrium.Core, _Item], _Result], backend: str, build: str, item: _Item) -> _Result:
    return work(_worker_core(backend, build), item)


@contextmanager
def on_cores(
    work: Callable[[sabrium.Core, _Item], _Result], backend: str, build: str, processes: int
) -> Iterator[Callable[[Iterable[_Item]], Iterator[_Result]]]:
    """A function that does `work` on each item, and gives the results in order.

    One process means this one. The board's core has one user at a time, so there it is always this one.
    """
    # Opening a core here first builds the simulator once, where the user sees it.
    with sabrium.open(backend, build) as core:
        if processes == 1 or backend in BOARDS:
            yield lambda items: (work(core, item) for item in items)
            return
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield lambda items: pool.map(functools.partial(_run_in_worker, work, backend, build), items)
    except BrokenExecutor:
        raise sabrium.Error("a simulator process ended unexpectedly") from None
    finally:
        pool.shutdown(cancel_futures=True)
