"""A module to be generated: its settings, and its text."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from propagen.backends.advice import numpy_is_much_faster
from propagen.backends.options import Options
from propagen.errors import InputError, Place
from propagen.generation import render
from propagen.project.model_options import ModelOptions

_MATHEMATICA_SUFFIXES = (".wl", ".m")


class Module(NamedTuple):
    network: Path
    output: Path
    backend: str | None = None
    extras: frozenset[str] = frozenset()
    targets: tuple[str, ...] | None = None
    observables: tuple[str, ...] | None = None
    model: ModelOptions = ModelOptions()
    # Where the project file lists the module.
    place: Place | None = None

    def options(self) -> Options:
        suffix = self.output.suffix.lower()
        implied = "mathematica" if suffix in _MATHEMATICA_SUFFIXES else "python"
        options = Options(self.backend or implied, self.extras, self.output.stem)
        if options.backend == "mathematica":
            mismatched = suffix == ".py"
        else:
            mismatched = implied == "mathematica"
        if mismatched:
            raise InputError(
                f"{self.output}: the {options.backend} back end does not write "
                f"{suffix} files"
            )
        return options


class Built(NamedTuple):
    text: str
    would_gain_from_numpy: bool


def build(module: Module, progress: Callable[[str], None]) -> Built:
    """Generate the module in memory."""
    from propagen.planner.planning import make_plan

    def report(stage: str) -> None:
        progress(f"{module.output}: {stage}")

    try:
        options = module.options()
        report("reading the network")
        network = module.model.read(module.network)
        plan = make_plan(network, module.targets, module.observables, report)
        report("writing the code")
        text = render(plan, options)
    except InputError as error:
        raise InputError(str(error), module.place) from None
    return Built(text, options.backend == "python" and numpy_is_much_faster(plan))
