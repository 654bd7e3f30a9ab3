"""The nearest point of a box that meets some linear inequalities."""

import numpy as np

from propagen.inference.parametric.arrays import Ends, Floats

_MAX_GUESSES = 20


def least_step(slopes: Floats, gains: Floats, box: Ends) -> Floats | None:
    """The shortest step within the box for which `slopes @ step >= gains`, if any."""
    # Guessing which coordinates end at an edge is quick however many do, and mostly works.
    step, free = np.zeros(slopes.shape[1]), np.full(slopes.shape[1], True)
    for _ in range(_MAX_GUESSES):
        prices = _needed_prices(slopes[:, free], gains - slopes[:, ~free] @ step[~free])
        if prices is None:
            break
        wanted = prices @ slopes
        clipped = np.clip(wanted, *box)
        if np.array_equal(clipped == wanted, free) and np.all((clipped == step) | free):
            return clipped
        step, free = clipped, clipped == wanted
    edges = np.eye(len(step))
    rows = np.vstack([slopes, edges, -edges])
    prices = _needed_prices(rows, np.hstack([gains, box.low, -box.high]))
    return None if prices is None else np.clip(prices @ rows, *box)


def _needed_prices(rows: Floats, gains: Floats) -> Floats | None:
    """Like `_prices`, but it takes up an inequality only once that has been broken."""
    prices, kept = np.zeros(len(gains)), np.full(len(gains), False)
    while (broken := (rows @ (prices @ rows) < gains) & ~kept).any():
        kept |= broken
        found = _prices(rows[kept], gains[kept])
        if found is None:
            return None
        prices[kept] = found
    return prices


def _prices(rows: Floats, gains: Floats) -> Floats | None:
    """The shortest step is their combination of the rows (Lawson and Hanson's LDP)."""
    from scipy.optimize import nnls

    lengths = np.linalg.norm(rows, axis=1)
    if np.any((lengths == 0) & (gains > 0)):
        return None
    lengths[lengths == 0] = 1
    distances = gains / lengths
    unit = distances.max(initial=0)
    if not unit:
        return np.zeros(len(gains))
    columns = np.vstack([rows.T / lengths, distances / unit])
    target = np.append(np.zeros(rows.shape[1]), 1)
    weights, residual = nnls(columns, target, maxiter=30 * len(gains))
    if residual < 1e-10:
        return None
    return np.asarray(weights * unit / (residual**2 * lengths))
