"""GeNIe's XDSL format."""

import re
from xml.etree.ElementTree import Element

from propagen.expressions.entries import Row
from propagen.network.gates import GateVariable
from propagen.network.parts import Labels, Variable
from propagen.network.readings import intervals_in
from propagen.readers.draft import interval_labels
from propagen.writers.bounds import levels_of
from propagen.writers.document import Document
from propagen.writers.names import Spellings, one_line, word
from propagen.writers.tables import utility_rows
from propagen.writers.xml_text import add, document_text, table_text


def _identifier(name: str) -> str:
    """GeNIe counts every character beyond ASCII as a letter."""
    return word(re.sub(r"\s", " ", one_line(name)), "A-Za-z\x80-\U0010ffff")


SPELLINGS = PLAIN_SPELLINGS = Spellings(_identifier, _identifier)


def keeps_gate(gate: GateVariable) -> bool:
    """A noisy-MAX node, of which OR is a case, needs an idle state of each parent."""
    idle = all(gate.no_effect in rows for rows in gate.effects().values())
    return idle and gate.at_least in (None, 1)


def kept_intervals(intervals: Labels) -> Labels:
    """The format has the numbers between states, but not which state has each."""
    return intervals_in(tuple(interval_labels(levels_of(intervals))))


def render(document: Document) -> str:
    root = Element(
        "smile", version="1.0", id=_identifier(document.title), numsamples="10000"
    )
    nodes = add(root, "nodes")
    for variable in document.variables:
        _add_node(nodes, variable)
    for utility in document.utilities:
        node = add(nodes, "utility", id=utility.name)
        if utility.parents:
            add(node, "parents", " ".join(utility.parents))
        add(node, "utilities", table_text(utility_rows(utility)))
    extensions = add(root, "extensions")
    genie = add(extensions, "genie", version="1.0", app="propagen", name=document.title)
    for name, (x, y) in document.positions().items():
        node = add(genie, "node", id=name)
        add(node, "name", document.captions[name])
        add(node, "interior", color="ffffff")
        add(node, "outline", color="000000")
        add(node, "font", color="000000", name="Arial", size="8")
        add(node, "position", f"{x} {y} {x + 120} {y + 50}")
    return document_text(root)


def _add_node(nodes: Element, variable: Variable) -> None:
    tag = "noisymax" if isinstance(variable, GateVariable) else "cpt"
    node = add(nodes, "decision" if variable.is_decision else tag, id=variable.name)
    for state in variable.states:
        add(node, "state", id=state)
    if variable.intervals:
        add(node, "intervals", " ".join(levels_of(variable.intervals)))
    if variable.predecessors:
        add(node, "parents", " ".join(variable.predecessors))
    if isinstance(variable, GateVariable):
        _add_strengths(node, variable)
    elif not variable.is_decision:
        add(node, "probabilities", table_text(variable.rows))


def _add_strengths(node: Element, gate: GateVariable) -> None:
    strengths: list[int] = []
    rows: list[Row] = []
    for effects in gate.effects().values():
        # An idle state's row goes last. One exchange is its own inverse, so the order
        # of the rows is also the position of each state's row.
        order = list(range(len(effects)))
        idle = max(state for state in order if effects[state] == gate.no_effect)
        order[idle], order[-1] = order[-1], order[idle]
        strengths += order
        rows += [effects[state] for state in order]
    leak = gate.no_effect if gate.at_least else gate.rows[-1]
    add(node, "strengths", " ".join(map(str, strengths)))
    add(node, "parameters", table_text([*rows, leak]))
