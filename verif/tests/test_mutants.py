"""`make mutants` is too slow for the tests, but its list must keep up with the sources."""

from dataclasses import replace
from pathlib import Path

import pytest

from verif import mutants


@pytest.mark.parametrize("mutant", mutants.mutants(), ids=lambda mutant: mutant.name)
def test_a_fault_can_be_planted(mutant):
    assert mutant.planted() != (Path(__file__).parents[2] / mutant.file).read_text()
    assert Path(__file__).with_name(mutant.tests.split()[0]).exists()


def test_a_harmless_edit_survives_and_a_fault_does_not(monkeypatch, capsys):
    tests = "test_schemes.py single_issue and lightsaber and keygen"
    fault = mutants.Mutant("fault", "programs/saber/pke.sasm", "absorb pk.seed_A\n", "\n", tests)
    monkeypatch.setattr(mutants, "mutants", lambda: [fault, replace(fault, name="comment", new="absorb pk.seed_A ;\n")])
    assert mutants.main([]) == 1
    caught, survived, _ = capsys.readouterr().out.splitlines()
    assert caught.startswith("fault: caught by test_")
    assert survived == "comment: SURVIVED"
