"""The `-o` of the commands that save a network."""

from pathlib import Path

import click

from propagen.cli.writing import print_outcome
from propagen.network.model import Network
from propagen.saving.safe_writes import refuse_inputs
from propagen.writers.files import check_output, write


def check_network_output(output: Path, force: bool, *other_inputs: Path) -> None:
    """Before any long work."""
    network_file = click.get_current_context().params["path"]
    refuse_inputs([output], [network_file, *other_inputs])
    check_output(output, force)


def save_and_report(network: Network, output: Path, force: bool) -> None:
    print_outcome(output, bool(write(network, output, force=force)["changed"]))
