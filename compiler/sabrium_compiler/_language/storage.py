"""Hands out byte memory, and the numbers of polynomial names."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from math import prod

from .._errors import AssemblyError, Location, MissingFeature
from .._image import MAX_NAME_BYTES, Buffer, Constants
from .._program import ByteField, Tenancy
from .._room import largest
from ..isa._tables import INDEXING, MACHINE, VAULT
from ..target import Target
from .buffers import Allocation, Bytes, Part
from .roles import BUFFER_ROLES, VAULT_DIRECTIVES, leading_directives
from .syntax import Declaration
from .values import Polynomial, PolynomialArray

ALIGNMENT = 8


def aligned(length: int) -> int:
    return length + -length % ALIGNMENT


def _buffer(allocation: Allocation) -> Buffer:
    name, (direction, peer) = allocation.declaration.name, BUFFER_ROLES[allocation.directive]
    return Buffer(name, allocation.address, allocation.length, direction, allocation.secret, peer)


@dataclass
class _Local:
    """A buffer of a macro or a loop. If memory is short, such buffers are stacked, and `offset` is its place there."""

    allocation: Allocation
    below: _Local | None
    offset: int
    start: int
    stop: int = 0

    @property
    def end(self) -> int:
        return self.offset + aligned(self.allocation.length)


class Storage:
    def __init__(self, target: Target | None = None) -> None:
        self.literal = False
        self._target = target
        self._constants: dict[bytes, Allocation] = {}
        self._constant_bytes = 0
        self._allocations: list[Allocation] = []
        self._locals: dict[Allocation, _Local] = {}
        self._stack: list[_Local] = []
        self._highest: _Local | None = None
        self._stack_heights: list[int] = []  # at the start of each open expansion
        self._lasting_bytes = 0
        self._host_names: dict[str, Location] = {}
        self._vault_roles: dict[str, Location] = {}
        self._serials = 0
        self._used: dict[int, int] = {}

    @property
    def _capacity(self) -> int:
        """A literal program says where everything lies, so without a target it may use the largest memory."""
        if self._target is None and self.literal:
            return MACHINE.indexed_bytes
        return (self._target or Target.default()).byte_count

    @property
    def takes_constants(self) -> bool:
        return INDEXING in (self._target or Target.default()).features

    def constant(self, data: bytes, at: Location, name: str = "literal") -> Bytes:
        """Bytes that the image holds, if an instruction uses them."""
        allocation = self._constants.setdefault(
            data, Allocation("constant", Declaration(name, at), len(data), data=data)
        )
        return Bytes(name, allocation, 0, len(data))

    def open_expansion(self) -> None:
        self._stack_heights.append(len(self._stack))

    def close_expansion(self, address: int) -> None:
        """Takes back the buffers since `open_expansion`."""
        height = self._stack_heights.pop()
        for local in self._stack[height:]:
            local.stop = address
        del self._stack[height:]

    def allocate(self, directive: str, declaration: Declaration, address: int) -> Allocation:
        """Opens an empty buffer, for `extend` to fill."""
        name, location = declaration.name, declaration.location
        if directive in BUFFER_ROLES:
            if len(name.encode()) > MAX_NAME_BYTES:
                raise AssemblyError(location, f"the name of an input or output has at most {MAX_NAME_BYTES} bytes")
            if name in self._host_names:
                raise AssemblyError(location, f"'{name}' is already an input or output, at {self._host_names[name]}")
            self._host_names[name] = location
        if directive in VAULT_DIRECTIVES:
            self._claim_vault_role(directive, location)
        allocation = Allocation(directive, declaration)
        self._allocations.append(allocation)
        if self._stack_heights and directive not in BUFFER_ROLES:
            below = self._stack[-1] if self._stack else None
            self._locals[allocation] = _Local(allocation, below, below.end if below else 0, address)
            self._stack.append(self._locals[allocation])
        return allocation

    def _claim_vault_role(self, directive: str, location: Location) -> None:
        if directive in self._vault_roles:
            raise AssemblyError(location, f"a program has one {directive}, and it is at {self._vault_roles[directive]}")
        self._vault_roles[directive] = location
        try:
            if self._target:
                self._target.require({VAULT}, directive)
        except MissingFeature as error:
            raise AssemblyError(location, str(error)) from None

    def extend(self, part: Part) -> None:
        """Adds to the newest buffer."""
        allocation = self._allocations[-1]
        local = self._locals.get(allocation)
        stacked = local or self._highest
        left = self._capacity - self._lasting_bytes - (stacked.end if stacked else 0) + -allocation.length % ALIGNMENT
        if part.length > left:
            raise AssemblyError(part.location, self._exhausted(allocation.declaration.name, part, left, stacked))
        before = aligned(allocation.length)
        allocation.length += part.length
        allocation.parts.append(part)
        if local is None:
            self._lasting_bytes += aligned(allocation.length) - before
        elif self._highest is None or local.end > self._highest.end:
            self._highest = local

    def _exhausted(self, name: str, part: Part, left: int, stacked: _Local | None) -> str:
        takers = [allocation for allocation in self._allocations if allocation not in self._locals]
        while stacked:
            takers.append(stacked.allocation)
            stacked = stacked.below
        cause = f"byte memory is exhausted: '{name}{part.suffix}' needs {part.length} bytes"
        taken = largest((f"'{each.declaration.name}' at {each.declaration.location}", each.length) for each in takers)
        larger = [target.name for target in Target.all().values() if target.byte_count > self._capacity]
        advice = f"; the {' or '.join(larger)} build has more" if larger else ""
        return f"{cause}, and {left} of {self._capacity} are left" + (f", after {taken}" if taken else "") + advice

    @property
    def _is_short(self) -> bool:
        return sum(aligned(each.length) for each in self._allocations) + self._constant_bytes > self._capacity

    @property
    def _stacked(self) -> dict[Allocation, _Local]:
        return self._locals if self._is_short else {}

    def place_constants(self, used: Collection[Allocation]) -> Constants | None:
        """Puts them above all buffers. Call it first, since the room that they take decides where those lie."""
        kept = [each for data, each in self._constants.items() if data and (self.literal or each in used)]
        self._constant_bytes = sum(aligned(each.length) for each in kept)
        stack = self._highest.end if self._highest else 0
        start = self._lasting_bytes + stack if self._is_short else sum(aligned(a.length) for a in self._allocations)
        block = b""
        for each in kept:
            block = block.ljust(aligned(len(block)), b"\0")
            each.address = start + len(block)
            if each.length > (left := self._capacity - each.address):
                part = Part("", each.declaration.location, 0, each.length, secret=False)
                raise AssemblyError(part.location, self._exhausted(each.declaration.name, part, left, self._highest))
            block += each.data or b""
        return Constants(start, block) if block else None

    def place_buffers(self) -> tuple[Buffer, ...]:
        """Gives every buffer its address, the host's inputs first, and returns the inputs and outputs."""
        stacked, leading = self._stacked, leading_directives(self._vault_roles)
        ordered = sorted(self._allocations, key=lambda each: (*leading, each.directive).index(each.directive))
        address = 0
        for allocation in ordered:
            if allocation in stacked:
                allocation.address = self._lasting_bytes + stacked[allocation].offset
            else:
                allocation.address = address
                address += aligned(allocation.length)
        return tuple(_buffer(allocation) for allocation in ordered if allocation.directive in BUFFER_ROLES)

    def fields(self) -> tuple[ByteField, ...]:
        """Call it once the buffers are placed."""
        return tuple(
            ByteField(
                allocation.declaration.name + part.suffix,
                part.location,
                range(allocation.address + part.offset, allocation.address + part.offset + part.length),
                secret=part.secret or allocation.declaration.secret,
                is_output=allocation.directive.startswith(".output"),
            )
            for allocation in self._allocations
            for part in allocation.parts
        )

    def tenancies(self) -> list[Tenancy]:
        """Of the buffers that may share bytes. Call it once they are placed."""
        return [
            Tenancy(a.declaration.name, range(a.address, a.address + a.length), range(local.start, local.stop))
            for a, local in self._stacked.items()
        ]

    def new_polynomials(
        self, declaration: Declaration, shape: tuple[int, ...], slots: int = 1
    ) -> Polynomial | PolynomialArray:
        name, first = declaration.name, self._serials
        shape += (slots,) * (slots > 1)
        self._serials += prod(shape)
        if self.literal and self._serials > MACHINE.slots:
            cause = f"polynomial slots are exhausted: under .literal each name keeps one of the {MACHINE.slots}"
            raise AssemblyError(declaration.location, cause)
        return PolynomialArray(name, first, shape, slots > 1) if shape else Polynomial(name, first)

    def polynomial_number(self, polynomial: Polynomial) -> int:
        """Its slot in a literal program. Otherwise only the names that are used are counted."""
        return polynomial.serial if self.literal else self._used.setdefault(polynomial.serial, len(self._used))
