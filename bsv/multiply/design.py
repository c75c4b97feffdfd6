"""A choice of multiplier: what can be built, what it is called, and what it must compute."""

import math
from dataclasses import dataclass

from sabrium_compiler import Error

# The limbs that each kind splits an operand into.
KINDS = {"schoolbook": 1, "booth": 1, "karatsuba": 2, "toom3": 3, "toom4": 4}

# Past these, compiling or checking takes too long to be of use.
WIDEST, MOST_STAGES, WIDEST_WORD, MOST_DIGITS_TO_SPLIT = 4096, 64, 64, 32

_TOP = """\
import WideMultiplier :: *;

(* synthesize *)
module {name}(WideMultiplier#({width}));
   MultiplierDesign#({stages}, {digit}, {word}) choice = MultiplierDesign {{kind: {kind}, algebra: {algebra}}};
   (* hide *)
   let _multiplier <- mkWideMultiplier(choice);
   return _multiplier;
endmodule
"""


class MultiplierError(Error):
    """A multiplier cannot be built, or is wrong."""


@dataclass(frozen=True)
class Design:
    kind: str
    width: int
    polynomials: bool = False
    stages: int = 1
    digit: int | None = None
    word: int | None = None

    def __post_init__(self) -> None:
        if reason := self._obstacle():
            raise MultiplierError(reason)

    def _obstacle(self) -> str | None:
        if self.kind not in KINDS:
            return f"there is no kind {self.kind!r}; choose from {', '.join(KINDS)}"
        if not 1 <= self.width <= WIDEST:
            return f"the width must be from 1 to {WIDEST} bits, not {self.width}"
        if self.kind == "booth" and self.polynomials:
            return "booth multiplies only integers: its digits rely on carries, and binary polynomials have none"
        if not 1 <= self.stages <= MOST_STAGES:
            return f"there must be from 1 to {MOST_STAGES} stages, not {self.stages}"
        if self.digit is not None and not 1 <= self.digit <= self.width:
            return f"a digit must have from 1 to {self.width} bits, the width, not {self.digit}"
        if self.ways > 1:
            return self._obstacle_to_splitting()
        if self.word is not None:
            return f"{self.kind} does not split its operands, so it has no word; did you mean a digit?"
        if self.stages > self.width:
            return f"an adder of {self.width} bits cannot be cut into {self.stages} stages"
        return None

    def _obstacle_to_splitting(self) -> str | None:
        if self.digit_bits < self.ways:
            what = "a digit" if self.digit else "an operand"
            return f"{self.kind} splits {what} into {self.ways} limbs, so it needs at least {self.ways} bits"
        if self.digit_bits < (least := math.ceil(self.width / MOST_DIGITS_TO_SPLIT)):
            return (
                f"{self.kind} multiplies every digit by every digit, so an operand may have at most "
                f"{MOST_DIGITS_TO_SPLIT}: choose a digit of at least {least} bits"
            )
        if self.stages > self.limb:
            return f"the adder of a limb of {self.limb} bits cannot be cut into {self.stages} stages"
        if self.word is not None and not 1 <= self.word <= (most := min(self.limb, WIDEST_WORD)):
            return f"with limbs of {self.limb} bits, a word must have from 1 to {most} bits, not {self.word}"
        return None

    @property
    def ways(self) -> int:
        return KINDS[self.kind]

    @property
    def digit_bits(self) -> int:
        return self.digit or self.width

    @property
    def limb(self) -> int:
        """The bits of a limb: of a digit's, if there are digits."""
        return math.ceil(self.digit_bits / self.ways)

    @property
    def word_bits(self) -> int:
        """A longer word costs a fixed area and saves a share of the time, so the best grows as a square root."""
        return self.word or min(self.limb, WIDEST_WORD, math.ceil(2 * math.sqrt(self.limb) / self.ways))

    @property
    def name(self) -> str:
        options = {"polynomials": self.polynomials, f"stages{self.stages}": self.stages > 1}
        options |= {f"digit{self.digit}": bool(self.digit), f"word{self.word}": bool(self.word)}
        return "_".join([self.kind, str(self.width), *(option for option, chosen in options.items() if chosen)])

    def top(self) -> str:
        """The BSV that makes a module of this name."""
        sizes = {"width": self.width, "stages": self.stages, "digit": self.digit_bits, "word": self.word_bits}
        algebra = "Polynomials" if self.polynomials else "Integers"
        return _TOP.format(name=self.name, kind=self.kind.capitalize(), algebra=algebra, **sizes)

    def product(self, a: int, b: int) -> int:
        if not self.polynomials:
            return a * b
        total = 0
        for shift in range(b.bit_length()):
            total ^= (a << shift) * (b >> shift & 1)
        return total
