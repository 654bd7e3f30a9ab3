"""A bound on the log-odds over a box, whose error shrinks as the square of its width.

In logarithms a product is linear, and a sum is a weighted mean of its terms plus a
remainder, which is small while the terms move together. So the log-odds are a linear
function of the entries' logarithms and of the remainders. A pass toward the root bounds
the remainders, and a pass back finds the coefficients.
"""

from typing import NamedTuple

import numpy as np

from propagen.inference.engine import FLOATS, Factor, RouteStep
from propagen.inference.parametric.arrays import Flags, Floats, Indices, sums_by
from propagen.inference.parametric.layout import Leaf, RouteLayout
from propagen.inference.parametric.tables import ONE
from propagen.tasks.bounds.entry_forms import EntryForms

# With more parameters than this, a remainder's bound ignores which entries share them.
MAX_SHARED_PARAMETERS = 12
# The entries of a larger table get no sources of error of their own.
_MAX_NEW_SOURCES = 128


class LogForm(NamedTuple):
    """The logarithms of a table's entries, by entry and box.

    They lie within `radii` of `centres` plus the slopes times numbers in [-1, 1], but
    for a shift that is common to all, and that therefore cancels in the odds. `shared`
    slopes belong to the parameters, and `own` ones to sources of error below this table.
    """

    centres: Floats
    radii: Floats
    shared: Floats
    own: Floats
    vanishes: Flags


class Mean(NamedTuple):
    """A sum: the weight of each term, and half of the greatest remainder."""

    weights: Floats
    error: Floats


class Relaxation:
    def __init__(self, layout: RouteLayout, sources: int) -> None:
        """Each table keeps track of so many `sources` of error."""
        route = layout.route
        self._steps, self._goal, self._sources = route.steps, route.goal, sources
        self._leaves = dict(zip(route.leaves, layout.leaves))
        self._leaves[route.unit] = Leaf((), np.array(ONE))
        self._terms = {
            step: _term_indices(layout, step, sides)
            for step, sides in route.steps.items()
            if sides
        }

    def upper(
        self, entries: EntryForms, side: int, shared: bool
    ) -> tuple[Floats, Floats]:
        """The bound for each box, and its linear part in the parameters."""
        root, means = self._forward(entries, shared)
        bound = root.centres[side] - root.centres[1 - side]
        powers = np.zeros_like(entries.centres)
        seed = np.full_like(root.centres, -1)
        seed[side] = 1
        pending = {self._goal: seed}
        for step, sides in reversed(self._steps.items()):
            power = pending.pop(step)
            if not sides:
                powers[self._leaves[step].positions.ravel()] = power
                continue
            bound += (abs(power) * means[step].error).sum(axis=0)
            terms = (power[:, None] * means[step].weights).reshape(-1, power.shape[-1])
            for operand, chosen in zip(sides, self._terms[step]):
                pending[operand] = sums_by(chosen.ravel(), terms, chosen.max() + 1)
        gain, slopes = entries.greatest_gain(powers)
        bound += gain
        return (
            np.where(root.vanishes[1 - side] | np.isnan(bound), np.inf, bound),
            slopes,
        )

    def _forward(
        self, entries: EntryForms, shared: bool
    ) -> tuple[LogForm, dict[RouteStep, Mean]]:
        nothing = np.zeros((*entries.centres.shape, 0))
        radii = entries.errors if shared else entries.radii()
        slopes = entries.parameter_slopes() if shared else nothing
        table = LogForm(entries.centres, radii, slopes, nothing, entries.vanishes)
        forms: dict[RouteStep, LogForm] = {}
        means = {}
        for step, sides in self._steps.items():
            if sides:
                left, right = map(_taken, map(forms.pop, sides), self._terms[step])
                form, means[step] = _summed(_product(left, right))
            else:
                leaf = self._leaves[step]
                form = _taken(table, leaf.positions.ravel())
                small = leaf.positions.size <= self._sources
                if leaf.has_rows and small and form.radii.any():
                    form = _with_row_sums(form, leaf.positions.shape[-1])
            forms[step] = _reduced(form, self._sources)
        return forms[self._goal], means


def _term_indices(
    layout: RouteLayout, step: RouteStep, sides: tuple[RouteStep, ...]
) -> list[Indices]:
    """For each side, which of its entries goes into each term of each sum."""
    summed = {axis for side in sides for axis in side.kept}.difference(step.kept)
    joint, sizes = (*step.kept, *sorted(summed)), layout.sizes
    found = []
    for side in sides:
        numbers = np.arange(layout.size(side.kept))
        table = Factor(side.kept, numbers.reshape([sizes[axis] for axis in side.kept]))
        spread = np.broadcast_to(FLOATS.floats(table, joint), [sizes[a] for a in joint])
        found.append(spread.reshape(layout.size(step.kept), -1).astype(np.intp))
    return found


def _taken(form: LogForm, chosen: Indices) -> LogForm:
    centres, radii, shared, own, vanishes = form
    return LogForm(
        centres[chosen], radii[chosen], shared[chosen], own[chosen], vanishes[chosen]
    )


def _product(left: LogForm, right: LogForm) -> LogForm:
    return LogForm(
        left.centres + right.centres,
        left.radii + right.radii,
        left.shared + right.shared,
        np.concatenate([left.own, right.own], axis=-1),
        left.vanishes | right.vanishes,
    )


def _summed(terms: LogForm) -> tuple[LogForm, Mean]:
    """Over the second axis. A term that may vanish has weight only if all may."""
    possible = terms.centres > -np.inf
    if possible.shape[1] == 1:
        only = LogForm._make(part[:, 0] for part in terms)
        return only, Mean(possible.astype(float), np.zeros_like(only.radii))
    solid = possible & ~terms.vanishes
    has_solid = np.asarray(solid.any(axis=1))
    weighed = np.where(has_solid[:, None], solid, possible)
    centres = np.logaddexp.reduce(np.where(weighed, terms.centres, -np.inf), axis=1)
    log_shares = np.where(possible, terms.centres - centres[:, None], -np.inf)
    weights = np.where(weighed, np.exp(log_shares), 0.0)
    radii = (weights * terms.radii).sum(axis=1)
    shared, own = (
        np.einsum("etb,etbs->ebs", weights, slopes)
        for slopes in (terms.shared, terms.own)
    )
    # How far each term may move against the weighted mean.
    moves = (1 - 2 * weights) * terms.radii + radii[:, None]
    moves += abs(terms.shared - shared[:, None]).sum(axis=-1)
    moves += abs(terms.own - own[:, None]).sum(axis=-1)
    unweighed = np.where(weighed, 0.0, np.exp(log_shares + moves)).sum(axis=1)
    error = np.log1p(_excess(weights, np.where(weighed, moves, 0.0)) + unweighed) / 2
    vanishes = ~has_solid & (centres > -np.inf)
    total = LogForm(centres + error, radii + error, shared, own, vanishes)
    return total, Mean(weights, error)


def _excess(weights: Floats, moves: Floats) -> Floats:
    """A bound on the mean of exp(d) - 1, where the mean of d is 0 and |d| <= moves.

    exp lies under its chord, and any multiple of d may be taken from that.
    """
    rises = np.sinh(moves)
    total = (weights * moves).sum(axis=1, keepdims=True)
    slope = (weights * rises).sum(axis=1, keepdims=True) / np.where(total > 0, total, 1)
    tilts = [(weights * abs(rises - s * moves)).sum(axis=1) for s in (1, slope)]
    return np.asarray((weights * (np.cosh(moves) - 1)).sum(axis=1) + np.minimum(*tilts))


def _with_row_sums(form: LogForm, width: int) -> LogForm:
    """A table of numbers, in which each row's largest entry makes up for the others."""
    count, boxes = form.radii.shape
    masses, radii = (
        a.reshape(-1, width, boxes) for a in (np.exp(form.centres), form.radii)
    )
    lacking = 1 - masses.sum(axis=1)
    curved = (masses * (np.expm1(radii) - radii)).sum(axis=1)
    # The sum of mass * deviation over a row is no further from 0 than this.
    slack = np.maximum(abs(lacking), abs(lacking - curved))[:, None]
    largest = np.arange(width)[:, None] == masses.argmax(axis=1)[:, None]
    vanishes = form.vanishes.reshape(masses.shape).any(axis=1, keepdims=True)
    shares = np.where(largest & ~vanishes & (radii > 0), 1 / masses, 0.0)
    own = (form.radii[..., None] * np.eye(count)[:, None]).reshape(*masses.shape, count)
    own -= shares[..., None] * (masses[..., None] * own).sum(axis=1, keepdims=True)
    return form._replace(
        own=own.reshape(count, boxes, count),
        radii=(shares * slack).reshape(count, boxes),
    )


def _reduced(form: LogForm, sources: int) -> LogForm:
    """Radii become sources of error, and the least of all sources become radii."""
    possible = form.centres > -np.inf
    own, radii = form.own, np.where(possible, form.radii, 0.0)
    count = len(radii)
    if count <= max(sources, _MAX_NEW_SOURCES) and radii.any():
        own = np.concatenate([own, radii[..., None] * np.eye(count)[:, None]], axis=-1)
        radii = np.zeros_like(radii)
    if own.shape[-1] > sources:
        # Any part of a source that is common to all entries may be dropped.
        own = np.where(possible[..., None], own, 0.0)
        common = own.sum(axis=0) / np.maximum(possible.sum(axis=0), 1)[:, None]
        centred = np.where(possible[..., None], own - common, 0.0)
        own = np.where(abs(centred).sum(axis=0) < abs(own).sum(axis=0), centred, own)
        order = np.argsort(-abs(own).sum(axis=0), axis=-1, kind="stable")
        own = np.take_along_axis(own, order[None], axis=-1)
        own, radii = own[..., :sources], radii + abs(own[..., sources:]).sum(axis=-1)
    return form._replace(own=own, radii=radii)
