"""Draws of the uncertain inputs, and the probability at each, in Saltelli's design."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from propagen.errors import InputError
from propagen.inference.parametric.arrays import Floats, Indices
from propagen.inference.parametric.entries import Entries
from propagen.inference.parametric.posterior import Posterior
from propagen.inference.values import ExactValues, with_defaults
from propagen.notes import note
from propagen.tasks.uncertainty import tails
from propagen.tasks.uncertainty.distributions import DrawnRows, InputDistribution
from propagen.tasks.uncertainty.inputs import DrawnInputs, rarer_state, table_label

# Each input takes a propagation of its own for the indices.
_MAX_INDEXED = 1_000
# Sobol's sequences have about twice as many dimensions.
_MAX_NUMBERS = 10_000
# Cutting off more of a lognormal than this is worth a note.
_NOTABLE_SHARE = 1e-4


class _Draws(NamedTuple):
    points: Floats
    entries: Entries


class Sampler:
    """An input is one parameter, one event, or all the rows of one table."""

    def __init__(
        self,
        posterior: Posterior,
        inputs: DrawnInputs,
        settings: ExactValues,
        sobol: bool,
    ) -> None:
        self._posterior, self._sobol = posterior, sobol
        tables = self._tables = posterior.tables
        names = tables.parameters.names
        drawn = {
            name: inputs.parameters[name] for name in names if name in inputs.parameters
        }
        self.held = [name for name in names if name not in drawn]
        self._places = np.flatnonzero([name in drawn for name in names])
        events = [name for name in posterior.relevant if name in inputs.events]
        # For each event, the positions of the state that is drawn and of the other.
        self._events = np.array(list(map(self._event_row, events)), np.intp).reshape(
            -1, 2
        )
        # The inputs that are one number each, the parameters first.
        self._numbers = drawn | {table_label(n): inputs.events[n] for n in events}
        self._kept_shares = self._uncut_shares()
        self._rows = self._drawn_rows(inputs.tables)
        unused = dict.fromkeys(drawn, Fraction(0))
        values = with_defaults(tables.source, unused | dict(settings), names)
        self._start = tables.parameters.coordinates(values)[:, None]
        self.names = [*self._numbers, *map(table_label, self._rows)]
        if sobol and len(self.names) > _MAX_INDEXED:
            raise InputError(
                f"Sobol indices are for at most {_MAX_INDEXED:,} parameters and tables; "
                "leave them out with --no-sobol (sobol=False)"
            )
        if len(self._numbers) > _MAX_NUMBERS:
            raise InputError(
                f"at most {_MAX_NUMBERS:,} parameters and events may be drawn"
            )

    def check_tails(self, samples: int, variance: float = np.inf) -> None:
        """Refuses what so many samples cannot see. `variance` is the one they found."""
        spreads = (d.spread(self._is_probability(n)) for n, d in self._numbers.items())
        tails.check_parameters(self._numbers, spreads, samples)
        if self._rows:
            medians = self._quantiles(np.full((len(self._numbers), 1), 0.5))
            entries, rows = self._with_numbers(medians).entries, self._rows.values()
            tails.check_rows(self._posterior, rows, entries, samples, variance)

    def design(self, count: int, random: np.random.Generator) -> Floats:
        """Both sides at draws A, at draws B, and at A with each input in turn from B.

        Without Sobol indices, only those at A.
        """
        from scipy.stats import qmc

        width, sets = len(self._numbers), 2 if self._sobol else 1
        levels = qmc.Sobol(max(sets * width, 1), bits=52, seed=random).random(count).T
        numbers = np.array([self._quantiles(levels[k * width :]) for k in range(sets)])
        size = self._posterior.batch_size
        batches = [
            self._batch(numbers[..., at : at + size], random)
            for at in range(0, count, size)
        ]
        return np.concatenate(batches, axis=-1)

    def _batch(self, numbers: Floats, random: np.random.Generator) -> Floats:
        draws = [self._with_rows(self._with_numbers(one), random) for one in numbers]
        found = [self._sides(one.entries) for one in draws]
        if not self._sobol:
            return np.array(found)
        (a, b), tables = draws, self._tables
        for place in self._places:
            points = a.points.copy()
            points[place] = b.points[place]
            found.append(
                self._mixed(a.entries, tables.entries(points), tables.parametric)
            )
        for positions in [*self._events, *(r.positions for r in self._rows.values())]:
            found.append(self._mixed(a.entries, b.entries, positions))
        return np.array(found)

    def _with_numbers(self, numbers: Floats) -> _Draws:
        points = np.repeat(self._start, numbers.shape[-1], 1)
        points[self._places], chances = np.split(numbers, [len(self._places)])
        rows = np.stack([chances, 1 - chances], axis=1)
        rows[rows < 0] = np.nan
        entries = self._tables.entries(points)
        return _Draws(points, entries.replaced(self._events, Entries(rows)))

    def _with_rows(self, draws: _Draws, random: np.random.Generator) -> _Draws:
        """It changes the draws that it is given."""
        scaled, exponents = draws.entries
        for distribution, positions in self._rows.values():
            means = self._tables.constants[positions]
            scaled[positions] = distribution.rows(means, scaled.shape[-1], random)
            if exponents is not None:
                exponents[positions] = 0
        return draws

    def _mixed(self, entries: Entries, others: Entries, positions: Indices) -> Floats:
        return self._sides(entries.replaced(positions, others.rows(positions)))

    def _sides(self, entries: Entries) -> Floats:
        sides = self._posterior.sides(entries)
        if not np.isnan(sides).any():
            return sides
        invalid = np.flatnonzero(np.isnan(entries.scaled).any(axis=1))
        if not len(invalid):
            raise InputError(f"in some draws, {self._posterior.impossible()}")
        name = self._tables.name_of(invalid[0]).text(self._tables.source)
        raise InputError(
            f"some draws make {name} negative or undefined; narrow the distributions"
        )

    def _quantiles(self, levels: Floats) -> Floats:
        found = np.zeros((len(self._numbers), levels.shape[-1]))
        for at, distribution in enumerate(self._numbers.values()):
            found[at] = distribution.quantiles(levels[at] * self._kept_shares[at])
        return found

    def _event_row(self, name: str) -> Indices:
        row: Indices = self._tables.positions(name)[0]
        return row[::-1] if rarer_state(self._tables.source.variables[name]) else row

    def _is_probability(self, name: str) -> bool:
        parameters = self._tables.parameters
        if name not in parameters.ranges:
            return True
        return name in parameters.direct and parameters.ranges[name][1] <= 1

    def _uncut_shares(self) -> list[float]:
        """A lognormal is cut off at 1 where it stands for a probability."""
        shares = {
            name: distribution.share_up_to_one() if self._is_probability(name) else 1.0
            for name, distribution in self._numbers.items()
        }
        cut = [name for name, share in shares.items() if 1 - share > _NOTABLE_SHARE]
        if cut:
            name = min(cut, key=shares.__getitem__)
            if shares[name] < 1 / 2:
                raise InputError(
                    f"{name} is a probability, so its median must be below 1"
                )
            others = f", and less of {len(cut) - 1:,} more" if len(cut) > 1 else ""
            note(
                f"{name} is a probability; the {1 - shares[name]:.2%} above 1 is cut off{others}"
            )
        return list(shares.values())

    def _drawn_rows(
        self, given: Mapping[str, InputDistribution]
    ) -> dict[str, DrawnRows]:
        tables = self._tables
        found: dict[str, list[Indices]] = {}
        for name in self._posterior.relevant:
            if tables.owner(name) not in given:
                continue
            rows = tables.positions(name)
            fixed = tables.has_parameters(rows) | tables.is_structural(rows)
            rows = rows[tables.editable(name) & ~fixed]
            if len(rows):
                found.setdefault(tables.owner(name), []).append(rows)
        return {n: DrawnRows(given[n], np.vstack(rows)) for n, rows in found.items()}
