"""`propagen.score`, which returns a file's scores as plain data."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from propagen.errors import InputError
from propagen.inference.question import chosen_variables
from propagen.inference.values import checked_values
from propagen.network.model import Network
from propagen.notes import note
from propagen.progress import quiet
from propagen.tasks.score.case_file import open_cases
from propagen.tasks.score.output import plain_rows
from propagen.tasks.score.scorer import Scorer, refuse_bad_rows


def score(
    network: Network,
    cases: str | os.PathLike[str],
    targets: Iterable[str],
    *,
    parameters: Mapping[str, Any] | None = None,
    encoding: str | None = None,
    keep_going: bool = False,
) -> dict[str, Any]:
    """What `propagen score --format json` prints for the CSV file `cases`.

    With `keep_going`, a bad row gets a note and no marginals, and raises no error.
    """
    asked = chosen_variables(network, targets or ())
    if not asked:
        raise InputError("name at least one target")
    values = checked_values(parameters, network)
    rows: list[dict[str, Any]] = []
    with open_cases(Path(cases), encoding, network) as file:
        scorer = Scorer(network, file, asked, values, quiet)
        for scored in scorer:
            if not keep_going:
                refuse_bad_rows(scored, "keep_going=True")
            for problem in scored.problems:
                note(problem)
            rows += plain_rows(scored, scorer.outcomes)
    return {"columns": file.header, "rows": rows}
