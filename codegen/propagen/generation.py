"""The pipeline: network, plan, source text, imported module."""

import importlib
import types
from collections.abc import Iterable, Mapping

from propagen.backends.options import BACKENDS, Options
from propagen.errors import InputError
from propagen.evidence.files import FindingsFiles, given_with_files
from propagen.evidence.intervention import intervened
from propagen.evidence.text import GivenFindings
from propagen.loading import import_source
from propagen.network.folding import fold_constants
from propagen.network.model import Network
from propagen.network.narrowing import needed_part
from propagen.planner.plan import Plan
from propagen.progress import Progress, quiet


def generate(
    network: Network,
    backend: str = "python",
    extras: Iterable[str] = (),
    targets: Iterable[str] | None = None,
    observables: Iterable[str] | None = None,
    name: str | None = None,
    *,
    numeric: bool = False,
    header: str | None = None,
    source: str | None = None,
    support: str | None = None,
    function: str | None = None,
    inline: bool = False,
    unroll: bool | None = None,
    declarations: bool = False,
    do: GivenFindings | None = None,
    given: GivenFindings | None = None,
    findings: FindingsFiles | None = None,
) -> str:
    """The source of a standalone module that answers questions about the network.

    `extras` may hold "analysis", "diagnosis" and "sessions". `targets` and
    `observables` narrow the module to what it will be asked and told, by names or
    patterns such as `A_*`. `name` names a Mathematica package.
    `numeric` leaves out formulas. `header` is a comment for the top of the file, which
    also names `source` as the network's file. With `support`, a dotted name, the module
    imports its support code from there.

    With `function`, it is the source of one plain function of that name, for the back
    end "python", "javascript" or "c". Its `extras` are "probability" and "self-test".
    `unroll` writes its multiplications out, or if False prints loops. `inline` suits C
    to a header file, and `declarations` gives JavaScript's types for TypeScript.

    `do` sets variables from outside, as in `{"X": "x"}`. `given` holds findings that
    always hold, on which every answer is then conditional. `findings` names a JSON or
    `.evid` file with more of them.
    """
    options = Options(
        backend=backend,
        extras=_listed(extras),
        name=name,
        numeric=numeric,
        header=header,
        source=source,
        support=support,
        function=function,
        inline=inline,
        unroll=unroll,
        declarations=declarations,
    )
    network = intervened(_checked(network), do)
    given = given_with_files(network, given, findings)
    return render(plan_for(network, targets, observables, given, options), options)


def load(
    network: Network,
    backend: str = "python",
    extras: Iterable[str] = (),
    targets: Iterable[str] | None = None,
    observables: Iterable[str] | None = None,
    *,
    numeric: bool = False,
    header: str | None = None,
    function: str | None = None,
    unroll: bool | None = None,
    do: GivenFindings | None = None,
    given: GivenFindings | None = None,
    findings: FindingsFiles | None = None,
) -> types.ModuleType:
    """Generate a Python module in memory, and import it."""
    if backend in BACKENDS and ".py" not in BACKENDS[backend].endings:
        raise InputError(f"load imports Python; use generate for {backend}")
    from propagen.backends.python import render_for_memory

    options = Options(
        backend,
        _listed(extras),
        numeric=numeric,
        header=header,
        function=function,
        unroll=unroll,
    )
    network = intervened(_checked(network), do)
    given = given_with_files(network, given, findings)
    plan = plan_for(network, targets, observables, given, options)
    return import_source((render if function else render_for_memory)(plan, options))


def plan_for(
    network: Network,
    targets: Iterable[str] | None,
    observables: Iterable[str] | None,
    given: Mapping[str, str],
    options: Options,
    progress: Progress = quiet,
) -> Plan:
    """The plan of a generated file, made after its given findings."""
    from propagen.planner.planning import chosen_names, make_plan

    network = network.without_utilities()
    findings = dict(given)
    asked = chosen_names(network, targets, "target")
    observed = chosen_names(network, observables, "observable")
    is_function = bool(options.function)
    if is_function:
        network = fold_constants(network, {*asked, *observed, *findings}).network
    if not findings:
        return make_plan(network, asked, observed, progress, diagrams=is_function)

    from propagen.inference.direct.marginals import check_possible
    from propagen.planner.findings import ImpossibleFindings, after_findings

    network = needed_part(network, [*asked, *observed, *findings])
    try:
        check_possible(network, findings)
    except ImpossibleFindings as error:
        raise InputError(f"given: {error}") from None
    # Analysis moves every entry, zeros included, and names it by all its parents.
    if "analysis" not in options.extras:
        network, implied = after_findings(network, findings)
        findings |= implied
    # Each observable of a function is an argument, so it gets no more than were named.
    if not is_function:
        observed += tuple(findings)
    return make_plan(
        network, asked, observed, progress, given=findings, diagrams=is_function
    )


def render(plan: Plan, options: Options) -> str:
    backend = importlib.import_module(f"propagen.backends.{options.module}")
    source: str = backend.render(plan, options)
    return source


def _listed(extras: Iterable[str]) -> frozenset[str]:
    return frozenset([extras] if isinstance(extras, str) else extras or ())


def _checked(network: Network) -> Network:
    if not isinstance(network, Network):
        raise TypeError("expected a Network; propagen.read makes one from a file")
    return network
