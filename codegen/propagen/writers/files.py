"""Saves a network in the format of a file's ending."""

import os
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypedDict

from propagen.errors import InputError, Place
from propagen.network.model import Network
from propagen.writers.adapting import adapted
from propagen.writers.formats import OutputFormat, format_of
from propagen.writers.names import Respelt
from propagen.writers.remarks import Remark, cautions, note_all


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

    `values` replace the defaults of parameters. `plain` writes only tables of numbers
    and simple names. Without `force`, a file is replaced only if it is as propagen
    saved it.
    """
    # Imported here to keep `import propagen` quick.
    from propagen.saving.safe_writes import write_all

    if not isinstance(network, Network):
        raise TypeError("expected a Network, and then the file's name")
    file = Path(path)
    check_output(file, force)
    chosen = format_of(file)
    network = network.with_values(values) if values else network
    result = adapted(network, network.name or file.stem, chosen, plain)
    body = chosen.writer.render(result.document).encode()
    saved = Saved(
        path=str(file),
        format=chosen.title,
        changed=bool(write_all({file: body + _seal(body, chosen)})),
        values=result.values,
        expanded=result.expanded,
        respelt=result.respelt,
        bounds_left_out=result.bounds_left_out,
        bounds_in_doubt=result.bounds_in_doubt,
    )
    note_all(file, [*_changes(saved), *result.losses])
    note_all(file, cautions(result.document, file, plain))
    return saved


def check_output(path: Path, force: bool = False) -> None:
    """Refuse what `write` would, for a command to call before it does long work."""
    chosen = format_of(path)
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


def _seal(body: bytes, chosen: OutputFormat) -> bytes:
    """The last line. People edit networks, so a mark alone would not protect their work."""
    text = f"Saved by propagen; checksum {zlib.crc32(body):08x}"
    return f"{chosen.comment.format(text)}\n".encode()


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
