"""The logarithm of each table entry over a box, as a linear function with an error."""

import numpy as np

from propagen.inference.parametric.arrays import Floats, Interval, sums_by
from propagen.tasks.bounds import rows
from propagen.tasks.bounds.region import Region


class EntryForms:
    """Over each box, log(entry) is within `errors` of `centres` plus a linear part.

    The linear part of an entry with parameters is in its symbols, each scaled to
    [-1, 1]. An entry that `vanishes` somewhere in the box is bounded only from above.
    """

    def __init__(self, region: Region, boxes: Interval) -> None:
        self._region, self._boxes = region, boxes
        tables, polynomials = region.tables, region.tables.polynomials
        self._symbols = tables.parameters.symbol_intervals(
            boxes.rows(region.of_parameters)
        )
        (low, high), partials = polynomials.enclosures(self._symbols)
        noise = polynomials.noise(self._symbols.magnitude)
        # No point of such a box is a valid network.
        self.empty = (high < -noise).any(axis=0)
        values = Interval(
            np.fmin(np.fmax(low - noise, 0), 1), np.fmax(np.fmin(high + noise, 1), 0)
        )
        self.ends = Interval(
            *(region.moved(tables.filled(v), end) for v, end in zip(values, boxes))
        )
        self.vanishes = (self.ends.low == 0) & (self.ends.high > 0)
        logs = _log_interval(self.ends)
        self.centres = logs.middle
        self.errors = np.nan_to_num(logs.radius)
        self._moves = partials.magnitude * self._symbols.radius[polynomials.symbols]
        self._linearise(values, partials, noise)

    def symbol_slopes(self) -> Floats:
        """The linear parts, by entry, box and symbol."""
        tables, polynomials = self._region.tables, self._region.tables.polynomials
        boxes, count = self.centres.shape[1], tables.parameters.symbol_count
        of_polynomials = np.zeros((len(polynomials), boxes, count))
        of_polynomials[polynomials.owners, :, polynomials.symbols] = self._slopes
        slopes = np.zeros((len(self.centres), boxes, count))
        slopes[tables.parametric] = of_polynomials[tables.polynomial_numbers]
        return slopes

    def radii(self) -> Floats:
        """How far each logarithm may be from its centre, its linear part included."""
        tables = self._region.tables
        radii = self.errors.copy()
        radii[tables.parametric] += self._reach(self._slopes)[tables.polynomial_numbers]
        return radii

    def greatest_gain(self, powers: Floats) -> tuple[Floats, Floats]:
        """A bound on the sum of power * (log(entry) - centre), and its linear part.

        That part is in the parameters' coordinates, each scaled to [-1, 1].
        """
        region, tables = self._region, self._region.tables
        polynomials, parameters = tables.polynomials, tables.parameters
        shared = tables.by_polynomial(powers)
        terms = shared[polynomials.owners] * self._slopes
        of_symbols = sums_by(polynomials.symbols, terms, parameters.symbol_count)
        box = self._boxes.rows(region.of_parameters)
        slopes, gain = parameters.linear_bound(of_symbols, box, self._symbols)
        gain += abs(slopes).sum(axis=0) + (abs(shared) * self._errors).sum(axis=0)
        for chosen, positions in region.blocks:
            values, own = tables.constants[positions][..., None], powers[positions]
            gain += rows.greatest_gain(values, self._boxes.rows(chosen), own)
            centred = np.where(own == 0, 0.0, own * self.centres[positions])
            gain -= centred.sum(axis=(0, 1))
        return gain, slopes

    def reach(self, weights: Floats) -> Floats:
        """How far each coordinate moves the entries, which have these weights."""
        region, tables = self._region, self._region.tables
        polynomials, parameters = tables.polynomials, tables.parameters
        moves = tables.by_polynomial(weights)[polynomials.owners] * self._moves
        of_symbols = sums_by(polynomials.symbols, moves, parameters.symbol_count)
        box = self._boxes.rows(region.of_parameters)
        of_entries = weights[region.moving] * self._boxes.radius[region.of_entries]
        return np.vstack([parameters.shares(of_symbols, box), of_entries])

    def _linearise(self, values: Interval, partials: Interval, noise: Floats) -> None:
        """By the mean value theorem, wherever that is closer than the interval."""
        tables, polynomials = self._region.tables, self._region.tables.polynomials
        reciprocals = Interval(1 / values.high, 1 / values.low)
        rates = partials.times(reciprocals.rows(polynomials.owners))
        radii = self._symbols.radius[polynomials.symbols]
        errors = self._reach(rates.radius * radii) + 2 * noise / values.low
        logs = _log_interval(values)
        centres = np.log(polynomials.values(self._symbols.middle))
        closer = (errors < logs.radius) & (values.low > 0)
        self._slopes = np.where(closer[polynomials.owners], rates.middle * radii, 0.0)
        self._errors = np.where(closer, errors, np.nan_to_num(logs.radius))
        centres = np.where(closer, centres, logs.middle)
        self.centres[tables.parametric] = centres[tables.polynomial_numbers]
        self.errors[tables.parametric] = self._errors[tables.polynomial_numbers]

    def _reach(self, of_slots: Floats) -> Floats:
        polynomials = self._region.tables.polynomials
        return sums_by(polynomials.owners, abs(of_slots), len(polynomials))


def _log_interval(values: Interval) -> Interval:
    """Where the values reach 0, only their upper end counts."""
    low = np.where(values.low > 0, values.low, values.high)
    return Interval(np.log(low), np.log(values.high))
