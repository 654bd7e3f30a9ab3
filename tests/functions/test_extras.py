"""The probability of the evidence, and the self-test."""

import json
import math
import re
from fractions import Fraction

import numpy as np
import pytest
from builders import all_children, binary, example, star
from enumeration import enumerate_marginals
from runners import WARNINGS, need, run
from test_answers import plant
from test_written_entries_in_functions import survival

import propagen
from propagen import Decision, InputError, Network, Node, Parameter

FAINT = star(0.3, (12, 1e-30, 2e-30))
CHOICE = Network(
    [
        Decision("D", ["go", "stay"]),
        binary("X", 0.9, 0.2, parents=["D"]),
        binary("Y", 0.7, 0.1, parents=["X"]),
    ]
)


def source(network, language, name, **options):
    inline = language == "c"
    return propagen.generate(network, language, function=name, inline=inline, **options)


def evaluated(language, sources, expressions, folder):
    """The value of each expression. In C, statements leave it in `result`."""
    if language == "python":
        modules = [{} for _ in sources]
        for text, names in zip(sources.values(), modules):
            exec(text, names)  # noqa: S102
        public = {k: v for names in modules for k, v in names.items() if "ask" in k}
        return [eval(expression, public) for expression in expressions]
    ending = {"javascript": "mjs", "c": "h"}[language]
    for name, text in sources.items():
        (folder / f"{name}.{ending}").write_text(text, "utf-8")
    if language == "javascript":
        lines = [
            f'Object.assign(globalThis, await import("./{n}.mjs"));' for n in sources
        ]
        lines += [f"console.log(String(Number({one})));" for one in expressions]
        (folder / "main.mjs").write_text("\n".join(lines))
        return list(map(float, run(need("node"), folder / "main.mjs").split()))
    lines = ["#include <stdio.h>", *(f'#include "{name}.h"' for name in sources)]
    calls = [
        f'{{ double result; {one} printf("%.17g ", result); }}' for one in expressions
    ]
    (folder / "main.c").write_text(
        "\n".join([*lines, "int main(void) {", *calls, "}\n"])
    )
    run(need("gcc"), "-std=c99", *WARNINGS, "main.c", "-o", "main", "-lm", cwd=folder)
    run("gcc", "-x", "c++", *WARNINGS, "-fsyntax-only", "main.c", cwd=folder)
    return list(map(float, run(folder / "main").split()))


def log_call(language, name, evidence, has_parameters=False):
    if language == "python":
        return f"{name}_log_probability(**{evidence})"
    if language == "javascript":
        return f"{name}_log_probability({json.dumps(evidence)})"
    fields = "".join(f"e.{n} = {name}_{n}_{state}; " for n, state in evidence.items())
    return (
        f"static {name}_evidence e; static {name}_marginals a; {fields}"
        f"{name}(&e, &a{', NULL' * has_parameters}); result = a.log_probability;"
    )


def self_test_call(language, name):
    call = f"{name}_self_test()"
    return f"result = {call} == {name}_ok;" if language == "c" else call


def logarithm(chance):
    chance = Fraction(chance)
    return (
        math.log(chance.numerator) - math.log(chance.denominator)
        if chance
        else -math.inf
    )


def test_the_probability_of_the_evidence(language, tmp_path):
    asia = example("asia")
    apart = Network(
        [binary("A", 0.25), binary("B", "p"), binary("Z", 1)], [Parameter("p", 0.5)]
    )
    smoker = enumerate_marginals(asia, {"smoke": "yes"})[0]
    findings = [{}, {"xray": "yes", "dysp": "no"}, {"lung": "yes", "either": "no"}]
    exact = [enumerate_marginals(asia, evidence)[0] for evidence in findings]
    conditional = [enumerate_marginals(asia, e | {"smoke": "yes"})[0] for e in findings]
    faint = Fraction(3 + 7 * 2**12, 10**361)
    cases = [
        (asia, {"targets": "lung"}, findings, exact),
        (asia, {"unroll": False}, findings, exact),
        (
            asia,
            {"given": {"smoke": "yes"}},
            findings,
            [p / smoker for p in conditional],
        ),
        (FAINT, {"targets": "C"}, [all_children(FAINT, "t")], [faint]),
        (apart, {"targets": "A"}, [{"A": "t", "B": "f"}, {"Z": "f"}], ["0.125", 0]),
        (CHOICE, {}, [{"D": "go", "Y": "t"}, {"D": "stay"}], ["0.64", 1]),
        (CHOICE, {"given": {"X": "t"}}, [{"D": "go", "Y": "t"}], ["0.7"]),
    ]
    sources, calls, expected = {}, [], []
    for number, (network, options, findings, chances) in enumerate(cases):
        name = f"ask{number}"
        sources[name] = source(network, language, name, extras="probability", **options)
        calls += [log_call(language, name, e, network is apart) for e in findings]
        expected += map(logarithm, chances)
    found = evaluated(language, sources, calls, tmp_path)
    assert found == pytest.approx(expected, rel=1e-12, abs=1e-14)


def test_the_probability_needs_a_decision_that_the_target_does_not(tmp_path):
    options = {"extras": "probability", "targets": "Y"}
    module = propagen.load(CHOICE, function="ask", **options)
    assert module.ask(X="t")["Y"]["t"] == pytest.approx(0.7)
    with pytest.raises(ValueError, match="decision 'D'"):
        module.ask_log_probability(X="t")
    sources = {"ask": source(CHOICE, "c", "ask", **options)}
    [found] = evaluated("c", sources, [log_call("c", "ask", {"X": "t"})], tmp_path)
    assert math.isnan(found)


def test_the_probability_of_a_sweep():
    network = star("p", (3, "p", 0), parameters=["p"])
    module = propagen.load(network, function="ask", extras="probability")
    sweep = np.array([0, 1e-200, 0.5])
    found = module.ask_log_probability(**all_children(network, "t"), p=sweep)
    assert list(found) == pytest.approx(
        [-math.inf, 4 * math.log(1e-200), math.log(1 / 16)]
    )


def test_self_tests_pass(language, tmp_path):
    both = ["self-test", "probability"]
    thirds = Network([Node("A", [*"xyz"], [0.3333] * 3)])
    cases = [
        (example("asia"), {"extras": "self-test", "targets": "lung"}),
        (example("asia"), {"extras": both, "given": {"either": "no"}, "unroll": False}),
        (
            example("coolant"),
            {"extras": both, "targets": "Cooling", "observables": "Train*"},
        ),
        (plant(), {"extras": "self-test", "unroll": False}),
        (FAINT, {"extras": both}),
        (survival().with_values({"r": 0.1}), {"extras": both}),
        (star(1e-160, (1, 1e-200, 1e-200)), {"extras": both}),
        (CHOICE, {"extras": both}),
        (Network([binary("states", "values")], ["values"]), {"extras": both}),
        (thirds, {"extras": "self-test", "observables": []}),
        (Network([binary("A", "720*r")], [Parameter("r", 1e-5)]), {"extras": both}),
    ]
    sources = {
        f"ask{number}": source(network, language, f"ask{number}", **options)
        for number, (network, options) in enumerate(cases)
    }
    calls = [self_test_call(language, name) for name in sources]
    assert evaluated(language, sources, calls, tmp_path) == [1] * len(cases)


def test_a_self_test_notices_damage(language, tmp_path):
    children = [binary(f"X{k}", 1e-120, 0.25 + k / 16, parents=["C"]) for k in range(3)]
    unseen = Node("U", [*"abc"], [["p", "0.875 - p", 0.125], [1e-40, 0.5, 0.5]], ["C"])
    network = Network([binary("C", 0.3), *children, unseen], [Parameter("p", 0.1)])
    text = source(network, language, "ask", extras="self-test", targets="C")
    rerun = {
        "python": ("_operator(_DECIMALS.multiply)", "_operator(_DECIMALS.add)"),
        "javascript": ("left[j].depth + right[k].depth", "left[j].depth"),
        "c": ("a.depth + b.depth", "a.depth"),
    }
    damages = [
        ("0.3125", "0.31250000000000006"),
        ("1e-40", "1.00001e-40"),
        ("0.875 - p", "0.875 - 1.001*p"),
        (re.search(r"from_X1_t \* \w+|\w+ \* from_X1_t", text)[0], "from_X1_t"),
        rerun[language],
    ]
    assert all(old in text for old, _ in damages)
    texts = [text, *(text.replace(old, new, 1) for old, new in damages)]
    # C would warn of the value that the damage leaves unused.
    texts[4] = texts[4].replace(
        "#define", '#pragma GCC diagnostic ignored "-Wunused-variable"\n#define', 1
    )
    sources = {
        f"ask{number}": re.sub(r"\bask(?=[_( ])", f"ask{number}", one)
        for number, one in enumerate(texts)
    }
    calls = [self_test_call(language, name) for name in sources]
    assert evaluated(language, sources, calls, tmp_path) == [1] + [0] * len(damages)


def test_a_fingerprint_follows_the_model_alone():
    def fingerprint(entry, language="python", **options):
        network = Network([binary("C", entry)], [Parameter("p", 0.5)])
        text = source(network, language, "ask", extras="self-test", **options)
        return re.search(r'(?i)fingerprint\S* = "(\w+)"', text)[1]

    same = {
        fingerprint("p*(1 - p)"),
        fingerprint("p - p**2", "c"),
        fingerprint("p*(1 - p)", "javascript", unroll=False),
    }
    assert len(same) == 1 and fingerprint("p - p**3") not in same


def test_extras_of_functions_are_refused_for_modules():
    with pytest.raises(InputError, match="self-test is for a `function`"):
        propagen.generate(example("asia"), extras="self-test")
    with pytest.raises(InputError, match="`unroll` is for a `function`"):
        propagen.generate(example("asia"), unroll=False)


@pytest.mark.parametrize("name", ["answer", "evidence", "known", "states", "wide"])
def test_a_self_test_works_whatever_the_function_is_called(name):
    module = propagen.load(FAINT, function=name, extras=["self-test", "probability"])
    assert getattr(module, f"{name}_self_test")()
