"""Checks a story while it runs."""

import json
from dataclasses import dataclass, field, replace
from typing import Any, Unpack

from . import _native
from ._decoding import decode_all
from ._errors import Diagnostic
from ._options import MonitorOptions, SpecLike, settings_of, spec_of, with_constants
from ._report import Report, finished
from ._results import Episode, Explanation
from ._values import json_lines


@dataclass(frozen=True)
class Violation:
    """A false instance of a property. It prints as `tracecheck watch` shows it."""

    property: str
    trace: str | None
    time: Any
    date: str | None
    bindings: dict[str, Any]
    explanation: Explanation | None
    episode: Episode | None = None
    causes: list[str] = field(default_factory=list)
    text: str = field(default="", repr=False, compare=False)

    def __str__(self) -> str:
        return self.text


class Monitor:
    """Takes the events of a story as they happen, and gives each violation once nothing that follows could undo it.

    `lateness` is by how much an event's time may lie before that of an earlier one. After an `Error` about an event the
    monitor has lost its place in the story, and raises it again.
    """

    kept: list[Diagnostic]
    """Why its memory grows with the story: a message for each property that needs every event."""

    last: list[Violation]
    """The violations that only `finish` or `stop` made certain."""

    def __init__(
        self, properties: SpecLike, *, name: str = "events", lateness: float = 0, **options: Unpack[MonitorOptions]
    ) -> None:
        [spec] = with_constants([spec_of(properties)], options.get("set", {}))
        self._native = _native.Monitor(spec, settings_of(options, MonitorOptions), name, lateness)
        self._name = name
        self._events = 0
        self.kept = decode_all(Diagnostic, json.loads(self._native.kept()))
        self.last = []

    def push(self, *events: Any) -> list[Violation]:
        """Takes dicts, dataclasses or named tuples. Gives the violations that they make certain."""
        lines = json_lines(self._name, events, self._events + 1)
        self._events += len(events)
        return _violations(self._native.feed(lines))

    def feed(self, text: str | bytes) -> list[Violation]:
        """Takes more of the text of a log, in pieces of any size. The extension of `name` gives its format."""
        return _violations(self._native.feed(text.encode() if isinstance(text, str) else text))

    def end_step(self) -> list[Violation]:
        """Says that no further event will have the time of the last one. Gives the violations that this makes certain."""
        return _violations(self._native.end_step())

    def catch_up(self) -> list[Violation]:
        """Does the work that a monitor which keeps every event has put off."""
        return _violations(self._native.catch_up())

    def pending(self) -> list[Violation]:
        """The instances that have not been reported, and would be violated or pending if the story ended here."""
        return _violations(self._native.pending())

    def finish(self) -> Report:
        """Ends the story. The report is that of `verify` on all of it."""
        return self._finish(has_ended=True)

    def stop(self) -> Report:
        """As `finish`, for a story that has not ended: whatever it could still mend is pending."""
        return self._finish(has_ended=False)

    def _finish(self, has_ended: bool) -> Report:
        last, report = self._native.finish(has_ended)
        self.last = _violations(last)
        return finished(report)


def _violations(found: tuple[str, list[str]]) -> list[Violation]:
    members, texts = found
    each = decode_all(Violation, json.loads(members))
    return [replace(violation, text=text) for violation, text in zip(each, texts, strict=True)]
