"""Tornado charts, the curve of a probability against a parameter, and histograms."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from propagen.errors import InputError, Place
from propagen.inference.parametric.arrays import Floats
from propagen.pictures.figures import (
    WIDE,
    drawing,
    label_rows,
    label_ticks,
    marked,
    suitable_scale,
    threshold_line,
    wrapped,
)
from propagen.tasks.uncertainty.estimation import SobolIndex, Uncertainty
from propagen.text.names import printable
from propagen.text.numbers import number_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_BARS = 60
_MAX_INPUTS = 12
_LOWERED, _RAISED = "#1f5fa8", "#e08a2e"


class Bar(NamedTuple):
    """The probabilities with one thing lowered and raised, and the extremes between."""

    label: str
    lowered: float
    raised: float
    least: float
    greatest: float


class Panel(NamedTuple):
    title: str
    bars: Sequence[Bar]


def plot_kind(path: Path) -> str:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in ("svg", "png"):
        raise InputError("a plot's name must end in .svg or .png", Place(str(path)))
    return kind


def tornado(
    title: str,
    probability: float,
    panels: Sequence[Panel],
    threshold: float | None,
    kind: str,
) -> bytes:
    """Each panel has an axis of its own, and its widest bars on top."""
    panels = [
        panel._replace(bars=panel.bars[:MAX_BARS]) for panel in panels if panel.bars
    ]
    if not panels:
        raise InputError("no entry moves this probability, so there is nothing to plot")
    labels = [wrapped(bar.label, 72) for panel in panels for bar in panel.bars]
    pitch = 0.27 + 0.12 * max(label.count("\n") for label in labels)
    heights = [0.3 + pitch * len(panel.bars) for panel in panels]
    file = io.BytesIO()
    size = 11, 1.1 + sum(heights) + 0.75 * len(panels)
    with drawing(file, kind, title, size, heights) as all_axes:
        for axes, panel in zip(all_axes, panels):
            _draw_bars(axes, panel, probability, threshold)
        handles = all_axes[0].get_legend_handles_labels()
        axes.figure.legend(*handles, loc="outside lower right", ncols=5, frameon=False)
    return marked(file.getvalue(), kind)


def curve(
    title: str,
    name: str,
    points: tuple[Floats, Floats],
    now: tuple[float, float],
    threshold: float | None,
    kind: str,
) -> bytes:
    """Over one parameter's range, with gaps where the probability is not defined."""
    file = io.BytesIO()
    with drawing(file, kind, title, (7, 4.5), [1]) as (axes,):
        xs, ys = points
        # A range that starts at 0 is drawn from near 0, if the present value is small.
        is_rare = 0 < now[0] * WIDE**2 < xs[-1] and not xs[0]
        shown = slice(int(is_rare), None)
        axes.plot(xs[shown], ys[shown], color=_LOWERED)
        label = f"now {number_text(now[1], 4)}, at {number_text(now[0], 4)}"
        axes.plot(*now, "o", color=_RAISED, label=label)
        lines = threshold_line(axes.axhline, threshold)
        axes.set_xscale(suitable_scale(xs[shown]))
        axes.set_yscale(suitable_scale([*ys[shown], *lines]))
        label_ticks(axes.xaxis)
        label_ticks(axes.yaxis)
        axes.legend(frameon=False)
        axes.set_xlabel(printable(name))
        axes.set_ylabel("probability")
    return marked(file.getvalue(), kind)


def histogram(
    title: str, found: Uncertainty, threshold: float | None, kind: str
) -> bytes:
    """With the Sobol indices below it, if there are any."""
    inputs = dict(list(found.sobol.items())[:_MAX_INPUTS])
    heights = [3.2, 0.4 + 0.33 * len(inputs)] if inputs else [3.2]
    file, size = io.BytesIO(), (8, 1.9 + sum(heights))
    with drawing(file, kind, title, size, heights) as panels:
        _draw_distribution(panels[0], found, threshold)
        if inputs:
            _draw_indices(panels[1], inputs)
    return marked(file.getvalue(), kind)


def _draw_distribution(
    axes: "Axes", found: Uncertainty, threshold: float | None
) -> None:
    edges, shares, scale = found.histogram
    axes.stairs(shares, edges, fill=True, color=_LOWERED, alpha=0.75)
    for level, value in found.quantiles.items():
        label = f"{float(level):.0%}: {number_text(found.accurate_quantiles[level], 3)}"
        dashes = "-" if level == "0.5" else ":"
        axes.axvline(value, color="black", linestyle=dashes, linewidth=1, label=label)
    label = f"mean: {number_text(found.accurate_mean, 3)}"
    axes.axvline(found.mean, color=_RAISED, label=label)
    threshold_line(axes.axvline, threshold)
    axes.set_xscale(scale)
    label_ticks(axes.xaxis)
    axes.set(xlabel="probability", ylabel="share of the draws")
    axes.legend(frameon=False)


def _draw_indices(axes: "Axes", inputs: Mapping[str, SobolIndex]) -> None:
    indices = np.reshape(list(inputs.values()), (-1, 4))
    first, total, first_error, total_error = indices.T
    thickness = 0.38
    upper = np.arange(len(inputs)) - thickness / 2
    lower = upper + thickness
    axes.barh(upper, first, thickness, xerr=first_error, color=_LOWERED, label="alone")
    axes.barh(
        lower, total, thickness, xerr=total_error, color=_RAISED, label="with others"
    )
    label_rows(axes, list(inputs))
    axes.set_xlim(left=0)
    axes.set_xlabel("share of the variance (Sobol index)")
    axes.legend(frameon=False, loc="lower right")


def _draw_bars(axes: "Axes", panel: Panel, now: float, threshold: float | None) -> None:
    ends = [now, *(end for bar in panel.bars for end in (bar.least, bar.greatest))]
    # A far threshold would squeeze the bars to nothing.
    reach = 3 * (max(ends) - min(ends))
    near = threshold is not None and min(ends) - reach <= threshold <= max(ends) + reach
    axes.set_xscale(suitable_scale(ends))
    stretch = axes.xaxis.get_transform().transform
    bars = sorted(
        panel.bars,
        key=lambda b: -float(f"{np.ptp(stretch([b.least, b.greatest])):.9g}"),
    )
    labels, lowered, raised, least, greatest = map(np.array, zip(*bars))
    rows = np.arange(len(bars))
    # Both may lie on the same side, so they do not overlap there.
    same = (lowered - now) * (raised - now) > 0
    thickness, shift = np.where(same, 0.35, 0.7), np.where(same, 0.175, 0)
    axes.barh(
        rows - shift, lowered - now, thickness, now, color=_LOWERED, label="lowered"
    )
    axes.barh(rows + shift, raised - now, thickness, now, color=_RAISED, label="raised")
    axes.hlines(rows, least, greatest, color="0.4", linewidth=1, zorder=0.9)
    axes.axvline(now, color="black", linewidth=1, label=f"now {number_text(now, 4)}")
    threshold_line(axes.axvline, threshold)
    if threshold is not None and not near and axes.get_xscale() == "linear":
        axes.set_xlim(min(ends) - reach / 60, max(ends) + reach / 60)
    label_rows(axes, labels.tolist())
    label_ticks(axes.xaxis)
    axes.use_sticky_edges = False
    axes.set_title(panel.title, loc="left", fontsize=10)
    axes.set_xlabel("probability")
