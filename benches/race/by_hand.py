"""The workloads as an engineer would write them without a checker: by_hand.py polars|duckdb NAME LOG.

Prints the number of violations, and the CPU seconds from after the import. One thread. DuckDB leaves out the patterns.
"""

import os
import sys
import time
from types import ModuleType
from typing import Any

from everyday import EVERYDAY


def with_duckdb(db: Any, name: str, path: str) -> int:
    def of(kind: str) -> Any:
        return f"(select time, x, y from e where event = '{kind}')"

    if name in EVERYDAY:
        return db.execute(f"with e as (from '{path}') select count(*) from ({EVERYDAY[name].sql})").fetchone()[0]
    columns = "{time: 'int', event: 'varchar', x: 'int', y: 'int'}"
    db.execute(
        f"create table e as select * from read_csv(?, header = true, auto_detect = false, columns = {columns})", [path]
    )
    query = {
        "approve": f"from {of('publish')} p anti join {of('approve')} a on p.x = a.x and a.time between p.time - 7 and p.time",
        "respond": f"from {of('req')} r anti join {of('ack')} a on r.x = a.x and a.time between r.time + 1 and r.time + 10",
        "triangle": f"select distinct b.time, a.x, b.x, b.y from {of('B')} b"
        f" join {of('A')} a on a.y = b.x and a.time between b.time - 7 and b.time"
        f" anti join {of('C')} c on c.x = b.y and c.y = a.x and c.time between b.time and b.time + 7",
        "count": "select distinct time, x from e qualify count(*) over (partition by x order by time range 30 preceding) > 5",
    }[name]
    return db.execute(f"select count(*) from ({query})").fetchone()[0]


def pattern_with_polars(pl: ModuleType, name: str, b: int, path: str) -> int:
    a, t = 3 * b // 10, pl.col("time")
    p, q, r, s = (pl.col(letter) == 1 for letter in "pqrs")

    def last(x: Any) -> Any:
        return pl.when(x).then(t).otherwise(-1).cum_max()

    def once(y: Any, low: int = 0, high: int = 1 << 40) -> Any:
        seen = last(y).shift(low, fill_value=-1)
        return (seen >= 0) & (t - seen <= high)

    def since(x: Any, y: Any, low: int = 0, high: int = 1 << 40) -> Any:
        return once(y, low, high) & (last(y).shift(low, fill_value=-1) >= last(~x))

    safe, closed = ~p if name.startswith("Absent") else p, r & ~q & once(q)
    answered = (~s | once(p, a, b)) & ~since(~s, p, b)
    bad = {
        "RecurGLB": ~once(p, 0, b),
        "RecurBQR": closed & ~since(once(p | q, 0, b), q),
        "RespondGLB": ~answered,
        "RespondBQR": closed & ~since(answered, q),
        "AQ": once(q, 0, b) & ~since(safe, q),
        "BR": r & once(~safe, 0, b),
        "BQR": closed & ~since(safe, q, a, b),
    }[name if name.startswith("Re") else name[6:]]
    return pl.scan_csv(path).filter(bad).select("time").collect().height


def first_order_with_polars(pl: ModuleType, name: str, path: str) -> int:
    events = pl.read_csv(path, schema={"time": pl.Int32, "event": pl.String, "x": pl.Int32, "y": pl.Int32})
    gap = pl.col("time_right") - pl.col("time")

    def of(kind: str) -> Any:
        return events.filter(pl.col("event") == kind).drop("event")

    def lacking(left: Any, right: Any, on: str | list[str], low: int, high: int) -> Any:
        left = left.with_row_index()
        return left.join(left.join(right, on=on).filter(gap.is_between(low, high)), on="index", how="anti").drop(
            "index"
        )

    if name == "approve":
        return lacking(of("publish").drop("y"), of("approve").drop("y"), "x", -7, 0).height
    if name == "respond":
        return lacking(of("req").drop("y"), of("ack").drop("y"), "x", 1, 10).height
    if name == "triangle":
        pairs = of("B").rename({"x": "y", "y": "z"}).join(of("A"), on="y").filter(gap.is_between(-7, 0))
        return (
            lacking(pairs.select("time", "x", "y", "z"), of("C").rename({"x": "z", "y": "x"}), ["x", "z"], 0, 7)
            .unique()
            .height
        )
    busy = events.rolling("time", period="31i", group_by="x").agg(pl.len()).filter(pl.col("len") > 5)
    return busy.select("time", "x").unique().height


def with_polars(pl: ModuleType, workload: str, path: str) -> int:
    if workload in EVERYDAY:
        log = (pl.scan_ndjson if path.endswith(".jsonl") else pl.scan_csv)(path)
        return EVERYDAY[workload].polars(pl, log).select(pl.len()).collect().item()
    name, _, bound = workload.partition("-")
    return pattern_with_polars(pl, name, int(bound), path) if bound else first_order_with_polars(pl, name, path)


def main(tool: str, workload: str, path: str) -> None:
    os.environ["POLARS_MAX_THREADS"] = "1"
    engine = __import__(tool)
    if tool == "duckdb":
        engine = engine.connect(config={"threads": 1, "autoinstall_known_extensions": False})
        engine.execute("set enable_progress_bar = false")
    start = time.process_time()
    count = (with_duckdb if tool == "duckdb" else with_polars)(engine, workload.removesuffix("_ttl"), path)
    print(count, time.process_time() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
