"""Draw the multipliers' area against their time for one product."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .design import KINDS, Design


class Point(NamedTuple):
    design: Design
    cycles: int
    gates: int
    delay_ns: float

    @property
    def position(self) -> tuple[float, float]:
        return self.cycles * self.delay_ns / 1000, self.gates / 1000


def _draw_kind(axes: Any, points: Sequence[Point], colour: str) -> None:
    """A line joins the widths of the plain multipliers."""
    plain = [point for point in points if point.design.stages == 1 and not point.design.digit]
    axes.plot(*zip(*(point.position for point in plain), strict=True), "o-", color=colour, markersize=4, linewidth=1)
    for point in points:
        design = point.design
        if point not in plain:
            axes.plot(*point.position, "^" if design.digit else "s", color=colour, fillstyle="none", markersize=5)
        if design.digit or design.stages > 1 or point in (plain[0], plain[-1]):
            label = f"{design.width}/{design.digit}" if design.digit else str(design.width)
            offset, side = ((-5, 2), "right") if design.stages > 1 else ((5, -6), "left")
            axes.annotate(label, point.position, offset, textcoords="offset points", ha=side, color=colour, size=7)


def draw(points: Sequence[Point], target: Path) -> None:
    from matplotlib import pyplot, ticker

    # Text stays text, and the same figures give the same file.
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "sabrium", "font.size": 9})
    algebras = sorted({point.design.polynomials for point in points})
    figure, (panels,) = pyplot.subplots(1, len(algebras), figsize=(12, 5.2), layout="constrained", squeeze=False)
    for axes, polynomials in zip(panels, algebras, strict=True):
        for number, kind in enumerate(KINDS):
            if shown := [each for each in points if (each.design.kind, each.design.polynomials) == (kind, polynomials)]:
                _draw_kind(axes, shown, f"C{number}")
                axes.plot([], "o-", color=f"C{number}", markersize=4, linewidth=1, label=kind)
        for marker, label in (("s", "2 stages"), ("^", "digit-serial: bits/digit")):
            axes.plot([], marker, color="gray", fillstyle="none", label=label)
        axes.set(title="Binary polynomials" if polynomials else "Integers", xscale="log", yscale="log")
        axes.set(xlabel="microseconds a product, before layout", ylabel="kGE on osu018")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set(major_locator=ticker.LogLocator(subs=(1, 2, 5)), major_formatter="{x:g}", minor_formatter="")
        axes.margins(0.08)
        axes.grid(alpha=0.3)
        axes.legend(loc="lower right")
    figure.savefig(target, metadata={"Date": None})
    pyplot.close(figure)
