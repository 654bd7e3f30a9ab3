"""Kernels written out term by term, for the small steps of a plan."""

import math
import re
from typing import Any, NamedTuple

from propagen.network.model import Network
from propagen.templates.runtime.circuit import UNIT, Circuit, table_scope
from propagen.templates.runtime.lists import positions, step_shape

# Written-out code is three times as fast as the general kernel, but must be compiled.
_LARGEST_KERNEL = 400
_ALL_KERNELS = 8_000


class Kernel(NamedTuple):
    shape: str
    name: str
    lefts: str
    rights: str
    entries: list[str]


def unrolled_kernels(network: Network, plan_source: str) -> list[Kernel]:
    circuit, sizes = _record(network, plan_source)
    steps = {}
    for slot, (left, right) in circuit.steps.items():
        work = circuit.multiplications(slot, sizes)
        if right != UNIT and work <= _LARGEST_KERNEL:
            scopes = circuit.scope(left), circuit.scope(right), circuit.scope(slot)
            steps[work, step_shape(*scopes, sizes)] = scopes
    kernels, budget = [], _ALL_KERNELS
    for (work, shape), scopes in sorted(steps.items()):
        budget -= work
        if budget >= 0:
            kernels.append(_kernel(shape, *scopes, sizes))
    return sorted(kernels)


def _record(network: Network, plan_source: str) -> tuple[Circuit, list[int]]:
    """Run the plan as the module will, so that both see the same steps."""
    numbers = {name: number for number, name in enumerate(network.variables)}
    sizes = [len(variable.states) for variable in network.variables.values()]
    scopes = [
        table_scope((*variable.parents, name), numbers, sizes)
        for name, variable in network.variables.items()
    ]
    circuit = Circuit(numbers, scopes)
    namespace: dict[str, Any] = {"Circuit": Circuit, "Product": object}
    exec(plan_source, namespace)  # noqa: S102
    namespace["_plan"](circuit)
    return circuit, sizes


def _kernel(
    shape: str,
    left: tuple[int, ...],
    right: tuple[int, ...],
    result: tuple[int, ...],
    sizes: list[int],
) -> Kernel:
    summed = tuple(axis for axis in dict.fromkeys(left + right) if axis not in result)
    xs, ys = (positions(scope, result + summed, sizes) for scope in (left, right))
    products = [f"x{x} * y{y}" for x, y in zip(xs, ys)]
    length = math.prod(sizes[axis] for axis in summed)
    return Kernel(
        shape=shape,
        name="_kernel_" + re.sub("[, ]", "_", shape.replace("->", "_to_")),
        lefts=_unpacking("x", max(xs) + 1),
        rights=_unpacking("y", max(ys) + 1),
        entries=[
            " + ".join(products[start : start + length])
            for start in range(0, len(products), length)
        ],
    )


def _unpacking(letter: str, count: int) -> str:
    names = ", ".join(f"{letter}{index}" for index in range(count))
    return names if count > 1 else f"({names},)"
