"""Parameters, and the probabilities of basic events, as propagen's own formulas."""

import math
import re
from decimal import Decimal

from propagen.errors import InputError
from propagen.expressions.accuracy import accurate
from propagen.expressions.entries import EXACT_SUMS
from propagen.expressions.parsing import parse_formula
from propagen.expressions.tree import names_in
from propagen.identifiers import UniqueNames
from propagen.network.definitions import precise_value
from propagen.network.parts import Parameter
from propagen.readers.draft import Draft
from propagen.readers.openpsa.definitions import (
    Containers,
    Defined,
    NameSpace,
    arguments,
    attribute,
    truth,
    unsupported,
)
from propagen.readers.xml_tree import Element

_MISSION_TIME, _HOURS_IN_A_YEAR = "mission_time", 8760

_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,4})?")
_OPERATORS = {"add": " + ", "sub": " - ", "mul": "*", "div": "/"}
# Each by its number of arguments. A distribution stands for its mean.
_FORMULAS = {
    "pi": {0: str(math.pi)},
    "neg": {1: "-{0}"},
    "exp": {1: "exp({0})"},
    "log": {1: "log({0})"},
    "log10": {1: "log({0})/log(10)"},
    "sqrt": {1: "sqrt({0})"},
    "pow": {2: "{0}**{1}"},
    "exponential": {2: "1 - exp(-{0}*{1})"},
    "glm": {
        4: "{1}/({1} + {2})*(1 - exp(-({1} + {2})*{3})) + {0}*exp(-({1} + {2})*{3})"
    },
    "weibull": {4: "1 - exp(-({3}/{0})**{1})"},
    "uniform-deviate": {2: "({0} + {1})/2"},
    "normal-deviate": {2: "{0}"},
    "lognormal-deviate": {2: "exp({0} + {1}**2/2)", 3: "{0}"},
    "gamma-deviate": {2: "{0}*{1}"},
    "beta-deviate": {2: "{0}/({0} + {1})"},
}
_LONGEST_TEXT = 20_000


class Quantities:
    """Adds the file's parameters to the draft, and others as they are needed."""

    def __init__(self, draft: Draft, parameters: NameSpace) -> None:
        self._draft, self._parameters = draft, parameters
        self._unique = UniqueNames()
        # Names that need no respelling go first, and so keep theirs.
        names = sorted(parameters.definitions, key=lambda name: not name.isidentifier())
        self._spelt = {name: self._unique.claim(_spelling(name)) for name in names}
        self._mission_time: str | None = None
        for definition in parameters.definitions.values():
            self._add_parameter(definition)

    def row(self, event: Defined) -> tuple[str, str]:
        """The probabilities that a basic event is true, and false."""
        value = self._value(event)
        if isinstance(value, Decimal):
            if not 0 <= value <= 1:
                cause = f"{event.name!r} has {value:g}, which is not a probability"
                raise InputError(cause, event.element.place)
            return str(value), str(EXACT_SUMS.subtract(1, value))
        if not value.isidentifier():
            name = self._unique.claim(_spelling(f"p_{event.name}"))
            derived = Parameter(name, place=event.element.place, formula=value)
            self._draft.parameters.append(derived)
            value = name
        return value, f"1 - {value}"

    def _add_parameter(self, definition: Defined) -> None:
        name, element = self._spelt[definition.name], definition.element
        self._note_unit(element)
        if name != definition.name:
            self._draft.remark(
                "in the names of parameters, _ stands for - and .", element.line
            )
        value = self._value(definition)
        if isinstance(value, Decimal):
            interval = (0, 1) if 0 <= value <= 1 else (value, value)
            parameter = Parameter(name, value, interval, element.place)
        else:
            parameter = Parameter(name, place=element.place, formula=value)
        self._draft.parameters.append(parameter)

    def _value(self, definition: Defined) -> Decimal | str:
        """A number, or a formula that holds parameters."""
        (expression,) = arguments(definition.element, 1)
        text = self._text(expression, definition.containers)
        if _NUMBER.fullmatch(text):
            return Decimal(text).normalize(EXACT_SUMS)
        try:
            formula = parse_formula(text)
            return text if names_in(formula) else precise_value(accurate(formula), {})
        except InputError as error:
            cause = f"{definition.name!r}: {error.cause}"
            raise InputError(cause, expression.place) from None

    def _text(self, element: Element, containers: Containers) -> str:
        tag = element.tag
        if tag in _FORMULAS or tag in _OPERATORS or tag == "mean":
            return self._operation(element, containers)
        if tag not in ("float", "int", "bool", "parameter", "system-mission-time"):
            raise unsupported(element)
        arguments(element, 0)
        self._note_unit(element)
        if tag == "parameter":
            return self._spelt[self._parameters.find(element, containers).name]
        if tag == "system-mission-time":
            return self._time(element)
        if tag == "bool":
            return str(int(truth(element)))
        number = attribute(element, "value")
        if not _NUMBER.fullmatch(number):
            raise InputError(f"{number[:40]!r} is not a number", element.place)
        return number.removeprefix("+")

    def _operation(self, element: Element, containers: Containers) -> str:
        tag = element.tag
        given = arguments(element, *_FORMULAS.get(tag, ()))
        texts = [self._text(argument, containers) for argument in given]
        operands = list(map(_bracketed, texts))
        if sum(map(len, operands)) > _LONGEST_TEXT:
            raise InputError("the expression is too long", element.place)
        if tag.endswith("-deviate"):
            self._draft.remark(
                "each distribution stands for its mean; `propagen uncertainty` takes "
                "distributions as options",
                element.line,
            )
        if tag == "weibull" and not (
            _NUMBER.fullmatch(texts[2]) and not float(texts[2])
        ):
            cause = "propagen reads <Weibull> only with a time shift of 0"
            raise InputError(cause, element.place)
        if tag == "mean":
            return f"({' + '.join(operands)})/{len(operands)}"
        if tag in _OPERATORS:
            return _OPERATORS[tag].join(operands)
        return _FORMULAS[tag][len(operands)].format(*operands)

    def _time(self, element: Element) -> str:
        if self._mission_time is None:
            name = self._mission_time = self._unique.claim(_MISSION_TIME)
            held = _HOURS_IN_A_YEAR, _HOURS_IN_A_YEAR
            self._draft.parameters.append(Parameter(name, held[0], held, element.place))
            self._draft.remark(
                f"the mission time is the parameter {name}, {held[0]} hours by default",
                element.line,
            )
        return self._mission_time

    def _note_unit(self, element: Element) -> None:
        unit = element.attributes.get("unit", "").strip()
        if unit in ("years", "years-1", "fit"):
            self._draft.remark(
                f"numbers in {unit} are taken as written, and not converted to hours",
                element.line,
            )


def _spelling(name: str) -> str:
    """A formula would read a hyphen as a minus."""
    spelt = re.sub(r"\W", "_", name)
    return spelt if spelt.isidentifier() else f"_{spelt}"


def _bracketed(text: str) -> str:
    is_plain = text.isidentifier() or (_NUMBER.fullmatch(text) and text[0] != "-")
    return text if is_plain else f"({text})"
