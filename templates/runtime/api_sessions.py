"""Joint distributions and query sessions"""

from __future__ import annotations

from .joint import joint_distribution
from .linked import _ENGINE, _MODEL, _SYMBOLIC
from .model import Question
from .store import MessageStore

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .formula import Formula
    from .model import Evidence, Findings
    from .tables import Point


def joint(
    targets: Iterable[str] | None,
    evidence: Evidence | None = None,
    *,
    parameters: Point | None = None,
) -> dict[tuple[str, ...], float]:
    """P(targets | evidence), keyed by the targets' states in the order given."""
    question = Question(_MODEL.findings(evidence), _MODEL.point(parameters))
    return joint_distribution(_ENGINE, question, targets, _ENGINE.solve)


class Session:
    """Answers a sequence of questions, computing only messages that it does not hold.

    Past `max_bytes` it forgets the older ones. Give each thread a session of its own.
    """

    def __init__(
        self,
        evidence: Evidence | None = None,
        *,
        parameters: Point | None = None,
        max_bytes: int = 256_000_000,
    ) -> None:
        self._findings: Findings = _MODEL.findings(evidence)
        self._point: Point = _MODEL.defaults
        # Findings that a numeric answer has shown to be possible together.
        self._proven: Findings = {}
        self._store = MessageStore(_ENGINE, max_bytes)
        self.set_parameters(parameters)

    @property
    def evidence(self) -> dict[str, str]:
        """A copy of the current findings."""
        findings = self._findings.items()
        return {_MODEL.names[n]: _MODEL.states[n][state] for n, state in findings}

    @property
    def messages_computed(self) -> int:
        """How many products of two tables this session has computed so far."""
        return self._store.computed

    def observe(self, evidence: Evidence | None) -> None:
        """Add or change findings; a state of None retracts one."""
        findings = _MODEL.findings(evidence)
        if evidence is not None and len(findings) < len(evidence):
            for name, state in evidence.items():
                if state is None:
                    self._findings.pop(_MODEL.numbers[name], None)
        self._findings.update(findings)

    def retract(self, *variables: str) -> None:
        """Withdraw the findings on these variables, if there are any."""
        for number in [_MODEL.observable(name) for name in variables]:
            self._findings.pop(number, None)

    def set_parameters(self, parameters: Point | None) -> None:
        """Change some values. Like defaults, they apply to numeric questions only."""
        point = {**self._point, **_MODEL.values(parameters)}
        for number in _MODEL.parametric:
            if all(name in point for name in _MODEL.tables[number].parameters):
                _MODEL.tables[number].floats(point)  # refuses negative entries
        self._point, self._proven = point, {}

    def marginals(
        self, *, targets: Iterable[str] | None = None
    ) -> dict[str, dict[str, float]]:
        question, chosen = self._question(), _MODEL.chosen(targets)
        answer = _ENGINE.one_way(question, chosen, self._store.solve)
        self._proven = self._findings.copy()
        return answer

    def joint(self, targets: Iterable[str] | None) -> dict[tuple[str, ...], float]:
        return joint_distribution(_ENGINE, self._question(), targets, self._store.solve)

    def symbolic_marginals(
        self, *, targets: Iterable[str] | None = None, parameters: Point | None = None
    ) -> dict[str, dict[str, Formula]]:
        question = Question(self._findings, _MODEL.values(parameters))
        return _SYMBOLIC.marginals(question, _MODEL.chosen(targets), self._store.solve)

    def _question(self) -> Question:
        if _MODEL.used:
            _MODEL.require(self._point)
        question = Question(self._findings, self._point)
        question.unproven = dict(self._findings.items() - self._proven.items())
        return question
