"""Compiling the provider, with the programs' images inside it, into the user's cache."""

import os
import platform
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from asn1crypto import algos

from sabrium import _cache, _sources
from sabrium._backends import DEFAULT_BUILD
from sabrium._schemes import sealing
from sabrium._schemes.catalogue import SCHEMES, Scheme
from sabrium._schemes.programs import shipped_program
from sabrium._tools.embedding import embedded_program, identifier
from sabrium.keyfiles._der import OBJECT_IDENTIFIERS
from sabrium_compiler import Error, Target
from sabrium_compiler.isa._tables import VAULT

from .openssl import OpenSsl

_FLAGS = ("-std=c99", "-O2", "-g", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion")
_MODULE_SOURCES = (
    "host/provider/module/*.[ch]",
    "host/library/call.[ch]",
    "host/library/sealed.h",
    "host/library/include/sabrium_library.h",
    "host/driver/*.[ch]",
    "host/driver/include/*.h",
    "host/backends/*simulator.[ch]",
    "host/backends/causes.[ch]",
    "host/backends/uio*.[ch]",
)
_OPERATIONS = {
    "kem": ("keygen", "pubkey", "encaps", "decaps"),
    "signature": ("keygen", "pubkey", "sign", "sign-mu", "verify", "verify-mu"),
}
_SEALED_OPERATIONS = {
    "kem": ("sealed-open", "sealed-decaps"),
    "signature": ("sealed-open", "sealed-sign", "sealed-sign-mu"),
}


def _listed(data: bytes) -> str:
    return f"{{{', '.join(map(str, data))}}}"


def _sealed_members(scheme: Scheme, name: str, operations: Sequence[str], target: Target) -> str:
    """Without the programs it still knows a sealed key's file, and can say what is missing."""
    header = sealing.HEADER.pack(sealing.MAGIC, sealing.VERSION, sealing.CODES[scheme])
    members = [f".sealed_header = {_listed(header)}", f".sealing.size = {sealing.sealed_size(scheme)}"]
    if operations:
        digests = b"".join(shipped_program(scheme, each, target).digest for each in operations)
        members += [f".sealing.opener = &{name}_SEALED_OPEN", f".digest_count = {len(operations)}"]
        members.append(f".digests = (const uint8_t[]){_listed(digests)}")
    return ", ".join(members)


def _definition(scheme: Scheme, target: Target) -> str:
    is_kem, name = scheme.kind == "kem", identifier(scheme.name).upper()
    algorithm_id = algos.AlgorithmIdentifier({"algorithm": OBJECT_IDENTIFIERS[scheme.name]}).dump()
    sealed = _SEALED_OPERATIONS[scheme.kind] if VAULT in target.features else ()
    operations = {identifier(operation).upper(): operation for operation in (*_OPERATIONS[scheme.kind], *sealed)}
    programs = (embedded_program(f"{name}_{code}", scheme, each, target) for code, each in operations.items())
    return f"""{"".join(programs)}
const scheme {name} = {{
    .name = "{scheme.name.upper()}",
    .is_kem = {int(is_kem)},
    .bits = {scheme.name.removeprefix("ml-kem-") if is_kem else 8 * scheme.public_key_size},
    .category = {scheme.level},
    .public_key_size = {scheme.public_key_size},
    .secret_key_size = {scheme.secret_key_size},
    .seed_size = {scheme.keygen_seed_size},
    .result_size = {scheme.ciphertext_size or scheme.signature_size},
    .algorithm_id = (const uint8_t[]){_listed(algorithm_id)},
    .algorithm_id_size = {len(algorithm_id)},
    .programs = {{{", ".join(f"[{code}] = &{name}_{code}" for code in operations)}}},
    {_sealed_members(scheme, name, sealed, target)},
}};
"""


def _schemes_source(target: Target) -> bytes:
    release = version("sabrium")
    opening = f'#include "provider.h"\nconst char PROVIDER_VERSION[] = "{release}";\n'
    listed = "".join(f"&{identifier(name).upper()}, " for name in OBJECT_IDENTIFIERS)
    opening += f"const scheme *const SCHEMES[] = {{{listed}NULL}};\n"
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

    It has no run path, since it must use the libcrypto of the program that loads it. A warning is no error,
    since a user's compiler or OpenSSL may be newer than ours.
    """
    sources = _sources.read(*_MODULE_SOURCES) | {"host/provider/module/schemes.c": _schemes_source(Target.named(build))}
    shared = ["-shared", "-fPIC", "-fvisibility=hidden", "-Wl,--no-undefined", "-ldl", "-pthread"]
    return _compiled("sabrium.so", sources, openssl, [*shared, *options])


def built_program(source: str, openssl: OpenSsl, options: Sequence[str] = (), headers: Sequence[str] = ()) -> Path:
    """A program of one C file, named from the checkout's root, that uses OpenSSL."""
    run_paths = [f"-Wl,-rpath,{folder}" for folder in openssl.library_folders]
    return _compiled(
        Path(source).stem,
        _sources.read(source, *headers),
        openssl,
        ["-Werror", *run_paths, "-pthread", "-lssl", *options],
    )
