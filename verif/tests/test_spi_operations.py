"""The driver over a wire that spoils frames: a named error, a wiped core, and a next call that works."""

import hashlib
from contextlib import closing
from random import Random

import pytest
from host_ports import builds_with_port
from spi_wire import TROUBLES, Wire

import sabrium
from sabrium._backends.driver import Driver
from sabrium._backends.native import Program
from sabrium._backends.protocol import Request
from sabrium._native import ffi, lib
from sabrium_compiler import Image, Target, assemble, isa
from verif.operations import on_core
from verif.random_cases import random_case

pytestmark = [
    pytest.mark.each_build,
    pytest.mark.without_base,
    pytest.mark.parametrize("build", builds_with_port("spi")),
]

GARBLED, SILENT = "a frame between the host and the core was cut or garbled", "the core does not respond"
KEY, MESSAGE = b"8 bytes!", b"a message"


@pytest.fixture
def wire(build):
    with closing(Wire(build)) as wire:
        yield wire


@pytest.fixture
def hashes(build, tmp_path):
    source = tmp_path / "digest.sasm"
    source.write_text(
        ".input key: 8\n.output digest: 8\nbegin shake128\nabsorb key\nabsorb.message\nfinish\nsqueeze digest\nhalt"
    )
    image = assemble(source, target=build)

    def check(core, message=MESSAGE):
        assert core.run(image, {"key": KEY}, message) == {"digest": hashlib.shake_128(KEY + message).digest(8)}

    return check


def spoil_each_frame(wire, call):
    """Yields after each call that met a spoiled frame."""
    random = Random(0)
    for later in range(1000):
        began = len(wire.frames)
        wire.spoil(random.choice([each for each in TROUBLES if each != "flipped MISO"]), random.randrange(1, 48), later)
        try:
            call()
        except sabrium.BackendError as error:
            assert str(error) in (GARBLED, SILENT)
            yield
        else:
            assert 5 < len(wire.frames) - began <= later, "a spoiled frame went unnoticed"
            wire.trouble = lambda number, bits: None
            return
    raise AssertionError("the call has too many frames")


def test_any_frame_of_a_run_can_fail(wire, hashes):
    """The driver aborts a run that still awaits its message, and FAULT outlasts the wipe."""
    with wire.open() as core:
        for _ in spoil_each_frame(wire, lambda: hashes(core)):
            assert (wire.bare.status() - {"FAULT"}, wire.bare.read_bytes(0, 16)) == (set(), bytes(16))
            hashes(core)


@pytest.mark.parametrize(
    ("instruction", "ending", "words"),
    [(0, sabrium.Fault, "ILLEGAL_INSTRUCTION"), (isa.encode("jump", value=0), sabrium.Timeout, "did not end in time")],
    ids=["fault", "timeout"],
)
def test_any_frame_of_a_run_that_ends_badly_can_fail(wire, build, instruction, ending, words):
    image = Image((instruction,), features=Target.named(build).features)
    request = Request(Program(image.to_bytes()), {}, timeout=1)

    def ends_badly():
        with pytest.raises(ending, match=words):
            driver.run(request)

    with closing(Driver(wire.backend)) as driver:
        for _ in spoil_each_frame(wire, ends_badly):
            assert wire.bare.status() - {"FAULT"} == set()
            assert wire.recover() == lib.SABRIUM_OK  # or the next call would fail


def test_closing_wipes_a_loaded_key_whichever_frame_fails(wire):
    core, key = ffi.new("sabrium_core *"), ffi.new("uint8_t[]", KEY)
    loaded = ffi.new("sabrium_input *", {"data": key, "length": len(KEY), "key_tag": 1})

    def loads_and_closes():
        trouble, wire.trouble = wire.trouble, lambda number, bits: None
        frames = wire.frames[:]
        assert lib.sabrium_open(core, wire.backend) == lib.SABRIUM_OK
        wire.frames, wire.trouble = frames, trouble
        results = {lib.sabrium_load_key(core, loaded), lib.sabrium_close(core)} - {lib.SABRIUM_OK}
        assert len(results) <= 1 and wire.bare.read_bytes(0, 8) == bytes(8)
        for result in results:
            raise sabrium.BackendError(ffi.string(lib.sabrium_result_text(result)).decode())

    assert len(list(spoil_each_frame(wire, loads_and_closes))) > 5


@pytest.mark.parametrize("operation", ["keygen", "decaps"])
def test_an_operation_survives_each_trouble(wire, build, operation):
    case, random = random_case("lightsaber", operation, seed=0, number=0), Random(operation)
    with wire.open() as core:
        for _ in ("sends the program", "finds it there"):
            wire.frames.clear()
            assert case.mismatches(on_core(core)) == []
        frames, failures = len(wire.frames), 0
        for trouble in TROUBLES:
            wire.spoil(trouble, random.getrandbits(16), random.randrange(frames))
            try:
                assert on_core(core)(case.scheme, operation, case.inputs) == case.expected
            except sabrium.BackendError as error:
                assert str(error) in (GARBLED, SILENT)
                failures += 1
        assert failures >= len(TROUBLES) - 2  # a flip may strike a bit that nobody reads
        assert case.mismatches(on_core(core)) == []


@pytest.mark.parametrize("level", "01")
def test_an_absent_core_is_an_error_until_it_is_back(wire, hashes, level):
    def unplugged(number, bits):
        return level * len(bits)

    plugged, wire.trouble = wire.trouble, unplugged
    with pytest.raises(sabrium.BackendError, match=SILENT):
        wire.open()
    wire.trouble = plugged
    with wire.open() as core:
        wire.trouble = unplugged
        for _ in range(2):
            with pytest.raises(sabrium.BackendError, match=SILENT):
                hashes(core)
        wire.trouble = plugged
        hashes(core)


@pytest.mark.parametrize("longest", [14, 31])
def test_the_transfer_callback_alone_will_do_however_short(build, hashes, longest):
    with closing(Wire(build, polls=True, longest_transfer=longest)) as wire, wire.open() as core:
        hashes(core, Random(0).randbytes(600))
        assert max(map(len, wire.frames)) == 8 * {14: 14, 31: 26}[longest]


def test_a_wait_without_a_timer_never_ends_early(build):
    with closing(Wire(build, polls=True)) as wire:
        began = wire.bare.backend.clock(wire.bare.backend.context)
        wire.backend.wait(wire.spi, 5000)
        assert 5000 <= wire.bare.backend.clock(wire.bare.backend.context) - began < 6000


def test_both_simulators_count_the_same_cycles(verilator, build, request):
    if build != request.config.getoption("--build", default=None):
        pytest.skip(f"Bluesim runs this build only with --build {build}")
    case, bluesim = random_case("lightsaber", "encaps", seed=0, number=0), request.getfixturevalue("bluesim")
    for core in (verilator, bluesim) * 2:
        assert case.mismatches(on_core(core)) == []
    assert verilator.last_run == bluesim.last_run
