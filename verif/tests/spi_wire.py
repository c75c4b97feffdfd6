"""A wire that the tests can break, between the C back end and the pins of a core under Verilator."""

import functools
import re
from binascii import crc_hqx

import cffi
from bare_core import BareCore

import sabrium
from sabrium import _sources
from sabrium._backends import simulator_library
from sabrium._backends.driver import Driver
from sabrium._native import ffi, lib

MOSI, SCK, SELECTED = 1, 2, 4
BITS = {digit: bytes(2 * [SELECTED | int(digit)] + 2 * [SELECTED | SCK | int(digit)]) for digit in "01"}
DESELECTED = bytes(4)
_MISO = bytes(b"01"[pins & 1] for pins in range(256))


@functools.cache
def _master(build):
    binding = cffi.FFI()
    binding.cdef(re.sub(r"(?m)^#.*", "", (_sources.ROOT / "host/backends/spi_master.h").read_text()))
    return binding, binding.dlopen(str(simulator_library("verilator", build)))


def frame(*words):
    """What the host sends for a header and these words, by Python's own CRC."""
    sent, check = [], 0xFFFF
    for word in words:
        check = crc_hqx(word.to_bytes(4), check)
        sent.append(word.to_bytes(4) + check.to_bytes(2))
    return sent[0] + b"\0" + b"".join(sent[1:]) + b"\0"


def digits(data):
    return f"{int.from_bytes(data):0{8 * len(data)}b}"


def _flipped(bits, at):
    return bits[:at] + "10"[int(bits[at])] + bits[at + 1 :]


def _with_lost_clock(wire, bits, at):
    answer = wire.exchange(bits[:at] + bits[at + 1 :] + "0")
    return answer[: at + 1] + answer[at:-1]


def _with_extra_clock(wire, bits, at):
    answer = wire.exchange(bits[: at + 1] + bits[at:])
    return answer[:at] + answer[at + 1 :]


# Each gives what the host receives if the trouble strikes at this bit.
TROUBLES = {
    "cut": lambda wire, bits, at: wire.exchange(bits[:at]).ljust(len(bits), "10"[at == len(bits) - 1]),
    "split": lambda wire, bits, at: wire.exchange(bits[:at]) + wire.exchange(bits[at:]),
    "flipped MOSI": lambda wire, bits, at: wire.exchange(_flipped(bits, at)),
    "flipped MISO": lambda wire, bits, at: _flipped(wire.exchange(bits), at),
    "MISO stuck low": lambda wire, bits, at: wire.exchange(bits)[:at].ljust(len(bits), "0"),
    "lost clock": _with_lost_clock,
    "extra clock": _with_extra_clock,
}


class Wire:
    """`trouble` gets each frame's number and bits. It returns what the host receives, or None to let the frame pass."""

    def __init__(self, build, seed=0, polls=False, longest_transfer=0):
        self.bare = BareCore(build, seed)
        self.bare.settle()
        self.frames, self.trouble = [], lambda number, bits: None
        real, self._transfer = self.bare.backend, ffi.callback("bool(void *, uint8_t *, size_t)", self._carry)
        bus = {"context": real.context, "transfer": self._transfer, "longest_transfer": longest_transfer}
        bus |= {} if polls else {"wait": real.wait}
        self.spi, self.backend = ffi.new("sabrium_spi *"), ffi.new("sabrium_backend *")
        assert not lib.sabrium_open_spi(self.backend, self.spi, ffi.new("sabrium_spi_bus *", bus))

    def close(self):
        self.bare.close()

    def open(self):
        return sabrium.Core(Driver(self.backend), "verilator", self.bare.build, dual_issue=True)

    def drive(self, pins):
        binding, master = _master(self.bare.build)
        cycles = binding.new("uint8_t[]", list(pins))
        assert master.sabrium_drive_spi_pins(self.bare.backend.context, cycles, len(pins))
        return binding.buffer(cycles)[:]

    def exchange(self, bits, ending=bytes(2 * [SELECTED]) + DESELECTED):
        seen = self.drive(DESELECTED + b"".join(map(BITS.get, bits)) + ending)
        return seen[len(DESELECTED) + 1 :: 4][: len(bits)].translate(_MISO).decode()

    def spoil(self, trouble, at, later=0):
        """Strikes the next frame, or a later one."""
        chosen = len(self.frames) + later
        self.trouble = lambda number, bits: TROUBLES[trouble](self, bits, at % len(bits)) if number == chosen else None

    def _carry(self, _, data, count):
        bits = digits(ffi.buffer(data, count)[:])
        answer = self.trouble(len(self.frames), bits) or self.exchange(bits)
        self.frames.append(bits)
        ffi.memmove(data, int(answer, 2).to_bytes(count), count)
        return True

    def read(self, address):
        return self.backend.read32(self.spi, address)

    def write(self, address, value):
        self.backend.write32(self.spi, address, value)

    def recover(self):
        return self.backend.recover(self.spi)
