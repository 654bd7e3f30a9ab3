"""Utilities from other tools. One that is faulty costs only the best policy."""

from collections.abc import Sequence

from propagen.errors import InputError
from propagen.expressions.entries import Number, to_number
from propagen.network.parts import LeftOutUtility, Utility
from propagen.readers.draft import Draft


def numeric_utility(
    draft: Draft, name: str, parents: Sequence[str], text: str, line: int
) -> Utility | LeftOutUtility:
    """From a flat table of numbers, in which the last parent changes fastest."""
    try:
        family = draft.utility_family(name, parents, line)
        words = family.split(text, family.row_count, line)
        entries = [number_in(word) for word in words]
    except InputError as error:
        return LeftOutUtility(name, error.cause)
    return Utility(name, entries, parents, family.place)


def number_in(word: str) -> Number:
    """These formats have no parameters, so advice on expressions would mislead."""
    try:
        return to_number(word, "a utility")
    except InputError:
        raise InputError(f"{word[:40]!r} is not a number") from None
