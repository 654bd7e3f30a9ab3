"""A TOML table whose values are checked as they are taken."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from propagen.errors import InputError, Place
from propagen.runtime import unknown_name


@dataclass(frozen=True)
class TomlTable:
    values: Mapping[str, Any]
    file: str
    # tomllib keeps no positions, so a key is looked for in the lines from `start` on.
    lines: Sequence[str]
    start: int

    def place(self, key: str | None = None) -> Place:
        return Place(self.file, 1 + (self.start if key is None else self._line(key)))

    def allow(self, *keys: str) -> None:
        for key in self.values:
            if key not in keys:
                raise InputError(unknown_name("key", key, keys), self.place(key))

    def table(self, key: str) -> "TomlTable":
        values = self.values.get(key, {})
        self._expect(isinstance(values, dict), key, "a table, { key = value }")
        return TomlTable(values, self.file, self.lines, self._line(key))

    def text(self, key: str) -> str:
        if key not in self.values:
            raise InputError(f"the key {key!r} is missing", self.place())
        value = self.values[key]
        self._expect(isinstance(value, str), key, "text in quotes")
        self._expect(value != "", key, "text in quotes, and not empty")
        return str(value)

    def optional_text(self, key: str) -> str | None:
        return self.text(key) if key in self.values else None

    def texts(self, key: str) -> tuple[str, ...] | None:
        """A list of texts, or one alone."""
        if key not in self.values:
            return None
        value = self.values[key]
        items = value if isinstance(value, list) else [value]
        self._expect({*map(type, items)} <= {str}, key, 'a list like ["a", "b"]')
        return tuple(items)

    def flag(self, key: str) -> bool:
        value = self.values.get(key, False)
        self._expect(isinstance(value, bool), key, "true or false")
        return bool(value)

    def count(self, key: str) -> int | None:
        value = self.values.get(key)
        is_count = value is None or (type(value) is int and value > 0)
        self._expect(is_count, key, "a whole number above 0")
        return value

    def interval(self, key: str) -> tuple[Any, Any]:
        ends = self.values[key]
        is_pair = isinstance(ends, list) and len(ends) == 2
        numeric = is_pair and {*map(type, ends)} <= {int, Decimal, str}
        self._expect(numeric, key, "two numbers, [low, high]")
        return ends[0], ends[1]

    def _expect(self, holds: bool, key: str, expected: str) -> None:
        if not holds:
            raise InputError(f"{key!r} must be {expected}", self.place(key))

    def _line(self, key: str) -> int:
        spelt = re.compile(
            rf"""^(?:[^#]*[\s.,{{\[])?["']?{re.escape(key)}["']?\s*[=.\]]"""
        )
        later = range(self.start, len(self.lines))
        return next((at for at in later if spelt.match(self.lines[at])), self.start)
