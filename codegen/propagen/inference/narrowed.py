"""The module that a command runs: generated in memory for its one question."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from types import ModuleType

from propagen.backends.advice import quickest_backend
from propagen.backends.options import Options
from propagen.loading import import_source
from propagen.network.folding import fold_constants
from propagen.network.model import Network
from propagen.progress import Progress, quiet


def load_narrowed(
    network: Network,
    targets: Iterable[str],
    observables: Iterable[str],
    extras: Iterable[str] = (),
    backend: str | None = None,
    progress: Progress = quiet,
    runs: int | None = None,
) -> ModuleType:
    """Without a `backend`, the one that gives a few answers soonest.

    `runs` limits the effort of planning, as in `make_plan`.
    """
    from propagen.backends.python import render_for_memory
    from propagen.planner.planning import chosen_names, make_plan

    asked = chosen_names(network, targets, "target")
    observed = chosen_names(network, observables, "observable")
    folded = fold_constants(network, {*asked, *observed}).network
    plan = make_plan(folded, asked, observed, progress, runs)
    progress("generating the module")
    options = Options(backend or quickest_backend(plan), frozenset(extras))
    module = import_source(render_for_memory(plan, options))
    progress("propagating")
    return module


def values_for(
    module: ModuleType, values: Mapping[str, Fraction]
) -> dict[str, Fraction]:
    """The values of those parameters that the module has."""
    return {name: values[name] for name in values if name in module.PARAMETERS}
