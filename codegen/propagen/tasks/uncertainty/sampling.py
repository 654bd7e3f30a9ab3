"""Draws of the uncertain inputs, and the probability at each, in Saltelli's design."""

from collections.abc import Mapping
from fractions import Fraction

import numpy as np

from propagen.errors import InputError
from propagen.inference.parametric.arrays import Floats, Indices
from propagen.inference.parametric.posterior import Posterior
from propagen.inference.parametric.subjects import by_table
from propagen.inference.values import Values, checked_values, with_defaults
from propagen.notes import note
from propagen.tasks.uncertainty import tails
from propagen.tasks.uncertainty.distributions import Distribution, DrawnRows

MAX_INPUTS = 1_000
# Cutting off more of a lognormal than this is worth a note.
_NOTABLE_SHARE = 1e-4


class Sampler:
    """An input is one parameter, or all the rows of one table."""

    def __init__(
        self, posterior: Posterior, given: Mapping[str, Distribution], settings: Values
    ) -> None:
        self._posterior, self._tables = posterior, posterior.tables
        network, parameters = self._tables.source, self._tables.parameters
        of_tables = {n: d for n, d in given.items() if not n.isidentifier()}
        drawn = {
            name: distribution
            for text, distribution in given.items()
            if text not in of_tables
            for name in checked_values({text: 0}, network)
        }
        _check_kinds(drawn, of_tables, settings)
        self._drawn = {name: drawn[name] for name in parameters.names if name in drawn}
        self._kept_shares = [self._kept_share(name) for name in self._drawn]
        self._rows = self._drawn_rows(by_table(network, of_tables))
        held = dict.fromkeys(drawn, Fraction(0)) | dict(settings)
        values = with_defaults(network, held, parameters.names)
        self._start = parameters.coordinates(values)[:, None]
        self.names = [*self._drawn, *(f"P({name} | *)" for name in self._rows)]
        # Inputs that were named, and cannot move the answer.
        named = by_table(
            network, {n: d for n, d in of_tables.items() if n.strip() != "*"}
        )
        wanted = [*drawn, *(f"P({name} | *)" for name in named)]
        self.idle = [name for name in wanted if name not in self.names]
        if len(self.names) > MAX_INPUTS:
            raise InputError(
                f"at most {MAX_INPUTS:,} parameters and tables may be drawn"
            )

    def check_tails(self, samples: int, variance: float = np.inf) -> None:
        """Refuses what so many samples cannot see. `variance` is the one they found."""
        spreads = (d.spread(self._is_probability(n)) for n, d in self._drawn.items())
        tails.check_parameters(self._drawn, spreads, samples)
        if self._rows:
            medians = self._coordinates(np.full((len(self._drawn), 1), 0.5))
            entries, rows = self._tables.near(medians), self._rows.values()
            tails.check_rows(self._posterior, rows, entries, samples, variance)

    def design(self, count: int, random: np.random.Generator) -> Floats:
        """Both sides at draws A, at draws B, and at A with each input in turn from B."""
        from scipy.stats import qmc

        width = len(self._drawn)
        levels = qmc.Sobol(max(2 * width, 1), bits=52, seed=random).random(count).T
        a, b = self._coordinates(levels[:width]), self._coordinates(levels[width:])
        size = self._posterior.batch_size
        batches = [
            self._batch(a[:, at : at + size], b[:, at : at + size], random)
            for at in range(0, count, size)
        ]
        return np.concatenate(batches, axis=-1)

    def _batch(self, a: Floats, b: Floats, random: np.random.Generator) -> Floats:
        tables, count = self._tables, a.shape[-1]
        first, second = tables.near(a), tables.near(b)
        for distribution, positions in self._rows.values():
            for entries in (first, second):
                means = tables.constants[positions]
                entries[positions] = distribution.rows(means, count, random)
        found = [self._sides(first), self._sides(second)]
        for name in self._drawn:
            at, point = tables.parameters.names.index(name), a.copy()
            point[at] = b[at]
            found.append(self._mixed(first, tables.near(point), tables.parametric))
        found += [self._mixed(first, second, r.positions) for r in self._rows.values()]
        return np.array(found)

    def _mixed(self, entries: Floats, others: Floats, positions: Indices) -> Floats:
        mixed = entries.copy()
        mixed[positions] = others[positions]
        return self._sides(mixed)

    def _sides(self, entries: Floats) -> Floats:
        invalid = np.flatnonzero(np.isnan(entries).any(axis=1))
        if len(invalid):
            name = self._tables.name_of(invalid[0]).text(self._tables.source)
            raise InputError(
                f"some draws make {name} negative or undefined; "
                "narrow the distributions of its parameters"
            )
        sides = self._posterior.sides(entries)
        if np.isnan(sides).any():
            raise InputError(f"in some draws, {self._posterior.impossible()}")
        return sides

    def _coordinates(self, levels: Floats) -> Floats:
        parameters = self._tables.parameters
        points = np.repeat(self._start, levels.shape[-1], 1)
        for name, kept, own in zip(self._drawn, self._kept_shares, levels):
            values = self._drawn[name].quantiles(own * kept)
            points[parameters.names.index(name)] = parameters.coordinate(name, values)
        return points

    def _is_probability(self, name: str) -> bool:
        parameters = self._tables.parameters
        return name in parameters.direct and parameters.ranges[name][1] <= 1

    def _kept_share(self, name: str) -> float:
        """A lognormal is cut off at 1 where its parameter is a probability."""
        if not self._is_probability(name):
            return 1.0
        share = self._drawn[name].share_up_to_one()
        if share < 1 / 2:
            raise InputError(f"{name} is a probability, so its median must be below 1")
        if 1 - share > _NOTABLE_SHARE:
            note(f"{name} is a probability; the {1 - share:.2%} above 1 is cut off")
        return share

    def _drawn_rows(self, given: Mapping[str, Distribution]) -> dict[str, DrawnRows]:
        tables = self._tables
        found: dict[str, list[Indices]] = {}
        for name in self._posterior.relevant:
            rows = tables.positions(name)
            fixed = tables.has_parameters(rows) | tables.is_structural(rows)
            rows = rows[tables.editable(name) & ~fixed]
            if tables.owner(name) in given and len(rows):
                found.setdefault(tables.owner(name), []).append(rows)
        return {n: DrawnRows(given[n], np.vstack(rows)) for n, rows in found.items()}


def _check_kinds(
    of_parameters: Mapping[str, Distribution],
    of_tables: Mapping[str, Distribution],
    settings: Values,
) -> None:
    for name, distribution in of_parameters.items():
        if name in settings:
            raise InputError(f"{name} has both a value and a distribution")
        if distribution.family == "dirichlet":
            raise InputError(f"{name}: a Dirichlet is for a table, such as P(X | *)")
    for name, distribution in of_tables.items():
        if distribution.family != "dirichlet":
            raise InputError(f"{name}: the rows of a table take dirichlet(SAMPLE_SIZE)")
