"""The Verilog under proof, and the faults that show that a proof can fail."""

import re
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from bsv.generate.configuration import module_name
from sabrium_compiler import Target

GENERATED = Path(__file__).resolve().parents[2] / "bsv/generated"
BUTTERFLY = "mkButterfly_q23"


class ProofError(Exception):
    """A proof could not be set up, so it has no verdict."""


class Verdict(Enum):
    PROVED = "proved"
    REFUTED = "refuted"
    VACUOUS = "vacuous"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Fault:
    """Flips one bit on its way into a register, only while `signal` has one value."""

    register: str
    bit: int
    signal: str
    value: int

    def planted_in(self, text: str) -> str:
        assignment = rf"`BSV_ASSIGNMENT_DELAY\s+{self.register}\$D_IN"
        faulty, count = re.subn(assignment, rf"\g<0> ^ (({self.signal} == 64'd{self.value}) << {self.bit})", text)
        if count != 1:
            raise ProofError(f"cannot plant a fault: the Verilog assigns {self.register} {count} times")
        return faulty


KEM_PRODUCT_FAULT = Fault("multiplier_firstFold", 0, "multiplier_highProduct", 3328)


def verilog(module: str, *faults: Fault) -> str:
    text = (GENERATED / f"{module}.v").read_text(encoding="utf-8")
    for fault in faults:
        text = fault.planted_in(text)
    return text


def lanes_module(build: str) -> str:
    return module_name("mkLanes${_lanes}${_moduli}", Target.named(build))


def lane_count(build: str) -> int:
    return len(set(re.findall(r"// register results_\d+\n", verilog(lanes_module(build)))))


def lane_faults(build: str) -> dict[str, Fault]:
    """For each function of the lanes, a fault that spoils one input of the last lane."""
    last = lane_count(build) - 1
    x, prepared, minuend_bit_0 = f"xs_{last}", f"prepared_{last}", 23
    gamma2 = (8380417 - 1) // 88
    return {
        "operand": Fault(x, 0, f"putOperands_a[{23 * last}+:23]", 3328),
        "power2round": Fault(prepared, minuend_bit_0, x, 4096),
        "decompose": Fault(prepared, minuend_bit_0, x, 8380417 - 1),
        "makehint": Fault(prepared, minuend_bit_0, x, gamma2),
        "usehint": Fault(prepared, minuend_bit_0, x, 2 * gamma2),
        "compress": Fault(prepared, minuend_bit_0 + 11, x, 832),
        "decompress": Fault(prepared, minuend_bit_0, f"putFields_fields[{24 * last}+:24]", 2047),
    }
