"""A program that uses each part of the Python API that the second release added. python/tests runs it."""

from pathlib import Path

import tracecheck

here = Path(__file__).parent
story, trace = here / "story.ttl", here / "story.trace"

[relation] = tracecheck.prove(story, parents="AllFed", length=4, cast=2).relations
assert (relation.parent, relation.children, relation.verdict) == ("AllFed", ["Prompt", "Grounded"], "refuted")

mutants = tracecheck.mutate(story, story, runs=3, rules="Order", min_score=1)
assert not mutants.passed and {mutant.rule for mutant in mutants.survivors} == {"Order"}
assert len(tracecheck.MutationReport.merge(here.glob("mutants-?.json")).mutants) == 8

coverage = tracecheck.coverage(trace, "served(G)", story, expect="Guest", min_coverage=1)
assert (coverage.values[0].bindings, coverage.missing, coverage.passed) == ({"G": "mira"}, [{"G": "odo"}], False)
assert tracecheck.Coverage.merge(here.glob("coverage-?.json")).trace_count == 2

sweep = tracecheck.explore(story, runs=4, sweep={"Luck": [0, 1]})
assert [group.rate for group in sweep.groups if group.property == "AllFed"] == [0, 1]

comparison = tracecheck.compare(here / "brief.json", tracecheck.explore(story, runs=30, set={"Luck": 0}))
assert comparison.changes["AllFed"].change == "worse"

report = tracecheck.verify(trace, story, baseline=here / "baseline.json", explain="Cheap")
assert (report["Prompt"].known, report.properties["Cheap"].evidence.applied) == (1, 12)

monitor = tracecheck.Monitor("property P: forall X. always (asks(who: X) => eventually[0,5] answers(who: X))")
assert monitor.push({"time": 1, "type": "asks", "who": "ann"}) + monitor.end_step() == []
assert len(monitor.pending()) == 1
[violation] = monitor.push({"time": 9, "type": "waits"})
assert (violation.property, violation.time, violation.bindings) == ("P", 1, {"X": "ann"})
assert not monitor.finish().passed
