"""The commands give what the command line gives, and behave as Python code should."""

import doctest
import json
import pickle
import re
import runpy
import signal
import subprocess
import sys
import threading
import time
import warnings

import pandas
import pytest

import tracecheck

ENDLESS = "clock 0..100000000000\ngiven p at 0\nrule R: p ->> q\nrule S: q ->> p\nproperty P: always true"
# Fifteen guests do not fit on fourteen chairs, which a SAT solver needs exponential time to see.
PIGEONHOLE = """
property Calm: never brawl
property Seated: forall G: 1..15. always (exists C: 1..14. sits(G, C))
property Alone: forall G: 1..15, H: 1..15, C: 1..14. never (G < H & sits(G, C) & sits(H, C))
interlevel Calm <= Seated & Alone
"""


def test_verify_gives_the_report_of_the_installed_command(root, soap, command):
    files = root / "traces" / "soap.trace", soap / "props.ttl"
    report, printed = tracecheck.verify(*files), command("verify", *files)
    assert report.passed and report.verdict == "holds" and len(report.properties) == 35
    assert (printed.returncode, printed.stdout) == (0, str(report))
    assert report.render("json") == command("verify", *files, "--format", "json").stdout
    assert command("verify", "absent.csv", files[1]).returncode == 2


def test_a_broken_story_is_diagnosed_and_explained(soap):
    trace = tracecheck.simulate(soap / "model.ttl", without="GBID1")
    report = tracecheck.diagnose(trace, soap / "props.ttl")
    assert not report and not report["GP1"] and report["BA1"]
    assert report.causes == report.diagnoses[0].causes == ["GBID1"]
    explanation = report["GBID1"].counterexamples[0].explanation
    assert "intention" in explanation.broken.marked
    assert explanation.facts[0].atom in str(trace).splitlines()[explanation.facts[0].line - 1]
    with pytest.raises(KeyError, match="BAID1 was not checked"):
        report["BAID1"]


def test_explore_gives_the_report_of_the_command(soap, command):
    files, seen = (soap / "chance.ttl", soap / "props.ttl"), []
    report = tracecheck.explore(*files, runs=60, seed=5, progress=lambda *counts: seen.append(counts))
    assert report.render("json") == command("explore", *files, "--runs", 60, "--seed", 5, "--format", "json").stdout
    assert 0 < report.properties["GP1"].rate < 1 and seen[-1] == (60, 60)


def test_prove_gives_the_report_of_the_command(soap, command, tmp_path):
    report = tracecheck.prove(soap / "props.ttl")
    assert report and report["GP1"].verdict == "proved" and len(report.relations) == 7
    assert report.render("json") == command("prove", soap / "props.ttl", "--format", "json").stdout
    report.save(tmp_path / "proofs.json")
    assert (tmp_path / "proofs.json").read_text() == report.render("json")


def test_a_refuted_relation_has_a_trace_that_shows_its_gap():
    tree = "const N = 1\nproperty Top: a ->>[0,N] b\nproperty Part: a ->>[0,2] b\ninterlevel Top <= Part"
    top = tracecheck.prove(tree, parents="Top")["Top"]
    assert (top.verdict, top.widening) == ("refuted", tracecheck.Widening(earlier=0, later=1))
    assert tracecheck.verify(tracecheck.Trace.parse(top.trace), tree).diagnoses[0].gaps == ["Top"]
    assert tracecheck.prove(tree, set={"N": 2}).passed


def test_mutate_gives_the_report_of_the_command(soap, command):
    files = soap / "model.ttl", soap / "props.ttl"
    report = tracecheck.mutate(*files, rules="Act", min_score=0.5)
    assert report and {mutant.rule for mutant in report.mutants} == {"Act"}
    options = "--rule", "Act", "--min-score", "0.5", "--format", "json"
    assert report.render("json") == command("mutate", *files, *options).stdout


def test_a_survivor_has_its_difference_and_shards_merge():
    model, properties = "clock 0..5\ngiven a at 1\nrule R: a ->> b & c", "property P: eventually b"
    whole = tracecheck.mutate(model, properties, min_score=1)
    [silent] = [mutant for mutant in whole.survivors if mutant.change == "drop the effect `c`"]
    assert not whole and silent.difference == tracecheck.Difference(seed=0, time=2, lost=["c"], gained=[])
    shards = [tracecheck.mutate(model, properties, min_score=1, shard=f"{part}/2") for part in (2, 1)]
    assert tracecheck.MutationReport.merge(shards).mutants == whole.mutants


def test_mutate_tells_the_slips_in_the_properties():
    report = tracecheck.mutate("clock 0..5\ngiven a at 1\nrule R: a ->> brawl", "property P: never brawll")
    [warning] = report.warnings
    assert "did you mean `brawl`" in str(warning)


def test_constants_reach_the_model_and_the_properties():
    model, properties = "const N = 1\nclock 0..3\ngiven p(N)", "const N = 1\nproperty P: always p(N) & !p(1)"
    assert "p(2.5)" in str(tracecheck.simulate(model, set={"N": 2.5}))
    assert tracecheck.explore(model, properties, runs=1, set={"N": 2}).passed
    with pytest.raises(tracecheck.Error, match="there is no constant `M`"):
        tracecheck.simulate(model, set={"M": 2})


def test_matches_are_rows(root):
    matches = tracecheck.find(root / "traces" / "soap.trace", "A, B where eventually performs(A, date(B))", limit=2)
    assert matches.total > len(matches) == 2 and matches[0] == {"A": "BoyA", "B": "GirlB"}
    assert list(pandas.DataFrame(matches).columns) == matches.columns == ["A", "B"]


def test_find_tells_its_warnings():
    log = [{"type": "asks"}]
    with pytest.warns(UserWarning, match="did you mean `asks`") as told:
        matches = tracecheck.find(log, "akss")
    assert [(str(one.message), one.filename) for one in told] == [(str(matches.warnings[0]), __file__)]
    with warnings.catch_warnings(action="error"):
        assert tracecheck.find(log, "asks").total == 1


def test_errors_are_exceptions_with_their_place(tmp_path):
    with pytest.raises(tracecheck.Error, match=r"\^") as raised:
        tracecheck.verify([{"p": True}], "property P: p\nproperty Q: p & & p")
    assert (raised.value.place.line, raised.value.place.column) == (2, 17)
    assert pickle.loads(pickle.dumps(raised.value)).diagnostics == raised.value.diagnostics
    with pytest.raises(tracecheck.Error) as raised:
        tracecheck.verify({"good": [{"time": 1}], "bad": [{"time": 1}, {"time": "soon"}]}, "property P: true")
    assert (str(raised.value.place), raised.value.report.trace_count) == ("bad:2", 1)
    assert not raised.value.report.passed
    with pytest.raises(TypeError, match="there is no option `completed`"):
        tracecheck.verify([{"p": True}], "property P: p", completed=True)


def test_users_text_stays_text_in_a_notebook():
    log = [{"x": '"><script>alert(1)</script>'}]
    page = tracecheck.verify(log, "property P: forall X. never row(x: X)", timelines=True)._repr_html_()
    assert re.fullmatch(r'<iframe [^<>]* srcdoc="[^<>"]*alert\(1\)[^<>"]*"></iframe>', page)
    assert "<td>&quot;&gt;&lt;script&gt;" in tracecheck.find(log, "X where row(x: X)")._repr_html_()


def test_shards_merge_and_reports_are_saved(soap, tmp_path):
    files = soap / "chance.ttl", soap / "props.ttl"
    shards = [tracecheck.explore(*files, runs=50, shard=f"{index}/3") for index in (3, 1, 2)]
    shards[0].save(tmp_path / "shard.json")
    merged = tracecheck.merge([tmp_path / "shard.json", *shards[1:]])
    assert merged == tracecheck.explore(*files, runs=50) == pickle.loads(pickle.dumps(merged))
    assert json.loads((tmp_path / "shard.json").read_text())["trace_count"] == 16
    with pytest.raises(tracecheck.Error, match="shard 3/3 is missing"):
        tracecheck.merge(shards[1:])


def test_a_denied_report_still_fails_when_it_is_read_back(tmp_path):
    report = tracecheck.verify([{"p": False, "q": False}], "property P: always (p => q)", deny="vacuous")
    report.save(tmp_path / "report.json")
    assert report.verdict == "holds" and not report
    assert not pickle.loads(pickle.dumps(report)) and not tracecheck.Report.load(tmp_path / "report.json")


def test_other_threads_run_during_a_check():
    class Stop(Exception):
        pass

    def progress(done, total):
        if ticked.is_set():
            raise Stop

    ticked = threading.Event()
    threading.Timer(0.2, ticked.set).start()
    with pytest.raises(Stop):
        tracecheck.explore("clock 0..2\ngiven p\nproperty P: p", runs=10**15, progress=progress)


@pytest.mark.parametrize(
    "call",
    [
        f"simulate({ENDLESS!r}, max_atoms=10**8)",
        f"explore({ENDLESS!r}, max_atoms=10**8)",
        f"prove({PIGEONHOLE!r}, budget=10**18)",
        "verify([{'x': 1}], 'property P: forall X: 1..1000000000000. X * X != 2', budget=10**18)",
    ],
    ids=["simulate", "explore", "prove", "verify"],
)
def test_ctrl_c_stops_work_that_would_not_end(call):
    # The line is printed by a Python thread, which could not run if the work held the GIL.
    script = f"import threading, tracecheck; threading.Timer(0.3, print, ['working']).start(); tracecheck.{call}"
    # Under a shell's background job the signal would be ignored from the start.
    script = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); " + script
    with subprocess.Popen([sys.executable, "-uc", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline() == b"working\n"
            time.sleep(0.1)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[1].endswith(b"KeyboardInterrupt\n")
        finally:
            process.kill()


def test_the_examples_in_the_docs_run(root, monkeypatch):
    monkeypatch.chdir(root)
    assert doctest.testmod(tracecheck) == (0, 4)
    failed, tried = doctest.testfile(str(root / "docs" / "python.md"), module_relative=False, encoding="utf-8")
    assert failed == 0 and tried > 8


def test_evidence_episodes_rates_and_codes_reach_python():
    log = [{"time": time, "type": "hero", "health": health} for time, health in enumerate([9, 2, 2, 7])]
    properties = """
        property Alive: never hero(health < 1)
        property Well: never hero(health < 5)
        property Mostly: rate(Alive) <= 80
    """
    report = tracecheck.verify(log, properties, explain="Alive")
    assert report.properties["Alive"].evidence.closest_calls[0].text == "at least 2, against 1"
    assert report.properties["Well"].evidence is None
    assert report["Well"].counterexamples[0].episode == tracecheck.Episode(last=2, date=None, violations=2)
    assert [rate.value for rate in report["Mostly"].rates] == [1]
    assert report["Well"].rates == []
    assert [warning.code for warning in report.warnings] == ["rate_range"]
    with pytest.raises(tracecheck.Error) as raised:
        tracecheck.verify(log, "property P: never hero(health: H)")
    assert (raised.value.kind, raised.value.diagnostics[0].code) == ("spec", "unbound")


def test_a_program_written_against_a_release_still_runs(root):
    assert runpy.run_path(str(root / "tests" / "compat" / "program.py"))["violation"].property == "P"
