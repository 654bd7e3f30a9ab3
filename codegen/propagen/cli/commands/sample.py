"""`propagen sample`."""

import json
from collections.abc import Iterator
from pathlib import Path

import click

from propagen.cases.spelling import cell_for
from propagen.cli import arguments, options
from propagen.cli.printing import print_status
from propagen.cli.progress import ProgressBar
from propagen.cli.streaming import (
    csv_format_option,
    output_option,
    shows_progress,
    write_pieces,
)
from propagen.errors import InputError, Place
from propagen.network.model import Network
from propagen.saving.safe_writes import refuse_inputs
from propagen.tasks.sample.drawing import CaseSampler


@click.command("sample")
@options.network_argument
@click.option(
    "-n",
    "count",
    type=click.IntRange(min=0),
    required=True,
    metavar="N",
    help="How many cases to draw.",
)
@options.evidence_option
@options.set_option
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=0,
    metavar="S",
    help="The same seed gives the same cases; 0 by default.",
)
@output_option
@options.force_option
@csv_format_option
def command(
    network: Network,
    count: int,
    findings: tuple[str, ...],
    settings: tuple[str, ...],
    seed: int,
    output: Path | None,
    force: bool,
    output_format: str,
) -> None:
    """Draw cases from the network, exactly, given any evidence."""
    if output:
        files = [Path(f) for f in findings if isinstance(f, options.FindingsFile)]
        refuse_inputs([output], [click.get_current_context().params["path"], *files])
    evidence = arguments.parse_evidence(findings, network)
    values = arguments.parse_settings(settings, network)
    text = _json_text if output_format == "json" else _csv_text
    with ProgressBar(shown=shows_progress(output)) as progress:
        sampler = CaseSampler(network, evidence, values, progress)
        # Nothing tells an earlier sample from real cases, unless it is this one.
        exists = output and output.is_file() and output.stat().st_size
        if output and exists and not force:
            _refuse_other_content(output, text(sampler, count, seed))
        else:
            write_pieces(text(sampler, count, seed), output)
    if output:
        done = "unchanged" if exists and not force else "wrote"
        print_status(f"{done} {output} (rows: {count:,})")


def _csv_text(sampler: CaseSampler, count: int, seed: int) -> Iterator[str]:
    yield ",".join(map(cell_for, sampler.states)) + "\n"
    for columns in sampler.spelt(count, seed, cell_for):
        yield "\n".join(map(",".join, zip(*columns))) + "\n"


def _json_text(sampler: CaseSampler, count: int, seed: int) -> Iterator[str]:
    yield json.dumps(sampler.columns(count, seed)) + "\n"


def _refuse_other_content(path: Path, pieces: Iterator[str]) -> None:
    with path.open("rb") as file:
        encoded = map(str.encode, pieces)
        if any(file.read(len(piece)) != piece for piece in encoded) or file.read(1):
            cause = "this file holds other cases; move it, or replace it with --force"
            raise InputError(cause, Place(str(path)))
