"""What docs/hardware/integrating.md says of the Verilog, its LiteX module, and how `make soc` judges its results."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from litex.build.generic_platform import Pins
from litex.build.sim import SimPlatform
from litex.soc.integration.soc_core import SoCCore

import sabrium
from host.soc.results import faults_in, results_in
from sabrium import _sources
from sabrium.litex import Sabrium, add_sabrium

DOCS = Path(__file__).resolve().parents[2] / "docs/hardware"
PAGE = (DOCS / "integrating.md").read_text(encoding="utf-8")
TIMES = " \N{MULTIPLICATION SIGN} "
RAM_ROWS = dict(re.findall(rf"(?m)^\| `(\w+)` \|(.*{TIMES}.*)\|$", PAGE))
CONSOLE = "".join(
    f"{operation} pqclean=4000000 sabrium=27881 core=3000 transfers=9000 wipe=600 ram=2047 interrupts=1 matches=1\n"
    for operation in ("keygen", "encaps", "decaps")
)


def modules_of(build):
    return {Path(path).stem: text.decode() for path, text in _sources.verilog(build).items()}


def ports_of(build):
    found = re.findall(r"(?m)^ *(in|out)put +(?:\[(\d+) : 0\] )?(\w+);", modules_of(build)[f"sabrium_{build}"])
    return {name: (direction, int(high or 0) + 1) for direction, high, name in found}


def rams_in(module, modules):
    shapes = re.findall(r"sabrium_\w*ram #\(\.ADDRESS_BITS\(32'd(\d+)\),\s*\.DATA_BITS\(32'd(\d+)\)", modules[module])
    own = Counter((2 ** int(address_bits), int(bits)) for address_bits, bits in shapes)
    return sum((rams_in(part, modules) for part in re.findall(r"(?m)^  (mk\w+) \w+\(", modules[module])), own)


@pytest.mark.parametrize("name", RAM_ROWS)
def test_the_table_of_rams_is_the_verilogs(name):
    shapes = [tuple(map(int, each)) for each in re.findall(TIMES.join([r"(\d+)"] * 3), RAM_ROWS[name])]
    listed = Counter((words, bits) for count, words, bits in shapes for _ in range(count))
    assert listed == rams_in(f"sabrium_{name}", modules_of(name))
    assert RAM_ROWS[name].endswith(f"| {sum(count * words * bits for count, words, bits in shapes):,} ")


def test_the_table_of_ports_is_the_verilogs():
    rows = re.findall(r"(?m)^\| (`.*`) \| (In|Out) \| (\d+) \|", PAGE)
    listed = {name: (way.lower(), int(bits)) for names, way, bits in rows for name in re.findall(r"\w+", names)}
    assert listed == ports_of("compact")
    assert list(RAM_ROWS) == list(sabrium.BUILDS)


def test_the_vaults_table_of_ports_is_the_verilogs():
    rows = re.findall(r"(?m)^\| `(\w+)` \| (In|Out) \| (\d+) \|", (DOCS / "vault.md").read_text(encoding="utf-8"))
    assert ports_of("compact") | {name: (way.lower(), int(bits)) for name, way, bits in rows} == ports_of("secure")


def test_builds_join_a_litex_system_with_every_port_connected():
    platform = SimPlatform("SIM", [("clock", 0, Pins(1))])
    soc = SoCCore(platform, 10**8, cpu_type=None, with_uart=False)
    cores = {"compact": add_sabrium(soc), "agile": add_sabrium(soc, "second", "agile", origin=0x9000_0000)}
    cores["secure"] = add_sabrium(soc, "third", "secure", origin=0xA000_0000)
    assert len(cores["secure"].device_secret) == 256
    assert (soc.bus.regions["second"].origin, soc.bus.regions["sabrium"].size) == (0x9000_0000, 0x10000)
    for build, core in cores.items():
        (instance,) = core._fragment.specials
        connected = {each.name: (type(each).__name__.lower()[:-3], len(each.expr)) for each in instance.items}
        assert (instance.of, connected) == (f"sabrium_{build}", ports_of(build))
        assert modules_of(build).keys() - {build} <= {Path(path).stem for path, *_ in platform.sources}
    for build in ("server", "tiny"):
        with pytest.raises(sabrium.InvalidInput, match=f"which {build} is not"):
            Sabrium(platform, build)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"matches": 0}, "not PQClean's"),
        ({"pqclean": 40 * 27881 - 1}, "less than 40 times"),
        ({"sabrium": 27882}, "more than 27,881 cycles"),
        ({"ram": 2048}, "2,048 bytes"),
        ({"interrupts": 0}, "never came"),
    ],
)
def test_the_system_fails_on_a_wrong_result_or_a_missed_goal(change, fault):
    keygen = results_in(CONSOLE, sabrium.SCHEMES["ml-kem-768"])[0]
    assert faults_in([keygen]) == []
    (found,) = faults_in([replace(keygen, **change)])
    assert fault in found


def test_a_firmware_that_leaves_out_an_operation_fails():
    with pytest.raises(sabrium.Error, match="did not report just the operations"):
        results_in(CONSOLE.partition("\n")[2], sabrium.SCHEMES["ml-kem-768"])
