"""Checking a story while it runs."""

import re
import subprocess
import sys
from dataclasses import dataclass

import pytest

import tracecheck

ANSWERED = "property Answered: forall X. always (asks(who: X) => eventually[0,2] answers(who: X))"


def event(time, kind, who):
    return {"time": time, "type": kind, "who": who}


def test_a_violation_comes_when_it_is_certain_and_the_report_is_that_of_verify():
    events = [event(1, "asks", "ann"), event(2, "asks", "bob"), event(3, "answers", "bob"), event(4, "asks", "cy")]
    monitor = tracecheck.Monitor(ANSWERED, name="records")
    assert monitor.kept == [] and monitor.push(*events[:3]) == []
    assert [one.bindings for one in monitor.pending()] == [{"X": "ann"}]
    [violation] = monitor.push(events[3])
    assert (violation.property, violation.time, violation.bindings) == ("Answered", 1, {"X": "ann"})
    assert str(violation).startswith("✗ Answered fails") and violation.explanation.facts[0].line == 1
    assert monitor.finish().results == tracecheck.verify(events, ANSWERED).results
    with pytest.raises(ValueError, match="finished"):
        monitor.push(events[3])


def test_the_end_of_a_step_decides_what_waited_for_it():
    monitor = tracecheck.Monitor(ANSWERED)
    assert monitor.push(event(1, "asks", "ann"), event(3, "answers", "bob")) == []
    assert [one.time for one in monitor.end_step()] == [1]
    with pytest.raises(tracecheck.Error, match="after the end of its step"):
        monitor.push(event(3, "answers", "ann"))
        monitor.finish()


def test_what_may_still_come_fails_only_when_the_story_is_over():
    @dataclass
    class Naps:
        time: int

    for end, verdict, last in [("stop", "open", 0), ("finish", "fails", 1)]:
        monitor = tracecheck.Monitor("property Wakes: eventually Naps(time > 5)", complete=True)
        assert "looks ahead without a bound" in monitor.kept[0].message
        assert monitor.push(Naps(1), Naps(2)) == []
        assert (getattr(monitor, end)()["Wakes"].verdict, len(monitor.last)) == (verdict, last)


def test_a_late_event_is_an_error_unless_it_is_allowed():
    events = [event(1, "asks", "ann"), event(5, "asks", "bob"), event(3, "answers", "ann")]
    monitor = tracecheck.Monitor(ANSWERED, lateness=2)
    assert [found for one in events for found in monitor.push(one)] == []
    with pytest.raises(tracecheck.Error, match="comes late"):
        tracecheck.Monitor(ANSWERED).push(*events)


def test_a_log_is_fed_in_any_pieces():
    monitor = tracecheck.Monitor(ANSWERED, name="log.csv")
    found = [
        one for letter in "time,type,who\n1,asks,zoë\n9,asks,bob\n".encode() for one in monitor.feed(bytes([letter]))
    ]
    assert [one.bindings for one in found] == [{"X": "zoë"}]


def test_the_mesa_model_is_stopped_at_the_step_where_a_law_breaks(root):
    def run(*flags):
        example = [sys.executable, root / "python" / "examples" / "watch_wealth.py", *flags]
        return subprocess.run(example, capture_output=True, text=True, check=False)

    sound, leaky = run(), run("--leaky")
    assert (sound.returncode, "2 hold" in sound.stdout) == (0, True), sound.stdout + sound.stderr
    step = re.match(r"stopped at step (\d+)\n", leaky.stdout)[1]
    assert re.search(rf"NoDebt fails at (time )?{step}\b", leaky.stdout), leaky.stdout
