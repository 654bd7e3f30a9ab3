"""Validation of a network's parameters."""

import dataclasses
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from propagen import limits
from propagen.errors import InputError
from propagen.expressions.entries import readable_text, to_number
from propagen.expressions.parsing import parse_formula
from propagen.expressions.tree import Expression, names_in
from propagen.network.parts import Parameter, UnstatedRange, is_list, label_of


def validate_parameters(given: Iterable[Parameter | str]) -> dict[str, Parameter]:
    """Those that a network declares, sorted by name."""
    parameters: dict[str, Parameter] = {}
    if isinstance(given, str):
        raise InputError(f"the parameters must be a list, such as [{given!r}]")
    for parameter in map(validate_parameter, given):
        if parameter.name in parameters:
            cause = f"parameter {parameter.name!r}: it is declared twice"
            raise InputError(cause, parameter.place)
        parameters[parameter.name] = parameter
        _check_count(parameters, parameter)
    for name in _named_by_formulas(parameters):
        parameters[name] = _with_fitting_range(parameters[name])
    return _completed(parameters)


def with_held(
    parameters: Mapping[str, Parameter],
    given: Iterable[Parameter | str],
    in_tables: Collection[str],
) -> dict[str, Parameter]:
    """One that only formulas use, and that was given no range, is held at its default.

    It may be a time or a count, whatever its value, so 0:1 would be a guess. A price in
    a utility is held too, if it lies outside 0:1.
    """
    unstated = {
        label_of(one.name)
        for one in given
        if isinstance(one, Parameter) and isinstance(one.range, UnstatedRange)
    }
    named = _named_by_formulas(parameters)
    changes = []
    for name in sorted(unstated.difference(in_tables)):
        old = parameters[name]
        if old.value is None or old.formula:
            continue
        if name in named or not 0 <= old.value <= 1:
            changes.append(dataclasses.replace(old, range=(old.value, old.value)))
    return with_changes(parameters, changes) if changes else dict(parameters)


def _named_by_formulas(parameters: Mapping[str, Parameter]) -> set[str]:
    formulas = [p.formula for p in parameters.values() if p.formula]
    return {name for one in formulas for name in names_in(one)} & parameters.keys()


def with_changes(
    parameters: Mapping[str, Parameter], changes: Iterable[Parameter]
) -> dict[str, Parameter]:
    """With some parameters added or replaced, and the derived ones brought up to date."""
    result = dict(parameters)
    for parameter in map(validate_parameter, changes):
        old = parameters.get(parameter.name)
        if old and old.formula:
            raise InputError(
                f"parameter {old.name!r} is derived; "
                f"change {' or '.join(old.underlying) or 'its formula'} instead"
            )
        result[parameter.name] = parameter
        _check_count(result, parameter)
    return _completed(result)


def validate_parameter(item: Any) -> Parameter:
    if isinstance(item, str) or getattr(item, "is_Symbol", False):
        item = Parameter(label_of(item))
    if not isinstance(item, Parameter):
        raise InputError(f"expected a Parameter or a name, not {item!r}")
    try:
        return _validated(item)
    except InputError as error:
        raise InputError(
            f"parameter {item.name!r}: {error.cause}", item.place
        ) from None


def _validated(parameter: Parameter) -> Parameter:
    if not (isinstance(parameter.name, str) and parameter.name.isidentifier()):
        raise InputError("a name is a letter followed by letters, digits or _")
    if not is_list(parameter.range) or len(parameter.range) != 2:
        raise InputError("a range is two numbers, low and high")
    low, high = (to_number(end, "the end of a range") for end in parameter.range)
    if low > high:
        raise InputError(
            f"its range {readable_text(low)}:{readable_text(high)} is empty"
        )
    value = None if parameter.value is None else to_number(parameter.value, "a value")
    formula = parameter.formula
    if formula is not None and not isinstance(formula, Expression):
        if value is not None or low != 0 or high != 1:
            raise InputError("its formula decides its value and range; give neither")
        formula = parse_formula(label_of(formula))
    return Parameter(
        label_of(parameter.name), value, (low, high), parameter.place, formula
    )


def _with_fitting_range(parameter: Parameter) -> Parameter:
    """With a default outside 0:1 it is no probability, even if tables use it too."""
    value = parameter.value
    if value is None or 0 <= value <= 1 or parameter.range != (0, 1):
        return parameter
    return dataclasses.replace(parameter, range=(value, value))


def _check_count(parameters: Mapping[str, Parameter], last: Parameter) -> None:
    if len(parameters) > limits.MAX_PARAMETERS:
        cause = f"a network may have at most {limits.MAX_PARAMETERS:,} parameters"
        raise InputError(cause, last.place)


def _completed(parameters: Mapping[str, Parameter]) -> dict[str, Parameter]:
    ordered = dict(sorted(parameters.items()))
    if not any(parameter.formula for parameter in ordered.values()):
        return ordered
    # Imported here to keep interval arithmetic out of networks that have no formula.
    from propagen.network.definitions import with_definitions

    return with_definitions(ordered)
