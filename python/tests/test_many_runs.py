"""Baselines, comparisons, sweeps, sequential tests and coverage."""

import json

import pandas as pd
import pytest

import tracecheck

COIN = """
clock 0..3
const Bias = 0.5
given toss at 0
rule Toss: toss ->> chance(Bias => heads, else => tails)
property Heads: eventually heads
property Often: rate(Heads) >= 0.3
"""
SAFE = "property Safe: forall X. never falls(who: X)"


def falls(*who):
    return [{"time": time, "type": "falls", "who": name} for time, name in enumerate(who)]


def test_a_baseline_accepts_what_it_has_and_nothing_else(tmp_path):
    known = tmp_path / "known.json"
    tracecheck.assert_holds(falls("ann", "bob"), SAFE, baseline=known, update_baseline=True)
    assert [entry["bindings"] for entry in json.loads(known.read_text())["failures"]] == [{"X": "ann"}, {"X": "bob"}]
    report = tracecheck.verify(falls("bob"), SAFE, baseline=known)
    assert report.passed and [entry.bindings for entry in report.gone] == [{"X": "ann"}]
    report = tracecheck.verify(falls("bob", "cy"), SAFE, baseline=known)
    assert not report.passed and report["Safe"].counterexamples[0].bindings == {"X": "cy"}
    with pytest.raises(tracecheck.Error):
        tracecheck.verify(falls("bob"), SAFE, baseline=tmp_path / "misspelt.json")


def test_a_sweep_gives_what_each_setting_gives_by_itself():
    report = tracecheck.explore(COIN, sweep={"Bias": [0.1, 0.9]}, complete=True)
    frame = report.to_frame(of="groups").set_index(["property", "Bias"])
    for bias in (0.1, 0.9):
        alone = tracecheck.explore(COIN, set={"Bias": bias}, complete=True).properties["Heads"]
        assert [*frame.loc["Heads", bias][["holds", "low", "high"]]] == [alone.holds, *alone.interval]
    assert [*frame.loc["Often"]["holds"]] == [0, 1]


def test_shards_of_a_sweep_merge():
    options = {"sweep": {"Bias": [0.1, 0.9]}, "complete": True}
    shards = [tracecheck.explore(COIN, shard=f"{index}/3", **options) for index in (1, 2, 3)]
    assert tracecheck.merge(shards) == tracecheck.explore(COIN, **options)


def test_a_frame_is_grouped_by_a_column_that_no_property_names():
    frame = pd.DataFrame({"run": [0, 1, 2], "beta": [0.5, 0.5, 2.0], "time": 0, "sick": [1, 9, 9]})
    report = tracecheck.verify(frame, "property Few: never row(sick > 5)", split="run", by="beta")
    assert [(group.by, group.holds, group.fails) for group in report.groups] == [
        ({"beta": 0.5}, 1, 1),
        ({"beta": 2}, 0, 1),
    ]


def test_a_sequential_test_stops_early_or_leaves_the_bound_open():
    options = {"property": "Often", "complete": True, "until_sure": True, "confidence": 0.99}
    report = tracecheck.explore(COIN, **options)
    assert report.passed and report["Often"].settled and report.trace_count < 500
    assert tracecheck.explore(COIN, runs=300, set={"Bias": 0.3}, **options).verdict == "open"


def test_a_drift_is_worse_and_other_seeds_are_the_same():
    old = tracecheck.explore(COIN, runs=400, complete=True)
    assert tracecheck.compare(old, tracecheck.explore(COIN, runs=400, seed=400, complete=True))
    comparison = tracecheck.compare(old, tracecheck.explore(COIN, runs=400, set={"Bias": 0.35}, complete=True))
    assert not comparison and comparison.changes["Often"].change == "worse"


def test_coverage_names_what_was_never_reached():
    runs = {"a": falls("ann", "ann"), "b": falls("ann", "bob")}
    coverage = tracecheck.coverage(runs, "falls(who: X)", expect=["ann", "bob", "cy"], min_coverage=0.9)
    assert coverage.to_frame().values.tolist() == [["ann", 2, 3], ["bob", 1, 1]]
    assert coverage.missing == [{"X": "cy"}] and not coverage
    assert tracecheck.coverage(runs, "falls(who: X)", "sort Cast = {ann, bob}\n", expect="Cast").share == 1


def test_narrate_tells_a_part():
    trace = tracecheck.Trace.parse("1 a(x)\n2 b\n3 a(y)\n4 a(z)")
    assert tracecheck.Spec.parse('narrate a(X): "{X} acts"').narrate(trace, "a", since=2, until=3) == [("3", "Y acts.")]
