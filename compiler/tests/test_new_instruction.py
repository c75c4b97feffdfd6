"""An entry in instruction_set.toml is all that the tools need, and the model is held to every entry."""

import copy
import subprocess
import sys
from pathlib import Path

from sabrium_compiler import Target, isa, model
from sabrium_compiler.isa._description import Access
from sabrium_compiler.isa._encoding import addresses
from sabrium_compiler.isa._tables import OPERATIONS, ROLES
from sabrium_compiler.model._scalars import prefixed
from verif.random_programs.comparison import Case, literal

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
from sabrium_compiler._assembler import assemble_in_order
from sabrium_compiler.generate import generated_files
from test_new_instruction import Case, test_the_model_writes_what_each_entry_says_and_nothing_else as model_test

hardware, _, manual, _ = generated_files().values()
assert "Invert = " in hardware and "op <= (hasQ24 ? 13 : (hasConvolution ? 12 : (hasBase ? 9 : 0)))" in hardware
assert "| `invert D, A` | Euclid's algorithm. Its time depends on A. | A | D |" in manual
for name, is_drawn in (("q24", True), ("compact", False)):
    cases = [Case(0, number, target=Target.named(name)) for number in range(6)]
    assert any("invert p[" in case.source() for case in cases) == is_drawn
assert assemble_in_order(".macro invert\\nattempt\\n.end\\ninvert\\nhalt") == assemble_in_order("attempt\\nhalt")
source = ".input %s x: 32\\n.poly p\\nunpack p, x, 1\\ninvert p, p\\nhalt"
image = assemble_in_order(source % "")
assert " invert p[" in disassemble(image) and " invert " in listing(image)
with pytest.raises(AssemblyError, match="the time of invert depends on 'p', which can be secret"):
    assemble_in_order(source % "secret")
with pytest.raises(Exception, match="invert"):
    model_test(programs=1)
"""


def test_a_new_instruction_reaches_every_tool_and_is_missed_in_the_model():
    subprocess.run([sys.executable, "-c", WITH_ONE_MORE], check=True)


def parts(state):
    names = ("memory", "slots", "flags", "scalars", "attempts", "ring", "twiddles", "accumulator")
    shallow = {name: copy.copy(getattr(state, name)) for name in names}
    sponge = {name: digest(part) if hasattr(part, "digest") else part for name, part in vars(state.sponge).items()}
    return shallow | {"sponge": sponge}


def digest(hashing):
    if hasattr(hashing, "__dict__"):  # cSHAKE, which is in Python and slow
        return repr(vars(hashing))
    return hashing.digest() if hashing.digest_size else hashing.digest(8)


def restore_what_it_writes(after, before, operation, fields):
    if operation is ROLES["table_load"]:
        after["twiddles"][fields["d"]] = before["twiddles"][fields["d"]]
    for operand in (operand for operand in operation.operands if operand.access is not Access.READS):
        if part := {"polynomial": "slots", "flag": "flags", "scalar": "scalars"}.get(operand.kind):
            where = fields[operand.fields[0]]
        else:
            part, span = "memory", addresses(operand, fields)
            where = slice(span.start, span.stop)
        after[part][where] = before[part][where]
    for part in ("sponge", "attempts", "ring", "accumulator"):
        if part in operation.accesses or (part == "sponge" and fields.get(part)):
            after[part] = before[part]


def test_the_model_writes_what_each_entry_says_and_nothing_else(programs=24):
    idle = {name for name, op in OPERATIONS.items() if set(op.accesses.values()) - {Access.READS}}
    idle -= {name for name, op in OPERATIONS.items() if op.reads_message}
    builds = ("compact", "agile", "tiny")
    for case in (Case(0, n, target=Target.named(build)) for n in range(programs) for build in builds):
        image = literal(case)
        machine, outcome = model.Machine(image, case.inputs(), b""), None
        while not outcome:
            decoded, before = isa.decode(image.words[machine.address], image.features), parts(machine.state)
            operation, prefixes = OPERATIONS[decoded.mnemonic], machine.state.prefixes
            fields = prefixed(prefixes, operation.format, decoded.fields) if prefixes else decoded.fields
            outcome, after = machine.step(), parts(machine.state)
            if after != before:
                idle.discard(decoded.mnemonic)
            restore_what_it_writes(after, before, operation, fields)
            assert after == before, f"{decoded.mnemonic} writes more than its entry says"
        if not idle:
            break
    assert not idle, f"the model computes nothing for {sorted(idle)}"
