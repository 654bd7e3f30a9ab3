"""Respells the names that a format cannot hold."""

import dataclasses
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypedDict

from propagen.identifiers import UniqueNames
from propagen.network.gates import Cause, GateVariable
from propagen.network.parts import Labels, UtilityTable, Variable

Spelling = Callable[[str], str]

# Without words for these, `<5` and `>5` could be told apart only by a suffix.
_SIGNS = {"<=": "le", ">=": "ge", "<": "lt", ">": "gt", "+": "plus", "-": "minus"}
_SIGN = re.compile(r"[<>]=?|\+|(?<!\w)-")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def one_line(name: str) -> str:
    return _UNPRINTABLE.sub(" ", name).strip() or "x"


class Respelt(TypedDict):
    variable: str
    # None where the variable's own name changed.
    state: str | None
    written: str


class Spellings(NamedTuple):
    """Each returns a name that the format can hold, and leaves such a name as it is."""

    variable: Spelling
    state: Spelling
    network: Spelling = one_line
    # Whether two variables must differ in more than their case.
    ignore_case: bool = False


class Respelling(NamedTuple):
    variables: list[Variable]
    utilities: list[UtilityTable]
    changes: list[Respelt]


def word(name: str, letters: str) -> str:
    """Of these letters, digits and underscores, starting with a letter."""
    if re.fullmatch(f"[{letters}][{letters}0-9_]*", name):
        return name
    spelt = _SIGN.sub(lambda sign: f" {_SIGNS[sign[0]]} ", name)
    joined = "_".join(re.findall(f"[{letters}0-9]+", spelt))
    return joined if re.match(f"[{letters}]", joined) else f"x{joined}"


def ascii_word(name: str) -> str:
    """As an identifier in C."""
    letters = unicodedata.normalize("NFKD", name)
    unaccented = "".join(c for c in letters if not unicodedata.combining(c))
    return word(unaccented, "A-Za-z_")


def respelt(
    variables: Sequence[Variable],
    utilities: Sequence[UtilityTable],
    spellings: Spellings,
) -> Respelling:
    given = [v.name for v in variables] + [u.name for u in utilities]
    names = _distinct(given, spellings.variable, spellings.ignore_case)
    states = {v.name: _distinct(v.states, spellings.state) for v in variables}
    changes = []
    for name, written in names.items():
        if written != name:
            changes.append(Respelt(variable=name, state=None, written=written))
        changes += [
            Respelt(variable=name, state=old, written=new)
            for old, new in states.get(name, {}).items()
            if old != new
        ]

    def new_names(old: Labels) -> Labels:
        return tuple(names[name] for name in old)

    def new_states(parents: Labels) -> tuple[Labels, ...]:
        return tuple(tuple(states[parent].values()) for parent in parents)

    def renamed(variable: Variable) -> Variable:
        def row_labels(labels: Labels) -> Labels:
            return tuple(states[p][s] for p, s in zip(variable.parents, labels))

        if isinstance(variable, GateVariable):
            causes = (Cause(names[p], states[p][s]) for p, s in variable.causes)
            variable = dataclasses.replace(variable, causes=tuple(causes))
        return dataclasses.replace(
            variable,
            name=names[variable.name],
            states=tuple(states[variable.name].values()),
            parents=new_names(variable.parents),
            parent_states=new_states(variable.parents),
            undefined=frozenset(map(row_labels, variable.undefined)),
            knows=new_names(variable.knows),
        )

    def renamed_utility(utility: UtilityTable) -> UtilityTable:
        return dataclasses.replace(
            utility,
            name=names[utility.name],
            parents=new_names(utility.parents),
            parent_states=new_states(utility.parents),
        )

    return Respelling(
        list(map(renamed, variables)), list(map(renamed_utility, utilities)), changes
    )


def _distinct(
    given: Iterable[str], spelling: Spelling, ignore_case: bool = False
) -> dict[str, str]:
    """Names that need no change keep their spelling, and the others avoid them."""
    wishes = {name: spelling(name) for name in given}
    unique = UniqueNames()
    written = {}
    for name in sorted(wishes, key=lambda name: name != wishes[name]):
        wish = wishes[name]
        key = wish.lower() if ignore_case else wish
        suffix = unique.claim(key).removeprefix(key)
        written[name] = wish + suffix
    return {name: written[name] for name in wishes}
