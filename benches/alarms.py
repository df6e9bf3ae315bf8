"""How often `compare` raises an alarm between two reports of one model.

Usage: alarms.py BINARY MODEL.ttl PROPS.ttl RUNS PAIRS
"""

import subprocess
import sys
import tempfile
from pathlib import Path


def main(binary: str, model: str, properties: str, runs: int, pairs: int) -> None:
    alarms = {"": 0, "--beyond-noise": 0}
    with tempfile.TemporaryDirectory() as folder:
        reports = [Path(folder, name) for name in ("old.json", "new.json")]
        for pair in range(pairs):
            for side, report in enumerate(reports):
                seeds = ["--runs", str(runs), "--seed", str((2 * pair + side) * runs)]
                explore = [binary, "explore", model, properties, *seeds, "--examples", "0", "--format", "json"]
                report.write_bytes(subprocess.run(explore, capture_output=True, check=False).stdout)
            for flag in alarms:
                compare = [binary, "compare", *map(str, reports), *flag.split()]
                status = subprocess.run(compare, capture_output=True, check=False).returncode
                assert status in (0, 1), status
                alarms[flag] += status
    for flag, count in alarms.items():
        print(f"compare {flag}: {count} alarms in {pairs} pairs")


if __name__ == "__main__":
    main(*sys.argv[1:4], int(sys.argv[4]), int(sys.argv[5]))
