"""`propagen tune`."""

from typing import Any

import click

from propagen.analysis import tuning
from propagen.analysis.entry_tuning import EntryChange
from propagen.analysis.goal import Goal
from propagen.analysis.posterior import Posterior, Values
from propagen.cli import arguments, options
from propagen.cli.analysis_text import entry_name, full_text, heading, interval_text
from propagen.cli.printing import number_text, print_json, print_line, print_table
from propagen.cli.progress import Progress
from propagen.errors import InputError
from propagen.network.model import Network


@click.command("tune")
@arguments.one_probability
@click.option("--at-least", metavar="P", help="Raise the probability to P.")
@click.option("--at-most", metavar="P", help="Lower the probability to P.")
@click.option(
    "--entries", "single", is_flag=True, help="Change one entry, not the parameters."
)
@click.option(
    "--distance",
    type=click.Choice(["absolute", "log-odds"]),
    default="absolute",
    help="What ranks the changes of one entry; absolute by default.",
)
@click.option(
    "--top",
    type=click.IntRange(min=1),
    default=10,
    metavar="N",
    help="How many changes of one entry to show; 10 by default.",
)
@options.format_option()
def command(
    network: Network,
    event: tuple[str, str],
    evidence: dict[str, str],
    settings: Values,
    at_least: str | None,
    at_most: str | None,
    single: bool,
    distance: str,
    top: int,
    output_format: str,
) -> None:
    """Find the smallest change that makes P(X=x | evidence) reach a threshold.

    With parameters, they change together within their ranges, starting from their
    defaults or --set. Without, each answer changes one table entry. The exit status is
    1 if there is no answer.
    """
    goal = _goal(at_least, at_most)
    single = single or not any(v.parameters for v in network.variables.values())
    with Progress() as progress:
        posterior = Posterior(network, event, evidence, progress)
        progress("searching")
        if single:
            field = distance.replace("-", "_")
            result = tuning.by_entries(posterior, settings, goal, field, top)
        else:
            result = tuning.by_parameters(posterior, settings, goal)
    if output_format == "json":
        print_json(_as_json(result, single))
    else:
        side = "at least" if goal.at_least else "at most"
        now = f"{heading(posterior)} = {number_text(result.probability)}"
        print_line(f"{now}; wanted {side} {full_text(goal.threshold)}")
        _print_result(result, single, distance)
    if not result.solved:
        click.get_current_context().exit(1)


def _goal(at_least: str | None, at_most: str | None) -> Goal:
    if (at_least is None) == (at_most is None):
        raise InputError("give either --at-least or --at-most")
    with arguments.blaming("--at-least" if at_most is None else "--at-most"):
        text = at_least or at_most or ""
        threshold = arguments.parse_number(text)
        if not 0 <= threshold <= 1:
            raise InputError(f"expected a probability from 0 to 1, not {text}")
    return Goal(float(threshold), at_most is None)


def _as_json(result: tuning.Tuning, single: bool) -> dict[str, Any]:
    shared = {"status": result.status, "probability": result.probability}
    if single:
        return shared | {"changes": [change._asdict() for change in result.entries]}
    return shared | {
        "start": result.start,
        "change": result.joint and result.joint._asdict(),
        "bounds": result.bounds and result.bounds._asdict(),
    }


def _print_result(result: tuning.Tuning, single: bool, distance: str) -> None:
    if result.status == "already met":
        print_line("Already met: nothing needs to change.")
    elif result.status == "impossible":
        interval = interval_text(result.bounds)
        print_line(f"Impossible: within the ranges it lies in {interval}.")
    elif not result.solved:
        means = "change of one entry" if single else "values within the ranges"
        print_line(f"None found: the search met no {means} that would do.")
    elif single:
        order = f"nearest first by {distance} distance"
        print_line(f"Any one of these changes will do, {order}:")
        print_line()
        header = ["Entry", "From", "To", "Absolute", "Log-odds", "Probability"]
        print_table(header, map(_entry_row, result.entries))
    else:
        values, length, probability = result.joint
        print_line(
            f"These values give {number_text(probability)}, "
            f"at a Euclidean distance of {number_text(length)}:"
        )
        print_line()
        print_table(
            ["Parameter", "From", "To"],
            [(n, number_text(result.start[n]), full_text(values[n])) for n in values],
        )


def _entry_row(change: EntryChange) -> list[str]:
    return [
        entry_name(change),
        number_text(change.value),
        full_text(change.new_value),
        number_text(change.absolute),
        "infinite" if change.log_odds is None else number_text(change.log_odds),
        number_text(change.probability),
    ]
