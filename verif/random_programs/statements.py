"""Random statements, drawn from the description of the instruction set, so that a new instruction joins by itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from sabrium_compiler._rings import Ring
from sabrium_compiler.isa import ENUMS
from sabrium_compiler.isa._description import Access, Control, Cost, Engine, Operand, Operation
from sabrium_compiler.isa._tables import BASE, INDEXING, OPERATIONS, ROLES, SMALL, offers

from .moduli import Modulus, any_width, as_ring, directive, name_of
from .shapes import Extent, Shape, Shapes

_HASH_FIELD = next(field for each in OPERATIONS.values() if (field := each.format.field("hash")))
_LONGEST_LITERAL = 600


@dataclass(frozen=True)
class Places:
    """What statements may name. `ranges` returns bytes that do not overlap."""

    polynomials: Mapping[Modulus, Sequence[str]]
    flags: Sequence[str]
    scalars: Sequence[str]
    ranges: Callable[[Sequence[Extent]], list[str]]
    features: frozenset[str] = BASE


class Statements:
    """Each list of lines is legal by itself, so a branch may skip it and a loop may repeat it.

    They are for `modulus`, which the caller sets and announces.
    """

    def __init__(self, random: Random, places: Places) -> None:
        self.modulus = next(iter(places.polynomials))
        self._random = random
        self._places = places
        self._most = SMALL.most if SMALL.feature in places.features else {}

    def operations(self, control: Control = Control.CONTINUES) -> list[Operation]:
        present = (op for op in OPERATIONS.values() if offers(self._places.features, op))
        return [operation for operation in present if operation.control is control and self._can_stand(operation)]

    def _can_stand(self, operation: Operation) -> bool:
        """The assembler writes prefixes and sets rings. There is one message, and a statement may be repeated."""
        if operation.prefix or operation.sets_ring or operation.reads_message:
            return False
        if operation.cost is Cost.TRANSFORM and as_ring(self.modulus).q % 2 == 0:
            return False
        return not operation.under or name_of(self.modulus) in operation.under

    def any_operation(self, engine: Engine) -> Operation:
        return self._random.choice([each for each in self.operations() if each.format.engine is engine])

    def steer(self, control: Control, **given: str) -> str:
        return self._line(self._random.choice(self.operations(control)), given)

    def lines(self, operation: Operation, **given: str) -> list[str]:
        """The operation, among what it needs around it. `given` fixes some operands, by name."""
        if operation.sponge:
            return self._hashing(operation, given)
        if operation.cost is Cost.CODED_ITEMS:
            return self._decoding(operation)
        if operation.unspecified:
            return self._after_its_inverse(operation)
        if operation.has_operand("table") and self._takes_own_table(operation):
            return self._with_own_table(operation, given)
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
        operands, _ = self._operands(operation, {}, literals=False)
        return [self._line(inverse, operands), self._line(operation, operands)]

    def _decoding(self, operation: Operation) -> list[str]:
        """Of well-formed codes; or of any bytes, and then what that may leave unspecified is overwritten."""
        operands, shape = self._operands(operation, {})
        if self._random.random() < 0.3:
            return [self._line(operation, operands), self._line(ROLES["filling"], {"TARGET": operands["OUT"]})]
        return [self._line(operation, operands | {"IN": _literal(self._rice_codes(shape))})]

    def _rice_codes(self, shape: Shape) -> bytes:
        low_bits, digits = shape.numbers["IN_BITS"], ""
        for _ in range(shape.items):
            magnitude = self._random.randrange(min(shape.numbers["BOUND"], any_width(self._random, 1, 40) << low_bits))
            high, low = divmod(magnitude, 1 << low_bits)
            digits += f"{self._random.randint(0, min(magnitude, 1))}{low:0{low_bits}b}{'0' * high}1"
        length = -(-len(digits) // 8) + self._random.choice([0, 0, 1, 20])
        return int(digits.ljust(8 * length, "0"), 2).to_bytes(length, "big")

    def _takes_own_table(self, operation: Operation) -> bool:
        if not isinstance(self.modulus, Ring):
            return False
        return operation is ROLES["table_load"] or self.modulus.root is None or self._random.random() < 0.3

    def _with_own_table(self, operation: Operation, given: Mapping[str, str]) -> list[str]:
        """Any factors will do. The last line brings back those of the ring."""
        load = ROLES["table_load"]
        table = {o.name: str(self._random.randint(*o.range)) for o in load.operands if o.kind == "table" and o.range}
        transforms = [each for each in self.operations() if each.cost is Cost.TRANSFORM]
        users = self._random.sample(transforms, min(1, len(transforms))) if operation is load else [operation]
        lines = [self._line(load, table), *(self._line(user, {**given, **table}) for user in users)]
        return [*lines, directive(self.modulus)]

    def _line(self, operation: Operation, given: Mapping[str, str]) -> str:
        texts, _ = self._operands(operation, given)
        written = [
            f"{o.keyword}={texts[o.name]}" if o.keyword else texts[o.name]
            for o in operation.operands
            if o.name in texts
        ]
        return f"{operation.mnemonic} {', '.join(written)}".rstrip()

    def _operands(
        self, operation: Operation, given: Mapping[str, str], literals: bool = True
    ) -> tuple[dict[str, str], Shape]:
        chosen = self._present(operation, given)
        shape = Shapes(self._random, operation, self.modulus, self._most).draw(chosen)
        extents = {name: extent for name, extent in shape.extents.items() if name not in given}
        texts = {name: str(number) for name, number in shape.numbers.items()}
        texts |= zip(extents, self._places.ranges(list(extents.values())), strict=True)
        for operand in chosen if literals and INDEXING in self._places.features else ():
            if self._random.random() < 0.2 and (other := self._other_form(operand, extents.get(operand.name))):
                texts[operand.name] = other
        texts |= given
        return {operand.name: texts.get(operand.name) or self._name(operation, operand) for operand in chosen}, shape

    def _other_form(self, operand: Operand, extent: Extent | None) -> str | None:
        """A scalar for a number, or a literal for bytes, where one may stand."""
        if operand.kind == "residue" and isinstance(self.modulus, Ring):
            return f"{self._random.choice(self._places.scalars)} + {any_width(self._random, 0, self.modulus.q)}"
        if extent and extent.length <= _LONGEST_LITERAL and operand.access is Access.READS:
            return _literal(self._random.randbytes(extent.length))
        return None

    def _present(self, operation: Operation, given: Mapping[str, str]) -> list[Operand]:
        """Operands that share a field exclude each other. A table must have been filled, so it is never drawn."""
        groups = {operand.optional_group for operand in operation.operands if operand.name in given} | {None}
        for group in dict.fromkeys(operand.optional_group for operand in operation.operands if operand.kind != "table"):
            taken = {operand.fields for operand in operation.operands if operand.optional_group in groups}
            is_free = taken.isdisjoint(o.fields for o in operation.operands if o.optional_group == group)
            if is_free and self._random.random() < 0.6:
                groups.add(group)
        return [operand for operand in operation.operands if operand.optional_group in groups]

    def _functions(self) -> list[str]:
        """Those whose output has no end."""
        has_all = _HASH_FIELD.feature is None or _HASH_FIELD.feature.name in self._places.features
        present = ENUMS["HashFunction"][: None if has_all else _HASH_FIELD.base_most + 1]
        return [name for name in present if "shake" in name]

    def _name(self, operation: Operation, operand: Operand) -> str:
        first, second = self._random.choices(self._places.polynomials[self.modulus], k=2)
        scalars, constant = self._places.scalars, self._random.randrange(256)
        if operand.kind == "offset" and (field := operation.format.field(operand.fields[1])) and field.bits > 16:
            constant = any_width(self._random, 0, field.most)
        by_kind = {
            "polynomial": [first],
            "combination": [first, f"{first} + {second}", f"{first} - {second}"][: self._most.get("combine")],
            "flag": self._places.flags,
            "scalar": scalars,
            "offset": [str(constant), *scalars, *(f"{scalar} + {constant}" for scalar in scalars)],
            "hash": self._functions(),
        }
        return self._random.choice(by_kind[operand.kind])


def _literal(data: bytes) -> str:
    return f'hex("{data.hex()}")'
