"""What readers see in place of names: the titles that the model's author gave."""

import dataclasses
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping

from propagen.inference.parametric.tables import EntryName
from propagen.network.model import Network
from propagen.text.names import natural_order


class Titles:
    """For the variables, states and utilities of a network."""

    def __init__(self, network: Network) -> None:
        self._network = network
        nodes = {name: one.title for name, one in network.variables.items()}
        nodes |= {name: one.title for name, one in network.utilities.items()}
        self._nodes = _distinct(nodes)
        self._states = {
            name: _distinct(dict(zip(variable.states, variable.state_titles)))
            for name, variable in network.variables.items()
        }

    def of(self, name: str) -> str:
        return self._nodes[name]

    def state(self, name: str, state: str) -> str:
        return self._states[name].get(state, state)

    def finding(self, name: str, state: str) -> str:
        return f"{self.of(name)}={self.state(name, state)}"

    def findings(self, findings: Mapping[str, str]) -> list[str]:
        return [self.finding(name, state) for name, state in findings.items()]

    def listed(self, names: Iterable[str]) -> str:
        return ", ".join(map(self.of, names))

    def alphabetical(self, names: Iterable[str]) -> list[str]:
        """Whatever the case and the accents, and with `X2` before `X10`."""

        def order(name: str) -> str:
            letters = unicodedata.normalize("NFKD", self.of(name).casefold())
            plain = "".join(c for c in letters if not unicodedata.combining(c))
            return natural_order(plain)

        return sorted(names, key=order)

    def entry(self, entry: EntryName) -> str:
        """As `EntryName.text` has it."""
        name = entry.variable
        labels = [self.state(parent, state) for parent, state in entry.given.items()]
        if name in self._network.gates:
            labels = [*map(self.of, entry.given), *labels]
        table = self._network.variables[name]
        parents = tuple(map(self.of, table.parents))
        retitled = dataclasses.replace(table, name=self.of(name), parents=parents)
        return retitled.row_name(labels, self.state(name, entry.state))


def _distinct(titles: Mapping[str, str]) -> dict[str, str]:
    """A missing title is the name, and one that several share is followed by it."""
    shown = {name: " ".join(title.split()) or name for name, title in titles.items()}
    counts = Counter(shown.values())
    return {
        name: title if counts[title] == 1 or title == name else f"{title} ({name})"
        for name, title in shown.items()
    }
