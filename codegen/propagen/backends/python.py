"""The `python` and `numpy` back ends. They differ only in the support code pasted in."""

from propagen.backends import python_literals as literals
from propagen.backends.jinja import environment
from propagen.backends.options import MARKER, Options
from propagen.backends.python_kernels import unrolled_kernels
from propagen.backends.python_plan import render_plan
from propagen.backends.python_support import paste
from propagen.identifiers import identifier
from propagen.network.parts import Variable
from propagen.planner.limits import too_large
from propagen.planner.plan import Plan

_LINE_LENGTH = 88

# A float takes 8 bytes in an array. In a list, with its kernel's places, about 150.
_MAX_MESSAGE_ENTRIES = {"python": 30_000_000, "numpy": 500_000_000}

# Files of templates/runtime. Public functions come first, and a class after its base.
_PUBLIC_FILES = {
    "": "api",
    "numpy": "api_batch",
    "analysis": "api_analysis",
    "sessions": "api_sessions",
}
_SUPPORT_FILES = {
    "": """errors labels polynomial formula_text formula tables circuit model relevance
        witness routing reordering algebra lists rescaling estimates engine packing exact
        symbolic lottery""",
    "python": "python_engine",
    "numpy": """arrays wide_arrays array_program workspaces numpy_engine columns routes
        batch""",
    "analysis": """routes components derivatives polytope bernstein region subdivision
        vertex_grid fractional vertices bounding""",
    "sessions": "routes joint store",
}
_EXPORTS = {
    "": """OBSERVABLES PARAMETERS TARGETS VARIABLES Formula Parameter FormulaTooLarge
        ImpossibleEvidence TableTooLarge symbol marginals evidence_probability
        log_evidence_probability symbolic_marginals symbolic_evidence_probability""",
    "numpy": "marginals_batch",
    "analysis": """Bounds Components Response Sensitivity bounds canonical_components
        gradient responses sensitivities""",
    "sessions": "Session joint",
}


def render(plan: Plan, options: Options) -> str:
    _check_memory(plan, options.backend)
    network = plan.network
    features = ["", options.backend, *sorted(options.extras)]

    def chosen(table: dict[str, str]) -> list[str]:
        names = " ".join(table.get(feature, "") for feature in features).split()
        return list(dict.fromkeys(names))

    imports, sections = paste(chosen(_PUBLIC_FILES) + chosen(_SUPPORT_FILES))
    plan_source = render_plan(plan)
    standard = options.backend == "python"
    extras = ",".join(sorted(options.extras))
    return (
        environment()
        .get_template("python/module.py.jinja")
        .render(
            marker=MARKER,
            title=f"`{identifier(network.name)}`" if network.name else "below",
            needs="only the standard library" if standard else "only NumPy",
            options=f"`--backend {options.backend}{' --with ' * bool(extras)}{extras}`",
            heading=_heading,
            imports=imports,
            exports=_exports(chosen(_EXPORTS)),
            variables=[
                (literals.string(name), literals.strings(variable.states))
                for name, variable in network.variables.items()
            ],
            roles=[
                (
                    role,
                    (
                        None
                        if len(names) == len(network.variables)
                        else [*map(literals.string, names)]
                    ),
                )
                for role, names in (
                    ("TARGETS", plan.targets),
                    ("OBSERVABLES", plan.observables),
                )
            ],
            parameters=[
                (
                    literals.string(name),
                    literals.tuple_of(map(literals.number, (p.value, *p.range))),
                )
                for name, p in network.parameters.items()
            ],
            tables=map(_table, network.variables.values()),
            plan=plan_source,
            sections=sections,
            kernels=unrolled_kernels(network, plan_source) if standard else [],
            engine="PythonEngine" if standard else "NumpyEngine",
        )
    )


def _check_memory(plan: Plan, backend: str) -> None:
    entries, limit = plan.cost.message_entries, _MAX_MESSAGE_ENTRIES[backend]
    if entries > limit:
        largest = plan.cost.largest_clique
        raise too_large(
            f"its messages have {entries:,} entries, and `{backend}` holds {limit:,}",
            largest.variables,
            largest.size,
            "--backend numpy, or " if entries <= _MAX_MESSAGE_ENTRIES["numpy"] else "",
        )


def _heading(title: str) -> str:
    return f"# --- {title} ".ljust(_LINE_LENGTH, "-").rstrip()


def _exports(names: list[str]) -> str:
    ordered = sorted(names, key=lambda name: (not name.isupper(), name))
    return "__all__ = [\n" + "".join(f'    "{name}",\n' for name in ordered) + "]"


def _table(variable: Variable) -> dict[str, str]:
    # Large networks repeat their rows, and the readers share equal ones.
    distinct = {id(row): row for row in variable.rows}
    texts = {
        key: literals.tuple_of(map(literals.number, row))
        for key, row in distinct.items()
    }
    return {
        "name": literals.string(variable.name),
        "parents": literals.strings(variable.parents),
        "rows": "\n".join(
            f"        {literals.strings(labels)}: {texts[id(row)]},"
            for labels, row in variable.labelled_rows()
        ),
    }
