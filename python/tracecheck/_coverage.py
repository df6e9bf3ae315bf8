"""Which values a pattern takes on many traces."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from os import PathLike
from typing import Any, Unpack

from . import _native
from ._decoding import decode_all
from ._errors import Diagnostic
from ._export import Library, frame_of
from ._frames import Needs
from ._inputs import inputs_of
from ._listing import Listing
from ._options import CoverageOptions, SpecLike, settings_of, spec_of, written

Values = str | Iterable[object]


@dataclass(frozen=True)
class CoveredValue:
    """One binding of the variables of a pattern."""

    bindings: dict[str, Any]
    traces: int
    occurrences: int
    trace: str | None
    unexpected: bool


class Coverage(Listing):
    """The values that the variables of a pattern take. It is false if it reaches less than `min_coverage`."""

    def __init__(self, native: _native.Coverage) -> None:
        self._native: _native.Coverage = native
        members = json.loads(native.render("json"))
        self.variables: list[str] = members["variables"]
        self.trace_count: int = members["trace_count"]
        self.values = decode_all(CoveredValue, members["values"])
        self.missing: list[dict[str, Any]] = members["missing"]
        self.share: float | None = members["share"]
        self.warnings = decode_all(Diagnostic, members["warnings"])

    @staticmethod
    def merge(shards: "Iterable[Coverage | str | PathLike[str]]") -> "Coverage":
        """The coverage of all the traces, from that of each shard or the paths of their JSON files."""
        natives = [shard._native if isinstance(shard, Coverage) else _native.Coverage.load(shard) for shard in shards]
        return Coverage(_native.Coverage.merge(natives))

    @property
    def passed(self) -> bool:
        """Whether as much was reached as was asked for."""
        return self._native.passed()

    def to_frame(self, library: Library = "pandas") -> Any:
        """A row for each value that was reached."""
        columns: dict[str, tuple[type | None, list[Any]]] = {
            name: (None, [value.bindings[name] for value in self.values]) for name in self.variables
        }
        columns |= {name: (int, [getattr(value, name) for value in self.values]) for name in ("traces", "occurrences")}
        return frame_of(columns, library)


def coverage(
    traces: Any,
    pattern: str,
    properties: SpecLike | None = None,
    *,
    expect: Values | Mapping[str, Values] | None = None,
    min_coverage: float | None = None,
    **options: Unpack[CoverageOptions],
) -> Coverage:
    """Counts on how many traces, and how often, the variables of a pattern such as `knot(name: K)` take each value.

    `expect` is a list of values or the name of a sort of `properties`, or a dict of those by variable.
    """
    given: list[tuple[str | None, Values]] = []
    if expect is not None:
        given = [*expect.items()] if isinstance(expect, Mapping) else [(None, expect)]
    lists = [(variable, [*map(written, values)]) for variable, values in given if not isinstance(values, str)]
    sorts = [(variable, values) for variable, values in given if isinstance(values, str)]
    spec = _native.Spec.parse("") if properties is None else spec_of(properties)
    check = _native.Check(spec, settings_of(options, CoverageOptions))
    needs = Needs(reads=lambda fields, _: [True] * len(fields), names=partial(check.names, query=pattern))
    return Coverage(check.coverage(inputs_of(traces, needs), pattern, lists, sorts, min_coverage))
