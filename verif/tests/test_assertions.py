"""The assertions are in the committed Verilog, and Verilator runs them. test_benches.py fires each one on Bluesim."""

import re
import subprocess

from bsv.generate import verilog
from bsv.generate.configuration import module_name
from sabrium_compiler import Target

TAKE_FROM_AN_EMPTY_UNPACKER = """
#include "Vunit.h"
int main(int argc, char **) {
    Vunit unit;
    unit.RST_N = 1;
    unit.restart_width = 13;
    for (int edge = 0; edge < 8; edge++) {
        unit.EN_restart = edge < 4;
        unit.EN_take = edge >= 6 && argc > 1;
        unit.CLK = edge % 2; // assertions look at the falling edge, at what the next rising one would do
        unit.eval();
    }
    return Verilated::gotFinish();
}
"""


def test_verilator_stops_at_a_broken_precondition(tmp_path):
    unit = verilog.BSV / "generated" / module_name("mkUnpacker${_lanes}${_rounds}.v", Target.default())
    (tmp_path / "main.cpp").write_text(TAKE_FROM_AN_EMPTY_UNPACKER)
    # With no option about timing, which the Verilog must not need.
    translate = ["verilator", "--cc", "--exe", "--build", "--prefix", "Vunit", "-DBSV_NO_INITIAL_BLOCKS"]
    translate += ["-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0", unit, "main.cpp"]
    subprocess.run(translate, cwd=tmp_path, check=True, capture_output=True)
    used, misused = (
        subprocess.run([tmp_path / "obj_dir/Vunit", *more], capture_output=True) for more in ([], ["take"])
    )
    assert (used.returncode, used.stderr) == (0, b"")
    assert misused.returncode == 1
    assert b"the unpacker has the row that is taken" in misused.stderr


def test_each_assertion_is_in_some_builds_verilog_but_hidden_from_synthesis():
    text = "".join(path.read_text() for path in (verilog.BSV / "generated").glob("*.v"))
    source = "".join(text for each in Target.all().values() for text in verilog.inputs(verilog.BSV, each).values())
    claims = set(re.findall(r'mkAssertion\("(.+?)"', source))
    assert claims == set(re.findall(r'"assertion failed in %m: (.+?)"', text)) != set()
    assert not re.search(r"\$f(display|inish)", re.sub(r"(?s)synopsys translate_off.*?synopsys translate_on", "", text))
