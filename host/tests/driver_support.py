"""A bus between the C driver and a simulated core, which the tests can watch and break."""

from host_images import constant

import sabrium
from sabrium import _registers
from sabrium._backends import power_up
from sabrium._backends.driver import Driver
from sabrium._backends.job import Job
from sabrium._backends.native import Program
from sabrium._backends.protocol import Request
from sabrium._native import ffi


class Bus:
    """Passes accesses to a simulator. `answer` may change what a read gives, and `loses` may drop a write."""

    def __init__(self, build="compact"):
        self.build = build
        self.real = real = power_up("verilator", build)
        self.reads, self.writes, self.closed = [], [], False
        self.answer = lambda address, value: value
        self.loses = lambda address: False
        self.callbacks = {
            "read32": ffi.callback("uint32_t(void *, uint32_t)", self.read),
            "write32": ffi.callback("void(void *, uint32_t, uint32_t)", self.write),
            "close": ffi.callback("void(void *)", self.close),
        }
        self.backend = ffi.new("sabrium_backend *", {"context": real.context, "wait": real.wait, **self.callbacks})

    def read(self, context, address):
        self.reads.append(address)
        return self.answer(address, self.real.read32(context, address))

    def write(self, context, address, value):
        self.writes.append(address)
        if not self.loses(address):
            self.real.write32(context, address, value)

    def close(self, context):
        self.closed = True
        self.real.close(context)

    def open(self):
        self.driver = Driver(self.backend)
        self.core = sabrium.Core(self.driver, "verilator", self.build, dual_issue=True)
        return self.core

    def peek(self, address):
        return self.real.read32(self.real.context, _registers.WINDOW_BYTES + address)

    def loads(self, value, instructions):
        """Runs a program, and tells whether the driver had to load it."""
        self.writes.clear()
        assert self.core.run(constant(value, instructions), {}) == {"y": value.to_bytes(2, "little")}
        assert self.core.last_run.attempts == instructions - 2
        return any(_registers.WINDOW_PROGRAM <= address < _registers.WINDOW_BYTES for address in self.writes)


def request_for(image, **inputs):
    return Request(Program(image.to_bytes()), inputs)


def job_for(image, **inputs):
    return Job(request_for(image, **inputs))
