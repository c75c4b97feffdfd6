"""The quick set of `python -m verif.random_programs`, and that the command notices what is planted."""

import shlex

import pytest

from sabrium_compiler import Target, isa, model
from sabrium_compiler._assembler import assemble_text
from sabrium_compiler._optimiser import driver
from sabrium_compiler.isa._tables import MODULI_BY_CODE, OPERATIONS
from sabrium_compiler.model._ring import Ring
from verif.random_programs.__main__ import main
from verif.random_programs.comparison import Case, judge


@pytest.mark.parametrize("number", [pytest.param(n, marks=[pytest.mark.each_build] * (n < 3)) for n in range(12)])
def test_a_program_means_the_same_scheduled_or_not_with_dual_issue_on_or_off(verilator, number):
    verdict = judge(verilator, Case(0, number, target=verilator.target))
    assert verdict.mismatches == []
    for layout in ("literal", "unscheduled", "scheduled"):
        assert verdict.cycles[layout, True] < verdict.cycles[layout, False]


def executed(case):
    image, addresses = assemble_text(f".literal\n{case.source()}"), []
    model.run(image, case.inputs(), watcher=lambda _, address: addresses.append(address))
    return [isa.decode(image.words[address], image.features) for address in addresses]


def test_the_programs_run_every_instruction_under_each_modulus_and_crowd_the_banks():
    targets = {target.features: target for target in Target.all().values()}.values()
    cases = [Case(0, number, target=target) for target in targets for number in range(45)]
    decoded = [each for case in cases for each in executed(case)]
    assert {(each.mnemonic, each.fields.get("modulus")) for each in decoded} == {
        (mnemonic, code)
        for mnemonic, operation in OPERATIONS.items()
        for code in [each.code for each in MODULI_BY_CODE if each.name in operation.under] or [None]
        if not operation.reads_message
    }
    pairs = [(each.fields["a"], each.fields["b"]) for each in decoded if each.mnemonic in ("mul", "mac", "msub")]
    assert sum(a != b and (a - b) % isa.MACHINE.banks == 0 for a, b in pairs) > len(pairs) / 8


def test_a_wrong_model_is_reported_with_a_command_that_replays_it(monkeypatch, capsys, tmp_path):
    seed = next(seed for seed in range(20) if "intt" in (each.mnemonic for each in executed(Case(seed, 0))))
    monkeypatch.setattr(Ring, "intt", Ring.ntt)
    assert main(["--count", "1", "--seed", str(seed), "--jobs", "1"]) == 1
    report = capsys.readouterr().out
    assert "scheduled, dual issue off: The RTL and the model first differ" in report
    assert " intt p[" in report
    replay = shlex.split(next(line for line in report.splitlines() if "replay:" in line))[4:]
    assert main([*replay, "--save", str(tmp_path)]) == 1
    assert capsys.readouterr().out.endswith(report)
    assert (tmp_path / "random.sasm").read_text() == Case(seed, 0).source()


@pytest.mark.parametrize("quick", [False, True])
def test_a_wrong_scheduler_is_reported(verilator, monkeypatch, quick):
    def unpacking_first(block, timings):
        return sorted(block.instructions, key=lambda instruction: instruction.mnemonic != "unpack.signed")

    monkeypatch.setattr(driver, "schedule", unpacking_first)
    mismatches = judge(verilator, Case(0, 1, quick)).mismatches
    assert [each.partition(":")[0] for each in mismatches] == ["scheduled, dual issue on", "scheduled, dual issue off"]
