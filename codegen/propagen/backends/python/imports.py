"""Import statements, in the order and the shape that linters expect."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable

from propagen.backends.python.support_code import Import, SupportName
from propagen.backends.sections import LINE_LENGTH


def import_lines(taken: Iterable[Import | SupportName]) -> str:
    """Those of the libraries, each once."""
    imports = {one for one in taken if isinstance(one, Import)}
    plain = sorted(one.module for one in imports if one.name is None)
    named: dict[str, list[str]] = defaultdict(list)
    for module, name in sorted(one for one in imports if one.name):
        named[module].append(name or "")
    standard = [line for line in plain if "numpy" not in line]
    standard += [from_import(module, names) for module, names in named.items()]
    numpy = [line for line in plain if "numpy" in line]
    groups = [["from __future__ import annotations"], standard, numpy]
    return "\n\n".join("\n".join(group) for group in groups if group)


def from_import(module: str, names: Iterable[str], indent: str = "") -> str:
    ordered = constants_first(names)
    line = f"{indent}from {module} import {', '.join(ordered)}"
    if len(line) <= LINE_LENGTH:
        return line
    return f"{indent}from {module} import (\n{filled(ordered, indent)}\n{indent})"


def constants_first(names: Iterable[str]) -> list[str]:
    return sorted(set(names), key=lambda name: (not name.isupper(), name))


def filled(items: Iterable[str], indent: str = "") -> str:
    """The inside of a bracket, with as many items to a line as fit."""
    text, margin = " ".join(f"{item}," for item in items), indent + "    "
    return textwrap.fill(
        text, LINE_LENGTH, initial_indent=margin, subsequent_indent=margin
    )
