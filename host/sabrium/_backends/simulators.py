"""How each simulator is built: its tools, its sources and its commands."""

import platform
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from sabrium import _bsc, _sources
from sabrium._errors import BackendError
from sabrium_compiler import Target
from sabrium_compiler._builds import AXI, SPI
from sabrium_compiler.isa._tables import VAULT

from .trace import verilator_config

LIBRARY = "simulator.so"
JOBS = "{jobs}"  # stands for the number of processors, which must not change a recipe's digest

_MASTERS = {AXI: ("axi_master.c",), SPI: ("spi_master.c", "spi.c")}
_HARNESSES = {AXI: "Harness", SPI: "SpiHarness"}
_BUS_HEADERS = (
    *(f"host/backends/{name}.h" for name in ("*_master", "axi_memory", "simulator", "vault_pins")),
    "host/driver/include/sabrium_simulator.h",
)
_DRIVER_HEADERS = {AXI: "host/driver/include/sabrium.h", SPI: "host/driver/include/*.h"}
# Without expansion, an operation on a wide value stays one call, which leaves far less C++ to compile.
_TRACING = ["--trace", "-fno-expand", "--no-trace-params", "--timescale", "1ns/1ns", "waveform.vlt"]
# bsc's temporaries, and the inputs of registers, would only multiply the size of a waveform.
_UNTRACED = b"""`verilator_config
tracing_off -scope "*__h*"
tracing_off -scope "*___d*"
tracing_off -scope "*__q*"
tracing_off -scope "*MUX_*"
tracing_off -scope "*$D_IN"
"""
_C_TOOLS = "a C and C++ compiler and make (on Debian: apt install build-essential)"
_ADVICE = {
    "verilator": "Verilator 5 (on Debian: apt install verilator)",
    "bsc": "bsc, the Bluespec compiler (https://github.com/B-Lang-org/bsc/releases), or use the verilator back end",
}


@dataclass(frozen=True)
class Step:
    title: str
    command: list[str]
    folder: str = "."


@dataclass(frozen=True)
class Recipe:
    """The steps run in a scratch copy of the sources, and leave LIBRARY at its top."""

    backend: str
    build: str
    tool_version: str
    build_tools: tuple[str, ...]
    sources: dict[str, bytes]
    steps: list[Step]


def require_tool(backend: str, tool: str) -> None:
    if shutil.which(tool) is None:
        advice = _ADVICE.get(tool, _C_TOOLS)
        raise BackendError(f"the {backend} back end needs {tool}, which is not on the PATH; install {advice}")


def _tool_output(backend: str, tool: str, option: str) -> str:
    require_tool(backend, tool)
    try:
        return subprocess.run([tool, option], capture_output=True, text=True, errors="replace", check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        raise BackendError(f"{tool} does not run ({error}); install {_ADVICE[tool]}") from error


def _tool_version(backend: str, tool: str, option: str) -> str:
    banner = _tool_output(backend, tool, option).partition("\n")[0]
    # Machines of several kinds may share one home folder.
    return " ".join([banner, platform.machine(), *platform.libc_ver()])


def _bus_models(build: str) -> list[str]:
    return [f"host/backends/{name}" for name in (*_MASTERS[Target.named(build).port], "axi_memory.c", "vault_pins.c")]


def _bus_sources(build: str) -> dict[str, bytes]:
    return _sources.read(*_bus_models(build), *_BUS_HEADERS, _DRIVER_HEADERS[Target.named(build).port])


def verilator(build: str) -> Recipe:
    return _verilator(build, traced=False)


def traced_verilator(build: str) -> Recipe:
    """This one can write a waveform. It is for short runs, so it is compiled quickly, without optimisation."""
    return _verilator(build, traced=True)


def _verilator(build: str, traced: bool) -> Recipe:
    version = _tool_version("verilator", "verilator", "--version")
    if version.startswith(("Verilator 3.", "Verilator 4.")):
        raise BackendError(f"{' '.join(version.split()[:2])} is too old; install {_ADVICE['verilator']}")

    includes = ["-Ihost/backends", "-Ihost/driver/include"]
    translate = ["verilator", "--cc", "--exe", "--Mdir", ".", "-o", LIBRARY, "--prefix", "Vsabrium"]
    translate += ["--no-timing", "-O3", "-Wno-fatal", "-Wno-lint", "-DBSV_NO_INITIAL_BLOCKS", "--x-initial", "unique"]
    translate += _TRACING if traced else []
    translate += ["-CFLAGS", " ".join(["-fPIC", "-fvisibility=hidden", "-DVL_USER_FINISH", *includes])]
    translate += ["-LDFLAGS", "-shared"]
    translate += ["--top-module", f"sabrium_{build}", "probe.vlt", "-F", f"bsv/generated/{build}.f"]
    translate += ["host/backends/verilator.cpp", "host/backends/probe.cpp"]
    translate += [f"{Path(source).stem}.o" for source in _bus_models(build)]
    models = ["cc", "-c", "-O2", "-fPIC", "-fvisibility=hidden", *includes, *_bus_models(build)]
    make = ["make", "-j", JOBS, "-f", "Vsabrium.mk", "OBJCACHE=", "OPT_SLOW=-O0"]
    # One file of C++ spares reading Verilator's headers many times over.
    make += ["OPT_FAST=-O0", "OPT_GLOBAL=-O0", "VM_PARALLEL_BUILDS=0"] if traced else ["OPT_FAST=-O2", "OPT_GLOBAL=-O1"]
    steps = [
        Step("compiling the bus models", models),
        Step("translating the Verilog", translate),
        Step("compiling the C++", make),
    ]
    sources = _sources.verilog(build) | _bus_sources(build) | _sources.read("host/backends/verilator.cpp")
    sources |= _sources.read("host/backends/*_port.h", "host/backends/probe*") | {"probe.vlt": verilator_config()}
    if traced:
        sources |= _sources.read("host/backends/waveform.h") | {"waveform.vlt": _UNTRACED}
    return Recipe("traced-verilator" if traced else "verilator", build, version, ("cc", "g++", "make"), sources, steps)


def bluesim(build: str) -> Recipe:
    version = _tool_version("bluesim", "bsc", "-v")
    installed = re.search(r"^Bluespec directory: (.*)", _tool_output("bluesim", "bsc", "-help"), re.MULTILINE)
    if not installed:
        raise BackendError(f"`bsc -help` does not say where bsc's library is; install {_ADVICE['bsc']}")

    _sources.verilog(build)  # `make rtl` writes the build's packages along with it
    is_queued = Target.named(build).queued_cores > 0
    harness = "QueuedHarness" if is_queued else _HARNESSES[Target.named(build).port]
    harness = "VaultedHarness" if VAULT in Target.named(build).features else harness
    bsc = [*_bsc.command(_sources.ROOT / "bsv", Path(".."), [Path("generated", build)]), "-sim"]
    link = [*bsc, "-e", "mkHarness", "-o", f"../{Path(LIBRARY).stem}", "-parallel-sim-link", JOBS, "-Xc++", "-O1"]
    link += ["-Xc", "-DSABRIUM_NEW_MODEL=new_MODEL_mkHarness", "-Xc", f"-DSABRIUM_HAS_MASTER={is_queued:d}"]
    link += ["-I", "../host/driver/include", "-I", f"{installed[1]}/Bluesim"]
    link += [f"../{source}" for source in (*_bus_models(build), "host/backends/bluesim.c")]
    steps = [
        Step("compiling the BSV", [*bsc, "-u", f"sim/{harness}.bsv"], "bsv"),
        Step("generating and compiling the C++", link, "bsv"),
    ]
    sources = _sources.read("bsv/*/*.bsv", f"bsv/generated/{build}/*.bsv", "host/backends/bluesim.c")
    sources |= _bus_sources(build)
    return Recipe("bluesim", build, version, ("cc", "c++", "make", "strip"), sources, steps)
