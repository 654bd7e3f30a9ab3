"""The best expected utility against one parameter, with a colour for each policy."""

import io
from collections.abc import Mapping, Sequence

from propagen.network.model import Network
from propagen.pictures.figures import WIDE, drawing, label_ticks, marked, wrapped
from propagen.tasks.decide.curves import curves
from propagen.tasks.decide.deciding import BestPolicy
from propagen.tasks.decide.policy import Rule
from propagen.text.findings import findings_text
from propagen.text.names import printable
from propagen.text.numbers import distinct_texts

_MOST_LABELS = 10


def thresholds(network: Network, best: BestPolicy, over: str, kind: str) -> bytes:
    pieces = best.pieces or []
    ends = sorted({float(end) for piece in pieces for end in (piece.low, piece.high)})
    texts = dict(zip(ends, distinct_texts(ends)))
    # A threshold that lies this near 0 would not show on a linear axis.
    is_logarithmic = ends[0] >= 0 and ends[-1] > WIDE**2 * ends[1]
    title = "The best policy"
    if best.evidence:
        title += f" given {findings_text(best.evidence)}"
    file, size = io.BytesIO(), (8, 4.5 + 0.4 * min(len(pieces), _MOST_LABELS))
    with drawing(file, kind, title, size, [1]) as (axes,):
        for piece, points in zip(pieces, curves(network, best, over, is_logarithmic)):
            low, high = float(piece.low), float(piece.high)
            label = f"{texts[low]} to {texts[high]}: {_policy_text(piece.policy)}"
            (line,) = axes.plot(*points, label=wrapped(label, 100))
            axes.axvspan(low or points[0][0], high, color=line.get_color(), alpha=0.1)
        axes.set_xscale("log" if is_logarithmic else "linear")
        axes.margins(x=0)
        label_ticks(axes.xaxis)
        label_ticks(axes.yaxis)
        axes.set(xlabel=printable(over), ylabel="expected utility")
        lines = axes.get_lines()[:_MOST_LABELS]
        more = (
            f"The first {len(lines)} of {len(pieces)}" if pieces[len(lines) :] else None
        )
        axes.figure.legend(
            handles=lines,
            title=more,
            loc="outside lower left",
            frameon=False,
            fontsize=9,
        )
    return marked(file.getvalue(), kind)


def _policy_text(policy: Mapping[str, Sequence[Rule]]) -> str:
    return "; ".join(
        rule.text(decision) for decision, rules in policy.items() for rule in rules
    )
