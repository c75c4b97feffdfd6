"""The optimiser never changes what a program means."""

import random

import pytest

from sabrium_compiler import Target, model
from verif.random_programs.comparison import Case, layouts
from verif.random_programs.sources import INPUT_BYTES, RandomSource


def seen_by_host(image, given):
    outcome = model.run(image, {"given": given})
    assert outcome.fault is None
    memory = [outcome.state.read(buffer.address, buffer.length) for buffer in image.buffers]
    return outcome.refusal, outcome.attempts, memory


@pytest.mark.parametrize("seed", range(24))
def test_random_program_keeps_its_meaning(build, seed):
    source = RandomSource(seed, names=(4, 6, 12, 58)[seed % 4]).text()
    literal, placed, scheduled = build(f".literal\n{source}"), build(source), build(source, schedule=True)
    assert scheduled.words != placed.words
    inputs = random.Random(seed)
    for _ in range(2):
        given = inputs.randbytes(INPUT_BYTES)
        expected = seen_by_host(literal, given)
        assert seen_by_host(placed, given) == expected
        assert seen_by_host(scheduled, given) == expected


@pytest.mark.parametrize("number", range(7))
def test_random_program_with_rings_and_indices_keeps_its_meaning(number):
    case = Case(1, number, target=Target.named("agile"))
    images = layouts(case)
    literal, placed, scheduled = (seen_by_host(image, case.inputs()["given"]) for image in images.values())
    assert literal == placed == scheduled
    assert len(images["literal"].words) > len(images["unscheduled"].words)  # it repeats its rings
    assert images["scheduled"].words != images["unscheduled"].words
