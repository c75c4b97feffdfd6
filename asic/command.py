"""Map a build to standard cells, and report its gates, critical path, clock gating and RAMs (`make asic`).

Exits with 1 if the core is over a limit, and with 2 if it could not be measured.
"""

import argparse
import json
import sys
from collections.abc import Sequence

from bsv.generate.verilog import discrepancies
from sabrium_compiler import Target
from vivado.yosys import YosysError, find_yosys

from . import FlowError
from .mapping import Design
from .options import add_options, chosen_flow, is_standard, work_folder
from .report import LIMITED, measure, show
from .timing import find_opensta


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m asic", description=__doc__)
    add_options(parser)
    parser.add_argument("--no-gating", dest="is_gated", action="store_false", help="leave every clock running")
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
    options = parser.parse_args(arguments)
    if discrepancies():
        print("warning: bsv/generated is older than the BSV; `make rtl` renews it", file=sys.stderr)
    try:
        flow, design = chosen_flow(options, options.is_gated), Design.of(options.build)
        yosys, opensta = find_yosys(), find_opensta()
        print(f"Mapping and timing {design.top}", file=sys.stderr)
        report = measure(yosys, opensta, design, flow, work_folder(options, options.is_gated))
    except (FlowError, YosysError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    limits = report["limits"] = dict(Target.named(options.build).gate_limits)
    if not is_standard(options, options.is_gated) and limits.pop("kge", None):
        print("note: the build's limit of gates is for the default options, and is not applied", file=sys.stderr)
    if options.json:
        print(json.dumps(report, indent=2))
    else:
        show(report)
    if exceeded := [LIMITED[name] for name, limit in limits.items() if report[name] > limit]:
        print(f"error: {design.top} is over its limit in {' and '.join(exceeded)}", file=sys.stderr)
        return 1
    return 0
