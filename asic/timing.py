"""Find a netlist's critical path with OpenSTA."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from . import FlowError

REPORT = "timing.txt"
# No path meets this period, so no latch hides a late enable by borrowing time, and every slack is the period less the
# time that the path needs.
_PERIOD_NS = 0.01
_PATH = re.compile(r"^Startpoint: (\S+).*?^Endpoint: (\S+).*?^ *(-?\d+\.\d+) +slack", re.MULTILINE | re.DOTALL)
_SCRIPT = """\
{libraries}
read_verilog logic.v
link_design {top}
set_cmd_units -time ns
create_clock -name CLK -period {period} [get_ports CLK]
set_input_delay -clock CLK 0 [lsearch -all -inline -not -exact [all_inputs] [lindex [get_ports CLK] 0]]
set_output_delay -clock CLK 0 [all_outputs]
report_checks -path_delay max -digits 3 -fields {{capacitance slew}}
"""


@dataclass(frozen=True)
class CriticalPath:
    ns: float  # the shortest period, with the flip-flops' own delay and set-up time
    start: str
    end: str


@dataclass(frozen=True)
class OpenSta:
    program: str
    version: str

    def critical_path(self, top: str, liberty_files: Iterable[str], folder: Path) -> CriticalPath:
        """Times the logic.v of a mapping's folder, and leaves the whole path there. A new mapping empties it."""
        libraries = "\n".join(f"read_liberty {name}" for name in liberty_files)
        script = f"# OpenSTA {self.version}\n" + _SCRIPT.format(libraries=libraries, top=top, period=_PERIOD_NS)
        commands, report = folder / "timing.tcl", folder / REPORT
        with FileLock(folder.with_suffix(".lock")):
            if not (report.exists() and commands.read_text(encoding="utf-8") == script):
                report.unlink(missing_ok=True)
                commands.write_text(script, encoding="utf-8")
                output = _output([self.program, "-no_init", "-no_splash", "-exit", commands.name], folder)
                read_path(output)
                report.write_text(output, encoding="utf-8")
            return read_path(report.read_text(encoding="utf-8"))


def read_path(report: str) -> CriticalPath:
    # OpenSTA goes on after an error, and leaves out the paths through a cell that it does not know.
    if trouble := re.search(r"^Error.*|^.*Creating black box.*", report, re.MULTILINE):
        raise FlowError(f"OpenSTA failed: {trouble[0]}")
    paths = [
        CriticalPath(round(_PERIOD_NS - float(slack), 3), start, end) for start, end, slack in _PATH.findall(report)
    ]
    if not paths:
        raise FlowError(f"OpenSTA's report names no critical path: {report.strip()[-200:]}")
    return max(paths, key=lambda path: path.ns)  # there is one for each kind of check


def find_opensta() -> OpenSta:
    """The program that $STA names, else the PATH's."""
    name = os.environ.get("STA") or "sta"
    if program := shutil.which(name):
        return OpenSta(str(Path(program).absolute()), _output([program, "-version"]).strip())
    raise FlowError(f"OpenSTA is needed, and there is no program {name}; on Debian, `make asic` installs it")


def _output(command: list[str], folder: Path | None = None) -> str:
    pipe, joined = subprocess.PIPE, subprocess.STDOUT
    return subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, stdout=pipe, stderr=joined, text=True, errors="replace"
    ).stdout
