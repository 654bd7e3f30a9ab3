"""The properties of a variable that BIF and XMLBIF share."""

import json
from collections.abc import Iterator

from propagen.network.parts import UtilityTable, Variable
from propagen.writers.names import one_line

# pgmpy splits a property at `=`, and bnlearn ends it at `;`.
_ESCAPES = str.maketrans({"=": r"\u003d", ";": r"\u003b"})


def properties(node: Variable | UtilityTable) -> Iterator[str]:
    if isinstance(node, Variable) and node.intervals:
        yield f"intervals = {', '.join(node.intervals)}"
    if node.title:
        yield text_property("title", node.title)
    if isinstance(node, Variable) and node.state_titles:
        yield text_property("state_titles", *node.state_titles)


def text_property(key: str, *texts: str) -> str:
    strings = (json.dumps(one_line(text), ensure_ascii=False) for text in texts)
    return f"{key} = {', '.join(strings).translate(_ESCAPES)}"
