"""Where the runs start, and which of them wins."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

import numpy as np
from scipy.special import expit, logit

from propagen.cases.source import coded
from propagen.inference.parametric.arrays import Floats, Indices
from propagen.network.gates import GateVariable
from propagen.network.model import Network
from propagen.network.parts import Variable
from propagen.planner.findings import table_shape
from propagen.tasks.fit.surface import Site, Surface

# Of a range. Rates, and many parameters in one row, are valid only near its low end.
_SHARES = (0.5, 0.9, *(0.25**k for k in range(1, 21)))
# Of a restart, in the log-odds of each parameter's place in its range.
_SPREAD = 2.0
_MOST_DRAWS = 20


def trial_points(
    surface: Surface, own: Floats, random: np.random.Generator
) -> Iterator[list[Floats]]:
    """Lists of points to start from, each further from the network's own values.

    `own` is NaN for a parameter that has no value.
    """
    low, width = surface.low, surface.high - surface.low
    ladder = [low + share * width for share in _SHARES]
    lacking = np.isnan(own)
    yield [np.where(lacking, rung, own) for rung in ladder] if lacking.any() else [own]
    # A value on an end of its range may rule out cases that others allow.
    lacking |= (own <= low) | (own >= surface.high)
    yield [np.where(lacking, rung, own) for rung in ladder]
    yield ladder + list(low + width * random.random((_MOST_DRAWS, len(own))))


def restart(surface: Surface, first: Site, random: np.random.Generator) -> Site:
    """A random valid site, with about the magnitudes of the first."""
    low, width = surface.low, surface.high - surface.low
    shares = (first.coordinates - low) / width
    centre = logit(np.where((shares > 0) & (shares < 1), shares, 0.5))
    for draw in range(_MOST_DRAWS):
        moved = centre + random.normal(size=len(low)) * _SPREAD * 0.8**draw
        if (site := surface.at(low + width * expit(moved))).is_valid:
            return site
    return first


def winner(
    heights: Sequence[float], ends: Sequence[Floats], own: Floats, tolerance: float
) -> int:
    """The highest run, and among equals the one that ends nearest to `own`."""
    best = np.flatnonzero(np.array(heights) >= max(heights) - tolerance)
    points = np.array(ends)[best]
    # Each number is measured against its own magnitude, so that rates count too.
    scales = np.maximum(abs(points).max(axis=0), abs(own))
    distances = np.linalg.norm((points - own) / np.where(scales, scales, 1), axis=1)
    return int(best[np.argmax(distances <= 1.001 * distances.min())])


def is_symmetric(network: Network, hidden: Collection[str]) -> bool:
    """Whether two of these variables, or two states of one, look alike to the cases.

    Expectation maximization would then never tell them apart.
    """
    children = defaultdict(list)
    for variable in network.variables.values():
        for parent in set(variable.parents).intersection(hidden):
            children[parent].append(variable)
    roles = {
        (network.variables[name].parents, network.variables[name].rows)
        + tuple(child.name for child in own)
        for name, own in children.items()
    }
    if len(roles) < len(children):
        return True
    for name, own in children.items():
        effects = np.hstack([_by_state(child, name) for child in own])
        if len(np.unique(effects, axis=0)) < len(effects):
            return True
    return False


def _by_state(child: Variable, parent: str) -> Indices:
    """For each state of the parent, a code for each row that it gives the child."""
    if isinstance(child, GateVariable):
        rows, shape, axis = child.effects()[parent], [-1], 0
    else:
        rows, shape = child.rows, list(table_shape(child)[:-1])
        axis = child.parents.index(parent)
    codes = np.moveaxis(coded(rows).codes.reshape(shape), axis, 0)
    return codes.reshape(len(codes), -1)
