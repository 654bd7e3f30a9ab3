"""`--plot` and `--threshold`."""

from collections.abc import Callable
from pathlib import Path

import click

from propagen.cli import arguments, options
from propagen.cli.options import refuse_unused
from propagen.pictures import plots
from propagen.saving.safe_writes import refuse_foreign
from propagen.tasks.tune.requirements import parse_threshold

threshold_option = click.option(
    "--threshold", metavar="P", help="Draw a line at this probability in the plot."
)


def plot_option(what: str) -> Callable[[options.Command], options.Command]:
    return click.option(
        "--plot",
        "plot_file",
        type=options.FILE,
        help=f"Draw {what}, in an .svg or .png file.",
    )


def checked_plot(
    file: Path | None, threshold: str | None, force: bool
) -> tuple[str, float | None]:
    """The kind of picture, and the threshold. Called before any long work."""
    if file is None:
        refuse_unused({"--threshold": threshold, "--force": force}, "needs --plot FILE")
        return "", None
    kind = plots.plot_kind(file)
    if not force:
        refuse_foreign([file])
    with arguments.blaming("--threshold"):
        return kind, None if threshold is None else float(parse_threshold(threshold))
