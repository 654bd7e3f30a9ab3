"""What is worked out beforehand for a target: formula, bounds and ranking."""

import math
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from propagen.formulas.definitions import Definitions
from propagen.formulas.layout import terms
from propagen.formulas.rounding import FormulaText
from propagen.inference.parametric.held import held_names
from propagen.inference.parametric.tables import EntryName
from propagen.network.model import Network
from propagen.progress import Progress
from propagen.runtime import Formula
from propagen.tasks.bounds.bounding import bounds
from propagen.tasks.query.answering import answer
from propagen.tasks.query.output import formula_writer
from propagen.tasks.query.request import Query
from propagen.tasks.report.start import Start
from propagen.tasks.report.titles import Titles
from propagen.tasks.sensitivity.ranking import sensitivity

MAX_STATES = 5
MAX_FORMULA_CHARACTERS = 50_000
RANKED = 5
# How far the tables' entries move for bounds, where no parameter does.
DEFAULT_VARY = {"*": "10%"}
# A formula that may have more terms is not computed.
_MOST_TERMS = 2_000
# A longer one opens on request.
_MOST_OPEN_TERMS, _MOST_OPEN_CHARACTERS = 14, 800
# A share of the search that `bounds` makes by default, since a page has many.
_WORK = 0.1


class ShownBounds(NamedTuple):
    """As in the result of `bounds`."""

    low: float
    high: float
    attained: tuple[float | None, float | None]
    is_close: bool
    # What moves: the parameters over their ranges, and the entries of these tables.
    over_ranges: bool
    vary: dict[str, str]
    # The parameters that do not move, because their range is one value.
    held: dict[str, Fraction]


class Influence(NamedTuple):
    name: str
    value: float
    elasticity: float
    # The name, with the titles of its variables and states.
    title: str


class NamedFormula(NamedTuple):
    """A formula in which derived parameters keep their names."""

    text: FormulaText
    definitions: dict[str, str]

    @property
    def term_count(self) -> int:
        sides = [self.text.numerator]
        if self.text.denominator != "1":
            sides.append(self.text.denominator)
        return sum(len(terms(side)) for side in sides)

    @property
    def is_long(self) -> bool:
        characters = len(str(self.text))
        return self.term_count > _MOST_OPEN_TERMS or characters > _MOST_OPEN_CHARACTERS


class Summary(NamedTuple):
    variable: str
    state: str
    probability: float
    complement: float
    # With derived parameters written out. None if too large, or without parameters.
    formula: FormulaText | None
    bounds: ShownBounds
    # Both have what matters most first.
    parameters: list[Influence]
    entries: list[Influence]
    named_formula: NamedFormula | None


def summaries(
    start: Start,
    targets: list[str],
    vary: Mapping[str, object],
    titles: Titles,
    progress: Progress,
) -> list[Summary]:
    """A target that is observed, chosen or set has nothing to summarise."""
    known = start.evidence | start.interventions
    asked = [name for name in targets if name not in known]
    if not asked:
        return []
    posteriors = start.marginals(asked)
    priors = start._replace(evidence=start.decisions).marginals(asked)
    definitions = Definitions(start.network, {})
    found = []
    for name in asked:
        progress(f"analysing {name}")
        row = posteriors[name]
        part = start.network.ancestral([name, *start.evidence])
        states = _states_of_interest(priors[name], row)
        formulas = _formulas(start, part, name, states)
        for state in states:
            interval = _interval(start, part, name, state, vary)
            parameters, entries = _ranking(start, name, state, titles)
            formula = named = None
            if text := formulas.get(state):
                formula = definitions.written_out(text)
                named = NamedFormula(text, definitions.beneath([text]))
            summary = Summary(
                variable=name,
                state=state,
                probability=row[state],
                complement=sum(p for other, p in row.items() if other != state),
                formula=formula,
                bounds=interval,
                parameters=parameters,
                entries=entries,
                named_formula=named,
            )
            found.append(summary)
    return found


def _states_of_interest(
    prior: Mapping[str, float], posterior: Mapping[str, float]
) -> list[str]:
    """Of two, the one that is rarer before any finding. Of many, the likeliest."""
    if len(prior) == 2:
        return [min(prior, key=prior.__getitem__)]
    likeliest = sorted(posterior, key=posterior.__getitem__, reverse=True)[:MAX_STATES]
    return [state for state in posterior if state in likeliest]


def _formulas(
    start: Start, part: Network, target: str, states: list[str]
) -> dict[str, FormulaText]:
    tables = [variable.parameters for variable in part.unfolded().variables.values()]
    uses = Counter(name for names in tables for name in names)
    by_table = math.prod(1 + len(names) for names in tables)
    by_parameter = math.prod(1 + count for count in uses.values())
    if not uses or min(by_table, by_parameter) > _MOST_TERMS:
        return {}
    question = Query([target], start.evidence, lottery=[], likelihoods={}, values={})
    try:
        row = answer(start.network, question)[target]
    except ValueError:
        # The same question was answered in numbers, so only its size can be at fault.
        return {}
    write = formula_writer(start.network, question)
    texts = {
        state: write(formula)
        for state, formula in row.items()
        if state in states and isinstance(formula, Formula) and formula.parameters
    }
    return {s: t for s, t in texts.items() if len(str(t)) <= MAX_FORMULA_CHARACTERS}


def _interval(
    start: Start, part: Network, target: str, state: str, vary: Mapping[str, object]
) -> ShownBounds:
    used = {name for table in part.variables.values() for name in table.parameters}
    behind = {name for one in used for name in part.parameters[one].underlying}
    held = {name: start.values[name] for name in held_names(part, sorted(behind), {})}
    over_ranges = len(held) < len(behind)
    moving = vary or ({} if over_ranges else DEFAULT_VARY)
    found = bounds(
        start.network,
        target,
        state,
        start.evidence,
        parameters=held,
        vary=moving,
        work=_WORK,
    )
    amounts = {table: str(amount) for table, amount in moving.items()}
    return ShownBounds(
        found.low,
        found.high,
        found.attained,
        found.is_close,
        over_ranges,
        amounts,
        held,
    )


def _ranking(
    start: Start, target: str, state: str, titles: Titles
) -> tuple[list[Influence], list[Influence]]:
    network, evidence, values = start.network, start.evidence, start.values
    found = sensitivity(network, target, state, evidence, parameters=values, top=RANKED)
    parameters = [
        Influence(name, float(values[name]), elasticity, name)
        for name, elasticity in found.elasticities.items()
        if elasticity
    ]
    entries = []
    for entry in found.sensitivities:
        if entry.elasticity:
            name = EntryName(entry.variable, entry.state, entry.given)
            text, title = name.text(network), titles.entry(name)
            entries.append(Influence(text, entry.value, entry.elasticity, title))
    return parameters[:RANKED], entries
