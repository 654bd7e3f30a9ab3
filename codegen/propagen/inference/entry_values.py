"""The values of a network's entries at one point, each spelling computed once."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction

from propagen.errors import InputError
from propagen.expressions.entries import written_text
from propagen.network.computing import computation_of
from propagen.network.model import Network
from propagen.network.parts import Variable
from propagen.network.unfolding import visible_name
from propagen.runtime import Formula


class EntryValues:
    def __init__(self, network: Network, values: Mapping[str, Fraction]) -> None:
        self._parameters, self._values = network.parameters, values
        self._computed: dict[str, Decimal] = {}

    def of(self, entry: Formula, variable: Variable) -> Decimal:
        """A negative entry is refused, with the name of its table."""
        text = written_text(entry)
        if text not in self._computed:
            computation = computation_of(entry, self._parameters)
            try:
                self._computed[text] = computation.wide_probability(self._values)
            except InputError as error:
                name = visible_name(variable.name)
                raise InputError(f"the table of {name!r}: {error.cause}") from None
        return self._computed[text]
