"""Boolean formulas as gates. A nested formula becomes a gate named `OWNER[1]`."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from propagen.errors import InputError, Place
from propagen.network.gates import Gate
from propagen.network.parts import Node
from propagen.readers.draft import Draft
from propagen.readers.openpsa.definitions import (
    Containers,
    NameSpace,
    arguments,
    attribute,
    truth,
    unsupported,
)
from propagen.readers.xml_tree import Element

STATES = ("true", "false")

_TRUE, _FALSE = ("1", "0"), ("0", "1")
_REFERENCES = ("event", "gate", "basic-event", "house-event")


class EventState(NamedTuple):
    variable: str
    holds: bool = True


class AtLeast(NamedTuple):
    needed: int
    terms: Sequence["Term"]


Term = EventState | AtLeast

ALWAYS, NEVER = AtLeast(0, ()), AtLeast(1, ())


def all_of(terms: Sequence[Term]) -> Term:
    return terms[0] if len(terms) == 1 else AtLeast(len(terms), terms)


def any_of(terms: Sequence[Term]) -> Term:
    return terms[0] if len(terms) == 1 else AtLeast(1, terms)


def negated(term: Term) -> Term:
    if isinstance(term, EventState):
        return EventState(term.variable, not term.holds)
    return AtLeast(len(term.terms) - term.needed + 1, list(map(negated, term.terms)))


class Logic:
    """Reads formulas, and adds variables for them to the draft."""

    def __init__(self, draft: Draft, events: NameSpace) -> None:
        self._draft, self._events = draft, events
        self._helpers: Counter[str] = Counter()

    def read(self, element: Element, containers: Containers, owner: str) -> Term:
        if element.tag in _REFERENCES:
            return EventState(self._referent(element, containers))
        if element.tag == "constant":
            return ALWAYS if truth(element) else NEVER

        def terms(*counts: int) -> list[Term]:
            return [
                self.read(a, containers, owner) for a in arguments(element, *counts)
            ]

        match element.tag:
            case "and":
                return all_of(terms())
            case "or":
                return any_of(terms())
            case "not":
                return negated(terms(1)[0])
            case "nand":
                return negated(all_of(terms()))
            case "nor":
                return negated(any_of(terms()))
            case "xor":
                return self._odd(terms(), owner, element.place)
            case "iff":
                false = list(map(negated, terms()))
                return negated(self._odd(false, owner, element.place))
            case "imply":
                condition, consequence = terms(2)
                return any_of([negated(condition), consequence])
            case "atleast":
                return AtLeast(self._count(element, "min"), terms())
            case "cardinality":
                counted = [self.literal(t, owner, element.place) for t in terms()]
                enough = AtLeast(self._count(element, "min"), counted)
                too_many = AtLeast(self._count(element, "max") + 1, counted)
                return all_of([enough, negated(too_many)])
        raise unsupported(element)

    def define(self, name: str, term: Term, place: Place, owner: str = "") -> None:
        """`owner` names the gates of nested terms. By default it is the variable."""
        vote = term if isinstance(term, AtLeast) else AtLeast(1, [term])
        self.add(self._vote(name, vote, owner or name, place))

    def add(self, node: Node | Gate) -> None:
        line = node.place.line if node.place else None
        self._draft.declare(node.name, STATES, line)
        self._draft.claim(node.name, line)
        self._draft.nodes.append(node)

    def free_name(self, name: str, otherwise: str, element: Element) -> str:
        """Sequences and event trees have name spaces of their own, and variables do not."""
        if name not in self._draft.states:
            return name
        message = f"the name {name!r} is taken, so this variable is {otherwise!r}"
        self._draft.remark(message, element.line)
        return otherwise

    def literal(self, term: Term, owner: str, place: Place) -> EventState:
        if isinstance(term, EventState):
            return term
        return self._helper(term, owner, place)

    def _helper(self, term: Term, owner: str, place: Place) -> EventState:
        self._helpers[owner] += 1
        name = f"{owner}[{self._helpers[owner]}]"
        self.define(name, term, place, owner)
        return EventState(name)

    def _vote(self, name: str, vote: AtLeast, owner: str, place: Place) -> Node | Gate:
        needed = vote.needed - vote.terms.count(ALWAYS)
        terms = [term for term in vote.terms if term not in (ALWAYS, NEVER)]
        if not 0 < needed <= len(terms):
            return Node(name, STATES, _TRUE if needed <= 0 else _FALSE, (), place)
        literals = [self.literal(term, owner, place) for term in terms]
        if needed == 1:
            literals = list(dict.fromkeys(literals))
        elif needed == len(literals):
            literals = list(dict.fromkeys(literals))
            needed = len(literals)
        causes = [
            (variable, STATES[0 if holds else 1])
            for variable, holds in self._distinct(literals, owner, place)
        ]
        return Gate(name, STATES, causes, needed, place)

    def _odd(self, terms: Sequence[Term], owner: str, place: Place) -> Term:
        odd = terms[0]
        for term in terms[1:]:
            one, other = (self.literal(side, owner, place) for side in (odd, term))
            odd = any_of([all_of([one, negated(other)]), all_of([negated(one), other])])
        return odd

    def _distinct(
        self, literals: Sequence[EventState], owner: str, place: Place
    ) -> list[EventState]:
        """A gate counts each variable once, so one that comes again goes through a copy."""
        distinct: dict[str, EventState] = {}
        for literal in literals:
            if literal.variable in distinct:
                literal = self._helper(literal, owner, place)
            distinct[literal.variable] = literal
        return list(distinct.values())

    def _referent(self, reference: Element, containers: Containers) -> str:
        arguments(reference, 0)
        found = self._events.find(reference, containers)
        kind = found.element.tag.removeprefix("define-")
        wanted = reference.attributes.get("type", reference.tag).strip()
        if wanted not in ("event", kind):
            cause = f"{found.name!r} is defined as a {kind}, and used as a {wanted}"
            raise InputError(cause, reference.place)
        return found.name

    def _count(self, element: Element, name: str) -> int:
        meaning = f"the {name} of <{element.tag}>"
        count = self._draft.whole_number(
            attribute(element, name), meaning, element.line
        )
        if name == "min" and count > len(element.children):
            cause = (
                f"{meaning} is {count}, but it has {len(element.children)} arguments"
            )
            raise InputError(cause, element.place)
        return count
