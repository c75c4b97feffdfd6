"""`make mutants` is too slow for the tests, but its tables must keep up with the sources."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import sabrium
from verif.mutants import __main__ as command
from verif.mutants.switches import with_switches
from verif.mutants.table import Mutant, mutants


@pytest.mark.parametrize("fault", mutants(), ids=lambda fault: fault.name)
def test_a_fault_can_be_planted_and_names_tests_that_exist(fault):
    assert fault.planted() != fault.source()
    for file, _, keywords in (tests.partition(" ") for tests in fault.tests):
        text = Path(__file__).with_name(file).read_text()
        assert not re.fullmatch(r"\w+", keywords) or keywords in text


def test_every_build_has_faults_in_its_hardware_and_no_name_stands_twice():
    assert {fault.build for fault in mutants() if fault.is_in_hardware} == set(sabrium.BUILDS)
    assert len({fault.name for fault in mutants()}) == len(mutants())


def test_switches_nest():
    inner = Mutant("inner", "compact", "bsv/schemes/Rounding.bsv", "!a1IsZero", "True", [])
    outer = replace(inner, old="!a1IsZero && byGamma2(gamma2, atEdge)", new="False")
    assert (
        "return (isPlanted(2) ? (False) : ((isPlanted(1) ? (True) : (!a1IsZero)) && byGamma2(gamma2, atEdge)));"
        in with_switches([inner, outer])[inner.file]
    )


def test_a_harmless_edit_survives_and_a_fault_does_not(monkeypatch, capsys):
    tests = "test_schemes.py single_issue and lightsaber and keygen"
    fault = Mutant("fault", "compact", "programs/saber/pke.sasm", "absorb pk.seed_A\n", "\n", [tests])
    monkeypatch.setattr(command, "mutants", lambda: [fault, replace(fault, name="comment", new="absorb pk.seed_A ;\n")])
    assert command.main([]) == 1
    caught, survived, _ = capsys.readouterr().out.splitlines()
    assert caught.startswith("fault: caught by test_")
    assert survived == f"comment: SURVIVED {tests}"
