"""Prove a narrow multiplier right, by running its gates on every pair of operands at once.

A flip-flop is unknown unless it is the same whenever the multiplier is idle, and so are the operands outside the cycle
of a start. So the result holds after any power-up, any earlier products and any wait.
"""

import re

from .check import patience
from .circuit import UNKNOWN, Circuit, Signal
from .design import Design, MultiplierError

WIDEST_PROVED = 8


class Refuted(MultiplierError):
    """Names a pair of operands for which the multiplier is not surely right."""

    def __init__(self, design: Design, cases: int, complaint: str) -> None:
        a, b = self.pair = divmod((cases & -cases).bit_length() - 1, 2**design.width)
        super().__init__(f"{design.name} is wrong: for {a:#x} times {b:#x}, {complaint}")


class _Proof:
    def __init__(self, design: Design, verilog: str) -> None:
        pairs = [divmod(case, 2**design.width) for case in range(4**design.width)]
        self.design, self.circuit = design, Circuit(verilog, len(pairs))
        self.no, self.yes = self.circuit.known(0), self.circuit.known(self.circuit.every)
        self.waiting = {"RST_N": self.yes, "EN_start": self.no}
        self.starting = {"RST_N": self.yes, "EN_start": self.yes}
        self.starting |= self._port("start_a", design.width, [a for a, _ in pairs])
        self.starting |= self._port("start_b", design.width, [b for _, b in pairs])
        self.finished = {"RDY_start": self.yes, "RDY_product": self.yes}
        self.finished |= self._port("product", 2 * design.width, [design.product(a, b) for a, b in pairs])

    def _port(self, name: str, width: int, values: list[int]) -> dict[str, Signal]:
        text = "".join(f"{value:0{width}b}" for value in reversed(values))
        names = [f"{name}[{bit}]" for bit in reversed(range(width))] if width > 1 else [name]
        return {name: self.circuit.known(int(text[column::width], 2)) for column, name in enumerate(names)}

    def _require(self, outputs: dict[str, Signal], wanted: dict[str, Signal], when: str) -> None:
        for name, (zeros, ones) in wanted.items():
            if cases := zeros & ~outputs[name][0] | ones & ~outputs[name][1]:
                raise Refuted(self.design, cases, f"{name} is wrong or unknown {when}")

    def _rest(self, state: list[Signal], wanted: dict[str, Signal], when: str) -> list[Signal]:
        """What is known of the state after a wait of any length, all through which the outputs are as wanted."""
        while True:
            following, outputs = self.circuit.cycle(state, self.waiting)
            self._require(outputs, wanted, when)
            either = [(x[0] & y[0], x[1] & y[1]) for x, y in zip(state, following, strict=True)]
            if either == state:
                return state
            state = either

    def _multiply(self, state: list[Signal]) -> tuple[list[Signal], int]:
        state, _ = self.circuit.cycle(state, self.starting)
        for cycles in range(1, patience(self.design)):
            following, outputs = self.circuit.cycle(state, self.waiting)
            if outputs["RDY_product"] == self.yes:
                return self._rest(state, self.finished, "at the end"), cycles
            self._require(outputs, {"RDY_start": self.no, "RDY_product": self.no}, f"in cycle {cycles}")
            state = following
        raise Refuted(self.design, 1, f"there is no product in {patience(self.design)} cycles")

    def cycles(self) -> int:
        state, _ = self.circuit.cycle(self.circuit.power_up(), {"RST_N": self.no})
        state = self._rest(state, {"RDY_start": self.yes, "RDY_product": self.no}, "after a reset")
        idle = [signal if signal in (self.no, self.yes) else UNKNOWN for signal in state]
        while True:
            state, cycles = self._multiply(idle)
            always = [before if before == after else UNKNOWN for before, after in zip(idle, state, strict=True)]
            if always == idle:
                return cycles
            idle = always


def _with_fault(design: Design, verilog: str, a: int, b: int) -> str:
    """For this one pair, the register of a takes a wrong top bit."""
    spoilt = rf"\1 ^ ((start_a == {a} && start_b == {b}) << {design.width - 1})"
    faulty, count = re.subn(r"(multiplicand\$D_IN = start_a)", spoilt, verilog)
    if count != 1:
        raise MultiplierError(f"{design.name} has no register `multiplicand` to plant a fault in")
    return faulty


def prove(design: Design, verilog: str) -> int:
    """The cycles that every product takes. The proof must also find a fault planted for one pair."""
    if design.width > WIDEST_PROVED:
        raise MultiplierError(f"only widths up to {WIDEST_PROVED} bits can be proved")
    cycles = _Proof(design, verilog).cycles()
    pair = 2**design.width // 3, 2**design.width - 1
    try:
        _Proof(design, _with_fault(design, verilog, *pair)).cycles()
    except Refuted as refuted:
        if refuted.pair == pair:
            return cycles
    raise MultiplierError(f"the proof of {design.name} did not find the fault planted for {pair}")
