"""What a function in C promises its callers: names, memory, and width."""

import itertools
import re
import subprocess

import pytest
from builders import binary, example, grid, star
from runners import WARNINGS, need, run

import propagen
from propagen import InputError, Network, Node, Parameter


def source(network, name="k", **options):
    return propagen.generate(network, "c", function=name, **options)


def constants(states):
    text = source(Network([Node("T", states, [1] * len(states))], normalize=True))
    listed = re.search(r"enum \{(.*?)\};", text, re.DOTALL)[1]
    return dict(zip(states, re.findall(r"k_T_(\w+)", listed), strict=True))


@pytest.mark.parametrize(
    "expected",
    [
        {"<7.5": "lt_7_5", ">=7.5": "ge_7_5"},
        {"-1": "minus_1", "0": "0", "1": "eq_1"},
        {"A+": "A_plus", "A-": "A_minus", "B": "B"},
        {"0-5": "0_5", "65+": "65_plus", "well-known": "well_known"},
        {"[-5, 0)": "minus_5_0", "[-10, -5)": "minus_10_minus_5"},
        {"1e-3": "1e_minus_3", "1e+3": "1e_plus_3"},
        {"x__1": "x__1", "x_1": "eq_x_1", "x1": "x1"},
        # The second state was once k_T_1_2.
        {"1": "eq_1", "-1": "minus_1", "1.2": "eq_1_2"},
        {"雨": "u96e8", "晴": "u6674", "Não": "Nao"},
    ],
)
def test_a_constant_says_which_state_it_is_in_any_order(expected):
    for states in itertools.permutations(expected):
        assert constants(list(states)) == expected


def test_constants_that_still_collide_are_refused():
    with pytest.raises(
        InputError, match="both the state 'a-b' of 'T' and the state 'a b'"
    ):
        constants(["a-b", "a b"])
    nodes = [Node("a", ["b_c", "d"], [0.5, 0.5]), Node("a_b", [*"ce"], [0.5, 0.5])]
    with pytest.raises(InputError, match="k_a_b_c would stand for both"):
        source(Network(nodes))


def compiles(text, folder, *flags):
    (folder / "k.c").write_text(text, "utf-8")
    command = [need("gcc"), *WARNINGS, *flags, "-fsyntax-only", folder / "k.c"]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def test_names_do_not_clash_with_the_file_s_own_headers(tmp_path):
    parameters = [Parameter("M_LN2", 0.1), Parameter("q", formula="1 - exp(-M_LN2)")]
    network = Network([binary("FP_NORMAL", "q"), binary("MATH_ERRNO", 0.5)], parameters)
    for name in ("log2", "strlen", "fabsf"):
        assert compiles(source(network, name), tmp_path)
    assert compiles(source(network), tmp_path, "-x", "c++")


def test_a_narrow_double_does_not_compile_where_it_would_underflow(tmp_path):
    sensors = source(star(0.5, (16, 0.002, 0.0016)), targets="C")
    narrow = ["-Ddouble=float", "-Wno-error"]
    assert compiles(sensors, tmp_path) and not compiles(sensors, tmp_path, *narrow)
    assert compiles(source(example("asia")), tmp_path, *narrow)


def test_the_defaults_are_recognised_in_extended_precision(tmp_path):
    if not compiles("int x;\n", tmp_path, "-mfpmath=387"):
        pytest.skip("needs an x86 processor")
    rest = Parameter("rest", formula="1 - p - q")
    parameters = [Parameter("p", 0.7), Parameter("q", "0.29999999999"), rest]
    main = """
#include <stdio.h>
int main(void) {
    static k_evidence evidence;
    static k_marginals answer;
    const int status = k(&evidence, &answer, 0);
    printf("%d %d %.3g", k_self_test(), status, answer.C[0]);
}
"""
    network = Network(
        [binary("C", "rest"), Node("A", [*"xyz"], [0.3333] * 3)], parameters
    )
    (tmp_path / "k.c").write_text(source(network, extras="self-test") + main)
    run("gcc", "-std=c99", "-mfpmath=387", "k.c", "-o", "k", "-lm", cwd=tmp_path)
    assert run(tmp_path / "k") == "0 0 1e-11"


def deepest_stack(graph):
    """From GCC's call graph, whose nodes have the frames of -fstack-usage."""
    frames = dict(re.findall(r'title: "([^"]+)" label: "[^"]*?(\d+) bytes', graph))
    calls = re.findall(r'sourcename: "([^"]+)" targetname: "([^"]+)"', graph)

    def depth(name):
        below = {callee for caller, callee in calls if caller == name}
        return int(frames.get(name, 0)) + max(map(depth, below), default=0)

    return max(map(depth, frames))


@pytest.mark.parametrize("level", ["-O2", "-Os"])
@pytest.mark.parametrize(
    "network, options",
    [
        (example("asia"), {"extras": ["self-test", "probability"]}),
        (example("coolant"), {"targets": "Cooling", "observables": "Train*"}),
        (grid(5), {"targets": "N0_0", "observables": "N4_*", "unroll": True}),
    ],
)
def test_the_stated_memory_is_enough(
    network, options, level, in_loops_if_unrolled, tmp_path
):
    text = source(network, **options)
    (tmp_path / "k.c").write_text(text)
    run(need("gcc"), level, "-c", "-fcallgraph-info=su", "k.c", cwd=tmp_path)
    stated = re.findall(r"([\d,]+) bytes", text)[:4]
    tables, _, stack, code = (int(number.replace(",", "")) for number in stated)
    assert stack / 20 < deepest_stack((tmp_path / "k.ci").read_text()) <= stack
    flash = int(run(need("size"), tmp_path / "k.o").split()[6])
    assert (tables + code) / 10 < flash <= tables + code


@pytest.fixture
def in_loops_if_unrolled(options, request):
    if options.get("unroll"):
        request.getfixturevalue("in_loops")


def test_only_unroll_asks_the_compiler_to_unroll(in_loops):
    assert "unroll" not in source(grid(3))
    assert "!defined(__OPTIMIZE_SIZE__)" in source(grid(3), unroll=True)
