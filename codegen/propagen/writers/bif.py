"""BIF, with parameters, gates and decisions where the network has them."""

import re
from collections.abc import Iterable, Iterator

from propagen.expressions.entries import entry_text, to_entry
from propagen.expressions.text import expression_text
from propagen.network.gates import GateVariable
from propagen.network.parts import Parameter, Variable, probabilities
from propagen.writers.document import Document
from propagen.writers.names import Spellings, one_line
from propagen.writers.tables import row_text

SPELLINGS = Spellings(one_line, one_line)

_BARE = re.compile(r"\w+([.-]\w+)*")


def render(document: Document) -> str:
    blocks = [_block(f"network {_name(document.title)}", [])]
    blocks += map(_parameter, document.parameters)
    blocks += map(_declaration, document.variables)
    blocks += (_definition(v, document.extended) for v in document.variables)
    return "".join(blocks)


def _block(head: str, statements: Iterable[str]) -> str:
    return f"{head} {{\n" + "".join(f"  {line};\n" for line in statements) + "}\n"


def _name(name: str) -> str:
    if _BARE.fullmatch(name):
        return name
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _names(names: Iterable[str]) -> str:
    return ", ".join(map(_name, names))


def _parameter(parameter: Parameter) -> str:
    head = f"parameter {parameter.name}"
    if parameter.formula:
        return _block(head, [f"formula {expression_text(parameter.formula)}"])
    statements = []
    if parameter.value is not None:
        statements.append(f"value {entry_text(parameter.value)}")
    if parameter.range != (0, 1):
        statements.append(f"range {row_text(parameter.range, ', ')}")
    return _block(head, statements)


def _declaration(variable: Variable) -> str:
    states = f"[ {len(variable.states)} ] {{ {_names(variable.states)} }}"
    statements = [f"type discrete {states}"]
    if variable.intervals:
        statements.append(f"property intervals = {', '.join(variable.intervals)}")
    return _block(f"variable {_name(variable.name)}", statements)


def _definition(variable: Variable, extended: bool) -> str:
    name = _name(variable.name)
    if variable.is_decision:
        return _block(f"decision {name}", [])
    if isinstance(variable, GateVariable):
        return _block(f"gate {name}", _gate_statements(variable))
    given = f" | {_names(variable.parents)}" if variable.parents else ""
    return _block(f"probability ( {name}{given} )", _rows(variable, extended))


def _rows(variable: Variable, extended: bool) -> Iterator[str]:
    for labels, row in variable.labelled_rows():
        head = f"({_names(labels)})" if labels else "table"
        if extended and labels in variable.undefined:
            yield f"{head} {', '.join(['nan'] * len(row))}"
        else:
            yield f"{head} {row_text(row, ', ')}"


def _gate_statements(gate: GateVariable) -> Iterator[str]:
    if gate.at_least:
        kinds = {len(gate.parents): "and", 1: "or"}
        yield kinds.get(gate.at_least, f"at-least {gate.at_least}")
        yield from (f"({_names(cause)})" for cause in gate.causes)
        return
    yield gate.kind
    for labels, row in gate.labelled_rows():
        entries = (to_entry(probabilities(row)[0]),) if gate.kind == "noisy-or" else row
        head = f"({_names(labels)})" if labels else "leak"
        yield f"{head} {row_text(entries, ', ')}"
