"""What checking and sifting give back."""

import html
import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Literal, cast, overload

from . import _native
from ._decoding import decode_all
from ._errors import Diagnostic, Error
from ._export import Library, frame_of
from ._results import Diagnosis, Group, KnownFailure, Outcome, Summary, TraceSummary, Verdict

Format = Literal["text", "json", "junit", "sarif", "github", "markdown", "html", "csv"]
_EXTENSIONS: dict[str, Format] = {
    ".txt": "text",
    ".json": "json",
    ".xml": "junit",
    ".sarif": "sarif",
    ".md": "markdown",
    ".html": "html",
    ".csv": "csv",
}
_ROWS_IN_HTML = 50
_COLUMNS: dict[str, dict[str, type]] = {
    "results": {"property": str, "trace": str, "verdict": str, "vacuous": bool, "violations": int, "pending": int},
    "properties": {"property": str, "holds": int, "fails": int, "open": int, "vacuous": int, "rate": float},
    "groups": {"property": str, "holds": int, "fails": int, "open": int, "rate": float, "low": float, "high": float},
}


def format_of(path: str | PathLike[str]) -> Format:
    """The format that a file's extension names."""
    format = _EXTENSIONS.get(Path(path).suffix.lower())
    if format is None:
        raise ValueError(f"{path} has none of the extensions {', '.join(_EXTENSIONS)}, so `format` is needed")
    return format


class Report:
    """All that a check found. It is true if it passed, and prints as the text report."""

    def __init__(self, native: _native.Report) -> None:
        self._native = native

    @staticmethod
    def load(path: str | PathLike[str]) -> "Report":
        """Reads a JSON report, or that of a shard."""
        return Report(_native.Report.load(path))

    @cached_property
    def _members(self) -> dict[str, Any]:
        return cast(dict[str, Any], json.loads(self.render("json")))

    @property
    def passed(self) -> bool:
        """Whether nothing is open, nothing fails but what a baseline has, and nothing that was denied occurs."""
        return self._native.passed()

    @property
    def verdict(self) -> Verdict:
        """The worst of all."""
        return cast(Verdict, self._native.verdict())

    @cached_property
    def results(self) -> list[Outcome]:
        """Trace by trace, then the properties over all traces."""
        return decode_all(Outcome, self._members["results"])

    @cached_property
    def diagnoses(self) -> list[Diagnosis]:
        return decode_all(Diagnosis, self._members["diagnoses"])

    @cached_property
    def properties(self) -> dict[str, Summary]:
        """How each property fared over all the traces."""
        return {summary.property: summary for summary in decode_all(Summary, self._members["properties"])}

    @cached_property
    def traces(self) -> list[TraceSummary]:
        """Those whose results are listed."""
        return decode_all(TraceSummary, self._members["traces"])

    @property
    def trace_count(self) -> int:
        return int(self._members["trace_count"])

    @cached_property
    def warnings(self) -> list[Diagnostic]:
        """Likely slips."""
        return decode_all(Diagnostic, self._members["warnings"])

    @cached_property
    def groups(self) -> list[Group]:
        """For each setting of `sweep` or `by`, and each property."""
        return decode_all(Group, self._members.get("groups", []))

    @cached_property
    def gone(self) -> list[KnownFailure]:
        """The entries of the baseline that no longer occur."""
        return decode_all(KnownFailure, self._members.get("baseline", {}).get("gone", []))

    def save_baseline(self, path: str | PathLike[str]) -> None:
        """Writes the baseline that has all the failures of this report, which must have been made with one."""
        self._native.save_baseline(path)

    @property
    def causes(self) -> list[str]:
        """The properties that a diagnosis found at fault, the most frequent first."""
        blamed = [summary for summary in self.properties.values() if summary.cause]
        return [summary.property for summary in sorted(blamed, key=lambda summary: -summary.cause)]

    def __getitem__(self, name: str) -> Outcome:
        """The first of a property's worst results."""
        own = [outcome for outcome in self.results if outcome.property == name]
        if not own:
            raise KeyError(f"{name} was not checked" if name in self.properties else name)
        return min(own, key=lambda outcome: ["fails", "open", "holds"].index(outcome.verdict))

    # Without this, Python would iterate by asking for the items 0, 1 and so on.
    __iter__ = None

    def to_frame(
        self, library: Library = "pandas", *, of: Literal["results", "properties", "groups"] = "results"
    ) -> Any:
        """A row for each of its `results`, of which a brief report has only some, its `properties` or its `groups`."""
        if of not in _COLUMNS:
            raise ValueError(f"`of` is 'results' or 'properties' or 'groups', not {of!r}")
        rows = self._members.get(of, [])
        columns: dict[str, tuple[type | None, list[Any]]] = {}
        if of == "groups" and rows:
            columns = {name: (None, [row["by"][name] for row in rows]) for name in rows[0]["by"]}
            rows = [{**row, "low": row["interval"][0], "high": row["interval"][1]} for row in rows]
        columns |= {name: (kind, [row.get(name) for row in rows]) for name, kind in _COLUMNS[of].items()}
        return frame_of(columns, library)

    def render(self, format: Format) -> str:
        return self._native.render(format)

    def save(self, path: str | PathLike[str], format: Format | None = None) -> None:
        """Writes a file whole or not at all, by default in the format that its extension names."""
        self._native.save(format or format_of(path), path)

    def assert_passed(self) -> None:
        """Raises `AssertionError` with the whole text report unless it passed."""
        __tracebackhide__ = True
        if not self.passed:
            denials = decode_all(Diagnostic, json.loads(self._native.denials()))
            raise AssertionError("\n".join(["", str(self), *map(str, denials)]).rstrip())

    def __bool__(self) -> bool:
        return self.passed

    def __eq__(self, other: object) -> bool:
        return self._members == other._members if isinstance(other, Report) else NotImplemented

    def __str__(self) -> str:
        return self.render("text")

    def __repr__(self) -> str:
        return f"<Report: {str(self).splitlines()[-1]}>"

    def _repr_html_(self) -> str:
        # In a frame of its own, the page's styles and scripts stay out of the notebook's.
        style = "width: 100%; height: 640px; border: 0; resize: vertical"
        page = html.escape(self.render("html"))
        return f'<iframe title="tracecheck report" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_json, (self.render("json"),)


def _from_json(text: str) -> Report:
    return Report(_native.Report.from_json(text))


class Matches(Sequence[dict[str, Any]]):
    """What a query found: a dict for each match, earliest first. It prints as a table."""

    columns: list[str]
    total: int
    """How many matches there are, listed or not."""
    pending: int
    """How many more the end of the trace leaves undecided."""
    warnings: list[Diagnostic]

    def __init__(self, members: str, table: str) -> None:
        found = json.loads(members)
        self.columns, self.total, self.pending = found["columns"], found["total"], found["pending"]
        self.warnings = decode_all(Diagnostic, found["warnings"])
        self._rows = [dict(zip(self.columns, row, strict=True)) for row in found["rows"]]
        self._table = table

    @overload
    def __getitem__(self, index: int) -> dict[str, Any]: ...
    @overload
    def __getitem__(self, index: slice) -> list[dict[str, Any]]: ...
    def __getitem__(self, index: int | slice) -> dict[str, Any] | list[dict[str, Any]]:
        return self._rows[index]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def to_frame(self, library: Library = "pandas") -> Any:
        """A row for each match. It has the `columns` even if there is none."""
        return frame_of({name: (None, [row[name] for row in self._rows]) for name in self.columns}, library)

    def __str__(self) -> str:
        return self._table + "".join(f"warning: {warning}\n" for warning in self.warnings)

    def __repr__(self) -> str:
        return f"<Matches: {self._table.splitlines()[-1]}>"

    def _repr_html_(self) -> str:
        def row(tag: str, cells: Any) -> str:
            return "<tr>" + "".join(f"<{tag}>{html.escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

        body = "".join(row("td", match.values()) for match in self[:_ROWS_IN_HTML])
        cut = [f"This table has the first {_ROWS_IN_HTML}."] * (len(self) > _ROWS_IN_HTML)
        notes = [self._table.splitlines()[-1], *cut, *(f"warning: {warning}" for warning in self.warnings)]
        return f"<table>{row('th', self.columns)}{body}</table>" + "".join(f"<p>{html.escape(n)}</p>" for n in notes)


def finished(native: _native.Report) -> Report:
    """A trace that could not be read must not pass for one on which nothing fails."""
    try:
        native.raise_errors()
    except Error as error:
        error.report = Report(native)
        raise
    return Report(native)
