"""A report: what goes on the page, and whether a browser can take it."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from propagen.backends.options import Options
from propagen.errors import InputError
from propagen.generation import plan_for, render
from propagen.inference.parametric.tables import EntryList
from propagen.inference.question import chosen_variables
from propagen.network.model import Network
from propagen.notes import note
from propagen.planner.plan import Plan
from propagen.progress import Progress, quiet
from propagen.tasks.report import page
from propagen.tasks.report.drawing import MAX_DRAWN_VARIABLES
from propagen.tasks.report.sliders import Slider, middle, sliders
from propagen.tasks.report.start import Start
from propagen.tasks.report.summaries import Summary, summaries
from propagen.tasks.report.titles import Titles
from propagen.text.names import abridged

MAX_TARGETS = 50
MAX_BARS = 5_000
MAX_TABLE_ENTRIES = 500_000
MAX_MULTIPLICATIONS = 30_000_000

_OPTIONS = Options("javascript", function=page.FUNCTION)


class Report(NamedTuple):
    html: str
    # The variables that have bars, and those that take findings.
    variables: list[str]
    observables: list[str]
    evidence: dict[str, str]
    sliders: list[Slider]
    summaries: list[Summary]


def make_report(
    network: Network,
    targets: Iterable[str] | None = None,
    evidence: Mapping[str, object] | None = None,
    *,
    observables: Iterable[str] | None = None,
    parameters: Mapping[str, object] | None = None,
    vary: Mapping[str, object] | None = None,
    title: str | None = None,
    progress: Progress = quiet,
) -> Report:
    """One HTML page that works offline, on which a reader can try the network.

    It opens with `evidence` and `parameters`, and analyses each of `targets` for them.
    With `observables`, only those take findings, and only they and the targets have
    bars. `vary` lets entries move for the bounds, as in `bounds`.
    """
    if not isinstance(network, Network):
        raise TypeError("expected a Network; propagen.read makes one from a file")
    start = Start.of(network, evidence, parameters)
    network = start.network
    asked = [] if targets is None else chosen_variables(network, targets)
    if len(asked) > MAX_TARGETS:
        raise InputError(f"a report may have {MAX_TARGETS} targets, not {len(asked):,}")
    if vary and not asked:
        raise InputError(
            "--vary (vary=) is for the bounds of a target; name one with -t (targets=)"
        )
    everything = shown = clickable = start.names
    if observables is not None:
        named = {*chosen_variables(network, observables), *start.evidence}
        clickable = [name for name in everything if name in named]
        named.update(asked or everything)
        shown = [name for name in everything if name in named]
    set_from_outside = start.interventions.keys() - start.evidence.keys()
    clickable = [name for name in clickable if name not in set_from_outside]
    start.check_decisions(
        shown, "give the choice that the page opens with, using -e (evidence=)"
    )
    plan = _plan(network, shown, clickable, progress)

    progress("propagating")
    start = _with_all_values(start, asked or shown[:1])
    titles = Titles(network)
    page_sliders = sliders(plan.source, start.values, titles)
    found = summaries(start, asked, vary or {}, titles, progress)
    progress("writing the page")
    function = render(plan, _OPTIONS)
    content = page.Content(
        title=title or network.name,
        start=start,
        titles=titles,
        targets=asked,
        shown=shown,
        clickable=clickable,
        sliders=page_sliders,
        summaries=found,
        function=function,
    )
    html = page.html(content)
    return Report(html, shown, clickable, start.evidence, page_sliders, found)


def _plan(
    network: Network, shown: list[str], clickable: list[str], progress: Progress
) -> Plan:
    bars = sum(len(network.variables[name].states) for name in shown)
    tables = network.ancestral(shown).variables.values()
    entries = sum(len(table.rows) * len(table.states) for table in tables)
    _check_size(len(shown), MAX_DRAWN_VARIABLES, "variables with bars")
    _check_size(bars, MAX_BARS, "bars")
    _check_size(entries, MAX_TABLE_ENTRIES, "table entries")
    plan = plan_for(network, shown, clickable, {}, _OPTIONS, progress)
    work = plan.cost.multiplications
    _check_size(work, MAX_MULTIPLICATIONS, "multiplications for each click")
    return plan


def _check_size(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(
            f"this page is too large for a browser: it has {count:,} {what}, and the "
            f"limit is {limit:,}. Narrow it: name what the reader asks about with -t "
            "(targets=), and what they may observe with --observable (observables=). "
            "Both take patterns, such as 'pump_*'. The answers stay exact."
        )


def _with_all_values(start: Start, names: list[str]) -> Start:
    """With a value for every parameter, at which the findings are possible."""
    declared = start.network.parameters
    middles = {name: middle(declared[name]) for name in start.without_value}
    start = start._replace(values=start.values | middles, in_mid_range=tuple(middles))
    listed = abridged(tuple(middles), 6)
    try:
        start.marginals(names)
        # The page computes tables that these targets do not need.
        if varying := [n for n, v in start.network.variables.items() if v.parameters]:
            EntryList(start.network, varying).at(start.values)
    except ValueError as error:
        advice = (
            f", with mid-range for {listed}; give values with --set (parameters=)"
            if middles
            else ""
        )
        raise InputError(f"{error}{advice}") from None
    if middles:
        note(f"no value for {listed}, so the page opens in mid-range")
    return start
