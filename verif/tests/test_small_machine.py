"""The instructions of a build with the feature `convolution`, against the model and against plain arithmetic."""

from itertools import product

import pytest
from trial import SINGLE, Trial

import sabrium
from sabrium_compiler import AssemblyError, Image, assemble_text, isa
from sabrium_compiler.isa._tables import OPERATIONS, SMALL
from sabrium_compiler.model._ring import pack_fields, unpack_fields

pytestmark = pytest.mark.needs("convolution")

WIDTHS = range(1, 14)
EDGES = (0, 1, -1, 4095, -4096, 7, -8)
PRODUCTS = """
    .input a[2]: 416
    .input s[2]: 128
    .output sum: 416
    .poly p, r
    .for i in 0..2
        unpack.signed p, a[i], 13
        unpack.signed r, s[i], 4
        .if i == 0
            convolve p, r
        .else
            convolve.add p, r
        .end
    .end
    interpolate p
    pack.signed sum, p, 13
    halt
"""


def small_trial(core, seed=0):
    return Trial(seed, features=core.target.features)


def loaded(core, seed, *slots):
    trial = small_trial(core, seed)
    for slot in slots:
        trial.load(slot, trial.polynomial(EDGES))
    return trial


def schoolbook(a, s):
    return [sum(a[j] * s[i - j] * (1 if j <= i else -1) for j in range(256)) for i in range(256)]


@pytest.mark.parametrize("backend", ["verilator", "model"])
@pytest.mark.parametrize("kind", ["random", "extreme", "alternating"])
def test_a_sum_of_products_is_the_schoolbook_one(open_core, build, backend, kind):
    """The alternating operands are the largest at the points -1 and -1/2, and the extreme ones at all others."""
    core = open_core(backend, build)
    trial = small_trial(core)
    a, s = {
        "random": ([trial.polynomial(EDGES) for _ in "01"], [trial.polynomial((), -8, 8) for _ in "01"]),
        "extreme": ([[-4096] * 256, [4095] * 256], [[7] * 256, [-8] * 256]),
        "alternating": ([[4095, -4096] * 128] * 2, [[7, -8] * 128, [-8, 7] * 128]),
    }[kind]
    inputs = {"a": b"".join(pack_fields(p, 13) for p in a), "s": b"".join(pack_fields(p, 4) for p in s)}
    result = unpack_fields(core.run(assemble_text(PRODUCTS), inputs)["sum"], 13)
    assert result == [(x + y) % 2**13 for x, y in zip(*map(schoolbook, a, s), strict=True)]


@pytest.mark.parametrize("dual_issue", [True, False])
def test_products_wherever_their_operands_lie(core, dual_issue):
    core.dual_issue = dual_issue
    trial = loaded(core, 0, 0, 7)
    trial.emit("interpolate", d=1)
    trial.show_slot(1, "after a wipe")
    for mnemonic, a, b, d in (("convolve", 0, 7, 1), ("convolve.add", 7, 7, 7), ("convolve", 7, 0, 0)):
        trial.emit(mnemonic, a=a, b=b)
        trial.emit("move", d=2, a=1, combine=SINGLE, store=1)
        trial.emit("interpolate", d=d)
        trial.emit("zero", d=3, store=1)
        trial.show_slot(d, f"from {mnemonic}")
    trial.show_slot(2)
    trial.check(core)


@pytest.mark.long_on_bluesim
@pytest.mark.parametrize(("bits", "sponge"), list(product(WIDTHS, (0, 1))))
def test_fields_of_every_width(core, bits, sponge):
    trial = small_trial(core, bits)
    trial.open_sponge("shake128")
    given = {"in_bits": bits, "sponge": sponge, "source": trial.packed_space("the fields", bits), "store": 1}
    for bound in (2 ** (bits - 1), 2 ** (bits - 1) + 1):
        trial.emit("unpack.signed", d=1, constant=bound, flag=2, **given)
        trial.show_flag(2, f"below {bound}")
    trial.on_x("pack.signed", out_bits=13)
    trial.on_x("pack.signed", out_bits=bits, d=1, store=1)
    if bits % 2 == 0:
        trial.emit(
            "sample.binomial", d=2, target=trial.packed_space("the samples", 14 - bits), out_bits=14 - bits, **given
        )
        trial.show_slot(2)
    trial.emit("squeeze", target=trial.space("what follows in the sponge", 11), length=11)
    trial.check(core)


@pytest.mark.long_on_bluesim
@pytest.mark.parametrize("width", WIDTHS)
def test_rounding_from_every_width(core, width):
    trial = loaded(core, width, 1)
    for in_bits, out_bits in (
        (0, width),
        (width, width),
        (trial.random.randint(1, width), trial.random.randint(1, width)),
    ):
        subtracted = {"in_bits": in_bits, "source": trial.packed_space("what is subtracted", in_bits)}
        trial.on_x("round", out_bits=out_bits, shift=width, constant=trial.random.randrange(8192), **subtracted)
    trial.check(core)


@pytest.mark.long_on_bluesim
@pytest.mark.parametrize("mnemonic", ["copy", "cmov", "xor", "compare"])
def test_bytes_move_through_one_port_at_any_alignment(core, mnemonic):
    trial = loaded(core, mnemonic, 0)
    trial.emit("check", a=0, combine=SINGLE, constant=1, flag=1)
    for first, second in product(range(8), (0, 3, 7)):
        length = trial.random.randrange(30)
        source, target = (trial.space("an operand", length, offset=offset) for offset in (first, second))
        trial.emit(mnemonic, source=source, target=target, length=length, flag=first % 2)
    trial.show_flag(0)
    trial.check(core)


def test_the_core_has_just_the_listed_instructions(verilator):
    present = set()
    for mnemonic, operation in OPERATIONS.items():
        image = Image((operation.opcode,), reads_message=True, features=verilator.target.features)
        try:
            verilator.run(image, {}, b"", cycle_limit=3000)
        except sabrium.Fault as fault:
            if (fault.code, fault.address) == ("ILLEGAL_INSTRUCTION", 0):
                continue
        present.add(mnemonic)
    offered = {"base", *verilator.target.features}
    listed = {name for name, each in OPERATIONS.items() if SMALL.has(each) and each.feature.name in offered}
    assert present == listed


@pytest.mark.parametrize(
    ("mnemonic", "fields", "code"),
    [
        *(("move", {name: most + 1}, "ILLEGAL_INSTRUCTION") for name, most in SMALL.most.items() if name != "c"),
        *(("convolve", {name: 8}, "ILLEGAL_INSTRUCTION") for name in "abd"),
        ("write", {"target": 4095, "length": 2}, "OUT_OF_RANGE"),
        ("copy", {"source": 4096, "length": 1}, "OUT_OF_RANGE"),
        ("pack.signed", {"target": (4096 - 24) // 8, "out_bits": 1}, "OUT_OF_RANGE"),
    ],
    ids=str,
)
def test_a_word_past_a_limit_is_a_named_fault(verilator, mnemonic, fields, code):
    trial = small_trial(verilator)
    trial.emit("write", target=4094, length=2)
    trial.words.append(isa.encode(mnemonic, **fields))
    fault = trial.check(verilator).fault
    assert (fault.code.name, fault.address) == (code, 1)


def test_images_and_schemes_go_only_where_they_run(verilator, open_core):
    small, whole = assemble_text("halt", target=verilator.build), assemble_text("halt")
    assert list(verilator.schemes) == ["lightsaber", "saber"]
    with pytest.raises(sabrium.MissingFeature, match=f"the feature convolution, .* use the {verilator.build} build"):
        open_core("model", "compact").run(small, {})
    for refused in (lambda: verilator.run(whole, {}), lambda: verilator.kem("firesaber")):
        with pytest.raises(sabrium.MissingFeature, match=r"the feature base, .* use the compact"):
            refused()


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (".poly p / zero p / ntt p", "this ntt needs the feature base"),
        (".input x: 448 / .poly p / unpack.signed p, x, 14", "with `in_bits` above 13, needs the feature base"),
        (".poly p / zero p / move p, p + p", "with `combine` above 1, needs"),
        (".buffer x: 4097", "4096 of 4096 are left; the compact"),
        (
            ".poly p[9] / .for i in 0..9 / zero p[i] / .end / again: / .for i in 0..9 / convolve p[i], p[i] / .end"
            " / jump again",
            "none of the 8 is free",
        ),
        (
            ".input secret x: 32 / .output y: 32 / .poly p, r / unpack.signed p, x, 1 / convolve p, p / interpolate r"
            " / pack.signed y, r, 1",
            "secret",
        ),
    ],
)
def test_the_assembler_names_what_does_not_fit_or_leaks(build, lines, cause):
    with pytest.raises(AssemblyError, match=cause):
        assemble_text(lines.replace(" / ", "\n") + "\nhalt", target=build)
