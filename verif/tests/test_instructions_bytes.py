"""The Bytes and Hints instructions on the core, against the model, whose hashes are hashlib's."""

from itertools import accumulate, product

import pytest
from Crypto.Hash import cSHAKE128, cSHAKE256
from trial import HASHES, Trial

pytestmark = pytest.mark.long_on_bluesim

RATES = {"sha3_256": 136, "sha3_512": 72, "shake128": 168, "shake256": 136, "cshake128": 168, "cshake256": 136}
LENGTHS = (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 15, 16, 17, 41)
ALIGNMENTS = range(8)


def show_digest(trial, name):
    trial.emit("squeeze", target=trial.space(name, 32), length=32)


@pytest.mark.parametrize("offset", ALIGNMENTS)
def test_copy_at_every_alignment(core, offset):
    trial = Trial()
    source = trial.space("the source", 64)
    for skew, length in product(ALIGNMENTS, LENGTHS):
        target = trial.space(f"{length} bytes from alignment {skew}", length, offset=offset)
        trial.emit("copy", target=target, source=source + skew, length=length)
    trial.check(core)


@pytest.mark.parametrize("offset", ALIGNMENTS)
def test_xor_at_every_alignment(core, offset):
    trial = Trial()
    source = trial.space("the source", 64)
    trial.emit("compare", target=source, source=source + 8, length=8 * (offset % 2))  # its flag must not matter
    for skew, length in product(ALIGNMENTS, LENGTHS):
        target = trial.space(f"{length} bytes from alignment {skew}", length, offset=offset)
        trial.emit("xor", target=target, source=source + skew, length=length)
    trial.show_flag(0)
    trial.check(core)


def test_each_copy_sees_the_one_before(core):
    trial = Trial()
    source = trial.space("the source", 1001)
    for step, length in enumerate((1001, 1000, 17, 8, 8, 1, 1)):
        target = trial.space(f"copy {step}", length, offset=3 * step % 8)
        trial.emit("copy", target=target, source=source, length=length)
        source = target
    trial.check(core)


def test_cmov_takes_the_same_time_either_way(core):
    cycles = []
    for differs in (0, 1):
        trial = Trial()
        source = trial.data("the source", bytes([0, differs]) + trial.random.randbytes(62))
        trial.emit("compare", target=source, source=source + 1, length=1, flag=2)
        for offset, length in product(ALIGNMENTS, LENGTHS):
            target = trial.space(f"{length} bytes at alignment {offset}", length, offset=offset)
            trial.emit("cmov", target=target, source=source + trial.random.randrange(8), length=length, flag=2)
        trial.check(core)
        cycles.append(core.last_run.cycles)
    assert cycles[0] == cycles[1]


@pytest.mark.parametrize("offset", ALIGNMENTS)
def test_compare_sees_one_bit_and_nothing_beyond_its_length(core, offset):
    trial = Trial(offset)
    for length in LENGTHS:
        content = trial.random.randbytes(length)
        source = trial.data("one side", content, offset=offset)
        wrong_bits = (0, trial.random.randrange(8 * length), 8 * length - 1) if length else ()
        for mask in (0, 0, *(1 << bit for bit in wrong_bits)):
            other = (int.from_bytes(content) ^ mask).to_bytes(length)
            target, flag = trial.data("the other side", other, offset=trial.random.randrange(8)), length % 4
            trial.emit("compare", target=target, source=source, length=length, flag=flag)
            trial.show_flag(flag, f"for {length} bytes that differ by {mask:#x}")
    trial.check(core)


def test_write_at_every_alignment(core):
    trial = Trial()
    trial.emit("set", scalar=7, value=0xF123)
    for offset, length in product(ALIGNMENTS, LENGTHS):
        target = trial.space(f"{length} bytes at alignment {offset}", length, offset=offset)
        trial.emit("write", target=target, length=length, scalar=7 * (length % 2), value=0x45F6)
    trial.check(core)


@pytest.mark.parametrize("function", HASHES)
def test_hash_around_word_and_block_boundaries(core, function):
    trial, rate = Trial(), RATES[function]
    source = trial.space("the input", 3 * rate)
    trial.emit("set", scalar=1, value=0xFFF0)
    lengths = [*range(10), *range(rate - 10, rate + 2), *range(2 * rate - 2, 2 * rate + 2)]
    for number, (length, suffix) in enumerate(product(lengths, range(3))):
        fields = {"suffix": suffix, "scalar": 1, "value": 0x1234} if suffix else {}
        trial.emit("hash", hash=HASHES[function], source=source + number % 8, length=length, **fields)
        show_digest(trial, f"the hash of {length} bytes at alignment {number % 8} and a suffix of {suffix}")
    trial.check(core)


@pytest.mark.parametrize("function", HASHES)
def test_absorbing_in_pieces(core, function):
    trial, rate = Trial(function), RATES[function]
    source = trial.space("the input", 3 * rate)
    for first in (*range(9), rate - 1, rate):
        lengths = [first, *trial.random.sample(LENGTHS, 5), trial.random.randrange(2 * rate)]
        trial.emit("begin", hash=HASHES[function])
        for length in lengths:
            suffix = trial.random.choice((0, 0, 1, 2))
            address = source + trial.random.randrange(8)
            trial.emit("absorb", source=address, length=length, suffix=suffix, value=0xA1B2 if suffix else 0)
        trial.emit("finish")
        show_digest(trial, f"the hash of pieces of {lengths} bytes")
    trial.check(core)


@pytest.mark.parametrize("function", HASHES)
def test_squeezing_in_pieces(core, function):
    trial, rate = Trial(function), RATES[function]
    digest_sized = {"sha3_256": [[1, 0, 7, 3, 21]], "sha3_512": [[64], [5, 27, 32]]}
    for lengths in digest_sized.get(function, [[rate, rate, 1], [rate - 1, 2, 3 * rate], LENGTHS * 3]):
        trial.emit("hash", hash=HASHES[function], source=trial.space("a seed", 32), length=32)
        for start, length in zip(accumulate(lengths, initial=0), lengths, strict=False):
            target = trial.space(f"{length} bytes from byte {start}", length, offset=trial.random.randrange(8))
            trial.emit("squeeze", target=target, length=length)
    trial.check(core)


@pytest.mark.each_build
@pytest.mark.parametrize(("function", "oracle"), [("cshake128", cSHAKE128), ("cshake256", cSHAKE256)])
def test_cshake_is_pycryptodomes(core, function, oracle):
    trial, rate, expected = Trial(), RATES[function], {}
    # SP 800-185's bytepad(encode_string("") || encode_string("Sabrium"), rate)
    prefix = (bytes([1, rate, 1, 0, 1, 8 * 7]) + b"Sabrium").ljust(rate, b"\0")
    for length in (0, rate - 1, rate):
        data = trial.random.randbytes(length)
        trial.emit("hash", hash=HASHES[function], source=trial.data("the input", prefix + data), length=rate + length)
        target = trial.space(f"the hash of {length} bytes", 200)
        trial.emit("squeeze", target=target, length=200)
        expected[target] = oracle.new(data, custom=b"Sabrium").read(200)
    memory = trial.check(core).outputs["after"]
    assert {target: memory[target : target + 200] for target in expected} == expected


def test_a_new_hash_forgets_an_unfinished_one(core):
    trial = Trial()
    source = trial.space("the input", 200)
    for length, finished in product((0, 3, 136, 139), (False, True)):
        trial.emit("begin", hash=HASHES["shake256"])
        trial.emit("absorb", source=source, length=length)
        if finished:
            trial.emit("finish")
        trial.emit("hash", hash=HASHES["sha3_512"], source=source, length=5)
        show_digest(trial, f"the hash after {length} abandoned bytes")
    trial.check(core)


@pytest.mark.parametrize("before", [0, 3, 32, 135])
def test_the_message_joins_other_bytes(core, before):
    for length in range(9):
        trial = Trial()
        trial.message = trial.random.randbytes(length)
        source = trial.space("the other bytes", 135)
        trial.emit("begin", hash=HASHES["shake256"])
        trial.emit("absorb", source=source, length=before)
        trial.emit("absorb.message")
        trial.emit("absorb", source=source, length=length % 3)
        trial.emit("finish")
        show_digest(trial, f"the hash with a message of {length} bytes")
        trial.check(core)


SHAPES = [(4, 80), (6, 55), (8, 75), (1, 1), (15, 255)]


@pytest.mark.parametrize(("rows", "omega"), SHAPES)
def test_hints_are_encoded_and_decoded(core, rows, omega):
    trial, total = Trial(), 256 * rows
    scattered = [trial.random.sample(range(total), count) for count in (omega - 1, omega, omega + 1)]
    for number, hints in enumerate([[], [0], [total - 1], *scattered, range(total - omega, total), range(total)]):
        name = f"of {len(hints)} hints (case {number})"
        bitmap = trial.data(f"the bitmap {name}", sum(1 << hint for hint in hints).to_bytes(32 * rows, "little"))
        shape = {"list": trial.space(f"the list {name}", omega + rows, offset=number), "rows": rows, "omega": omega}
        trial.emit("hint.encode", bitmap=bitmap // 8, flag=1, **shape)
        trial.show_flag(1, f"from encoding {name}")
        trial.emit("hint.decode", bitmap=trial.space(f"the decoding {name}", 32 * rows) // 8, flag=3, **shape)
        trial.show_flag(3, f"from decoding {name}")
    trial.check(core)


# Lists for three rows and omega = 6: the indices, the running counts, and whether the list is malformed.
LISTS = {
    "empty": ([0, 0, 0, 0, 0, 0], [0, 0, 0], False),
    "full": ([0, 255, 0, 63, 64, 255], [2, 2, 6], False),
    "the same index in two rows": ([7, 7, 7, 0, 0, 0], [1, 2, 3], False),
    "index 0 alone": ([0, 0, 0, 0, 0, 0], [0, 0, 1], False),
    "a repeated index": ([1, 7, 7, 0, 0, 0], [3, 3, 3], True),
    "index 0 repeated": ([0, 0, 0, 0, 0, 0], [0, 2, 2], True),
    "a falling index": ([1, 2, 200, 5, 0, 0], [1, 1, 4], True),
    "a falling count": ([1, 2, 0, 0, 0, 0], [2, 1, 2], True),
    "a falling last count": ([1, 0, 0, 0, 0, 0], [1, 2, 1], True),
    "a last count above omega": ([1, 2, 3, 4, 0, 1], [4, 4, 7], True),
    "a first count of 255": ([1, 2, 3, 4, 5, 6], [255, 255, 255], True),
    "a first padding byte": ([1, 2, 3, 0, 0, 0], [1, 2, 2], True),
    "a last padding byte": ([0, 0, 0, 0, 0, 128], [0, 0, 0], True),
}


@pytest.mark.parametrize("offset", [0, 5])
def test_hint_decoding_is_strict(core, offset):
    trial, shown = Trial(), {}
    for name, (indices, counts, malformed) in LISTS.items():
        encoded = trial.data(name, bytes(indices + counts), offset=offset)
        bitmap = trial.space(f"the bitmap for {name}", 96)
        trial.emit("hint.decode", bitmap=bitmap // 8, list=encoded, rows=3, omega=6, flag=0)
        shown[name] = trial.show_flag(0, f"for {name}")
        if malformed:
            trial.ignore(bitmap, 96)
    memory = trial.check(core).outputs["after"]
    assert {name: memory[address] for name, address in shown.items()} == {name: LISTS[name][2] for name in LISTS}


def test_a_count_above_omega_is_malformed_even_if_all_that_follows_would_pass(core):
    """Read on, the count is a rising index, and the zeros are padding up to where a byte's position wraps."""
    trial = Trial()
    encoded, bitmap = trial.data("the list", bytes([0, 2]) + bytes(256)), trial.space("the bitmap", 32)
    trial.emit("hint.decode", bitmap=bitmap // 8, list=encoded, rows=1, omega=1, flag=0)
    malformed = trial.show_flag(0)
    trial.ignore(bitmap, 32)
    assert trial.check(core).outputs["after"][malformed] == 1
