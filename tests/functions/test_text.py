"""What a function's file is like: its diffs, its types, its header, and its limits."""

import difflib
import itertools
import os
import re
import subprocess
import sys

import black
import pytest
from builders import ROOT, binary, example, grid, star
from forms import DOSES
from runners import WARNINGS, Job, need, python_function, run
from test_answers import NAMES, plant

import propagen
from propagen import Decision, InputError, Network, Node, Parameter


def source(network, language, **options):
    return propagen.generate(network, language, function="ask", **options)


def changed_lines(old, new):
    lines = difflib.unified_diff(old.splitlines(), new.splitlines(), n=0)
    return [line for line in lines if line[0] in "+-"][2:]


def varied():
    """Between them, these use all the support code."""
    derived = [Parameter("x", 0.1), Parameter("q", formula="1 - (1 - x)**3")]
    return [
        Job(example("asia"), [], ["lung"], ["xray"]),
        Job(example("asia"), [], ["lung"], []),
        Job(DOSES, []),
        Job(Network([binary("C", "q**2")], derived), []),
        Job(
            Network(
                [Node(name, NAMES, [1] * len(NAMES)) for name in NAMES[12:15]],
                normalize=True,
            ),
            [],
        ),
    ]


@pytest.mark.parametrize(
    "row", [[0.25, 0.75], [0.2, 0.801], [0.5, 0.5], ["1/3", "2/3"]]
)
def test_a_changed_row_changes_one_line(language, row):
    def text(first):
        child = Node("B", ["t", "f"], [first, [0.5, 0.5]], ["A"])
        return source(Network([binary("A", 0.5), child]), language)

    assert len(changed_lines(text([0.2, 0.8]), text(row))) == 2


def test_a_guard_is_there_only_where_underflow_is_possible(language):
    safe, unsafe = (star(0.3, (count, 0.5, 1e-20)) for count in (10, 20))
    assert "underflow" not in source(safe, language, targets="C")
    assert "underflow" in source(unsafe, language, targets="C")
    assert "underflow" not in source(unsafe, language, observables="X0")


def test_a_gate_shows_as_its_causes_and_strengths(language):
    text = source(plant(), language)
    model = text[: text.index("--- Support code")]
    assert "Vote=t takes at least 2 of A=t, B=t, C=z, Or=t." in model
    assert "Or, by C alone: t, f" in model and "1e-09" in model
    assert "Or is a noisy-or of A=t, B=t, C=x, a leak." in model
    assert "with" not in model.partition("Probability tables")[2]


def test_the_same_bytes_under_any_hash_seed():
    script = (
        "import propagen; n = propagen.read('examples/pump.bif');"
        "print([propagen.generate(n, b, function='f') for b in ('javascript', 'c')])"
    )
    texts = {
        run(
            sys.executable,
            "-c",
            script,
            cwd=ROOT,
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        for seed in "12"
    }
    assert len(texts) == 1


def test_a_header_is_inert(language, tmp_path):
    header = "coding: utf-16 \\\nraise 1 ??/\rthrow\u2028#error\0 */"
    text = source(example("asia"), language, header=header, source='a\n"""\\')
    assert "raise 1" in text
    file = tmp_path / {"python": "f.py", "javascript": "f.mjs", "c": "f.c"}[language]
    file.write_text(text, "utf-8")
    if language == "c":
        run(need("gcc"), "-std=c99", *WARNINGS, "-fsyntax-only", file)
    else:
        run(sys.executable if language == "python" else need("node"), file)


def test_a_name_cannot_choose_the_file_s_encoding():
    text = source(Network([binary("Encoding: utf-16", 0.5)]), "python")
    assert python_function(text.encode())() == {
        "Encoding: utf-16": {"t": 0.5, "f": 0.5}
    }


def test_a_question_that_is_too_large_is_refused():
    nodes = [Node(name, range(22), [1] * 22) for name in "ABCDE"]
    for pair in itertools.combinations("ABCDE", 2):
        nodes.append(Node("".join(pair), ["t", "f"], [[1, 1]] * 22**2, pair))
    with pytest.raises(
        InputError, match="too large for a Python function.*fewer targets"
    ):
        source(Network(nodes, normalize=True), "python")


def test_an_entry_that_no_float_holds_is_refused():
    with pytest.raises(InputError, match="'C' has an entry beyond the range"):
        source(Network([binary("C", "1e-400")]), "c")


def test_a_decision_must_be_an_observable():
    network = Network(
        [Decision("Act", ["go", "stay"]), binary("C", 1, 0, parents=["Act"])]
    )
    with pytest.raises(InputError, match="decision 'Act'"):
        source(network, "c", targets="C", observables="C")


def varied_sources(language):
    extras = ["probability", "self-test"]
    coolant = Job(example("coolant"), [], ["Cooling"], ["Train*"])
    return [
        *(job.source(language) for job in varied()),
        coolant.source(language, extras=extras),
        varied()[0].source(language, extras=extras, given={"smoke": "no"}),
        Job(plant(), []).source(language, unroll=False),
    ]


def test_python_is_formatted_and_typed(tmp_path):
    for number, text in enumerate(varied_sources("python")):
        assert black.format_str(text, mode=black.Mode()) == text
        (tmp_path / f"ask{number}.py").write_text(text, "utf-8")
    calls = [
        "from ask0 import ask",
        'ask(xray="yes")',
        'ask(xray="ys")',
        'ask(ray="no")',
    ]
    (tmp_path / "use.py").write_text("\n".join(calls))
    run(
        sys.executable,
        "-m",
        "ruff",
        "check",
        "--isolated",
        "--target-version=py310",
        *tmp_path.glob("ask*"),
    )
    mypy = [sys.executable, "-m", "mypy", "--strict", "--no-error-summary", "."]
    assert places_of_errors(mypy, tmp_path) == {"use.py:3", "use.py:4"}


def test_javascript_is_typed(tmp_path):
    tsc = need("tsc")
    for number, text in enumerate(varied_sources("javascript")):
        (tmp_path / f"ask{number}.mjs").write_text(text, "utf-8")
    (tmp_path / "large.mjs").write_text(source(grid(6), "javascript"))
    calls = [
        'import { ask } from "./ask0.mjs";',
        'ask({ xray: "yes" }).lung.no.toFixed();',
        'ask({ xray: "ys" });',
        "ask().lung.maybe;",
    ]
    (tmp_path / "use.mjs").write_text("\n".join(calls))
    files = [file.name for file in tmp_path.glob("*.mjs")]
    command = [tsc, "--checkJs", "--strict", "--noEmit", *files]
    assert places_of_errors(command, tmp_path) == {"use.mjs(3", "use.mjs(4"}


def places_of_errors(command, folder):
    done = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, check=False
    )
    print(done.stdout, done.stderr)
    errors = [line for line in done.stdout.splitlines() if "error" in line]
    return {re.match(r"[\w.]+[:(]\d+", line)[0] for line in errors}


def test_typescript_imports_a_function_through_its_declarations(tmp_path):
    tsc, asia = need("tsc"), example("asia").with_parameter("q", "P(smoke=yes)")
    options = {"extras": ["probability", "self-test"], "observables": ["xray", "tub"]}
    for ending, declarations in ("mjs", False), ("d.mts", True):
        text = source(asia, "javascript", declarations=declarations, **options)
        (tmp_path / f"ask.{ending}").write_text(text)
    lines = [
        'import * as bn from "./ask.mjs";',
        "for (const xray of bn.STATES.xray) bn.ask({ xray }, { q: 0.1 }).lung.no.toFixed();",
        "bn.OBSERVABLES.map((name) => bn.STATES[name].join(bn.FINGERPRINT));",
        "const odds: number = bn.ask_self_test() ? bn.ask_log_probability() : 0;",
        "const error: Error = new bn.ImpossibleEvidence();",
        'bn.ask({ xray: "ys" });',
        'bn.ask({ smoke: "yes" });',
    ]
    (tmp_path / "use.mts").write_text("\n".join(lines))
    command = [tsc, "--strict", "--noEmit", "--module", "nodenext", "use.mts"]
    assert places_of_errors(command, tmp_path) == {"use.mts(6", "use.mts(7"}


def test_python_offers_states_and_a_class_for_impossible_evidence():
    question = {"targets": "dysp", "observables": ["lung", "either"]}
    module = propagen.load(example("asia"), function="ask", **question)
    assert module.STATES == dict.fromkeys(["dysp", "either", "lung"], ("yes", "no"))
    assert module.OBSERVABLES == ("either", "lung")
    assert issubclass(module.ImpossibleEvidence, ValueError)
    with pytest.raises(module.ImpossibleEvidence):
        module.ask(lung="yes", either="no")
