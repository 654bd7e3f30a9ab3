"""From findings to marginals: reduce the tables, plan what is left, and run it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction

from propagen.inference.direct.solving import connected_marginals, routed_marginals
from propagen.inference.direct.tables import NumericTables, in_order_of_arcs
from propagen.inference.engine import Route
from propagen.inference.question import Likelihoods
from propagen.network.folding import folded_part
from propagen.network.model import Network
from propagen.planner.conditioning import MAX_ENTRIES
from propagen.planner.diagram import unfolded_for
from propagen.planner.findings import Findings, allowed_positions, impossible, support
from propagen.planner.limits import too_large
from propagen.planner.pairing import numbered
from propagen.planner.reduction import Floats, Impossible, NamedArray, Simplification
from propagen.planner.relevance import check_decisions
from propagen.planner.search import quick_pairing
from propagen.planner.triangulation import connected_parts, moral_graph
from propagen.progress import Progress, quiet

# For each target, the probability of each position that was not struck out.
_ByPosition = dict[str, dict[int, float]]


def direct_marginals(
    network: Network,
    targets: Sequence[str],
    findings: Findings,
    likelihoods: Likelihoods,
    values: Mapping[str, Fraction],
    progress: Progress = quiet,
    room: int = MAX_ENTRIES,
) -> dict[str, dict[str, float]]:
    """`room` is the number of entries that may be in memory at once."""
    observed = {name for name, found in findings.items() if isinstance(found, str)}
    weighted = {*findings, *likelihoods} - observed
    check_decisions(network, targets, observed, weighted)
    kept = {*targets, *findings, *likelihoods}
    part = unfolded_for(folded_part(network, kept), kept, runs=1)
    progress("applying the findings")
    try:
        if tables := NumericTables(part, likelihoods, values).as_arrays():
            left = Simplification(tables, allowed_positions(part, findings), targets)
            found = _simplified_marginals(left, progress, room)
        else:
            weights = _with_findings(part, likelihoods, findings)
            whole = NumericTables(part, weights, values)
            found = _whole_marginals(part, whole, targets, progress)
    except Impossible:
        raise impossible(findings, likelihoods) from None
    return {
        name: {
            state: found[name].get(at, 0.0)
            for at, state in enumerate(network.variables[name].states)
        }
        for name in targets
    }


def check_possible(network: Network, findings: Findings) -> None:
    """Refuses findings that no values of the parameters can make possible."""
    part = folded_part(network.ancestral(findings), findings).unfolded(findings)
    tables = map(support, in_order_of_arcs(part))
    try:
        left = Simplification(tables, allowed_positions(part, findings), ())
        _simplified_marginals(left, quiet, MAX_ENTRIES)
    except Impossible:
        raise impossible(findings) from None


def _simplified_marginals(
    left: Simplification, progress: Progress, room: int
) -> _ByPosition:
    found: dict[str, Floats] = {}
    for connected in _connected(_as_probabilities(left.factors.values())):
        found |= connected_marginals(connected, left.targets, progress, room)
    marginals = {}
    for name in left.targets:
        states = left.states[name]
        # No factor tells apart the states of a variable that is in none.
        even = [1 / len(states)] * len(states)
        shares = found[name].tolist() if name in found else even
        marginals[name] = dict(zip(states, shares))
    for name, original, matches in reversed(left.copies):
        marginals[name] = {matches[at]: p for at, p in marginals[original].items()}
    return marginals


def _as_probabilities(tables: Iterable[NamedArray]) -> list[NamedArray]:
    """Simplifying drops constant factors, but the rule for underflow needs sums up to 1.

    So each table is scaled to sum to at most 1 over the variables that it brings in.
    """
    seen: set[str] = set()
    scaled = []
    for axes, values in tables:
        new = tuple(at for at, name in enumerate(axes) if name not in seen)
        seen.update(axes)
        scaled.append(NamedArray(axes, values / values.sum(new).max()))
    return scaled


def _connected(tables: Sequence[NamedArray]) -> Iterator[list[NamedArray]]:
    by_variable = defaultdict(list)
    for table in tables:
        by_variable[table.axes[0]].append(table)
    for part in connected_parts(moral_graph(frozenset(t.axes) for t in tables)):
        yield [table for name in part for table in by_variable[name]]


def _with_findings(
    network: Network, likelihoods: Likelihoods, findings: Findings
) -> Likelihoods:
    merged = dict(likelihoods)
    for name, allowed in allowed_positions(network, findings).items():
        weights = likelihoods.get(name, {})
        merged[name] = {
            state: weights.get(state, Fraction(1)) * (at in allowed)
            for at, state in enumerate(network.variables[name].states)
        }
    return merged


def _whole_marginals(
    network: Network,
    tables: NumericTables,
    targets: Collection[str],
    progress: Progress,
) -> _ByPosition:
    """Without simplifying, which needs every table as an array of floats."""
    sizes = {name: len(variable.states) for name, variable in network.variables.items()}
    scopes = tables.scopes()
    tree = quick_pairing(numbered(scopes), sizes, progress)
    entries = sum(tree.size(tree.scopes[node]) for node in tree.children)
    if entries > MAX_ENTRIES // 2:
        largest = tree.largest_cluster()
        reason = f"its messages have {entries:,} entries"
        raise too_large(reason, largest, tree.size(largest))
    progress("propagating")
    found = routed_marginals(Route.along(tree, scopes), tables.factors, targets)
    return {name: dict(enumerate(row.tolist())) for name, row in found.items()}
