"""The shipped programs, assembled on first use."""

import functools
from contextlib import suppress
from pathlib import Path

import sabrium_compiler
from sabrium import _cache, _sources
from sabrium._backends.native import Program
from sabrium_compiler import Target

from .catalogue import Scheme


def shipped_sources() -> dict[str, bytes]:
    return _sources.read("**/*.sasm", root=sabrium_compiler.PROGRAMS_FOLDER)


@functools.cache
def _toolchain_digest() -> str:
    compiler = _sources.read("**/*.py", "**/*.toml", "**/*.lark", root=Path(sabrium_compiler.__file__).parent)
    return _cache.digest(compiler | shipped_sources())


def shipped_source(scheme: Scheme, operation: str) -> tuple[Path, dict[str, int]]:
    """An operation's source file, and the constants to assemble it with.

    One that ends in -mu takes an external mu, and one that starts with sealed- is for a sealed key.
    """
    folder, defines = scheme._traits.folder, dict(scheme.defines)
    if operation.startswith("sealed-"):
        folder, _, operation = operation.partition("-")
    if operation.endswith("-mu"):
        defines["EXTERNAL_MU"] = 1
    return sabrium_compiler.PROGRAMS_FOLDER / folder / f"{operation.removesuffix('-mu')}.sasm", defines


@functools.cache
def shipped_program(scheme: Scheme, operation: str, target: Target) -> Program:
    made_for = f"{target.lanes}-{target.keccak_rounds}-{'-'.join(sorted(target.features))}"
    entry = _cache.cache_folder() / "images" / f"{scheme.name}-{operation}-{made_for}-{_toolchain_digest()}.img"
    with suppress(OSError, sabrium_compiler.ImageError):
        return Program(entry.read_bytes())
    image = sabrium_compiler.assemble(*shipped_source(scheme, operation), target=target).to_bytes()
    with suppress(OSError):  # without a cache, the next process only has to assemble it again
        _cache.publish(entry, image)
    return Program(image)
