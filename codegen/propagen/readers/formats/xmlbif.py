"""XMLBIF 0.2 and 0.3, as JavaBayes, Weka, AIspace, pgmpy and aGrUM write it."""

from propagen.network.parts import Node
from propagen.readers.draft import Draft
from propagen.readers.properties import read_property
from propagen.readers.tables import Family, LabelledTable
from propagen.readers.utilities import numeric_utility
from propagen.readers.xml_tree import Element

_TYPES = ("nature", "chance", "discrete", "decision", "utility")


def read(draft: Draft, root: Element) -> None:
    """`root` is <BIF>, or a <NETWORK> that stands alone."""
    version = root.attributes.get("version")
    if version not in (None, "0.2", "0.3"):
        cause = f"propagen reads XMLBIF 0.2 and 0.3, not version {version}"
        raise draft.error(cause, root.line)
    network = root if root.tag == "network" else root.one("network")
    draft.name = " ".join(network.texts("name"))
    for variable in network.all("variable"):
        _declare(draft, variable)
    tables = []
    for table in network.all("definition", "probability"):
        name, given = table.one("for").text.strip(), table.texts("given")
        if name in draft.decisions:
            draft.inform(name, given)
        elif name in draft.utilities:
            text = " ".join(table.texts("table"))
            draft.nodes.append(numeric_utility(draft, name, given, text, table.line))
        else:
            tables.append((draft.family(name, given, table.line), table))
    for family, table in tables:
        if version == "0.3" or table.tag == "definition":
            entries = table.one("table")
            draft.nodes.append(family.from_rows(entries.text, entries.line))
        else:
            draft.nodes.append(_version_2_node(family, table))


def _declare(draft: Draft, variable: Element) -> None:
    name = variable.one("name").text.strip()
    given = [variable.attributes.get("type", "nature"), *variable.texts("type")]
    kinds = [kind.lower() for kind in given]
    for kind in kinds:
        if kind not in _TYPES:
            raise draft.unsupported(name, kind, variable.line)
    if "utility" in kinds:
        draft.declare_utility(name, variable.line)
    else:
        draft.declare(name, variable.texts("outcome", "value"), variable.line)
    if "decision" in kinds:
        draft.declare_decision(name, variable.line)
    for item in variable.all("property"):
        read_property(draft, name, item.text, item.line)
    for item in variable.all("obs"):
        draft.ignore_finding(item.line)


def _version_2_node(family: Family, probability: Element) -> Node:
    """Version 0.2 has BIF's three kinds of statement, and BIF's order."""
    table = LabelledTable(family)
    for item in probability.all("table"):
        table.add_columns(item.text.split(), item.line)
    for item in probability.all("default"):
        table.add_default(item.words("table"), item.line)
    for item in probability.all("entry"):
        table.add_row(tuple(item.texts("value")), item.words("table"), item.line)
    return table.node()
