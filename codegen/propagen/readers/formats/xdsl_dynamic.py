"""GeNIe's dynamic networks: a plate of nodes that repeats in each time slice."""

from collections.abc import Sequence

from propagen.errors import InputError
from propagen.readers.draft import Draft
from propagen.readers.tables import Family
from propagen.readers.xml_tree import Element

# The kinds of parent that each kind of node may have.
_PARENT_KINDS = {
    "contemporal": {"contemporal", "anchor"},
    "anchor": {"contemporal", "anchor"},
    "plate": {"contemporal", "anchor", "plate"},
    "terminal": {"contemporal", "anchor", "plate", "terminal"},
}


class Timeline:
    """Where in time each node stands. In a static network all are contemporal."""

    def __init__(self, draft: Draft, root: Element, nodes: Sequence[Element]) -> None:
        self._draft = draft
        self._kinds = {node.id: self._kind(node) for node in nodes}
        self.plate = {name for name, kind in self._kinds.items() if kind == "plate"}
        sections = root.all("dynamic")
        self.tables = [table for section in sections for table in section.children]
        self._with_tables = {table.id for table in self.tables}
        self.slices = self._slices(sections, root.line) if self.plate else 0

    def placed(self, family: Family) -> Family:
        """After the plate, a parent in the plate is that of the last slice."""
        kind = self._kinds[family.name]
        for parent in family.parents:
            if self._kinds[parent] not in _PARENT_KINDS[kind]:
                cause = f"has the {self._kinds[parent]} parent {parent!r}"
                raise family.error(f"{cause}, which a {kind} node cannot have")
        if kind != "terminal":
            return family
        last = self.slices - 1
        parents = (f"{p}_{last}" if p in self.plate else p for p in family.parents)
        return family._replace(parents=tuple(parents))

    def later_family(self, first: Family, table: Element) -> Family:
        """The table lists only its temporal parents, which follow the ordinary ones.

        That is the order in tutorial 6 of SMILE's manual.
        """
        draft = self._draft
        earlier = table.words("parents")
        for name in (first.name, *earlier):
            if name not in self.plate:
                cause = f"a temporal arc needs both ends in the plate, unlike {name!r}"
                raise draft.error(cause, table.line)
        order = table.attributes.get("order", "")
        lag = draft.whole_number(order, "a temporal order", table.line)
        if not (lag and earlier):
            cause = "needs temporal parents, and an order of 1 or more"
            raise first.error(cause, table.line)
        ordinary = [name for name in first.parents if self._kinds[name] != "anchor"]
        family = draft.members(first.name, [*ordinary, *earlier], table.line)
        return family._replace(parents=(*ordinary, *(f"{n}[-{lag}]" for n in earlier)))

    def check_utility(self, node: Element) -> None:
        """GeNIe has no utilities over time, so only the plain cases have a meaning."""
        if node.id in self._with_tables:
            raise InputError("it has temporal arcs")
        if node.tag != "utility" and self.plate:
            raise InputError("it combines utilities in a dynamic network")

    def check_tables(self, families: Sequence[Family]) -> None:
        """Refuses what neither GeNIe's manual nor its files settle."""
        orders: dict[str, str | None] = {}
        for table in self.tables:
            if table.id in orders and table.id not in self._draft.utilities:
                raise self._draft.error(
                    f"{table.id!r} has temporal arcs of several orders, and GeNIe does "
                    "not document how their tables are laid out; unroll the network "
                    "in GeNIe, and save the result",
                    table.line,
                )
            orders[table.id] = table.attributes.get("order")
        for family in families:
            anchored = any(self._kinds[name] == "anchor" for name in family.parents)
            if (
                anchored
                and family.name in self.plate
                and orders.get(family.name) != "1"
            ):
                raise family.error(
                    "has a parent that bears on the first slice alone, and there is no "
                    "table for the second; unroll the network in GeNIe, and save that"
                )

    def _kind(self, node: Element) -> str:
        kind = node.attributes.get("dynamic", "contemporal")
        if kind not in _PARENT_KINDS:
            cause = f"{node.id!r} has the unknown temporal type {kind!r}"
            raise self._draft.error(cause, node.line)
        return kind

    def _slices(self, sections: Sequence[Element], line: int) -> int:
        if self._draft.slices is not None:
            return self._draft.slices
        for section in sections:
            if count := section.attributes.get("numslices"):
                return self._draft.whole_number(count, "numslices", section.line)
        raise self._draft.error(
            "the file gives no number of slices; use --slices "
            "(slices=, or that key in the project file)",
            line,
        )
