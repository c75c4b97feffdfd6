"""Compiling the provider, with the programs' images inside it, into the user's cache."""

import os
import platform
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from asn1crypto import algos

import sabrium
from sabrium import SCHEMES, Error, Scheme, _cache, _sources
from sabrium._backends import DEFAULT_BUILD
from sabrium._schemes.programs import shipped_program
from sabrium.keyfiles._der import OBJECT_IDENTIFIERS
from sabrium_compiler import Target

from .openssl import OpenSsl

_FLAGS = ("-std=c99", "-O2", "-g", "-Wall", "-Wextra", "-Werror", "-Wpedantic", "-Wshadow", "-Wconversion")
_MODULE_SOURCES = (
    "host/provider/module/*.[ch]",
    "host/driver/*.[ch]",
    "host/driver/include/*.h",
    "host/backends/*simulator.[ch]",
    "host/backends/uio*.[ch]",
)
_OPERATIONS = {
    "kem": ("keygen", "pubkey", "encaps", "decaps"),
    "signature": ("keygen", "pubkey", "sign", "sign-mu", "verify", "verify-mu"),
}


def _identifier(name: str) -> str:
    return name.upper().replace("-", "_")


def _array(data: bytes) -> str:
    """C for a pointer to these bytes, and their number."""
    return f"(const uint8_t[]){{{','.join(map(str, data))}}}, {len(data)}"


def _definition(scheme: Scheme, target: Target) -> str:
    is_kem = scheme.kind == "kem"
    algorithm_id = algos.AlgorithmIdentifier({"algorithm": OBJECT_IDENTIFIERS[scheme.name]}).dump()
    programs = ",\n".join(
        f'[{_identifier(name)}] = {{"{name}", {_array(shipped_program(scheme, name, target).image)}}}'
        for name in _OPERATIONS[scheme.kind]
    )
    return f"""
const scheme {_identifier(scheme.name)} = {{
    .name = "{scheme.name.upper()}",
    .is_kem = {int(is_kem)},
    .bits = {scheme.name.removeprefix("ml-kem-") if is_kem else 8 * scheme.public_key_size},
    .category = {scheme.level},
    .public_key_size = {scheme.public_key_size},
    .secret_key_size = {scheme.secret_key_size},
    .seed_size = {scheme.keygen_seed_size},
    .result_size = {scheme.ciphertext_size or scheme.signature_size},
    .algorithm_id = {_array(algorithm_id)},
    .programs = {{{programs}}},
}};
"""


def _schemes_source(target: Target) -> bytes:
    opening = f'#include "provider.h"\nconst char PROVIDER_VERSION[] = "{sabrium.__version__}";\n'
    return "".join([opening, *(_definition(SCHEMES[name], target) for name in OBJECT_IDENTIFIERS)]).encode()


def _compiled(name: str, sources: dict[str, bytes], openssl: OpenSsl, options: Sequence[str]) -> Path:
    command = [*shlex.split(os.environ.get("CC") or "cc"), *_FLAGS, "-Ihost/driver/include", "-o", name]
    command += ["-isystem", str(openssl.prefix / "include"), *(f"-L{folder}" for folder in openssl.library_folders)]
    command += [*(path for path in sources if path.endswith(".c")), *options, "-lcrypto"]
    method = repr((command, openssl.version, platform.machine(), platform.libc_ver())).encode()
    entry = _cache.cache_folder() / "provider" / f"{_cache.digest(sources | {'': method})}-{name}"
    if os.access(entry, os.X_OK):
        return entry
    print(f"Compiling {name} for {openssl.version} (only on first use)", file=sys.stderr, flush=True)
    with tempfile.TemporaryDirectory(prefix="sabrium-") as folder:
        for path, content in sources.items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_bytes(content)
        outcome = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        if outcome.returncode:
            raise Error(f"compiling {name} failed:\n{outcome.stderr.strip()}")
        _cache.publish(entry, Path(folder, name).read_bytes())
    entry.chmod(0o755)
    return entry


def built_module(openssl: OpenSsl, options: Sequence[str] = (), build: str = DEFAULT_BUILD) -> Path:
    """The provider, with programs ordered for the build.

    It has no run path, since it must use the libcrypto of the program that loads it.
    """
    sources = _sources.read(*_MODULE_SOURCES) | {"host/provider/module/schemes.c": _schemes_source(Target.named(build))}
    shared = ["-shared", "-fPIC", "-fvisibility=hidden", "-Wl,--no-undefined", "-ldl", "-pthread"]
    return _compiled("sabrium.so", sources, openssl, [*shared, *options])


def built_program(source: str, openssl: OpenSsl, options: Sequence[str] = ()) -> Path:
    """A program of one C file, named from the checkout's root, that uses OpenSSL."""
    run_paths = [f"-Wl,-rpath,{folder}" for folder in openssl.library_folders]
    return _compiled(Path(source).stem, _sources.read(source), openssl, [*run_paths, "-pthread", "-lssl", *options])
