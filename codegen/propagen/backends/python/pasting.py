"""Pasting the definitions of templates/python that some names can reach."""

import graphlib
import itertools
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from propagen.backends.python.support_code import (
    Definition,
    Fragment,
    Import,
    SupportName,
    support_file,
)

# The folders in the order of pasting, with their headings.
LAYERS = {
    "api": "Public functions",
    "core": "Errors, labels and numbers",
    "expressions": "Entries with parameters",
    "model": "The network, and reading arguments",
    "engine": "The engine",
    "algebras": "Multiplying tables",
    "sweeps": "Running every step",
    "symbolic": "Formulas",
    "batch": "Batches",
    "sessions": "Stored messages",
    "analysis": "Analysis",
    "diagnosis": "Diagnosis",
}
# Declares what a module defines at its end, and is never pasted.
_LINKED = "api/linked"


class Section(NamedTuple):
    title: str
    body: str


class NameClash(RuntimeError):
    """The support code gives one name two meanings, which is a fault of propagen's."""


class Pasting:
    """All that the roots reach by name. A method is reached when its class is, and
    something mentions an attribute of its name or its class is public.

    `attributes` are those that other code mentions. The methods `without` are left out.
    """

    def __init__(
        self,
        roots: Iterable[SupportName],
        attributes: Iterable[str] = (),
        without: Collection[str] = (),
    ) -> None:
        self._attributes, self._without = set(attributes), without
        self._meanings: dict[str, SupportName | Import] = {}
        # For each file, what its pasted pieces take from elsewhere.
        self._taken: dict[str, set[SupportName | Import]] = defaultdict(set)
        # The methods of reached classes that nothing has mentioned yet.
        self._waiting: dict[str, list[tuple[str, Fragment]]] = defaultdict(list)
        self._pending: list[tuple[str, Fragment]] = []
        for root in roots:
            self._reach(root.name, root)
        while self._pending:
            self._follow(*self._pending.pop())

    def taken_by(self, layers: Collection[str]) -> set[SupportName | Import]:
        """What the pasted code of these layers imports."""
        files = [file for file in self._taken if layer_of(file) in layers]
        return {meaning for file in files for meaning in self._taken[file]}

    def sections(self, layers: Collection[str] = LAYERS) -> list[Section]:
        by_layer = itertools.groupby(self._files(), layer_of)
        return [
            Section(LAYERS[layer], "\n\n\n".join(map(self._file_text, files)))
            for layer, files in by_layer
            if layer in layers
        ]

    def _reach(self, name: str, meaning: SupportName | Import) -> None:
        if name in self._meanings:
            if self._meanings[name] != meaning:
                raise NameClash(f"{name} is both {self._meanings[name]} and {meaning}")
            return
        self._meanings[name] = meaning
        if isinstance(meaning, Import):
            return
        for method, piece in support_file(meaning.file).definitions[name].pieces:
            if method is None or self._has_method(method):
                self._pending.append((meaning.file, piece))
                continue
            self._waiting[method].append((meaning.file, piece))
            if not (name.startswith("_") or method.startswith("_")):
                self._mention(method)

    def _has_method(self, name: str) -> bool:
        """Python, SymPy and notebooks call those that end in an underscore."""
        is_mentioned = name in self._attributes or name.endswith("_")
        return is_mentioned and name not in self._without

    def _mention(self, attribute: str) -> None:
        self._attributes.add(attribute)
        if self._has_method(attribute):
            self._pending += self._waiting.pop(attribute, ())

    def _follow(self, file: str, piece: Fragment) -> None:
        _, definitions, imports = support_file(file)
        taken = self._taken[file]
        for name in piece.names & definitions.keys():
            self._reach(name, SupportName(file, name))
        for name in piece.names & imports.keys():
            if imports[name] != SupportName(_LINKED, name):
                taken.add(imports[name])
                self._reach(name, imports[name])
        for attribute in piece.attributes:
            self._mention(attribute)

    def _files(self) -> list[str]:
        """By layer, and each after the files that it imports."""
        graph = {
            file: {one.file for one in taken if isinstance(one, SupportName)}
            for file, taken in self._taken.items()
        }
        depths: dict[str, int] = {}
        for file in graphlib.TopologicalSorter(graph).static_order():
            own = [
                depths[one] for one in graph[file] if layer_of(one) == layer_of(file)
            ]
            depths[file] = 1 + max(own, default=0)
        layers = list(LAYERS)

        def place(file: str) -> tuple[int, int, str]:
            # The functions that every module has come first.
            depth = -1 if file == "api/numbers" else depths[file]
            return layers.index(layer_of(file)), depth, file

        return sorted(graph, key=place)

    def _file_text(self, file: str) -> str:
        notes, definitions, _ = support_file(file)
        reached = {
            definition.line: definition
            for name, definition in definitions.items()
            if self._meanings.get(name) == (file, name)
        }
        text, above = notes, None
        for _, definition in sorted(reached.items()):
            text += _gap(above, definition) if text else ""
            text += self._definition_text(definition)
            above = definition
        return text

    def _definition_text(self, definition: Definition) -> str:
        pieces = definition.pieces
        head, *members = [p.text for m, p in pieces if m is None or self._has_method(m)]
        if len(pieces) == 1:
            return head.strip("\n")
        return head.strip("\n") + "\n" + ("\n".join(members).lstrip("\n") or "    pass")


def layer_of(file: str) -> str:
    return file.split("/")[0]


def _gap(above: Definition | None, below: Definition) -> str:
    if below.is_block or (above and above.is_block):
        return "\n\n\n"
    return "\n" if above and below.is_attached else "\n\n"
