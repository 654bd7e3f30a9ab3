"""`propagen check`."""

import dataclasses
import sys
from pathlib import Path

import click

from propagen.cli import options
from propagen.cli.printing import print_json, print_line, print_status
from propagen.cli.progress import ProgressBar
from propagen.project.checking import differences_in
from propagen.project.project_file import read_project
from propagen.project.staleness import Differences
from propagen.text.names import printable

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_PARTS = {
    "model": "the model",
    "messages": "the messages",
    "support": "the support code",
}


@click.command("check")
@options.project_option
@options.format_option()
def command(project: Path | None, output_format: str) -> None:
    """Compare the project's generated files with their networks. Writes nothing.

    Exits with status 1 when a module is stale, missing or left over.
    """
    modules = read_project(project)
    with ProgressBar() as progress:
        differences = differences_in(modules, progress)
    if output_format == "json":
        print_json(dataclasses.asdict(differences))
    else:
        _print_differences(differences)
    if differences.stale or differences.missing:
        print_status("run `propagen generate` to bring the modules up to date")
    if differences:
        sys.exit(1)
    print_status(f"up to date: {len(modules)} of {len(modules)} modules")


def _print_differences(differences: Differences) -> None:
    for diff in differences.stale.values():
        for line in diff.removesuffix("\n").split("\n"):
            shown = "\t".join(map(printable, line.split("\t")))
            click.secho(shown, fg=_COLOURS.get(line[:1]))
    for path, parts in differences.parts.items():
        print_line(f"stale: {path}")
        if parts:
            only = "only " if parts == ["support"] else ""
            print_line(
                f"  differs in {only}{', '.join(map(_PARTS.__getitem__, parts))}"
            )
        if parts and "model" not in parts:
            print_line("  the model is the same")
    for path in differences.missing:
        print_line(f"missing: {path}")
    for path in differences.leftover:
        print_line(f"leftover: {path} is not in the project file; list it or delete it")
