"""The text of a module, and of a support file that several modules share."""

from collections.abc import Iterable, Sequence

from propagen.backends.comments import comment_lines
from propagen.backends.jinja import environment
from propagen.backends.labels import intervals, null_states
from propagen.backends.options import Options
from propagen.backends.python import imports, messages, tables
from propagen.backends.python.assembly import Assembly
from propagen.backends.python.limits import check_memory, check_text
from propagen.backends.python.literals import number, string, strings, tuple_of
from propagen.backends.python.pasting import LAYERS, Pasting, Section, layer_of
from propagen.backends.python.support_code import Import, SupportName
from propagen.backends.python.wrapping import Wrapper
from propagen.backends.sections import heading
from propagen.planner.plan import Plan
from propagen.saving.marker import MARKER

_OWN_NAMES = ("Evidence", "OBSERVABLES", "PARAMETERS", "TARGETS", "VARIABLES")
_SHARED_LAYERS = LAYERS.keys() - {"api"}


def render(plan: Plan, options: Options) -> str:
    check_text(plan)
    return _render(plan, options, for_readers=True)


def render_for_memory(plan: Plan, options: Options) -> str:
    """The same module without what only readers need: line breaks and row labels."""
    return _render(plan, options, for_readers=False)


def render_support(modules: Sequence[tuple[Plan, Options]]) -> str:
    pasting = _pasting([Assembly(*module) for module in modules])
    headers = dict.fromkeys(options.header for _, options in modules if options.header)
    return _template(
        "support",
        header="\n".join(headers),
        imports=imports.import_lines(pasting.taken_by(_SHARED_LAYERS)),
        sections=pasting.sections(_SHARED_LAYERS),
    )


def _render(plan: Plan, options: Options, for_readers: bool) -> str:
    check_memory(plan, options.backend)
    assembly, wrapper = Assembly(plan, options), Wrapper(for_readers)
    pasting, layers = _pasting([assembly]), ["api"] if options.support else LAYERS
    taken = pasting.taken_by(["api"]).union(assembly.roots)
    used = [one for one in taken if isinstance(one, SupportName)]
    exports = [*_OWN_NAMES, *(name for _, name in used if not name.startswith("_"))]
    if plan.network.decisions:
        exports.append("DECISIONS")
    libraries = pasting.taken_by(layers).union(_own_imports(plan, options, assembly))
    import_text = imports.import_lines(libraries)
    if options.support:
        shared = [name for file, name in used if layer_of(file) != "api"]
        import_text += "\n\n" + _support_import(options.support, shared)
    return _template(
        "module",
        header=options.header,
        origin=_origin(plan, options),
        needs=_needs(options),
        imports=import_text,
        exports=imports.filled(map(string, imports.constants_first(exports))),
        network=_network_parts(plan, assembly, wrapper, for_readers),
        messages=[
            Section(title, "\n".join(wrapper.statements(statements)))
            for title, statements in messages.paragraphs(plan)
        ],
        sections=pasting.sections(layers),
        sweep_costs=assembly.sweep_costs,
        assembly_lines=wrapper.code(assembly.lines),
    )


def _template(name: str, header: str | None, **values: object) -> str:
    template = environment().get_template(f"python/{name}.py.jinja")
    comments = comment_lines(header, "#")
    return template.render(marker=MARKER, header=comments, heading=heading, **values)


def _network_parts(
    plan: Plan, assembly: Assembly, wrapper: Wrapper, labelled: bool
) -> dict[str, object]:
    source, parameters = plan.source, plan.source.parameters.values()
    states = {name: variable.states for name, variable in source.variables.items()}
    readings = intervals(plan)
    items = {
        "variables": [
            f"{string(n)}: {strings(states[n])},"
            for n in (() if _evidence_lists_all(plan) else states)
        ],
        "evidence": [
            f"{string(name)}: Literal[{', '.join(map(string, states[name]))}]"
            f"{' | float' if name in readings else ''},"
            for name in plan.observables
        ],
        "parameters": [
            f"{string(p.name)}: {tuple_of(map(number, (p.value, *p.range)))},"
            for p in parameters
            if not p.definition
        ],
        "spellings": [
            f"{string(text)}: {string(form)},"
            for text, form in assembly.spellings.items()
        ],
        "intervals": [f"{string(n)}: {strings(i)}," for n, i in readings.items()],
        "given": [f"{string(n)}: {string(s)}," for n, s in plan.given.items()],
        "null_states": [
            f"{string(n)}: {string(s)}," for n, s in null_states(plan).items()
        ],
    }
    hidden = {
        "links": messages.link_items(plan) if plan.gates else [],
        "combinations": messages.combination_items(plan) if plan.gates else [],
    }
    parametric = [name for name, v in plan.network.variables.items() if v.parameters]
    return {
        **{name: "\n".join(wrapper.items(some)) for name, some in items.items()},
        **{name: "\n".join(wrapper.plain_items(some)) for name, some in hidden.items()},
        "targets": _all_or_listed(plan.targets, plan),
        "observables": _all_or_listed(plan.observables, plan),
        "decisions": _listed(source.decisions) if source.decisions else None,
        "parametric": _listed(parametric) if assembly.has_parameters else None,
        "is_narrowed": min(len(plan.targets), len(plan.observables)) < len(states),
        "tables": (
            tables.table_item(source.variables[name], labelled)
            for name in states
            if name not in plan.gates
        ),
        "gates": list(map(tables.gate_item, plan.gates.values())),
    }


def _evidence_lists_all(plan: Plan) -> bool:
    """Whether it lists all variables' states and no more, so nothing need repeat them."""
    return len(plan.observables) == len(plan.source.variables) and not intervals(plan)


def _all_or_listed(names: Sequence[str], plan: Plan) -> str:
    is_all = len(names) == len(plan.source.variables)
    return "tuple(VARIABLES)" if is_all else _listed(names)


def _listed(names: Sequence[str]) -> str:
    if len(line := strings(names)) <= 50:
        return line
    return "(\n" + "".join(f"    {string(name)},\n" for name in names) + ")"


def _pasting(assemblies: Sequence[Assembly]) -> Pasting:
    return Pasting(
        [root for assembly in assemblies for root in assembly.roots],
        [name for assembly in assemblies for name in assembly.attributes],
        set.intersection(*(assembly.left_out for assembly in assemblies)),
    )


def _own_imports(plan: Plan, options: Options, assembly: Assembly) -> list[Import]:
    is_absolute = bool(options.support and not options.support.startswith("."))
    needed = {
        Import("collections.abc", "Callable"): True,
        Import("typing", "TypedDict"): True,
        Import("typing", "Literal"): bool(plan.observables),
        Import("typing", "get_args"): _evidence_lists_all(plan),
        Import("import functools"): not options.numeric,
        Import("typing", "Any"): assembly.has_parameters or bool(plan.gates),
        Import("typing", "TYPE_CHECKING"): is_absolute,
    }
    return [one for one, is_needed in needed.items() if is_needed]


def _support_import(support: str, names: Iterable[str]) -> str:
    if support.startswith("."):
        return imports.from_import(support, names)
    # In a folder with no __init__.py, a module may be imported either way.
    return "\n".join(
        [
            "if TYPE_CHECKING or not __package__:",
            imports.from_import(support, names, "    "),
            "else:",
            imports.from_import(f".{support}", names, "    "),
        ]
    )


def _origin(plan: Plan, options: Options) -> str:
    """For the docstring, in whose quotes it stays."""
    name = options.source or plan.source.name
    return string(name[:44])[1:-1] if name else "the tables below"


def _needs(options: Options) -> str:
    library = "NumPy" if options.backend == "numpy" else "the standard library"
    return "its support file" if options.support else f"only {library}"
