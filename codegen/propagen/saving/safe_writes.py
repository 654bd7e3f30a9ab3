"""Writing files so that a failure, or a wrong path, loses nothing."""

import contextlib
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from propagen.errors import InputError, Place
from propagen.saving.marker import MARKER
from propagen.saving.termination import cleaned_up_by

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def is_generated(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(1024)
    first_line = head if head.startswith(PNG_SIGNATURE) else head.partition(b"\n")[0]
    return MARKER.encode() in first_line


def holds(path: Path, content: bytes) -> bool:
    """Whether the file has this content. Git may have changed its line ends."""
    if not path.is_file():
        return False
    present = path.read_bytes()
    return content in (present, present.replace(b"\r\n", b"\n"))


def refuse_inputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    sources = [path for path in inputs if path.exists()]
    for output in outputs:
        if output.is_file() and any(map(output.samefile, sources)):
            cause = "this file is an input; choose another name for the output"
            raise InputError(cause, Place(str(output)))


def refuse_foreign(outputs: Iterable[Path]) -> None:
    for output in outputs:
        if output.is_file() and not is_generated(output):
            raise foreign_file(output)


def foreign_file(path: Path) -> InputError:
    cause = "propagen did not generate this file; move it, or replace it with --force"
    return InputError(cause, Place(str(path)))


def write_all(contents: Mapping[Path, bytes]) -> list[Path]:
    """Write every file that would change, or none. Returns those that changed."""
    changed = [path for path, content in contents.items() if not holds(path, content)]
    with _drafts(changed) as drafts:
        for draft in drafts:
            with _naming(draft.name):
                draft.path.write_bytes(contents[draft.name])
                draft.keep_backup()
        with contextlib.ExitStack() as undo:
            for draft in drafts:
                draft.publish()
                undo.callback(draft.restore)
            undo.pop_all()
    return changed


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Where to write a file that takes this one's place if the block succeeds."""
    if path.is_char_device() or path.is_fifo():
        yield path
        return
    with _drafts([path]) as (draft,):
        with _naming(path):
            yield draft.path
        draft.publish()


class _PendingFile:
    """A file's next content, beside it so that renaming is atomic."""

    def __init__(self, name: Path) -> None:
        self.name = name
        # A symbolic link stays, and the file behind it changes.
        self._target = Path(os.path.realpath(name))
        self.path = self._target.with_name(f".propagen-{os.urandom(8).hex()}.new")
        self._backup = self.path.with_suffix(".old")
        self._new_folders = [f for f in self._target.parents if not f.exists()]

    def create(self) -> None:
        if self._target.exists() and not self._target.is_file():
            raise InputError("this is not a regular file", Place(str(self.name)))
        with _naming(self.name):
            self._target.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(exist_ok=False)
            if self._target.exists():
                self.path.chmod(self._target.stat().st_mode | 0o200)

    def keep_backup(self) -> None:
        if self._target.exists():
            shutil.copy2(self._target, self._backup)

    def publish(self) -> None:
        with _naming(self.name):
            with self.path.open("ab") as file:
                os.fsync(file.fileno())
            if self._target.exists():
                shutil.copymode(self._target, self.path)
            self.path.replace(self._target)

    def restore(self) -> None:
        if self._backup.exists():
            self._backup.replace(self._target)
        else:
            self._target.unlink()

    def discard(self) -> None:
        for leftover in (self.path, self._backup):
            with contextlib.suppress(OSError):
                leftover.unlink()
        # Only folders that nothing was published in are empty.
        with contextlib.suppress(OSError):
            for folder in self._new_folders:
                folder.rmdir()


@contextlib.contextmanager
def _drafts(paths: Iterable[Path]) -> Iterator[list[_PendingFile]]:
    """None of them outlasts the block, even if the process is told to end."""
    drafts = list(map(_PendingFile, paths))

    def discard() -> None:
        for draft in drafts:
            draft.discard()

    with cleaned_up_by(discard):
        for draft in drafts:
            draft.create()
        yield drafts


@contextlib.contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Report a failure under the user's name for the file, and not the draft's."""
    try:
        yield
    except OSError as error:
        in_the_way = isinstance(error, FileExistsError)
        reason = f"{error.filename} is not a folder" if in_the_way else error.strerror
        raise InputError(f"cannot write the file: {reason}", Place(str(path))) from None
