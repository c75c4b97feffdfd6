"""The Vivado flows under tclsh, against recording stand-ins. This shows what they ask for, not what Vivado does."""

import subprocess
import sysconfig
from pathlib import Path

import pytest
from host_ports import builds_for_the_board, builds_with_port
from vivado_support import ROOT, Workstation, listed_sources, option

DELIVERABLES = {"sabrium.bit", "sabrium.bit.bin", "sabrium.xsa", "sabrium.hwh", "sabrium.dtbo", "load.sh"}
REPORTS = {"timing.txt", "utilization.txt", "utilization_by_unit.txt"}


@pytest.fixture
def station(tmp_path):
    return Workstation(tmp_path)


def names(folder):
    return {path.name for path in folder.iterdir()}


def test_the_tcl_passes_tclint():
    tclint = Path(sysconfig.get_path("scripts"), "tclint")
    subprocess.run([tclint, "--style-line-length", "120", *ROOT.glob("vivado/**/*.tcl")], check=True)


@pytest.mark.parametrize("checkout", ["checkout", "my checkout"])
def test_the_bitstream_flow_leaves_every_result(tmp_path, checkout):
    station = Workstation(tmp_path, checkout)
    done = station.flow("bitstream")
    assert (done.returncode, done.stderr) == (0, "")
    assert "The core runs at 199.98 MHz" in done.stdout
    results = station.results("bitstream")
    assert names(results) >= DELIVERABLES
    assert names(results / "reports") == REPORTS | {"drc.txt", "power.txt"}

    added = station.calls("add_files")[0][-1].split()
    assert [(results / name).read_bytes() for name in added[:-1]] == [*map(Path.read_bytes, listed_sources("compact"))]
    assert option(station.calls("create_project")[0], "-part") == "xczu9eg-ffvb1156-2-e"
    assert option(station.calls("create_bd_cell")[0], "-vlnv") == "xilinx.com:ip:zynq_ultra_ps_e:3.10"
    steps = station.calls("launch_runs", "get_timing_paths", "write_hw_platform", "bootgen")
    assert [" ".join(call[:2]) for call in steps] == [
        "launch_runs synth_1",
        "launch_runs impl_1",
        "get_timing_paths -setup",
        "get_timing_paths -hold",
        "launch_runs impl_1",
        "write_hw_platform -fixed",
        "bootgen -arch",
    ]


def test_the_block_design_has_one_clock_a_reset_the_bus_and_the_interrupt(station):
    assert station.flow("bitstream").returncode == 0
    driver = {sink: source for _, source, sink in station.calls("connect_bd_net", "connect_bd_intf_net")}
    clocked = ("core/aclk", "bus/aclk", "ps/maxihpm0_fpd_aclk", "reset/slowest_sync_clk")
    assert {driver[pin] for pin in clocked} == {"mmcm/clk_out1"}
    assert driver["mmcm/clk_in1"] == "ps/pl_clk0"
    assert station.settings("mmcm")["CLKOUT1_REQUESTED_OUT_FREQ"] == "200"
    assert (driver["core/aresetn"], driver["reset/dcm_locked"]) == ("reset/peripheral_aresetn", "mmcm/locked")
    assert (driver["core/s_axi"], driver["bus/S00_AXI"]) == ("bus/M00_AXI", "ps/M_AXI_HPM0_FPD")
    assert (driver["ps/pl_ps_irq0"], station.settings("ps")["PSU__USE__IRQ0"]) == ("core/irq", "1")


def test_a_job_queues_master_reaches_only_its_part_of_the_memory(station):
    assert station.flow("bitstream", "server").returncode == 0
    driver = {sink: source for _, source, sink in station.calls("connect_bd_net", "connect_bd_intf_net")}
    assert (driver["memory_bus/S00_AXI"], driver["ps/S_AXI_HP1_FPD"]) == ("core/m_axi", "memory_bus/M00_AXI")
    assert driver["memory_bus/aclk"] == driver["ps/saxihp1_fpd_aclk"] == driver["core/aclk"]
    assert driver["memory_bus/aresetn"] == driver["core/aresetn"]
    assert station.settings("ps")["PSU__USE__S_AXI_GP3"] == "1"
    reached = {option(call, "-target_address_space"): call[-1] for call in station.calls("assign_bd_address")}
    assert reached == {"ps/Data": "core/s_axi/reg0", "core/m_axi": "ps/SAXIGP3/HP1_DDR_LOW"}
    assert "ps/SAXIGP3/HP1_DDR_HIGH" in [call[-1] for call in station.calls("exclude_bd_addr_seg")]
    assert station.calls("assign_bd_address", "exclude_bd_addr_seg", "validate_bd_design")[-1] == ["validate_bd_design"]


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ({"setup": "-0.001"}, "timing is not met: the worst setup slack is -0.001 ns"),
        ({"hold": "-0.02"}, "timing is not met: the worst hold slack is -0.02 ns"),
        ({"setup": ""}, "timing was not checked"),
    ],
)
def test_a_design_that_misses_timing_gets_reports_and_no_bitstream(station, answers, cause):
    assert station.flow("bitstream").returncode == 0  # whose results must not stay
    done = station.flow("bitstream", **answers)
    assert done.returncode == 1
    assert cause in done.stderr
    assert names(station.results("bitstream") / "reports") >= REPORTS
    assert not names(station.results("bitstream")) & DELIVERABLES
    assert not list(station.results("bitstream").rglob("*.bit"))


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ({"synth_1": "0%"}, "synth_1 failed"),
        ({"impl_1": "60%"}, "impl_1 failed"),
        ({"boards": ""}, "does not know the ZCU102"),
        ({"ip_versions": ""}, "has no zynq_ultra_ps_e"),
        ({"CONFIG.FREQ_HZ": "187481262"}, "the core would run at 187.481262 MHz, not 200 MHz"),
        ({"CONFIG.PSU__CRL_APB__PL0_REF_CTRL__ACT_FREQMHZ": "96.9"}, "the reference clock would run at 96.9 MHz"),
    ],
)
def test_a_failed_step_ends_the_flow_and_keeps_its_files(tmp_path, answers, cause):
    station = Workstation(tmp_path, "my checkout")
    done = station.flow("bitstream", **answers)
    assert done.returncode == 1
    assert cause in done.stderr
    assert "sources" in names(station.results("bitstream"))
    assert not station.calls("open_run")


def test_synthesis_is_out_of_context_at_200_mhz(station):
    assert station.flow("synthesis", "compact", "xczu7ev-ffvc1156-2-e").returncode == 0
    (synthesis,) = station.calls("synth_design")
    assert " ".join(synthesis[1:]) == "-mode out_of_context -top sabrium_compact -part xczu7ev-ffvc1156-2-e"
    results = station.results("synthesis")
    assert (results / station.calls("read_xdc")[0][-1]).read_text().endswith("-period 5.000 [get_ports CLK]\n")
    assert names(results / "reports") == REPORTS

    done = station.flow("synthesis", setup="-0.5")
    assert (done.returncode, names(results / "reports")) == (1, REPORTS)
    assert "the worst setup slack is -0.5 ns" in done.stderr


@pytest.mark.each_build
@pytest.mark.parametrize("build", builds_for_the_board())
def test_the_bitstream_takes_each_axi_build(station: Workstation, build: str) -> None:
    expected = [*map(Path.read_bytes, listed_sources(build))]
    assert station.flow("bitstream", build).returncode == 0
    *sources, wrapper = (
        station.results("bitstream", build) / name for name in station.calls("add_files")[0][-1].split()
    )
    assert [*map(Path.read_bytes, sources)] == expected
    assert f" sabrium_{build} core (" in wrapper.read_text()


@pytest.mark.each_build
@pytest.mark.without_base
@pytest.mark.parametrize("build", builds_with_port("spi"))
def test_the_bitstream_refuses_an_spi_build(station: Workstation, build: str) -> None:
    refused = station.flow("bitstream", build)
    assert refused.returncode == 1
    assert f"the {build} build has an SPI port, and the ZCU102's design reaches the core over AXI" in refused.stderr
    assert not (station.checkout / "build").exists()


@pytest.mark.needs("vault")
def test_the_bitstream_refuses_a_build_with_a_vault(station: Workstation, build: str) -> None:
    refused = station.flow("bitstream", build)
    assert refused.returncode == 1
    assert f"the {build} build needs a device secret and entropy" in refused.stderr
    assert not (station.checkout / "build").exists()


@pytest.mark.each_build
@pytest.mark.without_base
def test_synthesis_takes_each_build(station: Workstation, build: str) -> None:
    expected = [*map(Path.read_bytes, listed_sources(build))]
    assert station.flow("synthesis", build).returncode == 0
    sources = [station.results("synthesis", build) / name for name in station.calls("read_verilog")[0][-1].split()]
    assert [*map(Path.read_bytes, sources)] == expected
    assert option(station.calls("synth_design")[0], "-top") == f"sabrium_{build}"


def test_a_build_is_whatever_has_a_list_of_files(station):
    (station.checkout / "bsv/generated/own.f").write_text("sabrium_own.v\n")
    (station.checkout / "bsv/generated/sabrium_own.v").touch()
    assert station.flow("bitstream", "own").returncode == 0
    assert station.calls("add_files")[0][-1] == "sources/sabrium_own.v sources/sabrium_ports.v"
    assert "sabrium_own core" in (station.results("bitstream", "own") / "sources/sabrium_ports.v").read_text()


@pytest.mark.parametrize(
    ("arguments", "missing", "cause"),
    [
        (["bitstream"], "vivado", "vivado is not on the PATH"),
        (["synthesis"], "vivado", "vivado is not on the PATH"),
        (["bitstream"], "bootgen", "bootgen is not on the PATH"),
        (["bitstream", "../.."], "dtc", "no build named '../..'; choose from agile compact"),
        (["implement"], "dtc", "usage:"),
    ],
)
def test_a_flow_that_cannot_start_says_so_at_once(station, arguments, missing, cause):
    (station.bin / missing).unlink()
    done = station.flow(*arguments)
    assert done.returncode == 1
    assert cause in done.stderr
    assert not (station.checkout / "build").exists()
