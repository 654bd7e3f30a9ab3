"""Scored cases as CSV or JSON text, a chunk at a time."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from propagen.tasks.score.scorer import LOG_PROBABILITY, Scored, Scorer

_NUMBER = ",%.12g"
_JSON_OPENING = '{"columns": '
_SCORED_HEADER = re.compile(rf',("?P\(.*=.*\)"?|{LOG_PROBABILITY})$')


def csv_text(
    header: Sequence[str], headings: Sequence[str], chunks: Iterable[Scored]
) -> Iterator[str]:
    # The header waits for the first chunk, so that a refused file prints nothing.
    opening = _csv_line([*header, *headings]) + "\n"
    numbers = _NUMBER * len(headings) + "\n"
    for scored in chunks:
        endings = [numbers % tuple(row) for row in scored.numbers.tolist()]
        if scored.problems:
            endings = [ending.replace("nan", "") for ending in endings]
        yield opening + "".join(
            map(str.__add__, _csv_lines(scored.chunk.rows), endings)
        )
        opening = ""
    yield opening


def json_text(
    header: Sequence[str], scorer: Scorer, chunks: Iterable[Scored]
) -> Iterator[str]:
    yield f'{_JSON_OPENING}{json.dumps(header)}, "rows": ['
    separator = "\n"
    for scored in chunks:
        for row in plain_rows(scored, scorer):
            yield separator + json.dumps(row)
            separator = ",\n"
    yield "\n]}\n"


def plain_rows(scored: Scored, scorer: Scorer) -> Iterator[dict[str, Any]]:
    rows, lines = scored.chunk.rows, scored.chunk.lines
    for cells, line, numbers in zip(rows, lines, scored.numbers.tolist()):
        marginals: dict[str, dict[str, float]] = {}
        for (name, state), number in zip(scorer.outcomes, numbers):
            marginals.setdefault(name, {})[state] = number
        scores: dict[str, Any] = {"marginals": marginals}
        if scorer.log_probability:
            scores[LOG_PROBABILITY] = numbers[-1]
        if math.isnan(numbers[0]):
            scores = dict.fromkeys(scores)
        yield {"line": line, "cells": cells, **scores}


def holds_scores(path: Path) -> bool:
    """Whether a file is an earlier output, or empty. A CSV file can carry no marker."""
    with path.open(encoding="utf-8", errors="replace") as file:
        first = file.readline(1 << 24)
    is_json = first.startswith(_JSON_OPENING) and first.endswith('"rows": [\n')
    return not first or is_json or bool(_SCORED_HEADER.search(first[-2_000:]))


def _csv_lines(rows: list[list[str]]) -> list[str]:
    """Joining is several times faster than the csv module, where it gives the same."""
    commas = len(rows[0]) - 1
    lines = list(map(",".join, rows))
    for at, line in enumerate(lines):
        if line.count(",") != commas or '"' in line or "\n" in line or "\r" in line:
            lines[at] = _csv_line(rows[at])
    return lines


def _csv_line(cells: Sequence[str]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(cells)
    return text.getvalue().removesuffix("\r\n")
