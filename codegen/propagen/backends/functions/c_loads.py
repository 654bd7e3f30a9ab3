"""Which loops GCC is asked to unroll, and how much code that makes of them."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from propagen.circuit.statements import CodeStatement, Loop, LoopOver, Store, UnlessZero

_LONGEST_UNROLLED = 5
_MOST_COPIES = 64


class Load(NamedTuple):
    """What a step's loops come to, once the compiler has unrolled them."""

    # The entries and counters in all the copies of its statements.
    operands: int
    # Its deepest nest.
    depth: int


def is_short(loop: Loop) -> bool:
    """Whether it and the loops inside it make few copies of a statement."""
    lengths = [loop.length]
    while isinstance(inner := loop.body[0], Loop):
        loop = inner
        lengths.append(loop.length)
    few = max(lengths) <= _LONGEST_UNROLLED and math.prod(lengths) <= _MOST_COPIES
    return few and len(loop.body) == 1


def load(statements: Iterable[CodeStatement], unrolls: bool) -> Load:
    operands, depth = 0, 0
    for statement in statements:
        if isinstance(statement, Store):
            operands += 1 + sum(map(len, statement.value))
        elif isinstance(statement, Loop | LoopOver | UnlessZero):
            inner = load(statement.body, unrolls)
            copies = 1
            if isinstance(statement, Loop) and unrolls and is_short(statement):
                copies = statement.length
            operands += 1 + copies * inner.operands
            depth = max(depth, inner.depth + 1)
    return Load(operands, depth)
