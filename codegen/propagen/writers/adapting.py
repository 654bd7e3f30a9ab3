"""Fits a network to what a format can hold, and records what that changed."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from propagen.errors import InputError
from propagen.network.gates import GateVariable
from propagen.network.model import Network
from propagen.network.parts import UtilityTable, Variable
from propagen.writers import tables
from propagen.writers.bounds import IntervalKeeper, fitted_bounds
from propagen.writers.document import Document
from propagen.writers.formats import BIF, NET, XDSL, OutputFormat
from propagen.writers.names import Respelt, one_line, respelt
from propagen.writers.remarks import Remark


class Adapted(NamedTuple):
    document: Document
    # As in `Saved`.
    values: dict[str, float]
    expanded: list[str]
    respelt: list[Respelt]
    bounds_left_out: list[str]
    bounds_in_doubt: list[str]
    # What else the document lacks.
    losses: list[Remark]


def adapted(network: Network, title: str, chosen: OutputFormat, plain: bool) -> Adapted:
    losses = list(_losses(network, chosen, plain))
    extended = chosen is BIF and not plain and _needs_extensions(network)
    if extended:
        values, utilities = {}, list(network.utilities.values())
    else:
        network = _with_writable_utilities(network, chosen)
        values, utilities = tables.values_used(network), tables.numeric_utilities(
            network
        )
    variables = _variables(network, chosen, extended, plain)
    spellings = chosen.writer.PLAIN_SPELLINGS if plain else chosen.writer.SPELLINGS
    written = respelt(variables, utilities, spellings)
    keeper = _interval_keeper(chosen, plain)
    bounds = fitted_bounds(written.variables, variables, keeper)
    captions = _captions(variables, written.variables)
    captions |= _captions(utilities, written.utilities)
    document = Document(
        title=spellings.network(one_line(title)),
        variables=bounds.variables,
        utilities=written.utilities,
        left_out_utilities=network.left_out_utilities,
        parameters=list(network.parameters.values()) if extended else [],
        captions=captions,
        extended=extended,
    )
    return Adapted(
        _untitled(document) if plain else document,
        {name: float(value) for name, value in values.items()},
        _expanded_gates(network, variables),
        written.changes,
        bounds.left_out,
        bounds.in_doubt,
        losses,
    )


def _needs_extensions(network: Network) -> bool:
    if network.utilities or network.left_out_utilities:
        return True
    return bool(network.parameters or network.gates or network.decisions)


def _with_writable_utilities(network: Network, chosen: OutputFormat) -> Network:
    if chosen is not BIF:
        return tables.with_whole_utilities(network)
    if network.decisions:
        raise InputError(f"plain BIF cannot hold the decision {network.decisions[0]!r}")
    return network.without_utilities()


def _losses(network: Network, chosen: OutputFormat, plain: bool) -> Iterator[Remark]:
    variables, utilities = network.variables.values(), network.utilities.values()
    if plain:
        titled = [v.name for v in variables if v.title or v.state_titles]
        titled += [utility.name for utility in utilities if utility.title]
        yield "a plain file has no titles", titled
    elif chosen in (NET, XDSL):
        titled = [v.name for v in variables if v.state_titles]
        yield "the titles of states are left out (BIF keeps them)", titled
    if plain and chosen is BIF:
        yield "plain BIF has no utilities, so they are left out", list(
            network.utilities
        )


def _captions(
    given: Sequence[Variable | UtilityTable], written: Sequence[Variable | UtilityTable]
) -> dict[str, str]:
    return {
        new.name: one_line(old.title or old.name) for old, new in zip(given, written)
    }


def _untitled(document: Document) -> Document:
    """pyAgrum names variables by GeNIe's titles, and pgmpy finds nodes in Hugin's."""
    variables = [
        dataclasses.replace(variable, title="", state_titles=())
        for variable in document.variables
    ]
    utilities = [dataclasses.replace(one, title="") for one in document.utilities]
    captions = {name: name for name in document.captions}
    return dataclasses.replace(
        document, variables=variables, utilities=utilities, captions=captions
    )


def _variables(
    network: Network, chosen: OutputFormat, extended: bool, plain: bool
) -> list[Variable]:
    if extended:
        generations = tables.generations(network.variables.values())
        return [tables.with_rows(v, tables.rescaled) for g in generations for v in g]
    if plain or not hasattr(chosen.writer, "keeps_gate"):
        return tables.numeric_variables(network)
    return tables.numeric_variables(network, chosen.writer.keeps_gate)


def _interval_keeper(chosen: OutputFormat, plain: bool) -> IntervalKeeper:
    """A property, as in BIF, holds any bounds, and other tools pass over it."""
    if not hasattr(chosen.writer, "kept_intervals"):
        return lambda intervals: intervals
    return (lambda intervals: ()) if plain else chosen.writer.kept_intervals


def _expanded_gates(network: Network, written: list[Variable]) -> list[str]:
    plain = [one.name for one in written if not isinstance(one, GateVariable)]
    return [name for name in plain if isinstance(network.variables[name], GateVariable)]
