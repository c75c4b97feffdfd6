"""The options that choose a build, a library, a clock gate and RAMs."""

import argparse
import gzip
import re
import zlib
from collections.abc import Sequence
from pathlib import Path

from sabrium._cache import digest
from sabrium_compiler import Target

from . import FlowError
from .clock_gate import clock_gate
from .default_library import default_library
from .liberty import Library, read_library
from .mapping import Flow

WORK = Path(__file__).resolve().parents[1] / "build/asic"
# SkyWater's cells for power domains and for probing, which its files do not mark.
_NEVER_LOGIC = ["*_lpflow_*", "*_probe*"]
_DEPARTURES = ("liberty", "dont_use", "clock_gate", "rams", "macro_liberty", "plain")


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--build", choices=Target.all(), default=Target.default().name)
    add("--liberty", type=Path, metavar="FILE", help="the cells, plain or gzipped, instead of Debian's osu018")
    add("--dont-use", action="append", default=[], metavar="PATTERN", help="keep these cells out of the netlist")
    add("--clock-gate", metavar="CELL|FILE.v", help="the library's clock gate to use, or Verilog for the gate")
    add("--rams", type=Path, metavar="FILE.v", help="modules that take the place of the RAM templates")
    add("--macro-liberty", action="append", default=[], type=Path, metavar="FILE", help="the macros in those modules")
    add("--plain", action="store_true", help="map flat, in one pass and without buffers, as a baseline")


def read_text(path: Path) -> str:
    try:
        content = path.read_bytes()
        content = gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content
    except (OSError, EOFError, zlib.error) as error:
        raise FlowError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    encoding = "utf-16" if content.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    return re.sub(r"\r\n?", "\n", content.decode(encoding, errors="replace"))


def _cells(liberty: Path | None, barred: Sequence[str] = ()) -> Library:
    path = liberty or default_library()
    return read_library(read_text(path), str(path), [*_NEVER_LOGIC, *barred])


def standard_flow(liberty: Path | None = None) -> Flow:
    """That of the default options, on these cells."""
    library = _cells(liberty)
    return Flow(library, clock_gate(library))


def chosen_flow(options: argparse.Namespace, is_gated: bool) -> Flow:
    library = _cells(options.liberty, options.dont_use)
    if not is_gated:
        gate = None
    elif (options.clock_gate or "").endswith(".v"):
        gate = read_text(Path(options.clock_gate))
    else:
        gate = clock_gate(library, options.clock_gate)
    macros = [read_library(read_text(path), str(path)) for path in options.macro_liberty]
    return Flow(library, gate, options.plain, read_text(options.rams) if options.rams else "", macros)


def is_standard(options: argparse.Namespace, is_gated: bool) -> bool:
    """Whether this is the flow by which a build's limit of gates is set."""
    return is_gated and not any(getattr(options, name) for name in _DEPARTURES)


def work_folder(options: argparse.Namespace, is_gated: bool) -> Path:
    """Each choice of options has its own, so that trying one does not cost the others their results."""
    chosen = {name: str(value).encode() for name in _DEPARTURES if (value := getattr(options, name))}
    return WORK / "-".join(
        [options.build, *([] if is_gated else ["ungated"]), *([digest(chosen)[:8]] if chosen else [])]
    )
