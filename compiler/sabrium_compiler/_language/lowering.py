"""Turns an instruction's arguments into fields and effects, as the description's operand kinds direct."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeVar

from .._errors import AssemblyError
from .._image import MAX_REASON_BYTES
from .._program import ATTEMPTS, MESSAGE_QUEUE, SPONGE, Instruction, Mention, Place, Register
from ..isa._description import Access, Modulus
from ..isa._tables import ENUMS, MODULI_BY_CODE
from . import lengths
from .operands import Argument
from .storage import ALIGNMENT, Storage
from .values import (
    Bytes,
    Combination,
    Flag,
    HashFunction,
    Label,
    LabelReference,
    Polynomial,
    Scalar,
    ScalarOffset,
    Sponge,
    Value,
    mismatch,
)

_T = TypeVar("_T")

_SUFFIX_BYTES = {"U8": 1, "U16": 2}


def resolve_label(reference: LabelReference) -> Label:
    value: Value = reference
    seen = set()
    while isinstance(value, LabelReference):
        if (value.name, value.scope) in seen:
            raise value.scope.unknown(value.name, value.location)
        seen.add((value.name, value.scope))
        location, value = value.location, value.scope.lookup(value.name, value.location)
    if not isinstance(value, Label):
        raise mismatch(value, Label.noun, location)
    return value


class Lowering:
    """Checks the arguments at once. Addresses and labels wait for `finish`, when all declarations are known."""

    def __init__(
        self, instruction: Instruction, arguments: dict[str, Argument], storage: Storage, modulus: Modulus
    ) -> None:
        self.instruction = instruction
        self._storage = storage
        self._fields = instruction.fields
        self._bytes: list[tuple[Argument, Bytes]] = []
        self._label: Label | LabelReference | None = None
        operation = instruction.operation
        self._fields.update(operation.implies)
        self._q = modulus.q
        self._ranges: Mapping[str, tuple[int, int]] = {}
        if operation.under:
            if modulus.name not in operation.under:
                needed = " or ".join(f"`.modulus {each.q}`" for each in MODULI_BY_CODE if each.name in operation.under)
                raise instruction.error(f"{operation.mnemonic} needs {needed}, and the modulus is {self._q}")
            self._fields.update(operation.under[modulus.name].implies, modulus=modulus.code)
            self._ranges = operation.under[modulus.name].ranges
        for argument in arguments.values():
            getattr(self, f"_{argument.operand.kind}_operand")(argument)
        lengths.derive(instruction, {a.operand.name: (value, a.location) for a, value in self._bytes}, arguments)
        for register in (SPONGE, MESSAGE_QUEUE, ATTEMPTS):
            if access := operation.accesses.get(register.kind):
                self._use(register.kind, register, access)

    def finish(self) -> None:
        for argument, value in self._bytes:
            if value.length:
                unit = 1 if argument.operand.kind == "bytes" else ALIGNMENT
                self._fields[argument.operand.fields[0]] = value.addresses.start // unit
                self._use(argument.operand.name, value.addresses, argument.operand.access)
                self.instruction.mentions[value.addresses] = Mention(value.name, argument.location)
        if self._label is not None:
            label = self._label if isinstance(self._label, Label) else resolve_label(self._label)
            self.instruction.target = label.index
            self.instruction.declassifications_skipped = label.declassifications_above

    def _use(self, name: str, place: Place, access: Access) -> None:
        """Notes what the description says of the operand, or other state, of this name."""
        instruction = self.instruction
        if not isinstance(place, int):
            instruction.effects.append((place, access))
        if name in instruction.operation.timing:
            instruction.timed_by.append(place)
        if name in instruction.operation.unspecified:
            instruction.unspecified.append(place)

    def _read_polynomial(self, field: str, polynomial: Polynomial, argument: Argument) -> None:
        number = self.instruction.sources[field] = self._storage.polynomial_number(polynomial)
        mention = Mention(polynomial.name, argument.location)
        self.instruction.source_mentions[field] = self.instruction.mentions[number] = mention
        self._use(argument.operand.name, number, Access.READS)

    def _polynomial_operand(self, argument: Argument) -> None:
        polynomial = _expect(argument, Polynomial, Polynomial.noun)
        if argument.operand.access is Access.READS:
            self._read_polynomial(argument.operand.fields[0], polynomial, argument)
            return
        self.instruction.result = self._storage.polynomial_number(polynomial)
        if any(field.name == "store" for field in self.instruction.operation.format.fields):
            self._fields["store"] = 1

    def _combination_operand(self, argument: Argument) -> None:
        value = argument.value
        if isinstance(value, Combination):
            terms, combine = [value.left, value.right], "difference" if value.subtract else "sum"
        else:
            terms, combine = [_expect(argument, Polynomial, "a polynomial, or a sum or difference of two")], "single"
        self._fields["combine"] = ENUMS["Combine"].index(combine)
        for field, term in zip(argument.operand.fields, terms, strict=False):
            self._read_polynomial(field, term, argument)

    def _bytes_operand(self, argument: Argument) -> None:
        self._bytes.append((argument, _expect(argument, Bytes, Bytes.noun)))

    def _words_operand(self, argument: Argument) -> None:
        value = _expect(argument, Bytes, Bytes.noun)
        if value.offset % ALIGNMENT:
            cause = f"'{value.name}' must be {ALIGNMENT}-byte aligned, but starts at byte {value.offset} of its buffer"
            raise AssemblyError(argument.location, cause)
        self._bytes.append((argument, value))

    def _input_operand(self, argument: Argument) -> None:
        # A keyword's width comes from its length, which the sponge does not have.
        if isinstance(argument.value, Sponge) and argument.operand.keyword is None:
            self._fields["sponge"] = 1
            self._use(argument.operand.name, SPONGE, Access.UPDATES)
        else:
            self._words_operand(argument)

    def _register(self, argument: Argument, kind: str, number: int) -> None:
        self._fields[argument.operand.fields[0]] = number
        self._use(argument.operand.name, Register(kind, number), argument.operand.access)

    def _flag_operand(self, argument: Argument) -> None:
        flag = _expect(argument, Flag, Flag.noun)
        self._register(argument, "flag", flag.number)
        self.instruction.mentions[Register("flag", flag.number)] = Mention(flag.name, argument.location)

    def _scalar_operand(self, argument: Argument) -> None:
        self._register(argument, "scalar", _expect(argument, Scalar, Scalar.noun).number)

    def _offset_operand(self, argument: Argument) -> None:
        value, suffix = argument.value, _SUFFIX_BYTES.get(argument.operand.name)
        if suffix:
            if "suffix" in self._fields:
                raise AssemblyError(argument.location, "give 'u8=' or 'u16=', not both")
            self._fields["suffix"] = suffix
        if isinstance(value, Scalar | ScalarOffset):
            self._register(argument, "scalar", value.number)
            constant = _within(argument, value.offset if isinstance(value, ScalarOffset) else 0, -0xFFFF, 0xFFFF)
        else:
            constant = _expect(argument, int, "an integer, a scalar, or a scalar plus a constant")
            _within(argument, constant, 0, 0xFF if suffix == 1 else 0xFFFF)
        self._fields[argument.operand.fields[1]] = constant & 0xFFFF

    def _hash_operand(self, argument: Argument) -> None:
        self._fields[argument.operand.fields[0]] = _expect(argument, HashFunction, HashFunction.noun).code

    def _label_operand(self, argument: Argument) -> None:
        value = argument.value
        self._label = value if isinstance(value, LabelReference) else _expect(argument, Label, Label.noun)

    def _reason_operand(self, argument: Argument) -> None:
        reason = _expect(argument, str, "a string in double quotes")
        if not 1 <= (length := len(reason.encode())) <= MAX_REASON_BYTES:
            raise AssemblyError(argument.location, f"a reason has 1 to {MAX_REASON_BYTES} bytes, not {length}")
        self.instruction.reason = reason

    def _ranged_integer(self, argument: Argument) -> int:
        bounds = self._ranges.get(argument.operand.name, argument.operand.range)
        assert bounds, "the description gives every integer operand a range"
        return _within(argument, _expect(argument, int, "an integer"), *bounds)

    def _residue_operand(self, argument: Argument) -> None:
        value = _expect(argument, int, "an integer")
        self._fields[argument.operand.fields[0]] = _within(argument, value, 0, self._q - 1)

    def _integer_operand(self, argument: Argument) -> None:
        value = self._ranged_integer(argument)
        if argument.operand.even and value % 2:
            raise AssemblyError(argument.location, f"{argument.operand.name} must be even, not {value}")
        self._fields[argument.operand.fields[0]] = value

    def _power_operand(self, argument: Argument) -> None:
        value = self._ranged_integer(argument)
        if value.bit_count() != 1:
            raise AssemblyError(argument.location, f"{argument.operand.name} must be a power of two, not {value}")
        self._fields[argument.operand.fields[0]] = value.bit_length() - 1

    def _choice_operand(self, argument: Argument) -> None:
        value, choices = _expect(argument, int, "an integer"), argument.operand.choices
        if value not in choices:
            cause = f"{argument.operand.name} must be {' or '.join(map(str, choices))}, not {value}"
            raise AssemblyError(argument.location, cause)
        self._fields[argument.operand.fields[0]] = choices.index(value)


def _expect(argument: Argument, kind: type[_T], wanted: str) -> _T:
    if not isinstance(argument.value, kind):
        raise mismatch(argument.value, f"{wanted} for {argument.operand.name}", argument.location)
    return argument.value


def _within(argument: Argument, value: int, low: int, high: int) -> int:
    if not low <= value <= high:
        raise AssemblyError(argument.location, f"{argument.operand.name} must be {low} to {high}, not {value}")
    return value
