"""The installed C library, called through cffi by its own headers."""

import re
from types import FunctionType

import cffi
from c_support import pkg_config, run
from uio_support import simulator_library

from sabrium import _registers

HEADERS = ("sabrium.h", "sabrium_simulator.h", "sabrium_vault.h", "sabrium_library.h", "sabrium_schemes.h")
HANDOVER = "".join(f"sabrium_result sabrium_{step}_over_(sabrium_core *, uint64_t);" for step in ("take", "hand"))


class Library:
    def __init__(self, prefix, folder):
        self.ffi = cffi.FFI()
        text = "".join((prefix / "include" / header).read_text() for header in HEADERS)
        self.ffi.cdef(re.sub(r"(?m)^#ifdef __cplusplus\n.*\n#endif$|^#(?!define \w+_(SIZE|COUNT)).*$", "", text))
        self.ffi.cdef(HANDOVER)
        whole = ["-Wl,--whole-archive", *pkg_config(prefix, "--libs"), "-Wl,--no-whole-archive"]
        run("cc", "-shared", *whole, "-o", folder / "sabrium.so")
        self.lib = self.ffi.dlopen(str(folder / "sabrium.so"))


class OpenCore:
    """`randomness` is what its callback will give, and `key_loads` counts the writes to the start of byte memory."""

    def __init__(self, library, build="compact", device_secret=bytes(32)):
        self.ffi, self.lib = ffi, lib = library.ffi, library.lib
        self.core, backend = ffi.new("sabrium_core *"), ffi.new("sabrium_backend *")
        self.system, self.simulator = ffi.new("sabrium_system *", [list(device_secret)]), simulator_library(build)
        assert not lib.sabrium_open_simulator_in(backend, bytes(self.simulator), 0, self.system)
        self.randomness, self.key_loads, self._write32 = b"", 0, backend.write32
        self._read32, self._context = backend.read32, backend.context
        self._callbacks = [
            ffi.callback("int(void *, uint8_t *, size_t)", self._draw),
            ffi.callback("void(void *, uint32_t, uint32_t)", self._write),
        ]
        backend.write32 = self._callbacks[1]
        assert lib.sabrium_open(self.core, backend) == lib.SABRIUM_OK
        lib.sabrium_set_randomness(self.core, self._callbacks[0], ffi.NULL)

    def _draw(self, _, target, count):
        drawn, self.randomness = self.randomness[:count], self.randomness[count:]
        self.ffi.memmove(target, drawn, len(drawn))
        return len(drawn) - count

    def _write(self, context, address, value):
        self.key_loads += address == _registers.WINDOW_BYTES
        self._write32(context, address, value)

    def first_word(self):
        return self._read32(self._context, _registers.WINDOW_BYTES)

    @property
    def report(self):
        return self.lib.sabrium_last_run(self.core)

    def size(self, scheme, what):
        return getattr(self.lib, f"SABRIUM_{scheme.replace('-', '_').upper()}_{what}_SIZE", 0)

    def output(self, scheme, what):
        """It starts with other bytes than zeros."""
        size = self.size(scheme, what)
        return self.ffi.new(f"uint8_t[{size}]", [0xEE] * size)

    def call(self, scheme, name, *arguments):
        """The result's name."""
        return self.do(f"{scheme.replace('-', '_')}_{name}", *arguments)

    def do(self, name, *arguments):
        result = getattr(self.lib, f"sabrium_{name}")(self.core, *arguments)
        return self.ffi.typeof("sabrium_result").elements[result].removeprefix("SABRIUM_")

    def both_ways(self, scheme, name, seed, outputs, *inputs):
        """Calls it with the seed from the callback, then its _derand twin. Returns the outputs, which must agree."""
        results = []
        for suffix, last in [("", ())] + [("_derand", (seed,))] * bool(seed):
            self.randomness = b"" if last else seed
            buffers, length = [self.output(scheme, what) for what in outputs], self.ffi.new("size_t *")
            lengths = [length] * (outputs == ["SIGNATURE"])
            given = [each() if isinstance(each, FunctionType) else each for each in inputs]
            assert self.call(scheme, name + suffix, *buffers, *lengths, *given, *last) == "OK"
            assert (self.randomness, length[0]) == (b"", len(buffers[0]) * len(lengths))
            results.append([bytes(each) for each in buffers])
        assert results[0] == results[-1]
        return results[0]

    def message(self, head=b"", tail=None, context=b"", **members):
        """A sabrium_message whose tail is a file that is read in small pieces."""

        def read(_, target, capacity):
            piece = tail.read(min(capacity, 77))
            self.ffi.memmove(target, piece, len(piece))
            return len(piece)

        members |= {"data": self.ffi.new("uint8_t[]", head), "context": self.ffi.new("uint8_t[]", context)}
        if tail:
            members["read"] = self.ffi.callback("ptrdiff_t(void *, uint8_t *, size_t)", read, -1, lambda *_: None)
        self._callbacks.append(members)
        return self.ffi.new("sabrium_message *", members | {"length": len(head), "context_length": len(context)})
