"""The layers of codegen/, and the names of its types."""

import ast
import collections

import pytest
from builders import ROOT

PACKAGE = ROOT / "codegen" / "propagen"
# Lowest first. A part may import only those before it.
LAYERS = [
    *("templates", "errors", "notes", "limits", "identifiers", "progress", "runtime"),
    *("saving", "expressions", "network", "readers", "evidence", "cases", "text"),
    *("writers", "planner", "circuit", "backends", "loading", "inference", "formulas"),
    *("generation", "project", "tasks", "pictures", "__init__", "cli", "__main__"),
]
FILES = sorted(PACKAGE.rglob("*.py"))


def layer_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def imported_layers(path):
    """Also those of imports in functions, and of names given to importlib."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        names = []
        if isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif (
            isinstance(node, ast.Call)
            and getattr(node.func, "attr", "") == "import_module"
        ):
            names = [ast.unparse(node.args[0]).lstrip("f").strip("'")]
        for package, *rest in (name.split(".") for name in names):
            if package == "propagen":
                yield rest[0] if rest and rest[0] in LAYERS else "__init__"


def test_every_part_has_a_layer():
    assert set(map(layer_of, FILES)) == set(LAYERS) - {"templates"}


@pytest.mark.parametrize("layer", LAYERS[1:])
def test_no_import_points_upward(layer):
    upward = {
        (path.relative_to(PACKAGE).as_posix(), other)
        for path in FILES
        if layer_of(path) == layer
        for other in imported_layers(path)
        if LAYERS.index(other) > LAYERS.index(layer)
    }
    assert upward == set()


def defined_types(path):
    """Classes and aliases. Another name for an imported type is no new meaning."""
    for node in ast.parse(path.read_text(encoding="utf-8")).body:
        if isinstance(node, ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            name = node.targets[0].id
            is_type = name.lstrip("_")[:1].isupper() and not name.isupper()
            if is_type and isinstance(node.value, ast.Subscript | ast.BinOp):
                yield name


def test_each_type_name_has_one_meaning():
    places = collections.defaultdict(list)
    for path in [*FILES, *sorted((ROOT / "templates" / "python").rglob("*.py"))]:
        for name in defined_types(path):
            places[name.lstrip("_")].append(path.relative_to(ROOT).as_posix())
    # Modules import nothing, so they have their own of these public types.
    twice = {name for name, files in places.items() if len(files) > 1}
    assert twice == {"Bounds", "Impact", "Parameter"}
