"""The Coefficient instructions on the core, against the model."""

from itertools import product

import pytest
from trial import DIFFERENCE, GAMMA2, HALF, HASHES, KEM_Q, SINGLE, SUM, UNPACKS, W1_BITS, Q, Trial, under_each_modulus

pytestmark = pytest.mark.long_on_bluesim


def around(centres, distance=1):
    return [centre + step for centre in centres for step in range(-distance, distance + 1)]


def field_edges(trial, bits):
    top = 1 << bits
    return trial.polynomial([0, 1, top // 2 - 1, top // 2, top - 1], high=top)


@under_each_modulus
def test_polynomials_go_in_and_come_out(core, q):
    """Every other test of a polynomial rests on this one."""
    trial = Trial(q=q)
    for slot in (0, 63):
        trial.load(slot, trial.polynomial())
        trial.show_slot(slot)
    trial.check(core)


@under_each_modulus
def test_zero(core, q):
    trial = Trial(q=q)
    trial.load(0, trial.polynomial())
    trial.load(9, trial.polynomial())
    trial.emit("zero", d=9, store=1)
    trial.show_slot(9)
    trial.show_slot(0)
    trial.check(core)


@under_each_modulus
@pytest.mark.parametrize(("d", "b"), [(2, 3), (17, 9), (1, 3), (3, 3), (2, 1)])
def test_sum_and_difference_wherever_the_operands_lie(core, q, d, b):
    trial, edges = Trial(q=q), (0, 1, -1, q // 2, q // 2 + 1)
    trial.load(b, [y for _ in edges for y in edges] + trial.polynomial()[25:])
    trial.load(1, [x for x in edges for _ in edges] + trial.polynomial()[25:])
    for combine in (SUM, DIFFERENCE):
        trial.on_x("pack", 23, combine=combine, b=b)
        trial.on_x("move", store=1, combine=combine, b=b, d=d)
    trial.on_x("move", store=1, d=d)
    trial.check(core)


@under_each_modulus
@pytest.mark.parametrize("mnemonic", ["pack", "pack.signed", "pack.offset"])
@pytest.mark.each_build
def test_packing_at_every_width(core, q, mnemonic):
    trial = Trial(q=q)
    trial.load(1, trial.polynomial())
    for bits in range(1, 24):
        trial.on_x(mnemonic, bits, shift=bits - 1 if mnemonic == "pack.offset" else 0)
    trial.check(core)


@under_each_modulus
@pytest.mark.parametrize("mnemonic", UNPACKS[Q])
@pytest.mark.parametrize("sponge", [0, 1], ids=["memory", "sponge"])
@pytest.mark.parametrize("narrowest", [1, 2], ids=["odd", "even"])
@pytest.mark.each_build
def test_unpacking_at_every_width(core, q, mnemonic, sponge, narrowest):
    trial, widest = Trial(q=q), UNPACKS[q][mnemonic]
    trial.open_sponge("shake128" if narrowest == 1 else "shake256")
    for bits in range(narrowest, widest + 1, 2):
        source = 0 if sponge else trial.packed("the fields", field_edges(trial, bits), bits)
        shift = trial.random.choice((0, bits - 1, widest)) if mnemonic == "unpack.offset" else 0
        trial.emit(mnemonic, d=bits, store=1, source=source, sponge=sponge, in_bits=bits, shift=shift)
        trial.show_slot(bits, f"from {bits} bits")
    trial.check(core)


CHECKED = ("move", "check", "pack", "pack.signed", "pack.offset", *UNPACKS[Q])


@pytest.mark.parametrize(("q", "mnemonic"), [*product((Q, KEM_Q), CHECKED), (Q, "decompose")])
def test_a_bound_is_reached_by_one_coefficient(core, q, mnemonic):
    trial, peak, shown = Trial(mnemonic, q), 95_000 if q == Q else 1000, []
    shift = peak.bit_length()
    unsigned = mnemonic in ("pack", "unpack")
    for flag, (position, sign) in enumerate([(0, 1), (129, -1), (66, 1), (255, -1)]):
        values = trial.polynomial((), 0 if unsigned else 1 - peak, peak)
        values[position] = peak if unsigned else sign * peak
        fields = {"shift": shift} if mnemonic.endswith("offset") else {}
        if mnemonic in UNPACKS[q]:
            packed = [(1 << shift) - value for value in values] if fields else values
            fields |= {"source": trial.packed("the fields", packed, shift + 1), "in_bits": shift + 1}
        else:
            trial.load(1, values)
            out_bits = 2 if mnemonic.startswith("pack") else 6 if mnemonic == "decompose" else 0
            fields |= {"a": 1, "combine": SINGLE, "out_bits": out_bits, "target": trial.packed_space("out", out_bits)}
        store = mnemonic in ("move", "decompose", *UNPACKS[q])
        for bound in (peak, peak + 1):
            trial.emit(mnemonic, **fields, d=2 * store, store=store, constant=bound, flag=flag)
            shown.append(trial.show_flag(flag, f"with {values[position]} at [{position}] and the bound {bound}"))
    memory = trial.check(core).outputs["after"]
    assert [memory[address] for address in shown] == [1, 0] * 4


@under_each_modulus
def test_extreme_bounds_and_sticky_flags(core, q):
    trial, half = Trial(q=q), min(q // 2, 2**23 - 2)
    for value, bound in [(0, 1), (1, 1), (-1, 1), (half, half), (-half, half), (-half, half + 1), (half, 2**23 - 1)]:
        trial.load(1, [value] * 256)
        trial.on_x("check", constant=bound, flag=1)
        trial.on_x("check", constant=half + 1, flag=1)
        trial.show_flag(1, f"for {value} against {bound}")
    for value in (q // 2, -(q // 2), 2**23, -(2**23)):
        trial.load(1, [value] * 256)
        trial.on_x("check", constant=2**23 - 1, flag=1)
        trial.show_flag(1, f"for {value} against the largest bound")
    trial.on_x("move", store=1)
    trial.show_flag(0, "after an instruction without a check")
    trial.check(core)


@under_each_modulus
@pytest.mark.parametrize("sponge", [0, 1], ids=["memory", "sponge"])
@pytest.mark.each_build
def test_binomial_at_every_width(core, q, sponge):
    trial = Trial(q=q)
    trial.open_sponge("shake128")
    for bits, out_bits in [(2, 0), (4, 3), (6, 13), (8, 13), (10, 13), (12, 23)]:
        half = (1 << bits // 2) - 1
        fields = trial.polynomial([0, half, half << bits // 2, (1 << bits) - 1], high=1 << bits)
        source = 0 if sponge else trial.packed("the fields", fields, bits)
        trial.on_x("sample.binomial", out_bits, store=1, a=0, combine=0, source=source, sponge=sponge, in_bits=bits)
    trial.check(core)


SAMPLERS = {
    "uniform": [("sample.uniform", {"in_bits": 24})] * 4,
    "uniform-3329": [("sample.uniform", {"in_bits": 12})] * 6,
    "eta": [("sample.eta", {"in_bits": 4, "shift": s, "out_bits": bits}) for s in (1, 2) for bits in (0, s + 2)],
    "ball": [("sample.ball", {"constant": tau}) for tau in (1, 2, 39, 49, 60, 64)],
}


@pytest.mark.parametrize("sampler", SAMPLERS)
@pytest.mark.parametrize("function", ["shake128", "shake256"])
@pytest.mark.each_build
def test_rejection_samplers(core, sampler, function):
    trial = Trial(function, KEM_Q if sampler == "uniform-3329" else Q)
    trial.load(2, trial.polynomial())
    for skipped, (mnemonic, fields) in zip((0, 0, 8, 128, 136, 168), SAMPLERS[sampler], strict=False):
        trial.open_sponge(function)
        trial.emit("squeeze", target=trial.space("skipped bytes", skipped), length=skipped)
        trial.on_x(mnemonic, store=1, a=0, combine=0, sponge=1, **fields)
    trial.check(core)


@pytest.mark.parametrize("function", ["sha3_512", "shake128", "shake256"])
@pytest.mark.parametrize("length", [0, 34, 200])
@pytest.mark.each_build
def test_a_hash_straight_after_the_uniform_sampler_disturbs_neither(core, function, length):
    """It begins while the sampler drains its last block, unless that block has a candidate to reject."""
    trial = Trial((function, length))
    for slot in range(12):
        trial.open_sponge("shake128")
        trial.emit("sample.uniform", d=slot, store=1, sponge=1, in_bits=24)
        trial.emit("hash", hash=HASHES[function], source=trial.space("its input", length), length=length)
        trial.emit("squeeze", target=trial.space("its output", 64), length=64)
    for slot in range(12):
        trial.show_slot(slot)
    trial.check(core)


@pytest.mark.each_build
def test_squeezing_resumes_after_a_polynomial(core):
    trial = Trial()
    trial.open_sponge("shake128")
    for bits in (1, 13, 20):
        trial.emit("unpack", d=0, store=1, sponge=1, in_bits=bits)
        trial.show_slot(0)
        for length in (3, 5):
            trial.emit("squeeze", target=trial.space(f"bytes after {bits}-bit fields", length), length=length)
    trial.check(core)


@under_each_modulus
def test_round_at_every_width(core, q):
    trial = Trial(q=q)
    trial.load(1, trial.polynomial([q // 2, q // 2 + 1, *around([0, -4, 4, 508, 512, 8188, -8192])]))
    sabers = [(13, 10, 0, 4), (10, 3, 1, 4), (10, 4, 1, 4), (10, 6, 1, 4), (10, 1, 3, 196), (10, 1, 6, 252)]
    others = [
        (width, trial.random.randint(1, width), trial.random.randint(0, width), trial.random.randrange(8192))
        for width in range(1, 14)
    ]
    for width, bits, in_bits, constant in [*sabers, *others, (13, 13, 13, 8191)]:
        source = trial.packed("the subtrahend", field_edges(trial, in_bits), in_bits) if in_bits else 0
        trial.on_x("round", bits, shift=width, in_bits=in_bits, source=source, constant=constant)
    trial.check(core)


def test_power2round(core):
    trial = Trial()
    trial.load(1, trial.polynomial(around([0, 4096, 8192, HALF, Q - 4097, Q - 8193], 2)))
    trial.on_x("power2round", 10, store=1)
    trial.check(core)


@pytest.mark.parametrize("shift", [0, 1], ids=["88", "32"])
def test_decompose_and_usehint_around_every_multiple_of_gamma2(core, shift):
    trial = Trial()
    edges = around(range(0, Q, GAMMA2[shift]))
    for part in (edges[:256], edges[-256:]):
        trial.load(1, trial.polynomial(part))
        trial.on_x("decompose", W1_BITS[shift], store=1, shift=shift)
        for hints in ([1] * 256, [0] * 256, field_edges(trial, 1)):
            trial.on_x("usehint", W1_BITS[shift], shift=shift, in_bits=1, source=trial.packed("hints", hints, 1))
    trial.check(core)


@pytest.mark.parametrize("shift", [0, 1], ids=["88", "32"])
def test_makehint(core, shift):
    trial, bits = Trial(), W1_BITS[shift]
    trial.load(1, trial.polynomial(around([0, GAMMA2[shift], -GAMMA2[shift], HALF]) * 16))
    for high in ([0] * 256, [1 << i % bits for i in range(256)], field_edges(trial, bits)):
        trial.on_x("makehint", 1, shift=shift, in_bits=bits, source=trial.packed("high parts", high, bits))
    trial.check(core)
