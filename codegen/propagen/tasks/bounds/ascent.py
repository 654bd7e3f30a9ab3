"""Values that are attained: climbing from vertex to vertex (Frank and Wolfe's method)."""

import numpy as np

from propagen.inference.parametric.arrays import Floats
from propagen.inference.parametric.posterior import quotient_slopes
from propagen.tasks.bounds.region import SearchRegion

_MAX_STEPS = 60
_SHARES = 0.5 ** np.arange(1, 13)
# In log-odds, so that it is relative for a probability and for its complement.
_NEGLIGIBLE = 1e-13


def climb(region: SearchRegion, point: Floats, side: int) -> tuple[Floats, float]:
    """A point nearby at which this side is no less likely, and its log-odds."""
    height = float(region.log_odds(point, side)[0])
    for _ in range(_MAX_STEPS):
        if height == np.inf:
            break
        vertex = _best_vertex(region, point, side)
        tried, heights = vertex, region.log_odds(vertex, side)
        if not heights[0] >= height and not np.array_equal(vertex, point):
            tried = point + _SHARES * (vertex - point)
            heights = region.log_odds(tried, side)
        best = int(np.argmax(np.where(np.isnan(heights), -np.inf, heights)))
        if not heights[best] > height + _NEGLIGIBLE:
            break
        point, height = tried[:, [best]], float(heights[best])
    return point, height


def is_highest(region: SearchRegion, point: Floats, side: int, margin: float) -> bool:
    """Whether no point is higher by the margin, where only one table moves.

    Both sides are then linear, so one vertex decides (Dinkelbach's test).
    """
    vertex = _best_vertex(region, point, side, margin)
    height, rival = region.log_odds(np.hstack([point, vertex]), side)
    return bool(height == np.inf or not rival > height + margin / 2)


def _best_vertex(
    region: SearchRegion, point: Floats, side: int, margin: float = 0.0
) -> Floats:
    entries = region.entries(point)
    sides, derivatives = region.posterior.propagation.derivatives(entries)
    sides[side] *= 1 + margin
    slopes = quotient_slopes(derivatives, sides)
    gradient = region.gradient(-slopes if side else slopes, point, entries)
    vertex = region.vertices(region.box, gradient, point)
    if np.isnan(region.entries(vertex).scaled).any():
        own = region.of_parameters
        vertex[own] = _within_limits(region, point[own], gradient[own])
    return vertex


def _within_limits(region: SearchRegion, point: Floats, gradient: Floats) -> Floats:
    """The best values of the parameters that leave no entry's tangent negative."""
    from scipy.optimize import linprog

    low, high = region.box.rows(region.of_parameters)
    widths = (high - low)[:, 0]
    values, slopes = region.tables.tangents(point)
    at_low = values + slopes @ (low - point)[:, 0]
    slopes = slopes * widths
    sizes = np.maximum(abs(slopes).max(axis=1), np.finfo(float).tiny)
    gains = gradient[:, 0] * widths
    costs = -gains / (abs(gains).max() or 1)
    limiting = at_low + np.minimum(slopes, 0).sum(axis=1) < 0
    scaled = slopes[limiting] / sizes[limiting, None]
    result = linprog(costs, -scaled, at_low[limiting] / sizes[limiting], bounds=(0, 1))
    if result.x is None:
        return point
    return np.clip(low + (result.x * widths)[:, None], low, high)
