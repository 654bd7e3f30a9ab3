"""Files as other tools write them: unquoted names, gaps in tables, unusual orders."""

import re

import pytest
from reader_samples import edited, fixture, prior, read_text, refusal, rows, text_of

import propagen


def bif(states, separator=", "):
    first, second = states
    return f"""variable Load {{ type discrete [2] {{ {separator.join(states)} }}; }}
        variable Trip {{ type discrete [2] {{ t, f }}; }}
        probability (Load) {{ table 0.1, 0.9; }}
        probability (Trip | Load) {{ ( {second} ) 0.7, 0.3; ({first}) 0.2, 0.8; }}"""


@pytest.mark.parametrize(
    "states",
    [
        ("(0, 5]", "(5, 9]"),
        ("[0,5]", "(5,9]"),
        ("[-inf, -0.5)", "[-0.5, 1e+03)"),
        ("]0, 5]", "]5, 9["),
        ("low (0, 5]", "high (5, 9]"),
        ("under 1,000", "1,000 or more"),
        ("[0-5", "5-9]"),
    ],
)
def test_bif_labels_with_commas(tmp_path, states):
    network = read_text(tmp_path, "a.bif", bif(states))
    assert network.variables["Load"].states == states
    assert prior(network, "Trip")["t"] == pytest.approx(0.1 * 0.2 + 0.9 * 0.7)


@pytest.mark.parametrize("separator", [",", " "])
def test_bif_intervals_with_other_separators_and_no_count(tmp_path, separator):
    text = bif(("(0, 5]", "(5, 9]"), separator).replace("[2]", "")
    network = read_text(tmp_path, "a.bif", text)
    assert network.variables["Load"].states == ("(0, 5]", "(5, 9]")


def test_bif_labels_whose_commas_are_ambiguous(tmp_path):
    text = bif(("Oslo, Norway", "Rome, Italy"))
    assert refusal(tmp_path, "a.bif", text, "a comma needs double quotes") == 1


@pytest.mark.parametrize(
    "name", ["late frost", "Frost(night1)", "soil pest x", "decision time", "Ice (%)"]
)
@pytest.mark.parametrize("extension", ["bif", "net", "xdsl", "dsc"])
def test_unquoted_names_with_spaces_or_brackets(tmp_path, extension, name):
    text = text_of(f"orchard.{extension}").replace("frost", name)
    network = read_text(tmp_path, f"a.{extension}", text)
    assert network.variables["crop"].parents == ("soil", name, "pest")
    assert network.variables["crop"].rows == fixture().variables["crop"].rows


def hugin_with_parents(sizes, rows):
    text = 'node C { states = ("t" "f"); }\n'
    text += f"potential (C | heart rate) {{ data = ({'0.5 0.5 ' * rows}); }}\n"
    for name, size in sizes.items():
        text += f"node {name} {{ states = ({' '.join('abcd'[:size])}); }}\n"
        text += f"potential ({name}) {{ data = (1 {'0 ' * (size - 1)}); }}\n"
    return text


def test_the_size_of_the_table_settles_a_list_of_parents(tmp_path):
    sizes = {"heart": 2, "rate": 2, "heart rate": 3}
    for count, parents in [(3, ("heart rate",)), (4, ("heart", "rate"))]:
        network = read_text(tmp_path, "a.net", hugin_with_parents(sizes, count))
        assert network.variables["C"].parents == parents
    text = hugin_with_parents({**sizes, "heart rate": 4}, 4)
    assert refusal(tmp_path, "a.net", text, "'heart rate' is ambiguous") == 2


def test_a_misspelt_parent_beside_a_spaced_name(tmp_path):
    text = text_of("orchard.xdsl").replace("frost", "late frost")
    text = text.replace("late frost pest<", "late frost pets<")
    assert refusal(tmp_path, "a.xdsl", text, "unknown variable 'pets'")


def netica(table, prior="(1, 0)"):
    return f"""bnet a {{ node A {{ states = (t, f); probs = {prior}; }};
        node B {{ states = (t, f); parents = (A); {table}; }}; }};"""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.dne", netica("probs = ((0, 1), (@imposs, @imposs))")),
        ("a.dne", netica("probs = (0, 1, @undef, @undef)")),
        ("a.dne", netica("probs = ((0), (*))")),
        ("a.dne", netica("functable = (f, @imposs)")),
        (
            "a.bif",
            (
                "variable A { type discrete { t, f }; } probability (A) { table 1, 0; }\n"
                "variable B { type discrete { t, f }; } "
                "probability (B | A) { (t) 0, 1; (f) nan, nan; }"
            ),
        ),
        (
            "a.net",
            (
                "node A { states = (t f); } potential (A) { data = (1, 0); }\n"
                "node B { states = (t f); } potential (B | A) { data = (0 1 nan nan); }"
            ),
        ),
    ],
    ids=range(6),
)
def test_undefined_rows_are_read_until_they_can_be_reached(tmp_path, name, text):
    def written(row):
        return text.replace("1, 0", row.replace(",", " ") if "net" in name else row)

    module = propagen.load(read_text(tmp_path, name, written("1, 0")))
    assert module.marginals({})["B"] == {"t": 0, "f": 1}
    assert refusal(tmp_path, name, written("0.999, 0.001"), "P(B | A=f)") == 2


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("orchard.dne", "node soil {", "node one { states = (a); }; node soil {"),
        (
            "orchard.dne",
            "node soil {",
            "node one { states = (a); parents = (soil); }; node soil {",
        ),
        ("orchard.bif", "variable", "variable one { type discrete { a }; } variable"),
        (
            "orchard.net",
            "node soil",
            "node one { states = (a); } potential (one) {} node soil",
        ),
    ],
)
def test_a_variable_with_one_state_needs_no_table(tmp_path, name, old, new):
    network = read_text(tmp_path, name, edited(name, old, new))
    assert prior(network, "one") == pytest.approx({"a": 1})


def test_a_netica_fragment_is_refused_as_one(tmp_path):
    text = edited("orchard.dne", "node soil {", "param soil { kind = DISCONNECTED;")
    text = text.replace("kind = NATURE;", "")
    assert refusal(tmp_path, "a.dne", text, "'soil' is a disconnected node")


def test_xmlbif_without_its_root(tmp_path):
    text = text_of("orchard.xmlbif")
    text = text[text.index("<NETWORK>") : text.index("</BIF>")]
    assert read_text(tmp_path, "a.xml", text) == fixture()


def test_syntax_errors_list_no_misspelt_keyword(tmp_path):
    with pytest.raises(propagen.InputError, match="hypothesis") as caught:
        read_text(tmp_path, "a.bif", "network a {} varaible A {}")
    assert "hypohthesis" not in str(caught.value)
    text = text_of("orchard.bif") + "hypohthesis h { soil=0; }"
    assert read_text(tmp_path, "a.bif", text) == fixture()


def uai(table, heading="BAYES", states=2):
    size = states * states
    root = " ".join([repr(1 / states)] * states)
    scopes = f"{heading}\n2\n{states} {states}\n2\n1 0\n2 0 1\n"
    return f"{scopes}\n{states}\n{root}\n{size}\n{table}"


@pytest.mark.parametrize("ending", ["", "\n"])
@pytest.mark.parametrize(
    ("miss", "alarm"), [(0.3, 0.1), (0.005, 0.001), (1e-6, 3e-6), (1e-12, 3e-12)]
)
def test_uai_is_read_in_the_order_whose_rows_sum_to_1(tmp_path, miss, alarm, ending):
    expected = {("0",): [1 - miss, miss], ("1",): [alarm, 1 - alarm]}
    for middle in (f"{miss} {alarm}", f"{alarm} {miss}"):
        text = uai(f"{1 - miss} {middle} {1 - alarm}{ending}")
        assert rows(read_text(tmp_path, "a.uai", text), "1") == expected


def test_uai_from_pgmpy_that_fits_both_orders_is_refused(tmp_path):
    text = uai("0.1 0.2 0.7 0.7 0.1 0.2 0.2 0.7 0.1", states=3)
    assert refusal(tmp_path, "a.uai", text, "both in the UAI specification's order")
    network = read_text(tmp_path, "a.uai", "# mine\n" + text)
    assert rows(network, "1")["0",] == [0.1, 0.2, 0.7]


def test_markov_files_of_conditional_tables(tmp_path):
    text = edited("orchard.uai", "BAYES", "MARKOV")
    assert read_text(tmp_path, "a.uai", text) == fixture("orchard.uai")
    child_first = "MARKOV 2  2 2  2  1 0  2 1 0  2 .5 .5  4 .1 .3 .9 .7"
    assert rows(read_text(tmp_path, "a.uai", child_first), "1")["1",] == [0.3, 0.7]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (uai("2 1 1 2", "MARKOV"), "the rows of '1' do not sum to 1"),
        (uai("0.9 0.095 0.1 0.9", "MARKOV"), "the rows of '1' do not sum to 1"),
        ("MARKOV 2 2 2 1 2 0 1 4 1 0 0 1", "1 tables for 2 variables"),
        ("MARKOV 2 2 2 2 2 0 1 2 1 0 4 1 0 0 1 4 1 0 0 1", "form a cycle"),
        ("MARKOV 2 2 2 2 1 0 1 0 2 1 0 2 1 0", "are all different"),
    ],
    ids=range(5),
)
def test_other_markov_files_are_refused_even_with_normalize(tmp_path, text, cause):
    with pytest.raises(propagen.InputError, match=f"not a Bayesian network.*{cause}"):
        read_text(tmp_path, "a.uai", text, normalize=True)


@pytest.mark.parametrize("name", ["orchard.bif", "orchard.net", "orchard.xdsl"])
def test_decimal_commas_are_named(tmp_path, name):
    text = re.sub(r"\b0\.(?=[0-9])", "0,", text_of(name))
    assert refusal(tmp_path, name, text, "is one number, write it with a decimal point")
