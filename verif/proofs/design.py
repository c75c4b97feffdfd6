"""The Verilog under proof, and the faults that show that a proof can fail."""

import re
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Self

from bsv.generate.configuration import module_name
from sabrium_compiler import Target
from sabrium_compiler.isa._description import RING_BITS, Modulus
from sabrium_compiler.isa._tables import OPERATIONS, RINGS

GENERATED = Path(__file__).resolve().parents[2] / "bsv/generated"
DSP_BITS, FIELD_BITS = 17, 24

_SIMULATION_ONLY = re.compile(r"// synopsys translate_off\n.*?// synopsys translate_on\n", re.DOTALL)


class ProofError(Exception):
    """A proof could not be set up, so it has no verdict."""


class Verdict(Enum):
    PROVED = "proved"
    REFUTED = "refuted"
    VACUOUS = "vacuous"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Design:
    """The two modules of a build, and what sizes them."""

    butterfly: str
    lanes: str
    lane_count: int
    moduli: tuple[Modulus, ...]  # the greatest first, since the controls' faults need it
    has_rings: bool

    @classmethod
    def of(cls, build: Target | str) -> Self:
        target = Target.named(build)
        butterfly, lanes = (
            module_name(each, target) for each in ("mkButterfly${_moduli}", "mkLanes${_lanes}${_moduli}${_features}")
        )
        moduli = tuple(sorted(target._moduli, key=lambda modulus: -modulus.q))
        return cls(butterfly, lanes, target.lanes, moduli, RINGS in target.features)

    @property
    def greatest_q(self) -> int:
        return self.moduli[0].q

    @property
    def bits(self) -> int:
        """Of a coefficient."""
        return RING_BITS if self.has_rings else self.greatest_q.bit_length()

    @property
    def whole_bits(self) -> int:
        """Those of a field, or of the lanes' constant, that can count."""
        return RING_BITS if self.has_rings else RING_BITS - 1

    @property
    def multiplier_latency(self) -> int:
        return 7 if self.has_rings else 4

    @property
    def booth_bits(self) -> int:
        """Those of a factor that the DSP block cannot take."""
        return self.bits - DSP_BITS

    @property
    def signed_booth_bits(self) -> int:
        """Those bits as a signed number. With rings they are positive."""
        return self.booth_bits + self.has_rings

    @property
    def high_bits(self) -> int:
        """Of the DSP block's partial product."""
        return self.bits + DSP_BITS

    @property
    def low_bits(self) -> int:
        """Of the Booth rows' partial product. A row takes two bits of the factor."""
        return self.bits + self.booth_bits + self.booth_bits % 2

    def moduli_of(self, mnemonic: str) -> list[Modulus]:
        """Those under which an instruction is legal."""
        return [modulus for modulus in self.moduli if modulus.name in OPERATIONS[mnemonic].under]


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


def verilog(module: str, *faults: Fault) -> str:
    """As synthesis reads it."""
    text = _SIMULATION_ONLY.sub("", (GENERATED / f"{module}.v").read_text(encoding="utf-8"))
    for fault in faults:
        text = fault.planted_in(text)
    return text
