"""The text of a generated package."""

import difflib

import pytest
from builders import binary, chain, star

import propagen
from propagen import InputError, Network, Node
from propagen.backends.mathematica import package
from propagen.backends.mathematica.text import context_name, parameter_symbols
from propagen.saving.marker import MARKER


def source(network, **options):
    return propagen.generate(network, "mathematica", **options)


def test_the_sections_of_figure_2_follow_the_marker():
    first, *lines = source(chain(2, 0.9, 0.2)).splitlines()
    titles = ["Probability Tables", "Potential Functions", "Messages"]
    titles += ["Cluster and Node Marginals", "Normalizations"]
    positions = [lines.index(f"(* {title} *)") for title in titles]
    assert positions == sorted(positions)
    assert first == f"(* {MARKER} *)"


def test_one_changed_row_changes_one_line_and_shows_its_own_numbers():
    def lines(row):
        child = Node("B", ["t", "f"], [[0.5, 0.5], row], ["A"])
        return source(Network([binary("A", 0.3), child])).splitlines()

    changes = difflib.ndiff(lines(["0", "1"]), lines(["0.995", "1e-7"]))
    assert [line for line in changes if line[0] in "+-"] == [
        '-     {"f"} -> {0, 1}',
        '+     {"f"} -> {995/1000, 1/10^7}',
    ]


@pytest.mark.parametrize(
    "build", [lambda n: chain(n, 0.9, 0.2), lambda n: star(0.3, (n, 0.9, 0.2))]
)
def test_the_text_grows_in_proportion_to_the_network(build):
    empty, small, large = (len(source(build(count))) for count in (1, 300, 600))
    assert large - empty < 2.2 * (small - empty)


@pytest.mark.parametrize(
    "name, context",
    [
        ("wet_grass-2", "WetGrass2"),
        ("", "Network"),
        ("2fast", "Network2fast"),
        ("global", "NetworkGlobal"),
        ('a`"]', "A"),
    ],
)
def test_contexts(name, context):
    assert context_name(name) == context


def test_the_context_is_named_after_the_file_or_else_the_network():
    network = Network([binary("A", 0.5)], name="title")
    assert 'BeginPackage["Title`"]' in source(network)
    assert 'BeginPackage["Stem`"]' in source(network, name="stem")


def test_parameters_get_different_free_symbols():
    expected = {
        "p0": "p0",
        "Q1": "Q1",
        "wear_rate": "wear$rate",
        "E": "p$E",
        "p_E": "p$E$v2",
        "Beta": "p$Beta",
        "_x": "p$$x",
        "θ": "theta$v2",
        "theta": "theta",
        "λ": "lambda",
        "não": "nao",
        "草": "u8349",
    }
    assert parameter_symbols(expected) == expected


def test_a_name_in_an_expression_is_not_mistaken_for_a_number():
    text = source(Network([binary("A", "0.25*e1**2 + x_1/3")], ["e1", "x_1"]))
    assert "{} -> {(25/100)*e1^2 + x$1/3, 1 - " in text


def test_a_clique_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(package, "MAX_CLIQUE_ENTRIES", 3)
    with pytest.raises(InputError, match=r"may have 3 entries.*X0, X1"):
        source(chain(1, 0.9, 0.2))


def test_a_header_follows_the_marker():
    lines = source(chain(1, 0.9, 0.2), header="Ours\n(*) 2027").splitlines()
    assert lines[1:3] == ["(* Ours *)", "(* ( * ) 2027 *)"]
