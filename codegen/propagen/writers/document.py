"""What a format's writer is given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from propagen.network.parts import Parameter, UtilityTable, Variable
from propagen.writers.tables import generations


@dataclass(frozen=True)
class Document:
    """A network with only what the format can hold. Parents come before children."""

    title: str
    variables: Sequence[Variable]
    utilities: Sequence[UtilityTable]
    # Each with its reason. Only an extended document has them, or parameters.
    left_out_utilities: Mapping[str, str]
    parameters: Sequence[Parameter]
    # For formats that need a display name: the title, or the name before respelling.
    captions: Mapping[str, str]
    # Whether the variables may hold what only propagen reads.
    extended: bool

    def positions(self) -> dict[str, tuple[int, int]]:
        """A line for each generation, so that an editor does not pile the nodes up."""
        lines = [[v.name for v in line] for line in generations(self.variables)]
        lines.append([utility.name for utility in self.utilities])
        return {
            name: (40 + 160 * column, 40 + 100 * line)
            for line, names in enumerate(lines)
            for column, name in enumerate(names)
        }
