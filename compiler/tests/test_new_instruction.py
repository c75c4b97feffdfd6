"""An entry in instruction_set.toml is all that the tools need, and the model is held to every entry."""

import copy
import subprocess
import sys
from pathlib import Path

from sabrium_compiler import isa, model
from sabrium_compiler._assembler import assemble_text
from sabrium_compiler.isa._description import Access
from sabrium_compiler.isa._encoding import addresses
from sabrium_compiler.isa._tables import OPERATIONS
from verif.random_programs.comparison import Case

TESTS = Path(__file__).parent

WITH_ONE_MORE = f"""
import sys, tomllib
read = tomllib.loads
def extended(text):
    tables = read(text)
    for format in tables.get("format", ()):
        if format["name"] == "Arithmetic":
            format["instruction"].append(dict(
                syntax="invert D, A", code=len(format["instruction"]) + 1, feature="q24", control="continues",
                timing=["A"], cost="pointwise", reads=["A"], writes=["D"], text="Euclid's algorithm."))
    return tables
tomllib.loads = extended
sys.path[:0] = [{str(TESTS)!r}, {str(TESTS.parents[1])!r}]

import pytest
from sabrium_compiler import AssemblyError, Target, disassemble, listing
from sabrium_compiler._assembler import assemble_text
from sabrium_compiler.generate import generated_files
from test_new_instruction import Case, test_the_model_writes_what_each_entry_says_and_nothing_else as model_test

hardware, _, manual = generated_files().values()
assert "Invert = " in hardware and "(op != 10 || hasQ24)" in hardware
assert "| `invert D, A` | Euclid's algorithm. Its time depends on A. | A | D |" in manual
for name, is_drawn in (("q24", True), ("compact", False)):
    cases = [Case(0, number, target=Target.named(name)) for number in range(6)]
    assert any("invert p[" in case.source() for case in cases) == is_drawn
assert assemble_text(".macro invert\\nattempt\\n.end\\ninvert\\nhalt") == assemble_text("attempt\\nhalt")
source = ".input %s x: 32\\n.poly p\\nunpack p, x, 1\\ninvert p, p\\nhalt"
assert " invert p[" in disassemble(assemble_text(source % "")) and " invert " in listing(assemble_text(source % ""))
with pytest.raises(AssemblyError, match="the time of invert depends on 'p', which can be secret"):
    assemble_text(source % "secret")
with pytest.raises(Exception, match="invert"):
    model_test()
"""


def test_a_new_instruction_reaches_every_tool_and_is_missed_in_the_model():
    subprocess.run([sys.executable, "-c", WITH_ONE_MORE], check=True)


def parts(state):
    shallow = {name: copy.copy(getattr(state, name)) for name in ("memory", "slots", "flags", "scalars", "attempts")}
    sponge = {name: digest(part) if hasattr(part, "digest") else part for name, part in vars(state.sponge).items()}
    return shallow | {"sponge": sponge}


def digest(hashing):
    return hashing.digest() if hashing.digest_size else hashing.digest(8)


def restore_what_it_writes(after, before, decoded):
    operation, fields = OPERATIONS[decoded.mnemonic], decoded.fields
    for operand in (operand for operand in operation.operands if operand.access is not Access.READS):
        if part := {"polynomial": "slots", "flag": "flags", "scalar": "scalars"}.get(operand.kind):
            where = fields[operand.fields[0]]
        else:
            part, span = "memory", addresses(operand, fields)
            where = slice(span.start, span.stop)
        after[part][where] = before[part][where]
    for part in ("sponge", "attempts"):
        if part in operation.accesses or fields.get(part):
            after[part] = before[part]


def test_the_model_writes_what_each_entry_says_and_nothing_else():
    idle = {name for name, op in OPERATIONS.items() if set(op.accesses.values()) - {Access.READS}}
    idle -= {name for name, op in OPERATIONS.items() if op.reads_message}
    for case in (Case(0, number) for number in range(24)):
        image = assemble_text(f".literal\n{case.source()}")
        machine, outcome = model.Machine(image, case.inputs(), b""), None
        while not outcome:
            decoded, before = isa.decode(image.words[machine.address]), parts(machine.state)
            outcome, after = machine.step(), parts(machine.state)
            if after != before:
                idle.discard(decoded.mnemonic)
            restore_what_it_writes(after, before, decoded)
            assert after == before, f"{decoded.mnemonic} writes more than its entry says"
    assert not idle, f"the model computes nothing for {sorted(idle)}"
