"""Fetches PQClean's C sources, which its maintainers publish in crates, and compiles them into the user's cache."""

import functools
import hashlib
import importlib.util
import json
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

import cffi
from filelock import FileLock

from sabrium._cache import cache_folder


class OracleError(Exception):
    """PQClean could not be built, or was called wrongly."""


@dataclass(frozen=True, eq=False)
class Crate:
    name: str
    version: str
    schemes: Mapping[str, str]  # each scheme's family: crypto_kem or crypto_sign
    has_contexts: bool = False  # then `signature` and `verify` end in _ctx, and take a context before the key
    suffix: str = ""  # what PQClean's name of a scheme has beyond ours
    keeps_hyphens: bool = True  # in the name of a scheme's folder

    def folder(self, scheme: str) -> str:
        name = scheme if self.keeps_hyphens else scheme.replace("-", "")
        return f"{self.schemes[scheme]}/{name}{self.suffix}/clean"

    def prefix(self, scheme: str) -> str:
        return f"PQCLEAN_{(scheme + self.suffix).upper().replace('-', '')}_CLEAN_"


_SIZES = {
    "crypto_kem": ("PUBLICKEYBYTES", "SECRETKEYBYTES", "CIPHERTEXTBYTES", "BYTES"),
    "crypto_sign": ("PUBLICKEYBYTES", "SECRETKEYBYTES", "BYTES"),
}
_FUNCTIONS = {
    "crypto_kem": (
        "keypair(uint8_t *, uint8_t *)",
        "enc(uint8_t *, uint8_t *, const uint8_t *)",
        "dec(uint8_t *, const uint8_t *, const uint8_t *)",
    ),
    "crypto_sign": (
        "keypair(uint8_t *, uint8_t *)",
        "signature{ctx}(uint8_t *, size_t *, const uint8_t *, size_t, {context}const uint8_t *)",
        "verify{ctx}(const uint8_t *, size_t, const uint8_t *, size_t, {context}const uint8_t *)",
    ),
}


@functools.cache
def load(crate: Crate) -> ModuleType:
    """The crate's extension module. Its `PQCLEAN_randombytes` is for the caller to define."""
    recipe = Path(__file__).read_bytes() + repr(crate).encode()
    name = f"{crate.name.replace('-', '_')}_{hashlib.sha256(recipe).hexdigest()[:16]}"
    library = cache_folder() / "pqclean" / (name + sysconfig.get_config_var("EXT_SUFFIX"))
    library.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(library.parent / f"{name}.lock"):
        if not library.exists():
            print(f"Building PQClean from {crate.name} {crate.version} into {library.parent}", file=sys.stderr)
            with tempfile.TemporaryDirectory(dir=library.parent) as work:
                _compile(crate, name, _fetch(crate, Path(work)), Path(work)).replace(library)
    specification = importlib.util.spec_from_file_location(name, library)
    assert specification is not None
    return importlib.util.module_from_spec(specification)


def _fetch(crate: Crate, work: Path) -> Path:
    """Have cargo download the crate, and return its PQClean folder. No Rust is compiled."""
    if shutil.which("cargo") is None:
        raise OracleError("cargo, which downloads PQClean's sources, is not on the PATH; `make test` installs it")
    manifest = work / "Cargo.toml"
    manifest.write_text(
        '[package]\nname = "oracle"\nversion = "0.0.0"\n[lib]\npath = "none.rs"\n[workspace]\n'
        f'[dependencies]\n{crate.name} = "={crate.version}"\n'
    )
    command = ["cargo", "metadata", "--format-version", "1", "--manifest-path", str(manifest)]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        raise OracleError(f"cargo could not download {crate.name} {crate.version}:\n{result.stderr}")
    (package,) = (package for package in json.loads(result.stdout)["packages"] if package["name"] == crate.name)
    return Path(package["manifest_path"]).parent / "pqclean"


def _compile(crate: Crate, name: str, pqclean: Path, work: Path) -> Path:
    builder = cffi.FFI()
    builder.cdef('extern "Python+C" int PQCLEAN_randombytes(uint8_t *, size_t);')
    sources, headers = [pqclean / "common/fips202.c"], ""
    ctx, context = ("_ctx", "const uint8_t *, size_t, ") if crate.has_contexts else ("", "")
    for scheme, family in crate.schemes.items():
        sources += sorted((pqclean / crate.folder(scheme)).glob("*.c"))
        headers += f'#include "{crate.folder(scheme)}/api.h"\n'
        for size in _SIZES[family]:
            builder.cdef(f"#define {crate.prefix(scheme)}CRYPTO_{size} ...")
        for function in _FUNCTIONS[family]:
            builder.cdef(f"int {crate.prefix(scheme)}{family}_{function.format(ctx=ctx, context=context)};")
    builder.set_source(
        name,
        headers,
        sources=[str(source) for source in sources],
        include_dirs=[str(pqclean), str(pqclean / "common")],
        define_macros=[("randombytes", "PQCLEAN_randombytes")],  # the oldest crate's has no prefix
        extra_compile_args=["-O1", "-g0"],
    )
    try:
        return Path(builder.compile(tmpdir=str(work)))
    except cffi.VerificationError as error:
        raise OracleError(f"PQClean did not compile; it needs a C compiler and Python's headers: {error}") from error
