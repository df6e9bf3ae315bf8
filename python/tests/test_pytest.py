"""Story tests, and the Mesa example."""

import subprocess
import sys

import pytest

import tracecheck


def test_an_assertion_fails_with_the_explanation():
    log = [{"time": 1, "type": "asks"}, {"time": 9, "type": "answers"}]
    tracecheck.assert_holds(log, "property P: always (asks => eventually answers)")
    with pytest.raises(AssertionError, match="nearest miss: it is true at 9, 3 steps too late"):
        tracecheck.assert_holds(log, "property P: always (asks => eventually[0,5] answers)")
    with pytest.raises(AssertionError, match="did you mean `asks`"):
        tracecheck.assert_holds(log, "property P: never akss")


def test_each_property_is_a_case(pytester):
    pytester.makefile(
        ".ttl", props="property Asks: eventually asks\nproperty Quiet: never asks\nproperty Slip: never akss"
    )
    pytester.makefile(".ttl", model="clock 0..3\ngiven asks at 1")
    pytester.makepyfile("""
        import tracecheck
        test_log = tracecheck.property_tests("props.ttl", lambda: ({"type": "asks"} for _ in range(2)))
        test_runs = tracecheck.property_tests("props.ttl", model="model.ttl", runs=3, property=["Asks", "Quiet"])
    """)
    result = pytester.runpytest_subprocess("-v")
    result.assert_outcomes(passed=4, failed=3)
    cases = ["log[[]Asks] PASSED", "log[[]Quiet] FAILED", "log[[]no_warnings] FAILED", "runs[[]Quiet] FAILED"]
    result.stdout.fnmatch_lines([f"*test_{case}*" for case in cases] + ["*`asks` is true at 0*"])


@pytest.mark.parametrize(
    ("flags", "status", "line"), [([], 0, "4 properties: 4 hold"), (["--leaky"], 1, "Cause: NoDebt")]
)
def test_the_mesa_example(root, flags, status, line):
    example = [sys.executable, root / "python" / "examples" / "wealth.py", *flags]
    run = subprocess.run(example, capture_output=True, text=True, check=False)
    assert (run.returncode, line in run.stdout, "warning" in run.stdout) == (status, True, False), (
        run.stdout + run.stderr
    )
