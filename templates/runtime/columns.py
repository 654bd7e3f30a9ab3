"""Reading columns of cases"""

from __future__ import annotations

import numpy as np

from .errors import unknown_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .arrays import Array
    from .model import Model

UNOBSERVED = -1
# What pandas.read_csv turns into NaN unless it is told otherwise.
_READ_AS_MISSING = {
    *("#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND"),
    *("1.#QNAN", "<NA>", "N/A", "NA", "NULL", "NaN", "None", "n/a", "nan", "null"),
}


class _StateCodes(dict):  # type: ignore[type-arg]
    """The state that each cell stands for, worked out once for each spelling."""

    def __init__(self, model: Model, number: int) -> None:
        super().__init__({None: UNOBSERVED})
        self._model, self._number = model, number

    def __missing__(self, cell: Any) -> int:
        if isinstance(cell, str):
            blank = not cell.strip()
            code = self[cell] = UNOBSERVED if blank else self._state(cell)
            return code
        missing = type(cell).__name__ in ("NAType", "NaTType")
        if not (missing or cell != cell):  # noqa: PLR0124
            # True and 1 are one key to a dict, but two labels.
            key = type(cell), cell
            if key not in self:
                self[key] = self._state(cell)
            return int(self[key])
        for state in _READ_AS_MISSING.intersection(self._model.states[self._number]):
            raise ValueError(
                f"a missing value might be the state {state!r}, which pandas reads as "
                "missing: read the file with keep_default_na=False, and leave "
                "unobserved cells empty"
            )
        if len(self) < 1000:  # a column usually repeats one NaN object
            self[cell] = UNOBSERVED
        return UNOBSERVED

    def _state(self, cell: Any) -> int:
        return self._model.state(self._number, cell)


def state_codes(model: Model, number: int, column: Any) -> Array:
    """The number of the state in each cell of a column, or UNOBSERVED."""
    name = model.names[number]
    if isinstance(column, str) or not hasattr(column, "__len__"):
        raise ValueError(f"column {name!r} must list one state for each case")
    cells = np.asarray(column).tolist() if hasattr(column, "dtype") else list(column)
    codes, unread = _StateCodes(model, number), iter(cells)
    try:
        return np.fromiter(map(codes.__getitem__, unread), np.int32, len(cells))
    except (ValueError, TypeError) as error:
        row = len(cells) - len(list(unread)) - 1
        raise ValueError(f"column {name!r}, row {row}: {error}") from None


def parameter_column(model: Model, name: str, column: Any) -> Array:
    if name not in model.parameters:
        raise ValueError(unknown_name("parameter", name, model.parameters))
    if getattr(column, "dtype", None) in ("float32", "float16"):
        column = np.asarray(column).astype(str)  # each stands for its shortest decimal
    try:
        values = np.asarray(column, dtype=float)
    except (TypeError, ValueError):
        values = np.zeros(())
    if values.ndim != 1:
        raise ValueError(f"parameter {name!r} must be a number, or one for each case")
    for row in np.flatnonzero(~np.isfinite(values))[:1]:
        raise ValueError(f"parameter {name!r}, row {row}: {values[row]} is not finite")
    return values
