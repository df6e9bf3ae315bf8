"""Race a tracecheck binary against hand-written Polars and DuckDB queries (pip install polars duckdb numpy).

CPU seconds on one thread, the best of three runs taken in turn, on the same file. tracecheck's time is its whole process;
a peer's leaves out Python's start and its import. All answers must agree. `lead` is the faster peer's time over
tracecheck's. Exits 1 on a wrong or missing answer, or a lead below --lead.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from everyday import EVERYDAY
from workloads import FIRST_ORDER, PATTERNS

HERE = Path(__file__).resolve().parent
GROUPS = {
    "everyday": [*EVERYDAY],
    "first-order": [*FIRST_ORDER],
    "patterns": [f"{p}-{b}" for p in PATTERNS for b in (10, 1000)],
}


def measure(tool: str, command: list[str | Path], limit: int) -> tuple[float, float, int | None]:
    """CPU seconds, megabytes and the number of violations, which is None if there is no answer."""
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    resource.prlimit(process.pid, resource.RLIMIT_CPU, (limit, limit))
    output = process.stdout.read()
    usage = os.wait4(process.pid, 0)[2]
    seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    if not output:
        return seconds, megabytes, None
    if tool != "tracecheck":
        return float(output.split()[1]), megabytes, int(output.split()[0])
    results = json.loads(output)["results"]
    return seconds, megabytes, sum(row["violations"] for row in results) if results else None


def race(binary: str, name: str, folder: Path, limit: int) -> float:
    log = folder / (EVERYDAY[name].log if name in EVERYDAY else "trace.csv")
    options = ["--threads", "1", "--format", "json"] + ["--complete"] * (name not in EVERYDAY)
    commands = {
        peer: [sys.executable, HERE / "by_hand.py", peer, name, log]
        for peer in ["polars"] + ["duckdb"] * ("-" not in name)
    }
    commands["tracecheck"] = [binary, "verify", log, folder / "props.ttl", *options]
    wanted = None if name in EVERYDAY else json.loads((folder / "case.json").read_text())["results"][0]["violations"]
    best = {}
    for _ in range(3):
        for tool, command in commands.items():
            seconds, megabytes, got = measure(tool, command, limit if tool == "tracecheck" else 600)
            wanted = got if wanted is None else wanted
            if got != wanted:
                found = f"gave no answer in {seconds:.0f} s" if got is None else f"found {got} violations, not {wanted}"
                print(
                    f"{name:16} {tool} {found}  " + "  ".join(f"{peer} {s:.3f} s" for peer, (s, _) in best.items()),
                    flush=True,
                )
                return 0
            best[tool] = min(best.get(tool, (seconds, megabytes)), (seconds, megabytes))
    lead = min(seconds for tool, (seconds, _) in best.items() if tool != "tracecheck") / best["tracecheck"][0]
    print(
        f"{name:16} lead {lead:5.2f}  " + "  ".join(f"{tool} {s:.3f} s {mb:.0f} MB" for tool, (s, mb) in best.items()),
        flush=True,
    )
    return lead


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("workloads", nargs="*", default=[*GROUPS], help=f"names, or the groups {', '.join(GROUPS)}")
    parser.add_argument("--size", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--lead", type=float, default=0)
    parser.add_argument("--limit", type=int, default=30, help="CPU seconds after which tracecheck is stopped")
    options = parser.parse_args()
    leads = []
    for name in (name for given in options.workloads for name in GROUPS.get(given, [given])):
        folder = Path(tempfile.gettempdir()) / "tracecheck-race" / f"{name}-{options.size}-{options.seed}"
        if not (folder / "props.ttl").exists():
            # In its own process, since a child's peak memory starts from its parent's.
            script = "everyday.py" if name in EVERYDAY else "workloads.py"
            subprocess.run(
                [sys.executable, HERE / script, folder, name, str(options.size), str(options.seed)], check=True
            )
        leads.append(race(options.binary, name, folder, options.limit))
    answered = [lead for lead in leads if lead] or [float("nan")]
    print(
        f"{leads.count(0)} unanswered; lead over the faster peer: least {min(answered):.2f},"
        f" geometric mean {statistics.geometric_mean(answered):.2f}"
    )
    return 0 in leads or min(leads) < options.lead


if __name__ == "__main__":
    sys.exit(main())
