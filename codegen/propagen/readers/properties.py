"""The properties of a variable that BIF and XMLBIF share."""

import json
import re

from propagen.readers.draft import Draft
from propagen.readers.names import split_labels
from propagen.readers.patterns import STRING
from propagen.readers.syntax import unquote

_SAVED_FINDING = re.compile(r'[\s"]*(observed|evidence)\b(?![\s=]*false\b)')
_INTERVALS = re.compile(r"\s*intervals\s*=\s*([(\[][^;,]+,[^;]+[)\]])\s*;?")


def read_property(draft: Draft, name: str, text: str, line: int | None) -> None:
    """Properties that mean nothing here are passed over."""
    if listed := _INTERVALS.fullmatch(text):
        draft.intervals[name] = split_labels(listed[1], None)
    elif title := texts_of("title", text):
        draft.set_title(name, " ".join(title))
    elif titles := texts_of("state_titles", text):
        draft.set_state_titles(name, titles)
    elif _SAVED_FINDING.match(text):
        draft.ignore_finding(line)


def texts_of(key: str, text: str) -> list[str]:
    """The strings in `key = "one", "two"`, or the words after `key =` as one."""
    written_key, _, value = text.partition("=")
    if written_key.strip() != key:
        return []
    value = value.strip().removesuffix(";")
    if not value.startswith('"'):
        return [value]
    return list(map(_decoded, re.findall(STRING, value)))


def _decoded(string: str) -> str:
    """Escapes are JSON's. In what was typed by hand, a backslash may be itself."""
    try:
        return str(json.loads(string))
    except ValueError:
        return unquote(string)
