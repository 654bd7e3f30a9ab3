"""`propagen uncertainty`."""

from pathlib import Path

import click

from propagen.cli import arguments, options, plot_options
from propagen.cli.analysis_text import print_held
from propagen.cli.printing import as_json, print_json, print_line, print_table
from propagen.cli.progress import ProgressBar
from propagen.cli.writing import write_and_report
from propagen.evidence.findings import Evidence
from propagen.inference.question import Conditional
from propagen.inference.values import ExactValues
from propagen.network.model import Network
from propagen.pictures import plots
from propagen.tasks.uncertainty.estimation import SAMPLES, Uncertainty, uncertainty
from propagen.text.numbers import number_text

# More would show only the noise of sampling.
_DIGITS = 3


@click.command("uncertainty")
@arguments.one_probability
@click.option(
    "--distribution",
    "distributions",
    multiple=True,
    metavar="NAME=DISTRIBUTION",
    help="Draw a parameter or an event from beta(A, B), lognormal(MEDIAN, ERROR_FACTOR), "
    "uniform(LOW, HIGH) or triangular(LOW, MODE, HIGH); or the rows of 'P(B | *)' from "
    "dirichlet(SAMPLE_SIZE). lognormal(ERROR_FACTOR) is centred on each one's own value, "
    "and * in a name is any text. Repeatable.",
)
@click.option(
    "--samples",
    type=int,
    default=SAMPLES,
    metavar="N",
    help=f"How many, rounded up to a power of 2; {SAMPLES} by default.",
)
@click.option("--seed", type=int, default=0, metavar="N", help="0 by default.")
@click.option(
    "--no-sobol",
    is_flag=True,
    help="Give the mean and the quantiles alone, which is much quicker.",
)
@plot_options.plot_option("a histogram and the Sobol indices")
@plot_options.threshold_option
@options.force_option
@options.format_option()
def command(
    network: Network,
    event: tuple[str, str],
    evidence: Evidence,
    settings: ExactValues,
    distributions: tuple[str, ...],
    samples: int,
    seed: int,
    no_sobol: bool,
    plot_file: Path | None,
    threshold: str | None,
    force: bool,
    output_format: str,
) -> None:
    """Draw the uncertain numbers, and show how P(X=x | evidence) is distributed.

    Sobol indices say how much of its variance each parameter or table causes.
    """
    given = options.subjects(distributions, "--distribution", "q=beta(2, 8)")
    kind, line = plot_options.checked_plot(plot_file, threshold, force)
    heading = str(Conditional(*event, evidence))
    with ProgressBar() as progress:
        found = uncertainty(
            network,
            *event,
            evidence,
            distributions=given,
            parameters=settings,
            samples=samples,
            seed=seed,
            sobol=not no_sobol,
            progress=progress,
        )
        if plot_file:
            progress("drawing")
            write_and_report({plot_file: plots.histogram(heading, found, line, kind)})
    if output_format == "json":
        print_json(as_json(found))
    else:
        _print(heading, found)


def _print(heading: str, found: Uncertainty) -> None:
    digits = _digits(found)
    mean = number_text(found.accurate_mean, digits + 1)
    print_line(f"{heading} has mean {mean} ± {found.mean_error:.1g}")
    print_held(found.held)
    print_line()
    print_table(
        ["Quantile", "Probability"],
        [
            (f"{float(q):.0%}", number_text(p, digits))
            for q, p in found.accurate_quantiles.items()
        ],
    )
    rows = [
        (name, f"{first:z.3f} ± {first_error:.3f}", f"{total:.3f} ± {total_error:.3f}")
        for name, (first, total, first_error, total_error) in found.sobol.items()
    ]
    if rows:
        print_line()
        print_table(["Input", "First", "Total"], rows)


def _digits(found: Uncertainty) -> int:
    """Enough to tell the quantiles apart."""
    values = set(found.accurate_quantiles.values())
    for digits in range(_DIGITS, 12):
        if len({number_text(value, digits - 1) for value in values}) == len(values):
            return digits
    return _DIGITS
