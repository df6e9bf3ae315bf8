"""Usage: validate_reports.py BINARY JUNIT_SCHEMA SARIF_SCHEMA, in a scratch folder."""

import json
import subprocess
import sys
from pathlib import Path

import jsonschema
import xmlschema

ODD_NAME = "a <b> & 'c' 100% é.trace"
FILES = {
    "good.trace": "clock 0..9\n1 asks(ann)\n2 answers(ann)",
    "late.trace": "clock 0..9\n1 asks(ann)\n8 answers(ann)",
    "short.trace": "1 asks(ann)",
    "broken.trace": "1 asks(",
    ODD_NAME: r"clock 0..9" + "\n" + r"1 asks('<a b=\"c\">]]> {0} \u{1b}\u{0}\u{ffff}\n')",
    "log.csv": "time,type,who\n2024-01-01,asks,ann\n2024-01-09,rests,ann",
    "props.ttl": """
        property Answered "<b> & {0}": forall X. asks(X) ->>[0,3] answers(X)
        property Top: Answered
        interlevel Top <= Answered
    """,
    "slips.ttl": "property Idle: always (aks(ann) => answers(ann))",
    "log.ttl": "property Answered: forall X. asks(who: X) ->>[0,2d] answers(who: X)",
    "rate.ttl": "property Often: rate(eventually answers(_)) > 0.9",
    "tree.ttl": r"""
        property Wide "<b> & {0}": asks('<a>]]>\u{1b}') ->>[0,3] answers
        property Narrow: asks('<a>]]>\u{1b}') ->> answers
        property Busy: never asks(_)
        property Calm: always (count(X where asks(X)) < 4)
        group All = Wide & Narrow
        interlevel Narrow <= Wide
        interlevel Calm <= Busy
    """,
    "model.ttl": "clock 0..9  given asks(ann) at 1",
    "rules.ttl": "clock 0..9  given asks(ann) at 1  rule R: forall X. asks(X) ->> answers(X)",
    "weak.ttl": "property Asked: eventually asks(ann)",
}
RUNS = [
    (0, ["verify", "good.trace", "props.ttl"]),
    (1, ["verify", "late.trace", "good.trace", ODD_NAME, "props.ttl"]),
    (1, ["diagnose", str(Path("late.trace").resolve()), "props.ttl"]),
    (3, ["verify", "short.trace", "props.ttl", "--property", "Answered"]),
    (2, ["verify", "good.trace", "broken.trace", "props.ttl"]),
    (0, ["verify", "good.trace", "slips.ttl"]),
    (1, ["verify", "good.trace", "slips.ttl", "--deny", "vacuous,warnings"]),
    (1, ["verify", "log.csv", "log.ttl"]),
    (1, ["verify", "good.trace", "short.trace", "rate.ttl"]),
    (1, ["explore", "model.ttl", "props.ttl", "--runs", "30"]),
    (1, ["prove", "tree.ttl"]),
    (0, ["prove", "props.ttl"]),
    (1, ["mutate", "rules.ttl", "weak.ttl", "--min-score", "90%"]),
    (2, ["coverage", "good.trace", "broken.trace", "asks(X)", "--expect", "ann,bob"]),
    (1, ["compare", "good.json", "late.json"]),
]


def reports(binary, status, arguments):
    """The JUnit text and the SARIF value of one run."""
    junit, sarif = Path("report.xml"), Path("report.sarif")
    junit.unlink(missing_ok=True)
    sarif.unlink(missing_ok=True)
    targets = ["--report", f"junit={junit}", "--report", f"sarif={sarif}"]
    command = [binary, *arguments, *targets]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode != status:
        sys.exit(f"exit status {run.returncode}, not {status}\n{run.stderr}")
    return junit.read_text("utf-8"), json.loads(sarif.read_bytes())


def main(binary, junit_path, sarif_path):
    junit_schema = xmlschema.XMLSchema(junit_path)
    sarif_schema = json.loads(Path(sarif_path).read_bytes())
    formats = jsonschema.FormatChecker()
    for name, text in FILES.items():
        Path(name).write_text(text, "utf-8")
    for name in ("good", "late"):
        saved = ["--report", f"json={name}.json"]
        command = [binary, "verify", f"{name}.trace", "props.ttl", *saved]
        subprocess.run(command, capture_output=True, check=False)
    for status, arguments in RUNS:
        print(*arguments, flush=True)
        junit, sarif = reports(binary, status, arguments)
        junit_schema.validate(junit)
        jsonschema.validate(sarif, sarif_schema, format_checker=formats)
    print(f"The reports of {len(RUNS)} runs are valid.")


if __name__ == "__main__":
    main(*sys.argv[1:])
