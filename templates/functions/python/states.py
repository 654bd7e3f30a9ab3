"""The error for a state that is not one."""

STATES: dict[str, tuple[str, ...]] = {}
OBSERVABLES: tuple[str, ...] = ()


class ImpossibleEvidence(ValueError): ...


# --- Pasted from here

# The code of each state. They count from 1, as 0 is unobserved.
_CODES = {x: {s: at for at, s in enumerate((None, *STATES[x]))} for x in OBSERVABLES}


def _unknown_state(*labels: object) -> ValueError:
    given = dict(zip(_CODES, labels))
    name = next(name for name in given if given[name] not in list(_CODES[name]))
    choices = ", ".join(map(repr, _CODES[name]))
    return ValueError(f"unknown state {given[name]!r} of {name!r}; use {choices}")
