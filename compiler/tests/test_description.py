"""instruction_set.toml is the one description of an instruction: it is complete, and the tools go by its keys."""

import ast
import copy
import random
from pathlib import Path

import pytest

from sabrium_compiler import isa
from sabrium_compiler.isa._reading import Reader
from sabrium_compiler.isa._rules import DescriptionError
from sabrium_compiler.isa._tables import _TABLES, OPERATIONS

ROOT = Path(__file__).parents[2]
FEATURE_BITS = {"base": 0, "q24": 1, "q25": 2, "strings": 3, "indexing": 4, "rings": 5, "items": 6}
# By feature, and by the opcode of the first in each line.
RELEASED = {
    "base": {
        0x01: "halt refuse jump branch.set branch.clear call return loop set clear attempt",
        0x21: "hash begin absorb absorb.message finish squeeze copy cmov compare write",
        0x41: "hint.encode hint.decode",
        0x61: "zero move check pack pack.signed pack.offset unpack unpack.signed unpack.offset sample.binomial",
        0x6B: "sample.uniform sample.eta sample.ball round power2round decompose makehint usehint compress decompress",
        0x81: "ntt intt mul mac msub add sub scale scale.add",
    },
    "strings": {0x2B: "xor"},
    "indexing": {
        0x2C: "load store",
        0xA1: "set.long set.add set.sub set.mul set.and set.or set.xor set.left set.right set.less set.swap",
        0xAC: "branch.equal branch.unequal branch.less branch.greater raise index.source index.target supply",
    },
    "rings": {0x75: "twiddles fill absolute shift shift.signed and total total.squares maximum", 0xB4: "ring"},
    "items": {0xC1: "repack gather gather.reversed sample.below filter sample.table decode.rice"},
}


def edited(mnemonic, **changes):
    """The tables with some keys of one instruction changed, or removed by None."""
    tables = copy.deepcopy(_TABLES)
    (entry,) = (i for f in tables["format"] for i in f["instruction"] if i["syntax"].split()[0] == mnemonic)
    entry.update(changes)
    for key in [key for key, value in changes.items() if value is None]:
        del entry[key]
    return tables


def test_the_released_codes_stand_in_whatever_order_the_file_has():
    tables, shuffle = copy.deepcopy(_TABLES), random.Random(0).shuffle
    for entries in (tables["format"], *(format["instruction"] for format in tables["format"])):
        shuffle(entries)
    tables["enums"] = {name: dict(reversed(members.items())) for name, members in tables["enums"].items()}
    reader = Reader(tables)
    assert list(reader.operations) == list(OPERATIONS)
    for feature, lines in RELEASED.items():
        for first, mnemonics in lines.items():
            for opcode, mnemonic in enumerate(mnemonics.split(), start=first):
                operation = reader.operations[mnemonic]
                assert (operation.opcode, operation.feature.name) == (opcode, feature)
    assert {name: reader.features[name].bit for name in FEATURE_BITS} == FEATURE_BITS
    assert reader.enums["HashFunction"][:6] == [
        "sha3_256",
        "sha3_512",
        "shake128",
        "shake256",
        "cshake128",
        "cshake256",
    ]
    assert reader.enums["RingSpan"] == ["fixed", "whole", "half", "quarter"]
    assert reader.enums["Combine"] == ["none", "single", "sum", "difference"]


@pytest.mark.parametrize("key", ["code", "feature", "control", "timing", "cost", "reads", "writes", "text"])
def test_a_required_key_has_no_default(key):
    with pytest.raises(DescriptionError, match=f"sample.eta: '{key}' is missing"):
        Reader(edited("sample.eta", **{key: None}))


@pytest.mark.parametrize(
    ("mnemonic", "changes", "cause"),
    [
        ("intt", {"code": 1}, "format Arithmetic: code 1 is given twice"),
        ("intt", {"code": 31}, "format Arithmetic: nothing has code 2"),
        ("intt", {"syntax": "ntt D [, A]"}, "ntt: it is described twice"),
        ("intt", {"feature": "absent"}, "there is no feature 'absent'"),
        ("intt", {"set": ["FLAG"]}, "'set' is not a key"),
        ("intt", {"timing": []}, "'timing' is \"constant\", or a list"),
        ("intt", {"timing": "variable"}, "'timing' is \"constant\", or a list"),
        ("intt", {"timing": ["D"]}, "D is in 'timing', but not in 'reads'"),
        ("intt", {"cost": "free"}, "'free' is not a valid Cost"),
        ("intt", {"control": "halts"}, "only the controller halts"),
        ("intt", {"reads": []}, "A is in none of"),
        ("intt", {"reads": ["A", "B"]}, "B is nothing that it could read or write"),
        ("intt", {"reads": ["A", "D"]}, "polynomial D must be written whole"),
        ("jump", {"control": "continues"}, "'control' disagrees with its operands"),
        ("branch.set", {"timing": "constant"}, "it branches, so 'timing' must say on what"),
        ("branch.set", {"acts_if": None}, "'acts_if' says when"),
        ("squeeze", {"reads": []}, "'sponge' disagrees"),
        ("compare", {"writes": ["FLAG"]}, "FLAG is in 'sets'"),
        ("hint.decode", {"unspecified": ["LIST"]}, "LIST is in 'unspecified'"),
        ("round", {"widest": "ETA"}, "it has no operand ETA"),
    ],
)
def test_a_mistake_in_an_instruction_is_named(mnemonic, changes, cause):
    with pytest.raises(DescriptionError, match=cause):
        Reader(edited(mnemonic, **changes))


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda t: t["format"][2].pop("code"), "format Hints: 'code' is missing"),
        (lambda t: t["format"][2].update(code=1), "the formats: code 1 is given twice"),
        (lambda t: t["enums"]["Combine"].update(sum=3), "enum Combine: code 3 is given twice"),
        (lambda t: t["enums"].update(Combine=["none"]), "enum Combine: each member needs a code"),
        (lambda t: t["enums"]["Combine"].update(product=4), "field 'combine' is too narrow for 4"),
        (lambda t: t["features"].update(other={"bit": 0, "text": ""}), "feature other: bit 0 is given twice"),
    ],
)
def test_a_mistake_in_another_table_is_named(edit, cause):
    tables = copy.deepcopy(_TABLES)
    edit(tables)
    with pytest.raises(DescriptionError, match=cause):
        Reader(tables)


# Words that are mnemonics, and that these files use in another sense: a field, a register, a domain, an operator.
HOMONYMS = {
    "hash": {"checks.py", "timing.py", "statements.py"},
    "ntt": {"domains.py", "manual.py", "timing.py", "ring_steps.py", "_builds.py"},
    "write": {"_listing.py"},
    "call": {"expressions.py"},
    "loop": {"lines.py"},
    "store": {"_listing.py", "_debugger.py", "lowering.py", "instructions.py", "timing.py"},
    "shift": {"timing.py"},
    "and": {"_requests.py", "expressions.py"},
    "fill": {"picture.py"},
    "twiddles": {"ring_steps.py", "lowering.py", "cells.py"},
    "ring": {"_description.py", "_encoding.py", "_rules.py", "_program.py", "values.py", "lowering.py", "rings.py"}
    | {"listing.py", "statements.py", "instructions.py"},
}


def names_in(code, file=""):
    """The mnemonics that some Python spells, and the lines on which it looks into one."""
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Constant(value=str(text)) if text in isa.MNEMONICS and file not in HOMONYMS.get(text, ()):
                yield text
            case ast.Subscript(value=ast.Name(id="OPERATIONS"), slice=ast.Constant(value=str(text))):
                yield text  # no homonym
            case ast.Compare() | ast.Match() | ast.Attribute():
                parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.Name | ast.Attribute)]
                names = {ast.unparse(part).rpartition(".")[2] for part in parts}
                if "mnemonic" in names and not names & {"OPERATIONS", "operations"}:
                    yield f"line {node.lineno}"


def test_no_tool_knows_an_instruction_by_name():
    """The model says what each one computes, and the Bluespec generator spells their names."""
    folders = ["compiler/sabrium_compiler", "host/sabrium/_tools/profile", "host/sabrium/_tools/lockstep"]
    paths = [sorted(ROOT.glob(f"{folder}/**/*.py")) for folder in folders]
    assert all(paths)
    tools = [path for each in paths for path in each if path.parent.name != "model" and path.name != "bluespec.py"]
    assert {path.name: found for path in tools if (found := list(names_in(path.read_text(), path.name)))} == {}


@pytest.mark.parametrize(
    "code", ['_SLOW = ("sample.eta",)', "i.mnemonic in _SLOW", 'OPERATIONS["store"]', 'mnemonic.startswith("sample")']
)
def test_a_tool_that_did_would_be_found(code):
    assert list(names_in(code, "lowering.py"))
