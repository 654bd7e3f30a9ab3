"""`propagen query`."""

import sys
from typing import NamedTuple

import click

from propagen.cli import arguments, options
from propagen.cli.latex import latex_findings, latex_formula
from propagen.cli.printing import print_json, print_line, print_table
from propagen.cli.progress import ProgressBar
from propagen.cli.uncertain_evidence import parse_likelihoods, parse_lottery
from propagen.formulas.definitions import Definitions
from propagen.formulas.layout import text_lines
from propagen.formulas.rounding import FormulaText
from propagen.inference.values import with_defaults
from propagen.network.model import Network
from propagen.runtime import Formula
from propagen.tasks.query.answering import QueryAnswers, answer
from propagen.tasks.query.output import as_data, formula_writer
from propagen.tasks.query.request import Query, weight_symbols
from propagen.text.numbers import accurate_row, number_text

# Of a formula's lines, so that they fit a terminal beside the names.
_WIDTH = 68


class Line(NamedTuple):
    variable: str
    state: str
    probability: FormulaText


@click.command("query")
@options.network_argument
@options.evidence_option
@options.target_option
@options.set_option
@click.option(
    "--defaults", is_flag=True, help="Give other parameters their default values."
)
@click.option(
    "--lottery",
    "outcomes",
    multiple=True,
    metavar="X=x,Y=y:WEIGHT",
    help="One outcome of random evidence. The weights, which are numbers or "
    "expressions, sum to 1. Repeatable.",
)
@click.option(
    "--likelihood",
    "likelihoods",
    multiple=True,
    metavar="X=x:WEIGHT",
    help="Likelihood evidence. Give it once for each state of the variable.",
)
@click.option("--exact", is_flag=True, help="Print whole numbers and fractions only.")
@click.option(
    "--order",
    type=click.IntRange(min=0),
    metavar="N",
    help="Keep the terms up to this total degree, above and below the line.",
)
@options.format_option("latex")
def command(
    network: Network,
    findings: tuple[str, ...],
    targets: tuple[str, ...],
    settings: tuple[str, ...],
    defaults: bool,
    outcomes: tuple[str, ...],
    likelihoods: tuple[str, ...],
    exact: bool,
    order: int | None,
    output_format: str,
) -> None:
    """Print the marginals of the targets, or of all variables, given the evidence.

    They are formulas in lowest terms, or numbers when every parameter has a value.
    """
    lottery = parse_lottery(outcomes, network)
    values = arguments.parse_settings(settings, network, weight_symbols(lottery))
    query = Query(
        arguments.parse_variables(targets or None, network, "--target"),
        arguments.parse_evidence(findings, network),
        lottery,
        parse_likelihoods(likelihoods, network),
        with_defaults(network, values) if defaults else values,
        exact,
        order,
    )
    with ProgressBar() as progress:
        marginals = answer(network, query, progress)
    if output_format == "json":
        print_json(as_data(marginals, network, query))
        return
    lines = _lines(marginals, network, query)
    texts = [line.probability for line in lines]
    definitions = Definitions(network, query.values).beneath(texts)
    if output_format == "latex":
        _print_latex(lines, definitions, query)
    else:
        _print_text(lines, definitions, query)


def _lines(marginals: QueryAnswers, network: Network, query: Query) -> list[Line]:
    write = formula_writer(network, query)
    lines = []
    for name, row in marginals.items():
        floats = {s: p for s, p in row.items() if not isinstance(p, Formula)}
        numbers = accurate_row(floats)
        for state, found in row.items():
            if isinstance(found, Formula):
                text = write(found)
            else:
                text = FormulaText(number_text(numbers[state]))
            lines.append(Line(name, state, text))
    return lines


def _print_text(lines: list[Line], definitions: dict[str, str], query: Query) -> None:
    # A script finds each answer on one line, if that line says everything.
    is_laid_out = not query.exact and (definitions or sys.stdout.isatty())
    rows = []
    for name, state, text in lines:
        first, *others = text_lines(text, _WIDTH) if is_laid_out else [str(text)]
        rows.append((name, state, first))
        rows += [("", "", other) for other in others]
    print_table(["Variable", "State", "Probability"], rows)
    if definitions:
        print_line()
        print_line("where")
    for name, definition in definitions.items():
        print_line(f"  {name} = {definition}")
    if query.order is not None:
        print_line()
        print_line(f"Numerators and denominators are truncated at order {query.order}.")


def _print_latex(lines: list[Line], definitions: dict[str, str], query: Query) -> None:
    # The paper writes P_q for marginals under the random evidence q.
    letter = "P_q" if query.lottery else "P"
    findings = {name: str(finding) for name, finding in query.evidence.items()}
    conditions = [latex_findings(findings)] if findings else []
    conditions += [r"\text{likelihoods}"] if query.likelihoods else []
    given = rf" \mid {', '.join(conditions)}" if conditions else ""
    equations = []
    for name, state, probability in lines:
        sign = r"\approx" if probability.rounded else "="
        left = f"{letter}({latex_findings({name: state})}{given})"
        equations.append(f"{left} &{sign} {latex_formula(probability)}")
    for at, definition in enumerate(definitions.items()):
        left, right = (latex_formula(FormulaText(side)) for side in definition)
        where = r"\text{where } " if at == 0 else ""
        equations.append(f"{where}{left} &= {right}")
    if query.order is not None:
        equations.append(rf"&\quad \text{{(truncated at order {query.order})}}")
    print_line(r"\begin{align*}")
    for line in " \\\\\n".join(equations).split("\n"):
        print_line(line)
    print_line(r"\end{align*}")
