"""What all charts share: the figure, its axes, and its file."""

import contextlib
import io
import textwrap
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from propagen.inference.parametric.arrays import Floats
from propagen.notes import note
from propagen.pictures.image_marks import marked_svg
from propagen.saving.marker import MARKER
from propagen.text.names import printable
from propagen.text.numbers import number_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

# An axis is logarithmic where its values differ by more than this factor.
WIDE = 20
_THRESHOLD = "#b3202c"
# Names are text, whatever a user's matplotlibrc says, and equal charts are equal files.
_STYLE = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "propagen"}


def label_rows(axes: "Axes", labels: Sequence[str]) -> None:
    axes.set_yticks(
        range(len(labels)), [wrapped(text, 72) for text in labels], fontsize=9
    )
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.grid(axis="y", visible=False)


def threshold_line(draw: Callable[..., object], threshold: float | None) -> list[float]:
    if threshold is None:
        return []
    label = f"threshold {number_text(threshold)}"
    draw(threshold, color=_THRESHOLD, linestyle="--", linewidth=1.2, label=label)
    return [threshold]


def suitable_scale(values: Sequence[float] | Floats) -> str:
    if np.isnan(values).all():
        return "linear"
    low, high = np.nanmin(values), np.nanmax(values)
    if low > 0 and high > WIDE * low:
        return "log"
    if low > 1 / 2 and high < 1 and 1 - low > WIDE * (1 - high):
        return "logit"
    return "linear"


def label_ticks(axis: "Axis") -> None:
    """Each tick with its whole number, and with no factor or offset at the axis's end."""
    from matplotlib import ticker

    def text(value: float, position: int) -> str:
        if 0.9999 < value < 1:
            return f"1 - {1 - value:.3g}"
        return f"{value:.10g}"

    if axis.get_scale() == "linear":
        axis.set_major_locator(ticker.MaxNLocator(6, steps=[1, 2, 5, 10]))
    elif axis.get_scale() == "log":
        low, high = axis.get_view_interval()
        if high < 1000 * low:
            axis.set_major_locator(ticker.LogLocator(subs=[1, 2, 5]))
    axis.set_major_formatter(ticker.FuncFormatter(text))
    axis.set_minor_formatter(ticker.NullFormatter())


@contextlib.contextmanager
def drawing(
    file: io.BytesIO,
    kind: str,
    title: str,
    size: tuple[float, float],
    heights: Sequence[float],
) -> Iterator[list["Axes"]]:
    from matplotlib import style
    from matplotlib.figure import Figure

    styles: Any = ["default", _STYLE]
    with style.context(styles), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure = Figure(size, dpi=120, layout="constrained")
        grid = figure.add_gridspec(len(heights), height_ratios=heights)
        all_axes = [figure.add_subplot(grid[at]) for at in range(len(heights))]
        for axes in all_axes:
            axes.spines[["top", "right"]].set_visible(False)
            axes.set_axisbelow(True)
            axes.grid(color="0.9")
        figure.suptitle(wrapped(title, int(9 * size[0])))
        yield all_axes
        metadata = {"Software": MARKER} if kind == "png" else {"Date": None}
        figure.savefig(file, format=kind, metadata=metadata)
    if kind == "png" and any("Glyph" in str(warning.message) for warning in caught):
        note("the plot's font lacks some characters; an .svg file keeps them as text")


def marked(image: bytes, kind: str) -> bytes:
    """Matplotlib has already put the marker in a PNG's metadata."""
    return marked_svg(image) if kind == "svg" else image


def wrapped(text: str, width: int) -> str:
    return textwrap.fill(printable(text), width, max_lines=3, placeholder=" ...")
