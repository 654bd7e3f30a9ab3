"""Whether a project's generated files are up to date."""

import dataclasses
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from propagen.errors import InputError, Place
from propagen.progress import Progress, quiet
from propagen.project.modules import Module, build_all
from propagen.project.project_file import read_project
from propagen.project.staleness import Differences, compare_with_disk


def check(project: str | os.PathLike[str] | None = None) -> dict[str, Any]:
    """What `propagen check --format json` prints. All values are empty if all is well.

    `project` is the project file, by default the nearest one. Nothing is written.
    """
    try:
        modules = read_project(None if project is None else Path(project))
    except OSError as error:
        raise InputError(str(error.strerror), Place(str(error.filename))) from None
    return dataclasses.asdict(differences_in(modules))


def differences_in(
    modules: Sequence[Module], progress: Progress = quiet
) -> Differences:
    files = build_all(modules, progress)
    return compare_with_disk({path: built.text for path, built in files.items()})
