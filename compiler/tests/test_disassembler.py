"""A listing assembles to the image that it was made from."""

import random
from pathlib import Path

import pytest

from sabrium_compiler import Buffer, Direction, Image, Target, assemble, disassemble, isa
from verif.random_programs.comparison import Case, literal
from verif.random_programs.sources import RandomSource

PROGRAMS = Path(__file__).parents[2] / "programs"
OPERATIONS = ("keygen", "encaps", "decaps", "sign", "verify", "pubkey")
NEED_MORE_BYTES = ("frodokem", "newhope", "slh-dsa")


def assert_round_trip(build, image):
    listing = disassemble(image)
    assert ".word" not in listing
    assert build(listing, schedule=True).to_bytes() == image.to_bytes()


@pytest.mark.parametrize(
    "path",
    [path for path in sorted(PROGRAMS.glob("*/*.sasm")) if path.stem in OPERATIONS],
    ids=lambda path: f"{path.parent.name}/{path.stem}",
)
def test_shipped_programs(build, path):
    assert_round_trip(build, assemble(path, target="agile" if path.parent.name in NEED_MORE_BYTES else None))


@pytest.mark.parametrize("seed", range(4))
def test_random_programs(build, seed):
    assert_round_trip(build, build(RandomSource(seed, names=8).text()))


@pytest.mark.parametrize("number", range(1, 5))
def test_random_programs_with_rings_and_indices(build, number):
    assert_round_trip(build, literal(Case(0, number, target=Target.named("agile"))))


def test_made_up_names_avoid_the_images_own(build):
    source = ".input p: 3\n.buffer gap: 9\n.output _f0: 0\n.output work1: 5\ncopy work1[2:], p\nwrite gap[9:], 0\nhalt"
    assert_round_trip(build, build(source))


def test_a_listing_reads_as_source(build):
    source = """
    .input secret key: 64
    .poly a
    .flag bad
    .modulus 3329
    again: unpack a, key[32:], 1, below=2, flag=bad
    .declassify bad, "it is clear for every valid key"
    branch.set bad, again
    halt
    """
    lines = [line.split(";")[0].strip() for line in disassemble(build(source)).splitlines()]
    assert lines[:3] == [".literal", ".input secret key: 64", ".buffer work1: 16320"]
    assert lines[-5:] == [
        "L0:",
        ".modulus 3329",
        "unpack p[0], key[32:64], 1, below=2, flag=f0",
        "branch.set f0, L0",
        "halt",
    ]


def test_any_words_come_back(build):
    rng = random.Random(3)
    sparse = [rng.getrandbits(rng.randrange(88)) & rng.getrandbits(88) & rng.getrandbits(88) for _ in range(600)]
    image = Image(
        tuple(fields << 8 | isa.encode(rng.choice(["halt", "ntt"])) ^ rng.randrange(128) for fields in sparse)
    )
    listing = disassemble(image)
    assert 100 < listing.count(".word") < 600
    assert build(listing).words == image.words


def test_tables_that_source_cannot_give_are_shown(build):
    buffers = (Buffer("in", 0, 16, Direction.INPUT, False), Buffer("out", 8, 16, Direction.OUTPUT, False))
    image = Image((isa.encode("refuse", value=1), isa.encode("halt")), buffers, ('a "quoted"\nreason', "unused"))
    listing = disassemble(image)
    assert "output 'out': 16 bytes at 8" in listing
    assert "reason 2: 'unused'" in listing
    assert build(listing).words == image.words


def test_a_word_that_reads_the_message_says_so_whatever_its_unused_fields_hold(build):
    assert build(f".literal\n.word {isa.encode('absorb.message', flag=1)}").reads_message
