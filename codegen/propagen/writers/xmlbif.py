"""XMLBIF 0.3."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from propagen.expressions.entries import Row
from propagen.network.parts import Labels, UtilityTable, Variable
from propagen.writers.document import Document
from propagen.writers.names import Spellings, one_line
from propagen.writers.properties import properties
from propagen.writers.tables import utility_rows
from propagen.writers.xml_text import add, document_text, table_text

SPELLINGS = PLAIN_SPELLINGS = Spellings(one_line, one_line)


def render(document: Document) -> str:
    root = Element("BIF", VERSION="0.3")
    network = add(root, "NETWORK")
    add(network, "NAME", document.title)
    positions = document.positions()
    for variable in document.variables:
        kind = "decision" if variable.is_decision else "nature"
        _declare(network, variable, kind, variable.states, positions[variable.name])
    for utility in document.utilities:
        # pyAgrum needs the one outcome.
        _declare(network, utility, "utility", ("0",), positions[utility.name])
    for variable in document.variables:
        if not variable.is_decision:
            _define(network, variable.name, variable.parents, variable.rows)
        elif variable.knows:
            _define(network, variable.name, variable.knows, rows=())
    for utility in document.utilities:
        _define(network, utility.name, utility.parents, utility_rows(utility))
    return document_text(root)


def _declare(
    network: Element,
    node: Variable | UtilityTable,
    kind: str,
    states: Labels,
    position: tuple[int, int],
) -> None:
    element = add(network, "VARIABLE", TYPE=kind)
    add(element, "NAME", node.name)
    for state in states:
        add(element, "OUTCOME", state)
    for text in [f"position = {position}", *properties(node)]:
        add(element, "PROPERTY", text)


def _define(network: Element, name: str, given: Labels, rows: Sequence[Row]) -> None:
    definition = add(network, "DEFINITION")
    add(definition, "FOR", name)
    for parent in given:
        add(definition, "GIVEN", parent)
    if rows:
        add(definition, "TABLE", table_text(rows))
