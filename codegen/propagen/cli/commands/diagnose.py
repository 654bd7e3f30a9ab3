"""`propagen diagnose`."""

import math
from decimal import Decimal

import click

from propagen.cli import arguments, options
from propagen.cli.printing import as_json, print_json, print_line, print_table
from propagen.cli.progress import ProgressBar
from propagen.errors import InputError
from propagen.evidence.findings import Evidence
from propagen.network.model import Network
from propagen.tasks.diagnose.diagnosis import Diagnosis, diagnose
from propagen.text.findings import probability_text
from propagen.text.numbers import accurate, accurate_row, number_text


@click.command("diagnose")
@options.network_argument
@click.option(
    "-t",
    "--target",
    "targets",
    multiple=True,
    required=True,
    metavar="X[=x]",
    help="The variable in question. Impacts are on its likeliest state, or on x.",
)
@options.evidence_option
@options.observable_option
@click.option(
    "--cost",
    "costs",
    multiple=True,
    metavar="Y=COST",
    help="What observing a variable costs; 1 unless given. Repeatable.",
)
@click.option(
    "--explain",
    multiple=True,
    metavar="X",
    help="A variable of the most probable explanation; by default, all. Repeatable.",
)
@options.set_option
@click.option(
    "--top",
    type=click.IntRange(min=1),
    metavar="N",
    help="How many next findings to show; by default 10, and all in JSON.",
)
@options.format_option()
def command(
    network: Network,
    targets: tuple[str, ...],
    findings: tuple[str, ...],
    observables: tuple[str, ...],
    costs: tuple[str, ...],
    explain: tuple[str, ...],
    settings: tuple[str, ...],
    top: int | None,
    output_format: str,
) -> None:
    """Explain a case, and say which finding to look for next.

    Prints the target's probabilities, what each finding does to them, whether the
    findings conflict, the most informative next findings, and the likeliest states of
    all variables together.
    """
    target, state = _target(targets, network)
    evidence = arguments.parse_evidence(findings, network)
    with ProgressBar() as progress:
        found = diagnose(
            network,
            target,
            evidence,
            state=state,
            observables=arguments.parse_variables(
                observables or None, network, "--observable"
            ),
            costs=_costs(costs, network),
            explain=arguments.parse_variables(explain or None, network, "--explain"),
            parameters=arguments.parse_settings(settings, network),
            progress=progress,
        )
    if output_format == "json":
        shown = found._replace(next_findings=found.next_findings[:top])
        print_json(as_json(shown))
        return
    rows = [(s, number_text(p)) for s, p in accurate_row(found.posterior).items()]
    print_table([found.target, "Probability"], rows)
    _print_findings(found, evidence)
    _print_ranking(found, top or 10, with_costs=bool(costs))
    _print_explanation(found)


def _target(texts: tuple[str, ...], network: Network) -> tuple[str, str | None]:
    text = texts[0]
    if len(texts) == 1 and "=" in text and text not in network.variables:
        with arguments.blaming("--target"):
            return arguments.parse_event(text, network)
    names = arguments.parse_variables(texts, network, "--target")
    if len(names) > 1:
        raise InputError("--target: give one variable; --explain takes several")
    return names[0], None


def _costs(texts: tuple[str, ...], network: Network) -> dict[str, object]:
    costs: dict[str, object] = {}
    for subject, cost in options.subjects(texts, "--cost", "Y=COST").items():
        names = arguments.parse_variables([subject], network, "--cost")
        with arguments.blaming(f"--cost {subject}"):
            costs |= dict.fromkeys(names, arguments.parse_number(cost))
    return costs


def _print_findings(found: Diagnosis, evidence: Evidence) -> None:
    if not found.impacts:
        return
    rows = [
        (f"{name}={evidence[name]}", number_text(accurate(without, rest)))
        for name, without, rest in found.impacts
    ]
    print_line()
    print_table(["Without", probability_text({found.target: found.state}, {})], rows)
    if len(found.impacts) > 1:
        bits = round(found.conflict, 6)
        remark = "; the findings are rarer together than by chance" if bits > 0 else ""
        print_line()
        print_line(f"Conflict: {bits:zg} bits{remark}")


def _print_ranking(found: Diagnosis, top: int, with_costs: bool) -> None:
    useful = [one for one in found.next_findings if one.information]
    print_line()
    if not useful:
        print_line(f"No further finding says anything about {found.target}.")
        return
    columns = 3 if with_costs else 2
    rows = [(name, f"{bits:.6g}", f"{cost:g}") for name, bits, cost in useful[:top]]
    print_table(["Next finding", "Bits", "Cost"][:columns], [r[:columns] for r in rows])
    if len(useful) > top:
        print_line(f"... and {len(useful) - top} more; --top shows them")


def _print_explanation(found: Diagnosis) -> None:
    best = found.most_probable
    if best is None:
        print_line()
        print_line(f"No most probable explanation: {found.unexplained}")
        print_line("--explain chooses its variables.")
        return
    rows = [(n, s) for n, s in best.states.items() if found.evidence.get(n) != s]
    if rows:
        chance = _chance(best.probability, best.log_probability)
        print_line()
        print_line(f"Most probable explanation, with probability {chance}:")
        print_table(["Variable", "State"], rows)


def _chance(probability: float, log_probability: float) -> str:
    """One world of a large network may be less likely than the smallest float."""
    if log_probability > math.log(1e-300):
        return number_text(probability)
    return f"{Decimal(log_probability).exp():.6g}"
