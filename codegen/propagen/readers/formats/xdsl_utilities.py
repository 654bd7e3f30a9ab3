"""GeNIe's utilities. The weights of `mau` nodes are multiplied into the tables."""

import dataclasses
from collections.abc import Iterator, Sequence
from fractions import Fraction

from propagen.errors import InputError
from propagen.network.parts import LeftOutUtility, Utility
from propagen.readers.draft import Draft
from propagen.readers.formats.xdsl_dynamic import Timeline
from propagen.readers.utilities import number_in, numeric_utility
from propagen.readers.xml_tree import Element

UTILITY_KINDS = ("utility", "mau", "maux")


def add_utilities(draft: Draft, timeline: Timeline, nodes: Sequence[Element]) -> None:
    """As in GeNIe, the utilities and combinations that feed no other are added up."""
    utilities = [node for node in nodes if node.tag in UTILITY_KINDS]
    order = {node.id: position for position, node in enumerate(utilities)}
    weights: dict[str, Fraction] = {}
    # GeNIe lists a node after its parents, so here each weight is whole when it is used.
    for node in reversed(utilities):
        weight = weights.get(node.id, Fraction(1))
        try:
            timeline.check_utility(node)
            if node.tag == "utility":
                draft.nodes.append(_weighted(draft, timeline, node, weight))
                continue
            for parent, share in _shares(node, order):
                weights[parent] = weights.get(parent, 0) + weight * share
            del draft.utilities[node.id]
        except InputError as error:
            draft.nodes.append(LeftOutUtility(node.id, error.cause))


def _weighted(
    draft: Draft, timeline: Timeline, node: Element, weight: Fraction
) -> Utility | LeftOutUtility:
    text = " ".join(node.texts("utilities"))
    listed = " ".join(node.texts("parents"))
    parents = draft.names_in(listed, node.line, len(text.split()))
    utility = numeric_utility(draft, node.id, parents, text, node.line)
    if isinstance(utility, LeftOutUtility):
        return utility
    placed = timeline.placed(draft.utility_family(node.id, parents, node.line))
    table = [weight * Fraction(entry) for entry in utility.table]
    return dataclasses.replace(utility, table=table, parents=placed.parents)


def _shares(node: Element, order: dict[str, int]) -> Iterator[tuple[str, Fraction]]:
    if node.tag == "maux" or node.all("expression"):
        raise InputError("it combines utilities by an expression, not by weights")
    parents, weights = node.words("parents"), node.words("weights")
    for parent in parents:
        if order.get(parent, len(order)) >= order[node.id]:
            raise InputError(f"its parent {parent!r} is not a utility above it")
    if len(weights) != len(parents):
        raise InputError(f"it has {len(weights)} weights for {len(parents)} parents")
    return zip(parents, [Fraction(number_in(word)) for word in weights])
