"""A solution as people follow it: only situations that arise, and only what matters."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from propagen.evidence.findings import known_states
from propagen.inference.engine import FLOATS, Factor
from propagen.inference.values import ExactValues
from propagen.network.parts import Labels
from propagen.planner.findings import impossible
from propagen.tasks.decide.decimals import Decimals
from propagen.tasks.decide.diagram import InfluenceDiagram
from propagen.tasks.decide.expectations import DiagramTables
from propagen.tasks.decide.solving import Choices
from propagen.tasks.decide.stages import Stages, planned_route
from propagen.text.findings import findings_text

# In place of a choice, for a situation that cannot arise.
NEVER = -1


class Rule(NamedTuple):
    given: dict[str, str]
    choice: str

    def text(self, decision: str) -> str:
        condition = f" if {findings_text(self.given)}" if self.given else ""
        return f"{decision}={self.choice}{condition}"


class ChoiceTable(NamedTuple):
    decision: str
    given: Labels
    choices: Choices

    def simplified(self) -> "ChoiceTable":
        """Without the variables that change no choice. The earliest go first."""
        highest = self.choices
        lowest = np.where(highest == NEVER, np.iinfo(np.intp).max, highest)
        kept: list[str] = []
        for name in self.given:
            low, high = lowest.min(axis=len(kept)), highest.max(axis=len(kept))
            if (low >= high).all():
                lowest, highest = low, high
            else:
                kept.append(name)
        return ChoiceTable(self.decision, tuple(kept), np.asarray(highest))

    def indicator(self, states: int) -> Factor:
        """1 for the state that is chosen, and 0 for the others."""
        chosen = self.choices[..., np.newaxis] == np.arange(states)
        return Factor((*self.given, self.decision), chosen.astype(int))


Policy = list[ChoiceTable]


def whole_policy(plan: Stages, choices: Sequence[Choices]) -> Policy:
    return [ChoiceTable(s.decision, s.given, c) for s, c in zip(plan.stages, choices)]


def agree(one: Policy, other: Policy) -> bool:
    """Whether they choose alike in each situation that arises under both."""
    pairs = ((a.choices, b.choices) for a, b in zip(one, other))
    return all(((a == b) | (a == NEVER) | (b == NEVER)).all() for a, b in pairs)


def rules_of(diagram: InfluenceDiagram, policy: Policy) -> dict[str, list[Rule]]:
    variables = diagram.network.variables
    rules = {}
    for decision, given, choices in map(ChoiceTable.simplified, policy):
        situations = itertools.product(*(variables[name].states for name in given))
        rules[decision] = [
            Rule(dict(zip(given, situation)), variables[decision].states[choice])
            for situation, choice in zip(situations, choices.flat)
            if choice != NEVER
        ]
    return rules


class Situations:
    """Finds those that can arise, for all decisions in one pass each way."""

    def __init__(self, diagram: InfluenceDiagram, plan: Stages) -> None:
        self._diagram, self._plan = diagram, plan
        told = [name for stage in plan.stages for name in stage.given]
        self._tables = diagram.chance_behind(told)
        scopes = [(*stage.given, stage.decision) for stage in plan.stages]
        scopes += map(diagram.family, self._tables)
        subject = "what can arise under the policy"
        self._route = planned_route(diagram, scopes, (), subject)

    def arising(self, choices: Sequence[Choices], values: ExactValues) -> Policy:
        """With `NEVER` for the others. Refuses findings that are impossible."""
        diagram, policy = self._diagram, whole_policy(self._plan, choices)
        leaves = DiagramTables(diagram, Decimals(diagram, values))
        tables = [one.indicator(diagram.sizes[one.decision]) for one in policy]
        tables += map(leaves.probability, self._tables)
        one, wanted = FLOATS.table((), 1), range(len(policy))
        messages = self._route.forward([*map(_support, tables)], self, one, (), wanted)
        if not messages.total.entries:
            raise impossible(known_states(diagram.evidence), diagram.likelihoods)
        for at, outside in messages.backward(one):
            decision, given, own = policy[at]
            joint = self.multiply(outside, _support(tables[at]), given)
            arises = FLOATS.floats(joint, given) > 0
            policy[at] = ChoiceTable(decision, given, np.where(arises, own, NEVER))
        return policy

    def multiply(self, left: Factor, right: Factor, kept: Labels) -> Factor:
        return _support(FLOATS.multiply(left, right, kept))


def _support(factor: Factor) -> Factor:

    return FLOATS.table(factor.scope, factor.entries > 0)
