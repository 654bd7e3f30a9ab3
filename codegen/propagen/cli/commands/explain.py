"""`propagen explain`."""

from pathlib import Path

import click

from propagen.backends.advice import numpy_is_much_faster
from propagen.cli import options
from propagen.cli.arguments import parse_variables
from propagen.cli.printing import print_json, print_line, print_table
from propagen.cli.progress import ProgressBar
from propagen.cli.writing import write_and_report
from propagen.errors import InputError
from propagen.evidence.files import given_with_files
from propagen.network.model import Network
from propagen.pictures.graphviz import PANELS, picture
from propagen.saving.safe_writes import refuse_foreign
from propagen.tasks.explain.data import as_data, count_text
from propagen.tasks.explain.explanation import (
    ExplainedFunction,
    PlanExplanation,
    explain_network,
)
from propagen.text.names import abridged


@click.command("explain")
@options.network_argument
@options.target_option
@options.observable_option
@options.given_option
@options.given_files_option
@click.option(
    "--function",
    is_flag=False,
    flag_value="",
    metavar="[NAME]",
    help="Also show what the question costs as a plain function.",
)
@click.option(
    "--picture",
    "picture_file",
    type=options.FILE,
    help="Draw the network and the clique tree in a .dot, .svg or .png file.",
)
@click.option(
    "--draw",
    type=click.Choice(PANELS),
    help="Put only the network, or only the clique tree, in the picture.",
)
@options.force_option
@options.format_option()
def command(
    network: Network,
    targets: tuple[str, ...],
    observables: tuple[str, ...],
    given: tuple[str, ...],
    findings_files: tuple[Path, ...],
    function: str | None,
    picture_file: Path | None,
    draw: str | None,
    force: bool,
    output_format: str,
) -> None:
    """Show the plan for NETWORK: its cliques, its messages in order, and its cost."""
    asked = parse_variables(targets, network, "--target") or None
    observed = parse_variables(observables, network, "--observable") or None
    if draw and not picture_file:
        raise InputError("--draw needs --picture FILE")
    if picture_file and not force:
        refuse_foreign([picture_file])
    states = given_with_files(network, given, findings_files)
    with ProgressBar() as progress:
        explanation = explain_network(
            network, asked, observed, states, function is not None, progress
        )
        if picture_file:
            progress("drawing")
            image = picture(explanation, picture_file, [draw] if draw else PANELS)
            write_and_report({picture_file: image})
    if output_format == "json":
        print_json(as_data(explanation))
    else:
        _print_decisions(network)
        _print_cliques(explanation)
        _print_messages(explanation)
        _print_cost(explanation)
        for one in explanation.functions:
            print_line(f"As a function in {one.backend}: {_function_text(one)}")


def _print_decisions(network: Network) -> None:
    decisions = [[n, _listed(network.variables[n].knows)] for n in network.decisions]
    utilities = [
        [name, _listed(utility.parents), abridged(utility.parameters, 6) or "-"]
        for name, utility in network.utilities.items()
    ]
    utilities += [[name, "(left out)", "-"] for name in network.left_out_utilities]
    for header, rows in (
        (["Decision", "Knows"], decisions),
        (["Utility", "Depends on", "Parameters"], utilities),
    ):
        if rows:
            print_table(header, rows)
            print_line()


def _print_cliques(explanation: PlanExplanation) -> None:
    print_table(
        ["Clique", "Entries", "Variables", "Tables", "Parameters"],
        (
            [
                clique.name,
                count_text(clique.entries),
                _listed(clique.variables),
                _listed(clique.tables),
                abridged(clique.parameters, 6) or "-",
            ]
            for clique in explanation.cliques
        ),
    )
    print_line()


def _print_messages(explanation: PlanExplanation) -> None:
    if not explanation.messages:
        return
    print_table(
        ["Message", "From", "To", "Over", "Sums out", "Depends on"],
        (
            [
                str(message.number),
                message.source,
                message.target,
                _listed(message.separator),
                _listed(message.sums_out),
                abridged(message.parameters, 6) or "-",
            ]
            for message in explanation.messages
        ),
    )
    print_line()


def _print_cost(explanation: PlanExplanation) -> None:
    cost = explanation.plan.cost
    entries = count_text(cost.largest_clique.size)
    print_line(f"Multiplications for all marginals: {count_text(cost.multiplications)}")
    print_line(f"Entries in messages: {count_text(cost.message_entries)}")
    print_line(f"Largest clique: {explanation.largest_clique}, {entries} entries")
    bound = count_text(explanation.monomial_bound)
    print_line(f"Monomials in a polynomial (Theorem 4): at most {bound}")
    if numpy_is_much_faster(explanation.plan):
        print_line("The numpy back end is much faster than python for this plan.")


def _function_text(function: ExplainedFunction) -> str:
    if function.refusal:
        return function.refusal
    form = "in loops" if function.loops else "written out"
    guard = "with a guard against underflow" if function.guard else "cannot underflow"
    return f"{function.multiplications:,} multiplications a call, {form}, {guard}"


def _listed(names: tuple[str, ...]) -> str:
    return ", ".join(names) or "-"
