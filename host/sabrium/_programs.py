"""The shipped programs, assembled on first use."""

import functools
from contextlib import suppress
from pathlib import Path

import sabrium_compiler

from . import _cache, _sources
from ._driver import Program
from ._schemes import Scheme


@functools.cache
def _toolchain_digest() -> str:
    compiler = _sources.read("**/*.py", "**/*.toml", "**/*.lark", root=Path(sabrium_compiler.__file__).parent)
    return _cache.digest(compiler | _sources.read("programs/**/*.sasm"))


@functools.cache
def shipped_program(scheme: Scheme, operation: str) -> Program:
    entry = _cache.cache_folder() / "images" / f"{scheme.name}-{operation}-{_toolchain_digest()}.img"
    with suppress(OSError, sabrium_compiler.ImageError):
        return Program(entry.read_bytes())
    source = _sources.ROOT / "programs" / scheme.family / f"{operation}.sasm"
    image = sabrium_compiler.assemble(source, {"LEVEL": scheme.level}).to_bytes()
    with suppress(OSError):  # without a cache, the next process only has to assemble it again
        _cache.publish(entry, image)
    return Program(image)
