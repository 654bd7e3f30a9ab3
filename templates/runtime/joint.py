"""The joint distribution of any targets"""

from __future__ import annotations

import itertools

from .errors import TableTooLarge
from .relevance import Relevance
from .routes import in_order, routes_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .engine import Engine, Solve
    from .model import Question

MAX_JOINT_STATES = 2**20


def joint_distribution(
    engine: Engine, question: Question, names: Iterable[str] | None, solve: Solve
) -> dict[tuple[str, ...], float]:
    """Messages carry the targets along, so they need not share a clique."""
    model, router, findings = engine.model, engine.router, question.findings
    if not (names is None or isinstance(names, (str, int))):
        names = list(names)
    targets = model.chosen(names)
    if isinstance(names, list) and len(targets) < len(names):
        raise ValueError("the targets of a joint distribution must be distinct")
    if engine.floats.size(targets) > MAX_JOINT_STATES:
        raise TableTooLarge(
            f"these {len(targets)} targets have more than {MAX_JOINT_STATES:,} joint "
            "states; ask for fewer at once"
        )
    hidden = tuple(
        [
            number
            for number in targets
            if number not in findings and model.sizes[number] > 1
        ]
    )
    relevance = Relevance(router.graph, question)
    tables, floats = relevance.tables_for(hidden), engine.floats
    by_part: dict[int, list[int]] = {}
    for number in sorted(hidden):
        by_part.setdefault(model.part_of[number], []).append(number)
    sums = [router.toward(some[0], tables, (*some,)) for some in by_part.values()]
    routes = in_order(routes_for(router, sums, question))
    entries = sum([floats.size(route.kept) for route in routes])
    floats.check_size(entries, "this joint distribution")
    parts = engine.conditionals(question, sums + router.checks(relevance, sums), solve)
    product = floats.factor((), [1.0])
    for (_, _, kept), shares in zip(sums, parts):
        part = floats.factor(kept, shares)
        product = (
            floats.multiply(product, part, frozenset(hidden)) if product[0] else part
        )
    values = floats.flat(product, hidden)
    states = [model.states[number] for number in targets]
    agreeing = [
        [labels[findings[number]]] if number in findings else labels
        for number, labels in zip(targets, states)
    ]
    distribution = dict.fromkeys(itertools.product(*states), 0.0)
    distribution.update(zip(itertools.product(*agreeing), values))
    return distribution
