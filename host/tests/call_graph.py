"""Which C files call which, read from their objects."""

import subprocess
from graphlib import TopologicalSorter


def _symbols(path, kind):
    return set(subprocess.check_output(["nm", "--extern-only", "-j", kind, path], text=True).split())


def lowest_first(objects):
    """The files' names, each after those whose symbols it uses. Raises CycleError, with the cycle, if there is one."""
    owners = {symbol: path.name for path in objects for symbol in _symbols(path, "--defined-only")}
    uses = {
        path.name: {owners[name] for name in _symbols(path, "--undefined-only") & owners.keys()} for path in objects
    }
    assert any(uses.values()), "nm found no calls at all"
    return list(TopologicalSorter(uses).static_order())
