"""A profile as text."""

from collections.abc import Iterator, Sequence

from .causes import Cause
from .timeline import Loss, Profile

_CAUSE_WIDTH = max(len(cause.label) for cause in Cause)


def headline(title: str, profile: Profile) -> str:
    length = f"{profile.cycles:,} cycles"
    if profile.message_wait:
        length += f", and {profile.message_wait:,} more paused for the message"
    return f"{title}: {'the first ' if profile.cut_short else ''}{length}"


def report(profile: Profile, most_losses: int | None) -> Iterator[str]:
    """The lines of two tables: each engine's cycles by cause, then the largest losses, or all of them."""
    yield from _engines(profile)
    losses = profile.losses()
    shown, rest = losses[:most_losses], losses[most_losses:] if most_losses is not None else []
    yield ""
    yield from _losses(profile, shown)
    if rest:
        yield f"{_amount(profile, sum(loss.cycles for loss in rest))}  in {len(rest):,} more; --all lists them"


def _amount(profile: Profile, cycles: int) -> str:
    return f"{cycles:>9,} {cycles / profile.elapsed:>6.1%}"


def _engines(profile: Profile) -> Iterator[str]:
    def row(label: str, cycles: Sequence[int], meaning: str) -> str:
        cells = [_amount(profile, count) if count else "" for count in cycles]
        return f"{label:<{_CAUSE_WIDTH}}{cells[0]:>16}{cells[1]:>17}  {meaning}"

    lost = [track.lost() for track in profile.tracks]
    yield f"{'':<{_CAUSE_WIDTH}}{profile.stream.name:>16}{profile.arithmetic.name:>17}"
    yield row("busy", [track.busy for track in profile.tracks], "as the core counts it, with draining and inner waits")
    yield ""
    yield row("working", [profile.elapsed - causes.total() for causes in lost], "this and the stalls below make 100%")
    for cause, _ in (lost[0] + lost[1]).most_common():
        yield row(cause.label, [causes[cause] for causes in lost], cause.meaning)


def _losses(profile: Profile, losses: Sequence[Loss]) -> Iterator[str]:
    def row(amount: str, times: str, engine: str, cause: str, line: str) -> str:
        return f"{amount:>16} {times:>6}  {engine:<10}  {cause:<{width}}  {line}"

    width = max(map(len, ["cause", *(loss.cause.label for loss in losses)]))
    yield row("cycles  share", "times", "engine", "cause", "line")
    for loss in losses:
        yield row(_amount(profile, loss.cycles), f"{loss.times:,}", loss.engine, loss.cause.label, str(loss.line))
        for line, _ in loss.awaited.most_common(1):
            yield row("", "", "", "", f"  {'behind' if len(loss.awaited) == 1 else 'mostly behind'} {line}")
