"""Runs generated functions in each language, many in one process.

A runner takes jobs, and gives for each the outcome of each of its calls: the marginals,
or IMPOSSIBLE, or BAD for any other refusal.
"""

import json
import shutil
import subprocess
from typing import NamedTuple

import pytest

import propagen
from propagen.backends.functions.names import respelt
from propagen.backends.functions.reserved import PYTHON_WORDS

IMPOSSIBLE, BAD = "impossible", "bad"
WARNINGS = ["-Wall", "-Wextra", "-pedantic", "-Werror"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


class Job(NamedTuple):
    network: propagen.Network
    # Pairs of evidence and parameter values.
    calls: list
    targets: list | None = None
    observables: list | None = None

    def source(self, backend, name="ask", **options):
        question = {"targets": self.targets, "observables": self.observables}
        return propagen.generate(
            self.network, backend, function=name, **question, **options
        )

    def names(self, chosen):
        return sorted(self.network.variables if chosen is None else chosen)

    @property
    def defaults(self):
        parameters = self.network.parameters.items()
        return {name: p.value for name, p in parameters if p.formula is None}


def need(program):
    return shutil.which(program) or pytest.skip(f"needs {program}")


def run(*command, **options):
    done = subprocess.run(
        command, capture_output=True, text=True, check=False, **options
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def python_function(source, name="ask"):
    names = {}
    exec(source, names)  # noqa: S102
    return names[name]


def in_python(jobs, folder):
    def outcome(ask, arguments):
        try:
            return ask(**arguments)
        except ValueError as error:
            return IMPOSSIBLE if type(error).__name__ == "ImpossibleEvidence" else BAD

    results = []
    for job in jobs:
        ask = python_function(job.source("python"))
        names = [*job.names(job.observables), *job.defaults]
        spelt = respelt(names, PYTHON_WORDS, any_script=True)
        results.append(
            [
                outcome(ask, {spelt[name]: value for name, value in (e | v).items()})
                for e, v in job.calls
            ]
        )
    return results


_JAVASCRIPT = """
import { readFileSync } from "node:fs";
const results = [];
for (const [number, calls] of JSON.parse(readFileSync(0, "utf8")).entries()) {
    const { ask, ImpossibleEvidence } = await import(`./ask${number}.mjs`);
    results.push(calls.map(([evidence, values]) => {
        try {
            return ask(evidence, values);
        } catch (error) {
            if (error instanceof ImpossibleEvidence) return "impossible";
            if (error.constructor !== Error) throw error;
            return "bad";
        }
    }));
}
console.log(JSON.stringify(results));
"""


def in_javascript(jobs, folder):
    node = need("node")
    for number, job in enumerate(jobs):
        (folder / f"ask{number}.mjs").write_text(job.source("javascript"), "utf-8")
    (folder / "main.mjs").write_text(_JAVASCRIPT)
    calls = json.dumps([job.calls for job in jobs], default=float)
    return json.loads(run(node, folder / "main.mjs", input=calls))


# The work space starts as NaNs, so that reading what a call has not written shows.
_C = """
#include <stdio.h>
#include <string.h>
static void show(int status, const void *answer, int width) {
    printf("%d", status);
    for (int at = 0; at < width && !status; at++)
        printf(" %.17g", ((const double *)answer)[at]);
    printf("\\n");
}
"""


def in_c(jobs, folder):
    gcc, lines, statements = need("gcc"), [_C], []
    for number, job in enumerate(jobs):
        name = f"ask{number}"
        (folder / f"{name}.h").write_text(job.source("c", name, inline=True), "utf-8")
        lines += [f'#include "{name}.h"', f"static {name}_marginals answer{number};"]
        statements += [_c_call(job, number, *call) for call in job.calls]
    main = folder / "main.c"
    main.write_text("\n".join([*lines, "int main(void) {", *statements, "}", ""]))
    run(gcc, "-std=c99", *WARNINGS, *SANITIZERS, main, "-o", folder / "main", "-lm")
    run(gcc, "-x", "c++", "-std=c++11", *WARNINGS, "-fsyntax-only", main)
    printed = iter(
        run(folder / "main", env={"ASAN_OPTIONS": "detect_leaks=0"}).split("\n")
    )
    return [[_c_outcome(job, next(printed)) for _ in job.calls] for job in jobs]


def _c_call(job, number, evidence, values):
    variables, name, answer = job.network.variables, f"ask{number}", f"&answer{number}"
    codes = [
        (None, *variables[one].states, evidence.get(one)).index(evidence.get(one))
        for one in job.names(job.observables)
    ]
    text = f"{name}_evidence e = {{{', '.join(map(str, codes or [0]))}}}; "
    arguments = f"&e, {answer}"
    if values:
        numbers = (repr(float(v)) for v in (job.defaults | values).values())
        text += (
            f"{name}_parameters p = {{{', '.join(numbers).replace('nan', 'NAN')}}}; "
        )
    if job.defaults:
        arguments += ", &p" if values else ", NULL"
    width = sum(len(variables[one].states) for one in job.names(job.targets))
    text += f"memset({answer}, 255, sizeof answer{number}); "
    return f"{{ {text}show({name}({arguments}), {answer}, {width}); }}"


def _c_outcome(job, line):
    status, *numbers = line.split()
    if status != "0":
        return {"1": IMPOSSIBLE, "2": BAD}[status]
    floats = map(float, numbers)
    return {
        name: dict(zip(job.network.variables[name].states, floats))
        for name in job.names(job.targets)
    }


RUNNERS = {"python": in_python, "javascript": in_javascript, "c": in_c}


def assert_close(outcome, expected):
    """Relative to each probability, however small, and zeros are exact."""
    if isinstance(expected, str) or isinstance(outcome, str):
        assert outcome == expected
        return
    assert outcome.keys() == expected.keys()
    for name, row in expected.items():
        floats = {state: float(value) for state, value in row.items()}
        assert outcome[name] == pytest.approx(floats, rel=1e-9, abs=0), name
