"""Calls generated functions for their marginals and the probability of the evidence."""

import json
import math

from entry_points import IMPOSSIBLE, REFUSED, Outcome
from functions.runners import need, run

import propagen

# Each driver gives, for each question, a status and a flat list of numbers: the
# marginals in order, and last the logarithm.
OK, IS_IMPOSSIBLE, IS_REFUSED = range(3)

_JAVASCRIPT = """
import { ask, ask_log_probability, ImpossibleEvidence } from "./ask.mjs";
console.log(JSON.stringify(%s.map(([evidence, values]) => {
    try {
        const rows = Object.values(ask(evidence, values)).flatMap(Object.values);
        return [0, [...rows, ask_log_probability(evidence, values)]];
    } catch (error) {
        return [error instanceof ImpossibleEvidence ? 1 : 2, []];
    }
})));
"""
_C = """
#include <stdio.h>
#include "ask.h"
static ask_marginals answer;
static void show(ask_evidence evidence, ask_parameters values) {
    int status = ask(&evidence, &answer, &values);
    printf("[%%d, [", status);
    for (int at = 0; at < %d && !status; at++)
        printf("%%.17g, ", ((const double *)&answer)[at]);
    printf("%%.17g]]\\n", status ? 0 : answer.log_probability);
}
int main(void) { %s }
"""


def _in_python(source, sample, questions, folder):
    names = {}
    exec(source, names)  # noqa: S102
    for question in questions:
        arguments = question.evidence | question.parameters
        try:
            rows = names["ask"](**arguments).values()
        except names["ImpossibleEvidence"]:
            assert names["ask_log_probability"](**arguments) == -math.inf
            yield IS_IMPOSSIBLE, []
            continue
        numbers = [number for row in rows for number in row.values()]
        yield OK, [*numbers, names["ask_log_probability"](**arguments)]


def _in_javascript(source, sample, questions, folder):
    calls = json.dumps([[one.evidence, one.parameters] for one in questions])
    (folder / "ask.mjs").write_text(source, "utf-8")
    (folder / "main.mjs").write_text(_JAVASCRIPT % calls)
    return json.loads(run(need("node"), folder / "main.mjs"))


def _in_c(source, sample, questions, folder):
    calls = []
    for question in questions:
        codes = [
            str([None, *states].index(question.evidence.get(name)))
            for name, states in sorted(sample.states.items())
        ]
        values = [repr(value) for _, value in sorted(question.parameters.items())]
        evidence, parameters = ", ".join(codes), ", ".join(values)
        calls.append(
            f"show((ask_evidence){{{evidence}}}, (ask_parameters){{{parameters}}});"
        )
    width = sum(map(len, sample.states.values()))
    (folder / "ask.h").write_text(source, "utf-8")
    (folder / "main.c").write_text(_C % (width, "\n".join(calls)))
    run(need("gcc"), "-std=c99", folder / "main.c", "-o", folder / "main", "-lm")
    return map(json.loads, run(folder / "main").splitlines())


LANGUAGES = {"python": _in_python, "javascript": _in_javascript, "c": _in_c}


def outcomes(language, unroll, samples, folder):
    """For each sample, an outcome for each question. Functions take only states."""
    options = {"inline": True} if language == "c" else {}
    for sample in samples:
        source = propagen.generate(
            sample.network,
            language,
            ["probability"],
            function="ask",
            unroll=unroll,
            **options,
        )
        asked = [one for one in sample.questions if one.has_only_states]
        answers = iter(LANGUAGES[language](source, sample, asked, folder))
        yield [
            _outcome(sample, one, *next(answers)) if one in asked else Outcome()
            for one in sample.questions
        ]


def _outcome(sample, question, status, numbers):
    if status == IS_IMPOSSIBLE:
        return IMPOSSIBLE
    if status == IS_REFUSED:
        # JavaScript and C refuse a derived parameter that floats cannot hold.
        is_allowed = question.parameters.get("x") in (7.5, 1e-14)
        return REFUSED if is_allowed else Outcome(error="the call was refused")
    left = iter(numbers)
    rows = {name: dict(zip(own, left)) for name, own in sorted(sample.states.items())}
    return Outcome(rows, log_probability=next(left))
