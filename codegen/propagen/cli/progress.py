"""Progress on standard error, shown only for long work on a terminal."""

import sys
import threading
from typing import TYPE_CHECKING, Self

from propagen.text.names import printable

if TYPE_CHECKING:
    import rich.progress

QUIET_SECONDS = 0.7


class ProgressBar:
    """In `with ProgressBar() as progress:`, call `progress("stage")` as work goes on."""

    def __init__(self, shown: bool = True) -> None:
        self._stage = "working"
        self._shown = shown and sys.stderr.isatty()
        self._fraction: float | None = None
        self._display: rich.progress.Progress | None = None
        self._timer = threading.Timer(QUIET_SECONDS, self._show)

    def __call__(self, stage: str, fraction: float | None = None) -> None:
        self._stage, self._fraction = stage, fraction
        if self._display:
            self._display.update(
                self._display.task_ids[0],
                description=printable(stage),
                total=None if fraction is None else 1,
                completed=fraction,
            )

    def __enter__(self) -> Self:
        if self._shown:
            self._timer.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._timer.cancel()
        if self._timer.is_alive():
            self._timer.join()
        if self._display:
            self._display.stop()

    def _show(self) -> None:
        from rich import console, progress

        display = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            progress.TimeRemainingColumn(),
            console=console.Console(stderr=True, markup=False, emoji=False),
            transient=True,
            redirect_stdout=False,
        )
        display.add_task("", total=None)
        display.start()
        self._display = display
        self(self._stage, self._fraction)
