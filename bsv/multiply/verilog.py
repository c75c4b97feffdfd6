"""Compile a design to one file of Verilog. The library's objects and each design are kept in the user's cache."""

import shutil
import tempfile
from pathlib import Path

from bsv.generate.bsc import compile_to_verilog, require_bsc
from bsv.generate.hierarchy import imported_packages, reachable
from sabrium._cache import cache_folder, digest, publish

from .design import Design

BSV = Path(__file__).resolve().parents[1]
_LIBRARY = "multipliers/WideMultiplier.bsv"


def _fetch_library(folder: Path, work: Path) -> None:
    """The top package is published last, so that its presence means that all are there."""
    top = Path(_LIBRARY).with_suffix(".bo").name
    if (folder / top).exists():
        for path in folder.glob("*.bo"):
            shutil.copy(path, work)
        return
    compile_to_verilog(BSV, work, "the library of multipliers", "-u", _LIBRARY)
    for path in sorted(work.glob("*.bo"), key=lambda path: path.name == top):
        publish(folder / path.name, path.read_bytes())


def _sources() -> dict[str, bytes]:
    packages = {path.stem: path.read_bytes() for path in BSV.glob("*/*.bsv")}
    used = reachable(
        Path(_LIBRARY).stem, lambda name: imported_packages(packages[name].decode(errors="replace")) & packages.keys()
    )
    return {name: packages[name] for name in used} | {"flags": (BSV / "bsc.flags").read_bytes()}


def generate(design: Design) -> str:
    folder = cache_folder() / "multipliers" / digest(_sources() | {"bsc": require_bsc().encode()})
    entry = folder / f"{design.name}-{digest({'top': design.top().encode()})}.v"
    if not entry.exists():
        with tempfile.TemporaryDirectory(prefix="sabrium-multiplier-") as name:
            work = Path(name)
            _fetch_library(folder, work)
            (work / "Chosen.bsv").write_text(design.top(), encoding="utf-8")
            compile_to_verilog(BSV, work, design.name, str(work / "Chosen.bsv"))
            publish(entry, (work / f"{design.name}.v").read_bytes())
    return entry.read_text(encoding="utf-8")
