"""GeNIe's noisy-MAX nodes: a row for each state of each parent, and then the leak's."""

from propagen.network.gates import NoisyMax
from propagen.network.parts import Labels, batched
from propagen.readers.tables import Family


def noisy_max_node(
    family: Family, strengths: list[int], parameters: str, line: int
) -> NoisyMax:
    """`strengths` has, for each state of each parent, the position of its row."""
    sizes = [len(states) for states in family.parent_states]
    strengths = strengths or [state for size in sizes for state in range(size)]
    if len(strengths) != sum(sizes):
        raise family.error(f"has {len(strengths)} strengths, not {sum(sizes)}")
    if len(set(family.parents)) < len(family.parents):
        raise family.error("lists a parent twice")
    width = len(family.states)
    entries = family.split(parameters, (sum(sizes) + 1) * width, line)
    *rows, leak = batched(entries, width)
    causes = {}
    start = 0
    for parent, states in zip(family.parents, family.parent_states):
        end = start + len(states)
        positions = strengths[start:end]
        if sorted(positions) != list(range(len(states))):
            cause = f"has strengths that do not list each state of {parent!r} once"
            raise family.error(cause)
        by_state = {state: rows[start + at] for state, at in zip(states, positions)}
        active = [state for state, row in by_state.items() if _has_effect(row)]
        # A parent with no effect at all keeps its arc.
        for state in active or [states[positions.index(0)]]:
            causes[parent, state] = by_state[state]
        start = end
    return NoisyMax(family.name, family.states, causes, leak, family.place)


def _has_effect(row: Labels) -> bool:
    *effects, none = (entry.rstrip("0") if "." in entry else entry for entry in row)
    return none not in ("1", "1.") or not {"0", "0.", "."}.issuperset(effects)
