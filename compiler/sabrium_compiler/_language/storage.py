"""Hands out byte memory, flags, scalars, and the numbers of polynomial names and of reasons."""

from __future__ import annotations

from math import prod

from .._description import MACHINE
from ..errors import AssemblyError, Location
from ..image import MAX_NAME_BYTES, MAX_REASON_BYTES, MAX_REASONS, Buffer, Direction
from .syntax import Declaration
from .values import Allocation, Bytes, Flag, Polynomial, Scalar

ALIGNMENT = 8

_DIRECTIONS = {".input": Direction.INPUT, ".output": Direction.OUTPUT}


def _aligned(length: int) -> int:
    return length + -length % ALIGNMENT


class Storage:
    def __init__(self) -> None:
        self._allocations: list[Allocation] = []
        self._bytes_taken = 0
        self._host_names: dict[str, Location] = {}
        self._flags = 0
        self._scalars = 0
        self._polynomials: dict[Polynomial, int] = {}
        self._reasons: dict[str, int] = {}

    def allocate(self, directive: str, declaration: Declaration) -> Allocation:
        """Opens an empty buffer, for `extend` to fill."""
        name, location = declaration.name, declaration.location
        if directive in _DIRECTIONS:
            if len(name.encode()) > MAX_NAME_BYTES:
                raise AssemblyError(location, f"the name of an input or output has at most {MAX_NAME_BYTES} bytes")
            if name in self._host_names:
                raise AssemblyError(location, f"'{name}' is already an input or output, at {self._host_names[name]}")
            self._host_names[name] = location
        self._bytes_taken = _aligned(self._bytes_taken)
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
        return added

    def place_buffers(self) -> tuple[Buffer, ...]:
        """Gives every buffer its address, inputs first, and returns those that the host sees."""
        ordered = sorted(self._allocations, key=lambda allocation: allocation.directive != ".input")
        address = 0
        for allocation in ordered:
            allocation.address = address
            address += _aligned(allocation.length)
        return tuple(
            Buffer(a.declaration.name, a.address, a.length, _DIRECTIONS[a.directive], a.secret)
            for a in ordered
            if a.directive in _DIRECTIONS
        )

    def new_flag(self, location: Location) -> Flag:
        if self._flags == MACHINE.flags:
            raise AssemblyError(location, f"flags are exhausted: the core has {MACHINE.flags}")
        self._flags += 1
        return Flag(self._flags - 1)

    def new_scalar(self, location: Location) -> Scalar:
        if self._scalars == MACHINE.scalars - 1:
            raise AssemblyError(location, f"scalars are exhausted: the core has {MACHINE.scalars - 1}")
        self._scalars += 1
        return Scalar(self._scalars)

    def polynomial_number(self, polynomial: Polynomial) -> int:
        return self._polynomials.setdefault(polynomial, len(self._polynomials))

    def reason_number(self, reason: str, location: Location) -> int:
        if not 1 <= len(reason.encode()) <= MAX_REASON_BYTES:
            raise AssemblyError(location, f"a reason has 1 to {MAX_REASON_BYTES} bytes, not {len(reason.encode())}")
        if self._reasons.setdefault(reason, len(self._reasons) + 1) > MAX_REASONS:
            raise AssemblyError(location, f"a program has at most {MAX_REASONS} different reasons")
        return self._reasons[reason]

    @property
    def polynomial_names(self) -> list[str]:
        return [polynomial.name for polynomial in self._polynomials]

    @property
    def reasons(self) -> tuple[str, ...]:
        return tuple(self._reasons)
