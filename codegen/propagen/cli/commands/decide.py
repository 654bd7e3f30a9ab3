"""`propagen decide`."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path

import click

from propagen.cli import arguments, options
from propagen.cli.options import refuse_unused
from propagen.cli.printing import as_json, print_json, print_line, print_table
from propagen.cli.progress import ProgressBar
from propagen.cli.saving import check_network_output, save_and_report
from propagen.cli.writing import write_and_report
from propagen.evidence.findings import Evidence
from propagen.network.model import Network
from propagen.notes import note
from propagen.saving.safe_writes import refuse_foreign, refuse_inputs
from propagen.tasks.decide.deciding import BestPolicy, PolicyPiece, decide
from propagen.tasks.decide.policy import Rule
from propagen.tasks.decide.saving import decided
from propagen.text.findings import findings_text
from propagen.text.numbers import distinct_texts, number_text

_MOST_RULES = 200
_LONGEST_FORMULA = 300
_LONGEST_FRACTION = 30


@click.command("decide")
@options.network_argument
@options.evidence_option
@options.set_option
@click.option(
    "--over",
    metavar="PARAMETER",
    help="Find the intervals of this parameter in which each policy is best.",
)
@click.option(
    "--learn",
    multiple=True,
    metavar="X",
    help="Say what knowing X before the first decision would add. Repeatable.",
)
@click.option(
    "--plot",
    "plot_file",
    type=options.FILE,
    help="Draw the intervals of --over, in an .svg or .png file.",
)
@click.option(
    "-o",
    "--output",
    type=options.FILE,
    help="Save an ordinary network in which each decision follows the policy.",
)
@options.force_option
@options.format_option()
def command(
    network: Network,
    findings: tuple[str, ...],
    settings: tuple[str, ...],
    over: str | None,
    learn: tuple[str, ...],
    plot_file: Path | None,
    output: Path | None,
    force: bool,
    output_format: str,
) -> None:
    """Find the policy with the highest expected utility.

    Each decision knows all that earlier ones knew. A finding on a decision makes that
    choice. Other findings count as known from the start.
    """
    evidence = arguments.parse_evidence(findings, network)
    values = arguments.parse_settings(settings, network)
    learnt = arguments.parse_variables(learn, network, "--learn")
    if not over:
        refuse_unused({"--plot": plot_file}, "needs --over PARAMETER")
    _check_files(plot_file, output, force)
    with ProgressBar() as progress:
        best = decide(network, evidence, values, over, learnt, progress=progress)
    saved = decided(network, best) if output else None
    if output_format == "json":
        print_json(as_json(best))
    else:
        _print_result(best, evidence, over)
    if plot_file and over:
        from propagen.pictures.plots import plot_kind
        from propagen.pictures.thresholds import thresholds

        image = thresholds(network, best, over, plot_kind(plot_file))
        write_and_report({plot_file: image})
    if saved and output:
        if known := {n: s for n, s in evidence.items() if n not in network.decisions}:
            note(f"the saved policy is best only where {findings_text(known)}")
        save_and_report(saved, output, force)


def _check_files(plot_file: Path | None, output: Path | None, force: bool) -> None:
    """Before any long work."""
    if output:
        check_network_output(output, force)
    elif not plot_file:
        refuse_unused({"--force": force}, "needs -o FILE or --plot FILE")
    if plot_file:
        from propagen.pictures.plots import plot_kind

        plot_kind(plot_file)
        refuse_inputs([plot_file], [click.get_current_context().params["path"]])
        refuse_foreign([] if force else [plot_file])


def _print_result(best: BestPolicy, evidence: Evidence, over: str | None) -> None:
    if evidence:
        print_line(f"Known from the start: {findings_text(evidence)}")
    if best.policy is not None and best.expected_utility is not None:
        print_line(f"Expected utility: {number_text(best.expected_utility)}")
        if best.formula:
            print_line(f"In the parameters, for this policy: {_shown(best.formula)}")
        _print_policy(best.policy)
    if best.options and best.policy:
        print_line()
        texts = distinct_texts(best.options.values())
        print_table(
            [next(iter(best.policy)), "Expected utility"], zip(best.options, texts)
        )
    if best.information:
        print_line()
        gains = map(number_text, best.information.values())
        print_table(["Knowing", "Would add"], zip(best.information, gains))
    if best.pieces and over:
        _print_pieces(best.pieces, over, first=best.policy is None and not evidence)
        if not best.proved:
            print_line()
            print_line("It is not proved that no interval was missed.")


def _print_pieces(pieces: Sequence[PolicyPiece], over: str, first: bool) -> None:
    texts = distinct_texts(float(end) for one in pieces for end in (one.low, one.high))
    for at, piece in enumerate(pieces):
        low = _end_text(texts[2 * at], piece.exact_low)
        high = _end_text(texts[2 * at + 1], piece.exact_high)
        if at or not first:
            print_line()
        worth = (
            f", the expected utility is {_shown(piece.formula)}"
            if piece.formula
            else ""
        )
        print_line(f"For {over} from {low} to {high}{worth}:")
        _print_policy(piece.policy)


def _print_policy(policy: Mapping[str, Sequence[Rule]]) -> None:
    for decision, rules in policy.items():
        for rule in rules[:_MOST_RULES]:
            print_line(f"  {rule.text(decision)}")
        if (more := len(rules) - _MOST_RULES) > 0:
            print_line(f"  and {more:,} more, which --format json lists")


def _end_text(rounded: str, exact: str | None) -> str:
    if exact and Fraction(exact) == Fraction(rounded):
        return rounded
    if exact and len(exact) <= _LONGEST_FRACTION:
        return f"{exact} ({rounded})"
    return f"about {rounded}"


def _shown(formula: str) -> str:
    is_long = len(formula) > _LONGEST_FORMULA
    return "a long formula, which --format json gives" if is_long else formula
