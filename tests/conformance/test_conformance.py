"""One question has one answer, whichever entry point is asked."""

import copy
import os
import re
from decimal import Context, Decimal

import command_calls  # noqa: F401
import entry_points
import function_calls
import library_calls  # noqa: F401
import module_calls  # noqa: F401
import pytest
import thresholds
from mixed_networks import Question, sample

import propagen

# CONFORMANCE_SEEDS=50 tries more networks, through every entry point.
MORE = range(int(os.environ.get("CONFORMANCE_SEEDS", "0")))
SEEDS, FEW_SEEDS = MORE or (0, 1, 2, 6, 7), MORE or (1, 6)
ACCURACY, FLOOR = Decimal("1e-9"), Decimal("1e-150")
EXTRAS = ["analysis", "diagnosis", "sessions"]


def disagreements(one, question, outcome):
    if outcome.is_refused or outcome == entry_points.Outcome():
        return
    if outcome.error:
        yield outcome.error
        return
    truth = one.truth(question)
    if outcome.is_impossible or truth.marginals is None:
        if outcome.is_impossible != (truth.marginals is None):
            yield f"P(evidence) is {truth.probability:.3e}, but got {outcome}"
        return
    for name, row in (outcome.marginals or {}).items():
        for state, found in row.items():
            expected = truth.marginals[name][state]
            allowed = ACCURACY * max(expected, FLOOR) if expected else 0
            if not is_within(found, expected, allowed):
                yield f"P({name}={state}) is {expected:.12e}, not {found!r}"
    for name, counts in (outcome.counts or {}).items():
        for state, chance in truth.marginals[name].items():
            expected = chance * entry_points.DRAWS
            spread = (expected * (1 - chance)).max(0).sqrt()
            if abs(counts[state] - expected) > 5 * spread + min(spread * 100, 2):
                yield f"{name}={state} was drawn {counts[state]} times, not {expected:.3g}"
    if outcome.log_probability is not None:
        expected = truth.probability.ln(Context(30))
        if not is_within(outcome.log_probability, expected, ACCURACY):
            yield f"log P(evidence) is {expected:.12e}, not {outcome.log_probability}"
    for name, found in (outcome.gradient or {}).items():
        expected, terms = one.slope(question, name)
        allowed = ACCURACY * max(abs(expected), terms / 100, FLOOR)
        if not is_within(found, expected, allowed):
            yield f"the derivative in {name} is {expected:.12e}, not {found!r}"


def is_within(found, expected, allowed):
    found = Decimal(float(found))
    return found.is_finite() and abs(found - expected) <= allowed


def assert_right(outcomes_by_seed, entry_point=""):
    failures = [
        f"{entry_point} seed {seed}, {question}: {problem}"
        for seed, outcomes in outcomes_by_seed
        for question, outcome in zip(sample(seed).questions, outcomes, strict=True)
        for problem in disagreements(sample(seed), question, outcome)
    ]
    if failures:
        pytest.fail(f"{len(failures)} disagreements:\n" + "\n".join(failures[:3]))


def test_the_questions_reach_every_hard_case():
    truths = [sample(s).truth(q) for s in SEEDS for q in sample(s).questions]
    sizes = [truth.probability for truth in truths]
    assert sum(size == 0 for size in sizes) >= 3
    assert sum(0 < size < FLOOR for size in sizes) >= 3
    assert sum(size > Decimal("1e-3") for size in sizes) >= 10


def assert_right_for_networks(name, seeds):
    ask = entry_points.OF_NETWORKS[name]
    assert_right((s, ask(sample(s).network, sample(s).questions)) for s in seeds)


@pytest.mark.parametrize("name", entry_points.OF_NETWORKS)
def test_the_library_and_the_commands(name):
    assert_right_for_networks(name, SEEDS if name == "query" else FEW_SEEDS)


@pytest.mark.parametrize("name", ["query", "sensitivity", "sample"])
def test_the_library_as_for_large_networks(name, monkeypatch):
    for setting in thresholds.OF_THE_LIBRARY:
        monkeypatch.setattr(*setting)
    assert_right_for_networks(name, FEW_SEEDS)


@pytest.mark.parametrize("name", thresholds.OF_MODULES)
def test_modules(name, monkeypatch):
    kind = thresholds.OF_MODULES[name]
    batches = entry_points.OF_BATCHES if kind.backend == "numpy" else {}
    for setting in kind.at_generation:
        monkeypatch.setattr(*setting)
    for seed in SEEDS if name in ("python", "numpy") else FEW_SEEDS:
        module = propagen.load(sample(seed).network, kind.backend, EXTRAS)
        for setting in kind.in_the_module.items():
            monkeypatch.setattr(module, *setting)
        for entry_point, ask in (entry_points.OF_MODULES | batches).items():
            assert_right([(seed, ask(module, sample(seed).questions))], entry_point)


@pytest.mark.parametrize("unroll", [True, False], ids=["unrolled", "in loops"])
@pytest.mark.parametrize("language", function_calls.LANGUAGES)
def test_functions(language, unroll, tmp_path):
    seeds = SEEDS if language == "python" else FEW_SEEDS
    samples = [sample(seed) for seed in seeds]
    outcomes = function_calls.outcomes(language, unroll, samples, tmp_path)
    assert_right(zip(seeds, outcomes))


def test_a_negative_entry_is_refused_everywhere_however_small(tmp_path):
    one = copy.copy(sample(1))
    values = one.defaults | {"a": -1e-18}
    one.questions = [Question({"Act": "go", "Level": "lo"}, values, "Or", "t")]
    module = propagen.load(one.network, "numpy", EXTRAS)
    tables = (entry_points.OF_NETWORKS, one.network), (entry_points.OF_MODULES, module)
    for table, subject in tables:
        for name, ask in table.items():
            (outcome,) = ask(subject, one.questions)
            assert re.search("negative|is a probability", outcome.error or ""), name
    for ask in entry_points.OF_BATCHES.values():
        with pytest.raises(ValueError, match="negative"):
            ask(module, one.questions)
    with pytest.raises(ValueError, match="an entry of 'Level' -1e-18"):
        next(function_calls.outcomes("python", False, [one], tmp_path))
    for language in "javascript", "c":
        ((outcome,),) = function_calls.outcomes(language, False, [one], tmp_path)
        assert outcome.error == "the call was refused", language
