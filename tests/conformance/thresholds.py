"""Settings that put a small network on the far side of each threshold."""

import math
from typing import NamedTuple

from propagen.backends.python import evaluators
from propagen.planner import diagram, reduction, search
from propagen.templates.python.algebras import arrays


class ModuleKind(NamedTuple):
    backend: str
    # Each is an object, the name of its attribute, and a value.
    at_generation: list
    in_the_module: dict


OF_THE_LIBRARY = [
    (arrays, "_SMALL_STEP", 0),
    (arrays, "_LONG_AXIS", 2),
    (diagram, "_WORTH_A_DIAGRAM", 0),
    (diagram, "_OUTCOME_COST", 0),
    (reduction, "_SMALL_TABLE", 0),
    (search, "_WORTH_ANNEALING", 0),
    (search, "_WORTH_ANNEALING_PER_TABLE", 0),
]

_NOT_SMALL = (evaluators, "ONLY_LISTED", {"python": -1, "numpy": -1})
_ALWAYS_PRUNED = (evaluators, "_TABLE_TIME", 1e-9)
_NEVER_PRUNED = (evaluators, "_TABLE_TIME", 1e9)
_SAME_SPEEDS = dict.fromkeys(["python", "numpy"], evaluators._SPEEDS["numpy"])
_ALWAYS_SWEPT_IN_ARRAYS = (evaluators, "_SPEEDS", _SAME_SPEEDS)

OF_MODULES = {
    "python": ModuleKind("python", [], {}),
    "numpy": ModuleKind(
        "numpy", [_NOT_SMALL, _NEVER_PRUNED, _ALWAYS_SWEPT_IN_ARRAYS], {}
    ),
    "numpy, listed": ModuleKind(
        "numpy",
        [
            (evaluators, "ONLY_LISTED", {"python": math.inf, "numpy": math.inf}),
            (evaluators, "SMALL_EXACT_WORK", math.inf),
        ],
        {"_CHUNK_CASES": 3},
    ),
    "python, pruned": ModuleKind(
        "python", [_NOT_SMALL, _ALWAYS_PRUNED], {"_SHORT_SUM": 0, "_FEW_TARGETS": 99}
    ),
    "python, too large to list": ModuleKind(
        "python",
        [_NOT_SMALL, (evaluators, "MOST_LISTED", 0), (evaluators, "LONG_FORMULA", 0)],
        {"_MANY_PRODUCTS": 0, "_LONG_FORMULA": 0},
    ),
    "numpy, large steps": ModuleKind(
        "numpy",
        [_NOT_SMALL, _NEVER_PRUNED, _ALWAYS_SWEPT_IN_ARRAYS],
        {
            "_SMALL_STEP": 0,
            "_LONG_AXIS": 2,
            "_LARGEST_GATHERED": 0,
            "_LARGEST_SEARCHED": 0,
        },
    ),
    "numpy, batches case by case": ModuleKind(
        "numpy",
        [_NOT_SMALL, (evaluators, "LARGE_MESSAGES", -1)],
        {"_SHARED_ENTRIES": -1},
    ),
    "numpy, reordered": ModuleKind(
        "numpy",
        [
            _NOT_SMALL,
            (evaluators, "REORDERED", 0),
            (evaluators, "_REORDERED_TABLE_TIME", 1e-9),
        ],
        {"_SMALL_MESSAGE": 0},
    ),
    "python, always wide": ModuleKind("python", [], {"_LEAST_TOTAL": 1e99}),
    "numpy, always wide": ModuleKind("numpy", [_NOT_SMALL], {"_LEAST_TOTAL": 1e99}),
}
