"""Reading columns of cases"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..algebras.matrices import _Array
from ..model.lottery import _Model
from ..model.questions import _Question


class _Column(NamedTuple):
    kinds: list[_Question]  # The evidence that each kind of cell stands for.
    codes: _Array  # The kind of each case. Kind 0 is unobserved.


class _CellCodes(dict[object, int]):
    """Reads each spelling once."""

    def __init__(self, model: _Model, name: str) -> None:
        super().__init__({None: 0})
        self._model, self._name = model, name
        self.kinds = [_Question({}, {}, {}, [])]
        self._by_meaning = {str(self.kinds[0]): 0}

    def __missing__(self, cell: object) -> int:
        # True and 1 are one key to a dict, but two labels. No NaN equals another.
        key = cell if type(cell) is str else (type(cell), repr(cell))
        if key not in self:
            kind = _Question({}, {}, {}, [])
            self._model.observe(kind, self._name, cell)
            self[key] = self._by_meaning.setdefault(str(kind), len(self.kinds))
            if self[key] == len(self.kinds):
                self.kinds.append(kind)
        if isinstance(cell, float) and not self[key] and len(self) < 1000:
            self[cell] = 0  # A column usually repeats one NaN object.
        return self[key]


def _evidence_column(model: _Model, name: str, column: Any) -> _Column:
    is_listed = hasattr(column, "__len__") and getattr(column, "ndim", 1) == 1
    if not is_listed or isinstance(column, (str, bytes, Mapping, set, frozenset)):
        hint = '; use to_dict("list")' if isinstance(column, Mapping) else ""
        raise ValueError(f"column {name!r} must list one state for each case{hint}")
    if str(getattr(column, "dtype", "")).lower() in ("float32", "float16"):
        column = np.asanyarray(column).astype(str).astype(float)  # Shortest decimals.
    places = None
    if str(getattr(column, "dtype", "")) in ("str", "string", "category"):
        places, column = column.factorize(use_na_sentinel=False)  # pandas is quicker.
    # A masked cell becomes None.
    cells = np.asanyarray(column).tolist() if hasattr(column, "dtype") else list(column)
    if binned := getattr(model, "binned", None):
        cells = binned(name, cells)
    codes, unread = _CellCodes(model, name), iter(cells)
    try:
        try:
            found = np.fromiter(map(codes.__getitem__, unread), np.int32, len(cells))
        except TypeError:  # A list or a dict in a cell cannot be a key.
            unread = iter(cells)
            found = np.fromiter(map(codes.__missing__, unread), np.int32, len(cells))
    except ValueError as error:
        row = len(cells) - len(list(unread)) - 1
        row = row if places is None else int(np.argmax(places == row))
        place = f"column {name!r}, row {row}: "
        raise type(error)(place + error.args[0], *error.args[1:]) from None
    return _Column(codes.kinds, found if places is None else found[places])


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
    for row in np.flatnonzero(~np.isfinite(values))[:1]:
        raise ValueError(f"parameter {name!r}, row {row}: {values[row]} is not finite")
    return values


def _case_count(cases: Any, columns: list[Any]) -> int:
    lengths = sorted(set(map(len, columns)))
    if len(lengths) > 1:
        raise ValueError(f"the columns differ in length: {lengths}")
    indexes = [column.index for column in columns if hasattr(column, "iloc")]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise ValueError(
            "the columns differ in their index: align them, or pass arrays"
        )
    return lengths[0] if lengths else len(getattr(cases, "index", [0]))
