"""Reading columns of cases"""

from __future__ import annotations

import itertools
import operator
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from ..algebras.matrices import _Array
from ..algebras.wide import _WideArrays, _widen
from ..core.evidence import _unchanged
from ..core.numbers import _log, _to_decimal
from ..model.model import _Model

# Plain weights within this factor of 1 can be divided in floats.
_PLAIN_WEIGHT = 1e100


class _Column(NamedTuple):
    """The evidence on one variable. Cells that mean the same are of one kind."""

    codes: _Array  # The kind of each case. Kind 0 is unobserved.
    weights: _Array  # In wide numbers of at most 1, by state and kind.
    log_scales: _Array  # Of what each kind's weights were divided by.
    states: _Array  # The one state of each kind, or -1.


class _CellCodes(dict[object, int]):
    """Reads each spelling once."""

    def __init__(self, model: _Model, variable: int) -> None:
        super().__init__({None: 0})
        self._model, self._variable = model, variable
        self.kinds: dict[Any, int] = {None: 0}  # By state, or by a tuple of weights.

    def __missing__(self, cell: object) -> int:
        # True and 1 are one key to a dict, but two labels. No NaN equals another.
        key = cell if type(cell) is str else (type(cell), repr(cell))
        if key not in self:
            self[key] = self.read(cell)
        if isinstance(cell, float) and not self[key] and len(self) < 1000:
            self[cell] = 0  # A column usually repeats one NaN object.
        return self[key]

    def read(self, cell: object) -> int:
        found = self._model.finding(self._variable, cell)
        kind = tuple(found) if isinstance(found, list) else found
        return self.kinds.setdefault(kind, len(self.kinds))

    def of_any(self, cell: object) -> int:
        """Also for a cell that cannot be a key, or that is likely to occur once."""
        if hasattr(cell, "items"):
            return self.read(cell)
        return self[cell] if isinstance(cell, Hashable) else self.__missing__(cell)

    def column(self, codes: _Array) -> _Column:
        size, weights, log_scales = self._model.sizes[self._variable], [], []
        for kind in self.kinds:
            row = kind
            if not isinstance(kind, tuple):
                row = [Fraction(kind in (None, state)) for state in range(size)]
            scale = max(row) or Fraction(1)
            weights += [_to_decimal(weight / scale) for weight in row]
            log_scales.append(_log(_to_decimal(scale)))
        wide = _WideArrays([len(self.kinds), size]).stored((0, 1), weights).entries
        states = [kind if isinstance(kind, int) else -1 for kind in self.kinds]
        return _Column(
            codes, wide.swapaxes(1, 2), np.array(log_scales), np.array(states)
        )


def _evidence_column(model: _Model, variable: int, column: Any) -> _Column:
    name = model.names[variable]
    is_listed = hasattr(column, "__len__") and getattr(column, "ndim", 1) == 1
    if not is_listed or isinstance(column, (str, bytes, Mapping, set, frozenset)):
        hint = '; use to_dict("list")' if isinstance(column, Mapping) else ""
        raise ValueError(f"column {name!r} must list one state for each case{hint}")
    dtype = str(getattr(column, "dtype", "")).lower()
    if dtype in ("float32", "float16"):
        column = np.asanyarray(column).astype(str).astype(float)  # Shortest decimals.
    places = None
    if dtype in ("str", "string", "category"):
        places, column = column.factorize(use_na_sentinel=False)  # pandas is quicker.
    # A masked cell becomes None.
    cells = np.asanyarray(column).tolist() if dtype else list(column)
    try:
        found = _read_cells(model, variable, cells)
    except ValueError as error:
        row = _first_refused(model, variable, cells)
        row = row if places is None else int(np.argmax(places == row))
        place = f"column {name!r}, row {row}: "
        raise type(error)(place + error.args[0], *error.args[1:]) from None
    return found if places is None else found._replace(codes=found.codes[places])


def _read_cells(model: _Model, variable: int, cells: list[Any]) -> _Column:
    codes, translate = _CellCodes(model, variable), model.translators[variable]
    with suppress(TypeError):  # A list or a dict in a cell cannot be a key.
        labels = cells if translate is _unchanged else map(translate, cells)
        return codes.column(np.fromiter(map(codes.__getitem__, labels), np.int32))
    rows, weights = _plain_likelihoods(model.states[variable], cells)
    others = np.setdiff1d(np.arange(len(cells)), rows, assume_unique=True)
    found = np.empty(len(cells), np.int32)
    found[others] = [codes.of_any(cells[row]) for row in others]
    found[rows] = len(codes.kinds) + np.arange(len(rows))
    column, scales = codes.column(found), weights.max(axis=1)
    return _Column(
        found,
        np.concatenate([column.weights, _widen(weights.T / scales)], axis=2),
        np.concatenate([column.log_scales, np.log(scales)]),
        np.concatenate([column.states, np.full(len(rows), -1)]),
    )


def _plain_likelihoods(
    states: Sequence[str], cells: list[Any]
) -> tuple[_Array, _Array]:
    """The rows that are dicts of ordinary weights, and those weights, all at once."""
    size = len(states)
    rows = [
        at for at, one in enumerate(cells) if type(one) is dict and len(one) == size
    ]
    with suppress(KeyError, OverflowError):
        dicts = [cells[at] for at in rows]
        by_state = [list(map(operator.itemgetter(state), dicts)) for state in states]
        if set(map(type, itertools.chain(*by_state))) <= {float, int, np.float64}:
            weights = np.array(by_state, float).T
            in_range = (1 / _PLAIN_WEIGHT < weights) & (weights < _PLAIN_WEIGHT)
            is_plain = (in_range | (weights == 0)).all(axis=1)
            is_plain &= in_range.sum(axis=1) > 1
            return np.array(rows, int)[is_plain], weights[is_plain]
    return np.empty(0, int), np.empty((0, size))


def _first_refused(model: _Model, variable: int, cells: list[Any]) -> int:
    codes = _CellCodes(model, variable)
    for row, cell in enumerate(cells):
        try:
            codes.of_any(cell)
        except ValueError:
            return row
    return 0


def _parameter_column(name: str, column: Any) -> _Array:
    if hasattr(column, "filled"):
        column = column.astype(np.result_type(column, np.float16)).filled(np.nan)
    if getattr(column, "dtype", None) in ("float32", "float16"):
        column = np.asarray(column).astype(str)  # Each stands for its shortest decimal.
    try:
        values = np.asarray(column, dtype=float)
    except (TypeError, ValueError):
        values = np.zeros(())
    if values.ndim != 1:
        raise ValueError(f"parameter {name!r} must be a number, or one for each case")
    if not np.isfinite(values).all():
        row = np.argmin(np.isfinite(values))
        raise ValueError(f"parameter {name!r}, row {row}: {values[row]} is not finite")
    return values
