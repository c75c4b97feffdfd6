"""Proof by trying every input, on Verilator. It shares neither a tool nor a definition with the proofs by z3."""

import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sabrium_compiler.isa import ENUMS
from sabrium_compiler.isa._description import Modulus

from . import configuration
from .controls import butterfly_faults, lane_faults
from .design import Design, ProofError, Verdict, verilog
from .divisor import port_of

NARROWER_STATEMENTS = {
    "round": "rounds the centred X from 13 bits to 10, as Saber does",
    "sign-extension": "v is f in two's complement, at widths up to 13",
}

_Q, _KEM_Q = 8380417, 3329
_GAMMA2S = list(enumerate(((_Q - 1) // 88, (_Q - 1) // 32)))
_WIDTHS = range(1, 12)
_PORT_WORDS = 5
_STATUS_REFUTED = 3
_LIMIT_SECONDS = 600


@dataclass(frozen=True)
class Case:
    """One setting of a function: its modulus, a parameter, the port that sets it, and the number of results."""

    q: int
    parameter: int
    port: int
    results: int


def cases(design: Design) -> dict[str, list[Case]]:
    def on_lanes(mnemonic: str, modulus: Modulus, parameter: int, inputs: int, **fields: int) -> Case:
        word = configuration.packed(design, mnemonic, modulus, combine=ENUMS["Combine"].index("single"), **fields)
        return Case(modulus.q, parameter, word, inputs * design.lane_count)

    [dilithium], [kem] = design.moduli_of("decompose"), design.moduli_of("compress")
    return {
        "reduction-3329": [Case(_KEM_Q, 0, port_of(_KEM_Q) if design.has_rings else kem.code, _KEM_Q**2)],
        "round": [on_lanes("round", each, 0, each.q, shift=13, out_bits=10, constant=4) for each in design.moduli],
        "sign-extension": [
            on_lanes("unpack.signed", each, bits, 2**bits, in_bits=bits)
            for each in design.moduli
            for bits in configuration.legal("unpack.signed", each, "IN_BITS")[:13]
        ],
        "power2round": [on_lanes("power2round", dilithium, 0, _Q)],
        "decompose": [on_lanes("decompose", dilithium, gamma2, _Q, shift=code) for code, gamma2 in _GAMMA2S],
        "usehint": [on_lanes("usehint", dilithium, gamma2, 2 * _Q, shift=code) for code, gamma2 in _GAMMA2S],
        "compress": [on_lanes("compress", kem, d, _KEM_Q, out_bits=d) for d in _WIDTHS],
        "decompress": [on_lanes("decompress", kem, d, 2**d, in_bits=d) for d in _WIDTHS],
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

    def __init__(self, design: Design, folder: Path) -> None:
        self._folder = folder
        faults = [fault for name, fault in lane_faults(design).items() if name in cases(design)]
        models = {
            "ShippedLanes": verilog(design.lanes),
            "FaultyLanes": verilog(design.lanes, *faults),
            "ShippedButterfly": verilog(design.butterfly),
            "FaultyButterfly": verilog(design.butterfly, butterfly_faults(design)["reduction-3329"]),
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
        sizes = [f"-DLANES={design.lane_count}", f"-DCOEFFICIENT_BITS={design.bits}"]
        sizes += [f"-DPORT_WORDS={_PORT_WORDS}", f"-DMULTIPLIER_LATENCY={design.multiplier_latency}"]
        compiler = ["g++", "-std=c++17", "-I.", f"-I{runtime}", f"-I{runtime}/vltstd", *sizes]
        for level, sources in units.items():
            (folder / f"unit{level}.cc").write_text("".join(f'#include "{path}"\n' for path in sources), "utf-8")
            _run([*compiler, level, "-c", f"unit{level}.cc"], folder)
        _run(["g++", "-pthread", "-o", "exhaust", *(f"unit{level}.o" for level in units)], folder)

    def decide(self, function: str, settings: Sequence[Case], faulty: bool = False) -> tuple[Verdict, str]:
        """The verdict, with a counterexample if there is one."""
        for case in settings:
            words = [str(case.port >> shift & 0xFFFF_FFFF) for shift in range(0, 32 * _PORT_WORDS, 32)]
            command = ["./exhaust", "faulty" if faulty else "shipped", function, str(case.q), str(case.parameter)]
            result = _run([*command, *words], self._folder, (0, _STATUS_REFUTED))
            if result.returncode == _STATUS_REFUTED:
                return Verdict.REFUTED, result.stdout.strip()
            if int(result.stdout) != case.results:
                return Verdict.UNDECIDED, f"it checked {result.stdout.strip()} results of {case.results}"
        return Verdict.PROVED if settings else Verdict.VACUOUS, ""
