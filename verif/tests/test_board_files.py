"""The wrapper, the overlay, the block design, the driver and the FuseSoC core must describe one design."""

import re
import subprocess

import pytest
from vivado_support import ROOT, ZCU102, Workstation, option, tool

from sabrium import _registers

# The labels that the overlay needs of a board's device tree.
BASE_TREE = """/dts-v1/;
/ {
    fpga_full: fpga-full {};
    amba: axi { #address-cells = <2>; #size-cells = <2>; };
    gic: gic { interrupt-controller; #interrupt-cells = <3>; };
    zynqmp_clk: clocks { #clock-cells = <1>; };
    zynqmp_reset: resets { #reset-cells = <1>; };
};
"""


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=True, **options)


def without_comments(path):
    return re.sub(r"//.*|\(\*.*\*\)", "", path.read_text())


def ports(verilog):
    found = re.findall(r"\b(input|output)\s+(?:wire\s+)?(?:\[(\d+) ?: ?0\]\s+)?(\w+)", verilog)
    return {name: (direction, int(top or 0) + 1) for direction, top, name in found}


def defines(path):
    found = re.findall(r'#define (\w+) (?:(\w+)u|"(.*)")$', (ROOT / path).read_text(), re.MULTILINE)
    return {name: text or int(number, 0) for name, number, text in found}


@pytest.mark.each_build
def test_the_wrapper_passes_on_every_port_of_the_core_and_does_nothing_else(build):
    wrapper = without_comments(ZCU102 / "sabrium_ports.v")
    shape = re.fullmatch(r"\s*module \w+ \([^;]*\);\s*sabrium_compact core \(([^;]*)\);\s*endmodule\s*", wrapper)
    connections = dict(re.fullmatch(r"\s*\.(\w+)\((\w+)\)\s*", each).groups() for each in shape[1].split(","))
    outer, inner = ports(wrapper), ports(without_comments(ROOT / f"bsv/generated/sabrium_{build}.v"))
    assert {name: outer[wire] for name, wire in connections.items()} == inner
    assert sorted(connections.values()) == sorted(outer)
    assert {name: wire for name, wire in connections.items() if name != wire} == {"CLK": "aclk", "RST_N": "aresetn"}


def test_the_block_design_the_overlay_and_the_driver_agree(tmp_path):
    station = Workstation(tmp_path)
    assert station.flow("bitstream").returncode == 0
    results, base, tree = station.results("bitstream"), tmp_path / "base.dtb", tmp_path / "tree.dtb"
    run(tool("dtc"), "-q", "-@", "-o", base, input=BASE_TREE)
    run(tool("fdtoverlay"), "-i", base, "-o", tree, results / "sabrium.dtbo")

    def cells(node, name):
        return [int(cell) for cell in run(tool("fdtget"), "-t", "u", tree, node, name).stdout.split()]

    driver = defines("host/backends/uio.h")
    (assignment,) = station.calls("assign_bd_address")
    address, span = int(option(assignment, "-offset"), 0), int(option(assignment, "-range"), 0)
    node, wrapper = f"/axi/{driver['UIO_NAME']}@{address:x}", ports(without_comments(ZCU102 / "sabrium_ports.v"))
    assert cells(node, "reg") == [0, address, 0, span]
    assert span == driver["UIO_SPAN"] == 2 ** wrapper["s_axi_awaddr"][1]
    assert address % span == 0
    assert span >= _registers.WINDOW_BYTES + _registers.WINDOW_BYTES_SIZE

    ps = station.settings("ps")
    assert cells(node, "interrupts") == [0, 89, 4]  # pl_ps_irq0[0], high level
    assert cells("/axi/sabrium-clock", "assigned-clock-rates") == [
        int(ps["PSU__CRL_APB__PL0_REF_CTRL__FREQMHZ"]) * 10**6
    ]
    assert cells("/axi/sabrium-bus", "config-afi") == [
        14,
        ["32", "64", "128"].index(ps["PSU__MAXIGP0__DATA_WIDTH"]) << 8,
    ]
    assert int(station.settings("mmcm")["CLKOUT1_REQUESTED_OUT_FREQ"]) == driver["UIO_CLOCK_MHZ"]
    assert (results / run(tool("fdtget"), tree, "/fpga-full", "firmware-name").stdout.strip()).is_file()
    pins = {pin for call in station.calls("connect_bd_net") for pin in call if pin.startswith("core/")}
    assert pins == {f"core/{name}" for name in wrapper if not name.startswith("s_axi_")}
