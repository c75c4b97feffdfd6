"""Proof by trying every input, on Verilator. It shares neither a tool nor a definition with the proofs by z3."""

import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sabrium_compiler.isa import ENUMS

from . import configuration
from .design import BUTTERFLY, KEM_PRODUCT_FAULT, ProofError, Verdict, lane_count, lane_faults, lanes_module, verilog

_Q, _KEM_Q = 8380417, 3329
_GAMMA2S = list(enumerate(((_Q - 1) // 88, (_Q - 1) // 32)))
_WIDTHS = range(1, 12)
_STATUS_REFUTED = 3
_LIMIT_SECONDS = 600


@dataclass(frozen=True)
class Case:
    """One setting of a function: gamma2 or d, the instruction for the lanes, and the number of results to check."""

    parameter: int
    instruction: int
    results: int


def cases(build: str) -> dict[str, list[Case]]:
    def on_lanes(mnemonic: str, parameter: int, inputs: int, **fields: int) -> Case:
        instruction = configuration.packed(mnemonic, combine=ENUMS["Combine"].index("single"), **fields)
        return Case(parameter, instruction, inputs * lane_count(build))

    return {
        "reduction-3329": [Case(0, 0, _KEM_Q**2)],
        "power2round": [on_lanes("power2round", 0, _Q)],
        "decompose": [on_lanes("decompose", gamma2, _Q, shift=code) for code, gamma2 in _GAMMA2S],
        "usehint": [on_lanes("usehint", gamma2, 2 * _Q, shift=code) for code, gamma2 in _GAMMA2S],
        "compress": [on_lanes("compress", d, _KEM_Q, out_bits=d) for d in _WIDTHS],
        "decompress": [on_lanes("decompress", d, 2**d, in_bits=d) for d in _WIDTHS],
    }


def _run(command: Sequence[str], folder: Path, allowed: Sequence[int] = (0,)) -> subprocess.CompletedProcess[str]:
    try:
        result = subprocess.run(
            command, cwd=folder, capture_output=True, text=True, timeout=_LIMIT_SECONDS, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ProofError(f"cannot run {command[0]}: {error}") from None
    if result.returncode not in allowed:
        raise ProofError(f"{command[0]} exited with {result.returncode}: {result.stderr.strip()}")
    return result


class Harness:
    """One program that holds the shipped modules and copies with the controls' faults. It is built in `folder`."""

    def __init__(self, build: str, folder: Path) -> None:
        self._folder = folder
        lanes = lanes_module(build)
        models = {
            "ShippedLanes": verilog(lanes),
            "FaultyLanes": verilog(lanes, *lane_faults(build).values()),
            "ShippedButterfly": verilog(BUTTERFLY),
            "FaultyButterfly": verilog(BUTTERFLY, KEM_PRODUCT_FAULT),
        }
        translate = ["verilator", "--cc", "--Mdir", ".", "--no-timing", "-O3", "-Wno-fatal", "-DBSV_NO_INITIAL_BLOCKS"]
        for name, text in models.items():
            (folder / f"{name}.v").write_text(text, encoding="utf-8")
            _run([*translate, "--x-initial", "unique", "--prefix", name, f"{name}.v"], folder)
        runtime = Path(_run(["verilator", "--getenv", "VERILATOR_ROOT"], folder).stdout.strip(), "include")
        # Verilator's headers cost more than its models, so all that has to be fast is compiled as one file.
        units = {
            "-O1": [*sorted(folder.glob("*.cpp")), Path(__file__).with_name("exhaust.cpp")],
            "-O0": [runtime / "verilated.cpp", runtime / "verilated_threads.cpp"],
        }
        compiler = ["g++", "-std=c++17", "-I.", f"-I{runtime}", f"-I{runtime}/vltstd", f"-DLANES={lane_count(build)}"]
        for level, sources in units.items():
            (folder / f"unit{level}.cc").write_text("".join(f'#include "{path}"\n' for path in sources), "utf-8")
            _run([*compiler, level, "-c", f"unit{level}.cc"], folder)
        _run(["g++", "-pthread", "-o", "exhaust", *(f"unit{level}.o" for level in units)], folder)

    def decide(self, function: str, settings: Sequence[Case], faulty: bool = False) -> tuple[Verdict, str]:
        """The verdict, with a counterexample if there is one."""
        for case in settings:
            words = [str(case.instruction >> shift & 0xFFFF_FFFF) for shift in (0, 32, 64)]
            command = ["./exhaust", "faulty" if faulty else "shipped", function, str(case.parameter), *words]
            result = _run(command, self._folder, (0, _STATUS_REFUTED))
            if result.returncode == _STATUS_REFUTED:
                return Verdict.REFUTED, result.stdout.strip()
            if int(result.stdout) != case.results:
                return Verdict.UNDECIDED, f"it checked {result.stdout.strip()} results of {case.results}"
        return Verdict.PROVED if settings else Verdict.VACUOUS, ""
