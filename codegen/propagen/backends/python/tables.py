"""Tables as text, a row a line. Python imports text far more cheaply than tuples."""

import itertools
import re
from collections.abc import Iterable
from decimal import Decimal

from propagen.backends.python.literals import string, strings
from propagen.expressions.entries import Entry, Row, written_text
from propagen.network.gates import GateVariable
from propagen.network.parts import Variable, map_rows

_PLAIN_LABEL = re.compile(r"[^\s,:'\"\\]+( [^\s,:'\"\\]+)*")


def table_item(variable: Variable, labelled: bool = True) -> str:
    start = f"    {string(variable.name)}: ({strings(variable.parents)}, "
    rows: Iterable[str] = map_rows(row_text, variable.rows)
    if not variable.parents:
        return f'{start}"{next(iter(rows))}"),'
    if labelled:
        labels = [list(map(_label, states)) for states in variable.parent_states]
        givens = map(", ".join, itertools.product(*labels))
        rows = (f"        {given}: {row}" for given, row in zip(givens, rows))
    return "\n".join([f'{start}"""', *rows, '    """),'])


def gate_item(gate: GateVariable) -> str:
    rows = [
        f'        {strings(cause)}: "{row_text(row)}",'
        for cause, row in gate.labelled_rows()
    ]
    return "\n".join([f'    {string(gate.name)}: ("{gate.rule}", {{', *rows, "    }),"])


def labelled_size(variable: Variable) -> int:
    """About how many characters the labels of a table's rows take."""
    row = sum(
        2 + sum(map(len, states)) / len(states) for states in variable.parent_states
    )
    return int(len(variable.rows) * (8 + row))


def row_text(row: Row) -> str:
    return ", ".join(map(_entry_text, row))


def _entry_text(entry: Entry) -> str:
    if isinstance(entry, Decimal) and entry and not -5 < entry.adjusted() < 16:
        digits, exponent = format(entry, "e").split("e")
        digits = digits.rstrip("0").removesuffix(".") if "." in digits else digits
        return f"{digits}e{exponent}"
    return written_text(entry)


def _label(state: str) -> str:
    """Only readers use it, so it need only stay on its line and inside the quotes."""
    if state.isprintable() and _PLAIN_LABEL.fullmatch(state):
        return state
    return repr(state).replace("\\", "\\\\").replace('"', '\\"')
