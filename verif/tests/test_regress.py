"""The regression passes on the core, and notices when it should not."""

import shlex

import pytest

import sabrium
from verif import regress
from verif.operations import on_core
from verif.random_cases import random_case

QUICK = ["--backend", "verilator", "--scheme", "lightsaber", "--cases", "3"]


def test_two_processes_give_a_line_for_each_operation(capsys):
    assert regress.main(QUICK) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[1:4] for line in lines[1:4]] == [[op, "3", "passed,"] for op in ("keygen", "encaps", "decaps")]
    assert lines[4:] == ["9 of 9 cases equal PQClean"]


def flip_last_bit(results):
    return {**results, "ss": results["ss"][:-1] + bytes([results["ss"][-1] ^ 1])}


def fail(results):
    raise sabrium.BackendError("planted failure")


@pytest.mark.parametrize(
    ("damage", "report"), [(flip_last_bit, "ss: 1 of 32 bytes differ, from byte 31"), (fail, "planted failure")]
)
def test_a_wrong_result_fails_and_its_replay_command_finds_it_again(monkeypatch, capsys, damage, report):
    victim = random_case("lightsaber", "decaps", seed=5, number=1).inputs

    def on_faulty_core(core):
        def perform(scheme, operation, inputs):
            results = on_core(core)(scheme, operation, inputs)
            return damage(results) if inputs == victim else results

        return perform

    monkeypatch.setattr(regress, "on_core", on_faulty_core)
    assert regress.main([*QUICK, "--seed", "5", "--jobs", "1"]) == 1
    output = capsys.readouterr().out
    assert report in output
    assert "8 of 9 cases equal PQClean" in output

    (replay,) = (line for line in output.splitlines() if "replay: " in line)
    assert regress.main(shlex.split(replay)[4:]) == 1
    output = capsys.readouterr().out
    assert report in output
    assert "0 of 1 cases equal PQClean" in output


@pytest.mark.parametrize("arguments", [["--cases", "0"], ["--scheme", "saber", "--operation", "sign"]])
def test_a_run_that_would_check_nothing_is_an_error(arguments):
    with pytest.raises(SystemExit, match="2"):
        regress.main(arguments)


def test_an_unknown_back_end_is_an_error(capsys):
    assert regress.main(["--backend", "abacus"]) == 2
    assert "abacus" in capsys.readouterr().err


def test_the_model_passes_without_cycles(capsys):
    assert regress.main(["--backend", "model", "--scheme", "lightsaber", "--cases", "1", "--jobs", "1"]) == 0
    assert "cycles" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "cases"),
    [
        ("--scheme newhope-512 --cases 6", 18),
        ("--scheme falcon-512", 18),
        ("--scheme frodokem-640-shake --operation encaps --cases 1", 1),
        ("--scheme slh-dsa-shake-128f --operation verify", 4),
    ],
)
def test_the_agile_builds_schemes_pass_on_the_model(capsys, arguments, cases):
    assert regress.main(["--backend", "model", "--build", "agile", "--jobs", "1", *arguments.split()]) == 0
    assert f"{cases} of {cases} cases equal" in capsys.readouterr().out


def test_a_scheme_that_the_build_lacks_is_an_error(capsys):
    assert regress.main(["--backend", "model", "--scheme", "falcon-512"]) == 2
    assert "use the agile build" in capsys.readouterr().err
