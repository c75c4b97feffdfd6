"""Puts the operands that are plain numbers into their fields."""

from __future__ import annotations

from collections.abc import Mapping

from .._errors import AssemblyError
from .._program import RING_REGISTER, Instruction
from ..isa._description import RING_BITS
from ..isa._encoding import reciprocal
from .operands import Argument


class Numbers:
    """An operand of kind `x` is taken by the method `x`. `ranges` has those that differ under the modulus."""

    def __init__(self, instruction: Instruction) -> None:
        self.ranges: Mapping[str, tuple[int, int]] = {}
        self._instruction = instruction
        self._fields = instruction.fields

    def most(self, name: str) -> int:
        field = self._instruction.operation.format.field(name)
        assert field, "an operand's fields are its format's"
        return field.most

    def ranged(self, argument: Argument) -> int:
        bounds = self.ranges.get(argument.operand.name, argument.operand.range)
        assert bounds, "the description gives every integer operand a range"
        return argument.within(argument.expect(int, "an integer"), *bounds)

    def integer(self, argument: Argument) -> None:
        value = self.ranged(argument)
        if argument.operand.even and value % 2:
            raise AssemblyError(argument.location, f"{argument.operand.name} must be even, not {value}")
        if argument.operand.choices:
            _choice(argument)
        self._constant(argument, value)

    def residue(self, argument: Argument) -> None:
        encodable = max(self.most(argument.operand.fields[0]), (1 << RING_BITS) - 1)
        most = min(self._instruction.q - 1, encodable)
        self._constant(argument, argument.within(argument.expect(int, "an integer"), 0, most))

    def power(self, argument: Argument) -> None:
        value = self.ranged(argument)
        if value.bit_count() != 1:
            raise AssemblyError(argument.location, f"{argument.operand.name} must be a power of two, not {value}")
        self._fields[argument.operand.fields[0]] = value.bit_length() - 1

    def choice(self, argument: Argument) -> None:
        self._fields[argument.operand.fields[0]] = _choice(argument)

    def modulus(self, argument: Argument) -> None:
        q = self._instruction.provides[RING_REGISTER] = self.ranged(argument)
        self._fields.update(zip(argument.operand.fields, (q, reciprocal(q)), strict=True))

    def _constant(self, argument: Argument, value: int) -> None:
        """A value that is too wide for its field comes from a prefix."""
        (field,) = argument.operand.fields
        if value > self.most(field):
            self._instruction.supplied, value = (0, value), 1
        self._fields[field] = value


def _choice(argument: Argument) -> int:
    value, choices = argument.expect(int, "an integer"), argument.operand.choices
    if value not in choices:
        cause = f"{argument.operand.name} must be {' or '.join(map(str, choices))}, not {value}"
        raise AssemblyError(argument.location, cause)
    return choices.index(value)
