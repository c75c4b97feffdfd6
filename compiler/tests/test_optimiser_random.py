"""The optimiser never changes what a program means."""

import random

import pytest
from random_sources import INPUT_BYTES, RandomSource

from sabrium_compiler import Image, assemble, model
from sabrium_compiler._assembler import _encode
from sabrium_compiler._language.expander import expand


def literal_image(path):
    """The program as written, with a slot for each name: none of the optimiser has touched it."""
    program = expand(path, {})
    slots = {name: name for name in range(len(program.polynomial_names))}
    words = tuple(_encode(instruction, address, slots) for address, instruction in enumerate(program.instructions))
    return Image(words, program.buffers, program.reasons)


def seen_by_host(image, given):
    outcome = model.run(image, {"given": given})
    assert outcome.fault is None
    memory = [outcome.state.read(buffer.address, buffer.length) for buffer in image.buffers]
    return outcome.refusal, outcome.attempts, memory


@pytest.mark.parametrize("seed", range(24))
def test_random_program_keeps_its_meaning(seed, tmp_path):
    path = tmp_path / "random.sasm"
    path.write_text(RandomSource(seed, names=(4, 6, 12, 58)[seed % 4]).text())
    literal, placed, scheduled = literal_image(path), assemble(path, schedule=False), assemble(path)
    assert scheduled.words != placed.words
    inputs = random.Random(seed)
    for _ in range(2):
        given = inputs.randbytes(INPUT_BYTES)
        expected = seen_by_host(literal, given)
        assert seen_by_host(placed, given) == expected
        assert seen_by_host(scheduled, given) == expected
