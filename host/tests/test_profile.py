"""The profile against the core's own counters, and each cause on a program that is built to suffer from it."""

import io
import random
from itertools import pairwise

import pytest

import sabrium
from sabrium._backends import probe
from sabrium._schemes.programs import shipped_source
from sabrium._sources import ROOT
from sabrium._tools.profile.causes import WITHIN_INSTRUCTIONS, Cause
from sabrium._tools.profile.measurement import measure
from sabrium_compiler import Image, Target, assemble
from sabrium_compiler.isa import encode

HALT = encode("halt")
SHAKE128 = 2
PERMUTATION = 24


def zero(d):
    return encode("zero", d=d, store=1)


def check(a, b=None):
    return encode("check", a=a, b=b or 0, combine=1 if b is None else 2, constant=2**22)


def ntt(d):
    return encode("ntt", d=d, a=d)


def add(d, a, b):
    return encode("add", d=d, a=a, b=b)


def shake(length):
    return encode("hash", hash=SHAKE128, length=length)


def assert_accounts_for_the_run(profile, counters):
    totals = profile.cycles, profile.stream.busy, profile.arithmetic.busy, profile.held, profile.message_wait
    assert totals == (
        counters.cycles,
        counters.stream_busy,
        counters.arithmetic_busy,
        counters.stalls,
        counters.message_wait,
    )
    assert_books_each_cycle_once(profile)


def assert_books_each_cycle_once(profile):
    for track in profile.tracks:
        assert Cause.UNKNOWN not in track.lost()
        assert all(first.end <= second.start for first, second in pairwise(track.stalls))
        idle = [stall for stall in track.stalls if stall.cause not in WITHIN_INSTRUCTIONS]
        starts, ends = zip(*sorted((span.start, span.end) for span in track.executions + idle), strict=True)
        assert (*starts, profile.elapsed) == (0, *ends)


@pytest.fixture
def profiled(core, monkeypatch):
    """Profiles some words and a halt, and checks the profile against the counters."""

    def run(*words, message=None, dual_issue=True, core=core):
        monkeypatch.setattr(core, "dual_issue", dual_issue)
        image = Image((*words, HALT), reads_message=message is not None)
        profile, ending = measure(core, image, lambda: core.run(image, {}, message))
        assert ending is None
        assert_accounts_for_the_run(profile, core.last_run)
        return profile

    return run


def longest(track, cause):
    stall = max((stall for stall in track.stalls if stall.cause is cause), key=lambda stall: stall.cycles)
    return stall.instruction.address, stall.awaited and stall.awaited.address


# Each case: the engine that stalls, the program, the same without the cause, and who waits behind whom.
CASES = [
    (Cause.OPERAND, "arithmetic", [zero(0), ntt(0)], [zero(0), ntt(1)], (1, 0)),
    (Cause.OPERAND, "stream", [ntt(0), check(0), shake(4000)], [ntt(0), check(1), shake(4000)], (1, 0)),
    (Cause.SLOT_IN_USE, "arithmetic", [check(0), add(0, 1, 2)], [check(0), add(3, 1, 2)], (1, 0)),
    (Cause.READ_PORT, "arithmetic", [check(0), add(3, 8, 2)], [check(0), add(3, 9, 2)], (1, 0)),
    (Cause.WRITE_PORT, "stream", [add(0, 1, 2), zero(8)], [add(0, 1, 2), zero(11)], (1, 0)),
    (Cause.PIPELINE, "arithmetic", [ntt(0), add(1, 2, 3), ntt(4)], [add(1, 2, 3), ntt(0), ntt(4)], (1, 0)),
    (Cause.SHARED_BANK, "arithmetic", [add(0, 1, 9)], [add(0, 1, 2)], (0, None)),
    (Cause.SHARED_BANK, "stream", [check(1, 9)], [check(1, 2)], (0, None)),
    (
        Cause.FULL_QUEUE,
        "stream",
        [ntt(0), ntt(1), ntt(2), shake(4000)],
        [shake(4000), ntt(0), ntt(1), ntt(2)],
        (3, 2),
    ),
    (
        Cause.BRANCH,
        "arithmetic",
        [check(0), encode("branch.set", value=1), ntt(1)],
        [check(0), encode("attempt"), ntt(1)],
        (1, None),
    ),
]


@pytest.fixture(scope="module", params=[target.name for target in Target.serving({"base"})])
def either_build(request):
    with sabrium.open(build=request.param) as core:
        yield core


@pytest.mark.parametrize(("cause", "engine", "slow", "fast", "blame"), CASES, ids=[case[0].name for case in CASES])
def test_a_stall_is_as_long_as_what_removing_its_cause_saves(profiled, either_build, cause, engine, slow, fast, blame):
    suffering, cured = profiled(*slow, core=either_build), profiled(*fast, core=either_build)
    track = getattr(suffering, engine)
    assert longest(track, cause) == blame
    assert cause not in getattr(cured, engine).lost()
    saved = suffering.cycles - cured.cycles
    assert saved > 2
    assert track.lost()[cause] == pytest.approx(saved, abs=2 + saved // 50)


def test_an_instruction_behind_its_producer_waits_for_the_operand_and_not_the_queue(profiled):
    profile = profiled(zero(1), zero(2), zero(3), zero(0), ntt(0))
    assert longest(profile.arithmetic, Cause.OPERAND) == (4, 3)
    assert Cause.FULL_QUEUE not in profile.arithmetic.lost()


def test_dual_issue_off_is_blamed_only_where_nothing_else_is(profiled):
    profile = profiled(zero(0), ntt(1), check(1), dual_issue=False)
    assert longest(profile.arithmetic, Cause.SINGLE_ISSUE) == (1, 0)
    assert longest(profile.stream, Cause.OPERAND) == (2, 1)


@pytest.mark.parametrize(
    "reader",
    [
        encode("squeeze", length=8),
        encode("unpack", store=1, sponge=1, in_bits=4),
        encode("sample.ball", store=1, sponge=1, constant=1),
    ],
    ids=["squeeze", "unpack", "ball"],
)
def test_work_between_a_hash_and_its_reader_hides_the_permutation(profiled, reader):
    waiting, hidden = profiled(shake(8), reader, check(1), shake(0)), profiled(shake(8), check(1), reader, shake(0))
    assert longest(waiting.stream, Cause.SPONGE) == (1, None)
    assert PERMUTATION - 4 <= waiting.stream.lost()[Cause.SPONGE] <= PERMUTATION
    assert Cause.SPONGE not in hidden.stream.lost()


def test_absorbing_waits_for_each_full_block(profiled):
    assert profiled(shake(5 * 168 + 8)).stream.lost()[Cause.SPONGE] == 5 * PERMUTATION


def test_a_long_message_shows_as_waiting_for_the_host(profiled):
    words = ntt(0), encode("begin", hash=SHAKE128), encode("absorb.message")
    profile = profiled(*words, message=io.BytesIO(bytes(5000)))
    assert longest(profile.stream, Cause.MESSAGE) == (2, None)
    assert profile.stream.lost()[Cause.MESSAGE] >= profile.message_wait > 0


def test_an_engine_without_further_work_is_finished(profiled):
    profile = profiled(ntt(0))
    assert profile.stream.lost() == {Cause.FINISHED: profile.cycles}


def test_loops_and_calls_are_followed(profiled):
    loop_back = encode("loop", scalar=1, value=2**16 - 1)
    profile = profiled(
        encode("set", scalar=1, value=3), encode("call", value=3), loop_back, HALT, ntt(0), encode("return")
    )
    assert [span.instruction.address for span in profile.arithmetic.executions] == [4, 4, 4]


@pytest.mark.parametrize("seed", range(12))
def test_random_programs_agree_with_the_counters(profiled, seed):
    draw = random.Random(seed)

    def word():
        d, a, b, c = draw.choices([0, 1, 2, 8, 9, 16, 63], k=4)
        return draw.choice(
            [
                *(zero(d), check(a), check(a, b), encode("move", d=d, a=a, combine=1, store=1), shake(20 * a)),
                *(encode("ntt", d=d, a=a), encode("intt", d=d, a=a), add(d, a, b), encode("mac", d=d, a=a, b=b, c=c)),
                *(encode("scale", d=d, a=a, constant=5), encode("scale.add", d=d, a=a, c=c, constant=5)),
                *(encode("clear"), encode("jump", value=1)),
            ]
        )

    profiled(*(word() for _ in range(60)), dual_issue=seed % 4 != 0)


@pytest.mark.parametrize("schedule", [True, False])
def test_instruction_set_2_agrees_with_the_counters(schedule):
    image = assemble(ROOT / "verif/tests/every_agile_unit.sasm", target="agile", schedule=schedule)
    with sabrium.open(build="agile") as agile:
        profile, _ = measure(agile, image, lambda: agile.run(image, {"key": bytes(range(32))}))
        assert_accounts_for_the_run(profile, agile.last_run)
    assert schedule or Cause.TABLE in profile.stream.lost()


def test_signing_agrees_with_the_counters_and_is_not_disturbed(core):
    signer = core.signer("dilithium2")
    _, sk = signer.keygen(bytes(32))
    signatures, undisturbed = [signer.sign(sk, b"probe")], core.last_run
    image = assemble(*shipped_source(signer.scheme, "sign"))
    profile, _ = measure(core, image, lambda: signatures.append(signer.sign(sk, b"probe")))
    assert signatures[0] == signatures[1]
    assert_accounts_for_the_run(profile, undisturbed)
    challenges = [span for span in profile.stream.executions if span.instruction.mnemonic == "sample.ball"]
    assert len(challenges) == undisturbed.attempts


def test_a_full_log_gives_the_start_of_the_run(core, profiled, monkeypatch):
    words = [zero(0), ntt(0)] * 8
    whole = profiled(*words)
    monkeypatch.setattr(probe, "LOG_LIMIT", 30)
    image = Image((*words, HALT))
    start, _ = measure(core, image, lambda: core.run(image, {}))
    assert start.cut_short and not whole.cut_short
    assert 0 < start.cycles < whole.cycles == core.last_run.cycles
    assert_books_each_cycle_once(start)


@pytest.mark.parametrize(("word", "code"), [(0, "ILLEGAL_INSTRUCTION"), (encode("jump"), "CYCLE_LIMIT")])
def test_a_run_that_faults_has_a_profile(core, word, code):
    image = Image((zero(0), zero(1), zero(2), word))
    profile, ending = measure(core, image, lambda: core.run(image, {}, cycle_limit=500))
    assert ending.code == code
    assert profile.stream.executions[0].instruction.address == 0
    assert_books_each_cycle_once(profile)


def test_a_signal_that_the_verilog_lacks_is_named(core, monkeypatch):
    monkeypatch.setattr(probe, "SIGNALS", (*probe.SIGNALS[:-1], probe.SIGNALS[-1]._replace(name="renamed")))
    image = Image((HALT,))
    with pytest.raises(sabrium.BackendError, match=r"has no signal .*\.renamed"):
        measure(core, image, lambda: core.run(image, {}))
