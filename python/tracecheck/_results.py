"""The parts of a report. Their fields are those of the JSON report."""

from dataclasses import dataclass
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


@dataclass(frozen=True)
class Explanation:
    """Why an instance of a property is false."""

    broken: Place
    reasons: list[str]
    nearest_miss: str | None
    facts: list[CitedFact]
    window: list[float] | None


@dataclass(frozen=True)
class Counterexample:
    """A false instance of a property."""

    time: Any
    date: str | None
    bindings: dict[str, Any]
    explanation: Explanation | None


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
