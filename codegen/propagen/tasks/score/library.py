"""`propagen.score`, which returns the scores of cases as plain data."""

from collections.abc import Iterable, Mapping
from typing import Any

from propagen.cases.reading import open_cases
from propagen.errors import InputError
from propagen.inference.question import chosen_variables
from propagen.inference.values import checked_values
from propagen.network.model import Network
from propagen.notes import note
from propagen.progress import quiet
from propagen.tasks.score.output import plain_rows
from propagen.tasks.score.scorer import Scorer, refuse_bad_rows


def score(
    network: Network,
    cases: Any,
    targets: Iterable[str] = (),
    *,
    parameters: Mapping[str, Any] | None = None,
    log_probability: bool = False,
    encoding: str | None = None,
    keep_going: bool = False,
) -> dict[str, Any]:
    """What `propagen score --format json` prints.

    `cases` is a CSV file's path, a DataFrame or a mapping of columns. With
    `keep_going`, a bad row gets a note and no marginals, and raises no error.
    """
    asked = chosen_variables(network, targets or ())
    if not (asked or log_probability):
        raise InputError("name at least one target, or pass log_probability=True")
    values = checked_values(parameters, network)
    rows: list[dict[str, Any]] = []
    with open_cases(cases, encoding, network) as source:
        scorer = Scorer(network, source, asked, values, log_probability, quiet)
        for scored in scorer:
            if not keep_going:
                refuse_bad_rows(scored, "keep_going=True")
            for problem in scored.problems:
                note(problem)
            rows += plain_rows(scored, scorer)
    return {"columns": source.header, "rows": rows}
