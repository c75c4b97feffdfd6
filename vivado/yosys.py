"""Find Yosys, and measure the area and logic depth of one Verilog module with it."""

import hashlib
import json
import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from bsv.generate.verilog import BSV
from sabrium._tools.conda import from_conda_forge
from sabrium_compiler import Error

_OLDEST_VERSION = (0, 69)
_WANTED = "Yosys {}.{} or later".format(*_OLDEST_VERSION)
SYNTHESIS = "synth_xilinx -family {family} -flatten -nowidelut -noiopad -noclkbuf -top {module}"

# The LUTs under each cell: logic, shift registers and distributed RAM.
_LUTS = {
    **dict.fromkeys(["LUT1", "LUT2", "LUT3", "LUT4", "LUT5", "LUT6", "SRL16E", "SRLC16E", "SRLC32E"], 1),
    **dict.fromkeys(["RAM32X1S", "RAM64X1S"], 1),
    **dict.fromkeys(["RAM32X1D", "RAM64X1D", "RAM128X1S"], 2),
    **dict.fromkeys(["RAM32M", "RAM64M", "RAM128X1D", "RAM256X1S"], 4),
    **dict.fromkeys(["RAM32M16", "RAM64M8", "RAM256X1D", "RAM512X1S", "RAM32X16DR8", "RAM64X8SW"], 8),
}
_FLIP_FLOPS = dict.fromkeys(["FDRE", "FDSE", "FDCE", "FDPE"], 1)
_DSPS = {"DSP48E2": 1}
_HALF_BRAMS = {"RAMB18E2": 1, "RAMB36E2": 2}
_UNCOUNTED = {"CARRY4", "CARRY8", "MUXF7", "MUXF8", "MUXF9", "INV", "GND", "VCC", "$scopeinfo"}


class YosysError(Exception):
    """Yosys is missing, failed, or reported something that cannot be counted."""


@dataclass(frozen=True)
class Area:
    luts: int
    flip_flops: int
    dsps: int
    brams: float
    cells: Mapping[str, int]


@dataclass(frozen=True)
class Depth:
    depth_ns: float
    start: str
    end: str


def is_template(source: Path) -> bool:
    """Whether a Verilog file is a RAM template: one of bsv/verilog, which holds the module of its name."""
    return source.resolve().parent == (BSV / "verilog").resolve()


def count_area(cells: Mapping[str, int]) -> Area:
    """Weigh the cell counts of a synthesis for UltraScale+."""
    if unknown := sorted(cells.keys() - {*_LUTS, *_FLIP_FLOPS, *_DSPS, *_HALF_BRAMS, *_UNCOUNTED}):
        raise YosysError(f"the netlist has cells whose area is not known: {', '.join(unknown)}")

    def total(weights: Mapping[str, int]) -> int:
        return sum(weights.get(cell, 0) * count for cell, count in cells.items())

    return Area(total(_LUTS), total(_FLIP_FLOPS), total(_DSPS), total(_HALF_BRAMS) / 2, cells)


def read_depth(report: str) -> Depth:
    """The worst path in a report of `sta`, which lists it from its end back to the clock or an input."""
    path = re.search(r"^Latest arrival time in '.*' is (\d+):\n((?:.+\n?)+)", report, re.MULTILINE)
    if path is None:
        if "No timing paths found" in report:
            return Depth(0, "", "")
        raise YosysError("Yosys's timing report names no worst path")
    steps = re.findall(r"^ +\d+ +\\?(.+?)(?:\\FD\w+)? \((.+)\)$", path[2], re.MULTILINE)
    if len(steps) > 1 and steps[-1][0] == "CLK":
        steps.pop()
    start, end = (f"{name} ({kind.partition('.')[0].strip('<>')})" for name, kind in (steps[-1], steps[0]))
    return Depth(int(path[1]) / 1000, start, end)


@dataclass(frozen=True)
class Yosys:
    program: str
    version: str

    def area(self, module: str, sources: Sequence[Path], folder: Path) -> Area:
        commands = [SYNTHESIS.format(family="xcup", module=module), "tee -o report stat -json"]
        statistics = json.loads(self._report(commands, sources, folder / "area"))
        return count_area(statistics["design"]["num_cells_by_type"])

    def depth(self, module: str, sources: Sequence[Path], folder: Path) -> Depth:
        commands = [
            # Yosys has timing arcs for the DSPs and RAMs of the 7 series, but not for those of UltraScale+.
            SYNTHESIS.format(family="xc7", module=module),
            # Name flip-flops after their registers, so that the path can be found in the BSV.
            "rename -wire",
            "write_verilog -noattr netlist.v",
            "design -reset",
            "read_verilog -lib -specify +/xilinx/cells_sim.v",
            "read_verilog -lib +/xilinx/cells_xtra.v",
            "read_verilog netlist.v",
            f"hierarchy -top {module}",
            "tee -o report sta",
        ]
        return read_depth(self._report(commands, sources, folder / "depth"))

    def ecp5_netlist(self, module: str, sources: Sequence[Path], folder: Path) -> Path:
        commands = [f"synth_ecp5 -nowidelut -top {module} -json netlist.json", "tee -o report stat"]
        self._report(commands, sources, folder)
        return folder / "netlist.json"

    def _report(self, commands: Sequence[str], sources: Sequence[Path], folder: Path) -> str:
        # Yosys names cells after source paths and orders its work by name, so it reads copies under plain names.
        texts = {path.name: path.read_text(encoding="utf-8") for path in sources}
        return self.run([f"read_verilog {' '.join(texts)}", *commands], texts, folder)

    def run(self, commands: Sequence[str], files: Mapping[str, str], folder: Path) -> str:
        """The file `report` that the commands write in a folder of these files. The very same run is not repeated."""
        texts = {**files, "script.ys": "\n".join([*commands, ""])}
        stamp = folder / f"{hashlib.sha256(json.dumps([self.version, texts]).encode()).hexdigest()}.done"
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not stamp.exists():
                self._run(texts, folder)
                stamp.touch()
            return (folder / "report").read_text(encoding="utf-8")

    def _run(self, files: Mapping[str, str], folder: Path) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
        command = [self.program, "-q", "-l", "yosys.log", "script.ys"]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            cause = result.stderr.strip().rpartition("\n")[2] or f"exit status {result.returncode}"
            raise YosysError(f"Yosys failed: {cause} (see {folder / 'yosys.log'})")


def _usable(name: str) -> Yosys | None:
    program = shutil.which(name)
    if program is None:
        return None
    banner = subprocess.run([program, "-V"], capture_output=True, text=True, check=False).stdout
    version = re.match(r"Yosys ((\d+)\.(\d+)\S*)", banner)
    if version is None or (int(version[2]), int(version[3])) < _OLDEST_VERSION:
        return None
    return Yosys(str(Path(program).absolute()), version[1])


def _from_conda_forge() -> Yosys:
    try:
        prefix = from_conda_forge("yosys", "yosys>={}.{}".format(*_OLDEST_VERSION))
    except Error as error:
        raise YosysError(str(error)) from None
    if not prefix:
        raise YosysError(f"{_WANTED} is needed: put it on the PATH or in $YOSYS, or install micromamba to fetch it")
    if yosys := _usable(str(prefix / "bin/yosys")):
        return yosys
    raise YosysError(f"{prefix} does not hold {_WANTED}; delete that folder to have it installed again")


def find_yosys() -> Yosys:
    """The Yosys that $YOSYS names, else the PATH's if it is new enough, else conda-forge's in the user's cache."""
    if named := os.environ.get("YOSYS"):
        if yosys := _usable(named):
            return yosys
        raise YosysError(f"$YOSYS is {named}, which is not {_WANTED}")
    return _usable("yosys") or _from_conda_forge()
