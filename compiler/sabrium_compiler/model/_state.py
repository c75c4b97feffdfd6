"""Everything that an instruction can read or change."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from typing import Any

from .._errors import Error
from ..isa import ENUMS, MACHINE
from ._cshake import CShake
from ._ring import RINGS, N, Polynomial

Fields = Mapping[str, int]

# hashlib's SHAKE gives its output all at once, so an endless loop of squeezes would fill the host's memory.
_MOST_SQUEEZED_MIB = 16


class FaultCode(IntEnum):
    """The faults that a program can cause, with the codes of the FAULT register."""

    ILLEGAL_INSTRUCTION = 1
    OUT_OF_RANGE = 2
    CALL_OVERFLOW = 3
    CALL_UNDERFLOW = 4
    SPONGE_ORDER = 5
    CYCLE_LIMIT = 6


class Trap(Exception):
    """Unwinds a faulting instruction."""

    def __init__(self, code: FaultCode) -> None:
        super().__init__(code.name)
        self.code = code


class Unspecified(Exception):
    """Unwinds an instruction whose result may differ between builds. The assembler writes none."""


def specified(condition: bool, cause: str) -> None:
    if not condition:
        raise Unspecified(cause)


class UndefinedError(Error):
    """The program asks for something to which the model can give no result."""


class StarvedError(UndefinedError):
    """The program wants a message after the only one, or when the host sends none."""


class Phase(Enum):
    CLOSED = auto()
    ABSORBING = auto()
    SQUEEZING = auto()


def _new_hash(function: int) -> Any:
    """A SHAKE's digest() takes a length."""
    name = ENUMS["HashFunction"][function]
    if name.startswith("cshake"):
        return CShake(int(name.removeprefix("cshake")))
    return hashlib.new(name.replace("shake", "shake_"))


class Sponge:
    """A Keccak sponge that is absorbed into, finished, and then squeezed in pieces."""

    def __init__(self) -> None:
        self.phase = Phase.CLOSED
        self.squeezed = 0
        self._hash = _new_hash(0)
        self._output = b""

    def begin(self, function: int) -> None:
        self._hash = _new_hash(function)
        self.phase = Phase.ABSORBING

    def absorb(self, data: bytes) -> None:
        self.require(Phase.ABSORBING)
        self._hash.update(data)

    def finish(self) -> None:
        self.require(Phase.ABSORBING)
        self.phase, self.squeezed, self._output = Phase.SQUEEZING, 0, b""

    def squeeze(self, length: int) -> bytes:
        self.require(Phase.SQUEEZING)
        start, end = self.squeezed, self.squeezed + length
        if end > len(self._output):
            self._output = self._at_least(end)
        self.squeezed = end
        return self._output[start:end]

    def close(self) -> None:
        self.phase = Phase.CLOSED

    def require(self, phase: Phase) -> None:
        if self.phase is not phase:
            raise Trap(FaultCode.SPONGE_ORDER)

    def require_words(self) -> None:
        """The coefficient pipeline takes output only from the start of a word."""
        if self.phase is not Phase.SQUEEZING or self.squeezed % 8:
            raise Trap(FaultCode.SPONGE_ORDER)

    def _at_least(self, length: int) -> bytes:
        if self._hash.digest_size == 0:
            if length > _MOST_SQUEEZED_MIB << 20:
                raise UndefinedError(f"the model squeezes at most {_MOST_SQUEEZED_MIB} MiB from one hash")
            # hashlib cannot resume a SHAKE, so ask for twice as much to keep the total work linear.
            return bytes(self._hash.digest(min(2 * length, _MOST_SQUEEZED_MIB << 20)))
        if length > self._hash.digest_size:
            raise UndefinedError(f"{self._hash.name} gives {self._hash.digest_size} bytes, not {length}")
        return bytes(self._hash.digest())


@dataclass
class Prefixes:
    """What waits for the next instruction that is no prefix."""

    offsets: dict[str, int] = field(default_factory=dict)  # of "source" and of "target"
    supplied: int | None = None


@dataclass
class State:
    """The machine as a wipe leaves it, with the pieces of a message in its queue."""

    message: Iterable[bytes] | None = ()
    memory: bytearray = field(default_factory=lambda: bytearray(MACHINE.bytes))
    slots: list[Polynomial] = field(default_factory=lambda: [[0] * N for _ in range(MACHINE.slots)])
    flags: list[bool] = field(default_factory=lambda: [False] * MACHINE.flags)
    scalars: list[int] = field(default_factory=lambda: [0] * MACHINE.scalars)
    calls: list[int] = field(default_factory=list)
    sponge: Sponge = field(default_factory=Sponge)
    attempts: int = 0
    ring: int = 0  # its modulus, once the run has set one
    twiddles: list[Polynomial] = field(default_factory=lambda: [[0] * N] * MACHINE.twiddle_tables)
    accumulator: list[int] = field(default_factory=lambda: [0] * N)  # signed
    prefixes: Prefixes | None = None

    def operands(self, *extents: tuple[int, int]) -> list[range]:
        """The bytes at each address and length. The core checks all of a format's, even those that go unused."""
        reach = len(self.memory) if self.prefixes and self.prefixes.offsets else min(len(self.memory), MACHINE.bytes)
        if any(address + length > reach for address, length in extents):
            raise Trap(FaultCode.OUT_OF_RANGE)
        return [range(address, address + length) for address, length in extents]

    def modulus(self, fields: Fields) -> int:
        if fields["ring"] and not self.ring:
            raise Trap(FaultCode.ILLEGAL_INSTRUCTION)
        return self.ring if fields["ring"] else RINGS[fields["modulus"]].q

    def read(self, address: int, length: int) -> bytes:
        return bytes(self.memory[address : address + length])

    def write(self, address: int, data: bytes) -> None:
        self.memory[address : address + len(data)] = data

    def polynomial(self, slot: int, q: int) -> Polynomial:
        specified(max(self.slots[slot]) < q, f"slot {slot} holds a coefficient that is not below {q}")
        return self.slots[slot]

    def scalar_plus(self, scalar: int, value: int) -> int:
        return (self.scalars[scalar] + value) & 0xFFFF

    def set_scalar(self, scalar: int, value: int) -> None:
        if scalar != 0:
            self.scalars[scalar] = value

    def raise_flag(self, flag: int, condition: bool) -> None:
        """Flags are sticky: only `clear` lowers one."""
        self.flags[flag] |= condition

    def take_message(self) -> Iterable[bytes]:
        if self.message is None:
            raise StarvedError("no message is left to absorb, so the core would wait for ever")
        message, self.message = self.message, None
        return message


def require_apart(first: range, second: range) -> None:
    specified(max(first.start, second.start) >= min(first.stop, second.stop), "its byte operands overlap")
