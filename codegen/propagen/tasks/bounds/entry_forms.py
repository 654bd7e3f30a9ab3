"""The logarithm of each table entry over a box, as a linear function with an error."""

import numpy as np

from propagen.inference.parametric.arrays import Ends, Floats, sums_by
from propagen.tasks.bounds import rows
from propagen.tasks.bounds.log_entries import LogEntries
from propagen.tasks.bounds.region import SearchRegion

# How far a box's ends and its middle may be from the numbers that they stand for.
_ROUNDING = 2.0**-51


class EntryForms:
    """Over each box, log(entry) is within `errors` of `centres` plus a linear part.

    The linear part of an entry with parameters is in those, each scaled to [-1, 1]. An
    entry that `vanishes` somewhere in the box is bounded only from above.
    """

    def __init__(self, region: SearchRegion, boxes: Ends) -> None:
        self._region, self._boxes = region, boxes
        tables = self._tables = region.tables
        box = boxes.rows(region.of_parameters)
        found = region.enclosures.over(box)
        # No point of such a box is a valid network.
        self.empty = found.is_negative.any(axis=0)
        self.logs = Ends(*map(self._all_logs, found.logs, boxes))
        self.vanishes = (self.logs.low == -np.inf) & (self.logs.high > -np.inf)
        logs = _without_zero(self.logs)
        self.centres = logs.middle
        self.errors = np.nan_to_num(logs.radius)
        slots = box.rows(tables.functions.inputs)
        self._moves = found.pulls * slots.radius
        self._linearise(found, slots)

    def parameter_slopes(self) -> Floats:
        """The linear parts, by entry, box and parameter."""
        tables, functions = self._tables, self._tables.functions
        boxes, count = self.centres.shape[1], len(tables.parameters.names)
        of_functions = np.zeros((len(functions), boxes, count))
        of_functions[functions.owners, :, functions.inputs] = self._slopes
        slopes = np.zeros((len(self.centres), boxes, count))
        slopes[tables.parametric] = of_functions[tables.function_numbers]
        return slopes

    def radii(self) -> Floats:
        """How far each logarithm may be from its centre, its linear part included."""
        tables = self._tables
        radii = self.errors.copy()
        radii[tables.parametric] += self._reach(self._slopes)[tables.function_numbers]
        return radii

    def greatest_gain(self, powers: Floats) -> tuple[Floats, Floats]:
        """A bound on the sum of power * (log(entry) - centre), and its linear part."""
        tables = self._tables
        shared = tables.by_function(powers)
        slopes = tables.by_parameter(shared[tables.functions.owners] * self._slopes)
        gain = abs(slopes).sum(axis=0) + (abs(shared) * self._errors).sum(axis=0)
        for chosen, positions in self._region.blocks:
            values, own = tables.constants[positions][..., None], powers[positions]
            gain += rows.greatest_gain(values, self._boxes.rows(chosen), own)
            centred = np.where(own == 0, 0.0, own * self.centres[positions])
            gain -= centred.sum(axis=(0, 1))
        return gain, slopes

    def reach(self, weights: Floats, values: Floats) -> Floats:
        """How far each coordinate moves the entries, which have these weights and values."""
        region, tables = self._region, self._tables
        moves = tables.by_function(weights * values)[tables.functions.owners]
        of_parameters = tables.by_parameter(np.nan_to_num(moves * self._moves))
        of_entries = weights[region.moving] * self._boxes.radius[region.of_entries]
        return np.vstack([of_parameters, of_entries])

    def _all_logs(self, of_functions: Floats, points: Floats) -> Floats:
        region, tables = self._region, self._tables
        logs = np.repeat(tables.numbers.logs, points.shape[-1], 1)
        logs[tables.parametric] = of_functions[tables.function_numbers]
        logs[region.moving] = np.log(region.moved_values(points))
        return logs

    def _linearise(self, found: LogEntries, slots: Ends) -> None:
        """By the mean value theorem, wherever that is closer than the interval."""
        tables, rates = self._tables, found.rates
        moves = slots.radius > 0
        drifts = (
            rates.radius * slots.radius + _ROUNDING * rates.magnitude * slots.magnitude
        )
        errors = self._reach(np.where(moves, drifts, 0.0)) + found.centres.radius
        logs = _without_zero(found.logs)
        closer = (errors < logs.radius) & (found.logs.low > -np.inf)
        is_linear = closer[tables.functions.owners] & moves
        self._slopes = np.where(is_linear, rates.middle * slots.radius, 0.0)
        self._errors = np.where(closer, errors, np.nan_to_num(logs.radius))
        centres = np.where(closer, found.centres.middle, logs.middle)
        self.centres[tables.parametric] = centres[tables.function_numbers]
        self.errors[tables.parametric] = self._errors[tables.function_numbers]

    def _reach(self, of_slots: Floats) -> Floats:
        functions = self._tables.functions
        return sums_by(functions.owners, abs(of_slots), len(functions))


def _without_zero(logs: Ends) -> Ends:
    """Where the values reach 0, only their upper end counts."""
    return Ends(np.where(logs.low > -np.inf, logs.low, logs.high), logs.high)
