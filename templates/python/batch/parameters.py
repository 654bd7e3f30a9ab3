"""Tables whose parameters have a value for each case"""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from ..algebras.matrices import _Array
from ..engine.leaves import _NumericLeaves
from ..engine.passes import _Factor
from ..expressions.arrays import _probability_array
from ..model.parameters import _parametric_tables
from ..model.tables import _Tables
from .cases import _Cases


def _varying_table(
    cases: _Cases, leaves: _NumericLeaves, table: int, rows: _Array
) -> _Factor:
    model, tables = leaves.model, _parametric_tables(leaves.model)
    _, entries, names = model.parametric[table]
    if cases.varying.keys().isdisjoint(names):
        return leaves.table(table, cases.values)
    scope = (*model.scopes[table], len(model.names))
    shape = [*(model.sizes[v] for v in model.scopes[table]), rows.size]
    if not leaves.wide:
        points = tables.point(table, cases.values)
        points |= {n: cases.varying[n][rows] for n in names if n in cases.varying}
        constants = _Tables.numbers(tables, table, {}, False)
        numbers = np.repeat(np.array(constants)[:, None], rows.size, axis=1)
        with suppress(ValueError):  # The loop below finds the row.
            for position, entry in entries.items():
                numbers[position] = _probability_array(entry, points)
            return _Factor(scope, numbers.reshape(shape))
    by_case = []
    for row in rows:
        try:
            by_case.append(leaves.table(table, cases.values_in(row)).entries)
        except ValueError as error:
            raise ValueError(f"row {row}: {error}") from None
    return _Factor(scope, np.stack(by_case, axis=-1))
