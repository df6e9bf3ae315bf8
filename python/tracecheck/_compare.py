"""What changed between the reports of two builds."""

import json
from dataclasses import dataclass, field
from os import PathLike
from typing import Any, Literal

from . import _native
from ._decoding import decode_all
from ._errors import Place
from ._listing import Listing
from ._report import Report

ChangeKind = Literal["broken", "worse", "same", "better", "mended", "added", "removed"]


@dataclass(frozen=True)
class Share:
    """A count among a number of traces."""

    count: int
    of: int
    rate: float


@dataclass(frozen=True)
class Move:
    """One share in both reports."""

    measure: str
    old: Share
    new: Share
    p: float
    change: ChangeKind
    by: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Change:
    """One property in both reports."""

    property: str
    change: ChangeKind
    place: Place
    old: Share | None
    new: Share | None
    moves: list[Move]
    new_failures: list[dict[str, Any]]
    became_vacuous: bool
    formula_changed: bool
    rates_unknown: bool


class Comparison(Listing):
    """How each property fares in a new report, beside an old one. It is false if one is broken or worse."""

    def __init__(self, native: _native.Comparison) -> None:
        self._native: _native.Comparison = native
        changes = decode_all(Change, json.loads(native.render("json"))["changes"])
        self.changes = {change.property: change for change in changes}

    @property
    def passed(self) -> bool:
        """Whether nothing is broken or worse."""
        return self._native.passed()


def compare(
    old: Report | str | PathLike[str], new: Report | str | PathLike[str], *, beyond_noise: bool = False
) -> Comparison:
    """Compares two reports, or the paths of their JSON files, as `tracecheck compare` does."""
    before, now = (report if isinstance(report, Report) else Report.load(report) for report in (old, new))
    return Comparison(_native.Comparison(before._native, now._native, beyond_noise))
