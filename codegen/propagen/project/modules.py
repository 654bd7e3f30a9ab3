"""A module to be generated: its settings, and its text."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from propagen.backends.advice import backend_estimates, numpy_is_much_faster
from propagen.backends.options import BACKENDS, Options
from propagen.errors import InputError, Place
from propagen.evidence.files import given_with_files
from propagen.evidence.text import GivenFindings
from propagen.generation import plan_for, render
from propagen.planner.limits import PlanTooLarge
from propagen.planner.plan import Plan
from propagen.progress import Progress
from propagen.project.model_options import ModelOptions
from propagen.project.support_file import dotted_name
from propagen.readers.files import FORMATS


class Module(NamedTuple):
    network: Path
    output: Path
    backend: str | None = None
    extras: frozenset[str] = frozenset()
    targets: tuple[str, ...] | None = None
    observables: tuple[str, ...] | None = None
    model: ModelOptions = ModelOptions()
    numeric: bool = False
    header: str | None = None
    support: Path | None = None
    function: str | None = None
    unroll: bool | None = None
    given: GivenFindings = ()
    # Files with more findings that always hold.
    findings: tuple[Path, ...] = ()
    # Where the project file lists the module.
    place: Place | None = None

    def options(self) -> Options:
        backend, function = self.backend or _implied_backend(self.output), self.function
        ending = _ending(self.output)
        if function is None and backend in ("javascript", "c") and ending:
            function = self.output.name[: -len(ending)]
        with _at(self.place):
            options = Options(
                backend=backend,
                extras=self.extras,
                name=self.output.stem,
                numeric=self.numeric,
                header=self.header,
                source=self.network.name,
                support=(
                    dotted_name(self.support, self.output) if self.support else None
                ),
                function=function,
                inline=backend == "c" and ending == ".h",
                unroll=self.unroll,
                declarations=backend == "javascript" and ending.startswith(".d."),
            )
            _check_ending(self.output, options.backend)
        return options


class Built(NamedTuple):
    text: str
    # How long each Python back end would take, if NumPy's would be much faster.
    estimates: str | None = None
    would_gain_from_unrolling: bool = False


def build_all(modules: Sequence[Module], progress: Progress) -> dict[Path, Built]:
    """Generate the modules, and the support files that they name, in memory."""
    outputs = {os.path.realpath(module.output) for module in modules}
    files = {}
    spellings: dict[str, Path] = {}
    users: dict[Path, list[tuple[Plan, Options]]] = {}
    for module in modules:
        options = module.options()
        with _at(module.place):
            plan, files[module.output] = _build(module, options, progress)
            if module.support:
                real = os.path.realpath(module.support)
                if real in outputs:
                    raise InputError(f"support: {module.support} is an output too")
                path = spellings.setdefault(real, module.support)
                users.setdefault(path, []).append((plan, options))
    for path, sharing in users.items():
        from propagen.backends.python import render_support

        files[path] = Built(render_support(sharing))
    return files


def _build(module: Module, options: Options, progress: Progress) -> tuple[Plan, Built]:
    def report(stage: str, fraction: float | None = None) -> None:
        progress(f"{module.output}: {stage}", fraction)

    report("reading the network")
    network = module.model.read(module.network)
    given = given_with_files(network, module.given, module.findings)
    plan = plan_for(network, module.targets, module.observables, given, options, report)
    report("writing the code")
    if options.function:
        from propagen.backends.functions import printer_for

        printer = printer_for(plan, options)
        slow = printer.circuit.gains_from_unrolling and not options.declarations
        return plan, Built(printer.render(), would_gain_from_unrolling=slow)
    slow = options.backend == "python" and numpy_is_much_faster(plan)
    return plan, Built(render(plan, options), backend_estimates(plan) if slow else None)


def _ending(output: Path) -> str:
    """Its suffix or, for TypeScript's declarations, both suffixes."""
    both = "".join(output.suffixes[-2:]).lower()
    return both if both in BACKENDS["javascript"].endings else output.suffix.lower()


def _implied_backend(output: Path) -> str:
    ending = _ending(output)
    return next((n for n, b in BACKENDS.items() if ending in b.endings), "python")


def _check_ending(output: Path, backend: str) -> None:
    ending = _ending(output)
    if not ending or ending in BACKENDS[backend].endings:
        return
    endings = [*dict.fromkeys(end for b in BACKENDS.values() for end in b.endings)]
    if ending in endings:
        cause = f"the {backend} back end does not write {ending} files"
    elif any(ending in known.extensions.split() for known in FORMATS):
        cause = "generate writes code; to save a network, use `propagen convert`"
    else:
        cause = f"no back end writes {ending} files; use one of {', '.join(endings)}"
    raise InputError(f"{output}: {cause}")


@contextlib.contextmanager
def _at(place: Place | None) -> Iterator[None]:
    """Errors also name the module's place in the project file."""
    try:
        yield
    except InputError as error:
        if place is None:
            raise
        advice = " List the module's `targets` and `observables`."
        cause = f"{error}{advice if isinstance(error, PlanTooLarge) else ''}"
        raise InputError(cause, place) from None
