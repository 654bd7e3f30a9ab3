"""`propagen sensitivity`."""

from fractions import Fraction
from pathlib import Path

import click
import numpy as np

from propagen.cli import arguments, options, plot_options
from propagen.cli.analysis_text import entry_name, optional_text, print_held
from propagen.cli.options import refuse_unused
from propagen.cli.printing import as_json, print_json, print_line, print_table
from propagen.cli.progress import ProgressBar
from propagen.cli.writing import write_and_report
from propagen.evidence.findings import Evidence
from propagen.inference.parametric.amounts import Amount
from propagen.inference.parametric.held import check_movable
from propagen.inference.parametric.posterior import Posterior
from propagen.inference.question import Conditional
from propagen.inference.values import ExactValues, checked_values, with_defaults
from propagen.network.model import Network
from propagen.pictures import plots
from propagen.tasks.sensitivity.ranking import (
    SPREADS,
    Influences,
    ranked,
    ranking_posterior,
    sweep,
)
from propagen.text.names import abridged
from propagen.text.numbers import (
    FEW_DIGITS_LEFT,
    accurate,
    distinct_texts,
    number_text,
)

_CURVE_POINTS, _BAR_POINTS = 201, 17


@click.command("sensitivity")
@arguments.one_probability
@click.option(
    "--by",
    type=click.Choice(list(SPREADS)),
    default="relative",
    help="Rank by elasticity, the default, or every entry by its derivative.",
)
@click.option(
    "--top",
    type=click.IntRange(min=1),
    default=20,
    metavar="N",
    help="How many lines of each table to show; 20 by default.",
)
@click.option(
    "--spread",
    metavar="AMOUNT",
    help="How far each entry is lowered and raised; 10%, or 0.01 by derivative.",
)
@click.option(
    "--importance",
    is_flag=True,
    help="Show Birnbaum, Fussell-Vesely, RAW and RRW of the components, not the entries.",
)
@click.option(
    "--failure",
    metavar="STATE",
    help="The state in which a component has failed; by default, the one that favours "
    "X=x through the gates, or else the rarer.",
)
@plot_options.plot_option("a tornado chart, or the --curve")
@click.option(
    "--curve", metavar="NAME", help="Plot the probability against this parameter."
)
@plot_options.threshold_option
@options.force_option
@options.format_option()
def command(
    network: Network,
    event: tuple[str, str],
    evidence: Evidence,
    settings: ExactValues,
    by: str,
    top: int,
    spread: str | None,
    importance: bool,
    failure: str | None,
    plot_file: Path | None,
    curve: str | None,
    threshold: str | None,
    force: bool,
    output_format: str,
) -> None:
    """Rank the parameters and table entries by their influence on P(X=x | evidence)."""
    with arguments.blaming("--spread"):
        amount = SPREADS[by] if spread is None else Amount.of(spread)
    if curve is not None:
        with arguments.blaming("--curve"):
            (curve,) = checked_values({curve: 0}, network)
            check_movable(network, [curve])
    if not importance and output_format == "text":
        refuse_unused({"--failure": failure}, "needs --importance")
    if not plot_file:
        refuse_unused({"--curve": curve}, "needs --plot FILE")
    if importance and output_format == "text" and (curve or not plot_file):
        refuse_unused(
            {"--spread": spread}, "moves entries, which --importance leaves out"
        )
    kind, line = plot_options.checked_plot(plot_file, threshold, force)
    question = Conditional(*event, evidence)
    with ProgressBar() as progress:
        posterior = ranking_posterior(network, question, progress)
        needed = [*posterior.tables.parameters.names, *filter(None, [curve])]
        values = with_defaults(network, settings, needed)
        found = ranked(posterior, values, by == "relative", amount, top, failure)
        if plot_file:
            progress("drawing")
            if curve:
                points = sweep(posterior, values, curve, _CURVE_POINTS)
                now = float(values[curve]), found.probability
                image = plots.curve(str(question), curve, points, now, line, kind)
            else:
                panels = [
                    _parameter_bars(posterior, values, found, top),
                    _entry_bars(network, found, amount),
                ]
                image = plots.tornado(
                    str(question), found.probability, panels, line, kind
                )
            write_and_report({plot_file: image})
    if output_format == "json":
        print_json(as_json(found))
        return
    probability = accurate(found.probability, found.complement)
    print_line(f"{question} = {number_text(probability)}")
    if _near_one(found):
        found = ranked(
            posterior, values, by == "relative", amount, top, failure, side=1
        )
    _print_parameters(found, values, top)
    print_held(found.held)
    if importance:
        _print_importance(found, top)
    else:
        _print_entries(found, network, by == "relative", amount)
    if found.unranked:
        print_line()
        print_line(
            f"Unranked, as their probability is 0 or 1: {abridged(tuple(found.unranked), top)}. "
            "--param brings one back."
        )


def _near_one(found: Influences) -> bool:
    """Whether the tables are made from complements, which hold the digits."""
    return found.complement < FEW_DIGITS_LEFT


def _print_parameters(found: Influences, values: ExactValues, top: int) -> None:
    unmoved = found.complement if _near_one(found) else found.probability
    rows = [
        [
            name,
            number_text(values[name]),
            optional_text(found.elasticities[name]),
            optional_text(derivative),
            *_probability_texts(
                found.at_range_ends.get(name, (unmoved, unmoved)), found
            ),
        ]
        for name, derivative in list(found.gradient.items())[:top]
    ]
    if rows:
        print_line()
        header = ["Parameter", "Value", "Elasticity", "Derivative"]
        print_table([*header, "At low end", "At high end"], rows)


def _print_entries(
    found: Influences, network: Network, relative: bool, amount: Amount
) -> None:
    print_line()
    if not found.sensitivities:
        print_line("No entry moves it by a share of its value; see --by derivative.")
        return
    rows = [
        [
            entry_name(entry, network),
            number_text(entry.value),
            optional_text(entry.elasticity if relative else entry.derivative),
            *_probability_texts((entry.lowered, entry.raised), found),
        ]
        for entry in found.sensitivities
    ]
    measure = "Elasticity" if relative else "Derivative"
    print_table(["Entry", "Value", measure, f"-{amount}", f"+{amount}"], rows)


def _print_importance(found: Influences, top: int) -> None:
    print_line()
    if not found.importance:
        print_line(
            "No component bears on it: none is an unobserved root of two states."
        )
        return
    rows = [
        [
            f"{name}={state}",
            *map(optional_text, measures),
            optional_text(last, "infinite" if found.probability else "-"),
        ]
        for name, state, *measures, last in found.importance[:top]
    ]
    print_table(["Failure", "Value", "Birnbaum", "Fussell-Vesely", "RAW", "RRW"], rows)


def _probability_texts(
    numbers: tuple[float | None, ...], found: Influences
) -> list[str]:
    known = [float(f"{n:.15g}") for n in numbers if n is not None]
    texts = iter(
        distinct_texts(1 - Fraction(n) if _near_one(found) else n for n in known)
    )
    return ["-" if number is None else next(texts) for number in numbers]


def _parameter_bars(
    posterior: Posterior, values: ExactValues, found: Influences, top: int
) -> plots.Panel:
    bars = []
    for name in list(found.at_range_ends)[: min(top, plots.MAX_BARS)]:
        points, curve = sweep(posterior, values, name, _BAR_POINTS)
        points, curve = points[~np.isnan(curve)], curve[~np.isnan(curve)]
        if len(curve) and np.ptp(curve) > 1e-13 * min(curve.max(), 1 - curve.min()):
            ends = " to ".join(distinct_texts(points[[0, -1]].tolist()))
            extremes = curve[0], curve[-1], curve.min(), curve.max()
            bars.append(plots.Bar(f"{name}, {ends}", *extremes))
    return plots.Panel("Each parameter over its range", bars)


def _entry_bars(network: Network, found: Influences, amount: Amount) -> plots.Panel:
    bars = []
    for entry in found.sensitivities:
        ends = [
            found.probability if p is None else p for p in (entry.lowered, entry.raised)
        ]
        if entry.derivative != 0 or entry.elasticity:
            label = f"{entry_name(entry, network)} = {number_text(entry.value, 4)}"
            bars.append(plots.Bar(label, ends[0], ends[1], min(ends), max(ends)))
    return plots.Panel(f"Each entry moved by up to {amount}", bars)
