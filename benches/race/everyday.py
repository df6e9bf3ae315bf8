"""Questions as users first write them, on logs as programs really write them: everyday.py FOLDER NAME SIZE [SEED].

FOLDER gets the log and props.ttl. Each workload also has the Polars and DuckDB queries that count its violations.
"""

import sys
from collections import namedtuple
from pathlib import Path
from types import ModuleType
from typing import Any

Workload = namedtuple("Workload", "log statements table polars sql")
AGENTS = 1000


def names(pl: ModuleType, prefix: str, numbers: Any) -> Any:
    return prefix + pl.Series(numbers).cast(pl.String)


def dialogue(pl: ModuleType, np: ModuleType, rng: Any, n: int) -> Any:
    """Quoted texts and ISO stamps, as R writes them."""
    lines = np.array(["Well, I never.", 'She said "no", twice.', "Good morning", "Where were you, last night?"])
    dies = rng.random(n) < 0.0001
    start = pl.Series(1_735_689_600_000 + np.arange(n) * 250).cast(pl.Datetime("ms"))
    return {
        "time": start.dt.strftime("%Y-%m-%dT%H:%M:%S%.3fZ"),
        "event": np.where(dies, "dies", "says"),
        "who": names(pl, "npc ", rng.integers(n // 50, size=n)),
        "text": lines[rng.integers(4, size=n)],
    }


def tools(pl: ModuleType, np: ModuleType, rng: Any, n: int) -> Any:
    """Nested JSON with hexadecimal ids, as agent frameworks write it."""
    calls = n // 2
    ids = np.array([f"call_{x:016x}" for x in rng.integers(1 << 62, size=calls)])
    asked = np.arange(calls) * 2
    answered = asked + np.where(rng.random(calls) < 0.001, 99, rng.integers(1, 50, size=calls))
    flat = pl.DataFrame(
        {
            "time": np.concatenate([asked, answered]),
            "type": np.repeat(["call", "result"], calls),
            "id": np.tile(ids, 2),
            "name": np.tile(np.array(["read", "write", "search"])[rng.integers(3, size=calls)], 2),
            "tokens": rng.integers(4000, size=2 * calls),
        }
    ).sort("time", maintain_order=True)
    return flat.select(
        "time",
        "type",
        "id",
        tool=pl.struct("name", version=pl.lit("1.2.0")),
        usage=pl.struct("tokens", cache=pl.struct(hit=pl.col("tokens") > 99)),
    )


def snapshots(pl: ModuleType, np: ModuleType, rng: Any, n: int) -> Any:
    """Every agent at every step, as Mesa collects it."""
    shape = (n // AGENTS, AGENTS)
    moves = rng.uniform(-9, 9, shape) + 20 * (rng.random(shape) < 0.001)
    return {
        "Step": np.repeat(np.arange(shape[0]), AGENTS),
        "AgentID": np.tile(np.arange(AGENTS), shape[0]),
        "wealth": (5000 + moves.cumsum(0)).round(3).ravel(),
        "load": rng.integers(1, 1000, size=n) * (1 + 4 * (rng.random(n) < 0.001)),
        "x": rng.integers(20_000, size=n),
        "y": rng.integers(20_000, size=n),
    }


def ledger(pl: ModuleType, np: ModuleType, rng: Any, n: int) -> Any:
    rows = pl.DataFrame(
        {
            "time": np.arange(n),
            "event": "pay",
            "who": names(pl, "u", rng.integers(5000, size=n)),
            "amount": rng.integers(1, 100, size=n),
            "slip": rng.random(n) < 0.001,
        }
    )
    return rows.with_columns(
        balance=pl.col("amount").cum_sum().over("who") + pl.col("slip"),
        total=pl.col("amount").cum_sum() - 500 * pl.col("slip"),
    ).drop("slip")


def feuds(pl: ModuleType, np: ModuleType, rng: Any, n: int) -> Any:
    a = rng.integers(n // 20, size=n)
    return {
        "time": np.arange(n),
        "event": np.array(["helps", "betrays", "attacks", "greets"])[rng.integers(4, size=n)],
        "a": names(pl, "c", a),
        "b": names(pl, "c", a ^ rng.integers(1, 32, size=n)),
    }


def sweep(pl: ModuleType, np: ModuleType, rng: Any, n: int) -> Any:
    run, step = np.repeat(np.arange(n // 500), 500), np.tile(np.arange(500), n // 500)
    return {
        "RunId": run,
        "Step": step,
        "beta": run % 10 / 10,
        "infected": np.maximum(0, rng.integers(520, size=n // 500)[run] - step),
    }


def dialogue_query(pl: ModuleType, e: Any) -> Any:
    deaths = e.filter(event="dies").group_by("who").agg(died=pl.col("time").min())
    return e.filter(event="says").join(deaths, on="who").filter(pl.col("died") <= pl.col("time"))


def tools_query(pl: ModuleType, e: Any) -> Any:
    calls = e.filter(pl.col("tool").struct.field("name") == "write", type="call").select("id", "time")
    results = e.filter(type="result").select("id", done="time")
    return calls.join(results, on="id").filter(pl.col("done") > pl.col("time") + 50)


def nearby_query(pl: ModuleType, e: Any) -> Any:
    cells = e.select("Step", "AgentID", "x", "y", cell=pl.col("x") // 8)
    around = pl.concat([cells.with_columns(pl.col("cell") + d) for d in (-1, 0, 1)])
    close = (pl.col("x") - pl.col("x_right")).abs().le(8) & (pl.col("y") - pl.col("y_right")).abs().le(8)
    return cells.join(around, on=["Step", "cell"]).filter(close, pl.col("AgentID") < pl.col("AgentID_right"))


def revenge_query(pl: ModuleType, e: Any) -> Any:
    helped = e.filter(event="helps").group_by("a", "b").agg(helped=pl.col("time").min())
    betrayed = (
        e.filter(event="betrays")
        .select("time", a="b", b="a")
        .join(helped, on=["a", "b"])
        .filter(pl.col("helped") <= pl.col("time"))
        .group_by("a", "b")
        .agg(betrayed=pl.col("time").min())
    )
    return e.filter(event="attacks").join(betrayed, on=["a", "b"]).filter(pl.col("betrayed") <= pl.col("time"))


EVERYDAY = {
    "dialogue": Workload(
        "log.csv",
        "property P: forall C. always (says(who: C) => !once dies(who: C))",
        dialogue,
        dialogue_query,
        "from e s join (select who, min(time) died from e where event = 'dies' group by who) using (who)"
        " where s.event = 'says' and died <= s.time",
    ),
    "tools": Workload(
        "log.jsonl",
        "property P: forall I. always (call(id: I, tool.name: write) => eventually[0,50] result(id: I))",
        tools,
        tools_query,
        "from e c join e r using (id) where c.type = 'call' and c.tool.name = 'write' and r.type = 'result' and r.time > c.time + 50",
    ),
    "delta": Workload(
        "log.csv",
        "property P: forall A, X, Y. always (row(AgentID: A, wealth: X) & next row(AgentID: A, wealth: Y) => abs(Y - X) < 10)",
        snapshots,
        lambda pl, e: e.select(d=pl.col("wealth").diff().over("AgentID")).filter(pl.col("d").abs() >= 10),
        "select 1 from e qualify abs(wealth - lag(wealth) over (partition by AgentID order by Step)) >= 10",
    ),
    "outlier": Workload(
        "log.csv",
        "property P: forall A, V. always (row(AgentID: A, load: V) => V <= 3 * avg(W for B, W where row(AgentID: B, load: W)))",
        snapshots,
        lambda pl, e: e.select("Step", "load").filter(pl.col("load") > 3 * pl.col("load").mean().over("Step")),
        'from e join (select Step, avg("load") mean from e group by Step) using (Step) where "load" > 3 * mean',
    ),
    "nearby": Workload(
        "log.csv",
        "property P: forall A, B, X, Y, U, V. never (row(AgentID: A, x: X, y: Y) & row(AgentID: B, x: U, y: V)\n"
        "    & A < B & abs(X - U) <= 8 & abs(Y - V) <= 8)",
        snapshots,
        nearby_query,
        "from e a join (select Step, AgentID, x, y, x // 8 + d as cell from e, (values (-1), (0), (1)) v(d)) b"
        " on a.Step = b.Step and a.x // 8 = b.cell where a.AgentID < b.AgentID and abs(a.x - b.x) <= 8 and abs(a.y - b.y) <= 8",
    ),
    "ledger": Workload(
        "log.csv",
        "property P: forall A, S, B, M. always (pay(who: A, balance: S, amount: M)\n"
        "    & previous (!pay(who: A) since pay(who: A, balance: B)) => S = B + M)",
        ledger,
        lambda pl, e: e.filter(pl.col("balance").diff().over("who") != pl.col("amount")).select("time"),
        "select 1 from e qualify balance - lag(balance) over (partition by who order by time) != amount",
    ),
    "monotone": Workload(
        "log.csv",
        "property P: forall S. always (pay(total: S) => !once pay(total > S))",
        ledger,
        lambda pl, e: e.select("total").filter(pl.col("total") < pl.col("total").cum_max()),
        "select 1 from e qualify total < max(total) over (order by time rows unbounded preceding)",
    ),
    "revenge": Workload(
        "log.csv",
        "property P: forall A, B. never (attacks(a: A, b: B) & once (betrays(a: B, b: A) & once helps(a: A, b: B)))",
        feuds,
        revenge_query,
        "from e k join (select t.b a, t.a b, min(t.time) betrayed from e t"
        " join (select a, b, min(time) helped from e where event = 'helps' group by all) h on h.a = t.b and h.b = t.a"
        " where t.event = 'betrays' and helped <= t.time group by all) using (a, b) where k.event = 'attacks' and betrayed <= k.time",
    ),
    "sweep": Workload(
        "log.csv",
        "read (split: RunId)\nproperty P: eventually row(infected: 0)",
        sweep,
        lambda pl, e: e.group_by("RunId").agg(pl.col("infected").min()).filter(pl.col("infected") > 0),
        "select RunId from e group by RunId having min(infected) > 0",
    ),
}


def write_workload(folder: Path, name: str, size: int, seed: int = 1) -> None:
    import numpy
    import polars

    workload = EVERYDAY[name]
    table = polars.DataFrame(workload.table(polars, numpy, numpy.random.default_rng(seed), size))
    folder.mkdir(parents=True, exist_ok=True)
    if workload.log.endswith(".jsonl"):
        table.write_ndjson(folder / workload.log)
    else:
        table.write_csv(folder / workload.log, quote_style="non_numeric" if name == "dialogue" else "necessary")
    (folder / "props.ttl").write_text(workload.statements + "\n")


if __name__ == "__main__":
    write_workload(Path(sys.argv[1]), sys.argv[2], *map(int, sys.argv[3:]))
