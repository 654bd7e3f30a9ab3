"""The layers of templates/python, and what a module gets from them."""

import ast
import collections
import re

import pytest
from builders import ROOT, binary, example

import propagen
from propagen import Network, Node
from propagen.backends.python import pasting
from propagen.backends.python.pasting import LAYERS, NameClash, Pasting, layer_of
from propagen.backends.python.support_code import Import, SupportName, support_file

FOLDER = ROOT / "templates" / "python"
FILES = [f"{p.parent.name}/{p.stem}" for p in sorted(FOLDER.glob("*/[a-z]*.py"))]
EXTRAS = ["analysis", "diagnosis", "sessions"]


def test_every_folder_is_a_layer():
    assert set(map(layer_of, FILES)) == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_just_what_its_docstring_allows(layer):
    docstring = (FOLDER / layer / "__init__.py").read_text()
    allowed = (
        re.search(r"(?s)May import: (.*)\.", docstring)[1].replace(",", "").split()
    )
    files = [support_file(path) for path in FILES if layer_of(path) == layer]
    names = [one for file in files for one in file.imports.values()]
    imported = {layer_of(one.file) for one in names if isinstance(one, SupportName)}
    assert imported - {layer} == set(allowed) - {"nothing"}
    order = [*list(LAYERS)[1:], "api"]
    assert imported <= set(order[: order.index(layer) + 1])


def test_each_name_has_one_meaning_in_all_files():
    meanings = collections.defaultdict(set)
    for path in FILES:
        _, definitions, imports = support_file(path)
        for name in definitions:
            meanings[name].add(SupportName(path, name))
        for name, meaning in imports.items():
            meanings[name].add(meaning)
    assert {name: some for name, some in meanings.items() if len(some) > 1} == {}


def test_a_clash_of_names_fails_at_generation(monkeypatch):
    def with_other_import(path):
        found = support_file(path)
        if path != "core/numbers":
            return found
        return found._replace(imports=found.imports | {"math": Import("x", "math")})

    monkeypatch.setattr(pasting, "support_file", with_other_import)
    with pytest.raises(NameClash, match="math is both"):
        propagen.generate(example("asia"))


def test_only_the_methods_that_are_mentioned_are_pasted():
    roots = [SupportName("model/model", "_Model")]
    text = "".join(section.body for section in Pasting(roots, ["size"]).sections())
    assert "def size(" in text and "def __init__(" in text
    assert "def question(" not in text and "def _finding(" not in text


@pytest.mark.parametrize("name", ["asia", "pump", "coolant"])
@pytest.mark.parametrize(
    "options",
    [{}, {"numeric": True}, {"backend": "numpy", "extras": EXTRAS}],
    ids=["plain", "numeric", "everything"],
)
def test_a_module_holds_nothing_that_it_cannot_reach(name, options):
    source = propagen.generate(example(name), **options)
    nodes = list(ast.walk(module := ast.parse(source)))
    used = {n.id for n in nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Load}
    used |= {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    defined = re.findall(r"(?m)^(?:def |class )?(_[A-Za-z]\w*)(?:\(|:| =)", source)
    for kind in module.body:
        if isinstance(kind, ast.ClassDef) and kind.name.startswith("_"):
            methods = [m.name for m in kind.body if isinstance(m, ast.FunctionDef)]
            defined += [method for method in methods if not method.endswith("_")]
    assert set(defined) - used <= {"numerator", "denominator", "exact"}
    assert ("import numpy" in source) == ("backend" in options)


def test_readings_and_hundreds_of_observables_go_together():
    ages = Node("Age", ["[0, 40)", "[40, 120]"], [0.25, 0.75])
    signs = [binary(f"X{k}", 0.5, 0.25, parents=["Age"]) for k in range(300)]
    bn = propagen.load(Network([ages, *signs]), "numpy")
    assert bn.marginals()["X0"]["t"] == pytest.approx(0.3125)
    assert bn.marginals({"Age": 25})["X0"]["t"] == pytest.approx(0.5)
