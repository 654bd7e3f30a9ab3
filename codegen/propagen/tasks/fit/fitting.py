"""`propagen.fit`: chooses what to estimate, runs, and reports."""

import math
from collections.abc import Collection, Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from propagen.cases.counts import whole
from propagen.cases.reading import open_cases
from propagen.errors import InputError
from propagen.inference.parametric.held import held_names
from propagen.inference.parametric.subjects import chosen_tables, is_pattern
from propagen.inference.parametric.tables import EntryList
from propagen.inference.values import checked_values
from propagen.network.model import Network
from propagen.notes import note
from propagen.progress import Progress, quiet
from propagen.tasks.fit.likelihood import LogLikelihood, plain
from propagen.tasks.fit.observations import read_observations
from propagen.tasks.fit.result import Fit, numbers_of
from propagen.tasks.fit.rows import FittedRows, Maximized
from propagen.tasks.fit.runs import Effort, fit_tables
from propagen.tasks.fit.symmetry import is_symmetric
from propagen.text.names import abridged, natural_order

ITERATIONS, RESTARTS = 1_000, 4
# The information has a row and a column for each.
MAX_ESTIMATES = 1_000
_MOST_LISTED = 6


def fit(
    network: Network,
    cases: Any,
    count: str | None = None,
    tables: Iterable[str] | None = None,
    parameters: Mapping[str, Any] | None = None,
    prior: float = 1,
    iterations: int | None = None,
    restarts: int | None = None,
    seed: int = 0,
    *,
    encoding: str | None = None,
    progress: Progress = quiet,
) -> Fit:
    """The most likely values of the parameters, and of the `tables`.

    `cases` is a CSV file's path, a DataFrame or a mapping of columns, and `count` names
    a column of counts. `parameters` holds some at given values. A network without
    parameters has every table fitted, with `prior` imagined cases in each row.
    """
    if not (isinstance(prior, Real) and 0 <= float(prior) < math.inf):
        raise InputError(f"the prior is a number of cases, 0 or more, not {prior!r}")
    iterations = ITERATIONS if iterations is None else whole(iterations, "iterations")
    restarts = None if restarts is None else whole(restarts, "restarts")
    random = np.random.default_rng(whole(seed, "seed"))
    settings = checked_values(parameters, network)
    network = network.without_utilities()
    names = _table_names(network, tables)
    with open_cases(cases, encoding, network) as source:
        observations = read_observations(network, source, count, progress)
    listed = EntryList(network, [*observations.columns, *names], mirrors=True)
    rows = FittedRows(listed, names, float(prior))
    held = {
        name: settings.get(name, listed.parameters.ranges[name][0])
        for name in held_names(network, listed.parameters.names, settings)
    }
    free = [name for name in listed.parameters.names if name not in held]
    _check_amount(len(free), rows)
    varying = np.zeros(len(listed.constants), bool)
    varying[rows.places] = varying[listed.parametric] = True
    likelihood = LogLikelihood(listed, observations, varying, progress)
    hidden = _hidden_in(network, rows.variables, observations.columns)
    informed = network.ancestral(observations.columns)
    shakes_tables = bool(restarts) or is_symmetric(informed, hidden)
    if restarts is None:
        restarts = RESTARTS if iterations != 0 and (free or shakes_tables) else 0
    effort = Effort(iterations, restarts, shakes_tables, random, progress)
    if free:
        # Imported here, since SciPy takes longer to load than most tables to fit.
        from propagen.tasks.fit.parameters import fit_parameters

        before, best, found = fit_parameters(listed, likelihood, rows, held, effort)
    else:
        own = plain(listed.exact_entries(held))
        before, best, found = fit_tables(likelihood, rows, own, effort)
    total = float(observations.counts.sum())
    result = Fit(
        values={name: one.value for name, one in found.items()},
        standard_errors={name: one.error for name, one in found.items()},
        unidentified=[name for name, one in found.items() if one.is_unidentified],
        at_bound=[name for name, one in found.items() if one.is_at_bound],
        held={name: float(value) for name, value in (held | settings).items()},
        tables=_fitted_tables(network, rows, best),
        unreached=_unreached(network, rows, best),
        log_likelihood_before=before,
        log_likelihood=best.evaluation.log_likelihood,
        cases=int(total) if total.is_integer() else total,
        iterations=best.iterations,
        converged=best.converged,
    )
    _note_doubts(result, hidden, iterations)
    return result


def _table_names(network: Network, texts: Iterable[str] | None) -> list[str]:
    variables = network.variables
    asked = [texts] if isinstance(texts, str) else list(texts or ())
    if texts is None and not any(
        variable.parameters for variable in variables.values()
    ):
        return chosen_tables(network, ["*"])
    names = []
    for text in asked:
        chosen = chosen_tables(network, [text])
        numeric = [name for name in chosen if not variables[name].parameters]
        if numeric != chosen and not (is_pattern(text) and numeric):
            name = next(name for name in chosen if name not in numeric)
            raise InputError(
                f"the table of {name} has parameters, so it is fitted through them"
            )
        names += numeric
    return names


def _check_amount(parameters: int, rows: FittedRows) -> None:
    if not parameters and not rows.rows:
        raise InputError(
            "there is nothing to fit: no parameter is free, and no table that may "
            "change is chosen; name tables with --table (tables=), or give a parameter "
            "a range with --range (Network.with_range)"
        )
    amount = parameters + len(rows.places) - len(rows.rows)
    if parameters and amount > MAX_ESTIMATES:
        raise InputError(
            f"a fit with parameters can estimate {MAX_ESTIMATES:,} numbers, and this one "
            f"has {amount:,}; hold parameters with --set (parameters=), or fit the "
            "tables in a run of their own"
        )


def _hidden_in(
    network: Network, tables: Collection[str], observed: Collection[str]
) -> list[str]:
    """The variables of these tables that no case observes."""
    touched = {n for name in tables for n in (name, *network.variables[name].parents)}
    unobserved = (network.variables[name] for name in touched.difference(observed))
    names = (v.name for v in unobserved if not v.is_set and len(v.states) > 1)
    return sorted(names, key=natural_order)


def _fitted_tables(
    network: Network, rows: FittedRows, best: Maximized
) -> dict[str, list[list[float]]]:
    new = {(r.variable, r.labels): best.entries[r.places].tolist() for r in rows.rows}
    return {
        name: [
            new.get((name, labels)) or numbers_of(row)
            for labels, row in network.variables[name].labelled_rows()
        ]
        for name in sorted(rows.variables, key=natural_order)
    }


def _unreached(network: Network, rows: FittedRows, best: Maximized) -> list[str]:
    reached = rows.is_reached(best.entries, best.evaluation)
    return [
        network.variables[row.variable].row_name(row.labels)
        for row, is_reached in zip(rows.rows, reached)
        if not is_reached
    ]


def _note_doubts(result: Fit, hidden: list[str], iterations: int) -> None:
    for names, remark in [
        (
            hidden,
            "the cases may not determine the tables that touch these variables, which have no column or an empty one",
        ),
        (result.unreached, "no case reaches these rows, so they keep their numbers"),
        (result.unidentified, "the cases cannot determine these parameters"),
        (result.at_bound, "these parameters end on a bound"),
    ]:
        if names:
            note(f"{remark}: {abridged(tuple(names), _MOST_LISTED)}")
    if not result.converged and result.iterations >= iterations:
        note(
            "the fit has not converged; raise the limit with --iterations (iterations=)"
        )
    elif not result.converged:
        note("the fit has not converged; save it, and fit again from its numbers")
