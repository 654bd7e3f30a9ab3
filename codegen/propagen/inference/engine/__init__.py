"""The engine of generated modules, for any list of tables with named axes."""

from propagen.inference.engine.algebras import (
    FLOATS,
    WIDE,
    Factor,
    NumericAlgebra,
    safely,
)
from propagen.inference.engine.routes import Messages, Route, RouteStep

__all__ = [
    "FLOATS",
    "WIDE",
    "Factor",
    "Messages",
    "NumericAlgebra",
    "Route",
    "RouteStep",
    "safely",
]
