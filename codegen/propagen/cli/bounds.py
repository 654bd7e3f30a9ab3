"""`propagen bounds`."""

import click

from propagen.analysis.posterior import Posterior, Values
from propagen.cli import arguments, options
from propagen.cli.analysis_text import heading, interval_text
from propagen.cli.printing import number_text, print_json, print_line, print_table
from propagen.cli.progress import Progress
from propagen.network.model import Network


@click.command("bounds")
@arguments.one_probability
@options.format_option()
def command(
    network: Network,
    event: tuple[str, str],
    evidence: dict[str, str],
    settings: Values,
    output_format: str,
) -> None:
    """Print the least and the greatest P(X=x | evidence) over the parameters' ranges.

    The interval is never narrower than the truth. --set holds a parameter at one value.
    """
    with Progress() as progress:
        posterior = Posterior(network, event, evidence, progress)
        bounds = posterior.bounds({name: (v, v) for name, v in settings.items()})
    if output_format == "json":
        print_json(bounds._asdict())
        return
    print_line(f"{heading(posterior)} lies in {interval_text(bounds)}")
    if bounds.gap > 1e-9:
        print_line(f"Each end may be up to {bounds.gap:.2g} wider than the truth.")
    points = {"low": bounds.low_at, "high": bounds.high_at}
    for end, point in points.items():
        if point is None:
            print_line(f"The {end} end is only approached.")
    rows = []
    for name, parameter in network.parameters.items():
        ends = [settings[name]] if name in settings else parameter.range
        values = [number_text(at[name]) if at else "-" for at in points.values()]
        rows.append([name, ":".join(map(number_text, ends)), *values])
    if rows:
        print_line()
        print_table(["Parameter", "Range", "Low at", "High at"], rows)
