"""`propagen.decide`."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from propagen.errors import InputError
from propagen.evidence.findings import Evidence, as_plain_data, checked_evidence
from propagen.inference.question import chosen_variables
from propagen.inference.values import (
    ExactValues,
    checked_values,
    defaults,
    with_defaults,
)
from propagen.network.model import Network
from propagen.notes import note
from propagen.progress import Progress, quiet
from propagen.runtime import unknown_name
from propagen.tasks.decide.decimals import as_float, solve_at
from propagen.tasks.decide.diagram import InfluenceDiagram
from propagen.tasks.decide.memory import Memory
from propagen.tasks.decide.policy import Rule, Situations, rules_of, whole_policy
from propagen.tasks.decide.solving import Solution
from propagen.tasks.decide.stages import Stages, plan_stages


class PolicyPiece(NamedTuple):
    """An end is a Fraction where it is known exactly, and is then given as text too."""

    low: Fraction | float
    high: Fraction | float
    formula: str | None
    policy: dict[str, list[Rule]]
    exact_low: str | None
    exact_high: str | None


class BestPolicy(NamedTuple):
    # The first four are None if the parameter of `over` has no value.
    expected_utility: float | None = None
    policy: dict[str, list[Rule]] | None = None
    options: dict[str, float] | None = None
    formula: str | None = None
    pieces: list[PolicyPiece] | None = None
    # Whether it is proved that no piece is missed.
    proved: bool | None = None
    information: dict[str, float] | None = None
    # The findings, which count as known from the start, and the parameters' values.
    evidence: dict[str, Any] | None = None
    values: dict[str, Fraction] | None = None


def decide(
    network: Network,
    evidence: Mapping[str, Any] | None = None,
    parameters: Mapping[str, Any] | None = None,
    over: str | None = None,
    learn: Iterable[str] = (),
    *,
    progress: Progress = quiet,
) -> BestPolicy:
    """The policy with the highest expected utility, assuming that nothing is forgotten.

    `over` names a parameter, whose range is cut where the best policy changes. `learn`
    names variables, and asks what knowing each from the start would add.
    """
    findings = checked_evidence(network, evidence)
    settings = checked_values(parameters, network)
    learnt = chosen_variables(network, learn) if learn else []
    if over is not None and over not in list(network.parameters):
        raise InputError(unknown_name("parameter", over, network.parameters))
    progress("planning")
    diagram, plan = planned(network, findings)
    Memory(diagram).note_additions()
    needed = diagram.underlying()
    result = BestPolicy(information={}, evidence=as_plain_data(findings))
    if over is None or learnt or needed <= {*settings, *defaults(network)}:
        values = with_defaults(network, settings, needed)
        progress("solving")
        solution = solve_at(diagram, plan, values)
        result = _with_solution(result, diagram, plan, solution, values)
        gains = {name: _gain(diagram, name, solution, values) for name in learnt}
        result = result._replace(information=gains)
    if over is not None:
        pieces, proved = _pieces(network, findings, settings, over, progress)
        result = result._replace(pieces=pieces, proved=proved)
    return result._replace(values=with_defaults(network, settings))


def planned(
    network: Network, evidence: Evidence, learnt: Sequence[str] = ()
) -> tuple[InfluenceDiagram, Stages]:
    diagram = InfluenceDiagram(network, evidence, learnt)
    plan = plan_stages(diagram)
    Memory(diagram).check_order(plan)
    return diagram, plan


def _with_solution(
    result: BestPolicy,
    diagram: InfluenceDiagram,
    plan: Stages,
    solution: Solution,
    values: ExactValues,
) -> BestPolicy:
    policy = Situations(diagram, plan).arising(solution.choices, values)
    formula = options = None
    if diagram.parameters():
        from propagen.tasks.decide.polynomials import policy_formula

        formula = policy_formula(diagram, whole_policy(plan, solution.choices), {})
    if solution.options:
        states = diagram.network.variables[diagram.order[0]].states
        options = dict(zip(states, map(as_float, solution.options)))
    return result._replace(
        expected_utility=as_float(solution.total),
        policy=rules_of(diagram, policy),
        options=options,
        formula=formula,
    )


def _gain(
    diagram: InfluenceDiagram, name: str, without: Solution, values: ExactValues
) -> float:
    try:
        informed = planned(diagram.source, diagram.evidence, [name])
    except InputError as error:
        raise InputError(f"learning {name}: {error}") from None
    return as_float(solve_at(*informed, values).total, minus=without.total)


def _pieces(
    network: Network,
    evidence: Evidence,
    settings: ExactValues,
    over: str,
    progress: Progress,
) -> tuple[list[PolicyPiece], bool]:
    from propagen.tasks.decide.pieces import Sweep, with_free_parameter
    from propagen.tasks.decide.polynomials import policy_formula

    if network.parameters[over].formula:
        note(
            f"{over} is derived; it moves by itself, and other values stay as they are"
        )
    network = with_free_parameter(network, over)
    diagram, plan = planned(network, evidence)
    values = with_defaults(network, settings, diagram.underlying() - {over})
    values.pop(over, None)
    spans, proved = Sweep(diagram, plan, over, values, progress).spans()
    pieces: list[PolicyPiece] = []
    for *ends, policy in spans:
        progress("writing formulas", len(pieces) / len(spans))
        low, high = (end.value if end.is_exact else float(end.value) for end in ends)
        texts = (str(end.value) if end.is_exact else None for end in ends)
        formula = policy_formula(diagram, policy, values)
        pieces.append(
            PolicyPiece(low, high, formula, rules_of(diagram, policy), *texts)
        )
    return pieces, proved
