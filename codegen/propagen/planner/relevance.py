"""What a question depends on, by the rule that generated modules follow."""

from collections.abc import Collection

from propagen.errors import InputError
from propagen.network.model import Network
from propagen.templates.python.engine.relevance import _Graph, _Relevance


class Dependence:
    """Answers any number of such questions about one network."""

    def __init__(self, network: Network) -> None:
        self._network, self._names = network, list(network.variables)
        self._numbers = {name: at for at, name in enumerate(self._names)}
        families = ((*v.parents, v.name) for v in network.variables.values())
        self._graph = _Graph([self._scope(family) for family in families])

    def tables(
        self,
        targets: Collection[str],
        observed: Collection[str] = (),
        weighted: Collection[str] = (),
    ) -> list[str]:
        """The variables whose tables can move the targets' joint marginal.

        The `observed` are each in one state. The `weighted` have a likelihood, or are
        observed in some cases only. Other tables can at most rule the evidence out.
        """
        number = self._numbers.__getitem__
        known = set(map(number, observed))
        relevance = _Relevance(self._graph, known, list(map(number, weighted)))
        found = relevance.tables_for(set(map(number, targets)) - known)
        digits = reversed(f"{found:b}")
        return [name for name, digit in zip(self._names, digits) if digit == "1"]

    def _scope(self, family: tuple[str, ...]) -> tuple[int, ...]:
        """A variable with one state links nothing."""
        variables = self._network.variables
        return tuple(self._numbers[n] for n in family if len(variables[n].states) > 1)


def open_decisions(
    network: Network,
    targets: Collection[str],
    observed: Collection[str] = (),
    weighted: Collection[str] = (),
) -> list[str]:
    """The decisions that the targets depend on, and that are not observed.

    For the probability of evidence, the targets are the variables that have evidence,
    and only the decisions and the findings that always hold count as observed.
    """
    if set(network.decisions).issubset(observed):
        return []
    needed = set(Dependence(network).tables(targets, observed, weighted))
    return [name for name in network.decisions if name in needed]


def check_decisions(
    network: Network,
    targets: Collection[str],
    observed: Collection[str] = (),
    weighted: Collection[str] = (),
) -> None:
    if found := open_decisions(network, targets, observed, weighted):
        states = ", ".join(map(repr, network.variables[found[0]].states))
        raise InputError(
            f"the answer depends on the decision {found[0]!r}: give it as a finding, "
            f"one of {states}"
        )
