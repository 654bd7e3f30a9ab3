"""The text of a file that a user names."""

import gzip
import io
import zlib
from pathlib import Path
from typing import NamedTuple

from bs4.dammit import UnicodeDammit

from propagen.errors import InputError, Place
from propagen.readers import foreign, limits

_GZIP_MARK = b"\x1f\x8b"


class SourceText(NamedTuple):
    """Text with `\\n` for every line end, and the encoding that it was read in."""

    file: str
    text: str
    encoding: str

    def place(self, line: int | None = None) -> Place:
        return Place(self.file, line)

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1


def load_source(path: Path) -> SourceText:
    place = Place(str(path))
    data = _contents(path, place)
    if not data:
        raise InputError("the file is empty", Place(place.file, 1))
    if other := foreign.by_content(data):
        raise InputError(other.refusal, Place(place.file, 1))
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"])
    text = (decoded.unicode_markup or "").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        cause = "this is not a text file; save it in a text format, as UTF-8"
        other = foreign.by_extension(without_gz(path).suffix.lower())
        raise InputError(other.refusal if other else cause, place)
    return SourceText(place.file, text, decoded.original_encoding or "")


def without_gz(path: Path) -> Path:
    return Path(path.stem) if path.suffix.lower() == ".gz" else path


def _contents(path: Path, place: Place) -> bytes:
    try:
        with path.open("rb") as file:
            zipped = file.peek(2).startswith(_GZIP_MARK)
            stream: io.BufferedIOBase = gzip.GzipFile(fileobj=file) if zipped else file
            data = stream.read(limits.MAX_FILE_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"the gzip file is damaged: {error}", place) from None
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}", place) from None
    if len(data) > limits.MAX_FILE_BYTES:
        limit = limits.MAX_FILE_BYTES // 2**20
        raise InputError(f"a file may hold at most {limit} MiB, unzipped", place)
    return data
