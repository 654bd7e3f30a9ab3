"""Utilities from other tools. One that is faulty costs only the best policy."""

from collections.abc import Sequence

from propagen.errors import InputError
from propagen.expressions.entries import to_number
from propagen.network.parts import LeftOutUtility, Utility
from propagen.readers.draft import Draft


def numeric_utility(
    draft: Draft, name: str, parents: Sequence[str], text: str, line: int
) -> Utility | LeftOutUtility:
    """From a flat table of numbers, in which the last parent changes fastest."""
    try:
        family = draft.utility_family(name, parents, line)
        words = family.split(text, family.row_count, line)
        entries = [to_number(word, "a utility") for word in words]
    except InputError as error:
        return LeftOutUtility(name, error.cause)
    return Utility(name, entries, parents, family.place)
