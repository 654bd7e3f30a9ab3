"""GeNIe's XDSL format."""

import itertools
import re

from propagen.network.declarations import Declaration
from propagen.network.parts import Decision, Node, batched
from propagen.network.readings import intervals_in
from propagen.readers.draft import Draft, interval_labels
from propagen.readers.formats.xdsl_dynamic import Timeline
from propagen.readers.formats.xdsl_noisy_max import noisy_max_node
from propagen.readers.formats.xdsl_utilities import UTILITY_KINDS, add_utilities
from propagen.readers.tables import Family
from propagen.readers.xml_tree import Element
from propagen.runtime import unknown_name

_TABLE_KINDS = ("cpt", "deterministic")
_VARIABLE_KINDS = (*_TABLE_KINDS, "noisymax", "decision")
_KIND_NAMES = {"noisyadder": "noisy-adder"}
# The last version of aGrUM that is known to write the first parent fastest.
_REVERSING_AGRUM = (3, 3, 1)


def read(draft: Draft, root: Element) -> None:
    draft.name = root.id
    elements = root.one("nodes").children
    for element in elements:
        _declare(draft, element)
    timeline = Timeline(draft, root, elements)
    tables = _tables(draft, timeline, elements)
    order_matters = any(family.parent_order_matters for family, _ in tables)
    from_agrum = order_matters and _is_from_agrum(draft, root)
    for family, element in tables:
        if from_agrum and element.tag == "cpt":
            draft.nodes.append(_agrum_node(family, element.one("probabilities")))
        else:
            draft.nodes.append(_node(draft, family, element))
    add_utilities(draft, timeline, elements)
    for part in root.all("extensions"):
        _read_titles(draft, part)
    if timeline.plate:
        draft.repeat(timeline.plate, timeline.slices)
    for cases in root.all("cases"):
        draft.ignore_finding(cases.line)


def _declare(draft: Draft, element: Element) -> None:
    if element.tag in UTILITY_KINDS:
        draft.declare_utility(element.id, element.line)
        return
    _check_kind(draft, element)
    ids = [state.id for state in element.all("state")]
    spans = interval_labels(element.words("intervals"))
    implied = spans or element.words("pointvalues")
    states = implied if implied and not all(ids) else ids
    draft.declare(element.id, states, element.line, len(ids))
    # Which state has a bound is not known, so these leave it open.
    intervals = intervals_in(tuple(spans))
    if len(intervals) == len(ids):
        draft.intervals[element.id] = intervals


def _read_titles(draft: Draft, part: Element) -> None:
    for node in part.all("node"):
        draft.set_title(node.id, " ".join(node.texts("name")))
    for inner in part.all("genie", "submodel"):
        _read_titles(draft, inner)


def _check_kind(draft: Draft, element: Element) -> None:
    if element.tag not in _VARIABLE_KINDS:
        kind = _KIND_NAMES.get(element.tag, element.tag)
        raise draft.unsupported(element.id, kind, element.line)


def _tables(
    draft: Draft, timeline: Timeline, elements: list[Element]
) -> list[tuple[Family, Element]]:
    """Each variable's family, and then those for later time slices."""
    first: dict[str, Family] = {}
    tables = []
    for element in elements:
        if element.id not in draft.utilities:
            parents = _parents(draft, element)
            first[element.id] = draft.members(element.id, parents, element.line)
            draft.claim(element.id, element.line)
            tables.append((timeline.placed(first[element.id]), element))
    timeline.check_tables(list(first.values()))
    for element in timeline.tables:
        if element.id in draft.utilities:
            continue
        if element.id not in first:
            raise draft.error(unknown_name("variable", element.id, first), element.line)
        _check_kind(draft, element)
        tables.append((timeline.later_family(first[element.id], element), element))
    for family, element in tables:
        if element.tag in _TABLE_KINDS:
            draft.count_entries(family)
    return tables


def _parents(draft: Draft, element: Element) -> list[str]:
    if not element.all("parents"):
        return []
    entries = len(element.words("probabilities"))
    row_count = entries // len(draft.states[element.id]) or None
    parents = element.one("parents")
    return draft.names_in(parents.text, parents.line, row_count)


def _node(draft: Draft, family: Family, element: Element) -> Declaration:
    if element.tag == "decision":
        return Decision(family.name, family.states, family.place, knows=family.parents)
    if element.tag == "cpt":
        table = element.one("probabilities")
        return family.from_rows(table.text, table.line)
    if element.tag == "deterministic":
        table = element.one("resultingstates")
        return family.from_results(table.text.split(), table.line)
    strengths = [
        draft.whole_number(word, "a strength", element.line)
        for word in element.words("strengths")
    ]
    table = element.one("parameters")
    return noisy_max_node(family, strengths, table.text, table.line)


def _is_from_agrum(draft: Draft, root: Element) -> bool:
    for genie in (e for part in root.all("extensions") for e in part.all("genie")):
        application = genie.attributes.get("app", "")
        if "agrum" not in application.lower():
            continue
        version = tuple(map(int, re.findall(r"[0-9]{1,9}", application)))[:3]
        if not (0,) < version <= _REVERSING_AGRUM:
            raise draft.error(
                f"the order of parents in XDSL from {application} is not known, and "
                "some versions reverse it; save the network as BIF",
                genie.line,
            )
        draft.remark(
            f"{application} writes XDSL with the first parent fastest, unlike GeNIe; "
            "the file is read in that order",
            genie.line,
        )
        return True
    return False


def _agrum_node(family: Family, table: Element) -> Node:
    entries = family.split(table.text, family.entry_count, table.line)
    rows = batched(entries, len(family.states))
    order = itertools.product(*reversed(family.parent_states))
    return family.node({labels[::-1]: row for labels, row in zip(order, rows)})
