"""Names, numbers and text as Wolfram Language source, in ASCII."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal

from propagen.expressions.entries import Entry, entry_tree
from propagen.expressions.numbers import number_text
from propagen.expressions.text import expression_text
from propagen.expressions.tree import Expression, Operation
from propagen.identifiers import identifier
from propagen.runtime import Formula

# Built-in symbols start with a capital. These are the ones with no second letter.
_BUILT_IN_LETTERS = frozenset("CDEIKNO")
# A package's functions do not belong in these.
_SYSTEM_CONTEXTS = frozenset(
    ["Developer", "Experimental", "Global", "Internal", "Language", "System"]
)
_MOST_ZEROS = 6


def string(text: str) -> str:
    return '"' + re.sub(r'[^ -~]|["\\]', _escape, text) + '"'


def comment(line: str) -> str:
    """Comments nest, so the text may neither open nor close one."""
    harmless = re.sub(r"(?<=\()(?=\*)|(?<=\*)(?=\))", " ", line)
    escaped = re.sub(r"[^ -~]|\\", _escape, harmless)
    return f"(* {escaped} *)"


def braces(items: Iterable[str]) -> str:
    return "{" + ", ".join(items) + "}"


def strings(texts: Iterable[str]) -> str:
    return braces(map(string, texts))


def call(head: str, *texts: str) -> str:
    return f"{head}[{', '.join(map(string, texts))}]"


def expression(entry: Entry, symbols: Mapping[str, str]) -> str:
    """An exact number or polynomial that shows the network's own digits: `95/100`."""
    if isinstance(entry, Formula):
        return definition(entry_tree(entry), symbols)
    return ("-" if entry < 0 else "") + _rational(number_text(entry).lstrip("-"))


def definition(formula: Expression, symbols: Mapping[str, str]) -> str:
    """As it was written, with exact constants."""

    def constant(number: Decimal) -> str:
        text = _rational(number_text(number))
        return text if text.isdigit() else f"({text})"

    functions: dict[Operation, str] = {"exp": "Exp[{}]", "log": "Log[{}]"}
    text = expression_text(formula, constant, symbols.__getitem__, functions)
    return text.replace("**", "^")


def context_name(name: str) -> str:
    """`wet_grass` gives `WetGrass`."""
    words = identifier(name or "network").split("_")
    context = "".join(word[0].upper() + word[1:] for word in words)
    taken = context in _SYSTEM_CONTEXTS or context[0].isdigit()
    return f"Network{context}" if taken else context


def parameter_symbols(names: Iterable[str]) -> dict[str, str]:
    """A different free symbol for each name. A name that is one already is kept."""
    wishes = {name: _symbol(name) for name in names}
    symbols: dict[str, str] = {}
    taken: set[str] = set()
    for name in sorted(wishes, key=lambda name: (wishes[name] != name, name)):
        numbered = (f"{wishes[name]}$v{count}" for count in itertools.count(2))
        choices = itertools.chain([wishes[name]], numbered)
        symbols[name] = next(choice for choice in choices if choice not in taken)
        taken.add(symbols[name])
    return symbols


def _symbol(name: str) -> str:
    plain = "".join(map(_letters, unicodedata.normalize("NFKD", name)))
    free = re.fullmatch("[a-z].*|[A-Z][0-9]*", plain) and plain not in _BUILT_IN_LETTERS
    return plain if free else f"p${plain}"


def _letters(character: str) -> str:
    if character.isascii():
        return character.replace("_", "$")
    if unicodedata.combining(character):
        return ""
    greek = re.fullmatch(
        "GREEK (SMALL|CAPITAL) LETTER ([A-Z]+)", unicodedata.name(character, "")
    )
    if not greek:
        return f"u{ord(character):04x}"
    word = greek[2].lower().replace("lamda", "lambda")
    return word if greek[1] == "SMALL" else word.capitalize()


def _escape(match: re.Match[str]) -> str:
    code = ord(match[0])
    if match[0] in '"\\':
        return "\\" + match[0]
    return f"\\:{code:04x}" if code <= 0xFFFF else f"\\|{code:06x}"


def _rational(decimal: str) -> str:
    whole, _, places = decimal.partition(".")
    if not places:
        return whole
    zeros = len(places)
    scale = 10**zeros if zeros <= _MOST_ZEROS else f"10^{zeros}"
    return f"{(whole + places).lstrip('0')}/{scale}"
