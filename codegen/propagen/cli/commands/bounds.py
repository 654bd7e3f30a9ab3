"""`propagen bounds`."""

import decimal

import click

from propagen.cli import arguments, options
from propagen.cli.analysis_text import interval_text, print_held
from propagen.cli.options import subjects
from propagen.cli.printing import print_json, print_line, print_table
from propagen.cli.progress import ProgressBar
from propagen.evidence.findings import Evidence
from propagen.inference.question import Conditional
from propagen.inference.values import ExactValues
from propagen.network.model import Network
from propagen.tasks.bounds.bounding import bounds
from propagen.tasks.bounds.result import Bounds
from propagen.text.numbers import distinct_texts

_MAX_ENTRIES = 20


@click.command("bounds")
@arguments.one_probability
@click.option(
    "--vary",
    "varied",
    multiple=True,
    metavar="TABLE=AMOUNT",
    help="Let each entry of a table move, 'P(B | *)=10%' or 'P(B | *)=0.01', or those "
    "of every table, '*=10%'. Repeatable.",
)
@click.option(
    "--work",
    type=click.FloatRange(min=0),
    default=1,
    metavar="FACTOR",
    help="Search this many times as long, to narrow the gap; 1 by default.",
)
@options.format_option()
def command(
    network: Network,
    event: tuple[str, str],
    evidence: Evidence,
    settings: ExactValues,
    varied: tuple[str, ...],
    work: float,
    output_format: str,
) -> None:
    """Print the least and the greatest P(X=x | evidence) over the parameters' ranges.

    The interval is never narrower than the truth. --set holds a parameter at one value.
    """
    vary = subjects(varied, "--vary", "P(X | *)=AMOUNT or *=AMOUNT")
    with ProgressBar() as progress:
        found = bounds(
            network,
            *event,
            evidence,
            parameters=settings,
            vary=vary,
            work=work,
            progress=progress,
        )
    if output_format == "json":
        print_json(found._asdict())
        return
    interval = interval_text(found.low, found.high)
    print_line(f"{Conditional(*event, evidence)} lies in {interval}")
    _print_gap(found)
    print_held(found.held)
    _print_parameters(found, network, settings)
    _print_entries(found, network)


def _print_gap(found: Bounds) -> None:
    low, high = found.attained
    if not found.is_close:
        if low is not None and high is not None:
            print_line(f"It attains {interval_text(low, high, inward=True)}.")
        gap = decimal.Context(2, decimal.ROUND_CEILING).create_decimal(repr(found.gap))
        print_line(
            f"Each end may be up to {float(gap):g} wider than the truth; "
            "a larger --work may narrow that."
        )
    for end, value in (("low", low), ("high", high)):
        if value is None:
            print_line(f"The {end} end is only approached.")


def _print_parameters(found: Bounds, network: Network, settings: ExactValues) -> None:
    rows = []
    for name, parameter in network.parameters.items():
        if parameter.formula:
            continue
        ends = [settings[name]] if name in settings else list(parameter.range)
        points = found.low_at, found.high_at
        *texts, low, high = distinct_texts(
            [*ends, *(at[name] if at else ends[0] for at in points)]
        )
        shown = (text if at else "-" for text, at in zip((low, high), points))
        rows.append([name, ":".join(texts), *shown])
    if rows:
        print_line()
        print_table(["Parameter", "Range", "Low at", "High at"], rows)


def _print_entries(found: Bounds, network: Network) -> None:
    low, high = found.low_at or {}, found.high_at or {}
    names = [name for name in low | high if name not in network.parameters]
    if len(names) > _MAX_ENTRIES:
        print_line()
        print_line(f"{len(names):,} entries move; --format json lists them.")
    elif names:
        rows = []
        for name in names:
            texts = iter(distinct_texts(at[name] for at in (low, high) if name in at))
            rows.append(
                [name, *(next(texts) if name in at else "as is" for at in (low, high))]
            )
        print_line()
        print_table(["Entry", "Low at", "High at"], rows)
