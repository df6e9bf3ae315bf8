//! Aggregates that take two records for one, and running values without a start.

use crate::assert_warnings;

const MERGED: &str = "[merged_values]";

#[test]
fn equal_values_at_one_point() {
    assert_warnings(
        &["t,type,id,x\n1,pay,a,5\n1,pay,b,5\n2,pay,a,6\n2,pay,a,6"],
        &[
            (
                "always (sum(X for X where pay(x: X)) < 99)",
                "lines 2 and 3 of log for one (bind a field that tells the records apart, as `K`",
            ),
            ("forall A. always (count(X where pay(id: A, x: X)) <= 1)", "gives each a point"),
            ("forall A. always (count(X where pay(id: A, x: X)) <= 2)", ""),
            ("always (count(X where pay(x: X)) <= 1)", ""),
            ("forall A. always (count(X where once pay(id: A, x: X)) <= 1)", ""),
            ("count(t: time where pay @ t) < 9", MERGED),
            ("count(t: time, X where pay(x: X) @ t) < 9", MERGED),
            ("always (sum(X for X, Y: {1} where pay(x: X)) < 99)", ""),
            ("forall u: time. count(t: time where pay @ u & t < u) < 9", ""),
        ],
    );
}

#[test]
fn equal_values_within_a_window() {
    let sum = |past: &str| format!("always (sum(X for X where {past} pay(x: X)) < 99)");
    assert_warnings(
        &["t,type,x\n1,pay,5\n2,pay,6\n4,pay,5\n5,rest,"],
        &[
            (&sum(""), ""),
            (&sum("once"), "bind the time too"),
            (&sum("once[0,3]"), MERGED),
            (&sum("once[0,2]"), ""),
            (&sum("once[1,3]"), ""),
            (&sum("eventually[0,3]"), MERGED),
            (&sum("eventually[0,2]"), ""),
            (&sum("previous"), ""),
        ],
    );
}

#[test]
fn in_a_story_a_fact_that_is_written_twice_is_one() {
    let sum = "always (sum(X for X where has(_, X)) < 99)";
    assert_warnings(&["0..3 has(ann, 5)\n1..4 has(ann, 5)"], &[(sum, "")]);
    assert_warnings(&["0..3 has(ann, 5)\n1..4 has(bob, 5)"], &[(sum, MERGED)]);
    assert_warnings(&["0..9 has(cy, 1)\n0..3 has(ann, 5)\n3..4 has(bob, 5)"], &[(sum, "")]);
    assert_warnings(
        &[r#"[{"t": 1, "x": 5}, {"t": 1, "x": 5}]"#],
        &[("always (sum(X for X where row(x: X)) < 9)", "two records of")],
    );
}

#[test]
fn a_running_value_of_each_key_needs_a_start() {
    let check = "forall A. always (pay(id: A) => total(A) < 99)  define total(A) = pay(id: A).x + ";
    assert_warnings(
        &["t,type,id,x\n1,pay,a,5\n2,pay,a,6"],
        &[
            (&format!("{check} before(total(A))"), "[no_base_case]"),
            (&format!("{check} if(known(before(total(A))), before(total(A)), 0)"), ""),
        ],
    );
}
