"""The clique tree, with the order of multiplication inside each clique."""

from dataclasses import dataclass, field

import networkx as nx
from networkx.utils import UnionFind

from propagen.identifiers import UniqueNames, identifier
from propagen.planner.pairing import Pairing, VariableSet
from propagen.planner.plan import Pair, Potential, Product, Received, operands

# A clique with more neighbours is split, so that its messages share their products.
_MAX_NEIGHBOURS = 4
# Up to this size, a clique's tables are multiplied into one potential first.
_SMALL_CLIQUE = 16
_LONGEST_NAME = 20


@dataclass
class CliqueDraft:
    """A clique under construction.

    `inside` multiplies its potential and what its children send; the result is its
    message to `parent`.
    """

    name: str
    variables: VariableSet
    parent: str | None
    # One of its variables, which its parent lacks if there is such a one.
    own: str
    factors: list[tuple[str, ...]] = field(default_factory=list)
    inside: Product = field(init=False)


def clique_name(variables: VariableSet, own: str, names: UniqueNames) -> str:
    """All its variables where that is short, and otherwise one that it sums out."""
    spelt = "_".join(map(identifier, sorted(variables)))
    return names.claim(spelt if 0 < len(spelt) <= _LONGEST_NAME else identifier(own))


def group_into_cliques(pairing: Pairing, names: UniqueNames) -> dict[str, CliqueDraft]:
    """Merge each node of the binary tree into a neighbour that covers its cluster."""
    tree: nx.DiGraph[int] = nx.DiGraph()
    tree.add_nodes_from(range(len(pairing.scopes)))
    for node, children in sorted(pairing.children.items()):
        tree.add_edges_from((node, child) for child in children)
    groups, variables = _merge(tree, pairing)
    tops = [
        node
        for root in pairing.roots
        for node in nx.dfs_preorder_nodes(tree, root)
        if all(groups[above] != groups[node] for above in tree.pred[node])
    ]
    drafts: dict[int, CliqueDraft] = {}
    for top in tops:
        clique = variables[groups[top]]
        own = min(clique - pairing.scopes[top] or clique)
        parent = next((drafts[groups[above]].name for above in tree.pred[top]), None)
        drafts[groups[top]] = CliqueDraft(
            clique_name(clique, own, names), clique, parent, own
        )

    def product(node: int, draft: CliqueDraft) -> Product:
        if drafts[groups[node]] is not draft:
            return Received(drafts[groups[node]].name, draft.name)
        if node in pairing.children:
            return Pair(*(product(child, draft) for child in pairing.children[node]))
        draft.factors.append((pairing.tables[node],))
        return Potential(draft.name, len(draft.factors) - 1)

    for top in tops:
        draft = drafts[groups[top]]
        draft.inside = product(top, draft)
        if len(draft.factors) > 1 and pairing.size(draft.variables) <= _SMALL_CLIQUE:
            _join_potential(draft, pairing)
    return {draft.name: draft for draft in drafts.values()}


def _merge(
    tree: "nx.DiGraph[int]", pairing: Pairing
) -> tuple["UnionFind[int]", dict[int, VariableSet]]:
    groups: UnionFind[int] = UnionFind()
    variables = {node: pairing.cluster(node) for node in tree}
    degrees = {node: len(tree.pred[node]) + len(tree.succ[node]) for node in tree}
    # Tables go first: merging one never adds a neighbour.
    edges = sorted(tree.edges, key=lambda edge: (edge[1] in pairing.children, edge))
    merged = True
    while merged:
        merged = False
        for edge in edges:
            one, other = (groups[node] for node in edge)
            degree = degrees[one] + degrees[other] - 2
            small, large = sorted((variables[one], variables[other]), key=len)
            if one != other and small <= large and degree <= _MAX_NEIGHBOURS:
                groups.union(one, other)
                variables[groups[one]], degrees[groups[one]] = large, degree
                merged = True
    return groups, variables


def _join_potential(draft: CliqueDraft, pairing: Pairing) -> None:
    """Multiply all the tables together, at the place of the largest."""
    sizes = [pairing.size(pairing.family(table)) for (table,) in draft.factors]
    largest = Potential(draft.name, sizes.index(max(sizes)))

    def joined(product: Product) -> Product:
        if not isinstance(product, Pair):
            return Potential(draft.name, 0) if product == largest else product
        sides = [
            joined(side)
            for side in product
            if any(o == largest or isinstance(o, Received) for o in operands(side))
        ]
        return Pair(*sides) if len(sides) == 2 else sides[0]

    draft.inside = joined(draft.inside)
    draft.factors = [tuple(table for _, (table,) in sorted(zip(sizes, draft.factors)))]
