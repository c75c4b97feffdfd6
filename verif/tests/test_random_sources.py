"""The quick set of `python -m verif.random_programs`, and that the command notices what is planted."""

import shlex

import pytest

from sabrium_compiler import Target, isa, model
from sabrium_compiler._optimiser import driver
from sabrium_compiler.isa._description import RING
from sabrium_compiler.isa._tables import MODULI_BY_CODE, OPERATIONS, ROLES
from sabrium_compiler.model._ring import Ring
from verif.random_programs.__main__ import main
from verif.random_programs.comparison import Case, judge, literal

SHARED = [pytest.mark.each_build, pytest.mark.without_base]


@pytest.mark.parametrize("number", [pytest.param(n, marks=SHARED * (n < 3)) for n in range(12)])
def test_a_program_means_the_same_scheduled_or_not_with_dual_issue_on_or_off(verilator, number):
    verdict = judge(verilator, Case(0, number, target=verilator.target))
    assert verdict.mismatches == []
    for layout in ("literal", "unscheduled", "scheduled"):
        assert verdict.cycles[layout, True] < verdict.cycles[layout, False]


def executed(case):
    image, addresses = literal(case), []
    model.run(image, case.inputs(), watcher=lambda _, address: addresses.append(address))
    return [isa.decode(image.words[address], image.features) for address in addresses]


def has(target, operation, modulus):
    needers = [operation, *(each for each in MODULI_BY_CODE if each.name == modulus)]
    needers += [ROLES["ring_change"]] * (modulus == RING)
    return all(each.feature.name in target.features for each in needers)


def modulus_of(decoded):
    if "modulus" not in decoded.fields:
        return None
    return RING if decoded.fields["ring"] else MODULI_BY_CODE[decoded.fields["modulus"]].name


def traits(decoded):
    fields = decoded.fields
    return {(decoded.mnemonic, modulus_of(decoded)), *((name, fields.get(name)) for name in ("ring", "page", "hash"))}


def test_the_programs_run_every_instruction_under_each_modulus_and_crowd_the_banks():
    decoded, seen = [], set()
    for target in {target.features: target for target in Target.all().values()}.values():
        wanted = {
            (mnemonic, name)
            for mnemonic, operation in OPERATIONS.items()
            for name in operation.under or [None]
            if has(target, operation, name) and not operation.reads_message
        }
        wanted |= {("hash", code) for code, name in enumerate(isa.ENUMS["HashFunction"]) if "shake" in name}
        if "rings" in target.features:
            wanted |= {*(("ring", span) for span in range(4)), *(("page", page) for page in range(8))}
        for number in range(90):
            if wanted <= seen:
                break
            run = executed(Case(0, number, target=target))
            decoded += run
            seen.update(*map(traits, run))
        assert wanted - seen == set()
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
    def unpacking_first(block, timings, slots):
        return sorted(block.instructions, key=lambda instruction: instruction.mnemonic != "unpack.signed")

    monkeypatch.setattr(driver, "schedule", unpacking_first)
    mismatches = judge(verilator, Case(0, 1, quick)).mismatches
    assert [each.partition(":")[0] for each in mismatches] == ["scheduled, dual issue on", "scheduled, dual issue off"]
