"""Times a check of a million-row frame against the command line on the same CSV: `frames.py [COMMAND]`.

Each figure is the least wall time of seven runs, taken in turn. COMMAND is the `tracecheck` binary to compare with.
"""

import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pandas
import polars

import tracecheck

ROWS = 1_000_000


def requests(row: int) -> str:
    return f"{row // 100},asks,{row // 2}" if row % 2 == 0 else f"{row // 100},answers,{max(row // 2 - 150, 0)}"


def snapshots(row: int) -> str:
    return f"{row // 1000},{row % 1000},{random.choice(['QUIET', 'ACTIVE', 'JAILED'])},{random.random():.4f}"


LOGS = {
    "requests": ("time,type,id", requests, "forall X. always (asks(id: X) => eventually[1,10] answers(id: X))"),
    "snapshots": (
        "Step,AgentID,state,risk",
        snapshots,
        "forall A. always (row(AgentID: A, state: ACTIVE, risk > 0.5) => eventually[1,40] row(AgentID: A, state: JAILED))",
    ),
}


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(command: str, log: Path, properties: Path) -> dict[str, float]:
    in_pandas, in_polars = pandas.read_csv(log), polars.read_csv(log)
    expected = tracecheck.verify(log, properties)["P"].violations
    if any(tracecheck.verify(frame, properties)["P"].violations != expected for frame in (in_pandas, in_polars)):
        sys.exit("a frame and its CSV file have different results")
    ways: dict[str, Callable[[], object]] = {
        "command": lambda: subprocess.run([command, "verify", log, properties], stdout=subprocess.DEVNULL, check=False),
        "pandas": lambda: str(tracecheck.verify(in_pandas, properties)),
        "Polars": lambda: str(tracecheck.verify(in_polars, properties)),
    }
    rounds = [{name: seconds(work) for name, work in ways.items()} for _ in range(7)]
    return {name: min(times[name] for times in rounds) for name in ways}


def main(command: str) -> None:
    random.seed(1)
    with tempfile.TemporaryDirectory() as folder:
        log, properties = Path(folder, "log.csv"), Path(folder, "props.ttl")
        for name, (header, row, formula) in LOGS.items():
            log.write_text("\n".join([header, *map(row, range(ROWS)), ""]))
            properties.write_text(f"property P: {formula}")
            best = compare(command, log, properties)
            print(name, *(f"{way} {s * 1000:.0f} ms ({s / best['command']:.2f})" for way, s in best.items()), sep="  ")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "tracecheck")
