"""After a wipe, the simulator's entire state is the same whatever secret the core held and however it powered up."""

from contextlib import closing
from pathlib import Path
from random import Random

import pytest
from bare_core import MAP, BareCore

import sabrium
from sabrium._backends.driver import Driver
from sabrium_compiler import Target, assemble, model
from verif.bus.register_map import WIPE_CYCLES
from verif.operations import OPERATIONS, on_core
from verif.random_cases import random_case

EVERY_UNIT = assemble(Path(__file__).with_name("every_unit.sasm"))
EVERY_AGILE_UNIT = assemble(Path(__file__).with_name("every_agile_unit.sasm"), target="agile")
EVERY_SMALL_UNIT = assemble(Path(__file__).with_name("every_small_unit.sasm"))


def is_small(core):
    return "base" not in Target.named(core.build).features


def every_unit(core):
    return EVERY_SMALL_UNIT if is_small(core) else EVERY_UNIT


@pytest.fixture
def pair(build):
    with closing(BareCore(build, seed=1)) as first, closing(BareCore(build, seed=2)) as second:
        yield first, second


@pytest.fixture
def loaded_pair(pair):
    for core in pair:
        core.settle()
        core.load_program(every_unit(core))
    return pair


@pytest.fixture
def stride(request, build):
    """Each try takes many times as long through an SPI port."""
    usual = 7 if Target.named(build).port == "axi" else 37
    return 1 if request.config.getoption("--every-cycle", default=False) else usual


def start_on_secret(core, seed):
    """Returns the key and the message."""
    random = Random(seed)
    key, message = random.randbytes(32), random.randbytes(3 if is_small(core) else 200)
    core.start(every_unit(core), {"key": key}, message)
    return key, message


def run_and_check(core):
    """Returns the cycles of a whole run."""
    key, message = start_on_secret(core, "whole")
    assert core.settle() == {"DONE", "PASS"}
    _, output = every_unit(core).buffers
    expected = model.run(every_unit(core), {"key": key}, message).outputs[output.name]
    assert core.read_bytes(output.address, output.length) == expected
    return core.read("CYCLES")


@pytest.mark.each_build
@pytest.mark.without_base
def test_reset_leaves_nothing_of_the_power_up_state(pair):
    first, second = pair
    assert first.differences(second) > (50_000 if is_small(first) else 100_000)
    assert first.settle() == second.settle() == set()
    assert first.differences(second) == 0


@pytest.mark.parametrize("wipe", ["WIPE_WORK", "WIPE_ALL"])
@pytest.mark.each_build
@pytest.mark.without_base
def test_a_commanded_wipe_leaves_nothing_of_a_run(loaded_pair, wipe):
    first, second = loaded_pair
    for seed, core in enumerate(loaded_pair):
        start_on_secret(core, seed)
        assert core.settle() == {"DONE", "PASS"}
    assert first.differences(second) > 1000
    for number, core in enumerate(loaded_pair):
        core.write("MESSAGE_DATA", number)
        assert any(core.read_bytes(0, 4))  # which leaves a word of the key in its RAM's output register
        core.command(wipe)
        assert core.settle() == set()
    assert first.differences(second) == 0


@pytest.mark.parametrize(("wipe", "spares"), [("WIPE_WORK", True), ("WIPE_ALL", False)])
@pytest.mark.each_build
@pytest.mark.without_base
def test_only_wipe_work_spares_programs_and_a_kept_key(pair, wipe, spares):
    first, second = pair
    assert first.settle() == second.settle()
    first.load_program(every_unit(first))
    key, _ = start_on_secret(first, 0)
    first.settle()
    for core in pair:
        core.write("KEEP", 24)
        core.command(wipe)
        core.settle()
    assert (first.differences(second) > 0) == spares
    assert first.read_bytes(0, 32) == (key[:24] + bytes(8) if spares else bytes(32))


@pytest.mark.needs("indexing")
@pytest.mark.parametrize("keep", [0x4000, 0x1_2348, 0x1_FFF8, 0x2_0000])
def test_keep_reaches_every_page(build, keep):
    with closing(BareCore(build)) as core:
        core.settle()
        words = [(address, address < keep) for address in (0, keep - 8, keep, keep + 256, 0x1_FFF8) if address < 2**17]
        for address, _ in words:
            core.write("PAGE", address // 0x4000)
            core.write_bytes(address % 0x4000, b"survivor")
        core.write("KEEP", keep)
        core.command("WIPE_WORK")
        core.settle()
        assert (core.read("KEEP"), core.read("PAGE")) == (keep, 7)
        for address, is_kept in words:
            core.write("PAGE", address // 0x4000)
            assert core.read_bytes(address % 0x4000, 8) == (b"survivor" if is_kept else bytes(8))


def assert_fault_leaves_nothing(first, second, code, image=None):
    assert first.settle() == second.settle() == {"DONE", "FAULT"}
    faults = {core.read("FAULT") for core in (first, second)}
    assert {fault & MAP["FAULT_CODE_MASK"] for fault in faults} == {MAP[f"FAULT_CODE_{code}"]}
    if len(faults) > 1:  # a sampler's time has put them at different instructions; only a new run clears FAULT
        for core in (first, second):
            core.write("ENTRY", len((image or every_unit(core)).words) - 1)
            core.command("START")
            core.settle()
            core.write("ENTRY", 0)
    assert first.differences(second) == 0


@pytest.mark.each_build
@pytest.mark.without_base
def test_a_fault_in_any_cycle_wipes_without_the_hosts_help(loaded_pair, stride):
    first, second = loaded_pair
    cycles = []
    for seed, core in enumerate(loaded_pair):
        start_on_secret(core, seed)
        core.settle()
        cycles.append(core.read("CYCLES"))
    for limit in range(1, min(cycles) - 1, stride):
        for seed, core in enumerate(loaded_pair):
            core.write("CYCLE_LIMIT", limit)
            start_on_secret(core, seed)
        assert_fault_leaves_nothing(first, second, "CYCLE_LIMIT")
    first.write("CYCLE_LIMIT", 0)
    run_and_check(first)


@pytest.mark.needs("rings")
@pytest.mark.needs("items")
def test_a_fault_in_any_cycle_wipes_what_instruction_set_2_adds(pair, stride):
    def start(limit):
        for seed, core in enumerate(pair):
            core.write("CYCLE_LIMIT", limit)
            core.start(EVERY_AGILE_UNIT, {"key": Random(seed).randbytes(32)})

    for core in pair:
        core.settle()
        core.load_program(EVERY_AGILE_UNIT)
    start(0)
    assert [core.settle() for core in pair] == 2 * [{"DONE", "PASS"}]
    cycles = min(core.read("CYCLES") for core in pair)
    for limit in range(1, cycles - 1, stride):
        start(limit)
        assert_fault_leaves_nothing(*pair, "CYCLE_LIMIT", EVERY_AGILE_UNIT)


@pytest.mark.each_build
@pytest.mark.without_base
def test_an_abort_wipes_without_the_hosts_help(loaded_pair):
    for seed, core in enumerate(loaded_pair):
        start_on_secret(core, seed)
        core.wait(400)
        core.command("ABORT")
    assert_fault_leaves_nothing(*loaded_pair, "ABORTED")


@pytest.mark.each_build
@pytest.mark.without_base
def test_a_reset_in_any_cycle_gives_a_core_as_new(loaded_pair, stride):
    core, fresh = loaded_pair
    cycles = run_and_check(core)
    fresh.reset()
    fresh.settle()
    for cycle in range(1, cycles + 16, stride):
        start_on_secret(core, cycle)
        core.wait(cycle)
        core.reset()
        assert core.settle() == set()
        assert core.differences(fresh) == 0, f"after a reset in cycle {cycle}"
        core.load_program(every_unit(core))
    run_and_check(core)


@pytest.mark.parametrize("cycle", [1, WIPE_CYCLES // 2, WIPE_CYCLES - 3, WIPE_CYCLES - 2, WIPE_CYCLES - 1])
@pytest.mark.each_build
@pytest.mark.without_base
def test_a_reset_during_wipe_work_still_wipes_all(loaded_pair, cycle):
    core, fresh = loaded_pair
    run_and_check(core)
    core.write("KEEP", 32)
    core.command("WIPE_WORK")
    core.wait(cycle)
    for each in loaded_pair:
        each.reset()
        each.settle()
    assert core.differences(fresh) == 0


@pytest.fixture
def driven_pair(build):
    bare = BareCore(build, seed=1), BareCore(build, seed=2)
    first, second = (sabrium.Core(Driver(core.backend), "verilator", build, dual_issue=True) for core in bare)
    with first, second:
        yield bare, (first, second)


@pytest.mark.without_base
@pytest.mark.parametrize(("scheme", "operation"), OPERATIONS)
def test_the_driver_leaves_nothing_of_an_operation(driven_pair, scheme, operation):
    (first, second), cores = driven_pair
    for number, core in enumerate(cores):
        assert random_case(scheme, operation, seed=0, number=number).mismatches(on_core(core)) == []
    assert first.differences(second) == 0


@pytest.mark.each_build
def test_a_loaded_key_stays_only_until_it_is_unloaded(driven_pair):
    (first, second), cores = driven_pair
    kems = [core.kem("ml-kem-512") for core in cores]
    one, other = (kem.load_secret_key(kem.keygen(bytes([number]) * 64)[1]) for number, kem in enumerate(kems))
    with one, other:
        for kem, key in zip(kems, (one, other), strict=True):
            kem.decaps(key, bytes(kem.scheme.ciphertext_size))
        assert first.differences(second) > 1000
    assert first.differences(second) == 0
