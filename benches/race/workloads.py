"""Write a benchmark workload with its right answer: workloads.py FOLDER NAME SIZE [SEED].

FOLDER gets trace.csv, props.ttl and a case.json with the number of violations.
NAME is one of FIRST_ORDER, or one of PATTERNS with a time bound, as in RespondBQR-1000. The patterns are
the ten of the Timescales benchmark (Ulus, RV 2019) in their past form; each trace ends in one bad episode.
"""

import bisect
import collections
import json
import random
import sys
from pathlib import Path
from typing import Any

CLOSED = "r & !q & once q"
ANSWERED = "((s => once[{a},{b}] p) & !(!s since[{b},*] p))"
PATTERNS = {
    "AbsentAQ": "once[0,{b}] q => !p since q",
    "AbsentBR": "r => historically[0,{b}] !p",
    "AbsentBQR": CLOSED + " => !p since[{a},{b}] q",
    "AlwaysAQ": "once[0,{b}] q => p since q",
    "AlwaysBR": "r => historically[0,{b}] p",
    "AlwaysBQR": CLOSED + " => p since[{a},{b}] q",
    "RecurGLB": "once[0,{b}] p",
    "RecurBQR": CLOSED + " => once[0,{b}] (p | q) since q",
    "RespondGLB": ANSWERED,
    "RespondBQR": CLOSED + " => " + ANSWERED + " since q",
}
FIRST_ORDER = {
    "approve": "forall X. always (publish(x: X) => once[0,7] approve(x: X))",
    "respond": "forall X. always (req(x: X) => eventually[1,10] ack(x: X))",
    "respond_ttl": "forall X, t: time. state(t) |= req(x: X) => exists u: time. t < u & u <= t + 10 & state(u) |= ack(x: X)",
    "triangle": "forall X, Y, Z. always (B(x: Y, y: Z) & once[0,7] A(x: X, y: Y) => eventually[0,7] C(x: Z, y: X))",
    "count": "forall U. always (tx(x: U) => count(I where once[0,30] tx(x: U, y: I)) <= 5)",
}
EVENTS_PER_STAMP = 100

# A stamp, a kind and one or two numbers.
Event = tuple[Any, ...]
Truths = list[bool]


def episode(name: str, a: int, b: int, rng: random.Random, bad: bool) -> list[str]:
    """A list of steps, each the letters that are true at it."""

    def noise(n: int) -> list[str]:
        return rng.choices(("", "p"), k=n)

    def ask() -> list[str]:
        return ["p"] + [""] * rng.randint(a, b - 1) + ["s"]

    safe, unsafe = ("", "p") if name.startswith("Absent") else ("p", "")
    if name == "RecurGLB":
        return ["p"] + [""] * (b + 1 if bad else rng.randint(0, b - 1))
    if name == "RecurBQR":
        gaps = [b + 1] if bad else [rng.randint(0, b - 1) for _ in range(rng.randint(2, 8))]
        return ["q"] + [step for gap in gaps for step in [""] * gap + ["p"]][:-1] + ["r", ""]
    if name == "RespondGLB":
        return ["p"] + [""] * b if bad else ask()
    if name == "RespondBQR":
        body = ["p"] + [""] * (b + 1) if bad else [step for _ in range(rng.randint(1, 7)) for step in ask() + [""]]
        return ["q", ""] + body + ["r"]
    if name.endswith("AQ"):
        return ["q" + safe] + ([safe] * (b - 1) + [unsafe] if bad else [safe] * b + noise(b))
    if name.endswith("BQR"):
        return ["q" + safe] + [safe] * rng.randint(a - 1, b - 2) + [unsafe if bad else safe, "r" + safe, ""]
    return ([unsafe] + [safe] * (b - 1) if bad else noise(b) + [safe] * b) + ["r" + safe]


def pattern_violations(name: str, a: int, b: int, steps: list[str]) -> int:
    p, q, r, s = ([letter in step for step in steps] for letter in "pqrs")
    n = len(steps)

    def no(x: Truths) -> Truths:
        return [not v for v in x]

    def both(x: Truths, y: Truths) -> Truths:
        return [u and v for u, v in zip(x, y, strict=True)]

    def implies(x: Truths, y: Truths) -> Truths:
        return [v or not u for u, v in zip(x, y, strict=True)]

    def since(x: Truths, y: Truths, low: int = 0, high: int = n) -> Truths:
        out, broke, seen = [], -1, -1
        for i in range(n):
            broke = broke if x[i] else i
            seen = i - low if i >= low and y[i - low] else seen
            out.append(seen >= max(0, broke, i - high))
        return out

    def once(y: Truths, low: int = 0, high: int = n) -> Truths:
        return since([True] * n, y, low, high)

    def when_closed(x: Truths) -> Truths:
        return implies(both(both(r, no(q)), once(q)), x)

    def answered() -> Truths:
        return both(implies(s, once(p, a, b)), no(since(no(s), p, b)))

    safe = no(p) if name.startswith("Absent") else p
    truth = {
        "RecurGLB": lambda: once(p, 0, b),
        "RecurBQR": lambda: when_closed(since(once(implies(no(p), q), 0, b), q)),
        "RespondGLB": answered,
        "RespondBQR": lambda: when_closed(since(answered(), q)),
        "AQ": lambda: implies(once(q, 0, b), since(safe, q)),
        "BQR": lambda: when_closed(since(safe, q, a, b)),
        "BR": lambda: implies(r, no(once(no(safe), 0, b))),
    }[name if name.startswith("Re") else name[6:]]()
    return truth.count(False)


def pattern(folder: Path, name: str, b: int, size: int, rng: random.Random) -> tuple[str, int]:
    a, steps = 3 * b // 10, []
    while len(steps) < size:
        steps += episode(name, a, b, rng, False)
    steps += episode(name, a, b, rng, True)
    kinds = set(steps)
    used = [letter for letter in "pqrs" if any(letter in kind for kind in kinds)]
    tails = {kind: "".join(f",{int(letter in kind)}" for letter in used) for kind in kinds}
    rows = "".join(f"{t}{tails[kind]}\n" for t, kind in enumerate(steps))
    (folder / "trace.csv").write_text(f"time,{','.join(used)}\n{rows}")
    return f"always ({PATTERNS[name].format(a=a, b=b)})", pattern_violations(name, a, b, steps)


def events_of(name: str, size: int, rng: random.Random) -> list[Event]:
    events, i = [], 0
    while len(events) < size:
        t, i, ok = len(events) // EVENTS_PER_STAMP, i + 1, rng.random() > 0.001
        if name == "approve":
            events += [(t, "approve", i), (t + (rng.randint(0, 7) if ok else 8), "publish", i)]
        elif name == "triangle":
            x, y, z = (rng.randrange(10**6) for _ in "xyz")
            later = t + rng.randint(0, 7)
            events += [(t, "A", x, y), (later, "B", y, z), (later + (rng.randint(0, 7) if ok else 8), "C", z, x)]
        elif name == "count":
            events.append((t, "tx", rng.randrange(40 * EVENTS_PER_STAMP), i))
        else:
            events += [(t, "req", i), (t + (rng.randint(1, 10) if ok else 11), "ack", i)]
    return sorted(events, key=lambda event: event[0])


def event_violations(events: list[Event]) -> int:
    times, sources, bad = collections.defaultdict(list), collections.defaultdict(list), set()
    for t, kind, *args in events:
        times[(kind, args[0]) if kind == "tx" else (kind, *args)].append(t)
        if kind == "A":
            sources[args[1]].append((t, args[0]))

    def within(key: Event, low: int, high: int) -> int:
        found = times.get(key, ())
        return bisect.bisect_right(found, high) - bisect.bisect_left(found, low)

    for t, kind, *args in events:
        if (
            kind == "publish"
            and not within(("approve", *args), t - 7, t)
            or kind == "req"
            and not within(("ack", *args), t + 1, t + 10)
            or kind == "tx"
            and within(("tx", args[0]), t - 30, t) > 5
        ):
            bad.add((t, args[0]))
        if kind == "B":
            bad |= {
                (t, x, *args)
                for u, x in sources[args[0]]
                if t - 7 <= u <= t and not within(("C", args[1], x), t, t + 7)
            }
    return len(bad)


def first_order(folder: Path, name: str, size: int, rng: random.Random) -> tuple[str, int]:
    events = events_of(name, size, rng)
    with open(folder / "trace.csv", "w") as csv:
        csv.write("time,event,x,y\n")
        csv.writelines(f"{t},{kind},{','.join(map(str, args))}{',' * (2 - len(args))}\n" for t, kind, *args in events)
    return FIRST_ORDER[name], event_violations(events)


def write_workload(folder: Path, workload: str, size: int, seed: int = 1) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    name, _, bound = workload.partition("-")
    rng = random.Random(seed)
    formula, violations = (
        pattern(folder, name, int(bound), size, rng) if bound else first_order(folder, name, size, rng)
    )
    (folder / "props.ttl").write_text(f"property P: {formula}\n")
    case = {"results": [{"property": "P", "violations": violations}]}
    (folder / "case.json").write_text(json.dumps(case) + "\n")


if __name__ == "__main__":
    write_workload(Path(sys.argv[1]), sys.argv[2], *map(int, sys.argv[3:]))
