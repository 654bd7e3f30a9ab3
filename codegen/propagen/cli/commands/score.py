"""`propagen score`."""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import click

from propagen.cli import arguments, options
from propagen.cli.printing import print_status
from propagen.cli.progress import Progress
from propagen.errors import InputError
from propagen.project.model_options import ModelOptions
from propagen.saving.safe_writes import foreign_file, refuse_inputs, replacing
from propagen.tasks.score.case_file import CaseFile, decoded
from propagen.tasks.score.columns import VariableNames
from propagen.tasks.score.output import csv_text, holds_scores, json_text
from propagen.tasks.score.scorer import Scored, Scorer, refuse_bad_rows
from propagen.text.names import printable


@click.command("score")
@click.argument("network_file", metavar="NETWORK", type=options.FILE)
@click.argument("source", metavar="CASES.csv", type=click.File("rb"))
@options.model_options
@options.target_option
@options.set_option
@click.option(
    "-o",
    "--output",
    type=options.FILE,
    default="-",
    help="The file to write; by default, standard output.",
)
@click.option("--encoding", help="Of CASES.csv; by default, UTF-8.")
@click.option(
    "--keep-going",
    is_flag=True,
    help="Report every bad row, leave its scores blank, and exit with status 2.",
)
@options.force_option
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["csv", "json"], case_sensitive=False),
    default="csv",
    help="How to write the result; csv by default.",
)
def command(
    network_file: Path,
    source: BinaryIO,
    model: ModelOptions,
    targets: tuple[str, ...],
    settings: tuple[str, ...],
    output: Path,
    encoding: str | None,
    keep_going: bool,
    force: bool,
    output_format: str,
) -> None:
    """Copy CASES.csv, adding a column for each state of each target.

    Columns that name variables are the evidence. Blank cells are unobserved.
    """
    if not targets:
        raise click.UsageError("name at least one target with -t")
    name = str(getattr(source, "name", "<stdin>"))
    destination = None if output == options.STANDARD_STREAM else output
    if destination:
        refuse_inputs([destination], [network_file, Path(name)])
        if destination.is_file() and not (force or holds_scores(destination)):
            raise foreign_file(destination)
    network = model.read(network_file)
    asked = arguments.parse_variables(targets, network, "--target")
    values = arguments.parse_settings(settings, network)
    # The wrapper closes `source` when it is dropped, so it needs a name of its own.
    text = decoded(source, encoding)
    cases = CaseFile(text, name, VariableNames(network.variables))
    size = os.path.getsize(name) if os.path.isfile(name) else 0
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
            progress(f"{rows:,} rows", source.tell() / size if size else None)
            yield scored

    # Rows that scroll by on a terminal are their own progress.
    with Progress(shown=bool(destination) or not sys.stdout.isatty()) as progress:
        scorer = Scorer(network, cases, asked, values, progress)
        if output_format == "json":
            pieces = json_text(cases.header, scorer.outcomes, watched(scorer))
        else:
            pieces = csv_text(cases.header, scorer.headings, watched(scorer))
        _write(pieces, destination)
    if destination:
        print_status(f"wrote {destination} (rows: {rows:,})")
    if bad_rows:
        raise InputError(f"{bad_rows:,} of {rows:,} rows could not be scored")


def _write(pieces: Iterable[str], destination: Path | None) -> None:
    if destination:
        with replacing(destination) as draft, draft.open("wb") as file:
            file.writelines(map(str.encode, pieces))
    elif sys.stdout.isatty():
        for piece in pieces:
            click.echo("\n".join(map(printable, piece.split("\n"))), nl=False)
    else:
        sys.stdout.buffer.writelines(map(str.encode, pieces))
        sys.stdout.buffer.flush()
