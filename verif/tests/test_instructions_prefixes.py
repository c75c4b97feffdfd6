"""Indices, far bytes, supplied operands and the faults of instruction set 2, on the core against the model."""

import pytest
from trial import HASHES, SINGLE, Trial

from sabrium_compiler import isa
from sabrium_compiler.isa._encoding import reciprocal
from sabrium_compiler.model import Fault, FaultCode

pytestmark = [pytest.mark.long_on_bluesim, pytest.mark.needs("indexing")]

PAGE, END = isa.MACHINE.bytes, isa.MACHINE.indexed_bytes
op = isa.encode


def index(side, value=0, stride=0, count=0xFFFF, page=0):
    return op(f"index.{side}", constant=value, factor=stride, value=count, page=page)


def moved(side, offset):
    return index(side, offset % PAGE, 1, page=offset // PAGE)


def indexed_trial():
    trial = Trial()
    trial.emit("set.long", scalar=7, constant=2**32 - 5)
    return trial


def test_an_index_is_a_scalar_plus_a_constant_times_a_stride(core):
    trial = indexed_trial()
    source = trial.space("the source", 8)
    for stride, value in ((0, 9), (1, 65534), (15, 4369), (16, 4097), (0x123, 77), (0x1000, 31), (0xFFFF, 1)):
        trial.emit("index.target", right=7, constant=value + 5, factor=stride, value=value + 1)
        trial.emit("copy", target=4000, source=source, length=8)
        trial.words.append(moved("source", stride * value))
        trial.emit("copy", target=trial.space(f"what went to {value} x {stride}", 8), source=4000, length=8)
    trial.check(core)


def test_every_column_of_memory_is_its_own(core):
    trial = indexed_trial()
    for page in range(1, END // PAGE):
        trial.words.append(index("target", page=page))
        trial.emit("copy", target=PAGE - 256, source=trial.space("the source", 256), length=256)
    for page in range(1, END // PAGE):
        trial.words.append(index("source", page=page))
        trial.emit("copy", target=trial.space(f"the end of page {page}", 256), source=PAGE - 256, length=256)
    trial.check(core)


def test_prefixes_add_up_and_serve_one_instruction(core):
    trial = indexed_trial()
    source = trial.space("the source", 200)
    trial.words += [index("source", 2, 32), index("target", 1, 3), op("supply", constant=9), index("source", 5, 3)]
    trial.emit("copy", target=trial.space("both moved", 19), source=source, length=16)
    for between in (op("attempt"), op("set.add"), op("add"), op("jump", value=1), op("write")):
        trial.words += [index("source", 1, 8), index("target", 1, 8), between]
        trial.emit("copy", target=trial.space("not moved", 8), source=source, length=8)
    trial.words.append(op("supply", constant=9))
    trial.emit("write", target=trial.space("not supplied", 2), length=2, value=0x1234)
    trial.check(core)


def test_every_unit_reaches_far_bytes(core):
    trial = indexed_trial()

    def far(mnemonic, **fields):
        trial.words += [index("source", page=5), index("target", page=5)]
        trial.emit(mnemonic, **fields)

    trial.open_sponge("shake256")
    far("squeeze", target=PAGE - 8, length=128)
    far("unpack", d=1, store=1, source=PAGE // 8 - 1, in_bits=4)
    far("pack", a=1, combine=SINGLE, target=8, out_bits=1)
    far("hint.encode", bitmap=8, list=101, rows=1, omega=255)
    far("hint.decode", bitmap=50, list=101, rows=1, omega=255)
    trial.words += [index("source", page=5), op("load", scalar=1, source=PAGE - 2, length=4)]
    trial.words += [index("target", page=5), op("store", scalar=1, target=438, length=4)]
    far("xor", target=450, source=PAGE - 5, length=20)
    trial.words.append(index("source", page=5))
    trial.emit("copy", target=trial.space("page 5", 480), length=480)
    trial.check(core)


def test_supply_gives_24_bits_to_either_engine(core):
    trial = indexed_trial()
    trial.load(1, trial.polynomial(edges=[99], high=50))
    trial.emit("supply", right=7, constant=0x1234 + 5 + (3 << 24))
    trial.emit("scale", d=2, a=1, constant=1)
    trial.emit("scale", d=3, a=1, constant=7)
    for bound in (99, 100):
        trial.emit("supply", constant=bound + (1 << 24))
        trial.emit("check", a=1, combine=SINGLE, constant=199 - bound, flag=1)
        trial.show_flag(1, f"below {bound}")
    trial.show_slot(2)
    trial.show_slot(3)
    trial.check(core)


RING = op("ring", constant=12289, factor=reciprocal(12289))
HASH = op("hash", hash=HASHES["shake128"])
BELOW = op("sample.below", count=8, in_bits=8, out_bits=8, constant=200)
TABLE = op("sample.table", source=64, length=8, count=8, in_bits=8, out_bits=8)
REPACK = {"length": 39, "count": 24, "in_bits": 13, "out_bits": 19}

# What comes first, and an instruction that reads or writes so many bytes from address 0.
EXTENTS = {
    "copy-source": ([], "source", op("copy", length=9), 9),
    "store": ([], "target", op("store", length=3), 3),
    "hint-list": ([], "target", op("hint.encode", bitmap=8, rows=2, omega=9), 11),
    "hint-bitmap": ([], "source", op("hint.encode", list=200, rows=2, omega=9), 64),
    "unpack": ([], "source", op("unpack", store=1, in_bits=3), 96),
    "unpack-half": ([RING], "source", op("unpack", store=1, in_bits=3, ring=2), 48),
    "pack-quarter": ([RING], "target", op("pack", combine=SINGLE, out_bits=3, ring=3), 24),
    "total": ([], "target", op("total", combine=SINGLE), 8),
    "items-source": ([], "source", op("repack", target=8, **REPACK), 39),
    "items-target": ([], "target", op("repack", source=64, **REPACK), 64),
    "most-items": ([HASH], "target", op("sample.below", count=16382, in_bits=1, out_bits=32, constant=2), 65528),
}


@pytest.mark.needs("rings")
@pytest.mark.needs("items")
@pytest.mark.parametrize("name", EXTENTS)
def test_an_operand_may_end_at_the_last_byte_and_no_later(core, name):
    first, side, word, length = EXTENTS[name]
    step = 1 if length % 8 else 8
    for offset, fault in ((END - length, None), (END - length + step, Fault(FaultCode.OUT_OF_RANGE, len(first) + 2))):
        trial = indexed_trial()
        trial.words += [*first, moved(side, min(offset, END - 1)), word]
        assert trial.check(core).fault == fault


# In each of these the last word faults.
FAULTS = {
    FaultCode.ILLEGAL_INSTRUCTION: {
        "after-the-last-scalar": [RING + 1],
        "after-the-last-bytes": [op("store") + 1],
        "ntt-without-ring": [op("ntt", ring=1)],
        "zero-without-ring": [op("zero", store=1, ring=3)],
        "after-a-load": [op("load", scalar=1, length=1), 0],
    },
    FaultCode.OUT_OF_RANGE: {
        "count": [index("source", 7, count=7)],
        "count-with-a-long-stride": [index("target", 1, 0x1000, count=1)],
        "high-index": [index("source", 0x10000, count=9)],
        "offset": [index("target", 2, 0x2000, page=7)],
        "offset-in-the-first-digit": [index("source", 0x4000, 0x1008)],
        "offset-past-2^32": [index("source", 0x7FFE, 4), index("source", 0xFFFE, 0xFFFF, page=5)],
        "sum-of-offsets": [index("source", page=4), index("source", page=4)],
        "no-index": [op("supply"), op("copy", source=PAGE - 1, length=2)],
        "index-used-up": [index("source"), op("attempt"), op("load", source=PAGE - 1, length=2)],
        "result": [moved("target", END - 8), op("maximum", combine=SINGLE, target=1)],
        "items": [op("repack", target=PAGE // 8 - 7, **REPACK)],
        "items-before-the-sponge": [op("sample.below", count=16383, in_bits=8, out_bits=16, constant=1)],
        "part-of-in": [moved("source", 4), op("unpack", store=1, in_bits=1)],
        "part-of-out": [moved("target", 1), op("pack", combine=SINGLE, out_bits=1)],
        "part-of-a-bitmap": [moved("source", 2), op("hint.encode", list=99, rows=1, omega=1)],
        "part-of-items": [moved("target", 7), op("repack", source=99, **REPACK)],
    },
    FaultCode.SPONGE_ORDER: {
        "below-closed": [BELOW],
        "below-twice": [HASH, BELOW, BELOW],
        "table-misaligned": [HASH, TABLE, TABLE, op("squeeze", length=4), TABLE],
    },
}


@pytest.mark.needs("rings")
@pytest.mark.needs("items")
@pytest.mark.parametrize(
    ("code", "words"),
    [pytest.param(code, words, id=f"{code.name}-{name}") for code in FAULTS for name, words in FAULTS[code].items()],
)
def test_a_fault_names_its_cause_and_address(core, code, words):
    before = indexed_trial()  # leaves a ring and a prefix, which the next run must not find
    before.words += [RING, index("source", 1, 1, page=7)]
    assert before.check(core).passed

    trial = indexed_trial()
    trial.words += words
    assert trial.check(core).fault == Fault(code, len(words))
