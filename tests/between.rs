//! `until` and `since` written with time variables run on a kernel of their own. They must count as they do when they
//! are spelled so that no kernel applies.

use tracecheck::{Checker, Spec, Trace};

/// Forty points with repeated and skipped stamps, or evenly spaced ones.
fn log(seed: u64, even: bool) -> Trace {
    let (mut state, mut stamp) = (seed, 0);
    let mut draw = |count: u64| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) % count
    };
    let point = |_| {
        stamp += if even { 1 } else { draw(3) };
        let atoms = [("hold", 4), ("goal", 1), ("ask", 2)].map(|(name, share)| if draw(5) < share { name } else { "" });
        format!("@{stamp} {}\n", atoms.join(" "))
    };
    Trace::parse(&(0..40).map(point).collect::<String>()).unwrap()
}

/// `V` stands for the variable that runs between the two points.
const FORMS: &[&str] = &[
    "forall t: time. ask @ t => exists u: time. t <= u & goal @ u & forall v: time. t <= V & V < u => hold @ v",
    "forall t: time. ask @ t => exists u: time. t < u & goal @ u & forall v: time. t <= V & V < u => hold @ v",
    "forall t: time. ask @ t => exists u: time. t < u & u <= t + 3 & goal @ u & forall v: time. t < V & V < u => hold @ v",
    "forall t: time. ask @ t => exists u: time. t < u & u >= t + 2 & goal @ u & forall v: time. t < V & V < u => hold @ v",
    "forall t: time. ask @ t => exists u: time. u <= t & u <= t - 2 & goal @ u & forall v: time. u < V & V <= t => hold @ v",
    "always exists u: time. u < now & goal @ u & forall v: time. u < V & V < now => hold @ v",
    "always exists u: time. now <= u & goal @ u & forall v: time. now <= V & V < u => hold @ v",
    "forall t: time, u: time. t < u & ask @ t & ask @ u => exists v: time. t < V & V < u & goal @ v",
];

#[test]
fn a_recognised_form_counts_like_one_that_is_walked() {
    let mut violations = 0;
    for form in FORMS {
        let walked = form.replace("V < u", "v <= u & v != u").replace("u < V", "u <= v & u != v");
        let spec =
            Spec::parse(&format!("property Kernel: {form} property Walked: {walked}").replace('V', "v")).unwrap();
        for seed in 0..20 {
            let report = Checker::new(&spec).examples(0).check([log(seed, seed < 10)]).unwrap();
            assert_eq!(report.results[0].violations, report.results[1].violations, "{form}, seed {seed}");
            violations += report.results[0].violations;
        }
    }
    assert!(violations > 0);
}

#[test]
fn a_miss_on_a_log_with_gaps_is_measured_from_the_end_of_the_window() {
    let spec = Spec::parse("property P: always (asks => eventually[0,60] answers)").unwrap();
    let report = Checker::new(&spec).check([Trace::parse("@100 asks @110 @500 answers").unwrap()]).unwrap();
    let explanation = report.results[0].counterexamples[0].explanation.as_ref().unwrap();
    assert_eq!(explanation.reasons, ["`answers` is never true within 60 steps after 100"]);
    assert_eq!(explanation.nearest_miss.as_deref(), Some("it is true at 500, 340 steps too late"));
    assert_eq!(explanation.window, Some([100.0, 160.0]));
}
