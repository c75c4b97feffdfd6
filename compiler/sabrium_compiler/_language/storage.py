"""Hands out byte memory, flags, scalars, and the numbers of polynomial names."""

from __future__ import annotations

from math import prod

from .._errors import AssemblyError, Location
from .._image import MAX_NAME_BYTES, Buffer, Direction
from .._program import ByteField
from ..isa._tables import MACHINE
from .syntax import Declaration
from .values import Allocation, Bytes, Flag, Polynomial, PolynomialArray, Scalar

ALIGNMENT = 8

_DIRECTIONS = {".input": Direction.INPUT, ".output": Direction.OUTPUT}


def aligned(length: int) -> int:
    return length + -length % ALIGNMENT


class Storage:
    def __init__(self) -> None:
        self.literal = False
        self._allocations: list[Allocation] = []
        self._fields: list[tuple[Bytes, Declaration]] = []
        self._bytes_taken = 0
        self._host_names: dict[str, Location] = {}
        self._flags = 0
        self._scalars = 0
        self._serials = 0
        self._used: dict[int, int] = {}

    def allocate(self, directive: str, declaration: Declaration) -> Allocation:
        """Opens an empty buffer, for `extend` to fill."""
        name, location = declaration.name, declaration.location
        if directive in _DIRECTIONS:
            if len(name.encode()) > MAX_NAME_BYTES:
                raise AssemblyError(location, f"the name of an input or output has at most {MAX_NAME_BYTES} bytes")
            if name in self._host_names:
                raise AssemblyError(location, f"'{name}' is already an input or output, at {self._host_names[name]}")
            self._host_names[name] = location
        self._bytes_taken = aligned(self._bytes_taken)
        self._allocations.append(Allocation(directive, declaration, secret=declaration.secret))
        return self._allocations[-1]

    def extend(self, name: str, declaration: Declaration, dimensions: tuple[int, ...], size: int) -> Bytes:
        """Adds an array of elements of `size` bytes to the newest buffer."""
        allocation, length = self._allocations[-1], prod(dimensions) * size
        if self._bytes_taken + length > MACHINE.bytes:
            left = MACHINE.bytes - self._bytes_taken
            cause = f"byte memory is exhausted: '{name}' needs {length} bytes, and {left} of {MACHINE.bytes} are left"
            raise AssemblyError(declaration.location, cause)
        added = Bytes(name, allocation, allocation.length, length, dimensions)
        self._bytes_taken += length
        allocation.length += length
        allocation.secret |= declaration.secret
        self._fields.append((added, declaration))
        return added

    def place_buffers(self) -> tuple[Buffer, ...]:
        """Gives every buffer its address, inputs first, and returns those that the host sees."""
        ordered = sorted(self._allocations, key=lambda allocation: allocation.directive != ".input")
        address = 0
        for allocation in ordered:
            allocation.address = address
            address += aligned(allocation.length)
        return tuple(
            Buffer(a.declaration.name, a.address, a.length, _DIRECTIONS[a.directive], a.secret)
            for a in ordered
            if a.directive in _DIRECTIONS
        )

    def fields(self) -> tuple[ByteField, ...]:
        """Call it once the buffers are placed."""
        return tuple(
            ByteField(
                value.name,
                declaration.location,
                value.addresses,
                secret=declaration.secret or value.allocation.declaration.secret,
                is_output=value.allocation.directive == ".output",
            )
            for value, declaration in self._fields
        )

    def new_flag(self, declaration: Declaration) -> Flag:
        if self._flags == MACHINE.flags:
            raise AssemblyError(declaration.location, f"flags are exhausted: the core has {MACHINE.flags}")
        self._flags += 1
        return Flag(declaration.name, self._flags - 1)

    def new_scalar(self, declaration: Declaration) -> Scalar:
        if self._scalars == MACHINE.scalars - 1:
            raise AssemblyError(declaration.location, f"scalars are exhausted: the core has {MACHINE.scalars - 1}")
        self._scalars += 1
        return Scalar(self._scalars)

    def new_polynomials(self, declaration: Declaration, shape: tuple[int, ...]) -> Polynomial | PolynomialArray:
        name, first = declaration.name, self._serials
        self._serials += prod(shape)
        if self.literal and self._serials > MACHINE.slots:
            cause = f"polynomial slots are exhausted: under .literal each name keeps one of the {MACHINE.slots}"
            raise AssemblyError(declaration.location, cause)
        return PolynomialArray(name, first, shape) if shape else Polynomial(name, first)

    def polynomial_number(self, polynomial: Polynomial) -> int:
        """Its slot in a literal program. Otherwise only the names that are used are counted."""
        return polynomial.serial if self.literal else self._used.setdefault(polynomial.serial, len(self._used))
