"""Runs properties/fcm/map.ttl on each recorded FCMpy case, and compares every value and the step that it stops at.

Usage: check_maps.py BINARY CASES.json
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

MAP = Path(__file__).resolve().parent.parent / "properties" / "fcm" / "map.ttl"
TOLERANCE = 1e-9
RULES = {"kosko": "kosko", "mKosko": "modified_kosko", "rescaled": "rescaled"}
FACT = re.compile(r"^(\d+)(?:\.\.(\d+))? +(.+)$", re.MULTILINE)
VALUE = re.compile(r"value\((\w+), (\S+)\)")


def cast(case):
    """The case as a model. Its clock has one more point, since `settled` comes a step late."""
    names, params = case["concepts"], case["params"]
    lines = [
        f"import {json.dumps(str(MAP))}",
        f"clock 0..{len(case['states']) + 1}",
        f"given propagation({RULES[params['inference']]})",
        f"given activation({params['transfer']}, {params.get('l', 1)})",
        f"given bounds(-1, 1) & tolerance({params['thresh']})",
    ]
    rows = zip(names, case["initial"], case["weights_row_causes_column"], strict=True)
    for name, start, weights in rows:
        lines.append(f"given value({name}, {start}) at 0")
        edges = zip(names, weights, strict=True)
        lines += [f"given edge({name}, {to}, {w})" for to, w in edges if w]
    return "\n".join(lines)


def simulate(binary, case):
    """Each fact of the run, as a time and an atom."""
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "cast.ttl"
        model.write_text(cast(case))
        trace = subprocess.check_output([binary, "simulate", model], text=True)
    for start, end, atom in FACT.findall(trace):
        for time in range(int(start), int(end or int(start) + 1)):
            yield time, atom


def agrees(binary, case):
    facts = list(simulate(binary, case))
    values = {(time, found[1]): float(found[2]) for time, atom in facts if (found := VALUE.fullmatch(atom))}
    error = max(
        abs(values.get((time, name), float("inf")) - expected)
        for time, state in enumerate(case["states"])
        for name, expected in zip(case["concepts"], state, strict=True)
    )
    steps, limit = len(case["states"]) - 1, case["params"]["iterations"]
    stop = min((time - 1 for time, atom in facts if atom == "settled"), default=limit)
    print(f"{case['name']}: off by {error:.1e}, stops at step {stop} of {steps}")
    return error <= TOLERANCE and stop == steps


def main():
    binary, cases = sys.argv[1:]
    results = [agrees(binary, case) for case in json.loads(Path(cases).read_text())]
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
