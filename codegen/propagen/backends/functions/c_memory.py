"""The memory that a function in C needs. Code and stack are bounds for GCC on x86-64."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from propagen.circuit.statements import CodeStatement, Loop, LoopOver, Store, UnlessZero

_LONGEST_UNROLLED = 5
_MOST_COPIES = 64
# Of a name or a number in the source, with the operation that takes it.
_BYTES_OF_A_WORD = 8
_WORD = re.compile(r"\w[\w.]*(?:->[\w.]+)?")
_COMMENT = re.compile(r"//.*")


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


def code_bytes(texts: Iterable[str], loads: Iterable[Load]) -> int:
    words = sum(len(_WORD.findall(_COMMENT.sub("", text))) for text in texts)
    return _BYTES_OF_A_WORD * words + 12 * sum(one.operands for one in loads)


def kernel_frame(loads: Iterable[Load]) -> int:
    """The largest frame of a step's function. It may spill most operands."""
    return max((64 + 6 * one.operands + 48 * one.depth for one in loads), default=0)
