"""The Items instructions on the core, against the model."""

from hashlib import shake_256

import pytest
from trial import HASHES, Trial

from sabrium_compiler.model._items import cut, joined

pytestmark = [pytest.mark.long_on_bluesim, pytest.mark.needs("items")]


def emit(trial, mnemonic, count, out_bits, **fields):
    """Returns OUT's address."""
    length = count * out_bits // 8
    target = trial.space(f"{count} fields of {out_bits} bits from {mnemonic} {fields}", length)
    trial.emit(mnemonic, target=target // 8, count=count, out_bits=out_bits, **fields)
    return target


def given(trial, content, offset=0):
    return {"source": trial.data("the input", content, offset=offset), "length": len(content)}


def supplied(trial, mnemonic, count, out_bits, constant, **fields):
    trial.emit("supply", constant=constant)
    return emit(trial, mnemonic, count, out_bits, **fields)


@pytest.mark.parametrize(("big_in", "big_out"), [(0, 0), (0, 1), (1, 0), (1, 1)])
def test_repack_of_every_width_and_alignment(core, big_in, big_out):
    trial = Trial(("repack", big_in, big_out))
    widths = [*zip(range(1, 33), trial.random.sample(range(1, 33), 32), strict=True), (32, 32), (1, 1)]
    for number, (in_bits, out_bits) in enumerate(widths):
        source = given(trial, trial.random.randbytes(3 * in_bits), offset=number % 8)
        emit(trial, "repack", 24, out_bits, in_bits=in_bits, big_in=big_in, big_out=big_out, **source)
    for out_bits in (8, 24, 32):
        emit(trial, "repack", 1, out_bits, in_bits=9, big_in=big_in, big_out=big_out, **given(trial, b"\xa5\xc3", 7))
    trial.check(core)


def test_the_longest_output(core):
    trial = Trial()
    emit(trial, "repack", 16376, 2, in_bits=3, **given(trial, trial.random.randbytes(6141), 3))
    trial.check(core)


@pytest.mark.parametrize("size", [1, 2, 4])
def test_gather(core, size):
    trial = Trial(("gather", size))
    for fields, step in ((1, 0), (2, 1), (37, 0), (37, 1), (37, 36), (64, 32), (1000, 999), (1000, 333)):
        source = given(trial, trial.random.randbytes(fields * size), offset=size * step % 8)
        emit(trial, "gather", 40, 8 * size - step % 3, in_bits=8 * size, constant=step, big_out=step % 2, **source)
    trial.check(core)


@pytest.mark.parametrize("size", [1, 2, 4])
def test_gather_reversed(core, size):
    trial = Trial(("reversed", size))
    for count, out_bits in ((1, 8), (2, 32), (8, 5), (2048 // size, 8 * size)):
        source = given(trial, trial.random.randbytes(count * size), offset=8 - size)
        emit(trial, "gather.reversed", count, out_bits, in_bits=8 * size, **source)
    trial.check(core)


@pytest.mark.parametrize("big_in", [0, 1])
def test_sample_below(core, big_in):
    trial = Trial(("below", big_in))
    cases = [(1, 1, 1), (2, 2, 3), (16, 16, 61445), (16, 14, 12289), (13, 20, 7681), (24, 23, 2**22), (8, 8, 5)]
    for in_bits, out_bits, bound in [*cases, (32, 32, 2**31 + 1), (32, 32, 2**32 - 1), (31, 4, 2**20)]:
        trial.open_sponge("shake128")
        supplied(trial, "sample.below", 104, out_bits, bound, in_bits=in_bits, big_in=big_in)
    trial.check(core)


@pytest.mark.parametrize(("bits", "bound"), [(3, 5), (16, 61445), (32, 2**32 - 1)])
@pytest.mark.parametrize("big_in", [0, 1])
def test_filter_with_enough_just_enough_and_too_few(core, bits, bound, big_in):
    trial = Trial(("filter", bits))
    for offset, (passing, last) in enumerate([(20, bound), (15, bound - 1), (15, bound), (8, 1), (0, bound)]):
        values = [trial.random.choice((bound - 1, 0, trial.random.randrange(bound))) for _ in range(passing)]
        values = trial.random.sample(values + [bound] * (31 - passing), 31)
        source = given(trial, joined([*values, last], bits, big_in), offset + 3)
        supplied(trial, "filter", 16, bits, bound, in_bits=bits, big_in=big_in, flag=2, **source)
        trial.show_flag(2, f"for {passing} and then {last}")
    for content in (b"", bytes(2)):  # the second ends within a field
        emit(trial, "filter", 2, 16, in_bits=9, constant=1, big_in=big_in, flag=1, **given(trial, content, 7))
        trial.show_flag(1)
    trial.check(core)


@pytest.mark.parametrize("in_bits", [2, 8, 16, 17, 18, 32, 33])
def test_sample_table_with_entries_next_to_its_fields(core, in_bits):
    trial = Trial(in_bits)
    seed, entry_bits = trial.random.randbytes(32), 16 if in_bits <= 17 else 32
    drawn = [field >> 1 for field in cut(shake_256(seed).digest(8 * in_bits), in_bits)]
    for words, out_bits in ((1, 3), (2, 32), (7, 16), (128, 11)):
        near = [trial.random.choice(drawn) + trial.random.choice((-1, 0, 1)) for _ in range(words * 64 // entry_bits)]
        for entries in (near, [0] * len(near)):
            trial.emit("hash", hash=HASHES["shake256"], **given(trial, seed))
            emit(trial, "sample.table", 64, out_bits, in_bits=in_bits, **given(trial, joined(entries, entry_bits)))
            trial.emit("squeeze", target=trial.space("the sponge's next word", 8), length=8)
    trial.check(core)


def codes(values, low_bits):
    """Golomb-Rice codes as binary digits. None stands for minus zero."""

    def code(value):
        high, low = divmod(abs(value or 0), 1 << low_bits)
        return f"{int(value is None or value < 0)}{low:0{low_bits}b}{'0' * high}1"

    return "".join(map(code, values))


def decode(trial, digits, count, low_bits, bound, is_well_formed, offset):
    source = given(trial, joined(map(int, digits), 1, big=True), offset)
    target = emit(trial, "decode.rice", count, 24, in_bits=low_bits, constant=bound, big_in=1, flag=3, **source)
    if not is_well_formed:
        trial.ignore(target, 3 * count)
    return trial.show_flag(3, f"for {digits[-40:]}"), is_well_formed


def check_verdicts(trial, core, verdicts):
    memory = trial.check(core).outputs["after"]
    assert [not memory[flag] for flag, _ in verdicts] == [is_well_formed for _, is_well_formed in verdicts]


@pytest.mark.parametrize("low_bits", [1, 7, 11, 15])
def test_rice_codes_with_every_run_of_zeros(core, low_bits):
    trial, verdicts = Trial(low_bits), []
    highs = range(min(26, 2**16 >> low_bits))
    for offset, last in enumerate([*highs[:10], highs[-1]]):
        sizes = [high << low_bits | trial.random.getrandbits(low_bits) for high in [*highs, last]]
        digits = codes([size * trial.random.choice((1, -1)) for size in sizes], low_bits)
        verdicts.append(
            decode(trial, digits + "0" * 11 * offset, len(sizes), low_bits, max(sizes) + 1, True, offset % 8)
        )
        verdicts.append(decode(trial, digits, len(sizes), low_bits, max(sizes), False, offset % 8))
    check_verdicts(trial, core, verdicts)


@pytest.mark.parametrize("high", range(8))
def test_rice_codes_at_the_end_of_their_input(core, high):
    """The last code ends at each bit of a byte, and the input at each byte of a word."""
    trial, values = Trial(high), [-1, 0, 127, 128 * high + 5]
    digits = codes(values, 7)
    spare = -len(digits) % 8
    cases = [
        (digits, 4, True),
        (digits, 5, False),
        (digits, 3, False),
        (digits[:-1] + "0", 4, False),
        (digits[: len(digits) + spare - 8], 4, False),
        *((digits + "0" * zeros + "1", 4, False) for zeros in (0, 7, 8, spare + 7, spare + 135)),
        (codes([None, *values], 7), 5, False),
        (codes([*values, None], 7), 5, False),
        (codes([2047, -2047], 7), 2, True),
        (codes([1, -2048], 7), 2, False),
        (codes([2**19 + 1], 7), 1, False),
        ("", 1, False),
    ]
    verdicts = [
        decode(trial, text, count, 7, 2048, good, offset)
        for text, count, good in cases
        for offset in (high, 3 - high % 4)
    ]
    check_verdicts(trial, core, verdicts)
