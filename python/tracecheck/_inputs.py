"""Tells apart the things that can be checked."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from os import PathLike
from typing import Any

from ._frames import Reads, frame_input, is_frame
from ._native import Input, Trace
from ._values import is_record, json_lines

_NOTHING = object()


def inputs_of(traces: Any, reads: Reads) -> list[Input]:
    return [_input(name, trace, reads) for name, trace in _each(traces)]


def paths_of(traces: Any) -> list[str | PathLike[str]]:
    paths = [trace for _, trace in _each(traces)]
    if not all(map(_is_path, paths)):
        raise TypeError("a cluster checks files and folders, which its workers read; save these traces first")
    return paths


def replayable(traces: Any) -> Any:
    """The same traces, in a form that can be gone through more than once."""
    if _is_whole(traces) or is_record(traces) and not isinstance(traces, Mapping):
        return traces
    if isinstance(traces, Mapping):
        return {name: replayable(trace) for name, trace in traces.items()}
    return [item if is_record(item) else replayable(item) for item in traces] if _is_many(traces) else traces


def _is_path(trace: object) -> bool:
    return isinstance(trace, str | PathLike)


def _is_whole(trace: object) -> bool:
    return _is_path(trace) or isinstance(trace, Trace) or is_frame(trace)


def _is_many(items: object) -> bool:
    return isinstance(items, Iterable) and not isinstance(items, bytes | Mapping)


def _each(traces: Any) -> Iterator[tuple[str | None, Any]]:
    """Each trace, with the name that it gets unless it has its own."""
    if _is_whole(traces):
        yield "frame" if is_frame(traces) else None, traces
    elif isinstance(traces, Mapping):
        yield from ((str(name), trace) for name, trace in traces.items())
    elif _is_many(traces):
        items = iter(traces)
        first = next(items, _NOTHING)
        if is_record(first):
            yield "records", chain([first], items)
        elif first is not _NOTHING:
            for number, trace in enumerate(chain([first], items), 1):
                yield None if isinstance(trace, Trace) and trace.name != "<trace>" else f"trace {number}", trace
    else:
        raise _refusal(traces)


def _input(name: str | None, trace: Any, reads: Reads) -> Input:
    if _is_path(trace):
        return Input.path(trace)
    if isinstance(trace, Trace):
        return Input.trace(name, trace)
    if is_frame(trace):
        return frame_input(str(name), trace, reads)
    if _is_many(trace):
        return Input.json_lines(str(name), json_lines(str(name), trace))
    raise _refusal(trace)


def _refusal(thing: object) -> TypeError:
    kinds = "a path, a pandas or Polars frame, an iterable of dicts or dataclasses, or a Trace"
    return TypeError(f"a trace is {kinds}, not a {type(thing).__name__}")
