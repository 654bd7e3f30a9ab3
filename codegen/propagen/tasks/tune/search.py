"""Tuning: which search to run, and what its result proves."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from propagen.errors import InputError
from propagen.inference.parametric.held import check_movable, held_names
from propagen.inference.values import (
    ExactValues,
    checked_values,
    defaults,
    with_defaults,
)
from propagen.network.model import Network
from propagen.notes import note
from propagen.progress import Progress, quiet
from propagen.runtime import exact_number
from propagen.tasks.bounds.bounding import bounds_over
from propagen.tasks.bounds.region import SearchRegion
from propagen.tasks.bounds.result import Bounds, NamedPoint, as_float
from propagen.tasks.tune.distances import DISTANCES
from propagen.tasks.tune.entries import EntryChange, tune_entries
from propagen.tasks.tune.joint import JointChange, JointTuning
from propagen.tasks.tune.requirements import Goals, Requirement

# With more parameters, bounds are sought only if the first search fails.
_FEW_PARAMETERS = 12
_DEFAULT_TOP = 10


class Tuning(NamedTuple):
    # "already met", "found", "none found" or "impossible".
    status: str
    # At the start: that of the first requirement, and those of all.
    probability: float
    probabilities: list[float]
    start: NamedPoint
    # The parameters that start outside their ranges, and so had to move.
    outside: list[str]
    # Changes of one entry, any of which will do. None if the parameters were tuned.
    changes: list[EntryChange] | None = None
    change: JointChange | None = None
    # Those of the requirement that is impossible, or else of the first.
    bounds: Bounds | None = None
    # Its place among the requirements.
    impossible: int | None = None
    # 1 minus each of `probabilities`, with the digits that a float near 1 has lost.
    complements: Sequence[float] = ()
    # The parameters that could not move.
    held: Sequence[str] = ()

    @property
    def solved(self) -> bool:
        return self.status in ("already met", "found")


def tune(
    network: Network,
    requirements: str | Iterable[str | Requirement],
    *,
    parameters: Mapping[str, object] | None = None,
    distance: str = "range",
    entries: bool = False,
    structural: bool = False,
    top: int | None = None,
    progress: Progress = quiet,
) -> Tuning:
    """The smallest change that meets requirements such as "P(X=x | Y=y) >= 0.55".

    The parameters change together, starting from their defaults or `parameters`. With
    `entries`, or without parameters, each of `top` answers changes one table entry;
    those of rows that are certain of one state change only with `structural`.
    """
    given = [requirements] if isinstance(requirements, str) else list(requirements)
    parsed = [Requirement.parse(r, network) if isinstance(r, str) else r for r in given]
    if not parsed:
        raise InputError("give at least one requirement")
    if distance not in DISTANCES:
        raise InputError(
            f"the distance is one of {', '.join(DISTANCES)}, not {distance!r}"
        )
    if top is not None and top < 1:
        raise InputError(f"top must be at least 1, not {top}")
    settings = checked_values(parameters, network)
    goals = Goals(network, parsed, not structural, progress)
    names = goals.tables.parameters.names
    progress("searching")
    if names and not entries:
        if structural or top:
            option = "structural" if structural else "top"
            raise InputError(
                f"--{option} ({option}=) is for changes of one entry; "
                "add --entries (entries=True)"
            )
        check_movable(network, names)
        start = _starting_values(goals, settings)
        result = _by_parameters(goals, start, distance, progress)
        return result._replace(held=held_names(network, names))
    values = with_defaults(network, settings, names)
    result = _before(goals, values)._replace(changes=[])
    if result.solved:
        return result
    by_log_odds, count = distance == "log-odds", top or _DEFAULT_TOP
    changes = tune_entries(
        goals, goals.tables.exact_entries(values), by_log_odds, structural, count
    )
    return result._replace(status="found" if changes else "none found", changes=changes)


def _before(goals: Goals, start: ExactValues) -> Tuning:
    sides = [posterior.at(start) for posterior in goals.posteriors]
    met = all(map(Requirement.is_met, goals.requirements, sides))
    probabilities = [float(one[0]) for one in sides]
    shown = {name: as_float(value) for name, value in start.items()}
    status = "already met" if met else "none found"
    rests = [float(one[1]) for one in sides]
    return Tuning(status, probabilities[0], probabilities, shown, [], complements=rests)


def _by_parameters(
    goals: Goals, start: ExactValues, distance: str, progress: Progress
) -> Tuning:
    search = JointTuning(goals, start, distance)
    outside = [name for name in start if start[name] != search.nearest[name]]
    result = _before(goals, start)
    if result.solved and not outside:
        return result
    result = result._replace(status="none found", outside=outside)
    few = len(goals.tables.parameters.names) <= _FEW_PARAMETERS
    change = search.checked(search.nearest) or search.best([search.nearest])
    if few or not change:
        limits = [
            bounds_over(SearchRegion(p, {}, {}), 1, progress) for p in goals.posteriors
        ]
        for at, (requirement, bounds) in enumerate(zip(goals.requirements, limits)):
            if not change and _rules_out(bounds, requirement):
                return result._replace(
                    status="impossible", bounds=bounds, impossible=at
                )
        progress("searching")
        other = search.best(_extremes(goals.requirements, limits))
        if other and (not change or other.distance < change.distance * (1 - 1e-6)):
            change = other
        result = result._replace(bounds=limits[0])
    return result._replace(status="found", change=change) if change else result


def _rules_out(bounds: Bounds, requirement: Requirement) -> bool:
    if requirement.at_least:
        return exact_number(bounds.high) < requirement.threshold
    return exact_number(bounds.low) > requirement.threshold


def _extremes(
    requirements: Sequence[Requirement], limits: Sequence[Bounds]
) -> list[ExactValues]:
    """Where each probability goes furthest toward its threshold."""
    points = [
        b.high_at if r.at_least else b.low_at for r, b in zip(requirements, limits)
    ]
    return [{n: exact_number(v) for n, v in point.items()} for point in points if point]


def _starting_values(goals: Goals, settings: ExactValues) -> dict[str, Fraction]:
    """A parameter with no value starts in the middle of its range, if that is valid."""
    network, parameters = goals.tables.source, goals.tables.parameters
    known = defaults(network) | dict(settings)
    middles = {
        name: (low + high) / 2
        for name, (low, high) in parameters.ranges.items()
        if name not in known
    }
    values = with_defaults(network, {**middles, **settings}, parameters.names)
    if middles and any(one.if_defined(values) is None for one in goals.posteriors):
        return with_defaults(network, settings, parameters.names)
    if middles:
        note(f"starting from the middle of the range of {', '.join(middles)}")
    return values
