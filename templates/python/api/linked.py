"""What a module defines at its end. This file is never pasted."""

from collections.abc import Callable, Mapping
from typing import Any

from ..analysis.ranking import _RankedRows
from ..batch.batch import _NewBatch
from ..core.types import _ByName, _Lottery
from ..diagnosis.explanation import _Explainer
from ..diagnosis.findings import _FindingsWorth
from ..engine.pruned import _Engine
from ..model.model import _Model
from ..symbolic.routed import _RoutedFormulas

PARAMETERS: Mapping[str, Any]
_MODEL: _Model
_ENGINE: _Engine
_FORMULAS: _RoutedFormulas
_EXPLAINER: _Explainer
_FINDINGS: _FindingsWorth
_RANKED_ROWS: _RankedRows
_read_lottery: Callable[[_Lottery, _ByName], tuple[_Lottery, _ByName]]
_new_batch: _NewBatch
