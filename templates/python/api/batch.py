"""Marginals for many cases at once"""

from __future__ import annotations

from typing import Any

from ..algebras.matrices import _Array
from ..batch.batch import _batch_logarithms, _batch_marginals
from ..batch.cases import _read_cases
from ..core.types import _ByName, _Names
from .linked import _MODEL, _new_batch


def marginals_batch(
    cases: Any = None,
    *,
    targets: _Names = None,
    parameters: _ByName = None,
    on_impossible: str = "raise",
) -> dict[str, _Array]:
    """For each target, an array with a row for each case and a column for each state.

    `cases` maps variables to columns of evidence, as a pandas DataFrame does. None,
    NaN, "" and masked cells are unobserved. A parameter is a number, or a column of
    them. An impossible case raises an error that names its row, counted from 0; with
    `on_impossible="nan"` it gives a row of NaN.
    """
    if on_impossible not in ("raise", "nan"):
        raise ValueError(f"on_impossible is 'raise' or 'nan', not {on_impossible!r}")
    read = _read_cases(_MODEL, cases, targets, parameters)
    return _batch_marginals(_MODEL, read, _new_batch, on_impossible == "nan")


def log_evidence_probability_batch(
    cases: Any = None, *, parameters: _ByName = None
) -> _Array:
    """`log_evidence_probability` for each case, given as for `marginals_batch`."""
    read = _read_cases(_MODEL, cases, (), parameters)
    return _batch_logarithms(_MODEL, read, _new_batch)
