"""A Verilog module as z3 terms, which can be stepped a clock cycle at a time. Yosys does the translation."""

import re
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import z3  # type: ignore[import, unused-ignore]

from vivado.yosys import Yosys

from .design import ProofError

Term = Any  # z3 has no annotations

# Whatever the Verilog leaves undefined becomes a free input, so no proof can lean on it.
_SCRIPT = "read_verilog -DBSV_NO_INITIAL_BLOCKS design.v; proc -norom; opt_clean; setundef -undriven -anyseq"


def _smt(yosys: Yosys, verilog: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "design.v").write_text(verilog, encoding="utf-8")
        command = [yosys.program, "-q", "-p", f"{_SCRIPT}; write_smt2 design.smt2"]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            raise ProofError(f"Yosys failed: {result.stderr.strip()}")
        return Path(folder, "design.smt2").read_text(encoding="utf-8")


class Circuit:
    """The next value of each register and the value of each output, as terms over the registers and the inputs."""

    def __init__(self, yosys: Yosys, module: str, verilog: str) -> None:
        smt = _smt(yosys, verilog)
        declared = re.findall(rf"^\(declare-fun (\|{module}#\d+\|) .*?; \\?(\S+)", smt, re.MULTILINE)
        outputs = re.findall(r"^; yosys-smt2-output (\S+)", smt, re.MULTILINE)
        updates = re.findall(r"^  \(= (.+) \((\S+) next_state\)\)", smt, re.MULTILINE)
        names = {symbol: symbol if name.startswith("$") else name for symbol, name in declared}

        def parsed(texts: Mapping[str, str]) -> dict[str, Term]:
            # z3's parser hands back only assertions, so each term is wrapped in one.
            wrapped = "".join(f"(assert (= {text} {text}))" for text in texts.values())
            assertions = z3.parse_smt2_string(f"{smt}(declare-const state |{module}_s|){wrapped}")
            return {name: assertion.arg(0) for name, assertion in zip(texts, assertions, strict=True)}

        self.variables = parsed({name: f"({symbol} state)" for symbol, name in names.items()})
        self.outputs = parsed({name: f"(|{module}_n {name}| state)" for name in outputs})
        self.updates = parsed({names[symbol]: text for text, symbol in updates})

    def any_state(self) -> "State":
        return State(self, {name: z3.FreshConst(self.variables[name].sort(), name) for name in self.updates})


@dataclass(frozen=True)
class State:
    """What the registers hold between two clock edges."""

    circuit: Circuit
    registers: Mapping[str, Term]

    def __getitem__(self, name: str) -> Term:
        """A register or an output. One-bit outputs are Booleans."""
        if name in self.registers:
            return self.registers[name]
        if name not in self.circuit.outputs:
            raise ProofError(f"the Verilog has no register or output {name}")
        return z3.substitute(self.circuit.outputs[name], self._bindings({}))

    def step(self, **inputs: Term) -> Self:
        """The state after a clock edge. Inputs that are not given may be anything."""
        bindings = self._bindings(inputs)
        return self.cut(**{name: z3.substitute(term, bindings) for name, term in self.circuit.updates.items()})

    def cut(self, **registers: Term) -> Self:
        """The same state with other terms in some registers, about which another lemma has to speak."""
        if unknown := registers.keys() - self.registers.keys():
            raise ProofError(f"the Verilog has no register {', '.join(sorted(unknown))}")
        return type(self)(self.circuit, {**self.registers, **registers})

    def _bindings(self, inputs: Mapping[str, Term]) -> list[tuple[Term, Term]]:
        if unknown := inputs.keys() - (self.circuit.variables.keys() - self.registers.keys()):
            raise ProofError(f"the Verilog has no input {', '.join(sorted(unknown))}")
        known = {**self.registers, **inputs}
        return [
            (variable, _cast(known[name], variable) if name in known else z3.FreshConst(variable.sort(), name))
            for name, variable in self.circuit.variables.items()
        ]


def _cast(value: Term, like: Term) -> Term:
    """Yosys makes a Boolean of every port of one bit."""
    return like.sort().cast(value == 1 if z3.is_bool(like) and isinstance(value, int) else value)


def unsigned(term: Term, bits: int) -> Term:
    return z3.ZeroExt(bits - term.size(), term)


def signed(term: Term, bits: int) -> Term:
    return z3.SignExt(bits - term.size(), term)


def shifted(term: Term, places: int, bits: int) -> Term:
    """An unsigned term times a power of two."""
    return unsigned(z3.Concat(term, z3.BitVecVal(0, places)) if places else term, bits)
