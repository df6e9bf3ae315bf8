//! A reader's doubt draws a warning only where a property relies on what is in doubt.

use crate::{assert_warnings, told, warnings};

#[test]
fn records_that_may_be_several_runs_matter_where_records_are_related() {
    let runs = "[several_runs]";
    assert_warnings(
        &["t,type,x\n0,a,1\n1,b,1\n2,a,1\n0,a,1\n1,b,1\n2,b,1"],
        &[
            ("never a(x: 3)", ""),
            ("never (a(x: 3) | b(x: 3))", ""),
            ("forall X. always (a(x: X) => X < 3 & !(X = 7))", ""),
            ("never (a & b)", runs),
            ("always (a => b)", runs),
            ("never (a & !b)", runs),
            ("forall X. always (a(x: X) => X < now)", runs),
            ("never once a(x: 3)", runs),
            ("never a(x: 3) & eventually b", runs),
            ("rate(never a(x: 3)) > 0", runs),
            ("Q  property Q: never a(x: 3)", runs),
        ],
    );
}

#[test]
fn points_that_lie_apart_matter_where_a_property_looks_one_step_ahead() {
    assert_warnings(
        &["t,type\n0,a\n10,b\n20,a\n30,b"],
        &[
            ("a ->> b", "one step"),
            ("a ->>[0,10] b", ""),
            ("always (a => eventually[0,0] b)", ""),
            ("always (a => next b)", ""),
        ],
    );
}

#[test]
fn an_index_with_gaps_matters_where_time_is_measured() {
    let index = "[time_field]";
    assert_warnings(
        &[",x\n0,1\n5,2\n7,3"],
        &[
            ("always (row(x: 1) => eventually row(x: 3))", ""),
            ("always (row(x: 1) => next row(x: 2))", ""),
            ("always (row(x: 1) => eventually[0,2] row(x: 3))", index),
            ("row(x: 1) ->> row(x: 2)", index),
            ("never (row(x: 3) & now < 2)", index),
            ("never (duration(row(x: 3)) > 2)", index),
            ("never (count(X where row(x: X)) > 2)", ""),
        ],
    );
}

#[test]
fn the_order_of_events_with_one_stamp_matters_where_points_are_put_in_order() {
    let event = |name: &str| {
        format!(
            r#"<event><string key="concept:name" value="{name}"/><date key="time:timestamp" value="2024-05-01T09:00:00Z"/></event>"#
        )
    };
    let ties = "were read as simultaneous";
    assert_warnings(
        &[&format!("<log><trace>{}{}</trace></log>", event("a"), event("b"))],
        &[
            ("eventually a", ""),
            ("eventually[1,*] a", ties),
            ("eventually[0,1] a", ties),
            ("always eventually a", ties),
            ("always once a", ties),
            ("never (count(X: {1} where a) > 1)", ""),
            ("never (latest(count(X: {1} where a)) > 1)", ties),
            ("never (a & now > 1)", ties),
            ("Q  property Q: always (a => once b)", ties),
        ],
    );
}

#[test]
fn dates_that_were_read_as_texts_matter_where_they_are_taken_for_times() {
    let texts = "`due` holds dates, which were read as texts";
    let told = |formula: &str| {
        told(&warnings(&["time,due\n2025-01-01,2025-02-01T09:00:00"], formula)).concat().contains(texts)
    };
    assert!(told("forall D. never (row(due: D) & D = now)"));
    assert!(told("never (row().due = now)"));
    assert!(told("never (max(D for D where row(due: D)) = now)"));
    assert!(told("never row(due = 3d)"));
    assert!(told("never row(due > '2025-01-01 10:00:00')"));
    assert!(!told("never row(due > '2025-01-01')"));
    assert!(!told("never row(due: '2025-01-01 10:00:00')"));
    assert!(!told("never row(due = 3)"));
    assert!(!told("never (count(D where row(due: D)) = now)"));
}
