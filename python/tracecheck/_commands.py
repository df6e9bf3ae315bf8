"""The commands. They choose what the library is given, and do no checking of their own."""

import warnings
from collections.abc import Iterable, Mapping
from functools import partial
from os import PathLike
from typing import Any, Unpack

from . import _cluster, _native
from ._frames import Needs
from ._inputs import inputs_of, paths_of
from ._native import Check, Spec, Trace
from ._options import (
    ExploreOptions,
    FindOptions,
    Progress,
    Running,
    Settings,
    SpecLike,
    VerifyOptions,
    progress_of,
    settings_of,
    spec_of,
    with_constants,
    written,
)
from ._report import Matches, Report, finished


def verify(traces: Any, properties: SpecLike, **options: Unpack[VerifyOptions]) -> Report:
    """Checks every property on the traces, then diagnoses each failing root.

    `traces` is a path, a pandas or Polars frame or `groupby`, an Arrow table, a database cursor, `Tables`, a dict of
    columns, an iterable of dicts or dataclasses, or a `Trace`; or a list of those; or a dict of them by their names.
    `properties` is a path, a text or a `Spec`.
    """
    return _check(traces, properties, settings_of(options, VerifyOptions), options)


def diagnose(traces: Any, properties: SpecLike, **options: Unpack[VerifyOptions]) -> Report:
    """As `verify`, but checks only what the top-down walk of the interlevel relations needs."""
    return _check(traces, properties, settings_of(options, VerifyOptions, top_down=True), options)


def find(
    traces: Any,
    query: str,
    properties: SpecLike | None = None,
    *,
    limit: int | None = None,
    **options: Unpack[FindOptions],
) -> Matches:
    """Lists the matches of a query such as `A, B, t: time where betrays(A, B) @ t`.

    The query may use the definitions, sorts and constants of `properties`. Each likely slip is a `UserWarning`, and is
    among the `warnings` of the result.
    """
    check = Check(Spec.parse("") if properties is None else spec_of(properties), settings_of(options, FindOptions))
    needs = Needs(reads=lambda fields, _: [True] * len(fields), names=partial(check.names, query=query))
    matches = Matches(*check.find(inputs_of(traces, needs), query, limit))
    for warning in matches.warnings:
        warnings.warn(str(warning), stacklevel=2)
    return matches


def simulate(model: SpecLike, *, seed: int = 0, **options: Unpack[Running]) -> Trace:
    """Runs a model once. A seed gives the same trace on every machine."""
    settings = settings_of(options, Running)
    return _native.simulate(with_constants([spec_of(model)], options.get("set", {}))[0], settings, seed)


def explore(
    model: SpecLike,
    properties: SpecLike | None = None,
    *,
    runs: int | None = None,
    seed: int = 0,
    **options: Unpack[ExploreOptions],
) -> Report:
    """Runs a model with `runs` seeds from `seed` on, and checks `properties`, or else its own, on each run.

    By default that is 100 runs of each setting, or at most 10,000 with `until_sure`.
    """
    if runs is None:
        runs = 10_000 if options.get("until_sure") else 100
    sweep = [(name, [*map(written, values)]) for name, values in options.get("sweep", {}).items()]
    settings = settings_of(options, ExploreOptions, brief=True)
    specs = [spec_of(given) for given in (model, properties) if given is not None]
    specs = with_constants(specs, options.get("set", {}))
    return _run(partial(_explore, specs[0], specs[-1], range(seed, seed + runs), sweep), settings, options, runs)


def merge(shards: Iterable[Report | str | PathLike[str]]) -> Report:
    """The report of a whole check, from those of all its shards or the paths of their JSON files."""
    reports = [shard if isinstance(shard, Report) else Report.load(shard) for shard in shards]
    return finished(_native.Report.merge([report._native for report in reports]))


def _check(traces: Any, properties: SpecLike, settings: Settings, options: Mapping[str, Any]) -> Report:
    [spec] = with_constants([spec_of(properties)], options.get("set", {}))
    if options.get("client") is None:
        return _run(partial(_verify, spec, traces), settings, options, None)
    return _run(_cluster.on_files(partial(_verify, spec), paths_of(traces)), settings, options, None)


def _verify(spec: Spec, traces: Any, settings: Settings, progress: Progress | None) -> _native.Report:
    check = Check(spec, settings)
    return check.verify(inputs_of(traces, Needs(check.reads, check.names)), progress)


def _explore(
    model: Spec,
    properties: Spec,
    seeds: range,
    sweep: list[tuple[str, list[str]]],
    settings: Settings,
    progress: Progress | None,
) -> _native.Report:
    return Check(properties, settings).explore(model, seeds.start, seeds.stop, sweep, progress)


def _run(work: _cluster.Work, settings: Settings, options: Mapping[str, Any], runs: int | None) -> Report:
    client, tasks = options.get("client"), options.get("tasks")
    progress = progress_of(options.get("progress", client is not None))
    if client is None:
        report = finished(work(settings, progress))
    else:
        tasks = _cluster.task_count(client, runs) if tasks is None else tasks
        report = finished(_cluster.spread(client, work, settings, tasks, progress))
    if options.get("update_baseline") and settings.shard is None:
        report.save_baseline(options["baseline"])
    return report
