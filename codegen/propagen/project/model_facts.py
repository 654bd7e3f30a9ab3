"""The model that a generated file holds, however a version of propagen has spelt it.

The file is only read, and never run.
"""

import ast
import math
import operator
import re
import zlib
from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any

from propagen import limits
from propagen.backends.sections import parts_of

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
}
_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "exp": math.exp,
    "expm1": math.expm1,
    "log": math.log,
    "log1p": math.log1p,
}
# What a file that is not as propagen wrote it may cause.
_UNREADABLE = (
    ArithmeticError,
    AttributeError,
    LookupError,
    RecursionError,
    SyntaxError,
    TypeError,
    ValueError,
)
# A module's lists that are the same in every version that has them.
_PLAIN_LISTS = ("TARGETS", "OBSERVABLES", "DECISIONS", "_GIVEN", "_INTERVALS")

_NUMBERS = re.compile(r"(?:\s*\d[\d.]*(?:[eE][-+]?\d+)?\s*(?:,|$))+")
_ROW = re.compile(
    r"(?:.* = |.* => |return )?[\[({]{2}(?P<only>.*)[\])}]{2};?"
    r"|(?P<given>\{.*\}) -> \{?(?P<package>.*?)\}?,?"
    r"|[\[({](?P<row>.*)[\])}],(?:  (?:#|//) (?P<labels>.*))?"
)
_WRITTEN_AS = re.compile(r"(  (#|//) |; )written as [^;\"]*$")
# In a function or a package, these repeat what other lines say, or are support code.
_REPEATS = re.compile(
    r"""
    ^(?:_CODES|STATES|const\ STATES|export\ const\ STATES)\b.*?^[\]}]\)?;?$
    | ^(?:export\ const\ )?OBSERVABLES\b.*?\);?$
    | ^(?://[^\n]*\n)?enum\ \{.*?\};$
    | ^(?://[^\n]*\n)?static\ inline\ double\ .*?^\}$
    | ^typedef\ struct\ \{[^}]*\}\ \w+_marginals;$
    | ^//\ The\ probabilities\ of\ each\ target[^\n]*
    | ^(?:def|static\ inline\ void)\ \w*make_[^\n]* | ^const\ make_[^\n]*\[$
    | ^\ *(?:return\ \[|[\]}];?|Begin\[[^\n]*)$
    | ^\(\*.*?\*\)$
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
# A function in Python has its defaults in its signature.
_DEFAULT = re.compile(r"\b\w+: Any = (?:None|[-+.\de]+)(?=,)")


def has_same_model(old: str, new: str) -> bool:
    """False if the texts differ, and their facts cannot be read."""
    before, after = parts_of(old)["model"], parts_of(new)["model"]
    is_module = re.search("^_TABLES: dict", after, re.MULTILINE)
    if not is_module and set(_DEFAULT.findall(old)) != set(_DEFAULT.findall(new)):
        return False
    facts = _module_facts if is_module else _line_facts
    try:
        return before == after or facts(before) == facts(after)
    except _UNREADABLE:
        return False


def _module_facts(text: str) -> dict[str, object]:
    values: dict[str, Any] = {}
    for statement in ast.parse(text).body:
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
                ast.Name(name), _, value
            ):
                values[name] = value

    def literal(name: str) -> Any:
        return ast.literal_eval(values[name]) if name in values else {}

    facts: dict[str, object] = {
        name: ast.unparse(values[name]) for name in _PLAIN_LISTS if name in values
    }
    facts["states"] = dict(_states(values))
    facts["tables"] = {
        name: (tuple(parents), list(map(_values, _rows(rows))))
        for name, (parents, rows) in literal("_TABLES").items()
    }
    facts["gates"] = {
        name: (rule, {cause: _values(row) for cause, row in rows.items()})
        for name, (rule, rows) in literal("_GATES").items()
    }
    facts["parameters"] = {
        name: [None if number is None else _values(str(number)) for number in numbers]
        for name, numbers in literal("_PARAMETERS").items()
    }
    formulas = literal("_SPELLINGS")
    if derived := values.get("_DERIVED"):
        for name, parts in zip(derived.keys, derived.values):
            formulas[name.value] = ast.unparse(parts.elts[1].body)
    facts["derived"] = {n: _values(formulas[n]) for n in formulas if n.isidentifier()}
    return facts


def _states(values: dict[str, Any]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """They are listed in `VARIABLES`, or else in the type of evidence."""
    if isinstance(values["VARIABLES"], ast.Dict):
        yield from ast.literal_eval(values["VARIABLES"]).items()
        return
    kinds = values["Evidence"].args[1]
    for name, kind in zip(kinds.keys, kinds.values):
        labels = (one for one in ast.walk(kind) if isinstance(one, ast.Constant))
        yield name.value, tuple(str(label.value) for label in labels)


def _rows(rows: str | dict[object, tuple[object, ...]]) -> Iterator[str]:
    """The first version kept them as tuples, and the others as lines of text."""
    if isinstance(rows, dict):
        return (", ".join(map(str, row)) for row in rows.values())
    return (line.rpartition(":")[2] for line in rows.strip().split("\n"))


def _line_facts(text: str) -> list[object]:
    """Of a function, or of a Mathematica package."""
    model = _REPEATS.sub("", text)
    derived = re.findall(
        r"^  (\S+) -> ", model.partition("$definitions")[2], re.MULTILINE
    )
    facts: list[object] = []
    for line in filter(None, map(str.strip, model.split("\n"))):
        row = _ROW.fullmatch(_WRITTEN_AS.sub("", line))
        if row and '"' not in (entries := row["only"] or row["package"] or row["row"]):
            facts.append((row["given"] or row["labels"], _values(entries)))
        # A derived parameter's value and range follow from its definition.
        elif not any(f'" -> {{{name}, ' in line for name in derived):
            facts.append(line)
    return facts


def _values(entries: str) -> list[Decimal | Fraction]:
    """Equal expressions have equal values at an arbitrary point, and others do not."""
    if _NUMBERS.fullmatch(entries):
        return list(map(Decimal, entries.split(",")))
    source = f"{entries.strip()},".replace("^", "**").replace("$", "_")
    # Python would round a long decimal, and has its own reserved words.
    source = re.sub(r"(?<![\w.'])\d[\d.]*(?:[eE][-+]?\d+)?", r"'\g<0>'", source)
    source = re.sub(r"(?<![\w'.])[^\W\d]\w*(?![\w(.])", r"\g<0>_", source)
    row = ast.parse(source, mode="eval").body
    assert isinstance(row, ast.Tuple)
    return list(map(_value, row.elts))


def _value(node: ast.expr) -> Fraction:
    match node:
        case ast.Constant(str(digits)) if not re.search(r"[eE][-+]?\d{5}", digits):
            return Fraction(digits)
        case ast.Name(name):
            return Fraction(1 + zlib.crc32(name.encode()), 2**34)
        case ast.UnaryOp(sign, operand):
            return Fraction(_OPERATORS[type(sign)](_value(operand)))
        case ast.BinOp(left, ast.Pow(), right):
            return _called("power", _value(left), _value(right))
        case ast.BinOp(left, sign, right):
            return Fraction(_OPERATORS[type(sign)](_value(left), _value(right)))
        case ast.Call(function, arguments):
            return _called(ast.unparse(function), *map(_value, arguments))
    raise ValueError("not an expression")


def _called(name: str, x: Fraction, y: Fraction = Fraction(0)) -> Fraction:
    """`name` may be in any language's spelling, and have a prefix."""
    name = name.lower().replace("_", "").removesuffix("whole")
    if name.endswith(("number", "orzero")):
        return x
    if name.endswith("anyof"):
        return 1 - _called("power", 1 - x, y)
    if name.endswith(("power", "pow")):
        is_whole = y.denominator == 1 and abs(y) <= limits.MAX_EXPRESSION_DEGREE
        return Fraction(x ** y if is_whole else math.pow(x, y))
    return Fraction(_FUNCTIONS[name.removeprefix("m.")](float(x)))
