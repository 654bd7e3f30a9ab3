"""Notes on a saved file, among them what other tools would make of it."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from propagen.network.gates import GateVariable
from propagen.network.parts import Variable
from propagen.notes import note
from propagen.writers.document import Document
from propagen.writers.formats import BIF, NET, XDSL, XMLBIF, format_of
from propagen.writers.tables import first_parent_fastest

# What a note says, and the names that it is about. With no names there is no note.
Remark = tuple[str, list[str]]

_REVERSED_PARENTS = (
    "pyAgrum 3.3.1 reads XDSL with the parents reversed, so give it a .bifxml file; "
    "it would misread"
)
_DIAGRAM = (
    "pgmpy and bnlearn cannot load decisions or utilities, and pyAgrum only from a "
    ".bifxml file, with loadID"
)
_PYAGRUM_ENDINGS = {BIF: ".bif", XMLBIF: ".bifxml"}


def note_all(path: Path, remarks: Iterable[Remark]) -> None:
    for what, names in remarks:
        distinct = list(dict.fromkeys(names))
        more = f", and {len(distinct) - 5:,} more" if len(distinct) > 5 else ""
        if distinct:
            note(f"{path}: {what}: {', '.join(distinct[:5])}{more}")


def cautions(document: Document, path: Path, plain: bool) -> Iterator[Remark]:
    """Where another tool would refuse the file, or misread it."""
    chosen, variables = format_of(path), document.variables
    single = [v.name for v in variables if len(v.states) == 1]
    if chosen is XDSL:
        yield "GeNIe and SMILE cannot load a variable with one state", single
        yield _REVERSED_PARENTS, [v.name for v in variables if _order_matters(v)]
    if not plain:
        return
    if chosen in (BIF, NET):
        yield "pyAgrum and bnlearn cannot load a variable with one state", single
    decisions = [v.name for v in variables if v.is_decision]
    yield _DIAGRAM, decisions + [utility.name for utility in document.utilities]
    ending = _PYAGRUM_ENDINGS.get(chosen)
    if ending and ending != path.suffix.lower():
        yield "pyAgrum knows this format only by another ending", [ending]


def _order_matters(variable: Variable) -> bool:
    """Whether its table changes when it is read with the first parent fastest."""
    if isinstance(variable, GateVariable) or len(variable.parents) < 2:
        return False
    rows = variable.rows
    return tuple(first_parent_fastest(rows, variable.parent_states)) != rows
