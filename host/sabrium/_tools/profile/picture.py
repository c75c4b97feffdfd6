"""A profile as an SVG timeline. It wraps like text, and each box has a tooltip with its line."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from math import ceil
from xml.etree.ElementTree import Element, SubElement, tostring

from .causes import WITHIN_INSTRUCTIONS, Cause
from .timeline import Profile, Span, Track

_LEFT, _PLOT_WIDTH, _MARGIN = 84, 1200, 20
_BAR_HEIGHT, _STRIP_HEIGHT, _BAR_PITCH, _ROW_PITCH = 22, 8, 25, 78
_LEGEND_COLUMNS, _LEGEND_PITCH = 3, 18
_TICKS = 10
_LETTER_WIDTH, _FEWEST_LETTERS = 6.2, 5
_MOST_ROWS = 20
_CYCLES_PER_ROW = 2000  # at which a pass over a polynomial is wide enough for a short mnemonic
_MOST_BOXES = 20_000  # on one engine; a viewer struggles with more, so they are then summed into columns
_COARSE_COLUMNS = 100

_INK, _FAINT, _WORKING = "#1f2933", "#7b8794", "#d5dee8"
_COLOURS = {
    Cause.OPERAND: "#d1342f",
    Cause.SLOT_IN_USE: "#f08fb4",
    Cause.TABLE: "#17a5c4",
    Cause.READ_PORT: "#8e44ad",
    Cause.WRITE_PORT: "#c9a0ea",
    Cause.SINGLE_ISSUE: "#8c6d46",
    Cause.PIPELINE: "#1f4fa8",
    Cause.SHARED_BANK: "#7a1f5c",
    Cause.SPONGE: "#1b9e77",
    Cause.MESSAGE: "#a6d854",
    Cause.FULL_QUEUE: "#f2c230",
    Cause.BRANCH: "#f07f1e",
    Cause.DISPATCH: "#52606d",
    Cause.FINISHED: "#ffffff",
    Cause.UNKNOWN: "#000000",
}


@dataclass(frozen=True)
class _Box:
    start: int
    end: int
    cause: Cause | None
    tooltip: str
    label: str = ""
    height: float = _BAR_HEIGHT
    lift: float = 0


def svg_picture(title: str, profile: Profile) -> bytes:
    per_row = _cycles_per_row(profile.elapsed)
    rows = ceil(profile.elapsed / per_row)
    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": "sans-serif", "font-size": "11"})
    _add(svg, "rect", width="100%", height="100%", fill="white")
    _add(svg, "text", title, x=_MARGIN, y=30, font_size=16, font_weight="bold", fill=_INK)
    top = _draw_legend(svg, profile, 56) + 24
    for row in range(rows):
        _draw_axis(svg, profile, row * per_row, per_row, top + row * _ROW_PITCH)
    for number, track in enumerate(profile.tracks):
        exact = len(track.executions) + len(track.stalls) <= _MOST_BOXES
        boxes = _exact_boxes(track) if exact else _coarse_boxes(track, profile.elapsed, ceil(per_row / _COARSE_COLUMNS))
        for box in boxes:
            _draw_box(svg, box, per_row, top + number * _BAR_PITCH)
    width, height = _LEFT + _PLOT_WIDTH + 2 * _MARGIN, top + rows * _ROW_PITCH
    svg.attrib |= {"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"}
    picture: bytes = tostring(svg, encoding="utf-8")
    return picture + b"\n"


def _add(parent: Element, tag: str, text: str | None = None, **attributes: str | float) -> Element:
    values = {name.replace("_", "-"): v if isinstance(v, str) else f"{round(v, 2):g}" for name, v in attributes.items()}
    element = SubElement(parent, tag, values)
    element.text = text
    return element


def _cycles_per_row(elapsed: int) -> int:
    least = max(min(elapsed, _CYCLES_PER_ROW), elapsed / _MOST_ROWS)
    round_numbers = (step * 10**power for power in count(1) for step in (1, 2, 3, 4, 5, 8))
    return next(int(number) for number in round_numbers if number >= least)


def _draw_legend(svg: Element, profile: Profile, top: int) -> int:
    """Returns where it ends."""
    lost = profile.stream.lost() + profile.arithmetic.lost()
    entries = [(_WORKING, "working")]
    entries += [(_COLOURS[cause], f"{cause.label}: {cause.meaning}") for cause, _ in lost.most_common()]
    for index, (colour, text) in enumerate(entries):
        row, column = divmod(index, _LEGEND_COLUMNS)
        x, y = _MARGIN + column * (_LEFT + _PLOT_WIDTH) / _LEGEND_COLUMNS, top + row * _LEGEND_PITCH
        _add(svg, "rect", x=x, y=y - 10, width=12, height=12, fill=colour, stroke=_FAINT, stroke_width=0.5)
        _add(svg, "text", text, x=x + 18, y=y, fill=_INK)
    return top + ceil(len(entries) / _LEGEND_COLUMNS) * _LEGEND_PITCH


def _draw_axis(svg: Element, profile: Profile, first: int, per_row: int, top: int) -> None:
    for number, track in enumerate(profile.tracks):
        _add(svg, "text", track.name, x=_LEFT - 6, y=top + number * _BAR_PITCH + 15, text_anchor="end", fill=_INK)
    for cycle in range(first, min(first + per_row, profile.elapsed), per_row // _TICKS):
        x = _LEFT + (cycle - first) * _PLOT_WIDTH / per_row
        _add(svg, "line", x1=x, x2=x, y1=top - 13, y2=top - 1, stroke=_FAINT, stroke_width=0.5)
        _add(svg, "text", f"{cycle:,}", x=x + 3, y=top - 4, font_size=9, fill=_FAINT)


def _exact_boxes(track: Track) -> Iterator[_Box]:
    """A stall within an instruction is a strip along its foot."""
    for span in track.executions:
        yield _Box(span.start, span.end, None, f"{_extent(span)}\n{span.instruction.line}", span.instruction.mnemonic)
    for stall in track.stalls:
        behind = f"\nbehind {stall.awaited.line}" if stall.awaited else ""
        tooltip = f"{stall.cause.label}: {_extent(stall)}\n{stall.instruction.line}{behind}"
        height = _STRIP_HEIGHT if stall.cause in WITHIN_INSTRUCTIONS else _BAR_HEIGHT
        yield _Box(stall.start, stall.end, stall.cause, tooltip, height=height)


def _extent(span: Span) -> str:
    return f"{span.cycles:,} from cycle {span.start:,}"


def _coarse_boxes(track: Track, elapsed: int, per_column: int) -> Iterator[_Box]:
    """Columns that stack the share of each cause."""
    columns: list[Counter[Cause]] = [Counter() for _ in range(ceil(elapsed / per_column))]
    for stall in track.stalls:
        for column, start, end in _pieces(stall.start, stall.end, per_column):
            columns[column][stall.cause] += end - start
    yield _Box(0, elapsed, None, "working")
    for (_, start, end), lost in zip(_pieces(0, elapsed, per_column), columns, strict=True):
        lift = 0.0
        for cause in filter(lost.get, Cause):
            height = _BAR_HEIGHT * lost[cause] / (end - start)
            tooltip = f"{cause.label}: {lost[cause]:,} of the {end - start:,} from cycle {start:,}"
            yield _Box(start, end, cause, tooltip, height=height, lift=lift)
            lift += height


def _pieces(start: int, end: int, size: int) -> Iterator[tuple[int, int, int]]:
    """Cuts the cycles at each multiple of `size`. Gives each piece's number, start and end."""
    for number in range(start // size, ceil(end / size)):
        yield number, max(start, number * size), min(end, (number + 1) * size)


def _draw_box(svg: Element, box: _Box, per_row: int, top: int) -> None:
    scale = _PLOT_WIDTH / per_row
    for row, start, end in _pieces(box.start, box.end, per_row):
        x, y, width = _LEFT + start % per_row * scale, top + row * _ROW_PITCH, (end - start) * scale
        rect = _add(svg, "rect", x=x, y=y + _BAR_HEIGHT - box.lift - box.height, width=width, height=box.height)
        rect.set("fill", _COLOURS[box.cause] if box.cause else _WORKING)
        _add(rect, "title", box.tooltip)
        if box.label:
            rect.attrib |= {"stroke": "white", "stroke-width": "0.5"}
        if label := _fitted(box.label, int((width - 2) / _LETTER_WIDTH)):
            _add(svg, "text", label, x=x + 2, y=y + 11, font_size=10, fill=_INK, pointer_events="none")


def _fitted(label: str, letters: int) -> str:
    if len(label) <= letters:
        return label
    return f"{label[: letters - 1].rstrip('.')}\N{HORIZONTAL ELLIPSIS}" if letters >= _FEWEST_LETTERS else ""
