"""`propagen report`."""

from pathlib import Path

import click

from propagen.cli import arguments, options
from propagen.cli.options import subjects
from propagen.cli.printing import as_json, print_json
from propagen.cli.progress import ProgressBar
from propagen.cli.writing import write_and_report
from propagen.errors import InputError, Place
from propagen.notes import note
from propagen.project.model_options import ModelOptions
from propagen.saving.safe_writes import refuse_foreign, refuse_inputs
from propagen.tasks.report.building import make_report

# What readers call a network whose file gives it no name.
_NO_NAMES = ("", "unknown")


@click.command("report")
@click.argument("path", metavar="NETWORK", type=options.FILE)
@options.model_options
@click.option(
    "-o", "--output", type=options.FILE, required=True, help="The .html file to write."
)
@options.target_option
@options.evidence_option
@options.observable_option
@options.set_option
@click.option(
    "--vary",
    "varied",
    multiple=True,
    metavar="TABLE=AMOUNT",
    help="Let entries move for the bounds, as in `propagen bounds`. Repeatable.",
)
@click.option("--title", help="The page's heading; by default the network's name.")
@options.force_option
@options.format_option()
def command(
    path: Path,
    model: ModelOptions,
    output: Path,
    targets: tuple[str, ...],
    findings: tuple[str, ...],
    observables: tuple[str, ...],
    settings: tuple[str, ...],
    varied: tuple[str, ...],
    title: str | None,
    force: bool,
    output_format: str,
) -> None:
    """Write one HTML page that works offline, on which a reader can try NETWORK.

    It opens with the findings and values given here. Each target also gets its formula,
    its bounds and a ranking of what it depends on.
    """
    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError("a report's name must end in .html", Place(str(output)))
    refuse_inputs([output], [path])
    if not force:
        refuse_foreign([output])
    network = model.read(path)
    name = path.name.partition(".")[0] if network.name in _NO_NAMES else network.name
    observed = arguments.parse_variables(observables, network, "--observable")
    with ProgressBar() as progress:
        report = make_report(
            network,
            arguments.parse_variables(targets, network, "--target"),
            arguments.parse_evidence(findings, network),
            observables=observed or None,
            parameters=arguments.parse_settings(settings, network),
            vary=subjects(varied, "--vary", "P(X | *)=AMOUNT or *=AMOUNT"),
            title=title or name,
            progress=progress,
        )
    write_and_report({output: report.html.encode()})
    if not targets:
        note("name targets with -t to add their formulas, bounds and rankings")
    if output_format == "json":
        data = as_json(report)
        del data["html"]
        print_json(data)
