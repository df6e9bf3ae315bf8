"""Times `explore` on a local Dask cluster against one process: `cluster.py MODEL PROPERTIES [RUNS]`.

Each figure is the least wall time of three runs, taken in turn. Starting the cluster is not counted.
"""

import sys
import time
from collections.abc import Callable

from distributed import Client, LocalCluster

import tracecheck

WORKERS = 2


def main(model: str, properties: str, runs: int) -> None:
    cluster = LocalCluster(n_workers=WORKERS, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        ways: dict[str, Callable[[], tracecheck.Report]] = {
            "one thread": lambda: tracecheck.explore(model, properties, runs=runs, threads=1),
            f"{WORKERS} threads": lambda: tracecheck.explore(model, properties, runs=runs, threads=WORKERS),
            f"{WORKERS} workers": lambda: tracecheck.explore(model, properties, runs=runs, client=client),
        }
        best = dict.fromkeys(ways, float("inf"))
        reports = []
        for name, work in list(ways.items()) * 3:
            start = time.perf_counter()
            reports.append(work())
            best[name] = min(best[name], time.perf_counter() - start)
    if any(report != reports[0] for report in reports):
        sys.exit("the cluster and one process have different results")
    for name, seconds in best.items():
        print(f"{name}: {seconds:.1f} s, {runs / seconds:.0f} runs a second")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]) if len(sys.argv) > 3 else 20_000)
