"""The wrapper, the overlay, the block design, the driver and the FuseSoC core must describe one design."""

import re
import subprocess
from functools import partial

import pytest
from host_ports import builds_for_the_board
from vivado_support import ROOT, ZCU102, Workstation, option, tool

from sabrium import _registers
from sabrium_compiler import Target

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


def built(folder, build):
    station = Workstation(folder)
    assert station.flow("bitstream", build).returncode == 0
    return station, station.results("bitstream", build)


def applied(results, base_tree):
    base, tree = results / "base.dtb", results / "tree.dtb"
    run(tool("dtc"), "-q", "-@", "-o", base, input=base_tree)
    run(tool("fdtoverlay"), "-i", base, "-o", tree, results / "sabrium.dtbo")
    return tree


def cells_in(tree, node, name):
    return [int(cell) for cell in run(tool("fdtget"), "-t", "u", tree, node, name).stdout.split()]


def range_of(assignment):
    return int(option(assignment, "-offset"), 0), int(option(assignment, "-range"), 0)


@pytest.mark.each_build
@pytest.mark.parametrize("build", builds_for_the_board())
def test_the_wrapper_passes_on_every_port_of_the_core_and_does_nothing_else(tmp_path, build):
    wrapper = without_comments(built(tmp_path, build)[1] / "sources/sabrium_ports.v")
    shape = re.fullmatch(rf"\s*module \w+ \([^;]*\);\s*sabrium_{build} core \(([^;]*)\);\s*endmodule\s*", wrapper)
    connections = dict(re.fullmatch(r"\s*\.(\w+)\((\w+)\)\s*", each).groups() for each in shape[1].split(","))
    outer, inner = ports(wrapper), ports(without_comments(ROOT / f"bsv/generated/sabrium_{build}.v"))
    assert {name: outer[wire] for name, wire in connections.items()} == inner
    assert sorted(connections.values()) == sorted(outer)
    assert {name: wire for name, wire in connections.items() if name != wire} == {"CLK": "aclk", "RST_N": "aresetn"}


def test_the_block_design_the_overlay_and_the_driver_agree(tmp_path):
    station, results = built(tmp_path, "compact")
    tree = applied(results, BASE_TREE)
    cells = partial(cells_in, tree)

    driver = defines("host/backends/uio.h")
    (assignment,) = station.calls("assign_bd_address")
    address, span = range_of(assignment)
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


@pytest.mark.each_build
@pytest.mark.parametrize("build", builds_for_the_board())
def test_just_the_builds_with_a_job_queue_get_a_port_and_memory(tmp_path, build):
    station, results = built(tmp_path, build)
    signs = [
        "PSU__USE__S_AXI_GP3" in station.settings("ps"),
        (results / "sabrium.dtsi").exists(),
        b"sabrium_memory" in (results / "sabrium.dtbo").read_bytes(),
    ]
    assert signs == [Target.named(build).queued_cores > 0] * 3


def test_the_master_is_one_interface_on_the_cores_clock(tmp_path):
    wrapper = (built(tmp_path, "server")[1] / "sources/sabrium_ports.v").read_text()
    labelled = re.findall(r'aximm:1.0 m_axi (\w+)" \*\)\n.* (\w+),', wrapper)
    assert labelled == [(name[6:].upper(), name) for name in ports(wrapper) if name.startswith("m_axi_")]
    assert len(labelled) == 33
    assert "ASSOCIATED_BUSIF s_axi:m_axi," in wrapper


def test_all_agree_on_the_job_queues_memory(tmp_path):
    station, results = built(tmp_path, "server")
    cells = partial(cells_in, applied(results, BASE_TREE + (results / "sabrium.dtsi").read_text()))
    (core_address, core_span), (address, span) = map(range_of, station.calls("assign_bd_address"))
    core, reserved = f"/axi/sabrium@{core_address:x}", f"/reserved-memory/sabrium@{address:x}"
    assert cells(core, "reg") == [0, core_address, 0, core_span, 0, address, 0, span]
    assert (cells(reserved, "reg"), cells(reserved, "no-map")) == ([0, address, 0, span], [])
    assert cells(core, "memory-region") == cells(reserved, "phandle")
    assert f"first={address:#x} size={span:#x}\n" in (results / "load.sh").read_text()
    assert address % span == 0
    assert address + span <= 0x8000_0000  # where HP1_DDR_LOW ends

    ps = station.settings("ps")
    registers = ["32", "64", "128"].index(ps["PSU__MAXIGP0__DATA_WIDTH"]) << 8
    memory = ["128", "64", "32"].index(ps["PSU__SAXIGP3__DATA_WIDTH"])
    assert cells("/axi/sabrium-bus", "config-afi") == [14, registers, 6, memory, 7, memory]  # HP1 is AFIFM3
    # The kernel refuses an overlay in which two fragments set one property.
    assert run(tool("fdtget"), "-l", results / "sabrium.dtbo", "/").stdout.count("fragment") == 2


def test_a_queues_overlay_does_not_apply_to_a_tree_that_reserves_no_memory(tmp_path):
    with pytest.raises(subprocess.CalledProcessError, match="fdtoverlay"):
        applied(built(tmp_path, "server")[1], BASE_TREE)
