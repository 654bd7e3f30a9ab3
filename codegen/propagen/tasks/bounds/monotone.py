"""Where gates decide which way a number moves the answer, only its ends need trying."""

import numpy as np

from propagen.inference.parametric.arrays import Ends, Floats
from propagen.inference.parametric.directions import EITHER, directions
from propagen.inference.parametric.posterior import Posterior
from propagen.tasks.bounds.region import SearchRegion


def decisive_part(region: SearchRegion, side: int) -> Ends:
    """A part of the box in which this side reaches its greatest probability.

    On a fault tree without negations, that is one point.
    """
    low, high = region.box.low.copy(), region.box.high.copy()
    signs = _entry_signs(region.posterior)[:, None] * (-1 if side else 1)
    for chosen, positions in region.blocks:
        first, second = chosen[:, 0], chosen[:, 1]
        sign = signs[positions[:, 0]]
        low[first], high[first] = _end_of(region.box.rows(first), sign)
        low[second], high[second] = _end_of(region.box.rows(second), -sign)
    own = region.of_parameters
    low[own], high[own] = _end_of(region.box.rows(own), _parameter_signs(region, signs))
    return Ends(low, high)


def _end_of(box: Ends, signs: Floats) -> Ends:
    """The whole range where the sign is NaN."""
    low = np.where(signs > 0, box.high, box.low)
    return Ends(low, np.where(signs <= 0, box.low, box.high))


def _entry_signs(posterior: Posterior) -> Floats:
    """Which way the event goes as the first of two entries takes from the second.

    It is NaN where the gates do not tell, and 0 for all other entries.
    """
    tables, (target, state, evidence) = posterior.tables, posterior.question
    network = tables.source
    pushes = directions(network, target, state, counts=lambda table: True)
    observed = evidence.keys() & set(posterior.relevant)
    # A finding on an effect lets one cause explain another away.
    is_monotone = not any(network.variables[name].parents for name in observed)
    signs = np.zeros(len(tables.constants))
    for name in posterior.relevant:
        positions, direction = tables.positions(name), pushes.get(
            tables.owner(name), EITHER
        )
        if is_monotone and direction != EITHER and positions.shape[1] == 2:
            signs[positions[:, 0]] = direction
        else:
            signs[positions] = np.nan
    return signs


def _parameter_signs(region: SearchRegion, signs: Floats) -> Floats:
    """NaN unless all of a parameter's entries agree, and every point is a valid one."""
    tables, box = region.tables, region.box.rows(region.of_parameters)
    if region.tables.limiting(region.ranges).any():
        return np.full(box.low.shape, np.nan)
    rates = region.enclosures.over(box).rates
    owners = tables.functions.owners
    helps, harms = (
        tables.by_function(np.where(certainly_not, 0.0, 1.0))[owners] > 0
        for certainly_not in (signs <= 0, signs >= 0)
    )
    rises, falls = rates.high > 0, rates.low < 0
    raising = tables.by_parameter((helps & rises | harms & falls).astype(float))
    lowering = tables.by_parameter((helps & falls | harms & rises).astype(float))
    return np.where(raising * lowering > 0, np.nan, np.sign(raising - lowering))
