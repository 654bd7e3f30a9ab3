"""What a reader has found in a file, before validation."""

import dataclasses
import itertools
import math
import re
from collections.abc import Collection, Sequence

from propagen.errors import InputError, Place
from propagen.network.model import Network
from propagen.network.parts import (
    Decision,
    Labels,
    LeftOutUtility,
    Node,
    Parameter,
    Utility,
)
from propagen.network.readings import intervals_between
from propagen.network.slices import SliceNode, unroll
from propagen.network.validation import check_network_size, check_table_size
from propagen.notes import note
from propagen.readers import limits
from propagen.readers.names import NameSplitter
from propagen.readers.refusals import NOT_DYNAMIC, unsupported, utilities_left_out
from propagen.readers.source import SourceText
from propagen.readers.tables import Family, without_undefined_rows
from propagen.runtime import unknown_name

_MAX_SPLITS = 100


def interval_labels(bounds: Sequence[str]) -> list[str]:
    """Names for states that a file gives only as the bounds between them."""
    return [f"{low}..{high}" for low, high in itertools.pairwise(bounds)]


class Draft:
    """A reader declares all variables, then all families, and then adds the nodes.

    In that order, a network past the limits is refused before any table is expanded.
    """

    def __init__(self, source: SourceText, normalize: bool, slices: int | None) -> None:
        self.source = source
        self.normalize = normalize
        self.slices = slices
        self.name = ""
        self.states: dict[str, Labels] = {}
        # For variables whose files give bounds apart from the states' names.
        self.intervals: dict[str, Labels] = {}
        self.parameters: list[Parameter] = []
        self.nodes: list[SliceNode] = []
        self.decisions: dict[str, Decision] = {}
        # Each with its line.
        self.utilities: dict[str, int | None] = {}
        self._titles: dict[str, str] = {}
        self._state_titles: dict[str, Labels] = {}
        self._is_dynamic = False
        self._without_table: dict[str, Place] = {}
        self._remarks: dict[str, Place] = {}
        self._splitter = NameSplitter()
        self._entries = 0
        self._numbered_states = 0

    def error(self, cause: str, line: int | None) -> InputError:
        return InputError(cause, self.source.place(line))

    def unsupported(self, name: str, kind: str, line: int | None) -> InputError:
        return unsupported(name, kind, self.source.place(line))

    def remark(self, message: str, line: int | None) -> None:
        """Make a note, once, if the file turns out to be valid."""
        self._remarks.setdefault(message, self.source.place(line))

    def ignore_finding(self, line: int | None) -> None:
        self.remark(
            "findings saved in the file are not applied; "
            "give evidence with the question",
            line,
        )

    def set_title(self, name: str, title: str) -> None:
        """Authors break a title's lines to fit a box of their own editor."""
        if title != name:
            self._titles[name] = " ".join(title.split())

    def set_state_titles(self, name: str, titles: Sequence[str]) -> None:
        if len(titles) == len(self.states.get(name, ())):
            self._state_titles[name] = tuple(" ".join(t.split()) for t in titles)

    def whole_number(self, text: str, meaning: str, line: int | None) -> int:
        if not re.fullmatch(r"[0-9]{1,9}", text):
            cause = f"{meaning} must be a whole number of at most 9 digits"
            raise self.error(f"{cause}, not {text[:40]!r}", line)
        return int(text)

    def numbered_states(self, count: int, line: int | None) -> list[str]:
        """Labels for states that a file only counts."""
        self._numbered_states += count
        if self._numbered_states > len(self.source.text):
            raise self.error(f"the file is too short for {count:,} states", line)
        return list(map(str, range(count)))

    def declare(
        self,
        name: str,
        states: Sequence[str],
        line: int | None,
        count: int | None = None,
    ) -> None:
        """`count` is the number of states that the file announces, if it does."""
        self._check_new(name, line)
        if not states:
            raise self.error(f"{name!r} has no states", line)
        if count is not None and count != len(states):
            cause = f"{name!r} announces {count} states but lists {len(states)}"
            if len(states) > count:
                cause += "; a state that holds a comma needs double quotes"
            raise self.error(cause, line)
        place = self._without_table[name] = self.source.place(line)
        self.states[name] = tuple(states)
        self._splitter.add(name)
        check_network_size(len(self.states), 0, place)

    def set_levels(self, name: str, levels: Sequence[str]) -> None:
        """The bounds between a declared variable's states, if that is what they are."""
        intervals = intervals_between(levels)
        if len(intervals) == len(self.states[name]):
            self.intervals[name] = intervals

    def names_in(
        self, text: str, line: int | None, row_count: int | None = None
    ) -> list[str]:
        """The variables in a list that may hold spaces both in and between names.

        `row_count`, the combinations of their states, settles what the text does not.
        """
        splits = list(itertools.islice(self._splitter.splits(text), _MAX_SPLITS))
        if not splits:
            return self._splitter.nearest_split(text)
        fitting = [
            names
            for names in splits
            if len(set(names)) == len(names)
            and row_count in (None, self._row_count(names))
        ]
        if len(splits) == _MAX_SPLITS:
            fitting = splits
        if len(fitting) > 1:
            raise self.error(
                f"{text.strip()[:80]!r} is ambiguous: it may list {fitting[0]} or "
                f"{fitting[1]}; rename a variable, or save the network as XMLBIF",
                line,
            )
        return (fitting or splits)[0]

    def _row_count(self, parents: Sequence[str]) -> int:
        return math.prod(len(self.states.get(name, ())) for name in parents)

    def declare_decision(self, name: str, line: int | None) -> None:
        """Make a decision of a declared variable. It needs no table."""
        self.members(name, (), line)
        self.claim(name, line)
        self.decisions[name] = Decision(
            name, self.states[name], self.source.place(line)
        )

    def inform(self, decision: str, known: Sequence[str]) -> None:
        old = self.decisions[decision]
        self.decisions[decision] = dataclasses.replace(old, knows=(*old.knows, *known))

    def declare_utility(self, name: str, line: int | None) -> None:
        self._check_new(name, line)
        self.utilities[name] = line
        self._splitter.add(name)

    def utility_family(
        self, name: str, parents: Sequence[str], line: int | None
    ) -> Family:
        """A utility's table is laid out as that of a variable with one state."""
        for parent in parents:
            if parent in self.utilities:
                raise self.error(f"its parent {parent!r} is a utility too", line)
            self.members(parent, (), line)
        if len(set(parents)) < len(parents):
            raise self.error(f"{name!r} lists a parent twice", line)
        parent_states = tuple(self.states[parent] for parent in parents)
        place = self.source.place(line)
        family = Family(name, (name,), tuple(parents), parent_states, place)
        check_table_size(name, map(len, parent_states), place)
        return family

    def family(self, name: str, parents: Sequence[str], line: int | None) -> Family:
        """For a variable's one table."""
        family = self.members(name, parents, line)
        self.claim(name, line)
        self.count_entries(family)
        return family

    def members(self, name: str, parents: Sequence[str], line: int | None) -> Family:
        for member in (name, *parents):
            if member in self.utilities:
                cause = f"the utility {member!r} cannot bear on {name!r}"
                raise self.error(cause, line)
            if member not in self.states:
                raise self.error(unknown_name("variable", member, self.states), line)
        parent_states = tuple(self.states[parent] for parent in parents)
        place = self.source.place(line)
        return Family(name, self.states[name], tuple(parents), parent_states, place)

    def check_state(self, name: str, state: str, line: int | None) -> None:
        states = self.members(name, (), line).states
        if state not in states:
            raise self.error(unknown_name("state", state, states, name), line)

    def claim(self, name: str, line: int | None) -> None:
        """Record that a declared variable has its table, or what stands for one."""
        if self._without_table.pop(name, None) is None:
            raise self.error(f"{name!r} has a second table", line)

    def count_entries(self, family: Family) -> None:
        if len(family.parents) > limits.MAX_PARENTS:
            cause = f"{family.name!r} has over {limits.MAX_PARENTS} parents"
            raise InputError(cause, family.place)
        sizes = map(len, (family.states, *family.parent_states))
        self._entries += check_table_size(family.name, sizes, family.place)
        check_network_size(len(self.states), self._entries, family.place)

    def repeat(self, names: Collection[str], slices: int) -> None:
        """Unroll these variables' nodes, which must all have been added."""
        repeated = [self._described(n) for n in self.nodes if n.name in names]
        self.nodes = [node for node in self.nodes if node.name not in names]
        try:
            self.nodes += unroll(repeated, slices)
        except InputError as error:
            raise InputError(error.cause, error.place or self.source.place()) from None
        self.utilities = {n: at for n, at in self.utilities.items() if n not in names}
        self._is_dynamic = True

    def network(self, name: str) -> Network:
        self._complete()
        if not self.states:
            raise self.error("the file declares no variables", 1)
        if self.slices and not self._is_dynamic:
            raise self.error(NOT_DYNAMIC, None)
        nodes = [
            without_undefined_rows(node) if isinstance(node, Node) else node
            for node in map(self._described, self.nodes)
        ]
        network = Network(nodes, self.parameters, name, self.normalize)
        if left_out := network.left_out_utilities:
            line = self.utilities.get(next(iter(left_out)))
            self.remark(utilities_left_out(left_out), line)
        for message, place in self._remarks.items():
            note(f"{place}: {message}")
        return network

    def _complete(self) -> None:
        """Add the nodes that were declared and got no table."""
        self.nodes += self.decisions.values()
        for variable, place in self._without_table.items():
            if len(self.states[variable]) > 1:
                raise InputError(f"{variable!r} has no table", place)
            self.nodes.append(Node(variable, self.states[variable], ["1"], (), place))
        added = {node.name for node in self.nodes}
        missing = [utility for utility in self.utilities if utility not in added]
        self.nodes += [
            LeftOutUtility(utility, "it has no table") for utility in missing
        ]

    def _check_new(self, name: str, line: int | None) -> None:
        if name in self.states or name in self.utilities:
            raise self.error(f"variable {name!r} is declared twice", line)

    def _described(self, node: SliceNode) -> SliceNode:
        """With what the file says of it apart from its table."""
        if isinstance(node, LeftOutUtility):
            return node
        if node.name in self._titles:
            node = dataclasses.replace(node, title=self._titles[node.name])
        if isinstance(node, Utility):
            return node
        if node.name in self.intervals:
            node = dataclasses.replace(node, intervals=self.intervals[node.name])
        if node.name in self._state_titles:
            node = dataclasses.replace(node, state_titles=self._state_titles[node.name])
        return node
