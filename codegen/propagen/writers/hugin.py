"""Hugin's NET language."""

import re
from collections.abc import Sequence

from propagen.expressions.entries import Row
from propagen.network.parts import Labels, UtilityTable, Variable, batched
from propagen.network.readings import intervals_between
from propagen.writers.bounds import levels_of
from propagen.writers.document import Document
from propagen.writers.names import Spellings, ascii_word, one_line
from propagen.writers.tables import row_text, utility_rows

# The language's own words, and the attributes that pyAgrum takes for such.
_RESERVED = [
    "class",
    "continuous",
    "data",
    "decision",
    "discrete",
    "experience",
    "function",
    "instance",
    "net",
    "node",
    "potential",
    "temporal",
    "utility",
]
# pgmpy and bnlearn look for spaces, commas, brackets and comments inside strings too.
_PLAIN_STATE = re.compile(r"([-+<=>.:#$&'!?@^~\[\]\w]|/(?!/))+", re.ASCII)


def _node_name(name: str) -> str:
    spelt = ascii_word(name)
    return f"{spelt}_" if spelt in _RESERVED else spelt


def _plain_node_name(name: str) -> str:
    """pgmpy takes the word after any `node ` for a new node."""
    return re.sub("node$", "node_", _node_name(name))


def _plain_state(name: str) -> str:
    return name if _PLAIN_STATE.fullmatch(name) else ascii_word(name)


def _string(text: str) -> str:
    """Tools differ on whether a backslash escapes, so nothing is escaped."""
    return one_line(text).replace('"', "'").replace("\\", "/")


SPELLINGS = Spellings(_node_name, _string, ascii_word)
PLAIN_SPELLINGS = Spellings(_plain_node_name, _plain_state, ascii_word)


def kept_intervals(intervals: Labels) -> Labels:
    """Nothing, where an interval node would give a bound to another state."""
    return intervals if intervals_between(levels_of(intervals)) == intervals else ()


def render(document: Document) -> str:
    positions = document.positions()
    # The vertical axis points up.
    top = max(y for _, y in positions.values())

    def declaration(kind: str, name: str, *fields: str) -> str:
        x, y = positions[name]
        label = f'label = "{_string(document.captions[name])}"'
        return _block(f"{kind} {name}", label, f"position = ({x} {top - y})", *fields)

    blocks = [_block("net", f'name = "{document.title}"')]
    for variable in document.variables:
        kind = "decision" if variable.is_decision else "node"
        states = " ".join(f'"{state}"' for state in variable.states)
        fields = f"states = ({states})", *_interval_fields(variable)
        blocks.append(declaration(kind, variable.name, *fields))
    blocks += (declaration("utility", utility.name) for utility in document.utilities)
    blocks += map(_potential, document.variables)
    blocks += map(_utility_potential, document.utilities)
    return "\n".join(blocks)


def _interval_fields(variable: Variable) -> list[str]:
    if not variable.intervals:
        return []
    levels = " ".join(levels_of(variable.intervals)).replace("inf", "infinity")
    return ["subtype = interval", f"state_values = ({levels})"]


def _block(head: str, *fields: str) -> str:
    return f"{head}\n{{\n" + "".join(f"  {field};\n" for field in fields) + "}\n"


def _potential(variable: Variable) -> str:
    head = _head(variable.name, variable.predecessors)
    if variable.is_decision:
        return _block(head)
    return _block(head, _data(variable.rows, variable.parent_states))


def _utility_potential(utility: UtilityTable) -> str:
    data = _data(utility_rows(utility), utility.parent_states[:-1])
    return _block(_head(utility.name, utility.parents), data)


def _head(name: str, parents: Labels) -> str:
    given = f" | {' '.join(parents)}" if parents else ""
    return f"potential ({name}{given})"


def _data(rows: Sequence[Row], parent_states: Sequence[Labels]) -> str:
    groups = [f"({row_text(row)})" for row in rows]
    for states in reversed(parent_states):
        runs = batched(groups, len(states))
        groups = ["(" + "\n    ".join(run) + ")" for run in runs]
    return f"data = {groups[0]}"
