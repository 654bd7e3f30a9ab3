"""Explanations in a network with gates"""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping
from decimal import localcontext
from typing import NamedTuple

from ..core.bits import _union
from ..core.errors import TableTooLarge
from ..core.types import _WIDE, _Scope
from ..engine.passes import _Factor
from ..engine.pruned import _AlgebraKind, _Engine
from ..engine.relevance import _graph_of, _TableSet
from ..engine.routes import _Goal, _PrunedRoute, _Pruning, _RouteMessage
from ..engine.sizes import _check_size
from .explanation import _Explainer

_MAX_GATE_ENTRIES = 300_000


class _NoisyGate(NamedTuple):
    family: _Scope  # Its own variable, and its causes.
    hidden: _TableSet


class _GateExplainer(_Explainer):
    """A logic gate follows from its inputs, so its maximum is its sum.

    A noisy gate's hidden variables must be summed first, which gives its whole table.
    """

    def __init__(
        self,
        engine: _Engine,
        maxima: _AlgebraKind,
        visible: Container[str],
        gates: Mapping[str, tuple[str, object]],
    ) -> None:
        super().__init__(engine, maxima)
        index, self._noisy = self.model.index, dict[int, _NoisyGate]()
        parents = self.model.tables.parents
        self.implied = _union(1 << index[n] for n in index if n not in visible)
        for name, (kind, _) in gates.items():
            if kind.startswith("noisy"):
                parts, family = [index[name]], {index[name]}
                for part in parts:
                    parts += [index[p] for p in parents[part] if p not in visible]
                    family.update(index[p] for p in parents[part] if p in visible)
                hidden = _union(1 << part for part in parts[1:])
                self._noisy[parts[0]] = _NoisyGate(tuple(sorted(family)), hidden)
            elif name in index:
                self.implied |= 1 << index[name]

    def steps(
        self, pruning: _Pruning, tables: _TableSet
    ) -> tuple[_PrunedRoute, Callable[[int], _Factor]]:
        scopes = {g: self._free(pruning, g) for g in self._noisy if tables >> g & 1}
        hidden = _union(self._noisy[gate].hidden for gate in scopes)
        route, leaf = super().steps(pruning, tables & ~hidden)
        if scopes:
            route = self._widened(route, scopes)
            entries = sum(self.model.size(message.kept) for message in route)
            largest = max(scopes, key=lambda gate: len(scopes[gate]))
            what = f"explaining noisy gates such as {self.model.names[largest]!r}"
            _check_size(self.algebra, entries, what)
        return route, lambda t: (
            self._table(pruning, t, scopes[t]) if t in scopes else leaf(t)
        )

    def _free(self, pruning: _Pruning, gate: int) -> _Scope:
        model, family = self.model, self._noisy[gate].family
        findings = pruning.question.findings
        free = tuple(v for v in family if v not in findings and model.sizes[v] > 1)
        if model.size(free) > _MAX_GATE_ENTRIES:
            raise TableTooLarge(
                f"the noisy gate {model.names[gate]!r} has too many unobserved causes "
                f"to explain: its table would pass {_MAX_GATE_ENTRIES:,} entries; "
                "observe some of them, or ask for a few targets"
            )
        return free

    def _table(self, pruning: _Pruning, gate: int, free: _Scope) -> _Factor:
        query = _Goal(self.model.total, self._noisy[gate].hidden | 1 << gate, free)
        with localcontext(_WIDE):
            sums = self.engine.leaves(True)
            (factor,) = pruning.solve([query], sums)
            return self.algebra.stored(free, sums.algebra.flat(factor, free))

    def _widened(
        self, route: _PrunedRoute, scopes: Mapping[int, _Scope]
    ) -> _PrunedRoute:
        """The same products, with each cause kept until it meets its gates."""
        mentioning = _graph_of(self.model).mentioning.copy()
        for gate, scope in scopes.items():
            for variable in scope:
                mentioning[variable] |= 1 << gate
        tables = next(reversed(route)).tables
        wider: dict[_RouteMessage, _RouteMessage] = {}
        for message, sides in route.items():
            if sides:
                met = sorted({v for side in sides for v in wider[side].kept})
                kept = tuple(v for v in met if mentioning[v] & tables & ~message.tables)
            else:
                kept = scopes.get(message.table, message.kept)
            wider[message] = message._replace(kept=kept)
        return {wider[m]: [wider[side] for side in sides] for m, sides in route.items()}
