"""BIF, with parameters, gates, decisions and utilities where the network has them."""

import re
from collections.abc import Iterable, Iterator

from propagen.expressions.entries import to_entry, written_text
from propagen.expressions.text import expression_text
from propagen.expressions.tree import names_in
from propagen.network.gates import GateVariable
from propagen.network.parts import (
    Labels,
    Parameter,
    UtilityTable,
    Variable,
    probabilities,
)
from propagen.writers.document import Document
from propagen.writers.names import Spellings, ascii_word, one_line
from propagen.writers.properties import properties, text_property
from propagen.writers.tables import row_text

_BARE = re.compile(r"\w+([.-]\w+)*")
_RESERVED = [
    "network",
    "variable",
    "probability",
    "property",
    "type",
    "discrete",
    "default",
    "table",
]
_PLAIN_STATE = re.compile(r"[A-Za-z_]\w*([.-]\w+)*|[0-9]+", re.ASCII)
# pgmpy reads the header of `stable2` as the statement `table 2`.
_LIKE_A_TABLE = re.compile(r"(table|default)(?=[0-9eE])")


def _plain_variable(name: str) -> str:
    return _unreserved(_LIKE_A_TABLE.sub(r"\1_", ascii_word(name)))


def _plain_state(name: str) -> str:
    return _unreserved(name if _PLAIN_STATE.fullmatch(name) else ascii_word(name))


def _plain_title(title: str) -> str:
    """pgmpy starts a block wherever it finds one of these words."""
    text = re.sub("variable|probability", lambda found: found[0].title(), title)
    return _plain_variable(text)


def _unreserved(name: str) -> str:
    return f"{name}_" if name in _RESERVED else name


SPELLINGS = Spellings(one_line, one_line)
# What bnlearn, pgmpy and pyAgrum all read. None of them knows quotes.
PLAIN_SPELLINGS = Spellings(
    _plain_variable, _plain_state, _plain_title, ignore_case=True
)


def render(document: Document) -> str:
    blocks = [_block(f"network {_name(document.title)}", [])]
    formulas = [p.formula for p in document.parameters if p.formula]
    in_formulas = {name for formula in formulas for name in names_in(formula)}
    blocks += (_parameter(p, p.name in in_formulas) for p in document.parameters)
    blocks += map(_declaration, document.variables)
    blocks += (_definition(v, document.extended) for v in document.variables)
    blocks += map(_utility, document.utilities)
    for name, reason in document.left_out_utilities.items():
        statement = f"property {text_property('left_out', reason)}"
        blocks.append(_block(f"utility ( {_name(name)} )", [statement]))
    return "".join(blocks)


def _block(head: str, statements: Iterable[str]) -> str:
    return f"{head} {{\n" + "".join(f"  {line};\n" for line in statements) + "}\n"


def _name(name: str) -> str:
    if _BARE.fullmatch(name):
        return name
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _names(names: Iterable[str]) -> str:
    return ", ".join(map(_name, names))


def _parameter(parameter: Parameter, in_formula: bool) -> str:
    head = f"parameter {parameter.name}"
    if parameter.formula:
        return _block(head, [f"formula {expression_text(parameter.formula)}"])
    statements = []
    if parameter.value is not None:
        statements.append(f"value {written_text(parameter.value)}")
    # Without its range, this one could be held at its value.
    needs_range = in_formula and parameter.value is not None
    if needs_range or parameter.range != (0, 1):
        statements.append(f"range {row_text(parameter.range, ', ')}")
    return _block(head, statements)


def _declaration(variable: Variable) -> str:
    states = f"[ {len(variable.states)} ] {{ {_names(variable.states)} }}"
    statements = [f"type discrete {states}"]
    statements += (f"property {text}" for text in properties(variable))
    return _block(f"variable {_name(variable.name)}", statements)


def _definition(variable: Variable, extended: bool) -> str:
    name = _name(variable.name)
    if variable.is_decision:
        knows = [f"knows {_names(variable.knows)}"] if variable.knows else []
        return _block(f"decision {name}", knows)
    if isinstance(variable, GateVariable):
        return _block(f"gate {name}", _gate_statements(variable))
    return _block(f"probability {_family(variable)}", _rows(variable, extended))


def _utility(utility: UtilityTable) -> str:
    statements = [f"property {text}" for text in properties(utility)]
    for labels, entry in utility.labelled_entries():
        statements.append(f"{_row_head(labels)} {row_text((entry,))}")
    return _block(f"utility {_family(utility)}", statements)


def _family(node: Variable | UtilityTable) -> str:
    given = f" | {_names(node.parents)}" if node.parents else ""
    return f"( {_name(node.name)}{given} )"


def _row_head(labels: Labels) -> str:
    return f"({_names(labels)})" if labels else "table"


def _rows(variable: Variable, extended: bool) -> Iterator[str]:
    for labels, row in variable.labelled_rows():
        head = _row_head(labels)
        if extended and labels in variable.undefined:
            yield f"{head} {', '.join(['nan'] * len(row))}"
        else:
            yield f"{head} {row_text(row, ', ')}"


def _gate_statements(gate: GateVariable) -> Iterator[str]:
    if gate.at_least:
        # `and` is refused where an input counts in every state.
        can_fail = all(gate.no_effect in rows for rows in gate.effects().values())
        kinds = {len(gate.parents): "and", 1: "or"} if can_fail else {1: "or"}
        yield kinds.get(gate.at_least, f"at-least {gate.at_least}")
        yield from (f"({_names(cause)})" for cause in gate.causes)
        return
    yield gate.kind
    for labels, row in gate.labelled_rows():
        entries = (to_entry(probabilities(row)[0]),) if gate.kind == "noisy-or" else row
        head = f"({_names(labels)})" if labels else "leak"
        yield f"{head} {row_text(entries, ', ')}"
