"""The log-likelihood as a smooth function of the parameters that are estimated."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag

from propagen.inference.parametric.arrays import Floats, Indices
from propagen.inference.parametric.tables import EntryList
from propagen.inference.values import ExactValues
from propagen.tasks.fit.likelihood import Evaluation, LogLikelihood, plain
from propagen.tasks.fit.rows import FittedRows

# An entry of a table that fewer cases use is as good as 0, and is no coordinate.
_FEWEST_CASES = 1e-3


class Site(NamedTuple):
    """A point of the surface. Its `forms` are the distinct entries that can move."""

    coordinates: Floats
    entries: Floats
    evaluation: Evaluation
    # The log-likelihood and the prior. Minus infinity where an entry is negative.
    height: float
    forms: Floats
    # The derivative of each form in each coordinate.
    tangents: Floats
    # That of the height in each form.
    slopes: Floats

    @property
    def is_valid(self) -> bool:
        return self.height > -np.inf

    @property
    def gradient(self) -> Floats:
        return self.slopes @ self.tangents

    @property
    def pull(self) -> Floats:
        """The gradient as it would be if none of its terms cancelled."""
        return self.slopes @ abs(self.tangents)


class Surface:
    """Its coordinates are the free parameters, and then any entries of fitted rows."""

    def __init__(
        self,
        tables: EntryList,
        likelihood: LogLikelihood,
        rows: FittedRows,
        held: ExactValues,
    ) -> None:
        self.likelihood, self.rows, self._tables = likelihood, rows, tables
        names, box = tables.parameters.names, tables.parameters.box(held)
        self._held = box.low[:, 0]
        self.free = np.flatnonzero([name not in held for name in names])
        self.low, self.high = box.low[self.free, 0], box.high[self.free, 0]
        # The fitted rows' entries, as they stand.
        self.numbers = rows.own
        # Positions in `numbers`. The largest entry of each row takes up the changes.
        self._moving = self._taking = np.zeros(0, np.intp)

    def coordinates(self, values: ExactValues) -> Floats:
        """NaN for a parameter that has no value."""
        parameters = self._tables.parameters
        known = [name in values for name in parameters.names]
        every = parameters.coordinates(
            dict.fromkeys(parameters.names, Fraction(0)) | dict(values)
        )
        return np.where(known, every, np.nan)[self.free]

    def values(self, coordinates: Floats) -> dict[str, float]:
        every = list(self._tables.parameters.values(self._point(coordinates)).items())
        return {every[at][0]: float(every[at][1]) for at in self.free}

    def release_rows(self, site: Site) -> Site:
        """Makes coordinates of the fitted entries too, and finds the site in them."""
        rows, numbers = self.rows, site.entries[self.rows.places]
        by_size = np.lexsort((-numbers, rows.row_of))
        largest: Indices = by_size[np.searchsorted(rows.row_of, rows.row_of)]
        is_used = rows.counts(site.entries, site.evaluation) > _FEWEST_CASES
        self._moving = np.flatnonzero(is_used & (largest != np.arange(len(largest))))
        self.numbers, self._taking = numbers, largest[self._moving]
        self.low = np.append(self.low, np.zeros(len(self._moving)))
        self.high = np.append(self.high, np.ones(len(self._moving)))
        return self.at(np.append(site.coordinates, numbers[self._moving]))

    def at(self, coordinates: Floats) -> Site:
        tables, rows = self._tables, self.rows
        coordinates = np.clip(coordinates, self.low, self.high)
        point = self._point(coordinates)[:, None]
        entries = plain(tables.entries(point))
        forms, tangents = tables.tangents(point)
        entries[rows.places] = numbers = self._numbers(coordinates[len(self.free) :])
        evaluation = Evaluation(-np.inf, np.zeros(len(entries)))
        height = -np.inf
        if np.all(entries >= 0):
            evaluation = self.likelihood.at(entries)
            height = evaluation.log_likelihood + rows.log_prior(entries)
        slopes = tables.by_function(evaluation.slopes)
        tangents = np.nan_to_num(tangents[:, self.free], posinf=1e100, neginf=-1e100)
        if len(self._moving):
            of_prior = rows.imagined / np.where(numbers > 0, numbers, 1)
            slopes = np.append(slopes, evaluation.slopes[rows.places] + of_prior)
            forms = np.append(forms, numbers)
            tangents = block_diag(tangents, self._row_tangents())
        forms = np.nan_to_num(forms)
        return Site(coordinates, entries, evaluation, height, forms, tangents, slopes)

    def is_as_high(self, site: Site, other: Site) -> bool:
        return site.height >= other.height - self.likelihood.resolution(other.height)

    def units(self, site: Site) -> Floats:
        """For each coordinate, the standard error that complete cases would give.

        In these units a rate of 1e-9 is as easy to fit as a probability of 0.5. Near a
        bound, where that error shrinks to nothing, the unit is one case's worth.
        """
        with np.errstate(divide="ignore", over="ignore"):
            weights = site.slopes / np.where(site.forms > 0, site.forms, np.inf)
            information = np.nan_to_num(weights) @ site.tangents**2
            errors = np.where(information > 0, information**-0.5, 0)
            units = np.maximum(errors, 1 / site.pull)
        return np.asarray(np.minimum(units, self.high - self.low))

    def prior_information(self, site: Site) -> Floats:
        """The part of the curvature that the imagined cases give."""
        if not len(self._moving):
            return np.zeros((len(self.low), len(self.low)))
        count = len(self.numbers)
        numbers, tangents = site.forms[-count:], site.tangents[-count:]
        weights = self.rows.imagined / np.where(numbers > 0, numbers, 1)
        return np.asarray(
            tangents.T * (weights / np.maximum(numbers, 1e-300)) @ tangents
        )

    def _point(self, coordinates: Floats) -> Floats:
        """All parameters, the held ones included."""
        every = self._held.copy()
        every[self.free] = coordinates[: len(self.free)]
        return every

    def _numbers(self, moved: Floats) -> Floats:
        numbers: Floats = self.numbers.copy()
        np.add.at(numbers, self._taking, numbers[self._moving] - moved)
        numbers[self._moving] = moved
        return numbers

    def _row_tangents(self) -> Floats:
        columns = np.arange(len(self._moving))
        tangents = np.zeros((len(self.numbers), len(columns)))
        tangents[self._moving, columns] = 1
        tangents[self._taking, columns] = -1
        return tangents
