"""Writes the C source of sabrium._native, the driver's cffi binding. CMake runs this."""

import re
import sys
from pathlib import Path

import cffi

HEADERS = ("sabrium.h", "sabrium_simulator.h", "sabrium_spi.h", "sabrium_spidev.h", "sabrium_uio.h", "sabrium_vault.h")


def declarations(header: str) -> str:
    """A header without the preprocessor lines, which cffi cannot read."""
    text = (Path(__file__).with_name("include") / header).read_text(encoding="utf-8")
    return re.sub(r"^#ifdef __cplusplus\n.*\n#endif$|^#.*$", "", text, flags=re.MULTILINE)


if __name__ == "__main__":
    builder = cffi.FFI()
    builder.cdef("".join(map(declarations, HEADERS)))
    builder.cdef('extern "Python" ptrdiff_t read_python_message(void *, uint8_t *, size_t);')
    includes = (f'#include "{header}"\n' for header in HEADERS)
    builder.set_source("sabrium._native", "".join(includes))
    builder.emit_c_code(sys.argv[1])
