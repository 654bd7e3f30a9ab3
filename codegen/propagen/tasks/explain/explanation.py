"""A plan as a reader wants it: numbered messages, and the parameters behind each."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from propagen.backends.options import Options
from propagen.errors import InputError
from propagen.generation import plan_for
from propagen.identifiers import UniqueNames, identifier
from propagen.network.model import Network
from propagen.network.parts import Variable
from propagen.network.unfolding import Combination, Link
from propagen.planner.plan import Operand, Plan, Potential, Received, operands
from propagen.progress import Progress, quiet


@dataclass(frozen=True)
class ExplainedClique:
    name: str
    variables: tuple[str, ...]
    entries: int
    tables: tuple[str, ...]
    parameters: tuple[str, ...]


@dataclass(frozen=True)
class ExplainedMessage:
    number: int
    source: str
    target: str
    separator: tuple[str, ...]
    sums_out: tuple[str, ...]
    inward: bool
    parameters: tuple[str, ...]


@dataclass(frozen=True)
class ExplainedFunction:
    backend: str
    # Why the question cannot be a function in this language, if it cannot.
    refusal: str | None
    multiplications: int | None = None
    loops: bool | None = None
    guard: bool | None = None


@dataclass(frozen=True)
class PlanExplanation:
    # The whole network, with the utilities that no plan holds.
    network: Network
    plan: Plan
    cliques: list[ExplainedClique]
    messages: list[ExplainedMessage]
    monomial_bound: int
    largest_clique: str
    # Empty unless the plan is that of a function.
    functions: list[ExplainedFunction]


def explain_network(
    network: Network,
    targets: Iterable[str] | None,
    observables: Iterable[str] | None,
    given: Mapping[str, str],
    as_function: bool,
    progress: Progress = quiet,
) -> PlanExplanation:
    """For the plan that `generate` would follow."""
    kind = Options(function="function" if as_function else None)
    plan = plan_for(network, targets, observables, given, kind, progress)
    return _explained(network, plan, _explained_functions(plan) if as_function else [])


def _explained_functions(plan: Plan) -> list[ExplainedFunction]:
    """What the plan's question comes to as a plain function, in each language."""
    from propagen.backends.functions import PRINTERS
    from propagen.circuit.circuit import make_circuit

    explained = []
    for backend, printer in PRINTERS.items():
        try:
            circuit = make_circuit(plan, printer.language, UniqueNames())
        except InputError as error:
            explained.append(ExplainedFunction(backend, str(error)))
            continue
        facts = circuit.multiplications(), bool(circuit.arrays), bool(circuit.guard)
        explained.append(ExplainedFunction(backend, None, *facts))
    return explained


def _explained(
    network: Network, plan: Plan, functions: list[ExplainedFunction]
) -> PlanExplanation:
    """A gate's hidden variables, and cliques named after them, are told by the gate."""
    parts, names = _gate_parts(plan.network), _clique_names(plan)

    def shown(variables: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(parts.get(name, name) for name in variables)

    cliques = [
        ExplainedClique(
            names[clique.name],
            shown(clique.variables),
            clique.size,
            shown(clique.tables),
            tuple(sorted(_parameters_in(plan.network, clique.tables))),
        )
        for clique in plan.cliques
    ]
    behind = _parameters_behind_messages(plan)
    messages = [
        ExplainedMessage(
            number=number,
            source=names[message.source],
            target=names[message.target],
            separator=shown(message.separator),
            sums_out=shown(message.summed),
            inward=message.inward,
            parameters=tuple(sorted(parameters)),
        )
        for number, (message, parameters) in enumerate(zip(plan.messages, behind), 1)
    ]
    bound = math.prod(map(_monomials, plan.network.variables.values()))
    largest = names[plan.cost.largest_clique.name]
    return PlanExplanation(network, plan, cliques, messages, bound, largest, functions)


def _gate_parts(network: Network) -> dict[str, str]:
    """What each hidden variable stands for."""
    parts = {}
    subtotals: Counter[str] = Counter()
    for name in sorted(network.hidden):
        match network.origins[name]:
            case Link(gate, None):
                parts[name] = f"leak of {gate}"
            case Link(gate, parent):
                parts[name] = f"effect of {parent} on {gate}"
            case Combination(gate):
                subtotals[gate] += 1
                parts[name] = f"subtotal {subtotals[gate]} of {gate}"
    return parts


def _clique_names(plan: Plan) -> dict[str, str]:
    """Each keeps its own, unless that spells a hidden variable."""
    hidden, unique = set(plan.network.hidden), UniqueNames()
    names, gates = {}, {}
    for clique in plan.cliques:
        inside = [name for name in clique.variables if name in hidden]
        if inside and clique.name not in map(identifier, {*clique.variables} - hidden):
            gates[clique.name] = identifier(plan.network.origins[inside[0]].gate)
        else:
            names[clique.name] = unique.claim(clique.name)
    counts: Counter[str] = Counter()
    for name, gate in gates.items():
        counts[gate] += 1
        names[name] = unique.claim(f"{gate}_part_{counts[gate]}")
    return names


def _parameters_in(network: Network, tables: tuple[str, ...]) -> set[str]:
    return {name for table in tables for name in network.variables[table].parameters}


def _parameters_behind_messages(plan: Plan) -> Iterator[set[str]]:
    cliques = {clique.name: clique for clique in plan.cliques}
    fan_of = {
        Received(member, fan.clique): fan.variable
        for fan in plan.fans
        for member in fan.members
    }
    behind: dict[Received, set[str]] = {}
    # For each fan, the members that each parameter has arrived from so far.
    senders: dict[str, dict[str, set[str]]] = {fan.variable: {} for fan in plan.fans}

    def parameters(operand: Operand) -> set[str]:
        if isinstance(operand, Potential):
            tables = cliques[operand.clique].factors[operand.index]
            return _parameters_in(plan.network, tables)
        if isinstance(operand, Received):
            return behind[operand]
        arrived = senders[operand.variable]
        return {name for name in arrived if arrived[name] != {operand.without}}

    for message in plan.messages:
        sent = Received(message.source, message.target)
        behind[sent] = set().union(*map(parameters, operands(message.product)))
        if sent in fan_of:
            for name in behind[sent]:
                senders[fan_of[sent]].setdefault(name, set()).add(message.source)
        yield behind[sent]


def _monomials(variable: Variable) -> int:
    """Theorem 4's 1 + s, which this count extends to entries that are not affine."""
    if not variable.parameters:
        return 1
    return len({(), *(powers for e in variable.formulas() for powers in e.terms())})
