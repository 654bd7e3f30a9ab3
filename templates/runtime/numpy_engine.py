"""The NumPy back end"""

from __future__ import annotations

import functools

from .array_program import ArrayProgram
from .arrays import ArrayAlgebra
from .engine import Engine
from .estimates import Speeds
from .wide_arrays import WideArrayAlgebra
from .workspaces import WideWorkspace, Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .circuit import Scope
    from .engine import Swept
    from .model import Model, Question


class NumpyEngine(Engine):
    Floats = ArrayAlgebra
    Wide = WideArrayAlgebra
    SPEEDS = Speeds(product=0.00045, step=0.1, level=3.5)

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        # Each thread takes a workspace while it works, and makes one if none is idle.
        self._idle: dict[type, list[Workspace]] = {Workspace: [], WideWorkspace: []}

    @functools.cached_property
    def _program(self) -> ArrayProgram:
        return ArrayProgram(self.model)

    def sweep(self, algebra: Any, question: Question, targets: Scope) -> Swept:
        rescaling = self.rescaling(algebra, question)
        kind = Workspace if algebra is self.floats else WideWorkspace
        try:
            workspace = self._idle[kind].pop()
        except IndexError:
            workspace = kind(algebra, self._program)
        try:
            return workspace.run(question, targets, rescaling)
        finally:
            self._idle[kind].append(workspace)
