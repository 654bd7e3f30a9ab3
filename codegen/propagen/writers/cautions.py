"""Notes on what other tools would make of a saved file."""

from collections.abc import Iterator

from propagen.network.gates import GateVariable
from propagen.network.parts import Variable
from propagen.writers.document import Document
from propagen.writers.tables import first_parent_fastest

# What a note says, and the names that it is about.
Remark = tuple[str, list[str]]

_REVERSED_PARENTS = (
    "pyAgrum 3.3.1 reads XDSL with the parents reversed, so give it a .bifxml file; "
    "it would misread"
)
_DIAGRAM = (
    "pgmpy and bnlearn cannot load decisions or utilities, and pyAgrum only from a "
    ".bifxml file, with loadID"
)


def cautions(document: Document, is_xdsl: bool, plain: bool) -> Iterator[Remark]:
    variables = document.variables
    single = [v.name for v in variables if len(v.states) == 1]
    if is_xdsl:
        yield "GeNIe and SMILE cannot load a variable with one state", single
        yield _REVERSED_PARENTS, [v.name for v in variables if _order_matters(v)]
    if plain:
        yield "pyAgrum and bnlearn cannot load a variable with one state", single
        decisions = [v.name for v in variables if v.is_decision]
        yield _DIAGRAM, decisions + [utility.name for utility in document.utilities]


def _order_matters(variable: Variable) -> bool:
    """Whether its table changes when it is read with the first parent fastest."""
    if isinstance(variable, GateVariable) or len(variable.parents) < 2:
        return False
    rows = variable.rows
    return tuple(first_parent_fastest(rows, variable.parent_states)) != rows
