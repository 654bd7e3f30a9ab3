"""`propagen diff`."""

import dataclasses
import functools
from pathlib import Path

import click

from propagen.cli import arguments, options
from propagen.cli.diff_cases import read_cases
from propagen.cli.diff_report import print_report
from propagen.cli.printing import print_json
from propagen.cli.progress import ProgressBar
from propagen.errors import InputError
from propagen.network.model import Network
from propagen.project.model_options import ModelOptions
from propagen.readers.refusals import NOT_DYNAMIC
from propagen.tasks.diff.comparison import Comparison
from propagen.tasks.diff.data import as_data


@click.command("diff")
@click.argument("old_file", metavar="OLD", type=options.FILE)
@click.argument("new_file", metavar="NEW", type=options.FILE)
@options.model_options
@options.evidence_option
@options.target_option
@options.set_option
@click.option(
    "--cases",
    "cases_file",
    type=options.FILE,
    metavar="CASES.csv",
    help="Compare the answers for each row of a CSV file, such as score reads.",
)
@click.option("--encoding", help="Of CASES.csv; by default, UTF-8.")
@click.option(
    "--top",
    type=click.IntRange(min=0),
    default=10,
    metavar="N",
    help="How many of the largest moves to show; 10 by default.",
)
@options.format_option("markdown")
def command(
    old_file: Path,
    new_file: Path,
    model: ModelOptions,
    findings: tuple[str, ...],
    targets: tuple[str, ...],
    settings: tuple[str, ...],
    cases_file: Path | None,
    encoding: str | None,
    top: int,
    output_format: str,
) -> None:
    """Show what changed, and the answers that moved by the largest factors.

    Without -e or --cases, it also tries each single finding on the changed variables
    and their children. Names are those of NEW.
    """
    if encoding and not cases_file:
        raise click.UsageError("--encoding is that of --cases, which is not given")
    old, new = _read_both(model, old_file, new_file)
    values = arguments.parse_settings(settings, new, old.parameters)
    with arguments.blaming(str(new_file)):
        # Here first, so that a finding which NEW refuses is blamed on that file.
        arguments.parse_evidence(findings, new)
        asked = arguments.parse_variables(targets, new, "--target")
    comparison = Comparison(old, new, values)
    reader = comparison.reader
    evidence = reader.read(functools.partial(arguments.parse_evidence, findings))
    observable = comparison.shared.keys() - asked
    check = functools.partial(comparison.check_case, asked, evidence)
    cases = None
    if cases_file:
        cases = read_cases(cases_file, encoding, new, observable, reader, check)
    with ProgressBar() as progress:
        movement = comparison.movement(asked or None, evidence, cases, top, progress)
    if output_format == "json":
        print_json(as_data(comparison.changes, movement, top))
    else:
        print_report(comparison.changes, movement, top, output_format == "markdown")


def _read_both(model: ModelOptions, *files: Path) -> list[Network]:
    """--slices needs only one to be dynamic, as the other may be saved unrolled."""
    networks, static = [], 0
    for file in files:
        try:
            networks.append(model.read(file))
        except InputError as error:
            static += 1
            if error.cause != NOT_DYNAMIC or static == len(files):
                raise
            networks.append(dataclasses.replace(model, slices=None).read(file))
    return networks
