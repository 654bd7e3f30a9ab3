"""Reads a network file of any format."""

import importlib
import os
import re
from pathlib import Path
from typing import NamedTuple

from propagen.errors import InputError
from propagen.network.model import Network
from propagen.network.slices import check_slices
from propagen.readers.patterns import OR_STOP


class Format(NamedTuple):
    module: str
    extensions: str
    opening_words: str


FORMATS = (
    Format(
        "bif",
        ".bif .pbif",
        "network variable probability parameter gate decision utility",
    ),
    Format(
        "hugin", ".net .oobn", "net node discrete continuous decision utility class"
    ),
    Format("netica", ".dne .dnet", "bnet"),
    Format("dsc", ".dsc", "belief network node"),
    Format("uai", ".uai", "bayes markov"),
    Format("xml_formats", ".xml .xmlbif .bifxml .xdsl .opsa .mef", "<"),
)

_OPENING_WORD = re.compile(rf"(?:\s++|(?://|[%#]).*+|/\*[\s\S]*?\*/{OR_STOP})*+(<|\w*)")
# As a program writes numbers in many locales. `0,1` may well be two of them.
_DECIMAL_COMMA = re.compile(r"(?<![\w.])0,(?:[0-9]{2,20}|[2-9])(?![\w.])")
_UNKNOWN_FORMAT = (
    "this is not a BIF, XMLBIF, Hugin NET, GeNIe XDSL, Netica DNE, UAI, DSC or "
    "Open-PSA file"
)
_PLACEHOLDER_NAMES = {"", "unknown", "unnamed", "untitled", "no_name", "none"}


def read(
    path: str | os.PathLike[str], normalize: bool = False, slices: int | None = None
) -> Network:
    """Read a BIF, XMLBIF, Hugin, GeNIe, Netica, UAI, DSC or Open-PSA file.

    It may be gzipped. With `normalize`, rows of counts are rescaled. A dynamic network
    is unrolled to `slices`, by default the file's own number. Bad input raises
    `InputError`.
    """
    # Imported here, as each format's parser is, to keep `import propagen` quick.
    from propagen.readers import foreign
    from propagen.readers.draft import Draft
    from propagen.readers.source import load_source, without_gz

    if slices is not None:
        check_slices(slices)
    file = Path(path)
    draft = Draft(load_source(file), normalize, slices)
    unzipped = without_gz(file)
    chosen = _format(draft.source.text, unzipped.suffix.lower())
    if chosen is None:
        other = foreign.by_extension(unzipped.suffix.lower())
        raise draft.error(other.refusal if other else _UNKNOWN_FORMAT, 1)
    reader = importlib.import_module(f"propagen.readers.formats.{chosen.module}")
    try:
        reader.read(draft)
        named = draft.name.lower() not in _PLACEHOLDER_NAMES
        return draft.network(draft.name if named else unzipped.stem)
    except InputError as error:
        comma = _DECIMAL_COMMA.search(draft.source.text)
        if comma and re.search(r"\bentr(y|ies)\b", error.cause):
            hint = f"if {comma[0]} is one number, write it with a decimal point"
            raise InputError(f"{error.cause}; {hint}", error.place) from None
        raise


def _format(text: str, extension: str) -> Format | None:
    """The content decides; the extension settles what the content leaves open."""
    opening = _OPENING_WORD.match(text)
    word = opening[1].lower() if opening else ""
    by_content = [known for known in FORMATS if word in known.opening_words.split()]
    for known in by_content or FORMATS:
        if extension in known.extensions.split():
            return known
    return by_content[0] if by_content else None
