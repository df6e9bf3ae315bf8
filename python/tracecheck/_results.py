"""The parts of a report. Their fields are those of the JSON report."""

from dataclasses import dataclass, field
from typing import Any, Literal

from ._errors import Place

Verdict = Literal["holds", "open", "fails"]


@dataclass(frozen=True)
class CitedFact:
    """A fact or record of a trace."""

    atom: str
    story: str | None
    time: str
    file: str
    line: int
    near_miss: bool
    source: Place | None = None


@dataclass(frozen=True)
class Explanation:
    """Why an instance of a property is false."""

    broken: Place
    reasons: list[str]
    nearest_miss: str | None
    facts: list[CitedFact]
    window: list[float] | None
    lines: list[Place] = field(default_factory=list)
    source: Place | None = None


@dataclass(frozen=True)
class Episode:
    """Violations with the same bindings at consecutive points."""

    last: Any
    date: str | None
    violations: int


@dataclass(frozen=True)
class Counterexample:
    """A false instance of a property."""

    time: Any
    date: str | None
    bindings: dict[str, Any]
    explanation: Explanation | None
    episode: Episode | None = None


@dataclass(frozen=True)
class Rate:
    """The value of one `rate(...)` of a property."""

    formula: str
    value: float | None
    holds: int
    traces: int
    vacuous: int
    interval: list[float] | None = field(default=None, compare=False)
    higher_is_better: bool | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Outcome:
    """One property on one trace, or on all of them together."""

    property: str
    trace: str | None
    verdict: Verdict
    vacuous: bool
    violations: int
    pending: int
    counterexamples: list[Counterexample]
    rates: list[Rate] = field(default_factory=list)
    settled: bool | None = None
    confidence: float | None = None
    known: int = 0
    by: dict[str, Any] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return self.verdict == "holds"


@dataclass(frozen=True)
class Diagnosis:
    """The walk down the interlevel relations from one root."""

    trace: str | None
    root: str
    causes: list[str]
    gaps: list[str]
    checked: list[str]
    skipped: int
    failing: list[str]
    open: list[str]
    pending: list[str]
    vacuous: list[str]
    unfinished: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Case:
    """A true instance of a property."""

    trace: str | None
    time: Any
    date: str | None
    bindings: dict[str, Any]
    reasons: list[str]
    facts: list[CitedFact]


@dataclass(frozen=True)
class ClosestCall:
    """How near the traces came to one window or bound."""

    place: Place
    text: str
    margin: float
    case: Case | None


@dataclass(frozen=True)
class UnusedPart:
    """A part of a formula that never mattered."""

    place: Place
    text: str


@dataclass(frozen=True)
class Evidence:
    """What a property rests on, over the traces on which it holds."""

    applied: int
    case: Case | None
    closest_calls: list[ClosestCall]
    unused: list[UnusedPart]


@dataclass(frozen=True)
class Failure:
    """All the violations of a property that have the same bindings, whatever their times and traces."""

    bindings: dict[str, Any]
    traces: int
    violations: int
    trace: str | None
    example: Counterexample
    part: str | None = None
    known: bool = False
    reason: str | None = None
    by: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class KnownFailure:
    """One entry of a baseline."""

    property: str
    bindings: dict[str, Any]
    reason: str
    part: str | None = None


@dataclass(frozen=True)
class Group:
    """One property on the traces of one setting."""

    by: dict[str, Any]
    property: str
    holds: int
    fails: int
    open: int
    rate: float
    interval: list[float]
    rates: list[Rate] = field(default_factory=list)


@dataclass(frozen=True)
class Summary:
    """A property, and on how many traces it had each verdict."""

    property: str
    description: str | None
    place: Place
    children: list[str]
    holds: int
    fails: int
    open: int
    vacuous: int
    pending: int
    rate: float | None
    interval: list[float] | None
    cause: int
    gap: int
    failing: list[str]
    applied_rate: float | None = None
    evidence: Evidence | None = None
    formula: str = ""
    known: int = 0
    failures: list[Failure] = field(default_factory=list)

    def __bool__(self) -> bool:
        return self.holds > 0 and self.fails + self.open == 0


@dataclass(frozen=True)
class TraceSummary:
    """A trace, and how it was read."""

    name: str
    points: int
    facts: int
    log: bool
    time_field: str | None
    type_field: str | None
    skipped_lines: int
    notes: list[str]
