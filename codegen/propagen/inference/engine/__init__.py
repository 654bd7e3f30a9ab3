"""The engine of generated modules, for any list of tables with named axes."""

from propagen.inference.engine.algebras import FLOATS, WIDE, Algebra, Factor, safely
from propagen.inference.engine.routes import Messages, Route, Step

__all__ = ["FLOATS", "WIDE", "Algebra", "Factor", "Messages", "Route", "Step", "safely"]
