"""A multiplier's gates and delay, by the standard-cell flow that measures the cores."""

from dataclasses import dataclass
from pathlib import Path

from asic import FlowError, mapping
from asic.options import WORK, standard_flow
from asic.report import measure
from asic.timing import find_opensta
from bsv.generate import GenerateError
from vivado.yosys import YosysError, find_yosys

from .design import Design, MultiplierError

# All that a command reports in a line.
FAILURES = (MultiplierError, GenerateError, FlowError, YosysError, OSError)


@dataclass(frozen=True)
class Cost:
    cells: str
    gates: int
    flip_flops: int
    delay_ns: float


def cost(design: Design, verilog: str, liberty: Path | None = None) -> Cost:
    """The netlist and its critical path stay in a folder of the design's name, and are used again."""
    flow = standard_flow(liberty)
    logic = mapping.Design(design.name, {"multiplier.v": verilog}, templates={})
    report = measure(find_yosys(), find_opensta(), logic, flow, WORK / design.name)
    return Cost(flow.library.name, round(1000 * report["kge"]), report["flip_flops"], report["critical_path"]["ns"])
