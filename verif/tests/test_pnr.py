"""Reading nextpnr's report, on a made-up one. Routing itself is a benchmark, not a test."""

import pytest

from vivado import pnr


def step(kind, delay, start, end):
    return {"type": kind, "delay": delay, "from": {"cell": start}, "to": {"cell": end}}


def report():
    cells = {"TRELLIS_COMB": 40, "TRELLIS_FF": 30, "MULT18X18D": 2, "DP16KD": 1}
    clocked = [step("clk-to-q", 0.5, "a", "a"), step("routing", 6, "a", "b"), step("setup", 1.5, "b", "b")]
    return {
        "fmax": {"CLK": {"achieved": 125.0, "constraint": 100}},
        "utilization": {cell: {"used": used, "available": 100} for cell, used in cells.items()},
        "critical_paths": [
            {"from": "<async>", "to": "posedge CLK", "path": [step("routing", 20, "pin", "a")]},
            {"from": "posedge CLK", "to": "posedge CLK", "path": clocked},
        ],
    }


def test_the_worst_path_is_the_clocked_one():
    routed = pnr.read_report(report())
    assert (routed.mhz, routed.logic_ns, routed.routing_ns, routed.start, routed.end) == (125, 2, 6, "a", "b")
    assert routed.used == {"LUT4s": 40, "flip-flops": 30, "multipliers": 2, "block RAMs": 1}


def test_a_report_without_a_clock_gives_no_frequency():
    with pytest.raises(pnr.RoutingError, match="one clock"):
        pnr.read_report(report() | {"fmax": {}})


def test_the_fillers_take_whole_rows_and_are_not_counted():
    places = {cell["attributes"]["BEL"] for cell in pnr.fillers().values()}
    rows = {place.split("/")[1] for place in places}
    assert len(places) == len(pnr.fillers()) == len(rows) * 123 * 8
    assert pnr.read_report(report(), filler_luts=15).used["LUT4s"] == 25
