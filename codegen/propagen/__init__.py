"""Generate standalone inference code for a discrete Bayesian network."""

import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from propagen.errors import InputError
from propagen.evidence.intervention import intervened
from propagen.generation import generate, load
from propagen.network.gates import Gate, NoisyMax, NoisyOr
from propagen.network.model import Network, Services
from propagen.network.parts import Decision, Node, Parameter, Utility
from propagen.network.slices import unroll
from propagen.readers.files import read
from propagen.readers.findings import read_findings
from propagen.readers.libraries import from_pgmpy, from_pyagrum
from propagen.writers.files import write
from propagen.writers.libraries import to_pgmpy, to_pyagrum

# These are slow to import, most for NumPy or SymPy, so that waits for their first use.
_LAZY = {
    "bounds": "tasks.bounds.bounding",
    "check": "project.checking",
    "decide": "tasks.decide.deciding",
    "decided": "tasks.decide.saving",
    "diagnose": "tasks.diagnose.diagnosis",
    "diff": "tasks.diff.data",
    "explain": "tasks.explain.data",
    "fit": "tasks.fit.fitting",
    "fitted": "tasks.fit.result",
    "make_report": "tasks.report.building",
    "query": "tasks.query.library",
    "sample": "tasks.sample.library",
    "score": "tasks.score.library",
    "sensitivity": "tasks.sensitivity.ranking",
    "tune": "tasks.tune.search",
    "tuned": "tasks.tune.saving",
    "uncertainty": "tasks.uncertainty.estimation",
}
if TYPE_CHECKING:
    from propagen.project.checking import check
    from propagen.tasks.bounds.bounding import bounds
    from propagen.tasks.decide.deciding import decide
    from propagen.tasks.decide.saving import decided
    from propagen.tasks.diagnose.diagnosis import diagnose
    from propagen.tasks.diff.data import diff
    from propagen.tasks.explain.data import explain
    from propagen.tasks.fit.fitting import fit
    from propagen.tasks.fit.result import fitted
    from propagen.tasks.query.library import query
    from propagen.tasks.report.building import make_report
    from propagen.tasks.sample.library import sample
    from propagen.tasks.score.library import score
    from propagen.tasks.sensitivity.ranking import sensitivity
    from propagen.tasks.tune.saving import tuned
    from propagen.tasks.tune.search import tune
    from propagen.tasks.uncertainty.estimation import uncertainty
else:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'propagen' has no attribute {name!r}")
        return getattr(importlib.import_module(f"propagen.{_LAZY[name]}"), name)


def _from_pictures(name: str) -> Callable[..., Any]:
    """The drawing code is imported when a picture is first asked for."""

    def call(*arguments: object) -> Any:
        module = importlib.import_module("propagen.tasks.report.picture")
        return getattr(module, name)(*arguments)

    return call


Network.services = Services(
    intervened, _from_pictures("picture"), _from_pictures("preview")
)

__all__ = [
    "Decision",
    "Gate",
    "InputError",
    "Network",
    "Node",
    "NoisyMax",
    "NoisyOr",
    "Parameter",
    "Utility",
    "bounds",
    "check",
    "decide",
    "decided",
    "diagnose",
    "diff",
    "explain",
    "fit",
    "fitted",
    "from_pgmpy",
    "from_pyagrum",
    "generate",
    "load",
    "make_report",
    "query",
    "read",
    "read_findings",
    "sample",
    "score",
    "sensitivity",
    "to_pgmpy",
    "to_pyagrum",
    "tune",
    "tuned",
    "uncertainty",
    "unroll",
    "write",
]
