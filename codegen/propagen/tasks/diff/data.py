"""The comparison of two networks, as plain data."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from propagen.evidence.findings import as_plain_data, checked_evidence
from propagen.expressions.text import expression_text
from propagen.inference.question import chosen_variables
from propagen.inference.values import checked_values
from propagen.network.model import Network
from propagen.network.parts import Parameter
from propagen.tasks.diff.cases import DiffCase, in_new, in_old
from propagen.tasks.diff.comparison import Comparison, Movement
from propagen.tasks.diff.model_diff import ModelDiff
from propagen.tasks.diff.movement import Move


def diff(
    old: Network,
    new: Network,
    targets: Iterable[str] | None = None,
    evidence: Mapping[str, Any] | None = None,
    *,
    cases: Iterable[Mapping[str, Any]] | None = None,
    parameters: Mapping[str, Any] | None = None,
    top: int | None = 10,
) -> dict[str, Any]:
    """What `propagen diff --format json` prints. Names are those of the new network."""
    comparison = Comparison(old, new, checked_values(parameters, new, old.parameters))

    def read(findings: Mapping[str, Any] | None) -> DiffCase:
        return comparison.reader.read(lambda one: checked_evidence(one, findings))

    movement = comparison.movement(
        None if targets is None else chosen_variables(new, targets),
        read(evidence),
        None if cases is None else list(map(read, cases)),
        top,
    )
    return as_data(comparison.changes, movement, top)


def as_data(changes: ModelDiff, movement: Movement, top: int | None) -> dict[str, Any]:
    return {
        "renamed": [rename._asdict() for rename in changes.renamed],
        "variables": [
            {"name": c.name, "old": c.old and [*c.old], "new": c.new and [*c.new]}
            for c in changes.variables
        ],
        "arcs": {
            "added": list(map(list, changes.arcs_added)),
            "removed": list(map(list, changes.arcs_removed)),
        },
        "parameters": [
            {"name": c.name, "old": _parameter(c.old), "new": _parameter(c.new)}
            for c in changes.parameters
        ],
        "kinds": list(map(asdict, changes.kinds)),
        "bounds": list(map(asdict, changes.bounds)),
        "rows": list(map(asdict, changes.rows)),
        "causes": list(map(asdict, changes.causes)),
        "knows": list(map(asdict, changes.knows)),
        "utilities": list(map(asdict, changes.utilities)),
        "titles": list(map(asdict, changes.titles)),
        "marginals": list(map(_move, movement.marginals[:top])),
        "not_compared": movement.obstacle,
        **_evidence(movement.evidence),
        "conditional": list(map(_move, movement.conditional)),
        "impossible": [
            {**_evidence(one.evidence), "network": one.network}
            for one in movement.impossible
        ],
        "compared": {
            "targets": list(movement.targets),
            "source": movement.source,
            "tried": movement.tried,
            "untried": movement.untried,
        },
    }


def _move(move: Move) -> dict[str, Any]:
    return vars(move) | _evidence(move.evidence)


def _evidence(case: DiffCase) -> dict[str, Any]:
    data = {"evidence": as_plain_data(in_new(case))}
    if in_old(case) != in_new(case):
        data["old_evidence"] = as_plain_data(in_old(case))
    return data


def _parameter(parameter: Parameter | None) -> dict[str, Any] | None:
    if parameter is None:
        return None
    data: dict[str, Any] = {
        "value": None if parameter.value is None else float(parameter.value),
        "low": float(parameter.low),
        "high": float(parameter.high),
    }
    if parameter.formula:
        data["formula"] = expression_text(parameter.formula)
    return data
