"""The best expected utility at points across each piece, for a plot."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from propagen.evidence.findings import checked_evidence
from propagen.network.model import Network
from propagen.tasks.decide.deciding import BestPolicy, planned
from propagen.tasks.decide.decimals import as_float, solve_at
from propagen.tasks.decide.pieces import with_free_parameter

_POINTS = 120
# At an end itself, the findings may be impossible or a formula may have no value.
_MARGIN = 1e-9


def curves(
    network: Network, best: BestPolicy, over: str, is_logarithmic: bool
) -> Iterator[tuple[list[float], list[float]]]:
    """On a logarithmic scale, a piece that starts at 0 starts at 1% of its end."""
    evidence = checked_evidence(network, best.evidence)
    diagram, plan = planned(with_free_parameter(network, over), evidence)
    pieces, values = best.pieces or [], best.values or {}
    spaced = np.geomspace if is_logarithmic else np.linspace
    for piece in pieces:
        low, high = float(piece.low), float(piece.high)
        if is_logarithmic and not low:
            low = high / 100
        count = 3 + _POINTS // len(pieces)
        xs = spaced(low, high, count)
        xs[[0, -1]] += _MARGIN * (xs[[1, -2]] - xs[[0, -1]])
        points = ({**values, over: Fraction(x)} for x in xs)
        totals = (solve_at(diagram, plan, point).total for point in points)
        yield xs.tolist(), list(map(as_float, totals))
