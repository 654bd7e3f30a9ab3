"""Prints the differences between two networks, as text or as Markdown."""

import re
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from propagen.cli.printing import print_line, print_table
from propagen.expressions.entries import readable_text, with_exponents
from propagen.expressions.text import expression_text
from propagen.network.parts import Parameter
from propagen.tasks.diff.comparison import Movement
from propagen.tasks.diff.model_diff import (
    Change,
    ModelDiff,
    RowChange,
    UtilityChange,
    Value,
)
from propagen.tasks.diff.movement import Move
from propagen.text.findings import findings_text, probability_text
from propagen.text.names import printable
from propagen.text.numbers import counted, distinct_texts

# A comment on a pull request has a limited length.
MAX_MARKDOWN_ROWS = 100
_LONGEST_NUMBER = 12
_NUMBER = re.compile(r"-?[0-9]{1,300}(\.[0-9]+|/[0-9]+)?(e-[0-9]+)?")


class ReportTable(NamedTuple):
    header: Sequence[str]
    rows: list[list[str]]


def print_report(diff: ModelDiff, movement: Movement, top: int, markdown: bool) -> None:
    if not diff:
        print_line("The networks are the same.")
        return
    for section in [*_changes(diff), *_moves(movement, top)]:
        if section.rows:
            (_print_markdown_table if markdown else print_table)(*section)
            print_line()
    if not diff.may_move_answers:
        print_line(_harmless_text(diff))
    elif markdown:
        print_line(" ".join(_summary(movement, top, _code)))
    else:
        for sentence in _summary(movement, top, str):
            print_line(sentence)


def _harmless_text(diff: ModelDiff) -> str:
    if diff.utilities or diff.knows:
        return "No probability changed, but the best policy may have."
    kinds = {"names": diff.renamed, "titles": diff.titles}
    return f"Only {' and '.join(kind for kind in kinds if kinds[kind])} changed."


def _changes(diff: ModelDiff) -> list[ReportTable]:
    renamed = [
        [f"state of {r.variable}" if r.variable else r.kind, r.old, r.new]
        for r in diff.renamed
    ]
    arcs = [[*arc, "added"] for arc in diff.arcs_added]
    arcs += [[*arc, "removed"] for arc in diff.arcs_removed]
    bounds = _rows(diff.bounds, _bounds_text)
    titles = [
        [f"{t.name}={t.state}" if t.state else t.name, t.old or "-", t.new or "-"]
        for t in diff.titles
    ]
    return [
        ReportTable(["Renamed", "Old", "New"], renamed),
        ReportTable(
            ["Variable", "Old states", "New states"], _rows(diff.variables, ", ".join)
        ),
        ReportTable(["Arc from", "To", "Change"], arcs),
        ReportTable(
            ["Parameter", "Old", "New"], list(map(_parameter_row, diff.parameters))
        ),
        ReportTable(["Variable", "Old kind", "New kind"], _rows(diff.kinds, str)),
        ReportTable(["Variable", "Old bounds", "New bounds"], bounds),
        ReportTable(["Row", "Old", "New"], list(map(_table_row, diff.rows))),
        ReportTable(["Gate", "Cause", "Old", "New"], list(map(_gate_row, diff.causes))),
        ReportTable(["Decision", "Knew", "Knows"], _rows(diff.knows, ", ".join)),
        ReportTable(["Utility", "Old", "New"], list(map(_utility_row, diff.utilities))),
        ReportTable(["Title of", "Old", "New"], titles),
    ]


def _moves(movement: Movement, top: int) -> list[ReportTable]:
    columns = ["Old", "New", "Change", "Factor"]
    further = "In a case" if movement.source == "cases" else "With one finding"
    impossible = [
        [findings_text(one.evidence), f"the {one.network} network"]
        for one in movement.impossible[:top]
    ]
    return [
        ReportTable(
            ["Marginal", *columns], list(map(_move_row, movement.marginals[:top]))
        ),
        ReportTable([further, *columns], list(map(_move_row, movement.conditional))),
        ReportTable(["Findings", "Impossible only in"], impossible),
    ]


def _move_row(move: Move) -> list[str]:
    factor = "-" if move.ratio is None else f"{move.ratio:.3g}"
    if move.ratio is not None and factor == "1":
        factor = distinct_texts([move.ratio, 1])[0]
    return [
        probability_text({move.variable: move.state}, move.evidence),
        *distinct_texts([move.old, move.new]),
        f"{move.change:+.3g}",
        factor,
    ]


def _summary(movement: Movement, top: int, quoted: Callable[[str], str]) -> list[str]:
    """What was compared, and how much of it moved."""
    variables = counted(len(movement.targets), "variable")
    if movement.obstacle:
        sentences = [f"The marginals were not compared: {quoted(movement.obstacle)}."]
    else:
        given = "given the evidence" if movement.evidence else "without findings"
        moved = len(movement.marginals)
        sentences = [f"Compared {variables} {given}: {_tally(moved, top)}."]
    if movement.tried:
        tried = counted(movement.tried, "different case")
        if movement.source != "cases":
            tried = counted(movement.tried, "single finding")
            tried += " on the changed variables and their children"
        tally = _tally(movement.conditional_count, top)
        sentences.append(f"Compared {variables} under {tried}: {tally}.")
    if movement.impossible:
        count = len(movement.impossible)
        sentences.append(f"Of those, {count:,} cannot happen in one of the networks.")
    if movement.untried and not movement.obstacle:
        sentences.append(f"Not tried: {counted(movement.untried, 'single finding')}.")
    if not (movement.obstacle or movement.marginals or movement.conditional_count):
        sentences.append("Under other findings, an answer may still move.")
    return sentences


def _tally(moved: int, top: int) -> str:
    shown = f" ({top} shown)" if moved > top else ""
    return f"{counted(moved, 'answer')} moved{shown}"


def _rows(
    changes: Iterable[Change[Value]], text: Callable[[Value], str]
) -> list[list[str]]:
    return [
        [change.name, *(text(v) if v else "-" for v in (change.old, change.new))]
        for change in changes
    ]


def _bounds_text(intervals: dict[str, str]) -> str:
    return ", ".join(f"{state}: {text}" for state, text in intervals.items())


def _parameter_row(change: Change[Parameter]) -> list[str]:
    sides = change.old, change.new
    values = (
        None if not p or p.value is None else readable_text(p.value) for p in sides
    )
    return [change.name, *map(_parameter_text, sides, _shortened(*values))]


def _parameter_text(parameter: Parameter | None, value: str) -> str:
    if parameter is None:
        return "-"
    if parameter.formula:
        return with_exponents(expression_text(parameter.formula))
    interval = f"in {readable_text(parameter.low)}:{readable_text(parameter.high)}"
    return interval if parameter.value is None else f"{value} {interval}"


def _table_row(row: RowChange) -> list[str]:
    given = f" | {findings_text(row.given)}" if row.given else ""
    return [f"P({row.variable}{given})", *map(_listed, _entry_texts(row))]


def _gate_row(row: RowChange) -> list[str]:
    # The last state is no effect, and takes the rest.
    strengths = (_listed(side[:-1]) for side in _entry_texts(row))
    return [row.variable, findings_text(row.given) or "leak", *strengths]


def _utility_row(change: UtilityChange) -> list[str]:
    given = f"({findings_text(change.given)})" if change.given else ""
    return [change.utility + given, *_shortened(change.old, change.new)]


def _entry_texts(row: RowChange) -> list[list[str]]:
    """For the old row and the new one."""
    old, new = row.old or {}, row.new or {}
    texts = {state: _shortened(old.get(state), new.get(state)) for state in old | new}
    return [
        [f"{state}: {texts[state][at]}" for state in side]
        for at, side in enumerate((old, new))
    ]


def _shortened(*entries: str | None) -> list[str]:
    """A long number, such as an estimate, keeps the digits that tell it from the other."""
    numbers = [text for text in entries if text and _NUMBER.fullmatch(text)]
    rounded = dict(zip(numbers, distinct_texts(map(Fraction, numbers))))
    texts = [with_exponents(text or "-") for text in entries]
    if len(set(rounded.values())) < len(rounded):
        return texts
    return [
        rounded[entry] if entry in rounded and len(text) > _LONGEST_NUMBER else text
        for entry, text in zip(entries, texts)
    ]


def _listed(texts: list[str]) -> str:
    return ", ".join(texts) or "-"


def _print_markdown_table(header: Sequence[str], rows: list[list[str]]) -> None:
    lines = [header, ["---"] * len(header)]
    lines += [list(map(_code, row)) for row in rows[:MAX_MARKDOWN_ROWS]]
    if len(rows) > MAX_MARKDOWN_ROWS:
        more = f"and {len(rows) - MAX_MARKDOWN_ROWS:,} more"
        lines.append([more, *[""] * (len(header) - 1)])
    for cells in lines:
        print_line(f"| {' | '.join(cells)} |")


def _code(text: str) -> str:
    """A code span, in which no markup, link or mention acts."""
    text = printable(text).replace("|", "\\|")
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text or text.endswith("\\") else ""
    return f"{fence}{padding}{text}{padding}{fence}"
