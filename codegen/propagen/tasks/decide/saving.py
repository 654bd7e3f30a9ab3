"""The ordinary network in which each decision follows its best policy."""

from propagen.errors import InputError
from propagen.evidence.findings import checked_evidence
from propagen.inference.values import defaults
from propagen.network.model import Network
from propagen.network.parts import certain_row
from propagen.network.replacing import with_variables
from propagen.tasks.decide.deciding import BestPolicy, planned
from propagen.tasks.decide.decimals import solve_at
from propagen.tasks.decide.policy import whole_policy


def decided(network: Network, best: BestPolicy) -> Network:
    """Its tables also say what is best in situations that the policy itself avoids."""
    if best.policy is None or best.values is None:
        raise InputError("there is no one policy to save, as a parameter has no value")
    diagram, plan = planned(network, checked_evidence(network, best.evidence))
    solution = solve_at(diagram, plan, best.values)
    variables, tables = diagram.source.variables, []
    for whole in whole_policy(plan, solution.choices):
        decision, given, choices = whole.simplified()
        width = diagram.sizes[decision]
        rows = tuple(certain_row(int(choice), width) for choice in choices.flat)
        states = tuple(variables[name].states for name in given)
        tables.append(variables[decision].with_table(given, states, rows))
    old = defaults(network)
    changed = {n: value for n, value in best.values.items() if value != old.get(n)}
    return (
        with_variables(diagram.source, tables).with_values(changed).without_utilities()
    )
