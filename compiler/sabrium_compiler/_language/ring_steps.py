"""What one statement becomes under a ring: an instruction for each slot, and the outer layers of a transform."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from .._errors import AssemblyError, Location
from .._rings import Ring
from ..isa._description import Access, Cost
from ..isa._tables import MACHINE
from .buffers import Bytes
from .functions import packed
from .lengths import DEGREE_ADVICE, require_apart
from .operands import Argument, Step, step
from .storage import ALIGNMENT, Storage
from .syntax import Declaration
from .values import Combination, Polynomial, PolynomialArray, Scalar, Value, is_polynomial, mismatch

_FIRST_INVERSE_TABLE = MACHINE.twiddle_tables // 2


def table_loads(ring: Ring, storage: Storage, at: Location) -> Iterator[Step]:
    """For both directions. Those that no transform uses are dropped later."""
    bits = ring.q.bit_length()
    for inverse in (False, True) if ring.root else ():
        for slot in range(ring.slots):
            data = storage.constant(packed(ring.table(slot, inverse), bits), at, "twiddles")
            load = step("table_load", at, TABLE=_table(slot, inverse), IN=data, IN_BITS=bits)
            yield replace(load, twiddles=(ring, inverse))


def _table(slot: int, inverse: bool) -> int:
    return slot + inverse * _FIRST_INVERSE_TABLE


def steps_of(whole: Step, ring: Ring | None, storage: Storage, at: Location) -> Iterator[Step]:
    if ring and whole.operation.cost is Cost.TRANSFORM:
        if ring.q % 2 == 0:
            raise AssemblyError(at, f"there is no transform modulo {ring.q}: 2 has no inverse there")
        if "TABLE" not in whole.arguments:
            yield from _transform(whole, ring, storage, at)
            return
    parts = _by_slot(whole)
    _require_lasting_sources(parts)
    for part in parts:
        yield part
        if ring and _needs_reduction(part, ring):
            result = part.arguments["D"].value
            yield step("scaling", at, D=result, A=result, FACTOR=1)


def _needs_reduction(part: Step, ring: Ring) -> bool:
    if not part.operation.unreduced:
        return False
    values = {name: argument.value for name, argument in part.arguments.items()}
    bits = values.get("IN_BITS")
    is_wide = isinstance(bits, int) and bits > ring.q.bit_length()
    return is_wide or any(isinstance(value, Scalar) for value in values.values())


def _slot_count(value: Value) -> int:
    if isinstance(value, Combination):
        return max(_slot_count(value.left), _slot_count(value.right))
    return value.dimensions[0] if isinstance(value, PolynomialArray) and value.is_one_polynomial else 1


def _in_slot(value: Polynomial | PolynomialArray, slot: int) -> Polynomial:
    return value if isinstance(value, Polynomial) else Polynomial(f"{value.name}[{slot}]", value.first_serial + slot)


def _by_slot(whole: Step) -> list[Step]:
    count = max((_slot_count(argument.value) for argument in whole.arguments.values()), default=1)
    if count == 1:
        return [whole]
    require_apart(whole.arguments)  # their shares may be apart even so
    parts = [{name: _part(each, slot, count) for name, each in whole.arguments.items()} for slot in range(count)]
    return [replace(whole, arguments=part) for part in parts]


def _terms(value: Value) -> tuple[Value, ...]:
    return (value.left, value.right) if isinstance(value, Combination) else (value,)


def _require_lasting_sources(parts: list[Step]) -> None:
    """A source of one slot serves for every slot, so it may not be one that an earlier part has overwritten."""
    written: set[int] = set()
    for part in parts:
        for access in (Access.READS, Access.WRITES):
            for argument in (each for each in part.arguments.values() if each.operand.access is access):
                for term in (each for each in _terms(argument.value) if isinstance(each, Polynomial)):
                    if access is Access.WRITES:
                        written.add(term.serial)
                    elif term.serial in written:
                        cause = f"'{term.name}' serves for every slot, but this overwrites it on the way"
                        raise AssemblyError(argument.location, cause)


def _part(argument: Argument, slot: int, count: int) -> Argument:
    """A source of one slot serves for every slot."""
    value, operand = argument.value, argument.operand
    for term in _terms(value):
        has = _slot_count(term)
        if isinstance(term, Polynomial | PolynomialArray) and has != count:
            if isinstance(term, PolynomialArray) and not term.is_one_polynomial:
                return argument
            if has > 1 or operand.access is not Access.READS:
                cause = f"'{term.name}' has {has * MACHINE.coefficients} coefficients, and another operand has"
                raise AssemblyError(argument.location, f"{cause} {count * MACHINE.coefficients}")
    match value:
        case Combination():
            value = replace(value, left=_in_slot(value.left, slot), right=_in_slot(value.right, slot))
        case PolynomialArray():
            value = _in_slot(value, slot)
        case Bytes():
            value = _share(value, argument, slot, count)
    return replace(argument, value=value)


def _share(value: Bytes, argument: Argument, slot: int, count: int) -> Bytes:
    length, rest = divmod(value.length, count)
    if argument.operand.name == "RESULT":
        if value.length != count * ALIGNMENT:
            cause = f"'{value.name}' has {value.length} bytes, but needs {ALIGNMENT} for each of {count} slots"
            raise AssemblyError(argument.location, cause)
        return value.stretch(slot * length, length // 2)
    if rest:
        raise AssemblyError(
            argument.location, f"'{value.name}' has {value.length} bytes, which {count} slots cannot share"
        )
    return value.stretch(slot * length, length)


def _transform(whole: Step, ring: Ring, storage: Storage, at: Location) -> Iterator[Step]:
    operation, inverse = whole.operation, whole.operation.domain[0] == "ntt"
    if ring.root is None:
        raise AssemblyError(at, f"there is no transform modulo {ring.q}: its `.ring` gives no degree")
    for argument in whole.arguments.values():
        if not is_polynomial(value := argument.value):
            raise mismatch(value, f"{Polynomial.noun} for {argument.operand.name}", argument.location)
        if _slot_count(value) != ring.slots:
            cause = f"'{value.name}' is no polynomial of this ring, of degree {ring.degree}: {DEGREE_ADVICE}"
            raise AssemblyError(argument.location, cause)
    parts = _by_slot(whole)
    targets, sources = ([part.arguments[name].value for part in parts] for name in ("D", "A"))
    (table,) = (operand for operand in operation.operands if operand.name == "TABLE")
    layers = _OuterLayers(ring, storage, at)
    if not inverse:
        yield from layers.forward(sources)
    inner = layers.temporaries() if inverse and ring.slots > 1 else targets
    for slot, part in enumerate(parts):
        d, a = (replace(part.arguments[name], value=each[slot]) for name, each in (("D", inner), ("A", sources)))
        arguments = {"D": d, "A": a, "TABLE": Argument(table, _table(slot, inverse), at)}
        yield Step(operation, arguments, (ring, inverse))
    if inner is not targets:
        yield from layers.inverse(inner, targets)


class _OuterLayers:
    """The layers whose butterflies pair whole slots. Each method replaces the values in its list as it goes."""

    def __init__(self, ring: Ring, storage: Storage, at: Location) -> None:
        self._ring, self._storage, self._at = ring, storage, at
        self._halves = [ring.slots >> layer for layer in range(1, ring.slots.bit_length())]

    def temporaries(self) -> list[Value]:
        declaration = Declaration("part of a transform", self._at)
        return [self._storage.new_polynomials(declaration, ()) for _ in range(self._ring.slots)]

    def _pairs(self, half: int) -> Iterator[tuple[int, int, int]]:
        slots = self._ring.slots
        for low in (slot for slot in range(slots) if not slot & half):
            yield low, low + half, self._ring.factor((slots + low) // (2 * half))

    def _butterfly(self, values: list[Value], results: list[Value], low: int, high: int, w: int) -> Iterator[Step]:
        for slot, factor in ((low, w), (high, -w)):
            operands = {"A": values[high], "FACTOR": factor % self._ring.q, "C": values[low]}
            yield step("scaled_sum", self._at, D=results[slot], **operands)
        values[low], values[high] = results[low], results[high]

    def forward(self, values: list[Value]) -> Iterator[Step]:
        for half in self._halves:
            results = self.temporaries()
            for low, high, w in self._pairs(half):
                yield from self._butterfly(values, results, low, high, w)

    def inverse(self, values: list[Value], targets: list[Value]) -> Iterator[Step]:
        """Each slot owes a factor until the end, so that a butterfly takes two passes and not four."""
        q, owed = self._ring.q, [1] * len(values)
        for half in reversed(self._halves):
            results = self.temporaries()
            for low, high, w in self._pairs(half):
                yield from self._butterfly(values, results, low, high, owed[high] * pow(owed[low], -1, q))
                owed[low], owed[high] = (owed[low] * pow(divisor, -1, q) % q for divisor in (2, 2 * w))
        for target, value, factor in zip(targets, values, owed, strict=True):
            yield step("scaling", self._at, D=target, A=value, FACTOR=factor)
