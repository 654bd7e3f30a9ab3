"""`propagen convert`."""

from pathlib import Path

import click

from propagen.cli import options
from propagen.cli.printing import print_json
from propagen.cli.writing import print_outcome
from propagen.network.model import Network
from propagen.saving.safe_writes import refuse_inputs
from propagen.writers.files import write


@click.command("convert")
@options.network_argument
@click.argument("output", type=options.FILE)
@options.set_option
@click.option(
    "--plain",
    is_flag=True,
    help="Write only tables of numbers and simple names, as any tool reads.",
)
@options.force_option
@options.format_option()
def command(
    network: Network,
    output: Path,
    settings: tuple[str, ...],
    plain: bool,
    force: bool,
    output_format: str,
) -> None:
    """Save NETWORK as OUTPUT, which ends in .bif, .xml (XMLBIF), .net or .xdsl.

    BIF keeps parameters. The other formats get their values.
    """
    refuse_inputs([output], [click.get_current_context().params["path"]])
    values = options.assignments(settings, "--set", "NAME=VALUE")
    saved = write(network, output, values, plain, force)
    if output_format == "json":
        print_json(saved)
    else:
        print_outcome(output, bool(saved["changed"]))
