"""The form in which each entry is computed: from underlying parameters, and accurately."""

import random
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from propagen.errors import InputError
from propagen.expressions.accuracy import accurate
from propagen.expressions.computation import Computation, Point, is_polynomial
from propagen.expressions.entries import Entry, entry_tree, readable_text, written_text
from propagen.expressions.text import expression_text
from propagen.expressions.tree import Expression, names_in, substituted
from propagen.network.parts import Parameter, Variable
from propagen.runtime import Formula


def computed_tree(entry: Entry, parameters: Mapping[str, Parameter]) -> Expression:
    """With derived parameters put in, and differences from 1 respelt."""
    tree = _with_definitions(entry_tree(entry), parameters)
    try:
        return accurate(tree)
    except InputError:
        # Too large to respell. It is still computed rightly, with more digits.
        return tree


def computation_of(entry: Entry, parameters: Mapping[str, Parameter]) -> Computation:
    return Computation(computed_tree(entry, parameters), readable_text(entry))


def value_at_defaults(
    entry: Formula, parameters: Mapping[str, Parameter]
) -> Fraction | None:
    """None if a default is missing."""
    names = {n for name in entry.parameters for n in parameters[name].underlying}
    if any(parameters[name].value is None for name in names):
        return None
    point = {name: Fraction(parameters[name].value) for name in names}
    return rational_value(entry, parameters, point)


def rational_value(
    entry: Formula, parameters: Mapping[str, Parameter], point: Point
) -> Fraction:
    """Of either sign. It is exact, or has 19 digits if derived parameters prevent that."""
    if any(parameters[name].definition for name in entry.parameters):
        computation = computation_of(entry, parameters)
        if is_polynomial(computation.expression):
            return computation.rational(point)
        return Fraction(computation.short(point))
    return entry.exact(**{name: point[name] for name in entry.parameters})


def hidden_constant(
    polynomial: Formula, parameters: Mapping[str, Parameter], held: Point
) -> int | None:
    """The whole number that derived parameters make it: p + r is 1 if r is 1 - p.

    Formulas that are not that number throughout miss it at three arbitrary points.
    """
    if not any(parameters[name].formula for name in polynomial.parameters):
        return None
    computation = computation_of(polynomial, parameters)
    generator = random.Random(0)
    points = [
        {
            n: held.get(n, _arbitrary_value(parameters[n], generator))
            for n in computation.names
        }
        for _ in range(3)
    ]
    try:
        whole = round(computation.precise(points[0]))
        rest = computation_of(polynomial - whole, parameters)
        return None if any(map(rest.precise, points)) else whole
    except InputError:
        return None


def _arbitrary_value(parameter: Parameter, generator: random.Random) -> Fraction:
    """Close to its default, where the formulas have values, even if it is held."""
    share = Fraction(generator.randrange(1, 10**9), 10**9)
    if parameter.value:
        return Fraction(parameter.value) * (1 - share / 100)
    low, high = map(Fraction, parameter.range)
    return low + share * (high - low or 1)


class ModuleSpellings(NamedTuple):
    """What a module holds beside its tables, in which entries are as written."""

    # By derived parameter, and by the text of each entry that is computed otherwise.
    spellings: dict[str, str]
    # Whether some entry needs functions, and so more digits in place of fractions.
    has_functions: bool


def module_spellings(
    variables: Iterable[Variable], parameters: Mapping[str, Parameter]
) -> ModuleSpellings:
    definitions = {n: p.definition for n, p in parameters.items() if p.definition}
    respelt = {}
    entries = {written_text(e): e for table in variables for e in table.formulas()}
    for text, entry in sorted(entries.items()):
        tree = computed_tree(entry, parameters)
        if tree != _with_definitions(entry_tree(entry), parameters):
            respelt[text] = tree
    trees = definitions | respelt
    return ModuleSpellings(
        {text: expression_text(tree) for text, tree in trees.items()},
        bool(definitions) or not all(map(is_polynomial, respelt.values())),
    )


def _with_definitions(
    tree: Expression, parameters: Mapping[str, Parameter]
) -> Expression:
    used = (parameters[name] for name in names_in(tree))
    return substituted(tree, {p.name: p.definition for p in used if p.definition})
