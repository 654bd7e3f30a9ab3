"""`propagen score`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import click

from propagen.cli import arguments, options
from propagen.cli.case_input import CaseInput, cases_argument, encoding_option
from propagen.cli.printing import print_status
from propagen.cli.progress import ProgressBar
from propagen.cli.streaming import (
    csv_format_option,
    output_option,
    shows_progress,
    write_pieces,
)
from propagen.errors import InputError
from propagen.project.model_options import ModelOptions
from propagen.saving.safe_writes import foreign_file, refuse_inputs
from propagen.tasks.score.output import csv_text, holds_scores, json_text
from propagen.tasks.score.scorer import Scored, Scorer, refuse_bad_rows


@click.command("score")
@click.argument("network_file", metavar="NETWORK", type=options.FILE)
@cases_argument
@options.model_options
@options.target_option
@click.option(
    "--log-probability",
    is_flag=True,
    help="Add a column with the natural logarithm of each row's probability.",
)
@options.set_option
@output_option
@encoding_option
@click.option(
    "--keep-going",
    is_flag=True,
    help="Report every bad row, leave its scores blank, and exit with status 2.",
)
@options.force_option
@csv_format_option
def command(
    network_file: Path,
    source: BinaryIO,
    model: ModelOptions,
    targets: tuple[str, ...],
    log_probability: bool,
    settings: tuple[str, ...],
    output: Path | None,
    encoding: str | None,
    keep_going: bool,
    force: bool,
    output_format: str,
) -> None:
    """Copy CASES.csv, adding a column for each state of each target.

    Columns that name variables are the evidence. Blank cells are unobserved.
    """
    if not (targets or log_probability):
        raise click.UsageError("name at least one target with -t, or --log-probability")
    file = CaseInput(source, encoding)
    if output:
        refuse_inputs([output], [network_file, Path(file.name)])
        if output.is_file() and not (force or holds_scores(output)):
            raise foreign_file(output)
    network = model.read(network_file)
    asked = arguments.parse_variables(targets, network, "--target")
    values = arguments.parse_settings(settings, network)
    cases = file.cases(network)
    rows = bad_rows = 0

    def watched(chunks: Iterable[Scored]) -> Iterator[Scored]:
        nonlocal rows, bad_rows
        for scored in chunks:
            if not keep_going:
                refuse_bad_rows(scored, "--keep-going")
            for problem in scored.problems:
                print_status(problem)
            rows += len(scored.chunk.rows)
            bad_rows += len(scored.problems)
            progress(f"{rows:,} rows", file.share_read())
            yield scored

    with ProgressBar(shown=shows_progress(output)) as progress:
        scorer = Scorer(network, cases, asked, values, log_probability, progress)
        if output_format == "json":
            pieces = json_text(cases.header, scorer, watched(scorer))
        else:
            pieces = csv_text(cases.header, scorer.headings, watched(scorer))
        write_pieces(pieces, output)
    if output:
        print_status(f"wrote {output} (rows: {rows:,})")
    if bad_rows:
        raise InputError(f"{bad_rows:,} of {rows:,} rows could not be scored")
