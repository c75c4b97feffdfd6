"""Plant a fault in each of the vault's rules, and check that the tests notice each (`make mutants-vault`).

All faults of verif/mutants_vault.toml go into one copy of the BSV, each behind a switch that the simulator reads from
its environment. So bsc and Verilator run once. The exit status is as for `make mutants`.
"""

import argparse
import sys
import tempfile
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bsv.generate import GenerateError
from bsv.generate.verilog import BSV
from sabrium_compiler import Target
from sabrium_compiler.isa._tables import VAULT

from .mutants import MutantError, compile_copy, copy_checkout, failure_in

_VARIABLE = "SABRIUM_PLANTED_FAULT"
_SWITCH = """package Planted;
(* noinline *)
function Bool isPlanted(UInt#(8) number) = False;
endpackage
"""
_VERILOG_SWITCH = f"""module module_isPlanted (input wire [7:0] isPlanted_number, output wire isPlanted);
  reg [7:0] chosen;
  initial chosen = $c8("std::atoi(std::getenv(\\"{_VARIABLE}\\"))");
  assign isPlanted = isPlanted_number == chosen;
endmodule
"""


@dataclass(frozen=True)
class Switched:
    """Numbers start at 1."""

    name: str
    number: int
    package: str
    after: str
    old: str
    new: str
    tests: list[str]

    def start_in(self, text: str) -> int:
        if text.count(self.after) != 1 or (start := text.find(self.old, text.index(self.after))) < 0:
            raise MutantError(f"{self.name}: {self.package}.bsv must have {self.after!r} once, and then {self.old!r}")
        return start


def faults() -> list[Switched]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return [Switched(name, number, **fields) for number, (name, fields) in enumerate(table.items(), 1)]


def with_switches(package: str) -> str:
    text = (BSV / f"vault/{package}.bsv").read_text(encoding="utf-8")
    insertions = [(text.index("\nimport "), 0, "\nimport Planted :: *;")]
    for fault in faults():
        if fault.package == package:
            start, size = fault.start_in(text), len(fault.old)
            # Of two that start together, the longer must open first.
            insertions += [(start, -size, f"(isPlanted({fault.number}) ? ({fault.new}) : ("), (start + size, 0, "))")]
    for place, _, insertion in sorted(insertions, reverse=True):
        text = text[:place] + insertion + text[place:]
    return text


def _prepare(folder: Path, build: str) -> None:
    copy_checkout(folder)
    sources = {fault.package: with_switches(fault.package) for fault in faults()} | {"Planted": _SWITCH}
    for package, text in sources.items():
        (folder / f"bsv/vault/{package}.bsv").write_text(text, encoding="utf-8")
    compile_copy(folder, build)
    (folder / "bsv/generated/module_isPlanted.v").write_text(_VERILOG_SWITCH, encoding="utf-8")


def _failure(folder: Path, build: str, tests: str, number: int) -> str | None:
    return failure_in(folder, build, tests, "", **{_VARIABLE: str(number)})


def _require_passing(folder: Path, build: str, chosen: list[Switched]) -> None:
    """Otherwise every fault would seem to be caught."""
    selections = sorted({tuple(tests.split(" ", 1)) for fault in chosen for tests in fault.tests})
    for file in dict.fromkeys(file for file, _ in selections):
        keywords = " or ".join(f"({words})" for each, words in selections if each == file)
        if failure := _failure(folder, build, f"{file} {keywords}", 0):
            raise MutantError(f"{failure} fails with no fault switched on")


def _is_caught(folder: Path, build: str, fault: Switched) -> bool:
    failures = {tests: _failure(folder, build, tests, fault.number) for tests in fault.tests}
    verdicts = (f"caught by {failure}" if failure else f"SURVIVED {tests}" for tests, failure in failures.items())
    print(f"{fault.name}: {', '.join(verdicts)}", flush=True)
    return all(failures.values())


def main(arguments: Sequence[str] | None = None) -> int:
    known = {fault.name: fault for fault in faults()}
    parser = argparse.ArgumentParser(prog="python -m verif.mutants_vault", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these faults")
    names = parser.parse_args(arguments).names or list(known)
    if unknown := [name for name in names if name not in known]:
        parser.error(f"there is no fault named {unknown[0]!r}; choose from {', '.join(known)}")
    chosen = [known[name] for name in names]
    build = next(target.name for target in Target.all().values() if VAULT in target.features)
    try:
        with tempfile.TemporaryDirectory(prefix="sabrium-mutants-") as name:
            _prepare(Path(name), build)
            _require_passing(Path(name), build, chosen)
            caught = sum(_is_caught(Path(name), build, fault) for fault in chosen)
    except (MutantError, GenerateError, FileNotFoundError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(f"{caught} of {len(chosen)} planted faults were caught")
    return 0 if caught == len(chosen) else 1


if __name__ == "__main__":
    sys.exit(main())
