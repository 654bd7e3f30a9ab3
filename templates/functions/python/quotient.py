"""The logarithm of a conditional probability."""

import math
import sys
from typing import Any

# --- Pasted from here


def _log_quotient(joint: Any, condition: Any) -> Any:
    """Evidence is impossible wherever its condition is."""
    if hasattr(condition, "flat"):
        return joint - sys.modules["numpy"].where(condition == -math.inf, 0, condition)
    return joint if condition == -math.inf else joint - condition
