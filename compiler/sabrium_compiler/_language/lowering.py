"""Turns an instruction's arguments into fields and effects, as the description's operand kinds direct."""

from __future__ import annotations

from dataclasses import replace

from .._errors import AssemblyError
from .._image import MAX_REASON_BYTES
from .._program import (
    ACCUMULATOR,
    ATTEMPTS,
    MESSAGE_QUEUE,
    RING_REGISTER,
    SPONGE,
    Instruction,
    Mention,
    Place,
    Register,
)
from .._rings import OwnTwiddles, Ring
from ..isa._description import RING, Access, Engine, Modulus
from ..isa._tables import ENUMS, MODULI_BY_CODE
from . import lengths
from .buffers import Allocation, Bytes
from .labels import resolve_label
from .numbers import Numbers
from .operands import Argument, Step
from .requirements import check_requirements
from .storage import ALIGNMENT, Storage
from .values import (
    Combination,
    Flag,
    HashFunction,
    Label,
    LabelReference,
    Polynomial,
    Scalar,
    Sponge,
    mismatch,
)

_SUFFIX_BYTES = {"U8": 1, "U16": 2}


class Lowering:
    """Checks the arguments at once. Addresses and labels wait for `finish`, when all declarations are known."""

    def __init__(self, instruction: Instruction, step: Step, storage: Storage, modulus: Modulus | Ring) -> None:
        self.instruction = instruction
        self.written: int | None = None  # the number of its result's name, which renaming leaves as it is
        self.label: Label | None = None  # its target, after `finish`
        self._storage = storage
        self._fields = instruction.fields
        self._twiddles = step.twiddles
        self._bytes: list[tuple[Argument, Bytes]] = []
        self._label: Label | LabelReference | None = None
        self._numbers = Numbers(instruction)
        operation, arguments = instruction.operation, step.arguments
        if operation.under:
            self._take_modulus(modulus)
        self._fields.update(operation.implies)
        if operation.under:
            self._fields.update(operation.under[RING if isinstance(modulus, Ring) else modulus.name].implies)
        for argument in arguments.values():
            kind = argument.operand.kind
            (getattr(self, f"_{kind}_operand", None) or getattr(self._numbers, kind))(argument)
        lengths.derive(instruction, {a.operand.name: (value, a.location) for a, value in self._bytes}, arguments)
        if not storage.literal:
            check_requirements(instruction, arguments)
        for register in (SPONGE, MESSAGE_QUEUE, ATTEMPTS, RING_REGISTER, ACCUMULATOR):
            if access := operation.accesses.get(register.kind):
                self._use(register.kind, register, access)

    def _take_modulus(self, modulus: Modulus | Ring) -> None:
        instruction, operation = self.instruction, self.instruction.operation
        name = RING if isinstance(modulus, Ring) else modulus.name
        if name not in operation.under:
            ways = [f"`.modulus {each.q}`" for each in MODULI_BY_CODE if each.name in operation.under]
            needed = " or ".join(ways + ["a `.ring`"] * (RING in operation.under))
            has = "the ring's " * isinstance(modulus, Ring)
            raise instruction.error(f"{operation.mnemonic} needs {needed}, and the modulus is {has}{modulus.q}")
        instruction.q, self._numbers.ranges = modulus.q, operation.under[name].ranges
        if isinstance(modulus, Ring):
            self._fields.update(modulus=0, ring=modulus.span)
            self._use("", RING_REGISTER, Access.READS)
            instruction.expects[RING_REGISTER] = modulus.q
        else:
            self._fields["modulus"] = modulus.code

    @property
    def allocations(self) -> list[Allocation]:
        return [value.allocation for _, value in self._bytes]

    def finish(self) -> None:
        for argument, value in self._bytes:
            if value.length:
                unit = 1 if argument.operand.kind == "bytes" else ALIGNMENT
                self._fields[argument.operand.fields[0]] = value.addresses.start // unit
                self._use(argument.operand.name, value.addresses, argument.operand.access)
                self.instruction.mentions[value.addresses] = Mention(value.name, argument.location)
                if value.indices and argument.operand.access is Access.WRITES:
                    self.instruction.unspecified.append(value.addresses)
        if self._label is not None:
            self.label = label = self._label if isinstance(self._label, Label) else resolve_label(self._label)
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
        polynomial = argument.expect(Polynomial, Polynomial.noun)
        if argument.operand.access is Access.READS:
            self._read_polynomial(argument.operand.fields[0], polynomial, argument)
            return
        self.instruction.result = self.written = self._storage.polynomial_number(polynomial)
        if any(field.name == "store" for field in self.instruction.operation.format.fields):
            self._fields["store"] = 1

    def _combination_operand(self, argument: Argument) -> None:
        value = argument.value
        if isinstance(value, Combination):
            terms = [
                replace(argument, value=term).expect(Polynomial, Polynomial.noun) for term in (value.left, value.right)
            ]
            combine = "difference" if value.subtract else "sum"
        else:
            terms, combine = [argument.expect(Polynomial, "a polynomial, or a sum or difference of two")], "single"
        self._fields["combine"] = ENUMS["Combine"].index(combine)
        for field, term in zip(argument.operand.fields, terms, strict=False):
            self._read_polynomial(field, term, argument)

    def _bytes_operand(self, argument: Argument) -> None:
        value, operand = argument.expect(Bytes, Bytes.noun), argument.operand
        if value.allocation.data is not None and operand.access is not Access.READS:
            raise AssemblyError(argument.location, f"{operand.name} is written, so it cannot be a stored literal")
        self._bytes.append((argument, value))
        if value.indices and value.length:
            self.instruction.indices[operand.fields[0]] = value.indices
        for index in value.indices:
            self.instruction.timed_by.append(self._read_scalar(Scalar(index.name, index.scalar), argument, ""))

    def _words_operand(self, argument: Argument) -> None:
        value = argument.expect(Bytes, Bytes.noun)
        if value.alignment < ALIGNMENT:
            why = f"starts at byte {value.offset} of its buffer" if value.offset % ALIGNMENT else "its index may not be"
            raise AssemblyError(argument.location, f"'{value.name}' must be {ALIGNMENT}-byte aligned, but {why}")
        self._bytes_operand(argument)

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
        flag = argument.expect(Flag, Flag.noun)
        self._register(argument, "flag", flag.number)
        self.instruction.mentions[Register("flag", flag.number)] = Mention(flag.name, argument.location)

    def _read_scalar(self, scalar: Scalar, argument: Argument, name: str) -> Register:
        register = Register("scalar", scalar.number)
        self._use(name, register, Access.READS)
        self.instruction.mentions[register] = Mention(scalar.name, argument.location)
        return register

    def _scalar_operand(self, argument: Argument) -> None:
        scalar = argument.expect(Scalar, "a scalar")
        if scalar.is_sum:
            raise mismatch(scalar, f"a scalar for {argument.operand.name}", argument.location)
        self._register(argument, "scalar", scalar.number)
        self.instruction.mentions[Register("scalar", scalar.number)] = Mention(scalar.name, argument.location)

    def _offset_operand(self, argument: Argument) -> None:
        value, suffix = argument.value, _SUFFIX_BYTES.get(argument.operand.name)
        if suffix:
            if "suffix" in self._fields:
                raise AssemblyError(argument.location, "give 'u8=' or 'u16=', not both")
            self._fields["suffix"] = suffix
        scalar_field, constant_field = argument.operand.fields
        most = self._numbers.most(constant_field)
        if isinstance(value, Scalar):
            self._fields[scalar_field] = self._read_scalar(value, argument, argument.operand.name).number
            constant = argument.within(value.offset, -most, most)
        else:
            constant = argument.expect(int, "an integer, a scalar, or a scalar plus a constant")
            argument.within(constant, 0, 0xFF if suffix == 1 else most)
        self._fields[constant_field] = constant & most

    def _table_operand(self, argument: Argument) -> None:
        if not self._fields.get("ring"):
            raise AssemblyError(argument.location, "only a transform under a `.ring` takes a table")
        number = self._fields[argument.operand.fields[0]] = self._numbers.ranged(argument)
        register, instruction = Register("twiddles", number), self.instruction
        twiddles = self._twiddles or OwnTwiddles(instruction.q)
        if instruction.operation.format.engine is Engine.ARITHMETIC:
            self._use("", register, Access.READS)
            instruction.expects[register] = twiddles
        else:
            self._use("", register, Access.WRITES)
            instruction.provides[register] = twiddles

    def _hash_operand(self, argument: Argument) -> None:
        self._fields[argument.operand.fields[0]] = argument.expect(HashFunction, HashFunction.noun).code

    def _label_operand(self, argument: Argument) -> None:
        value = argument.value
        self._label = value if isinstance(value, LabelReference) else argument.expect(Label, Label.noun)

    def _reason_operand(self, argument: Argument) -> None:
        reason = argument.expect(str, "a string in double quotes")
        if not 1 <= (length := len(reason.encode())) <= MAX_REASON_BYTES:
            raise AssemblyError(argument.location, f"a reason has 1 to {MAX_REASON_BYTES} bytes, not {length}")
        self.instruction.reason = reason

    def _residue_operand(self, argument: Argument) -> None:
        if isinstance(scalar := argument.value, Scalar) and self._fields.get("ring"):
            self._read_scalar(scalar, argument, argument.operand.name)
            self.instruction.supplied = scalar.number, scalar.offset
        else:
            self._numbers.residue(argument)
