"""What the provider's log says of the operations that ran behind a job queue."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class QueuedRun(NamedTuple):
    submitted: int
    collected: int
    core: int
    cycles: int


def queued_runs(lines: Iterable[str]) -> list[QueuedRun]:
    found = (re.search(r" (\d+) cycles \(core (\d+), clock (\d+) to (\d+)\)", line) for line in lines)
    return [QueuedRun(int(each[3]), int(each[4]), int(each[2]), int(each[1])) for each in found if each]


def busy_cycles(runs: Iterable[QueuedRun]) -> int:
    """Those in which any of them was under way. One core could not run for more cycles than these."""
    total = reached = 0
    for run in sorted(runs):
        total += max(0, run.collected - max(run.submitted, reached))
        reached = max(reached, run.collected)
    return total
