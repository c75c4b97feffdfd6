"""A circuit of AND gates and flip-flops, run on many cases at once and with unknown values."""

import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from vivado.yosys import find_yosys

from .design import MultiplierError

# The cases in which a signal is surely 0, and those in which it is surely 1: one bit of each number for each case.
Signal = tuple[int, int]
UNKNOWN: Signal = (0, 0)

_SCRIPT = "read_verilog top.v; proc; techmap; dffunmap; aigmap; opt_clean; write_aiger -ascii -symbols top.aag"


def _and_inverter_graph(verilog: str) -> str:
    """Nothing is optimised, so that no unknown value is given a convenient one."""
    with tempfile.TemporaryDirectory(prefix="sabrium-multiplier-") as folder:
        Path(folder, "top.v").write_text(verilog, encoding="utf-8")
        command = [find_yosys().program, "-q", "-p", _SCRIPT]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if run.returncode != 0:
            raise MultiplierError(f"Yosys failed:\n{run.stderr or run.stdout}")
        return Path(folder, "top.aag").read_text(encoding="utf-8")


class Circuit:
    """In the AIGER format, literal 2v is variable v, 2v + 1 is its inverse, and a gate follows those that it reads."""

    def __init__(self, verilog: str, cases: int) -> None:
        self.every = 2**cases - 1
        lines = iter(_and_inverter_graph(verilog).splitlines())
        self._variables, *counts = map(int, next(lines).split()[1:6])
        inputs, self._flip_flops, outputs, self._gates = (
            [tuple(map(int, next(lines).split())) for _ in range(count)] for count in counts
        )
        self._inputs: dict[str, int] = {}
        self._outputs: dict[str, int] = {}
        for symbol, _, name in (line.partition(" ") for line in lines):
            if symbol[0] in "io":
                ports, literals = (self._inputs, inputs) if symbol[0] == "i" else (self._outputs, outputs)
                ports[name] = literals[int(symbol[1:])][0]

    def known(self, ones: int) -> Signal:
        return self.every ^ ones, ones

    def power_up(self) -> list[Signal]:
        return [UNKNOWN] * len(self._flip_flops)

    def cycle(self, state: list[Signal], inputs: Mapping[str, Signal]) -> tuple[list[Signal], dict[str, Signal]]:
        """The next state, and the outputs before the clock's edge. An input that is not given is unknown."""
        ones = [0, self.every] + [0] * (2 * self._variables)  # where each literal is surely 1
        for name, signal in inputs.items():
            ones[self._inputs[name] + 1], ones[self._inputs[name]] = signal
        for flip_flop, signal in zip(self._flip_flops, state, strict=True):
            ones[flip_flop[0] + 1], ones[flip_flop[0]] = signal
        for gate, x, y in self._gates:
            ones[gate], ones[gate + 1] = ones[x] & ones[y], ones[x ^ 1] | ones[y ^ 1]
        following = [(ones[flip_flop[1] ^ 1], ones[flip_flop[1]]) for flip_flop in self._flip_flops]
        return following, {name: (ones[literal ^ 1], ones[literal]) for name, literal in self._outputs.items()}
