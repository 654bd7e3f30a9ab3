"""Starts from which expectation maximization cannot tell hidden things apart."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np

from propagen.cases.source import coded
from propagen.inference.parametric.arrays import Indices
from propagen.network.gates import GateVariable
from propagen.network.model import Network
from propagen.network.parts import Variable
from propagen.planner.findings import table_shape


def is_symmetric(network: Network, hidden: Collection[str]) -> bool:
    """Whether two of these variables, or two states of one, look alike to the cases."""
    children = defaultdict(list)
    for variable in network.variables.values():
        for parent in set(variable.parents).intersection(hidden):
            children[parent].append(variable)
    roles = {
        (network.variables[name].parents, network.variables[name].rows)
        + tuple(child.name for child in own)
        for name, own in children.items()
    }
    if len(roles) < len(children):
        return True
    for name, own in children.items():
        effects = np.hstack([_by_state(child, name) for child in own])
        if len(np.unique(effects, axis=0)) < len(effects):
            return True
    return False


def _by_state(child: Variable, parent: str) -> Indices:
    """For each state of the parent, a code for each row that it gives the child."""
    if isinstance(child, GateVariable):
        rows, shape, axis = child.effects()[parent], [-1], 0
    else:
        rows, shape = child.rows, list(table_shape(child)[:-1])
        axis = child.parents.index(parent)
    codes = np.moveaxis(coded(rows).codes.reshape(shape), axis, 0)
    return codes.reshape(len(codes), -1)
