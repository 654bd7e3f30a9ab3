"""Declares what a generated module defines at its end. This file is never pasted."""

from .engine import Engine
from .model import Model
from .symbolic import Symbolic

_MODEL: Model
_ENGINE: Engine
_SYMBOLIC: Symbolic
