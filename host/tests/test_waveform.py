"""A waveform is of the real run, as an independent reader of VCD files finds it."""

import io
import re
import stat
from pathlib import Path

import pytest
import pywellen
from cli_support import Cli

import sabrium
from sabrium_compiler import Image, isa

SOURCE = """\
.input a: 32
.output out: 8
.poly p
.flag large
unpack p, a, 1, below=1, flag=large
refuse large, "not zero"
ntt p
write out, 0xBEEF
halt
"""
RUN = "run p.sasm -i a=zeros --waveform run.vcd"
CONTROLLER = "TOP.sabrium_compact.controller"
HALT = Image((isa.encode("halt"),))


@pytest.fixture
def cli(tmp_path):
    (tmp_path / "p.sasm").write_text(SOURCE)
    (tmp_path / "zeros").write_bytes(bytes(32))
    (tmp_path / "ones").write_bytes(b"\xff" * 32)
    return Cli(tmp_path)


def changes(path, name):
    return list(pywellen.Waveform(str(path))[f"{CONTROLLER}.{name}"].signal)


def cycles_in(path):
    return sum(level for _, level in changes(path, "CLK"))


def test_the_waveform_has_the_cycles_and_the_data_of_the_run(cli):
    ordinary = cli.succeeds("run p.sasm -i a=zeros").out
    traced = cli.succeeds(f"{RUN} --lockstep -o out=out").out
    assert traced.splitlines()[-1] == ordinary.splitlines()[-1]
    assert (cli / "out").read_bytes() == b"\xef\xbe" * 4
    vcd = cli / "run.vcd"
    assert cycles_in(vcd) == int(re.search(r"(\d+) cycles", traced)[1])
    assert [value for _, value in changes(vcd, "trace_position")][:5] == [0, 1, 2, 3, 4]
    assert 0xBEEF_BEEF_BEEF_BEEF in [value for _, value in changes(vcd, "engines.bytes.columns_1.write_data")]
    assert stat.S_IMODE(vcd.stat().st_mode) == 0o600


@pytest.mark.parametrize(("options", "status", "most"), [("-i a=ones", 1, 100), ("-i a=zeros --cycle-limit 20", 2, 21)])
def test_a_run_that_goes_wrong_leaves_its_waveform_and_no_other_output(cli, options, status, most):
    assert cli(f"run p.sasm {options} --waveform run.vcd -o out=out").status == status
    assert 20 <= cycles_in(cli / "run.vcd") <= most
    assert not (cli / "out").exists()


def test_the_file_follows_the_rules_of_outputs(cli):
    (cli / "run.vcd").write_text("precious")
    assert "--force replaces it" in cli.refuses(RUN)
    assert "the output out goes there" in cli.refuses(f"{RUN} --force -o out=run.vcd")
    assert "an input of this command" in cli.refuses("run p.sasm -i a=zeros --waveform zeros --force")
    assert "should end in .vcd" in cli.refuses("run p.sasm -i a=zeros --waveform run.fst")
    assert "only the verilator back end" in cli.refuses(f"{RUN} --force --backend model")
    cli.succeeds(f"{RUN} --force")
    assert cycles_in(cli / "run.vcd") > 256


def test_from_python_the_runs_follow_each_other(tmp_path):
    with (tmp_path / "runs.vcd").open("wb") as file, sabrium.open(waveform=file) as core:
        for runs in (1, 2):
            core.run(HALT, {})
            assert cycles_in(tmp_path / "runs.vcd") == runs * core.last_run.cycles


def test_a_file_that_cannot_take_it_is_an_error(tmp_path):
    (tmp_path / "old.vcd").touch()
    with (tmp_path / "old.vcd").open("rb") as read_only:
        for wrong in (read_only, io.BytesIO(), "run.vcd"):
            with pytest.raises(sabrium.InvalidInput, match="open for writing"):
                sabrium.open(waveform=wrong)
    with (
        Path("/dev/full").open("wb") as full,
        sabrium.open(waveform=full) as core,
        pytest.raises(sabrium.BackendError, match="cannot write the waveform: No space left"),
    ):
        core.run(HALT, {})
