"""A file of findings: a JSON object, or the UAI competition's `.evid`."""

import json
import os
import sys
from collections import Counter
from decimal import Decimal
from pathlib import Path
from typing import Any

from propagen.errors import InputError, Place
from propagen.readers.source import SourceText, load_source

# A variable and what was found, as the file spells them.
NamedValue = tuple[str, object]

_EXPECTED = 'expected a JSON object such as {"smoke": "yes"}, or a UAI .evid file'


def read_findings(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The evidence in a JSON object or a UAI `.evid` file, as `--findings` reads it."""
    findings: dict[str, Any] = {}
    for name, value in read_pairs(Path(path)):
        if findings.setdefault(name, value) != value:
            raise InputError(f"{name!r} has two findings", Place(os.fspath(path)))
    return findings


def read_pairs(path: Path) -> list[NamedValue]:
    """A variable may come twice."""
    source = load_source(path)
    words = source.text.split()
    if words and words[0].isdecimal():
        return _from_evid(words, source.place())
    return _from_json(source)


def _from_json(source: SourceText) -> list[NamedValue]:
    if not source.text.lstrip().startswith("{"):
        raise InputError(_EXPECTED, source.place())
    objects: list[list[NamedValue]] = []

    def keep_repeats(pairs: list[NamedValue]) -> dict[str, object]:
        objects.append(pairs)
        return dict(pairs)

    try:
        json.loads(source.text, object_pairs_hook=keep_repeats, parse_float=_number)
    except json.JSONDecodeError as error:
        cause = f"not valid JSON: {error.msg}"
        raise InputError(cause, source.place(error.lineno)) from None
    except RecursionError:
        raise InputError(_EXPECTED, source.place()) from None
    except (ValueError, ArithmeticError):
        raise InputError("a number has too many digits", source.place()) from None
    # An object is complete after those inside it.
    *likelihoods, findings = objects
    for pairs in likelihoods:
        for state, count in Counter(state for state, _ in pairs).items():
            if count > 1:
                cause = f"the state {state!r} has {count} weights in one object"
                raise InputError(cause, source.place())
    return findings


def _number(text: str) -> float | Decimal:
    """A float, unless that would round a tiny weight, perhaps to 0."""
    exact = Decimal(text)
    is_tiny = exact and abs(float(text)) < sys.float_info.min
    return exact if is_tiny else float(text)


def _from_evid(words: list[str], place: Place) -> list[NamedValue]:
    """A count, then pairs of a variable and its state. Older files first count cases."""
    for word in words:
        if not (word.isdecimal() and len(word) < 20):
            raise InputError(f"expected a whole number, not {word[:40]!r}", place)
    count, *numbers = map(int, words)
    if count == 1 and len(numbers) % 2:
        count, *numbers = numbers
    if len(numbers) != 2 * count:
        raise InputError(
            f"the file announces {count:,} findings, and has {len(numbers):,} more "
            "numbers; it must hold one case, with a variable and a state for each",
            place,
        )
    return [(str(v), str(state)) for v, state in zip(numbers[::2], numbers[1::2])]
