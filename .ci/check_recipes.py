"""Runs each recipe on its real log, and compares with the answers in the expected.json beside that log.

Usage: check_recipes.py BINARY LOGS
"""

import json
import subprocess
import sys
from pathlib import Path

RECIPES = Path(__file__).resolve().parent.parent / "properties" / "recipes"

# For each log: its recipe, and for each question in turn the property that answers it. With a property goes what the
# answer calls each part of the first counterexample, which is a variable, `time` or `date`.
LOGS = {
    "among-us/agent-logs.json": (
        "among-us",
        {
            "OneTurnEach": {},
            "IdentitiesStay": {},
            "Prompt": {"date": "timestamp", "P": "player"},
            "NoVenting": {"date": "timestamp", "P": "player"},
        },
    ),
    "avalon-tournament/all_games.json": (
        "avalon",
        {
            "GoodPlayFair": {},
            "MissionsFollowTheRules": {
                "G": "game_index",
                "M": "mission",
                "R": "result",
            },
            "LeadersBackTheirTeams": {
                "G": "game_index",
                "M": "mission",
                "N": "proposal_id",
                "P": "leader",
            },
            "NoBetrayal": {"G": "game_index", "M": "mission", "P": "player"},
            "GamesEndOnTime": {},
        },
    ),
    "dwarf-fortress-small/legends.xml": (
        "dwarf-fortress",
        {
            "DeathsAreDated": {},
            "DeathsAreTold": {},
            "NoVictimIsTransformed": {
                "turned": "event_id",
                "Victim": "victim",
                "Abductor": "abductor",
            },
            "ClockRunsForward": {"time": "event_id", "Y": "year", "S": "seconds72"},
        },
    ),
    "mesa-civil-violence/agents.csv": (
        "mesa",
        {
            "SentenceMeansJail": {},
            "ArrestFollowsRiot": {"time": "step", "A": "agent"},
            "SpellsEnd": {"time": "step", "A": "agent"},
            "RiotIsPunished": {"time": "step", "A": "agent"},
            "TablesAgree": {},
            "NoRioterStaysFree": {},
        },
    ),
    "neighborly-town/town.json": (
        "neighborly",
        {
            "DeadStayQuiet": {},
            "SomeoneDates": {},
            "FiredMoveOn": {"date": "date", "X": "subject"},
            "NoRehiring": {},
            "RetiredStayRetired": {},
            "SeniorBeforeDeath": {"date": "date", "X": "subject"},
        },
    ),
}

# A question that counts matches asks whether something ever happens. A recipe says that it never does, so that the
# matches are its violations and the verdict is the opposite. These properties say that it does.
AFFIRMING = {"SomeoneDates"}
OPPOSITE = {"holds": "fails", "fails": "holds"}


def verify(binary, log, recipe):
    command = [binary, "verify", log, RECIPES / f"{recipe}.ttl", "--format", "json"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    report = json.loads(run.stdout) if run.returncode in (0, 1) else None
    if report is None or report["warnings"]:
        sys.exit(f"{recipe}.ttl does not run cleanly on {log}:\n{run.stderr}")
    return report


def expectation(name, answer, parts):
    if name in AFFIRMING:
        return {"verdict": answer["verdict"]}
    if "matches" in answer:
        wanted = {
            "verdict": OPPOSITE[answer["verdict"]],
            "violations": answer["matches"],
        }
    else:
        wanted = {"verdict": answer["verdict"], "violations": answer["violations"]}
    if "pending" in answer:
        wanted["pending"] = answer["pending"]
    if answer["first"] and not parts:
        sys.exit(f"{name} has a first example, and nothing here says how to compare it")
    return wanted | {part: answer["first"][key] for part, key in parts.items()}


def agrees(title, wanted, found):
    found = {key: found.get(key) for key in wanted}
    if found != wanted:
        print(f"{title}: expected {wanted}, found {found}")
    return found == wanted


def answers(log, report, properties):
    results = {result["property"]: result for result in report["results"]}
    expected = json.loads(log.with_name("expected.json").read_text(encoding="utf-8"))
    for (name, parts), answer in zip(properties.items(), expected, strict=True):
        first = next(iter(results[name]["counterexamples"]), {})
        found = results[name] | first | first.get("bindings", {})
        yield agrees(
            f"{log.parent.name} {answer['id']} ({name})",
            expectation(name, answer, parts),
            found,
        )


def main(binary, logs):
    reports = {recipe: verify(binary, logs / log, recipe) for log, (recipe, _) in LOGS.items()}
    right = [ok for log, (recipe, names) in LOGS.items() for ok in answers(logs / log, reports[recipe], names)]
    print(f"{sum(right)} of {len(right)} answers are right")
    cause = {"root": "SomeoneDates", "causes": ["RomanceRises"], "gaps": []}
    right.append(agrees("the diagnosis", cause, reports["neighborly"]["diagnoses"][0]))
    text = verify(binary, logs / "neighborly-town/town.log", "neighborly-text")
    right.append(agrees("the text log", {"verdict": "holds", "vacuous": False}, text["results"][0]))
    return 0 if all(right) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
