"""The joint distribution of any targets"""

from __future__ import annotations

import itertools

from ..core.errors import TableTooLarge
from .pruned import _Engine
from .routes import _Goal, _Pruning
from .sizes import _check_size

_MAX_JOINT_STATES = 2**20


def _joint(engine: _Engine, pruning: _Pruning) -> dict[tuple[str, ...], float]:
    """Messages carry the targets along, so they need not share a clique."""
    model, findings = engine.model, pruning.question.findings
    targets = pruning.question.targets
    if len(set(targets)) < len(targets):
        raise ValueError("the targets of a joint distribution must be distinct")
    if model.size(targets) > _MAX_JOINT_STATES:
        raise TableTooLarge(
            f"these {len(targets)} targets have more than {_MAX_JOINT_STATES:,} joint "
            "states; ask for fewer at once"
        )
    hidden = tuple(t for t in targets if t not in findings and model.sizes[t] > 1)
    tables = pruning.tables_for(hidden)
    root = model.roots[hidden[0]] if hidden else model.total
    if tables & ~pruning.behind[root]:  # The network is not connected.
        root = model.total
    query = _Goal(root, tables, hidden)
    entries = sum(model.size(message.kept) for message in pruning.route([query])[1])
    _check_size(engine.leaves(False).algebra, entries, "this joint distribution")
    (shares,) = engine.conditionals(pruning, [query])
    states = [model.states[target] for target in targets]
    agreeing = [
        [labels[findings[target]]] if target in findings else labels
        for target, labels in zip(targets, states)
    ]
    distribution = dict.fromkeys(itertools.product(*states), 0.0)
    distribution.update(zip(itertools.product(*agreeing), shares))
    return distribution
