"""An event tree as gates: a sequence is reached if all formulas on some path to it hold."""

import graphlib
from collections.abc import Iterator

from propagen.errors import InputError
from propagen.readers.openpsa.definitions import (
    arguments,
    attribute,
    content,
    refuse_content,
    unsupported,
)
from propagen.readers.openpsa.logic import EventState, Logic, Term, all_of, any_of
from propagen.readers.xml_tree import Element
from propagen.runtime import unknown_name

_ENDS = ("fork", "sequence", "branch")
_PARTS = ("define-functional-event", "define-sequence", "define-branch")


class EventTree:
    def __init__(self, element: Element, logic: Logic) -> None:
        self._element, self._logic = element, logic
        self._name = attribute(element, "name")
        # Each by its kind, as in "branch", and then by its name.
        self._parts: dict[str, dict[str, Element]] = {}
        for tag in _PARTS:
            self._parts[tag.removeprefix("define-")] = _by_name(element.all(tag))
        for child in content(element):
            if child.tag not in (*_PARTS, "initial-state"):
                raise unsupported(child)
        for event in self._parts["functional-event"].values():
            refuse_content(event)
        # The paths that lead to each sequence and each named branch.
        self._paths: dict[tuple[str, str], list[Term]] = {
            (kind, name): [] for kind in _ENDS[1:] for name in self._parts[kind]
        }

    def add_variables(self) -> None:
        self._walk(self._element.one("initial-state"), [])
        for name in self._branches_in_order():
            branch = self._parts["branch"][name]
            reached = any_of(self._paths["branch", name])
            self._walk(branch, [self._logic.literal(reached, self._name, branch.place)])
        sequences = []
        for name, sequence in self._parts["sequence"].items():
            collected = list(map(self._collected, content(sequence)))
            reached = all_of([any_of(self._paths["sequence", name]), *collected])
            variable = self._logic.free_name(name, f"{self._name}.{name}", sequence)
            self._logic.define(variable, reached, sequence.place)
            sequences.append(EventState(variable))
        whole = self._logic.free_name(self._name, f"{self._name}.any", self._element)
        self._logic.define(whole, any_of(sequences), self._element.place)

    def _walk(self, branch: Element, before: list[Term]) -> None:
        *instructions, end = arguments(branch)
        path = [*before, *map(self._collected, instructions)]
        if end.tag not in _ENDS:
            cause = f"<{branch.tag}> must end in a fork, a sequence or a branch"
            raise InputError(cause, branch.place)
        if end.tag != "fork":
            refuse_content(end)
            self._paths[end.tag, self._known(end, end.tag)].append(all_of(path))
            return
        self._known(end, "functional-event", "functional-event")
        for alternative in arguments(end):
            if alternative.tag != "path":
                raise unsupported(alternative)
            self._walk(alternative, path)

    def _collected(self, instruction: Element) -> Term:
        if instruction.tag != "collect-formula":
            raise unsupported(instruction)
        (formula,) = arguments(instruction, 1)
        term = self._logic.read(formula, (), self._name)
        return self._logic.literal(term, self._name, instruction.place)

    def _known(self, reference: Element, kind: str, key: str = "name") -> str:
        name = attribute(reference, key)
        if name not in self._parts[kind]:
            cause = unknown_name(kind, name, self._parts[kind], self._name)
            raise InputError(cause, reference.place)
        return name

    def _branches_in_order(self) -> list[str]:
        """Each after those that lead to it."""
        leads_to = {
            name: [self._known(end, "branch") for end in _transfers(branch)]
            for name, branch in self._parts["branch"].items()
        }
        try:
            return list(graphlib.TopologicalSorter(leads_to).static_order())[::-1]
        except graphlib.CycleError as error:
            cause = f"the branches form a cycle: {' -> '.join(error.args[1][::-1])}"
            raise InputError(cause, self._element.place) from None


def _transfers(element: Element) -> Iterator[Element]:
    for child in element.children:
        if child.tag == "branch":
            yield child
        yield from _transfers(child)


def _by_name(elements: list[Element]) -> dict[str, Element]:
    named: dict[str, Element] = {}
    for element in elements:
        name = attribute(element, "name")
        if name in named:
            raise InputError(f"{name!r} is defined twice", element.place)
        named[name] = element
    return named
