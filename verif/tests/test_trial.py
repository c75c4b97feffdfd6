"""A trial fails, and says where, when the core's memory differs from the model's."""

import pytest
from trial import Trial


@pytest.mark.parametrize(
    ("offset", "report"),
    [(23, r"slot 3 .*1 of 256 fields differ: \[8\] is 9, expected 8"), (736, "memory between the operands: 1 of")],
)
def test_a_planted_difference_is_named(verilator, monkeypatch, offset, report):
    trial = Trial()
    trial.load(3, range(256))
    address, run = trial.show_slot(3) + offset, verilator.run

    def run_with_a_wrong_bit(*arguments):
        memory = bytearray(run(*arguments)["after"])
        memory[address] ^= 1
        return {"after": memory}

    monkeypatch.setattr(verilator, "run", run_with_a_wrong_bit)
    with pytest.raises(pytest.fail.Exception, match=report):
        trial.check(verilator)
