"""The tornado chart, and the curve of a probability against a parameter."""

import contextlib
import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from propagen.analysis.image_marks import marked_svg
from propagen.analysis.posterior import Posterior, Values
from propagen.analysis.printable import printable
from propagen.backends.options import MARKER
from propagen.errors import InputError, Place
from propagen.notes import note

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_BARS = 60
_CURVE_POINTS = 201
_LOWERED, _RAISED = "#1f5fa8", "#e08a2e"
# Names are text, whatever a user's matplotlibrc says, and equal charts are equal files.
_STYLE = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "propagen"}


def plot_kind(path: Path) -> str:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in ("svg", "png"):
        raise InputError("a plot's name must end in .svg or .png", Place(str(path)))
    return kind


def swing(entry: Any, step: float) -> float:
    """How far the probability moves when an entry moves by `step`, within [0, 1]."""
    step = min(max(step, -entry.value), 1 - entry.value)
    evidence = 1 + entry.bend * step
    return float(entry.derivative * step / evidence) if evidence > 1e-12 else 0.0


def tornado(
    title: str,
    probability: float,
    entries: Sequence[tuple[str, Any]],
    spread: float,
    kind: str,
) -> bytes:
    """A pair of bars for each labelled response, the widest on top."""
    bars = [(label, swing(e, -spread), swing(e, spread)) for label, e in entries]
    bars = sorted(bars[:MAX_BARS], key=lambda bar: -abs(bar[1] - bar[2]))
    if not bars:
        raise InputError("no entry moves this probability, so there is nothing to plot")
    labels, lowered, raised = zip(*bars)
    texts = [_wrapped(label, 72) for label in labels]
    lines = max(text.count("\n") for text in texts)
    file = io.BytesIO()
    with _drawing(file, kind, (11, 1.8 + len(bars) * (0.3 + 0.12 * lines))) as axes:
        rows = range(len(bars))
        for moves, colour, verb in (
            (lowered, _LOWERED, "lowered"),
            (raised, _RAISED, "raised"),
        ):
            label = f"entry {verb} by up to {spread:g}"
            axes.barh(rows, moves, 0.7, probability, color=colour, label=label)
        axes.axvline(probability, color="black", linewidth=1)
        axes.set_yticks(rows, texts, fontsize=9)
        axes.set_ylim(len(bars) - 0.4, -0.6)
        axes.use_sticky_edges = False
        axes.set_xlabel(f"probability, now {probability:.4g}")
        axes.grid(axis="y", visible=False)
        axes.figure.suptitle(_wrapped(title, 90))
        axes.figure.legend(loc="outside lower right", ncols=2, frameon=False)
    return _marked(file.getvalue(), kind)


def curve(
    title: str, posterior: Posterior, values: Values, name: str, kind: str
) -> bytes:
    """Over one parameter's range, with gaps where the probability is not defined."""
    low, high = map(float, posterior.network.parameters[name].range)
    steps = _CURVE_POINTS - 1
    xs = [(low * (steps - at) + high * at) / steps for at in range(_CURVE_POINTS)]
    ys = [posterior.if_defined({**values, name: x}) for x in xs]
    file = io.BytesIO()
    with _drawing(file, kind, (7, 4.5)) as axes:
        axes.plot(xs, [float("nan") if y is None else y for y in ys], color=_LOWERED)
        if name in values:
            x, y = float(values[name]), posterior(values)
            axes.plot(x, y, "o", color=_RAISED, label=f"now {y:.4g}, at {x:.4g}")
            axes.legend(frameon=False)
        axes.set_xlabel(printable(name))
        axes.set_ylabel("probability")
        axes.set_title(_wrapped(title, 64))
    return _marked(file.getvalue(), kind)


@contextlib.contextmanager
def _drawing(
    file: io.BytesIO, kind: str, size: tuple[float, float]
) -> Iterator["Axes"]:
    from matplotlib import style
    from matplotlib.figure import Figure

    styles: Any = ["default", _STYLE]
    with style.context(styles), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure = Figure(size, dpi=120, layout="constrained")
        axes = figure.add_subplot()
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_axisbelow(True)
        axes.grid(color="0.9")
        axes.ticklabel_format(useOffset=False)
        yield axes
        metadata = {"Software": MARKER} if kind == "png" else {"Date": None}
        figure.savefig(file, format=kind, metadata=metadata)
    if kind == "png" and any("Glyph" in str(warning.message) for warning in caught):
        note("the plot's font lacks some characters; an .svg file keeps them as text")


def _marked(image: bytes, kind: str) -> bytes:
    """Matplotlib has already put the marker in a PNG's metadata."""
    return marked_svg(image) if kind == "svg" else image


def _wrapped(text: str, width: int) -> str:
    return textwrap.fill(printable(text), width, max_lines=3, placeholder=" ...")
