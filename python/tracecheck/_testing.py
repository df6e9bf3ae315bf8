"""Story tests under pytest."""

from collections.abc import Callable
from functools import cache
from typing import Any, Unpack

from ._commands import explore, verify
from ._inputs import replayable
from ._options import SpecLike, VerifyOptions, names, spec_of
from ._report import Report

_NO_WARNINGS = "no_warnings"


def assert_holds(traces: Any, properties: SpecLike, **options: Unpack[VerifyOptions]) -> None:
    """Raises `AssertionError`, with the full explanation, unless every property holds.

    A warning is a failure too, since a passing test shows nothing; `deny=()` allows warnings.
    """
    __tracebackhide__ = True
    options.setdefault("deny", "warnings")
    report = verify(traces, properties, **options)
    if not options.get("update_baseline"):
        report.assert_passed()


def property_tests(
    properties: SpecLike, traces: Any = None, *, model: SpecLike | None = None, **options: Any
) -> Callable[..., None]:
    """A pytest function with one case for each property, and one, `no_warnings`, that fails on a likely slip.

    Give it a name that starts with `test_`. It checks `traces`, which may be a function that makes them, or else the
    runs of `model`. The options are those of `verify` or `explore`.
    """
    import pytest

    if (traces is None) == (model is None):
        raise TypeError("give either `traces` or `model`")
    spec = spec_of(properties)
    chosen = names(options.pop("property", ())) or tuple(spec.properties)
    made = cache(lambda: replayable(traces() if callable(traces) else traces))

    @cache
    def check(*only: str) -> Report:
        if model is None:
            return verify(made(), spec, property=only, **options)
        return explore(model, spec, property=only, **options)

    @pytest.mark.parametrize("name", [*chosen, None], ids=[*chosen, _NO_WARNINGS])
    def test(name: str | None) -> None:
        __tracebackhide__ = True
        # All are checked in one pass. One that may have failed is checked again alone, so that the message is its own.
        report = check(*chosen)
        if name is None:
            if report.warnings:
                raise AssertionError("".join(f"\nwarning: {warning}" for warning in report.warnings))
        elif not report.properties[name] or not report.passed and report.properties[name].vacuous:
            check(name).assert_passed()

    return test
