"""A real cluster of two worker processes on loopback gives the report of one machine."""

import os
import signal
from functools import partial
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import tracecheck


@pytest.fixture
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(processes=True, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture
def properties(soap):
    """A text, which no worker could read from a file."""
    return tracecheck.Spec.parse(f'import "{soap / "props.ttl"}"\nproperty Mostly: rate(GP1) >= 0.9')


def test_seeds_and_files(client, soap, properties, tmp_path):
    model, seen = soap / "chance.ttl", []
    spread = tracecheck.explore(
        model, properties, runs=300, client=client, progress=lambda *counts: seen.append(counts)
    )
    assert spread == tracecheck.explore(model, properties, runs=300)
    assert spread["Mostly"].verdict == "fails" and seen == [(done, 16) for done in range(1, 17)]

    for seed in range(30):
        tracecheck.simulate(model, seed=seed).save(tmp_path / f"{seed}.trace")
    spread = tracecheck.verify(tmp_path, properties, client=client, timelines=True)
    alone = tracecheck.verify(tmp_path, properties, timelines=True)
    assert spread.trace_count == 30 and spread == alone and spread.render("html") == alone.render("html")

    (tmp_path / "7.trace").write_text("0 p\n1 (")
    with pytest.raises(tracecheck.Error) as raised:
        tracecheck.verify(tmp_path, properties, client=client)
    assert str(raised.value.place).endswith("7.trace:2") and raised.value.report.trace_count == 29
    with pytest.raises(tracecheck.Error, match="`Same` compares traces"):
        tracecheck.verify(tmp_path, "property Same: forall a: trace, b: trace. a = b", client=client)


def test_relative_paths_start_at_the_folder_of_the_caller(tmp_path, monkeypatch, request):
    for folder, atom in ("old", "calm"), ('new "é"', "riot"):
        (tmp_path / folder / "runs").mkdir(parents=True)
        for name in "runs/1.trace", "runs/2.trace", "3.trace":
            (tmp_path / folder / name).write_text(f"0 calm\n1 {atom}\n")
    monkeypatch.chdir(tmp_path / "old")
    client = request.getfixturevalue("client")
    check = partial(tracecheck.verify, ["runs", Path("3.trace")], "absent riot\nproperty P: never riot", timelines=True)
    assert check(client=client, tasks=2).passed

    monkeypatch.chdir(tmp_path / 'new "é"')
    spread = check(client=client, tasks=2)
    assert spread.properties["P"].failing == ["runs/1.trace", "runs/2.trace", "3.trace"]
    assert spread == check() and spread.render("html") == check().render("html")
    assert set(client.run(os.getcwd).values()) == {str(tmp_path / "old")}


def test_a_worker_that_ends_in_mid_run_loses_nothing(client, soap, properties):
    workers, killed = client.run(os.getpid), []

    def kill_a_busy_worker(done, total):
        if done >= 2 and not killed:
            killed.extend([worker for worker, tasks in client.processing().items() if tasks][:1])
            os.kill(workers[killed[0]], signal.SIGKILL)

    model = soap / "chance.ttl"
    spread = tracecheck.explore(model, properties, runs=960, client=client, tasks=24, progress=kill_a_busy_worker)
    assert killed[0] not in client.nthreads()
    assert spread.trace_count == 960 and spread == tracecheck.explore(model, properties, runs=960)
