"""`propagen fit`."""

from pathlib import Path
from typing import BinaryIO

import click

from propagen.cli import arguments, options
from propagen.cli.case_input import CaseInput, cases_argument, encoding_option
from propagen.cli.printing import as_json, print_json, print_line, print_table
from propagen.cli.progress import ProgressBar
from propagen.cli.saving import check_network_output, save_and_report
from propagen.network.model import Network
from propagen.tasks.fit.fitting import ITERATIONS, RESTARTS, fit
from propagen.tasks.fit.result import Fit, fitted
from propagen.text.names import abridged
from propagen.text.numbers import counted, number_text

_MOST_LISTED = 12


@click.command("fit")
@options.network_argument
@cases_argument
@click.option(
    "--count", metavar="COLUMN", help="The column that holds each row's count."
)
@click.option(
    "--table",
    "tables",
    multiple=True,
    metavar="X",
    help="Fit this table; by default all, if there are no parameters. Repeatable.",
)
@options.set_option
@click.option(
    "--prior",
    type=click.FloatRange(min=0),
    default=1,
    metavar="N",
    help="Cases to imagine in each fitted row, spread as the row is; 1 by default.",
)
@click.option(
    "--iterations",
    type=click.IntRange(min=0),
    metavar="N",
    help=f"The most that each run may take; {ITERATIONS:,} by default.",
)
@click.option(
    "--restarts",
    type=click.IntRange(min=0),
    metavar="N",
    help=f"Runs from other starts; by default {RESTARTS} for parameters, and for "
    "tables whose start is symmetric.",
)
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=0,
    metavar="S",
    help="Of the restarts; 0 by default.",
)
@encoding_option
@click.option("-o", "--output", type=options.FILE, help="Save the fitted network.")
@options.force_option
@options.format_option()
def command(
    network: Network,
    source: BinaryIO,
    count: str | None,
    tables: tuple[str, ...],
    settings: tuple[str, ...],
    prior: float,
    iterations: int | None,
    restarts: int | None,
    seed: int,
    encoding: str | None,
    output: Path | None,
    force: bool,
    output_format: str,
) -> None:
    """Estimate the parameters, or the tables, from the cases in CASES.csv.

    Columns that name variables are the findings. Blank cells are unobserved. --set
    holds a parameter at a value.
    """
    file = CaseInput(source, encoding)
    if output:
        check_network_output(output, force, Path(file.name))
    else:
        options.refuse_unused({"--force": force}, "needs -o FILE")
    with ProgressBar() as progress:
        result = fit(
            network,
            file.cases(network),
            count=count,
            tables=tables or None,
            parameters=arguments.parse_settings(settings, network),
            prior=prior,
            iterations=iterations,
            restarts=restarts,
            seed=seed,
            progress=progress,
        )
    if output_format == "json":
        print_json(as_json(result))
    else:
        _print_fit(result, network)
    if output:
        save_and_report(fitted(network, result), output, force)


def _print_fit(result: Fit, network: Network) -> None:
    amounts = [(len(result.values), "parameter"), (len(result.tables), "table")]
    what = " and ".join(counted(*amount) for amount in amounts if amount[0])
    print_line(f"Fitted {what} to {counted(result.cases, 'case')}.")
    if result.tables:
        print_line(f"Tables: {abridged(tuple(result.tables), _MOST_LISTED)}")
    if result.held:
        held = tuple(f"{n}={number_text(value)}" for n, value in result.held.items())
        print_line(f"Held: {abridged(held, _MOST_LISTED)}")
    before = result.log_likelihood_before
    start = "undefined" if before is None else f"{before:.9g}"
    print_line(f"Log-likelihood: {start} before, {result.log_likelihood:.9g} after")
    ending = "Converged" if result.converged else "Not converged"
    print_line(f"{ending} after {counted(result.iterations, 'iteration')}.")
    if result.values:
        print_line()
        rows = (_parameter_row(name, result, network) for name in result.values)
        print_table(["Parameter", "Before", "Estimate", "Standard error"], rows)


def _parameter_row(name: str, result: Fit, network: Network) -> list[str]:
    before, error = network.parameters[name].value, result.standard_errors[name]
    remark = "-" if error is None else f"{error:.5g}"
    if name in result.unidentified:
        remark = "not identified"
    elif name in result.at_bound:
        remark = "on a bound"
    start = "-" if before is None else number_text(before)
    return [name, start, number_text(result.values[name]), remark]
