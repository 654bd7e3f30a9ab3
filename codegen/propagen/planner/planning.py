"""From a network to its plan."""

from collections.abc import Iterable, Mapping, Sequence

import networkx as nx

from propagen.errors import InputError
from propagen.identifiers import UniqueNames, identifier
from propagen.network.choosing import matching_names
from propagen.network.model import Network
from propagen.network.narrowing import needed_part
from propagen.planner import limits
from propagen.planner.clique_tree import group_into_cliques
from propagen.planner.plan import (
    Clique,
    Cost,
    Fan,
    FanProduct,
    Marginal,
    Message,
    Plan,
    Product,
    Received,
    operands,
)
from propagen.planner.schedule import Schedule
from propagen.planner.search import cheapest_pairing, quick_pairing
from propagen.planner.steps import Lowering
from propagen.progress import Progress, quiet


def make_plan(
    network: Network,
    targets: Iterable[str] | None = None,
    observables: Iterable[str] | None = None,
    progress: Progress = quiet,
    runs: int | None = None,
    given: Mapping[str, str] | None = None,
    diagrams: bool = False,
) -> Plan:
    """Without `targets`, or without `observables`, every variable is one.

    Give `runs` for a plan that is thrown away after about that many runs in NumPy, or
    work that takes as long. The search then stops when it cannot repay its time.
    With `diagrams`, the plan may hold the levels of a decision diagram.
    """
    asked = chosen_names(network, targets, "target")
    observed = chosen_names(network, observables, "observable")
    if not asked:
        raise InputError("a module needs at least one target")
    kept = [*asked, *observed, *(given or ())]
    source = needed_part(network, kept)
    if diagrams and source.gates:
        # Imported here, since it needs NumPy.
        from propagen.planner.diagram import unfolded_for

        network = unfolded_for(source, kept, runs)
    else:
        network = source.unfolded(kept)
    arcs = arc_graph(network)
    sizes = {name: len(variable.states) for name, variable in network.variables.items()}
    families = {name: frozenset({name, *arcs.pred[name]}) for name in arcs}
    parts = sorted(tuple(sorted(part)) for part in nx.weakly_connected_components(arcs))

    hanging = _remove_hanging(arcs)
    names = UniqueNames()
    core = {name: families[name] for name in arcs}
    if runs is None:
        pairing = cheapest_pairing(core, sizes, progress)
    else:
        pairing = quick_pairing(core, sizes, progress, runs)
    progress("ordering the messages")
    schedule = Schedule(group_into_cliques(pairing, names), families, sizes)
    schedule.attach(hanging, names)
    cliques = _cliques(schedule)
    largest = max(cliques, key=lambda clique: clique.size)
    limits.check_clique(largest.variables, largest.size)

    wanted = set(asked)
    wanted.update(part[0] for part in parts if wanted.isdisjoint(part))
    marginals = [schedule.marginal(name) for name in sorted(wanted)]
    work = [schedule.work(draft) for draft in schedule.drafts.values()]
    multiplications = sum(products for products, _ in work)
    entries = sum(stored for _, stored in work)
    messages = _needed(schedule.messages(), marginals, schedule.fans)
    lowering = Lowering(network, cliques, schedule.fans.values())
    for message in messages:
        lowering.add_message(message)
    answers = {m.variable: lowering.add_marginal(m) for m in marginals}
    steps = tuple(lowering.steps)
    lowering.add_total([[answers[v] for v in p if v in answers] for p in parts])
    return Plan(
        source=source,
        network=network,
        targets=asked,
        observables=observed,
        parts=tuple(parts),
        cliques=tuple(cliques),
        fans=tuple(schedule.fans.values()),
        messages=messages,
        marginals=tuple(marginals),
        steps=steps,
        answers=answers,
        total_steps=tuple(lowering.steps[len(steps) :]),
        cost=Cost(multiplications, entries, largest),
        given=dict(sorted((given or {}).items())),
    )


def _cliques(schedule: Schedule) -> list[Clique]:
    labels, cliques = UniqueNames(), []
    for name, draft in sorted(schedule.drafts.items()):
        variables, size = tuple(sorted(draft.variables)), schedule.size(draft.variables)
        label = labels.claim(identifier(draft.own))
        cliques.append(Clique(name, variables, size, tuple(draft.factors), label))
    return cliques


def arc_graph(network: Network) -> "nx.DiGraph[str]":
    arcs: nx.DiGraph[str] = nx.DiGraph()
    arcs.add_nodes_from(network.variables)
    for name, variable in network.variables.items():
        arcs.add_edges_from((parent, name) for parent in variable.parents)
    return arcs


def chosen_names(
    network: Network, names: Iterable[str] | None, role: str
) -> tuple[str, ...]:
    if names is None:
        return tuple(network.variables)
    try:
        return tuple(sorted(matching_names(names, list(network.variables))))
    except ValueError as error:
        raise InputError(f"{role}: {error}") from None


def _remove_hanging(arcs: "nx.DiGraph[str]") -> dict[str, list[str]]:
    """Strip leaves with one parent, repeatedly, and list them under their parents.

    The tree is planned without them, so adding one leaves the rest of it alone.
    """
    children: dict[str, list[str]] = {}
    order = list(nx.lexicographical_topological_sort(arcs))
    for name in reversed(order):
        if not arcs.succ[name] and len(arcs.pred[name]) == 1:
            (parent,) = arcs.pred[name]
            children.setdefault(parent, []).append(name)
            arcs.remove_node(name)
    return {name: sorted(children[name]) for name in order if name in children}


def _needed(
    messages: Sequence[Message], marginals: Sequence[Marginal], fans: dict[str, Fan]
) -> tuple[Message, ...]:
    needed: set[Received] = set()
    unused_fans = dict(fans)

    def use(product: Product) -> None:
        for operand in operands(product):
            if isinstance(operand, Received):
                needed.add(operand)
            elif isinstance(operand, FanProduct) and operand.variable in unused_fans:
                fan = unused_fans.pop(operand.variable)
                needed.update(Received(member, fan.clique) for member in fan.members)

    for marginal in marginals:
        use(marginal.product)
    kept = []
    for message in reversed(messages):
        if Received(message.source, message.target) in needed:
            use(message.product)
            kept.append(message)
    return tuple(reversed(kept))
