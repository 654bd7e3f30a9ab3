"""What a file defines, and what each name in it refers to."""

from collections.abc import Iterator
from typing import NamedTuple

from propagen.errors import InputError
from propagen.readers.xml_tree import Element
from propagen.runtime import unknown_name

# The names of the fault tree and the components that an element lies in.
Containers = tuple[str, ...]

_REMARKS = ("label", "attributes")
_EVENTS = ("define-gate", "define-basic-event", "define-house-event")
_WAYS_OUT = {
    "define-ccf-group": "write each common cause as a basic event of its own",
    "define-substitution": "substitutions edit cut sets, and propagen makes none",
    "define-alignment": "keep one file for each phase",
    "include": "put the whole model in one file",
    "histogram": "tools disagree about its mean, so give the mean as a number",
    "collect-expression": "collect a basic event with that probability instead",
}
_TRUTHS = {"true": True, "1": True, "false": False, "0": False}


class Defined(NamedTuple):
    # Its own name if it is public, and otherwise its full path.
    name: str
    element: Element
    containers: Containers


class NameSpace:
    """One name space. Events have one, and parameters another."""

    def __init__(self, kind: str) -> None:
        self._kind = kind
        self.definitions: dict[str, Defined] = {}
        self._by_path: dict[str, Defined] = {}

    def define(self, element: Element, containers: Containers, private: bool) -> None:
        own = attribute(element, "name")
        path = ".".join([*containers, own])
        definition = Defined(path if private else own, element, containers)
        if definition.name in self.definitions or path in self._by_path:
            cause = f"the {self._kind} {definition.name!r} is defined twice"
            raise InputError(cause, element.place)
        self.definitions[definition.name] = self._by_path[path] = definition

    def find(self, reference: Element, containers: Containers) -> Defined:
        """In its own container first, and then by a public name or a full path."""
        name = attribute(reference, "name")
        local = self._by_path.get(".".join([*containers, name]))
        if found := local or self.definitions.get(name) or self._by_path.get(name):
            return found
        cause = unknown_name(self._kind, name, self.definitions)
        raise InputError(f"the file lacks a definition: {cause}", reference.place)


class Contents:
    def __init__(self, root: Element) -> None:
        self.events, self.parameters = NameSpace("event"), NameSpace("parameter")
        self.event_trees: list[Element] = []
        self._initiating: list[Element] = []
        self._gather(root, (), private=False)
        trees = [attribute(tree, "name") for tree in self.event_trees]
        for event in self._initiating:
            tree = event.attributes.get("event-tree", "").strip()
            if tree and tree not in trees:
                raise InputError(unknown_name("event tree", tree, trees), event.place)

    def _gather(self, parent: Element, containers: Containers, private: bool) -> None:
        for element in content(parent):
            is_private = _is_private(element, private)
            if element.tag in _EVENTS:
                self.events.define(element, containers, is_private)
            elif element.tag == "define-parameter":
                self.parameters.define(element, containers, is_private)
            elif element.tag in ("define-fault-tree", "define-component"):
                inside = (*containers, attribute(element, "name"))
                self._gather(element, inside, is_private)
            elif element.tag == "model-data":
                self._gather(element, containers, private)
            elif element.tag == "define-event-tree":
                self.event_trees.append(element)
            elif element.tag == "define-initiating-event":
                refuse_content(element)
                self._initiating.append(element)
            else:
                raise unsupported(element)


def _is_private(element: Element, inherited: bool) -> bool:
    role = element.attributes.get("role", "private" if inherited else "public").strip()
    if role not in ("private", "public"):
        raise InputError(f"a role is private or public, not {role!r}", element.place)
    return role == "private"


def content(element: Element) -> Iterator[Element]:
    """Its children, without those that only describe it."""
    return (child for child in element.children if child.tag not in _REMARKS)


def arguments(element: Element, *counts: int) -> list[Element]:
    """Its content, which must be one of `counts` long, or by default not empty."""
    found = list(content(element))
    if len(found) in counts or (found and not counts):
        return found
    wanted = " or ".join(map(str, counts)) or "at least 1"
    cause = f"{described(element)} has {len(found)} arguments, and needs {wanted}"
    raise InputError(cause, element.place)


def refuse_content(element: Element) -> None:
    for child in content(element):
        raise unsupported(child)


def attribute(element: Element, name: str) -> str:
    if value := element.attributes.get(name, "").strip():
        return value
    raise InputError(f"<{element.tag}> needs the attribute {name}", element.place)


def truth(element: Element) -> bool:
    value = attribute(element, "value")
    if value.lower() not in _TRUTHS:
        cause = f"<{element.tag}> is true or false, not {value!r}"
        raise InputError(cause, element.place)
    return _TRUTHS[value.lower()]


def described(element: Element) -> str:
    name = element.attributes.get("name")
    tag = element.tag.replace("ccf", "CCF")
    return f"<{tag}> {name!r}" if name else f"<{tag}>"


def unsupported(element: Element) -> InputError:
    cause = f"propagen does not read {described(element)} here"
    if element.tag in _WAYS_OUT:
        cause += f"; {_WAYS_OUT[element.tag]}"
    return InputError(cause, element.place)
