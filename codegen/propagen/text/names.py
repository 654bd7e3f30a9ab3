"""Users' names: made safe to show, put in order, and listed."""

import re


def printable(text: str) -> str:
    """The text with its control characters spelt out, so that none of them acts."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def natural_order(name: str) -> str:
    """A key that sorts `X_2` before `X_10`."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), name)


def abridged(names: tuple[str, ...], most: int) -> str:
    if len(names) <= most:
        return ", ".join(names)
    return f"{', '.join(names[:most - 1])} and {len(names) - most + 1} more"
