"""One question has one answer, whichever entry point is asked."""

import functools
from decimal import Decimal

import entry_points
import pytest
from mixed_networks import sample

import propagen

SEEDS = range(8)
ACCURACY, FLOOR = Decimal("1e-9"), Decimal("1e-150")
EXTRAS = ["analysis", "sessions"]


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
        expected = truth.probability.ln()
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


def assert_right(outcomes_by_seed):
    failures = [
        f"seed {seed}, {question}: {problem}"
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


@pytest.mark.parametrize("name", entry_points.OF_NETWORKS)
def test_the_library_and_the_commands(name):
    ask = entry_points.OF_NETWORKS[name]
    assert_right((s, ask(sample(s).network, sample(s).questions)) for s in SEEDS)


@functools.cache
def module_of(seed, backend):
    return propagen.load(sample(seed).network, backend, EXTRAS)


@pytest.mark.parametrize("name", entry_points.OF_MODULES)
def test_modules(name, backend):
    ask = entry_points.OF_MODULES[name]
    assert_right((s, ask(module_of(s, backend), sample(s).questions)) for s in SEEDS)


@pytest.mark.parametrize("language", ["python", "javascript", "c"])
def test_functions(language, tmp_path):
    samples = [sample(seed) for seed in SEEDS]
    assert_right(zip(SEEDS, entry_points.functions(language, samples, tmp_path)))
