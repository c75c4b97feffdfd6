"""Words that the assembler would not write mean the same on the core as on the model, whatever else the core holds."""

import zlib
from collections import Counter

import pytest
from trial import SINGLE, Trial

import sabrium
from sabrium_compiler import Image, ImageError, isa, model
from sabrium_compiler.isa._description import WORD_BITS
from sabrium_compiler.isa._encoding import reciprocal
from sabrium_compiler.isa._tables import MODULI_BY_CODE, OPERATIONS, SMALL, offers

pytestmark = pytest.mark.long_on_bluesim

HALT = isa.encode("halt")
SLOTS = (0, 1, 2, 9)
ROOM = 2048  # bytes at which most operands aim
PROGRAMS = 60  # for each seed
# Random bytes are no Rice code, and the model does not say what a failed decoding leaves.
DRAWN = [operation for name, operation in OPERATIONS.items() if name != "decode.rice"]


def ending(core, image):
    try:
        return core.run(image, {})
    except (sabrium.Fault, sabrium.Refused, ImageError) as error:
        return type(error), str(error)


@pytest.fixture
def crowded(core):
    """A core that holds other programs, of nothing but `halt`, all round the place where the next will go."""
    for length in (400, 401, 200, 30):
        core.run(Image((HALT,) * length), {})
    return core


@pytest.mark.parametrize(
    "words",
    [
        pytest.param([0x41, HALT], id="hint.encode-of-no-rows"),
        pytest.param([0x42, HALT], id="hint.decode-of-no-rows"),
        pytest.param([0x00020003], id="a-jump-past-the-guard"),
        pytest.param([0xFFFF0003], id="a-jump-before-the-start"),
        pytest.param([0x03FF0006], id="a-call-to-the-last-address"),
        pytest.param([isa.encode("attempt")] * 1024, id="running-off-the-memory"),
        pytest.param([0x03FF0003, *[isa.encode("return")] * 1022, 0xFFFF0006], id="returning-past-the-memory"),
    ],
)
def test_a_word_ends_alike(crowded, open_core, words):
    assert ending(crowded, Image(tuple(words))) == ending(open_core("model", crowded.build), Image(tuple(words)))


def test_a_program_that_can_stray_leaves_the_others_right(crowded):
    underflowing = Image((isa.encode("jump", value=2), HALT, isa.encode("return")))
    for _ in range(2):
        assert "ILLEGAL_INSTRUCTION" in ending(crowded, Image((0x00020003,)))[1]
        assert "CALL_UNDERFLOW" in ending(crowded, underflowing)[1]
        assert ending(crowded, Image((HALT,) * 400)) == {}


@pytest.mark.parametrize("mnemonic", ["begin", "finish"])
def test_begin_and_finish_absorb_their_source(core, mnemonic):
    trial = Trial()
    extra = {"source": trial.space("absorbed", 40), "length": 40, "suffix": 1, "value": 7}
    for step in ("begin", "finish"):
        trial.emit(step, **(extra if step == mnemonic else {}))
    trial.emit("squeeze", target=trial.space("the digest", 32), length=32)
    trial.check(core)


def test_a_reason_that_is_not_utf8_is_refused_by_every_back_end(core, open_core):
    image = bytearray(Image((HALT,), reasons=("spoilt",)).to_bytes().replace(b"spoilt", b"sp\xffilt"))
    image[16:20] = zlib.crc32(image[20:]).to_bytes(4, "little")
    expected = ImageError, "a reason in the image is not UTF-8"
    assert ending(core, image) == ending(open_core("model", core.build), image) == expected


def random_field(random, field, operation):
    """Mostly values under which the word does something, but any can come."""
    if random.random() < 0.03:
        return random.getrandbits(field.bits)
    if field.type == "Slot":
        return random.choice(SLOTS)
    if field.name == "value" and operation.has_operand("label"):
        return random.choice([1, 2, 3, 40, -40, 600, 1024]) % 2**16
    if field.name in ("source", "target", "bitmap", "list"):
        return random.randrange(ROOM >> 14 - field.bits)
    return random.choice([0, random.randrange(min(field.most, 13) + 1), random.randrange(min(field.most, 300) + 1)])


def tamed(random, operation, fields):
    """Outside `base`, few words have a result unless their idle fields are zero and their lengths are whole."""
    own = {name for operand in operation.operands for name in operand.fields}
    own |= {"combine"} if "a" in own else set()
    own |= {"length", "count"} if own & {"source", "target"} else set()
    values = {field.name: value * (field.name in own) for field, value in fields.items()} | dict(operation.implies)
    if "store" in values:
        values["store"] = int("D" in operation.accesses)
    if "count" in values:
        values |= {"count": 64, "in_bits": random.choice([8, 16]), "out_bits": random.randrange(1, 33)}
        values |= {"source": values["source"] & -8, "length": 8 * values["in_bits"] * ("source" in own)}
        values["constant"] = random.randrange(1, 64) * ("constant" in own)
    elif "scalar" in own and "length" in values:
        values["length"] = random.randrange(1, 5)
    return {field: values[field.name] for field in fields}


def random_word(random, modulus, features):
    lacking = random.random() < 0.05
    operation = random.choice([each for each in DRAWN if lacking or offers(features, each)])
    fields = {field: random_field(random, field, operation) for field in operation.format.fields}
    if operation.feature.version > 1 and random.random() < 0.9:
        fields = tamed(random, operation, fields)
    fields |= {field: modulus.code for field in fields if field.name == "modulus" and random.random() < 0.95}
    if SMALL.feature in features and random.random() < 0.9:
        fields |= {field: fields[field] % (most + 1) for field, most in SMALL.limits(operation.format).items()}
    word = operation.opcode | sum(value << field.offset for field, value in fields.items())
    return word ^ (random.random() < 0.03) << random.randrange(WORD_BITS)


def random_trial(seed, target):
    trial, slots = Trial(seed, features=target.features), sorted({slot % target.slot_count for slot in SLOTS})
    modulus = trial.random.choice([each for each in MODULI_BY_CODE if each.q in target.moduli])
    trial.q, trial.message = modulus.q, trial.random.randbytes(trial.random.randrange(12))
    trial.space("the operands", min(ROOM, target.byte_count // 4))
    for slot in slots:
        trial.load(slot, trial.polynomial())
    if "rings" in target.features:
        q = trial.random.choice([trial.q, 2**23, 2**24 - 3])
        trial.emit("ring", constant=q, factor=reciprocal(q))
    trial.emit("set", scalar=1, value=2)
    trial.emit("check", a=0, combine=SINGLE, constant=1, flag=1)
    trial.emit(trial.random.choice(["hash", "hash", "begin"]), hash=trial.random.choice([2, 3]))
    raw = [random_word(trial.random, modulus, target.features) for _ in range(trial.random.randrange(1, 4))]
    trial.words += [*raw, *[isa.encode("attempt")] * 3]
    for slot in slots:
        trial.show_slot(slot)
    for flag in range(isa.MACHINE.flags):
        trial.show_flag(flag)
    for scalar in range(1, isa.MACHINE.scalars):
        trial.show_scalar(scalar)
    return trial


def compare(core, seed):
    """Whether the model defines the run. If so, the core must agree with it."""
    trial = random_trial(seed, core.target)
    try:
        trial.check(core)
    except model.UndefinedError:
        return False
    return True


def assert_most_are_defined_and_agree(core, seed, programs=PROGRAMS):
    defined = Counter(compare(core, f"{core.build} {seed} {number}") for number in range(programs))
    assert defined[True] >= 0.8 * programs


@pytest.mark.each_build
@pytest.mark.parametrize("seed", range(4))
def test_random_words_mean_the_same(crowded, seed):
    assert_most_are_defined_and_agree(crowded, seed)


@pytest.mark.needs("convolution")
def test_random_words_mean_the_same_on_the_small_machine(core, request):
    """Each takes a second through an SPI port, so all of them run only under `make test BUILD=...`."""
    assert_most_are_defined_and_agree(core, 0, PROGRAMS if request.config.getoption("--build") == core.build else 10)


def test_a_word_without_a_defined_result_is_named(open_core, build):
    overlapping = Image((isa.encode("attempt"), isa.encode("copy", target=8, length=16), HALT))
    with pytest.raises(sabrium.Error, match="instruction 1, copy, has no defined result: its byte operands overlap"):
        open_core("model", build).run(overlapping, {})
