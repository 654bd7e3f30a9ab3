"""Small networks with states t and f, and the example files."""

from pathlib import Path

import propagen
from propagen import Network, Node

ROOT = Path(__file__).parent.parent


def example(name):
    return propagen.read(ROOT / "examples" / f"{name}.bif")


def binary(name, *chances, parents=()):
    """A node from P(name=t) for each row; the last parent changes fastest."""
    rows = [[str(chance), f"1 - ({chance})"] for chance in chances]
    return Node(name, ["t", "f"], rows, list(parents))


def star(prior, *groups, parameters=()):
    """C with groups of children, each given as (count, P(t | C=t), P(t | C=f))."""
    rows = [row for count, *row in groups for _ in range(count)]
    children = [binary(f"X{k}", *row, parents=["C"]) for k, row in enumerate(rows)]
    return Network([binary("C", prior), *children], parameters)


def chain(links, stay, enter, parameters=()):
    nodes = [binary(f"X{k + 1}", stay, enter, parents=[f"X{k}"]) for k in range(links)]
    return Network([binary("X0", 0.5), *nodes], parameters)


def grid(side):
    nodes = []
    for row in range(side):
        for column in range(side):
            parents = [f"N{row - 1}_{column}"] * bool(row)
            parents += [f"N{row}_{column - 1}"] * bool(column)
            chances = [0.2, 0.7, 0.4, 0.9][: 2 ** len(parents)]
            nodes.append(binary(f"N{row}_{column}", *chances, parents=parents))
    return Network(nodes)


def all_children(network, state):
    return {name: state for name in network.variables if name != "C"}
