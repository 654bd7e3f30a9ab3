"""Saves a network in the format of a file's ending."""

import dataclasses
import importlib
import os
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, TypedDict, TypeVar

from propagen.errors import InputError, Place
from propagen.network.gates import GateVariable
from propagen.network.model import Network
from propagen.network.parts import UtilityTable, Variable
from propagen.notes import note
from propagen.writers import tables
from propagen.writers.bounds import IntervalKeeper, fitted_bounds
from propagen.writers.cautions import Remark, cautions
from propagen.writers.document import Document
from propagen.writers.names import Respelt, one_line, respelt

Titled = TypeVar("Titled", Variable, UtilityTable)


class Format(NamedTuple):
    title: str
    # Under propagen.writers. It offers SPELLINGS, PLAIN_SPELLINGS, render and perhaps
    # keeps_gate and kept_intervals, which says what is read back of a variable's bounds.
    module: str
    comment: str


_BIF = Format("BIF", "bif", "// {}")
_XMLBIF = Format("XMLBIF", "xmlbif", "<!-- {} -->")
_XDSL = Format("XDSL", "xdsl", "<!-- {} -->")
FORMATS = {
    ".bif": _BIF,
    ".pbif": _BIF,
    ".xml": _XMLBIF,
    ".xmlbif": _XMLBIF,
    ".bifxml": _XMLBIF,
    ".net": Format("Hugin NET", "hugin", "% {}"),
    ".xdsl": _XDSL,
}


class Saved(TypedDict):
    path: str
    format: str
    # False if the file held this network already.
    changed: bool
    # The parameters that were written as their values.
    values: dict[str, float]
    # The gates that were written as tables.
    expanded: list[str]
    respelt: list[Respelt]
    # The variables whose states' bounds were left out.
    bounds_left_out: list[str]
    # Those whose bounds were written without saying which state has each.
    bounds_in_doubt: list[str]


def write(
    network: Network,
    path: str | os.PathLike[str],
    values: Mapping[str, Any] | None = None,
    plain: bool = False,
    force: bool = False,
) -> Saved:
    """Save as BIF, XMLBIF, Hugin NET or XDSL, and say what had to be adapted.

    `values` replace the defaults of parameters. `plain` writes only tables of numbers.
    Without `force`, a file is replaced only if it is as propagen saved it.
    """
    # Imported here to keep `import propagen` quick.
    from propagen.saving.safe_writes import write_all

    if not isinstance(network, Network):
        raise TypeError("expected a Network, and then the file's name")
    file = Path(path)
    check_output(file, force)
    chosen = _format(file)
    writer = importlib.import_module(f"propagen.writers.{chosen.module}")
    network = network.with_values(values) if values else network
    extended = chosen is _BIF and not plain and _needs_extensions(network)
    if not extended:
        network = _without_what_is_lost(network, chosen)
    variables = _variables(network, writer, extended, plain)
    utilities = _utilities(network, extended)
    spellings = writer.PLAIN_SPELLINGS if plain else writer.SPELLINGS
    written = respelt(variables, utilities, spellings)
    bounds = fitted_bounds(
        written.variables, variables, _interval_keeper(writer, plain)
    )
    document = Document(
        title=spellings.network(one_line(network.name or file.stem)),
        variables=bounds.variables,
        utilities=written.utilities,
        left_out_utilities=network.left_out_utilities,
        parameters=list(network.parameters.values()) if extended else [],
        captions=_captions(variables, written.variables)
        | _captions(utilities, written.utilities),
        extended=extended,
    )
    if plain:
        document = _untitled(document)
    body = writer.render(document).encode()
    used = {} if extended else tables.values_used(network)
    saved = Saved(
        path=str(file),
        format=chosen.title,
        changed=bool(write_all({file: body + _seal(body, chosen)})),
        values={name: float(value) for name, value in used.items()},
        expanded=_expanded_gates(network, variables),
        respelt=written.changes,
        bounds_left_out=bounds.left_out,
        bounds_in_doubt=bounds.in_doubt,
    )
    remarks = [
        *_changes(saved),
        _lost_titles(variables, utilities, chosen, plain),
        *cautions(document, chosen is _XDSL, plain),
    ]
    for what, names in remarks:
        _note(f"{file}: {what}", names)
    return saved


def check_output(path: Path, force: bool = False) -> None:
    """Refuse what `write` would, for a command to call before it does long work."""
    chosen = _format(path)
    if force or not path.is_file():
        return
    # Git may have changed the line ends.
    content = path.read_bytes().replace(b"\r\n", b"\n")
    body = content[: -len(_seal(b"", chosen))]
    if content != body + _seal(body, chosen):
        raise InputError(
            "propagen did not save this file, or it has been edited since; "
            "move it, or replace it with --force (force=True)",
            Place(str(path)),
        )


def _format(path: Path) -> Format:
    if path.suffix.lower() not in FORMATS:
        cause = f"to save a network, end the name in one of {', '.join(FORMATS)}"
        raise InputError(cause, Place(str(path)))
    return FORMATS[path.suffix.lower()]


def _seal(body: bytes, chosen: Format) -> bytes:
    """The last line. People edit networks, so a mark alone would not protect their work."""
    text = f"Saved by propagen; checksum {zlib.crc32(body):08x}"
    return f"{chosen.comment.format(text)}\n".encode()


def _needs_extensions(network: Network) -> bool:
    has_utilities = network.utilities or network.left_out_utilities
    return bool(
        network.parameters or network.gates or network.decisions or has_utilities
    )


def _without_what_is_lost(network: Network, chosen: Format) -> Network:
    if chosen is not _BIF:
        return tables.with_whole_utilities(network)
    if network.decisions:
        raise InputError(f"plain BIF cannot hold the decision {network.decisions[0]!r}")
    _note("plain BIF cannot hold utilities, so they are left out", network.utilities)
    return network.without_utilities()


def _utilities(network: Network, extended: bool) -> list[UtilityTable]:
    if extended:
        return list(network.utilities.values())
    return tables.numeric_utilities(network)


def _captions(given: list[Titled], written: list[Titled]) -> dict[str, str]:
    return {w.name: one_line(g.title or g.name) for g, w in zip(given, written)}


def _untitled(document: Document) -> Document:
    """pyAgrum names variables by GeNIe's titles, and pgmpy reads code in Hugin's."""
    return dataclasses.replace(
        document,
        variables=[
            dataclasses.replace(v, title="", state_titles=())
            for v in document.variables
        ],
        utilities=[dataclasses.replace(u, title="") for u in document.utilities],
        captions={name: name for name in document.captions},
    )


def _variables(
    network: Network, writer: ModuleType, extended: bool, plain: bool
) -> list[Variable]:
    if extended:
        generations = tables.generations(network.variables.values())
        return [tables.with_rows(v, tables.rescaled) for g in generations for v in g]
    if plain or not hasattr(writer, "keeps_gate"):
        return tables.numeric_variables(network)
    return tables.numeric_variables(network, writer.keeps_gate)


def _interval_keeper(writer: ModuleType, plain: bool) -> IntervalKeeper:
    """A property, as in BIF, holds any bounds, and other tools pass over it."""
    if not hasattr(writer, "kept_intervals"):
        return lambda intervals: intervals
    return (lambda intervals: ()) if plain else writer.kept_intervals


def _expanded_gates(network: Network, written: Iterable[Variable]) -> list[str]:
    plain = [one.name for one in written if not isinstance(one, GateVariable)]
    return [name for name in plain if isinstance(network.variables[name], GateVariable)]


def _changes(saved: Saved) -> Iterator[Remark]:
    spellings = [
        f"{change['state'] or change['variable']!r} as {change['written']!r}"
        for change in saved["respelt"]
    ]
    title = saved["format"]
    yield "parameters are written as their values", list(saved["values"])
    yield "gates are written as tables", saved["expanded"]
    yield f"names that {title} cannot hold are respelt", spellings
    yield "the bounds of states are left out (BIF keeps them)", saved["bounds_left_out"]
    yield f"{title} does not say which state has a bound", saved["bounds_in_doubt"]


def _lost_titles(
    variables: list[Variable],
    utilities: list[UtilityTable],
    chosen: Format,
    plain: bool,
) -> Remark:
    if plain:
        names = [v.name for v in variables if v.title or v.state_titles]
        return "a plain file has no titles", names + [
            u.name for u in utilities if u.title
        ]
    names = [
        v.name for v in variables if v.state_titles and chosen not in (_BIF, _XMLBIF)
    ]
    return "the titles of states are left out (BIF keeps them)", names


def _note(what: str, names: Iterable[str]) -> None:
    distinct = list(dict.fromkeys(names))
    more = f", and {len(distinct) - 5:,} more" if len(distinct) > 5 else ""
    if distinct:
        note(f"{what}: {', '.join(distinct[:5])}{more}")
