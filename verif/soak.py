"""Keep a job queue full of mixed jobs, among them some that fail, and compare every result with PQClean."""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from random import Random

import sabrium
from sabrium_compiler import Image, isa

from . import pqclean
from .command_line import positive, progress_bar
from .operations import OPERATIONS, Case, on_core, scheme_on
from .random_cases import random_case

_THREADS = 16
_BATCH = 250  # jobs whose cases are in memory at once
_LOADED_KEY_PERIOD = 25  # jobs
_JOBS_FOR_EACH_KEY = 4
_ENDLESS = Image((isa.encode("jump", value=0),))


def _with_loaded_key(core: sabrium.Core, case: Case, keys: ExitStack) -> Case:
    scheme = scheme_on(core, case.scheme)
    name, load = ("sk", scheme.load_secret_key) if "sk" in case.inputs else ("pk", scheme.load_public_key)
    return replace(case, inputs={**case.inputs, name: keys.enter_context(load(case.inputs[name]))})  # type: ignore[dict-item]


def _batch(core: sabrium.Core, seed: int, numbers: range, keys: ExitStack) -> list[Case]:
    random = Random(f"{seed}/{numbers.start}")
    cases = [random_case(*random.choice(OPERATIONS), seed, number) for number in numbers]
    for start in range(0, len(cases), _LOADED_KEY_PERIOD):
        case, count = cases[start], min(_JOBS_FOR_EACH_KEY, len(cases) - start)
        if case.operation != "keygen":
            cases[start : start + count] = [_with_loaded_key(core, case, keys)] * count
    return cases


def _judge(core: sabrium.Core, case: Case) -> list[str]:
    """About every twentieth job comes after one that faults."""
    try:
        if int(case.name) % 20 == 0:
            try:
                core.run(_ENDLESS, {}, cycle_limit=1 + int(case.name) % 3000)
                return ["an endless program passed"]
            except sabrium.Fault:
                pass
        return case.mismatches(on_core(core))
    except sabrium.Error as error:
        return [f"{type(error).__name__}: {error}"]


def soak(core: sabrium.Core, jobs: int, seed: int) -> Counter[bool]:
    """How many jobs were right, and how many wrong. It prints the wrong ones."""
    verdicts = Counter[bool]()
    with ThreadPoolExecutor(_THREADS) as pool, progress_bar() as progress:
        for first in progress.track(range(0, jobs, _BATCH), description="Soaking"):
            with ExitStack() as keys:
                cases = _batch(core, seed, range(first, min(first + _BATCH, jobs)), keys)
                for case, mismatches in zip(cases, pool.map(lambda case: _judge(core, case), cases), strict=True):
                    verdicts[not mismatches] += 1
                    if mismatches:
                        print(f"MISMATCH in {case}", *mismatches, sep="\n  ", flush=True)
    return verdicts


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m verif.soak", description=__doc__)
    parser.add_argument("--backend", default="verilator", help="default: %(default)s")
    parser.add_argument("--build", required=True, choices=sabrium.BUILDS)
    parser.add_argument("--cases", type=positive, default=10_000, metavar="N", help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0, help="picks the jobs (default: %(default)s)")
    options = parser.parse_args(arguments)
    try:
        with sabrium.open(options.backend, options.build) as core:
            verdicts = soak(core, options.cases, options.seed)
    except (sabrium.Error, pqclean.OracleError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(f"{verdicts[True]:,} of {verdicts.total():,} jobs equal PQClean")
    return 1 if verdicts[False] else 0


if __name__ == "__main__":
    sys.exit(main())
