//! Ordinary questions, in many spellings, about a log of events and a log of snapshots.

use crate::town::Log;

const ABOUT_EVENTS: &[&str] = &[
    "forall A, S, B, M. always (pay(who: A, balance: S, amount: M) & previous (!pay(who: A) since pay(who: A, balance: B)) => S = B + M)",
    "forall A, S, B, M. always (pay(who: A, balance: B) & next (!pay(who: A) until pay(who: A, balance: S, amount: M)) => S - M = B)",
    "forall A, S. always (pay(who: A, balance: S) => !previous (!pay(who: A) since pay(who: A, balance > S)))",
    "forall A, S, B. always (pay(who: A, price: S) & previous ((!pay(who: A) & !drop(who: A)) since[0,900] pay(who: A, price: B)) => S != B)",
    "forall A, S, B. always (pay(who: A, price: S) & previous (!(pay(who: A) | touch(who: A, amount > 50)) since pay(who: A, price: B)) => S != B)",
    "forall S, T. always (pay(total: S) & previous (!pay since pay(total: T)) => S >= T)",
    "forall A, S, M. always (pay(who: A, balance: S, amount: M) & previous once pay(who: A) => S = before(latest(balance(A))) + M)",
    "forall A. never (balance(A) - before(latest(balance(A))) > pay(who: A).amount)",
    "forall A. never (pay(who: A) & balance(A) < before(latest(balance(A))))",
    "never (pay().total < before(latest(pay().total)))",
    "forall S. never (pay(total: S) & S < before(latest(pay().total)))",
    "forall S, T. never (pay(total: S) & once pay(total: T) & T > S)",
    "forall S, T. always (pay(total: S) & eventually pay(total: T) => S <= T)",
    "forall S, T. always (pay(total: S) => historically (pay(total: T) => T <= S))",
    "forall S. always (pay(total: S) => always !pay(total < S))",
    "forall S. always (pay(total: S) => S >= max(T for T where once pay(total: T)))",
    "forall S, t: time. pay(total: S) @ t => !exists T, u: time. u < t & pay(total: T) @ u & T > S",
    "forall S, T, t: time, u: time. pay(total: S) @ t & pay(total: T) @ u & t < u => S <= T",
    "forall A, P. always (pay(who: A, price: P) => P <= 3 * avg(Q for Q where once[0,500] pay(who: A, price: Q)))",
    "forall A, P. always (pay(who: A, price: P) => P <= 9 * avg(Q for Q where once pay(who: A, price: Q)))",
    "forall A. always (pay(who: A) => count(P where once[0,30] pay(who: A, price: P)) <= 2)",
    "forall A. always (pay(who: A) => count(t: time where pay(who: A) @ t & t <= now) < 1000000)",
    "forall P. always (pay(price: P) => !previous once pay(price: P))",
    "forall P. never (pay(price: P) & previous once pay(P - 2 <= price <= P + 2))",
    "forall A, B. never (touch(who: A, to: B) & once (take(who: B, to: A) & once pay(who: A, to: B)))",
    "forall A, B, P. never (touch(who: A, to: B) & once pay(who: B, to: A, price: P) & P < 5)",
    "forall C, X. always (drop(who: C, item: X) => previous has(C, X))",
    "forall C, X, P. always (touch(who: C, price: P) & has(C, X) => P > 5)",
    "forall C, D, X. never (take(who: C, item: X, amount: 1) & has(D, X) & C != D)",
    "forall C. always (touch(who: C) => count(X where has(C, X)) < 40)",
    "forall C, D, X, Y. always (has(C, X) & take(who: C, item: Y, amount: 1) => !previous once (has(D, Y) & take(who: D, item: X, amount: 2)))",
    "forall A, B, X. always (touch(who: A, item: X) & once touch(who: B, item: X) & A != B => exists L. historically (touch(who: A, item: X) => has(A, L)) & historically (touch(who: B, item: X) => has(B, L)))",
    "forall A, X. always (take(who: A, item: X) => !take(who: A, item: X, amount: 1) until drop(who: A, item: X))",
    "forall A, P. always (pay(who: A, price: P) => eventually[1,400] (exists Q. pay(to: A, price: Q) & Q >= P / 2))",
];

const ABOUT_SNAPSHOTS: &[&str] = &[
    "forall A, X, Y. always (row(id: A, wealth: X) & next row(id: A, wealth: Y) => abs(Y - X) < 11)",
    "forall A, X, Y. always (row(id: A, wealth: X) & previous row(id: A, wealth: Y) => X - Y < 11 & Y - X < 11)",
    "forall A, X, Y. never (row(id: A, wealth: X) & eventually[1,2] row(id: A, wealth: Y) & Y > X + 21)",
    "forall A, X. always (row(id: A, wealth: X) => !next row(id: A, wealth < X))",
    "forall A, X. always (row(id: A, wealth: X) => !once row(id: A, wealth > X + 1))",
    "forall A. never (abs(wealth(A) - before(wealth(A))) >= 11)",
    "forall A, X. never (row(id: A, wealth: X) & abs(X - before(wealth(A))) >= 11)",
    "forall A, X. never (row(id: A, wealth: X) & after(wealth(A)) / X > 9)",
    "forall A, X. never (row(id: A, wealth: X) & X + 1 < before(latest(wealth(A))))",
    "forall A, V. always (row(id: A, y: V) => V <= 1.9 * avg(W for B, W where row(id: B, y: W)))",
    "forall A, T, V. always (row(id: A, team: T, y: V) => V <= 2 * median(W for B, W where row(id: B, team: T, y: W)))",
    "forall A, V. always (row(id: A, wealth: V) => V * 2 < sum(W for B, W where row(id: B, wealth: W) & W > 0))",
    "forall A, V. never (row(id: A, y: V) & abs(V - avg(W for B, W where row(id: B, y: W))) > 1.7 * stddev(W for B, W where row(id: B, y: W)))",
    "forall A. always (row(id: A) => wealth(A) > min(W for W where row(wealth: W)) - 1)",
    "always (count(T where row(team: T)) = 3)",
    "forall A, B, X, Y, U, V. never (row(id: A, x: X, y: Y) & row(id: B, x: U, y: V) & A < B & abs(X - U) <= 8 & abs(Y - V) <= 8)",
    "forall A, B, X, Y, U, V. always (row(id: A, x: X, y: Y) & row(id: B, x: U, y: V) & A != B => abs(X - U) > 8 | abs(Y - V) > 8)",
    "forall A, B, X, Y, U, V. always (row(id: A, x: X, y: Y) & row(id: B, x: U, y: V) & A != B => (X - U) * (X - U) + (Y - V) * (Y - V) > 64)",
    "forall A, B, X, Y, U, V. never (row(id: A, x: X, y: Y) & row(id: B, x: U, y: V) & A < B & sqrt(pow(X - U, 2) + pow(Y - V, 2)) < 7.5)",
    "forall A, B, X, Y, U, V. never (row(id: A, x: X, y: Y) & row(id: B, x: U, y: V) & A < B & abs(X - U) + abs(Y - V) <= 8)",
    "forall A, B, X, Y, U, V. never (row(id: A, x: X, y: Y) & row(id: B, x: U, y: V) & A < B & max(abs(X - U), abs(Y - V)) <= 8)",
    "forall A, B, T, X, U. never (row(id: A, team: T, x: X) & next row(id: B, team: T, x: U) & X - 3 < U & U < X + 3)",
    "forall A, X. always (row(id: A, x: X) => exists B, U. row(id: B, x: U) & A != B & abs(X - U) <= 30)",
    "forall A, X. always (row(id: A, x: X) => count(B, U where row(id: B, x: U) & abs(X - U) <= 20) < 9)",
    "forall A, B. never (row(id: A) & row(id: B) & A < B & abs(row(id: A).x - row(id: B).x) <= 1)",
    "forall A, B. always (row(id: A) & row(id: B) & A < B => abs(row(id: A).x - row(id: B).x) > 2 | abs(row(id: A).y - row(id: B).y) > 2)",
    "forall A, B. never (A != B & row(id: A).x = row(id: B).x)",
    "forall A, B. never (A != B & sqrt(pow(row(id: A).x - row(id: B).x, 2) + pow(row(id: A).y - row(id: B).y, 2)) < 6)",
    "forall A, X, Y. never (row(id: A, x: X, y: Y) & count(B where B != A & abs(row(id: B).x - X) < 9 & abs(row(id: B).y - Y) < 9) > 1)",
    "forall A. never (row(id: A) & exists B. B != A & abs(row(id: A).x - row(id: B).x) < 1)",
    "forall A, X, Y. never (row(id: A, wealth: X) & next row(id: A, wealth: Y) & Y - X > 100000000)",
    "forall A, B, V, W. never (row(id: A, wealth: V) & row(id: B, wealth: W) & V > W + 1000000)",
    "forall A, B, X. never (row(id: A, x: X) & row(id: B, x: X) & A < B)",
];

/// Each search for another value: where, how it compares, in which field, with or without a key, and wanted or forbidden.
fn searches() -> Vec<String> {
    let mut all = Vec::new();
    for window in ["once", "previous once", "once[2,200]", "next eventually", "eventually[1,200]"] {
        for test in ["T > S", "T + 5 <= S", "abs(T - S) < 2", "T > 1.5 * S", "abs(S - T) > 90", "S - T = 1"] {
            for field in ["amount", "price", "total"] {
                for (vars, key) in [("S", ""), ("A, S", "who: A, ")] {
                    let found = format!("{window} (exists T. pay({key}{field}: T) & {test})");
                    all.extend(
                        ["", "!"].map(|sign| format!("forall {vars}. always (pay({key}{field}: S) => {sign}{found})")),
                    );
                }
            }
        }
    }
    all
}

/// Of the generated searches, only one in `stride` is taken.
pub fn questions(stride: usize) -> Vec<(Log, String)> {
    let written = [(Log::Events, ABOUT_EVENTS), (Log::Snapshots, ABOUT_SNAPSHOTS), (Log::Crowd, ABOUT_SNAPSHOTS)];
    let written =
        written.into_iter().flat_map(|(log, formulas)| formulas.iter().map(move |&formula| (log, formula.into())));
    written.chain(searches().into_iter().step_by(stride).map(|formula| (Log::Events, formula))).collect()
}
