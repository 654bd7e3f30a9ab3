"""Finds and reads `propagen.toml`, or `[tool.propagen]` in `pyproject.toml`."""

import os
import re
import tomllib
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from propagen.errors import InputError, Place
from propagen.evidence.text import GivenFindings
from propagen.project.model_options import ModelOptions
from propagen.project.modules import Module
from propagen.project.toml_table import TomlTable
from propagen.readers.source import load_source

_MODULE_KEYS = (
    "network",
    "output",
    "backend",
    "with",
    "targets",
    "observables",
    "parameters",
    "normalize",
    "numeric",
    "header",
    "support",
    "function",
    "unroll",
    "slices",
    "do",
    "given",
    "findings",
)
_MODULE_HEADER = re.compile(r"\s*\[\[\s*(tool\s*\.\s*propagen\s*\.\s*)?module\s*\]\]")


def find_project_file() -> Path:
    """The nearest one, in the working folder or above it."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        own = Path(os.path.relpath(folder / "propagen.toml"))
        shared = own.with_name("pyproject.toml")
        in_shared = shared.is_file() and _settings(shared) is not None
        if in_shared and own.exists():
            raise InputError(
                f"both {own} and [tool.propagen] in {shared} list modules; keep one, "
                "or choose with --project (project=)"
            )
        if in_shared or own.exists():
            return shared if in_shared else own
    raise InputError(
        "found no propagen.toml, and no pyproject.toml with "
        "[[tool.propagen.module]], in this folder or above it"
    )


def read_project(path: Path | None = None) -> list[Module]:
    """The modules that a project file lists, with paths from the working folder."""
    path = path or find_project_file()
    settings = _settings(path)
    if settings is None:
        raise InputError("there is no [[tool.propagen.module]]", Place(str(path)))
    # First, since another version may know other keys.
    if "required-version" in settings.values:
        _require_version(settings)
    settings.allow("module", "required-version")
    modules = [_module(table, path.parent) for table in _module_tables(settings)]
    outputs = set()
    for module in modules:
        output = os.path.realpath(module.output)
        if output in outputs:
            cause = f"{module.output} is the output of an earlier module too"
            raise InputError(cause, module.place)
        outputs.add(output)
    return modules


def _require_version(settings: TomlTable) -> None:
    from importlib.metadata import version

    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    text, place = settings.text("required-version"), settings.place("required-version")
    try:
        accepted = SpecifierSet(f"=={text}" if text[0].isdigit() else text)
    except InvalidSpecifier:
        accepted = SpecifierSet()
    # An empty set, as of blank text, would accept every version.
    if not accepted:
        cause = f'required-version must be like "1.2.0" or ">=1.2,<2", not {text!r}'
        raise InputError(cause, place)
    running = version("propagen")
    if not accepted.contains(running, prereleases=True):
        cause = f"the project requires propagen {text}, and this is {running}"
        raise InputError(cause, place)


def _settings(path: Path) -> TomlTable | None:
    source = load_source(path) if path.stat().st_size else None
    text = source.text if source else ""
    try:
        values: Any = tomllib.loads(text, parse_float=Decimal)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"not valid TOML: {error}", Place(str(path))) from None
    lines = text.split("\n")
    if path.name != "pyproject.toml":
        return TomlTable(values, str(path), lines, 0)
    table = TomlTable(values, str(path), lines, 0).table("tool")
    return table.table("propagen") if "propagen" in table.values else None


def _module_tables(settings: TomlTable) -> Iterator[TomlTable]:
    listed = settings.values.get("module")
    if not (listed and isinstance(listed, list)) or {*map(type, listed)} != {dict}:
        cause = "list each module under [[module]], with double brackets"
        raise InputError(cause, settings.place("module"))
    starts = [
        at for at, line in enumerate(settings.lines) if _MODULE_HEADER.match(line)
    ]
    if len(starts) != len(listed):
        starts = [settings.start] * len(listed)
    for values, start in zip(listed, starts):
        yield TomlTable(values, settings.file, settings.lines, start)


def _module(table: TomlTable, folder: Path) -> Module:
    table.allow(*_MODULE_KEYS)
    entries: list[tuple[str, str]] = []
    ranges = {}
    parameters = table.table("parameters")
    for name in parameters.values:
        parameter = parameters.table(name)
        parameter.allow("entry", "range")
        entries += [(name, entry) for entry in parameter.texts("entry") or ()]
        if "range" in parameter.values:
            ranges[name] = parameter.interval("range")
        elif not parameter.texts("entry"):
            cause = f"parameter {name!r} needs an entry or a range"
            raise InputError(cause, parameter.place())
    return Module(
        network=_path(table, "network", folder),
        output=_path(table, "output", folder),
        backend=table.optional_text("backend"),
        extras=frozenset(table.texts("with") or ()),
        targets=table.texts("targets"),
        observables=table.texts("observables"),
        model=ModelOptions(
            tuple(entries),
            ranges,
            table.flag("normalize"),
            table.count("slices"),
            _findings(table, "do"),
        ),
        numeric=table.flag("numeric"),
        header=table.optional_text("header"),
        support=_path(table, "support", folder) if "support" in table.values else None,
        function=table.optional_text("function"),
        unroll=table.flag("unroll") if "unroll" in table.values else None,
        given=_findings(table, "given"),
        findings=_paths(table, "findings", folder),
        place=table.place(),
    )


def _findings(table: TomlTable, key: str) -> GivenFindings:
    """`{ X = "x" }`, or `["X=x"]` as on the command line."""
    if not isinstance(table.values.get(key), dict):
        return table.texts(key) or ()
    findings = table.table(key)
    for name, value in findings.values.items():
        # As evidence, these would count as missing, and be left out.
        is_nan = isinstance(value, Decimal) and value.is_nan()
        if is_nan or not str(value).strip():
            raise InputError(f"{key}: {name!r} needs a state", findings.place(name))
    return findings.values


def _path(table: TomlTable, key: str, folder: Path) -> Path:
    return _checked_path(table, key, folder, table.text(key))


def _paths(table: TomlTable, key: str, folder: Path) -> tuple[Path, ...]:
    texts = table.texts(key) or ()
    return tuple(_checked_path(table, key, folder, text) for text in texts)


def _checked_path(table: TomlTable, key: str, folder: Path, text: str) -> Path:
    # In TOML, "src\triage.py" holds a tab.
    if "\\" in text or any(character < " " for character in text):
        cause = f"write {key} with forward slashes, not as {text!r}"
        raise InputError(cause, table.place(key))
    return folder / text
