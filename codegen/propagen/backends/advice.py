"""Which Python back end suits a plan."""

from propagen.backends.python.evaluators import estimated_microseconds
from propagen.planner.plan import Plan

# `python` lists its products at first use, about a microsecond each. Importing NumPy
# and the longer module, and searching the tables for zeros, takes as long as this many.
_NUMPY_START_MULTIPLICATIONS = 100_000


def numpy_is_much_faster(plan: Plan) -> bool:
    python, numpy = _estimates(plan)
    return python > 2 * numpy


def backend_estimates(plan: Plan) -> str:
    """How long all marginals take with each back end, to one digit."""
    python, numpy = _estimates(plan)
    return (
        f"all marginals take about {_duration(python)} with the python back end, "
        f"and {_duration(numpy)} with numpy"
    )


def _estimates(plan: Plan) -> list[float]:
    return [estimated_microseconds(plan, backend) for backend in ("python", "numpy")]


def _duration(microseconds: float) -> str:
    milliseconds = float(f"{microseconds / 1000:.1g}")
    return (
        f"{milliseconds:g} ms" if milliseconds < 1000 else f"{milliseconds / 1000:g} s"
    )


def quickest_backend(plan: Plan) -> str:
    """For a few questions in a new process, where importing NumPy counts too."""
    is_large = plan.cost.multiplications > _NUMPY_START_MULTIPLICATIONS
    return "numpy" if is_large else "python"
