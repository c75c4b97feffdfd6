"""Seeded random assembly programs, dense in dependences of every kind, that always end."""

import random
from collections.abc import Callable, Sequence

from sabrium_compiler.isa import MACHINE, MODULI
from sabrium_compiler.isa._description import Access, Control, Engine
from sabrium_compiler.isa._tables import BASE

from .moduli import Modulus, as_ring, directive
from .shapes import FIELD_BITS, LARGEST_BOUND, Extent, even_odds
from .statements import Places, Statements

INPUT_BYTES = 1024
Q, KEM_Q = MODULI["dilithium"], MODULI["kem"]
AREAS = ("given", "kept", "scratch")
CROWDED_SLOTS = [slot for slot in range(MACHINE.slots) if slot % MACHINE.banks < 3]

_FLAGS = ("f0", "f1", "f2")
_TEMPORARIES = 3


class RandomSource:
    """With `names` near 64 it also fills the slots. Temporaries are always written just before they are read.

    Each name keeps one of the `moduli`. Under `.literal`, up to 21 names crowd into three banks.
    """

    SCALARS: tuple[str, ...] = ("nonce",)
    ENGINE_WEIGHTS = (15, 4, 1)
    SLOTS = MACHINE.slots
    WIDEST_FIELD = FIELD_BITS
    PACKING = "pack"

    def __init__(
        self,
        seed: int | str,
        names: int,
        moduli: Sequence[int] = (Q,),
        length: int = 12,
        features: frozenset[str] = BASE,
    ) -> None:
        self._random = random.Random(seed)
        self._length = length
        self._labels = 0
        wanted = names + _TEMPORARIES
        crowded = [slot for slot in CROWDED_SLOTS if slot < self.SLOTS]
        slots = self._random.sample(crowded if wanted <= len(crowded) else range(self.SLOTS), wanted)
        chosen = [f"p[{slot}]" for slot in slots]
        self._fixed, kept = moduli, chosen[_TEMPORARIES:]
        self._temporaries: dict[Modulus, list[str]] = dict.fromkeys(moduli, chosen[:_TEMPORARIES])
        self._names: dict[Modulus, list[str]] = {q: kept[index :: len(moduli)] for index, q in enumerate(moduli)}
        self._statements = Statements(self._random, Places(self._names, _FLAGS, self.SCALARS, self._ranges, features))

    def text(self) -> str:
        steer = self._statements.steer
        lines = [*self._opening(), *self._block(self._length, ("outer", "inner"), ("first", "second"))]
        lines += ["begin sha3_256", *self._shown(), "finish", "squeeze digest", steer(Control.HALTS)]
        lines += ["first:", *self._block(2, (), ("second",)), steer(Control.RETURNS)]
        lines += ["second:", *self._block(1, (), ()), steer(Control.RETURNS)]
        return "\n".join(lines)

    def _opening(self) -> list[str]:
        lines = [
            ".domains off",
            f".input given: {INPUT_BYTES}",
            f".output kept: {INPUT_BYTES}",
            ".output digest: 32",
            f".buffer scratch: {INPUT_BYTES}",
            f".poly p[{self.SLOTS}]",
            f".flag {', '.join(_FLAGS)}, fatal",
            f".scalar {', '.join(self.SCALARS)}, inner, outer",
            *("copy kept, given", "hash shake128, given[:8]", "squeeze scratch"),
        ]
        for q in self._fixed:
            names, bits = self._names[q], min(q.bit_length(), self.WIDEST_FIELD)
            lines.append(f".modulus {q}")
            lines += [f"unpack.signed {n}, scratch[{8 * (i % 36)}:][:{32 * bits}], {bits}" for i, n in enumerate(names)]
        return lines

    def _shown(self) -> list[str]:
        """The digest leaves out some names, and often the scratch bytes, so that some writes are dead."""
        lines = ["absorb scratch"] if self._random.random() < 0.5 else []
        for q in self._fixed:
            names, bits = self._names[q], min(q.bit_length(), self.WIDEST_FIELD)
            shown = self._random.sample(names, min(len(names), 4 // len(self._fixed)))
            lines.append(f".modulus {q}")
            lines += [f"add {shown[0]}, {shown[0]}, {name}" for name in names if len(names) > 32]
            for name in shown:
                lines += [f"{self.PACKING} scratch[:{32 * bits}], {name}, {bits}", f"absorb scratch[:{32 * bits}]"]
        return lines

    def _block(self, length: int, counters: Sequence[str], callees: Sequence[str]) -> list[str]:
        pick, steer = self._random.choice, self._statements.steer
        lines: list[str] = []
        for _ in range(length):
            self._labels += 1
            label, kind, flag = f"L{self._labels}", self._random.random(), pick(_FLAGS)
            if kind < 0.1 and length > 1:
                lines += [*self._test(flag, even_odds), steer(Control.BRANCHES, FLAG=flag, LABEL=label)]
                lines += self._block(length // 3, counters, callees)
                if self._random.random() < 0.5:
                    lines += [steer(Control.JUMPS, LABEL=f"{label}_end"), f"{label}:", *self._work(), f"{label}_end:"]
                else:
                    lines.append(f"{label}:")
            elif kind < 0.2 and counters:
                lines += self._retry_loop(label, flag, counters, callees)
            elif kind < 0.27 and callees:
                lines.append(steer(Control.CALLS, LABEL=pick(callees)))
            elif kind < 0.3:
                lines += [*self._test("fatal", _long_odds), steer(Control.REFUSES, FLAG="fatal", REASON=f'"{label}"')]
            else:
                lines += self._work() + self._work() + self._work(Engine.ARITHMETIC)
        return lines

    def _retry_loop(self, label: str, flag: str, counters: Sequence[str], callees: Sequence[str]) -> list[str]:
        """Signing's shape: each failed check abandons the rest of an attempt."""
        lines = [f"set {counters[0]}, 3", f"{label}:", "attempt", f"clear {flag}"]
        for _ in range(2):
            lines += [*self._block(1, counters[1:], callees), *self._test(flag, even_odds)]
            lines.append(f"branch.set {flag}, {label}_next")
        again = self._statements.steer(Control.LOOPS, SCALAR=counters[0], LABEL=label)
        return [*lines, *self._work(), f"{label}_next:", again]

    def _any_modulus(self, among: Sequence[Modulus] = ()) -> str:
        self._statements.modulus = self._random.choice(among or list(self._names))
        return directive(self._statements.modulus)

    def _test(self, flag: str, bound: Callable[[int], int]) -> list[str]:
        # Under a narrower or a wider modulus, nearly every polynomial fails any bound.
        modulus = self._any_modulus([m for m in self._names if KEM_Q // 2 <= as_ring(m).q // 2 <= LARGEST_BOUND])
        first, second = self._random.choices(self._names[self._statements.modulus], k=2)
        source = self._random.choice([first, f"{first} + {second}", f"{first} - {second}"])
        return [modulus, f"check {source}, below={bound(as_ring(self._statements.modulus).q)}, flag={flag}"]

    def _ranges(self, wanted: Sequence[Extent]) -> list[str]:
        """Ranges in different buffers."""
        ranges = []
        for area, (size, alignment) in zip(self._random.sample(AREAS, len(wanted)), wanted, strict=True):
            start = self._random.randrange(0, min(200, INPUT_BYTES - size), alignment)
            ranges.append(f"{area}[{start}:{start + size}]")
        return ranges

    def _work(self, engine: Engine | None = None) -> list[str]:
        modulus, statements = self._any_modulus(), self._statements
        (any_engine,) = self._random.choices([Engine.STREAM, Engine.ARITHMETIC, Engine.CONTROL], self.ENGINE_WEIGHTS)
        operation = statements.any_operation(engine or any_engine)
        stays = operation.format.engine is Engine.ARITHMETIC and self._random.random() < 0.8
        if stays or operation.accesses.get("D") is not Access.WRITES:
            return [modulus, *statements.lines(operation)]
        # The result may be small. It goes by way of a temporary, so that the names stay close to uniform.
        d, a = self._random.choices(self._names[statements.modulus], k=2)
        t = self._random.choice(self._temporaries[statements.modulus])
        stand_ins = {operand.name: a for operand in operation.operands if operand.default}
        fold = self._random.choice([f"sub {d}, {a}, {t}", f"add {d}, {t}, {a}", f"move {d}, {a} - {t}"])
        return [modulus, *statements.lines(operation, D=t, **stand_ins), fold]


def _long_odds(q: int) -> int:
    return q // 2 - q // 40_000
