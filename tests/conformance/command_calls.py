"""The commands, as entry points. They read the network from a saved file."""

import contextlib
import json
import tempfile
from collections import Counter
from pathlib import Path

from adapted_networks import made_uniform, with_a_prize, with_a_spare_parameter
from click.testing import CliRunner
from entry_points import (
    DRAWS,
    OF_NETWORKS,
    Outcome,
    after_the_moves,
    before_fitting,
    between,
    each,
    one_state,
)

import propagen
from propagen.cli.main import main


def _text(finding):
    if isinstance(finding, dict):
        return "|".join(f"{state}:{weight!r}" for state, weight in finding.items())
    return finding if isinstance(finding, str) else "|".join(finding)


def _run(line, network, question, *options):
    """The line may name the files saved.bif, uniform.bif and case.csv."""
    findings = {name: _text(one) for name, one in question.evidence.items()}
    words = [*line.split(), *options, "--format=json"]
    words += [f"--set={name}={value!r}" for name, value in question.parameters.items()]
    if "case.csv" not in words:
        words += [f"-e{name}={text}" for name, text in findings.items()]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        propagen.write(network, "saved.bif")
        propagen.write(made_uniform(network), "uniform.bif")
        rows = ",".join(findings), ",".join(findings.values())
        Path("case.csv").write_text("\n".join(rows))
        done = CliRunner().invoke(main, words, catch_exceptions=False)
    if done.exit_code:
        raise ValueError(done.output)
    return json.loads(done.stdout)


def _asked(question):
    return f"{question.variable}={question.state}"


@each(OF_NETWORKS)
def query_command(network, question):
    return Outcome(_run("query saved.bif", network, question))


@each(OF_NETWORKS)
def sensitivity_command(network, question):
    found = _run("sensitivity saved.bif", network, question, _asked(question))
    return one_state(question, found["probability"], gradient=found["gradient"])


@each(OF_NETWORKS)
def bounds_command(network, question):
    wider = with_a_spare_parameter(network)
    found = _run("bounds saved.bif", wider, question, _asked(question))
    return between(question, found["low"], found["high"])


@each(OF_NETWORKS)
def uncertainty_command(network, question):
    line = "uncertainty saved.bif --distribution=spare=uniform(0.1,0.2) --samples=256"
    found = _run(line, with_a_spare_parameter(network), question, _asked(question))
    return one_state(question, found["mean"])


@each(OF_NETWORKS)
def tune_command(network, question):
    wider = with_a_spare_parameter(network)
    found = _run("tune saved.bif --at-least=0", wider, question, _asked(question))
    return one_state(question, found["probability"])


@each(OF_NETWORKS)
def diagnose_command(network, question):
    found = _run("diagnose saved.bif -t", network, question, question.variable)
    return Outcome({question.variable: found["posterior"]})


@each(OF_NETWORKS)
def score_command(network, question):
    line = "score saved.bif case.csv --log-probability -t"
    (row,) = _run(line, network, question, question.variable)["rows"]
    return Outcome(row["marginals"], row["log_probability"])


@each(OF_NETWORKS)
def fit_command(network, question):
    line = "fit saved.bif case.csv --iterations=0 --restarts=0"
    try:
        found = _run(line, with_a_spare_parameter(network), question)
    except ValueError as error:
        if "impossible" not in str(error):
            raise
        return before_fitting(question, None)
    return before_fitting(question, found["log_likelihood_before"])


@each(OF_NETWORKS)
def sample_command(network, question):
    drawn = _run(f"sample saved.bif -n{DRAWS}", network, question)
    return Outcome(counts={name: Counter(column) for name, column in drawn.items()})


@each(OF_NETWORKS)
def decide_command(network, question):
    found = _run("decide saved.bif", with_a_prize(network, question), question)
    return one_state(question, found["expected_utility"])


@each(OF_NETWORKS)
def diff_command(network, question):
    found = _run("diff uniform.bif saved.bif --top=99", network, question)
    return after_the_moves(found)
