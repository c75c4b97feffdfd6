"""The Verilator core without the driver: its bus, its reset line, and read-only views of its state and RAM ports."""

import ctypes
import functools
import re
from contextlib import closing, contextmanager

import cffi

from sabrium import _registers, _sources, _vault_map
from sabrium._backends import simulator_library
from sabrium._backends.probe import Probe
from sabrium._backends.trace import RAM_PORTS, Signal, traced
from sabrium._native import ffi, lib
from sabrium_compiler import Direction

MAP = vars(_registers) | vars(_vault_map)

_LOGGED_CYCLES = 60_000
_M_PERTURB = -6


@functools.cache
def _state_probe(build):
    path, probe = simulator_library("verilator", build), cffi.FFI()
    probe.cdef(re.sub(r"(?m)^#.*", "", (_sources.ROOT / "host/backends/probe_state.h").read_text()))
    return path, probe, probe.dlopen(str(path))


@functools.cache
def _ram_ports(module, *instances):
    """Those of every RAM below a module of the generated Verilog."""
    if module in RAM_PORTS:
        return [Signal(".".join(instances), port) for port in RAM_PORTS[module]]
    text = (_sources.ROOT / f"bsv/generated/{module}.v").read_text()
    children = re.findall(r"(?m)^  (mk\w+|sabrium_\w*ram) (?:#\([^;]*?\)\) )?(\w+)\(", text)
    return [port for child, name in children for port in _ram_ports(child, *instances, name)]


@contextmanager
def ram_accesses(build):
    """Gives a list, which afterwards holds what was on the ports of all RAMs in each cycle of the block's run."""
    signals = [traced("running"), *_ram_ports(f"sabrium_{build}")]
    probe, width, cycles = Probe(build), 1 + len(signals), []
    rows = probe.ffi.new("uint32_t[]", _LOGGED_CYCLES * width)
    with probe.attached(signals, rows=rows, capacity=_LOGGED_CYCLES) as log:
        yield cycles
    assert log.length and not log.full
    for start in range(0, log.length * width, width):
        cycles += [probe.ffi.buffer(rows + start + 1, 4 * len(signals))[:]] * rows[start]


@contextmanager
def _zeroed_allocations():
    """Otherwise the padding between Verilator's variables holds whatever the heap did."""
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(_M_PERTURB, 0xFF)
    yield
    mallopt(_M_PERTURB, 0)


@functools.cache
def _design_mask(build):
    """Leaves out Verilator's own pointers, which are all that tells two cores apart that began alike."""
    with closing(BareCore(build)) as first, closing(BareCore(build)) as second:
        words = zip(memoryview(first.memory()).cast("Q"), memoryview(second.memory()).cast("Q"), strict=True)
    mask = b"".join(8 * (b"\xff" if one == other else b"\0") for one, other in words)
    assert mask.count(0) < len(mask) / 20
    return int.from_bytes(mask)


class Host:
    """What a host does, in terms of a subclass's `read_word`, `write_word` and `wait`."""

    def read(self, register):
        return self.read_word(MAP[f"REG_{register}"])

    def write(self, register, value):
        self.write_word(MAP[f"REG_{register}"], value)

    def command(self, name):
        self.write("COMMAND", MAP[f"COMMAND_{name}"])

    def status(self):
        word = self.read("STATUS")
        return {name for name in ("RUNNING", "WIPING", "DONE", "PASS", "FAULT") if word & MAP[f"STATUS_{name}"]}

    def settle(self):
        """Waits until the core neither runs nor wipes, and returns its status."""
        for _ in range(1000):
            if not (status := self.status()) & {"RUNNING", "WIPING"}:
                return status
            self.wait(128)
        raise AssertionError("the core hangs")

    def read_bytes(self, address, length):
        addresses = range(MAP["WINDOW_BYTES"] + address, MAP["WINDOW_BYTES"] + address + length, 4)
        return b"".join(self.read_word(each).to_bytes(4, "little") for each in addresses)[:length]

    def write_bytes(self, address, data):
        self._write_words(MAP["WINDOW_BYTES"] + address, data)

    def _write_words(self, address, data):
        for offset in range(0, len(data), 4):
            self.write_word(address + offset, int.from_bytes(data[offset : offset + 4], "little"))

    def load_program(self, image, entry=0):
        for index, word in enumerate(image.words, entry):
            self._write_words(MAP["WINDOW_PROGRAM"] + 16 * index, word.to_bytes(12, "little"))

    def start(self, image, inputs, message=None):
        """The program must be loaded. The message goes into the queue beforehand."""
        for buffer in image.buffers:
            if buffer.direction == Direction.INPUT:
                self.write_bytes(buffer.address, inputs[buffer.name])
        if image.constants:
            self.write_bytes(image.constants.address, image.constants.data)
        if message is not None:
            self.send(message)
        self.command("START")

    def send(self, message):
        *words, last = (int.from_bytes(message[at : at + 4], "little") for at in range(0, len(message) + 1, 4))
        for word in words:
            self.write("MESSAGE_DATA", word)
        self.write("MESSAGE_END", last | len(message) % 4 << MAP["MESSAGE_END_COUNT_SHIFT"])


class BareCore(Host):
    """The seed chooses what its registers and RAMs hold before the first reset. The rest sets a vault's pins."""

    def __init__(self, build, seed=0, **system):
        path, self._probe, self._simulator = _state_probe(build)
        self.backend, self._system = ffi.new("sabrium_backend *"), ffi.new("sabrium_system *", system)
        with _zeroed_allocations():
            assert not lib.sabrium_open_simulator_in(self.backend, bytes(path), seed, self._system)
        self.build, self._context = build, self.backend.context

    def close(self):
        self.backend.close(self._context)

    def read_word(self, address):
        return self.backend.read32(self._context, address)

    def write_word(self, address, value):
        self.backend.write32(self._context, address, value)

    def wait(self, cycles):
        self.backend.wait(self._context, cycles)

    def clock(self):
        """Sends the writes that are queued, and returns the cycles so far."""
        return self.backend.clock(self._context)

    def reset(self):
        self.clock()
        self._simulator.sabrium_pulse_reset(self._context)

    def memory(self):
        self.clock()
        size = self._probe.new("size_t *")
        start = self._simulator.sabrium_probe_state(self._context, size)
        return self._probe.buffer(start, size[0])[:]

    def differences(self, other):
        """How many bits differ, over every register, RAM and wire of the two cores."""
        unequal = int.from_bytes(self.memory()) ^ int.from_bytes(other.memory())
        return (unequal & _design_mask(self.build)).bit_count()
