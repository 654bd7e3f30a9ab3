"""Draws a network, its clique tree or both, as in the paper's Figures 1 and 3."""

import shutil
import subprocess
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from propagen.errors import InputError, Place
from propagen.pictures.image_marks import marked_png, marked_svg
from propagen.saving.marker import MARKER
from propagen.tasks.explain.explanation import PlanExplanation
from propagen.text.names import abridged, printable

KINDS = {".dot": "dot", ".gv": "dot", ".svg": "svg", ".png": "png"}
PANELS = ("network", "tree")
MAX_LAID_OUT_VARIABLES = 1_500
MAX_LAYOUT_SECONDS = 120

_INWARD, _OUTWARD = "#1f5fa8", "#a8480f"
_PARAMETRIC = ', penwidth=2.5, fillcolor="#fff1c2"'
_INSTEAD = "write a .dot file instead"


def picture(
    explanation: PlanExplanation, path: Path, panels: Sequence[str] = PANELS
) -> bytes:
    """The content of a DOT, SVG or PNG file, as the path's ending says."""
    place = Place(str(path))
    kind = KINDS.get(path.suffix.lower())
    if kind is None:
        raise InputError("a picture's name must end in .dot, .svg or .png", place)
    source = "\n".join(_graph(explanation, panels)).encode() + b"\n"
    if kind == "dot":
        return f"// {MARKER}\n".encode() + source
    if len(explanation.plan.source.variables) > MAX_LAID_OUT_VARIABLES:
        raise InputError(
            f"a picture may have {MAX_LAID_OUT_VARIABLES:,} variables; narrow it with "
            f"--target and --observable, or {_INSTEAD}",
            place,
        )
    image = _run_graphviz(source, kind, place)
    return marked_svg(image) if kind == "svg" else marked_png(image)


def _graph(explanation: PlanExplanation, panels: Sequence[str]) -> Iterator[str]:
    yield "digraph {"
    yield '  graph [fontname="Helvetica", labelloc=t, nodesep=0.35, pad=0.2]'
    yield '  node [fontname="Helvetica", fontsize=12, style=filled, fillcolor=white]'
    yield '  edge [fontname="Helvetica", fontsize=11, arrowsize=0.7]'
    tree_title = ["Clique tree: messages in order, inward (solid) and outward (dashed)"]
    if any(clique.parameters for clique in explanation.cliques):
        tree_title.append("Outlined: holds parameters. In brackets: depends on them.")
    contents = {
        "network": ([explanation.plan.network.name or "Network"], _network),
        "tree": (tree_title, _clique_tree),
    }
    for name in panels:
        title, statements = contents[name]
        yield f"  subgraph cluster_{name} {{"
        yield f"    graph [label={_label(*title)}, color=gray80, margin=16]"
        yield from (f"    {statement}" for statement in statements(explanation))
        yield "  }"
    yield "}"


def _network(explanation: PlanExplanation) -> Iterator[str]:
    variables = explanation.plan.source.variables
    nodes = {name: f"variable_{index}" for index, name in enumerate(variables)}
    for name, variable in variables.items():
        shape = "shape=box, " if variable.is_decision else ""
        yield f"{nodes[name]} [{shape}{_look([name], variable.parameters)}]"
    for name, variable in variables.items():
        yield from (f"{nodes[parent]} -> {nodes[name]}" for parent in variable.parents)
        for known in variable.knows:
            yield f"{nodes[known]} -> {nodes[name]} [style=dashed]"
    for index, (name, utility) in enumerate(explanation.network.utilities.items()):
        if nodes.keys() >= set(utility.parents):
            yield f"utility_{index} [shape=diamond, {_look([name], utility.parameters)}]"
            yield from (f"{nodes[one]} -> utility_{index}" for one in utility.parents)


def _clique_tree(explanation: PlanExplanation) -> Iterator[str]:
    for clique in explanation.cliques:
        look = _look(textwrap.wrap(", ".join(clique.variables), 36), clique.parameters)
        yield f'clique_{clique.name} [shape=box, style="filled,rounded", {look}]'
    for message in explanation.messages:
        behind = f" [{abridged(message.parameters, 3)}]" if message.parameters else ""
        label = _label(f" {message.number}{behind} ")
        # Both arrows of a pair run down from the root, which keeps them side by side.
        if message.inward:
            ends = f"clique_{message.target} -> clique_{message.source}"
            colour, style = _INWARD, "dir=back"
        else:
            ends = f"clique_{message.source} -> clique_{message.target}"
            colour, style = _OUTWARD, "style=dashed"
        yield f'{ends} [label={label}, {style}, color="{colour}", fontcolor="{colour}"]'


def _look(lines: list[str], parameters: tuple[str, ...]) -> str:
    if not parameters:
        return f"label={_label(*lines)}"
    return f"label={_label(*lines, f'[{abridged(parameters, 3)}]')}{_PARAMETRIC}"


def _label(*lines: str) -> str:
    """A quoted label. Graphviz would act on backslashes and on HTML's entities."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(printable(line).translate(escapes) for line in lines) + '"'


def _run_graphviz(source: bytes, kind: str, place: Place) -> bytes:
    program = shutil.which("dot")
    if program is None:
        raise InputError(
            f"{kind.upper()} pictures need Graphviz, and its `dot` program is not on "
            f"the PATH; install Graphviz, or {_INSTEAD}",
            place,
        )
    # At most 80 inches a side, so that a large bitmap still fits in memory.
    size = ["-Gsize=80,80", "-Gdpi=110"] if kind == "png" else []
    try:
        return subprocess.run(
            [program, f"-T{kind}", *size],
            input=source,
            capture_output=True,
            timeout=MAX_LAYOUT_SECONDS,
            check=True,
        ).stdout
    except subprocess.TimeoutExpired:
        cause = f"Graphviz found no layout in {MAX_LAYOUT_SECONDS} seconds"
    except subprocess.CalledProcessError as error:
        cause = f"Graphviz failed: {error.stderr.decode(errors='replace').strip()}"
    raise InputError(f"{cause}; {_INSTEAD}", place)
