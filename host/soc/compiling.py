"""Cross-compiling the C library, and a firmware for each scheme with PQClean's `clean` code beside it."""

import sysconfig
from pathlib import Path

from sabrium import Scheme
from sabrium._tools.embedding import identifier
from verif._pqclean_build import _fetch
from verif.pqclean import _CRATES

from .system import RAM_ORIGIN, RAM_SIZE, Elaborated
from .tools import HERE, call

_TOOLS = "riscv64-unknown-elf-"
# The older specification counts the CSR instructions among rv32i, and so finds the compiler's library for rv32im.
_FLAGS = ("-march=rv32im", "-misa-spec=2.2", "-mabi=ilp32", "-O2", "-ffreestanding")
_OWN_FLAGS = ("-std=c99", "-Wall", "-Wextra", "-Werror", "-Wshadow", "-Wconversion")
_SOURCES = HERE / "firmware"


def installed_library(folder: Path) -> Path:
    """As a user builds it. Returns its prefix."""
    cmake, build, prefix = Path(sysconfig.get_path("scripts"), "cmake"), folder / "library", folder / "installed"
    settings = {"SYSTEM_NAME": "Generic", "C_COMPILER": f"{_TOOLS}gcc", "C_FLAGS": " ".join(_FLAGS)}
    settings |= {"TRY_COMPILE_TARGET_TYPE": "STATIC_LIBRARY", "INSTALL_LIBDIR": "lib"}
    call(cmake, HERE.parents[1], *(f"-DCMAKE_{name}={value}" for name, value in settings.items()), folder=build)
    call(cmake, "--build", ".", folder=build)
    call(cmake, "--install", ".", "--prefix", prefix, folder=build)
    return prefix


def _scheme_header(scheme: Scheme) -> str:
    crate = _CRATES[scheme.name]
    lines = [
        f'#include "{crate.folder(scheme.name)}/api.h"',
        f"#define SABRIUM(call) sabrium_{identifier(scheme.name)}_##call",
        f"#define PQCLEAN(call) {crate.prefix(scheme.name)}{crate.schemes[scheme.name]}_##call",
        f"#define SIZE(what) SABRIUM_{identifier(scheme.name).upper()}_##what##_SIZE",
    ]
    return "\n".join(lines) + "\n"


def built_firmware(scheme: Scheme, system: Elaborated, library: Path, folder: Path) -> Path:
    """The contents of RAM."""
    crate = _CRATES[scheme.name]
    (folder / "fetch").mkdir(parents=True, exist_ok=True)
    pqclean = _fetch(crate, folder / "fetch")
    (folder / "system.h").write_text(system.header)
    (folder / "scheme.h").write_text(_scheme_header(scheme))
    compiler = [f"{_TOOLS}gcc", *_FLAGS, f"-I{_SOURCES / 'libc'}", "-isystem", str(pqclean)]

    theirs = [pqclean / "common/fips202.c", *sorted((pqclean / crate.folder(scheme.name)).glob("*.c"))]
    # -fbuiltin gives back the optimisations of a hosted build. The older crate's randombytes has no prefix.
    options = ["-fbuiltin", f"-I{pqclean / 'common'}", "-Drandombytes=PQCLEAN_randombytes"]
    call(*compiler, *options, *theirs, "-nostdlib", "-r", "-o", "pqclean.o", folder=folder)

    ours = [_SOURCES / name for name in ("board.c", "measure.c", f"{scheme.kind}.c", "libc/libc.c")]
    link = ["-nostdlib", "-T", str(_SOURCES / "firmware.ld"), "-Wl,--gc-sections,--no-warn-rwx-segments"]
    link += [f"-Wl,--defsym=RAM_ORIGIN={RAM_ORIGIN},--defsym=RAM_SIZE={RAM_SIZE}", f"-L{library / 'lib'}"]
    includes = ["-I.", f"-I{library / 'include'}"]
    files = [*map(str, ours), "pqclean.o", "-lsabrium", "-lgcc"]
    call(*compiler, *_OWN_FLAGS, *includes, *link, *files, "-o", "firmware.elf", folder=folder)
    call(f"{_TOOLS}objcopy", "-O", "binary", "firmware.elf", "firmware.bin", folder=folder)
    return folder / "firmware.bin"
