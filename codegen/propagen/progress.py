"""How long work reports on itself."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, stage: str, fraction: float | None = None, /) -> None:
        """`fraction` is the part of the stage that is done, if that is known."""


def quiet(stage: str, fraction: float | None = None, /) -> None:
    """Shows no progress."""
