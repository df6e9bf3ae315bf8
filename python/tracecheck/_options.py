"""The keyword arguments of the commands. Each means what the flag of the same name means on the command line."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any, Literal, TypedDict

from ._native import Spec, read_baseline

Progress = Callable[[int, int], object]
SpecLike = Spec | str | PathLike[str]
Names = str | Iterable[str]


class Common(TypedDict, total=False):
    complete: bool
    budget: int | None
    threads: int | None


class Reading(TypedDict, total=False):
    time: str | None
    type: str | None
    split: str | None
    each_record: bool
    records: str | None
    dates: str | None
    encoding: str | None
    skip_broken: bool


class Running(TypedDict, total=False):
    without: Names
    set: Mapping[str, object]
    max_atoms: int | None


class Checking(Common, total=False):
    property: Names
    root: Names
    explain: Names
    by: Names
    baseline: str | PathLike[str] | None
    update_baseline: bool
    examples: int
    deny: Literal["vacuous", "warnings"] | Iterable[Literal["vacuous", "warnings"]]
    shard: str | None
    brief: bool
    timelines: bool
    progress: bool | Progress
    client: Any
    tasks: int | None


class VerifyOptions(Checking, Reading, total=False):
    set: Mapping[str, object]


class ExploreOptions(Checking, Running, total=False):
    sweep: Mapping[str, Iterable[object]]
    until_sure: bool
    confidence: float


class FindOptions(Common, Reading, total=False):
    pass


class MonitorOptions(Reading, total=False):
    complete: bool
    budget: int | None
    property: Names
    root: Names
    baseline: str | PathLike[str] | None
    examples: int
    deny: Literal["vacuous", "warnings"] | Iterable[Literal["vacuous", "warnings"]]
    set: Mapping[str, object]


class CoverageOptions(FindOptions, total=False):
    shard: str | None


@dataclass(frozen=True)
class Settings:
    """What the native code reads. Fields reach the library's `Options` and `ReaderOptions` by name, as JSON."""

    top_down: bool = False
    complete: bool = False
    only: tuple[str, ...] = ()
    roots: tuple[str, ...] = ()
    explain: tuple[str, ...] = ()
    by: tuple[str, ...] = ()
    baseline: str | None = None
    confidence: float | None = None
    examples: int = 3
    budget: int | None = None
    threads: int | None = None
    brief: bool = False
    timelines: bool = False
    deny_vacuous: bool = False
    deny_warnings: bool = False
    shard: str | None = None
    time: str | None = None
    type: str | None = None
    split: str | None = None
    each_record: bool = False
    records: str | None = None
    dates: str | None = None
    encoding: str | None = None
    skip_broken: bool = False
    without: tuple[str, ...] = ()
    max_atoms: int | None = None


def settings_of(options: Mapping[str, Any], known: Any, **defaults: Any) -> Settings:
    """`known` is the TypedDict of the options that the command takes."""
    if unknown := sorted(options.keys() - known.__optional_keys__):
        raise TypeError(f"there is no option `{unknown[0]}`; there are {', '.join(sorted(known.__optional_keys__))}")
    denied = names(options.get("deny", ()))
    if strange := sorted({*denied} - {"vacuous", "warnings"}):
        raise ValueError(f"`{strange[0]}` cannot be denied; `vacuous` and `warnings` can")
    plain = {name: value for name, value in options.items() if name in Settings.__dataclass_fields__}
    lists = {"only": "property", "roots": "root", "explain": "explain", "by": "by", "without": "without"}
    derived = {field: names(options.get(option, ())) for field, option in lists.items()}
    flags = {f"deny_{what}": True for what in denied}
    # Timelines cost a pass over the trace, and only the HTML report draws them.
    chosen: dict[str, Any] = {"timelines": in_notebook(), **defaults, **plain, **derived, **flags}
    return Settings(**{**chosen, "baseline": _baseline(options), "confidence": _confidence(options)})


def _baseline(options: Mapping[str, Any]) -> str | None:
    """Its JSON. One that is to be written need not be there yet."""
    path, is_updated = options.get("baseline"), options.get("update_baseline")
    if path is None and is_updated:
        raise TypeError("`update_baseline` needs `baseline`, the file to write")
    return None if path is None else read_baseline(None if is_updated and not os.path.exists(path) else path)


def _confidence(options: Mapping[str, Any]) -> float | None:
    if "confidence" in options and not options.get("until_sure"):
        raise TypeError("`confidence` is for `until_sure=True`")
    return options.get("confidence", 0.95) if options.get("until_sure") else None


def in_notebook() -> bool:
    return "ipykernel" in sys.modules or "marimo" in sys.modules


def names(given: Names) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def spec_of(given: SpecLike) -> Spec:
    """A text is the source itself if it has several lines or starts a property, and otherwise a path."""
    if isinstance(given, Spec):
        return given
    if isinstance(given, str) and ("\n" in given or given.lstrip().startswith("property ")):
        return Spec.parse(given)
    if not isinstance(given, str | PathLike):
        raise TypeError(f"properties and models are a path, a text or a Spec, not a {type(given).__name__}")
    return Spec.load(given)


def written(value: object) -> str:
    """As a command line has it."""
    return json.dumps(value) if isinstance(value, bool) else str(value)


def with_constants(specs: list[Spec], values: Mapping[str, object]) -> list[Spec]:
    """Each value goes to the specs that have the constant. If none has, the first is left to complain."""
    for name, value in values.items():
        text = written(value)
        owners = [name in spec.constants for spec in specs]
        owners[0] |= not any(owners)
        specs = [spec.with_constant(name, text) if owns else spec for spec, owns in zip(specs, owners, strict=True)]
    return specs


def progress_of(given: bool | Progress) -> Progress | None:
    def line(done: int, total: int) -> None:
        print(f"\rtracecheck: {done} of {total}", end="\n" if done >= total else "", file=sys.stderr, flush=True)

    return given if callable(given) else line if given else None
