"""A profile as a trace in Chrome's JSON format, which Perfetto opens. A microsecond there is a cycle."""

import json
from collections.abc import Iterator

from .timeline import Profile, Span, Stall


def perfetto_trace(title: str, profile: Profile) -> bytes:
    events = ",\n".join(json.dumps(event, separators=(",", ":")) for event in _events(title, profile))
    return f'{{"traceEvents":[\n{events}\n]}}\n'.encode()


def _events(title: str, profile: Profile) -> Iterator[dict[str, object]]:
    yield {"ph": "M", "pid": 1, "name": "process_name", "args": {"name": f"{title} (1 us = 1 cycle)"}}
    rows = [
        row
        for track in profile.tracks
        for row in ((f"{track.name} engine", track.executions), (f"{track.name} stalls", track.stalls))
    ]
    for number, (name, spans) in enumerate(rows, 2):  # a thread with its process's number would be set apart
        thread = {"pid": 1, "tid": number}
        yield {"ph": "M", **thread, "name": "thread_name", "args": {"name": name}}
        for span in spans:
            yield {"ph": "X", **thread, "ts": span.start, "dur": span.cycles, **_description(span)}


def _description(span: Span) -> dict[str, object]:
    instruction = span.instruction
    details: dict[str, object] = {"line": str(instruction.line), "address": instruction.address}
    if not isinstance(span, Stall):
        return {"cat": "instruction", "name": instruction.mnemonic, "args": details}
    if span.awaited:
        details["behind"] = str(span.awaited.line)
    return {"cat": "stall", "name": span.cause.label, "args": details}
