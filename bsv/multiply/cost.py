"""A multiplier's gates and delay, by the standard-cell flow that measures the cores."""

import argparse
from dataclasses import dataclass
from pathlib import Path

from asic import FlowError, mapping
from asic.options import WORK, add_options, chosen_flow
from asic.report import measure
from asic.timing import find_opensta
from vivado.yosys import YosysError, find_yosys

from .design import Design, MultiplierError

# All that a command reports in a line.
FAILURES = (MultiplierError, FlowError, YosysError, OSError)


@dataclass(frozen=True)
class Cost:
    cells: str
    gates: int
    flip_flops: int
    delay_ns: float


def cost(design: Design, verilog: str, liberty: Path | None = None) -> Cost:
    """The netlist and its critical path stay in a folder of the design's name, and are used again."""
    defaults = argparse.ArgumentParser()
    add_options(defaults)
    flow = chosen_flow(defaults.parse_args([], argparse.Namespace(liberty=liberty)), is_gated=True)
    logic = mapping.Design(design.name, {"multiplier.v": verilog}, templates={})
    report = measure(find_yosys(), find_opensta(), logic, flow, WORK / design.name)
    return Cost(flow.library.name, round(1000 * report["kge"]), report["flip_flops"], report["critical_path"]["ns"])
