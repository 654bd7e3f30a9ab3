"""Refusals and notes that several readers share."""

from collections.abc import Mapping

from propagen.errors import InputError, Place
from propagen.readers import limits

NOT_DYNAMIC = "this network is not dynamic, so it takes no number of slices"

# By the first word of a node's kind.
_WAYS_OUT = {
    "constant": "make it a nature node, or remove its links",
    "continuous": "discretise it, and save its table",
    "disconnected": "the file is a fragment, so link the node to a network first",
    "equation": "convert the equation to a table, and save again",
    "instance": "save the network with its instances unfolded",
    "temporal": "expand the network in time, and save the result",
}


def unsupported(name: str, kind: str, place: Place | None = None) -> InputError:
    article = "an" if kind.startswith(tuple("aeio")) else "a"
    way_out = _WAYS_OUT.get(
        kind.partition(" ")[0], "make it a discrete chance node with a full table"
    )
    return InputError(
        f"{name!r} is {article} {kind} node, which propagen does not take; {way_out}",
        place,
    )


def utilities_left_out(reasons: Mapping[str, str]) -> str:
    name, reason = next(iter(reasons.items()))
    more = f", and so are {len(reasons) - 1:,} more" if len(reasons) > 1 else ""
    return (
        f"the utility {name!r} is left out ({reason}){more}; "
        "everything but `decide` still works"
    )


def check_extent(depth: int, tokens: int, file: str, line: int | None) -> None:
    if depth > limits.MAX_NESTING:
        cause = f"nesting may be at most {limits.MAX_NESTING} levels deep"
        raise InputError(cause, Place(file, line))
    if tokens > limits.MAX_TOKENS:
        cause = f"a file may hold at most {limits.MAX_TOKENS:,} tokens"
        raise InputError(cause, Place(file, line))
