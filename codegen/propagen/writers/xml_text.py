"""What the XML formats share."""

from collections.abc import Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from propagen.expressions.entries import Row
from propagen.writers.tables import row_text


def add(
    parent: Element, tag: str, text: str | None = None, /, **fields: str
) -> Element:
    child = ElementTree.SubElement(parent, tag, fields)
    child.text = text
    return child


def table_text(rows: Sequence[Row]) -> str:
    """A line for each row, so that a changed row is a changed line."""
    # pgmpy splits XDSL at every single space, so there is exactly one.
    return "\n ".join(map(row_text, rows))


def document_text(root: Element) -> str:
    ElementTree.indent(root)
    body = ElementTree.tostring(root, encoding="unicode")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'
