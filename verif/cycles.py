"""Rewrite cycles.toml, which pins the cycles of every operation on one fixed case: `python -m verif.cycles`."""

import argparse
import sys
import tomllib
from pathlib import Path

import sabrium
from sabrium._bench import cases

from . import pqclean
from .operations import Case, Inputs, is_kem, on_core, operations_of

TABLE = Path(__file__).with_name("cycles.toml")

_HEADER = """\
# Measured on Verilator by `python -m verif.cycles`; do not edit. `case` is a case of `sabrium bench` and
# `sabrium profile`: for a signature scheme, the first whose first attempt is accepted.
"""
_CASES_SEARCHED = 100

Row = dict[str, int]  # the number of the case, and the cycles of each operation


def pinned(build: str, scheme: str) -> Row:
    row: Row = tomllib.loads(TABLE.read_text(encoding="utf-8"))[build][scheme]
    return row


def pinned_case(build: str, scheme: str, operation: str) -> Case:
    return _case(scheme, operation, pinned(build, scheme)["case"])


def _case(scheme: str, operation: str, number: int) -> Case:
    inputs = _inputs(cases.Case(scheme, number))[operation]
    return Case(scheme, operation, str(number), inputs, pqclean.perform(scheme, operation, inputs))


def _inputs(case: cases.Case) -> dict[str, Inputs]:
    key_seed, data = case.inputs()
    keys = pqclean.outputs(case.scheme, "keygen", seed=key_seed)
    if is_kem(case.scheme):
        encaps = {"pk": keys["pk"], "seed": data}
        decaps = {"sk": keys["sk"], "ct": pqclean.outputs(case.scheme, "encaps", **encaps)["ct"]}
        return {"keygen": {"seed": key_seed}, "encaps": encaps, "decaps": decaps}
    sign = {"sk": keys["sk"], "message": data, "seed": case.signing_seed()}
    verify = {"pk": keys["pk"], "message": data, **pqclean.outputs(case.scheme, "sign", **sign)}
    return {"keygen": {"seed": key_seed}, "sign": sign, "verify": verify}


def _cost(core: sabrium.Core, scheme: str, operation: str, number: int) -> sabrium.Counters:
    case = _case(scheme, operation, number)
    if mismatches := case.mismatches(on_core(core)):
        raise sabrium.Error(f"{case} differs from PQClean: {'; '.join(mismatches)}")
    return core.last_run


def _cycles(core: sabrium.Core, scheme: str, operation: str, number: int) -> int:
    if (cycles := _cost(core, scheme, operation, number).cycles) is None:
        raise sabrium.Error(f"the {core.backend} back end counts no cycles")
    return cycles


def measure(core: sabrium.Core, scheme: str) -> Row:
    for number in range(_CASES_SEARCHED):
        if is_kem(scheme) or _cost(core, scheme, "sign", number).attempts == 1:
            return {"case": number} | {name: _cycles(core, scheme, name, number) for name in operations_of(scheme)}
    raise sabrium.Error(f"{scheme}: none of {_CASES_SEARCHED} cases signs at the first attempt")


def _line(scheme: str, row: Row) -> str:
    return f"{scheme} = {{ {', '.join(f'{name} = {value}' for name, value in row.items())} }}"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m verif.cycles", description=__doc__)
    parser.add_argument("--build", choices=sabrium.BUILDS, help="measure only this build, and keep the others' rows")
    chosen = parser.parse_args().build
    table = tomllib.loads(TABLE.read_text(encoding="utf-8")) if chosen else {}
    try:
        for build in [chosen] if chosen else sabrium.BUILDS:
            rows = table[build] = {}
            with sabrium.open("verilator", build) as core:
                for scheme in filter(core.schemes.__contains__, sabrium.SCHEMES):
                    rows[scheme] = measure(core, scheme)
                    print(_line(scheme, rows[scheme]), flush=True)
    except (sabrium.Error, pqclean.OracleError) as error:
        print(f"error: {error}; {TABLE.name} is unchanged", file=sys.stderr)
        return 1
    lines = [_HEADER]
    for build in filter(table.__contains__, sabrium.BUILDS):
        lines += [f"[{build}]", *(_line(scheme, row) for scheme, row in table[build].items())]
    TABLE.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return 0


if __name__ == "__main__":
    sys.exit(main())
