"""One C function for all the steps of one shape, which keeps the compiler quick."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from propagen.circuit.question import CircuitArray

# A field of the work space or of the evidence, or any other identifier.
_NAME = re.compile(r"(?:\w+->)?[A-Za-z]\w*")
_COUNTER = re.compile(r"(?<=\bint )\w+")


class KernelParameter(NamedTuple):
    name: str
    declaration: str


class SharedStep(NamedTuple):
    name: str
    parameters: list[str]
    # In the words of the first step that has this shape.
    body: str


class Kernels:
    def __init__(self, claim: Callable[[str], str]) -> None:
        self._claim = claim
        self._by_shape: dict[tuple[str, ...], SharedStep] = {}

    def all(self) -> list[SharedStep]:
        return list(self._by_shape.values())

    def call(
        self, step: str, lines: Iterable[str], arguments: Mapping[str, KernelParameter]
    ) -> str:
        """A call that does what the lines do. They name only these arguments."""
        names = {text: parameter.name for text, parameter in arguments.items()}
        body = _renamed("\n".join(lines), names)
        counters = {name: f"#{at}" for at, name in enumerate(_COUNTER.findall(body))}
        parameters = [parameter.declaration for parameter in arguments.values()]
        shape = *parameters, *_renamed(body, counters).split()
        if shape not in self._by_shape:
            self._by_shape[shape] = SharedStep(
                self._claim(f"like_{step}"), parameters, body
            )
        return f"{self._by_shape[shape].name}({', '.join(arguments)});"


def array_parameter(name: str, array: CircuitArray) -> KernelParameter:
    if array.outcomes is not None:
        return KernelParameter(name, f"const unsigned short *{name}")
    if not array.variable:
        return KernelParameter(name, f"const double *{name}")
    # C does not convert rows that are not const to rows that are.
    const = "const " if array.constant else ""
    return KernelParameter(name, f"{const}double {name}[][{array.shape[-1]}]")


def _renamed(text: str, names: Mapping[str, str]) -> str:
    return _NAME.sub(lambda found: names.get(found[0], found[0]), text)
