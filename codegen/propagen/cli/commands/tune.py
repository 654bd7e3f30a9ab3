"""`propagen tune`."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import click

from propagen.cli import arguments, options
from propagen.cli.analysis_text import (
    entry_name,
    full_text,
    interval_text,
    optional_text,
    print_held,
)
from propagen.cli.options import refuse_unused
from propagen.cli.printing import as_json, print_json, print_line, print_table
from propagen.cli.progress import ProgressBar
from propagen.cli.saving import check_network_output, save_and_report
from propagen.errors import InputError
from propagen.inference.question import Conditional
from propagen.network.model import Network
from propagen.tasks.bounds.result import NamedPoint
from propagen.tasks.tune.distances import DISTANCES
from propagen.tasks.tune.entries import EntryChange
from propagen.tasks.tune.joint import JointChange
from propagen.tasks.tune.requirements import Requirement, parse_threshold
from propagen.tasks.tune.saving import tuned
from propagen.tasks.tune.search import Tuning, tune
from propagen.text.numbers import (
    FEW_DIGITS_LEFT,
    accurate,
    distinct_texts,
    number_text,
)

_DISTANCE_TEXTS = {
    "range": "a distance of {}, in widths of the ranges",
    "absolute": "a Euclidean distance of {}",
    "log-odds": "a distance of {} in log-odds",
}


@click.command("tune")
@options.network_argument
@click.argument("event", metavar="[X=x]", required=False)
@options.evidence_option
@options.set_option
@click.option("--at-least", metavar="P", help="Raise P(X=x | evidence) to P.")
@click.option("--at-most", metavar="P", help="Lower P(X=x | evidence) to P.")
@click.option(
    "--require",
    "required",
    multiple=True,
    metavar="CONSTRAINT",
    help="A constraint with its own evidence, 'P(X=x | Y=y) >= 0.55'. Repeatable.",
)
@click.option(
    "--distance",
    type=click.Choice(DISTANCES),
    default="range",
    help="How a change is measured; by default, as a share of its range.",
)
@click.option(
    "--entries", "single", is_flag=True, help="Change one entry, not the parameters."
)
@click.option(
    "--top",
    type=click.IntRange(min=1),
    metavar="N",
    help="How many changes of one entry to show; 10 by default.",
)
@click.option(
    "--structural",
    is_flag=True,
    help="Let one entry change in a row that is certain of one state, too.",
)
@click.option("-o", "--output", type=options.FILE, help="Save the tuned network.")
@options.force_option
@options.format_option()
def command(
    network: Network,
    event: str | None,
    findings: tuple[str, ...],
    settings: tuple[str, ...],
    at_least: str | None,
    at_most: str | None,
    required: tuple[str, ...],
    distance: str,
    single: bool,
    top: int | None,
    structural: bool,
    output: Path | None,
    force: bool,
    output_format: str,
) -> None:
    """Find the smallest change that makes probabilities reach their thresholds.

    With parameters, they change together within their ranges, starting from their
    defaults or --set. Without, each answer changes one table entry. The exit status is
    1 if there is no answer.
    """
    requirements = _of_event(network, event, findings, at_least, at_most)
    with arguments.blaming("--require"):
        requirements += [Requirement.parse(text, network) for text in required]
    if not requirements:
        raise InputError("give X=x with either --at-least or --at-most, or --require")
    if output:
        check_network_output(output, force)
    else:
        refuse_unused({"--force": force}, "needs -o FILE")
    with ProgressBar() as progress:
        result = tune(
            network,
            requirements,
            parameters=arguments.parse_settings(settings, network),
            distance=distance,
            entries=single,
            structural=structural,
            top=top,
            progress=progress,
        )
    if output_format == "json":
        print_json(_as_json(result))
    else:
        _print_start(result, requirements, network)
        _print_result(result, requirements, network, distance)
    if not result.solved:
        click.get_current_context().exit(1)
    if output:
        save_and_report(tuned(network, result), output, force)


def _of_event(
    network: Network,
    event: str | None,
    findings: tuple[str, ...],
    at_least: str | None,
    at_most: str | None,
) -> list[Requirement]:
    if event is None:
        given = {"--at-least": at_least, "--at-most": at_most, "-e": findings}
        refuse_unused(given, "needs X=x; each --require holds its own")
        return []
    if (at_least is None) == (at_most is None):
        raise InputError("give either --at-least or --at-most")
    evidence = arguments.parse_evidence(findings, network)
    question = Conditional(*arguments.parse_event(event, network), evidence)
    with arguments.blaming("--at-least" if at_most is None else "--at-most"):
        threshold = parse_threshold(at_least or at_most or "")
    return [Requirement(question, threshold, at_most is None)]


def _as_json(result: Tuning) -> dict[str, Any]:
    joint_only = ("change", "bounds", "impossible", "outside", "held")
    unused = ("changes",) if result.changes is None else joint_only
    return {key: value for key, value in as_json(result).items() if key not in unused}


def _print_start(
    result: Tuning, requirements: Sequence[Requirement], network: Network
) -> None:
    starts = zip(requirements, result.probabilities, result.complements)
    for (question, threshold, at_least), now, rest in starts:
        side = "at least" if at_least else "at most"
        shown = distinct_texts([float(f"{now:.15g}"), threshold])[0]
        if rest < FEW_DIGITS_LEFT:
            shown = number_text(accurate(now, rest))
        print_line(f"{question} = {shown}; wanted {side} {_threshold_text(threshold)}")
    print_held(result.held)
    for name in result.outside:
        value, *ends = distinct_texts(
            [result.start[name], *network.parameters[name].range]
        )
        print_line(f"The start {name}={value} lies outside its range {':'.join(ends)}.")


def _print_result(
    result: Tuning, requirements: Sequence[Requirement], network: Network, distance: str
) -> None:
    if result.status == "already met":
        print_line("Already met: nothing needs to change.")
    elif result.bounds and result.impossible is not None:
        question = requirements[result.impossible].question
        subject = question if len(requirements) > 1 else "it"
        interval = interval_text(result.bounds.low, result.bounds.high)
        print_line(f"Impossible: within the ranges {subject} lies in {interval}.")
    elif result.changes:
        order = "log-odds" if distance == "log-odds" else "absolute"
        print_line(
            f"Any one of these changes will do, nearest first by {order} distance:"
        )
        print_line()
        header = ["Entry", "From", "To", "Absolute", "Log-odds", "Probability"]
        print_table(header, (_entry_row(change, network) for change in result.changes))
    elif result.change:
        _print_change(result.change, result.start, distance)
    else:
        joint = result.changes is None
        means = "values within the ranges" if joint else "change of one entry"
        print_line(f"None found: the search met no {means} that would do.")


def _print_change(change: JointChange, start: NamedPoint, distance: str) -> None:
    reached = " and ".join(_reached(change))
    length = _DISTANCE_TEXTS[distance].format(f"{change.distance:.6g}")
    print_line(f"These values give {reached}, at {length}:")
    print_line()
    rows = [
        (name, distinct_texts([start[name], value])[0], full_text(value))
        for name, value in change.values.items()
    ]
    print_table(["Parameter", "From", "To"], rows)


def _entry_row(change: EntryChange, network: Network) -> list[str]:
    return [
        entry_name(change, network),
        distinct_texts([change.value, change.new_value])[0],
        full_text(change.new_value),
        number_text(change.absolute),
        optional_text(change.log_odds, "infinite"),
        ", ".join(_reached(change)),
    ]


def _reached(change: EntryChange | JointChange) -> list[str]:
    numbers = map(accurate, change.probabilities, change.complements)
    return [number_text(number) for number in numbers]


def _threshold_text(threshold: Fraction) -> str:
    if 1 - threshold < FEW_DIGITS_LEFT:
        return number_text(threshold)
    return full_text(float(threshold))
