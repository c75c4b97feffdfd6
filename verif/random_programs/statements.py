"""Random statements, drawn from the description of the instruction set, so that a new instruction joins by itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from sabrium_compiler.isa import ENUMS, MACHINE
from sabrium_compiler.isa._description import Access, Control, Engine, Operand, Operation
from sabrium_compiler.isa._tables import BASE, MODULI_BY_CODE, OPERATIONS

FIELD_BITS = 23
LARGEST_BOUND = (1 << FIELD_BITS) - 1

_BYTES_PER_BIT = MACHINE.coefficients // 8
_IN_MEMORY = ("bytes", "words", "input")
_ENDLESS_FUNCTIONS = [name for name in ENUMS["HashFunction"] if "shake" in name]
_MODULUS_NAMES = {modulus.q: modulus.name for modulus in MODULI_BY_CODE}


@dataclass(frozen=True)
class Places:
    """What statements may name. `ranges` is given lengths and alignments, and returns bytes that do not overlap."""

    polynomials: Mapping[int, Sequence[str]]  # by modulus
    flags: Sequence[str]
    scalar: str
    ranges: Callable[[Sequence[tuple[int, int]]], list[str]]
    features: frozenset[str] = BASE


def even_odds(q: int) -> int:
    """About half of all uniform polynomials have a coefficient this large, if a bound can be so large."""
    return min(q // 2 - q // 750, LARGEST_BOUND)


class Statements:
    """Each list of lines is legal by itself, so a branch may skip it and a loop may repeat it.

    They are for the modulus `q`, which the caller sets and announces.
    """

    def __init__(self, random: Random, places: Places) -> None:
        self.q = next(iter(places.polynomials))
        self._random = random
        self._places = places

    def operations(self, control: Control = Control.CONTINUES) -> list[Operation]:
        """There is one message, so no statement that may be repeated can take it."""
        present = (op for op in OPERATIONS.values() if op.feature.name in self._places.features)
        legal = (op for op in present if not op.under or _MODULUS_NAMES[self.q] in op.under)
        return [operation for operation in legal if operation.control is control and not operation.reads_message]

    def any_operation(self, engine: Engine) -> Operation:
        return self._random.choice([each for each in self.operations() if each.format.engine is engine])

    def steer(self, control: Control, **given: str) -> str:
        return self._line(self._random.choice(self.operations(control)), given)

    def lines(self, operation: Operation, **given: str) -> list[str]:
        """The operation, among what it needs around it. `given` fixes some operands, by name."""
        if operation.sponge:
            return self._hashing(operation, given)
        if operation.unspecified:
            return self._after_its_inverse(operation)
        takes_sponge = any(operand.kind == "input" and not operand.keyword for operand in operation.operands)
        if takes_sponge and self._random.random() < 0.3:
            lines = [*self._until_squeezing(), self._line(operation, given | {"IN": "sponge"})]
            # What follows shows where it left the sponge.
            return [*lines, self._line(self._on_sponge("squeezing", "squeezing"), {})]
        return [self._line(operation, given)]

    def _on_sponge(self, needs: str, leaves: str | None = None) -> Operation:
        fitting = [op for op in self.operations() if op.sponge and op.sponge[0] == needs]
        return self._random.choice([op for op in fitting if leaves is None or op.sponge == (needs, leaves)])

    def _until_squeezing(self, *first: Operation) -> list[str]:
        operations = [*first] or [self._on_sponge("any")]
        while (sponge := operations[-1].sponge) and sponge[1] != "squeezing":
            operations.append(self._on_sponge(sponge[1]))
        return [self._line(operation, {}) for operation in operations]

    def _hashing(self, operation: Operation, given: Mapping[str, str]) -> list[str]:
        if not operation.absorbs:
            return [*self._until_squeezing(), self._line(operation, given)]
        opening = [] if operation.restarts_sponge else [self._on_sponge("any", "absorbing")]
        return [*self._until_squeezing(*opening, operation), self._line(self._on_sponge("squeezing", "squeezing"), {})]

    def _after_its_inverse(self, operation: Operation) -> list[str]:
        """What an encoder has written is well-formed, so its decoder leaves nothing unspecified."""
        opposite = {Access.READS: Access.WRITES, Access.WRITES: Access.READS}
        accesses = {name: opposite.get(access, access) for name, access in operation.accesses.items()}
        (inverse,) = (other for other in self.operations() if other.accesses == accesses)
        operands = self._operands(operation, {})
        return [self._line(inverse, operands), self._line(operation, operands)]

    def _line(self, operation: Operation, given: Mapping[str, str]) -> str:
        texts = self._operands(operation, given)
        written = [
            f"{o.keyword}={texts[o.name]}" if o.keyword else texts[o.name]
            for o in operation.operands
            if o.name in texts
        ]
        return f"{operation.mnemonic} {', '.join(written)}".rstrip()

    def _operands(self, operation: Operation, given: Mapping[str, str]) -> dict[str, str]:
        chosen = self._present(operation, given)
        numbers: dict[str, int] = {}
        for operand in sorted(chosen, key=lambda operand: operand.name != operation.widest):
            if operand.kind in ("integer", "power", "choice", "residue"):
                numbers[operand.name] = self._number(operation, operand, numbers)
        in_memory = [operand for operand in chosen if operand.kind in _IN_MEMORY and operand.name not in given]
        lengths = self._lengths(operation, numbers)
        ranges = self._places.ranges([(lengths[o.name], 1 if o.kind == "bytes" else 8) for o in in_memory])
        texts = {name: str(number) for name, number in numbers.items()} | dict(given)
        texts |= {operand.name: text for operand, text in zip(in_memory, ranges, strict=True)}
        return {operand.name: texts.get(operand.name) or self._name(operand) for operand in chosen}

    def _present(self, operation: Operation, given: Mapping[str, str]) -> list[Operand]:
        """Operands that share a field exclude each other."""
        groups = {operand.optional_group for operand in operation.operands if operand.name in given} | {None}
        for group in dict.fromkeys(operand.optional_group for operand in operation.operands):
            taken = {operand.fields for operand in operation.operands if operand.optional_group in groups}
            is_free = taken.isdisjoint(o.fields for o in operation.operands if o.optional_group == group)
            if is_free and self._random.random() < 0.6:
                groups.add(group)
        return [operand for operand in operation.operands if operand.optional_group in groups]

    def _number(self, operation: Operation, operand: Operand, numbers: Mapping[str, int]) -> int:
        if operand.kind == "residue":
            return self._random.randrange(self.q)
        if operand.choices:
            return self._random.choice(operand.choices)
        if operand.name == "BOUND":
            top = 1 << numbers.get("IN_BITS", self._random.randint(1, 22))
            return self._random.choice([even_odds(self.q), max(1, top - top // 400 - 1)])
        variant = operation.under.get(_MODULUS_NAMES[self.q])
        bounds = variant.ranges.get(operand.name, operand.range) if variant else operand.range
        assert bounds
        low, high = bounds
        if operand.kind == "power":
            return 1 << self._random.randint(low.bit_length() - 1, high.bit_length() - 1)
        if operand.name.endswith("_BITS"):
            high = min(high, numbers.get(operation.widest or "", high))
        return self._random.randrange(low, high + 1, 1 + operand.even)

    def _lengths(self, operation: Operation, numbers: Mapping[str, int]) -> dict[str, int]:
        length, rows = self._random.randrange(200), self._random.randint(1, 4)
        lengths = {"SOURCE": length, "TARGET": length, "BITMAP": _BYTES_PER_BIT * rows}
        lengths["LIST"] = rows + self._random.randint(1, 255)
        for name in ("IN", "OUT"):
            match operation.widths.get(name):
                case str(giver):
                    bits = next(o for o in operation.operands if o.name == giver).widths[numbers[giver]]
                case (int(low), int(high)):
                    bits = self._random.randint(low, min(high, numbers.get(operation.widest or "", high)))
                case _:
                    bits = numbers.get(f"{name}_BITS") or operation.implies.get(f"{name.lower()}_bits", 0)
            lengths[name] = _BYTES_PER_BIT * bits
        return lengths

    def _name(self, operand: Operand) -> str:
        first, second = self._random.choices(self._places.polynomials[self.q], k=2)
        scalar, constant = self._places.scalar, self._random.randrange(256)
        by_kind = {
            "polynomial": [first],
            "combination": [first, f"{first} + {second}", f"{first} - {second}"],
            "flag": self._places.flags,
            "scalar": [scalar],
            "offset": [str(constant), scalar, f"{scalar} + {constant}"],
            "hash": _ENDLESS_FUNCTIONS,
        }
        return self._random.choice(by_kind[operand.kind])
