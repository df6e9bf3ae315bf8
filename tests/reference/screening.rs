//! A monitor that screens by keys reports each violation with the very event with which one that does not would.

use crate::dice::Dice;
use serde_json::{Value, json};
use tracecheck::{Checker, Optimisation, Reader, Spec, Switches};

/// Each follows `forall X, Y.`, and `{}` stands for a window.
const KEYED: &[&str] = &[
    "always (a(x: X, y: Y) => once{} b(x: X))",
    "always (a(x: X, y: Y) => eventually{} b(x: X))",
    "always (a(x: X, y: Y) => eventually{} b(y: X))",
    "always (a(x: X, y: Y) => never{} b(x: X, y: Y))",
    "always (a(x: X, y: Y) => eventually{} b(x: X) & eventually{} c(x: X) | once{} c(x: X))",
    "always (a(x: X, y: Y) | c(x: X, y: Y) => b(x: X) | !once{} b(x: X))",
    "always (a(x: X, y: Y) => count(I where once{} b(x: X, y: I)) <= 1)",
    "always (a(x: X, y: Y) => count(I where eventually{} b(y: Y, x: I)) >= 1)",
    "always (a(x: X, y: Y) => exists I. eventually{} (b(x: X, y: I) & I >= Y))",
    "never (a(x: X, y: Y) & once{} (b(x: X) & !c(x: X)))",
    "never (a(x: X, y: Y) & eventually{} b(x: X))",
];

const OTHERS: &[&str] = &[
    "always (a(x: X, y: Y) => once{} b)",
    "always (a(x: X, y: Y) => previous b(x: X))",
    "always (a(x: X, y: Y) => historically{} b(x: X))",
    "always (a(x: X, y: Y) => always{} (b(x: X) => eventually{} c(x: X)))",
    "always (a(x: X, y: Y) => eventually{} (b(x: X) & eventually{} c(x: X)))",
    "always (once{} a(x: X, y: Y) => once{} b(x: X))",
    "always (a(x: X, y: Y) => once b(x: X))",
    "always (a(x: X, y: Y) => !b(x: X) until{} c(x: X))",
];

fn property(name: &str, forms: &[&str], dice: &mut Dice) -> String {
    let mut formula = dice.pick(forms).to_owned();
    while formula.contains("{}") {
        formula = formula.replacen("{}", dice.pick(&["[0,0]", "[0,3]", "[1,4]", "[2,2]", "[0,4)", "(0,2.5]"]), 1);
    }
    format!("property {name}: forall X, Y. {formula}\n")
}

fn events(dice: &mut Dice) -> Vec<Value> {
    let (mut halves, pace, keys) = (0, dice.pick(&[1, 2, 6]), dice.pick(&[2, 5]));
    let event = |_| {
        halves += if dice.one_in(pace) { dice.pick(&[1, 2, 2, 2, 7]) } else { 0 };
        let (kind, run) = (dice.pick(&["a", "b", "b", "b", "c"]), dice.below(2));
        json!({"time": f64::from(halves) / 2.0, "type": kind, "x": dice.below(keys), "y": dice.below(3), "of": run})
    };
    (0..60).map(event).collect()
}

/// What each push gives, and then the counts of the report.
fn watched(properties: &str, events: &[Value]) -> Vec<Vec<String>> {
    let spec = Spec::parse(properties).unwrap_or_else(|error| panic!("{error}"));
    let mut monitor = Checker::new(&spec).examples(0).monitor("log", &Reader::new()).unwrap();
    let mut found: Vec<Vec<String>> = Vec::new();
    for event in events {
        let violations = monitor.push(event).unwrap().into_iter();
        found.push(violations.map(|one| format!("{:?}", (one.property, one.trace, one.time, one.bindings))).collect());
    }
    found.iter_mut().for_each(|violations| violations.sort());
    let results = monitor.finish().unwrap().1.results.into_iter();
    found.push(results.map(|one| format!("{:?}", (one.verdict, one.violations, one.pending, one.vacuous))).collect());
    found
}

#[test]
fn screening_delays_no_violation() {
    let (mut spared, mut ahead) = (0, 0);
    let unscreened = Switches::TINY.without(Optimisation::ScreenByKeys).without(Optimisation::ScreenAhead);
    for seed in 0..150 {
        let dice = &mut Dice::of_seed(seed);
        let mut properties = property("P", if seed % 5 == 0 { OTHERS } else { KEYED }, dice);
        if dice.one_in(4) {
            properties += &property("Q", dice.pick(&[KEYED, OTHERS]), dice);
        }
        properties += if dice.one_in(5) { "read (split: of)" } else { "read (split: [])" };
        let events = events(dice);
        let (screened, counters) = Switches::TINY.run(|| watched(&properties, &events));
        let (plain, _) = unscreened.run(|| watched(&properties, &events));
        assert_eq!(screened, plain, "seed {seed}: {properties}");
        spared += counters.of(Optimisation::ScreenByKeys);
        ahead += counters.of(Optimisation::ScreenAhead);
    }
    assert!(ahead > 300, "only {ahead} batches were screened ahead");
    assert!(spared > 1000, "only {spared} passes were spared");
}
