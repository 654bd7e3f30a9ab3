"""Which tables a question depends on"""

from __future__ import annotations

import functools
import graphlib
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ..core.bits import _union
from ..core.types import _Scope
from ..model.model import _Model

_TableSet = int  # Bit i is set if table i is a member.


class _Graph:
    """For each variable, some sets of tables. Table i belongs to variable i."""

    def __init__(self, scopes: Sequence[_Scope]) -> None:
        self.scopes = scopes
        self.mentioning = [0 for _ in scopes]
        self.ancestry = [0 for _ in scopes]  # Its own table, and its ancestors'.
        parents = {table: set(scope) - {table} for table, scope in enumerate(scopes)}
        for table in graphlib.TopologicalSorter(parents).static_order():
            self.ancestry[table] = self.ancestral(parents[table]) | 1 << table
            for variable in scopes[table]:
                self.mentioning[variable] |= 1 << table

    def ancestral(self, variables: Iterable[int]) -> _TableSet:
        """The tables of other variables are barren: they sum to 1."""
        return _union(map(self.ancestry.__getitem__, variables))


class _Piece(NamedTuple):
    tables: _TableSet
    touching: _TableSet  # All tables that mention one of its unobserved variables.


class _Relevance:
    """The observed variables d-separate the tables into pieces. Weighted ones do not.

    A piece that a target is separated from is a common factor of the numerator and
    the denominator of its marginal. It matters only if it is zero.
    """

    def __init__(
        self, graph: _Graph, observed: Collection[int], weighted: Collection[int]
    ) -> None:
        self.graph, self.observed = graph, observed
        self.informed = graph.ancestral([*observed, *weighted])

    def tables_for(self, targets: Collection[int]) -> _TableSet:
        """What the joint marginal of some unobserved targets depends on."""
        own = _union([1 << target for target in targets])
        return self.piece(own, self.informed | self.graph.ancestral(targets)).tables

    def piece(self, start: _TableSet, among: _TableSet) -> _Piece:
        """The tables that unobserved variables connect with those of the start."""
        scopes, mentioning = self.graph.scopes, self.graph.mentioning
        observed, touching, left = self.observed, start, among
        while frontier := touching & left:
            table = frontier.bit_length() - 1
            left ^= 1 << table
            for variable in scopes[table]:
                if variable not in observed:
                    touching |= mentioning[variable]
        return _Piece(among ^ left, touching)


@functools.cache
def _graph_of(model: _Model) -> _Graph:
    return _Graph([model.scopes[table] for table in range(len(model.names))])
