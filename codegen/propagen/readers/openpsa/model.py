"""Each event, gate, sequence and event tree becomes a variable, true or false."""

from propagen.errors import InputError
from propagen.network.parts import Node
from propagen.readers.draft import Draft
from propagen.readers.openpsa.definitions import (
    Contents,
    Defined,
    arguments,
    content,
    unsupported,
)
from propagen.readers.openpsa.event_trees import EventTree
from propagen.readers.openpsa.logic import NEVER, STATES, Logic, Term
from propagen.readers.openpsa.quantities import Quantities
from propagen.readers.xml_tree import Element


def read(draft: Draft, root: Element) -> None:
    draft.name = root.attributes.get("name", "").strip()
    contents = Contents(root)
    quantities = Quantities(draft, contents.parameters)
    logic = Logic(draft, contents.events)
    for event in contents.events.definitions.values():
        name, element = event.name, event.element
        if element.tag != "define-basic-event":
            logic.define(name, _formula(event, logic), element.place)
        elif any(content(element)):
            logic.add(Node(name, STATES, quantities.row(event), (), element.place))
        else:
            cause = f"the basic event {name!r} has no probability"
            raise InputError(cause, element.place)
    for tree in contents.event_trees:
        EventTree(tree, logic).add_variables()


def _formula(event: Defined, logic: Logic) -> Term:
    is_gate = event.element.tag == "define-gate"
    if not is_gate and not any(content(event.element)):
        return NEVER
    (formula,) = arguments(event.element, 1)
    if not is_gate and formula.tag != "constant":
        raise unsupported(formula)
    return logic.read(formula, event.containers, event.name)
