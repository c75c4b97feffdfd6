"""Turns a recording into a profile, by following the sequencer and the scoreboard through it.

When an instruction is dispatched and when it starts are measured. Only the reason for a wait is worked out here.
"""

from collections.abc import Sequence
from itertools import chain, pairwise

from sabrium._backends.probe import Recording
from sabrium._backends.trace import Sample
from sabrium_compiler import Image
from sabrium_compiler.isa import MACHINE
from sabrium_compiler.isa._description import Engine

from .causes import Cause
from .engines import EngineFollower
from .footprints import NO_FOOTPRINT, Footprint, clash, unpack_footprints
from .instructions import Instruction, instructions_of, outside_image
from .timeline import Profile

_ORDER = list(Cause)

_Holder = tuple[Instruction | None, Footprint]
_Hold = tuple[Cause, Instruction | None]


def profile_of(image: Image, recording: Recording, lanes: int, dual_issue: bool) -> Profile:
    run = _Run(instructions_of(image), lanes, dual_issue)
    for sample, following in pairwise(chain(recording, [None])):
        assert sample
        run.step(sample, following)
    for engine in (run.stream, run.arithmetic):
        engine.finish(run.now, run.fetched)
    tracks = run.stream.track, run.arithmetic.track
    return Profile(*tracks, run.now - run.paused, run.held, run.paused, recording.cut_short)


class _Run:
    def __init__(self, instructions: Sequence[Instruction], lanes: int, dual_issue: bool) -> None:
        self.stream, self.arithmetic = EngineFollower("stream", lanes), EngineFollower("arithmetic", lanes)
        self.now = self.paused = self.held = 0
        self.fetched = instructions[0]
        self._instructions = instructions
        self._dual_issue = dual_issue
        self._entry: int | None = None
        self._coefficient_job: Instruction | None = None

    def step(self, sample: Sample, following: Sample | None) -> None:
        stream, arithmetic = self.stream, self.arithmetic
        start, end = self.now, self.now + sample.cycles
        self.now = end
        if sample.fetched:
            self._fetch(sample.position)
        moves_on = following is not None and (not following.fetched or following.position != sample.position)
        stuck = self.fetched if sample.fetched and not moves_on else None
        if stuck and stuck.engine is Engine.STREAM and not stream.queued:  # its length is being worked out
            stuck = None

        streaming, issuing, draining = unpack_footprints(
            sample.tables, sample.stream_footprint, sample.arithmetic_issuing, sample.arithmetic_draining
        )
        stream.write(streaming.writes, end)
        arithmetic.write(issuing.writes | draining.writes, end)

        stream_hold = arithmetic_hold = None
        if sample.stream_busy:
            stream.execute(start, end, _stream_wait(sample), bool(streaming.reads))
        else:
            drained = arithmetic.previous if issuing.writes else arithmetic.latest
            holders = [(arithmetic.latest, issuing), (drained, draining)]
            stream_hold = self._hold(stream, arithmetic, holders, sample.arithmetic_busy)
            self._idle(stream, start, stream_hold or _own_wait(stream, sample.stream_starts, True), stuck)
        if issuing.writes:
            arithmetic.execute(start, end, None, True)
        else:
            arithmetic_hold = self._hold(arithmetic, stream, [(self._coefficient_job, streaming)], sample.stream_busy)
            own = _own_wait(arithmetic, sample.arithmetic_starts, sample.arithmetic_can_start)
            self._idle(arithmetic, start, arithmetic_hold or own, stuck)
        self._count(sample, stream_hold, arithmetic_hold)

        if sample.stream_starts:
            stream.start(end)
            if stream.latest and stream.latest.footprint != NO_FOOTPRINT:
                self._coefficient_job = stream.latest
        if sample.arithmetic_starts:
            arithmetic.start(end)
        if sample.fetched and moves_on:
            if self.fetched.engine is Engine.STREAM:
                stream.enqueue(end, self.fetched, arithmetic)
            elif self.fetched.engine is Engine.ARITHMETIC:
                arithmetic.enqueue(end, self.fetched, stream)

    def _fetch(self, position: int) -> None:
        # The driver puts an image wherever it has room, and the run begins at its first instruction.
        if self._entry is None:
            self._entry = position
            self.stream.first_dispatch = self.arithmetic.first_dispatch = self.now
        address = (position - self._entry) % MACHINE.program_length
        if address != self.fetched.address:
            self.fetched = self._instructions[address] if address < len(self._instructions) else outside_image(address)

    def _hold(
        self, engine: EngineFollower, other: EngineFollower, running: list[_Holder], other_busy: int
    ) -> _Hold | None:
        """Why the scoreboard holds back an engine's queued instruction, if it does."""
        if not (queued := engine.queued):
            return None
        older = other.queued if other.queued_at < engine.queued_at else None
        holds: list[_Hold] = [
            (cause, holder)
            for holder, footprint in ([(older, older.footprint), *running] if older else running)
            if (cause := clash(queued.footprint, queued.operands, footprint))
        ]
        if not self._dual_issue and (other_busy or older):
            holds.append((Cause.SINGLE_ISSUE, other.latest if other_busy else older))
        return min(holds, key=lambda hold: _ORDER.index(hold[0]), default=None)

    def _idle(self, engine: EngineFollower, start: int, hold: _Hold, stuck: Instruction | None) -> None:
        if engine.queued:
            engine.track.add_stall(start, self.now, engine.queued, *hold)
        else:
            engine.starve(start, self.now, stuck)

    def _count(self, sample: Sample, stream_hold: _Hold | None, arithmetic_hold: _Hold | None) -> None:
        """Counts as bsv/control/Controller.bsv does, so that the core's counters can check the holds found here."""
        if sample.stream_hungry and not sample.arithmetic_busy and (arithmetic_hold or not self.arithmetic.queued):
            self.paused += sample.cycles
            return
        self.stream.track.busy += sample.cycles * sample.stream_busy
        self.arithmetic.track.busy += sample.cycles * sample.arithmetic_busy
        if stream_hold or (arithmetic_hold and not sample.arithmetic_busy):
            self.held += sample.cycles


def _stream_wait(sample: Sample) -> Cause | None:
    """What the running instruction of the stream engine waits for, if anything."""
    if sample.stream_hungry:
        return Cause.MESSAGE
    return Cause.SPONGE if sample.stream_awaits_sponge else None


def _own_wait(engine: EngineFollower, starts: int, can_start: int) -> _Hold:
    """Why an engine is idle although the scoreboard lets its instruction go."""
    if starts:
        return Cause.DISPATCH, None
    return (Cause.UNKNOWN, None) if can_start else (Cause.PIPELINE, engine.latest)
