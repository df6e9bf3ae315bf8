//! Holds the prover against the checker, on random relations: all that it claims must be so on every short story, and on
//! random longer ones.
//!
//! `PROPTEST_CASES=2000 cargo test --test proofs -- --nocapture` tries more relations, and shows the verdicts' shares.

#[allow(dead_code)]
#[path = "../reference/dice.rs"]
mod dice;
mod edges;
mod relations;
mod stories;

use dice::Dice;
use relations::{Relation, Vocabulary};
use std::collections::BTreeMap;
use tracecheck::{Checker, Judgement, ProofVerdict, Prover, Spec, Trace, Verdict};

const NAMES: [&str; 3] = ["P0", "P1", "P2"];

/// For each story, the truth of each property. It is `None` where the checker leaves something pending.
fn truths(relation: &Relation, stories: &[(String, Trace)]) -> Vec<BTreeMap<String, Option<bool>>> {
    let spec = Spec::parse(&relation.early_instances()).unwrap();
    let report = Checker::new(&spec).threads(1).examples(0).check(stories.iter().map(|(_, trace)| trace)).unwrap();
    assert_eq!(report.results.len(), NAMES.len() * stories.len(), "{:#?}", report.errors);
    let truth = |outcome: &tracecheck::Outcome| match outcome.verdict {
        Verdict::Fails => Some(false),
        _ => (outcome.pending == 0).then_some(true),
    };
    let of_story = report.results.chunks(NAMES.len());
    of_story
        .map(|outcomes| outcomes.iter().map(|outcome| (outcome.property.clone(), truth(outcome))).collect())
        .collect()
}

/// What the judgement says that cannot be, with these truths.
fn fault(judgement: &Judgement, truths: &BTreeMap<String, Option<bool>>) -> Option<&'static str> {
    let holds = |name: &String| truths[name] == Some(true);
    let mut needed = judgement.children.iter().filter(|child| !judgement.unneeded.contains(child));
    let is_gap = truths["P0"] == Some(false) && needed.all(holds);
    let was_searched = judgement.verdict == ProofVerdict::Bounded && !judgement.out_of_budget && !judgement.unconfirmed;
    let faults = [
        (is_gap && judgement.verdict == ProofVerdict::Proved, "a false proof"),
        (judgement.tautologies.iter().any(|name| truths[name] == Some(false)), "a false tautology"),
        (!judgement.contradictory.is_empty() && judgement.contradictory.iter().all(holds), "a false contradiction"),
        (is_gap && was_searched, "a missed counterexample"),
    ];
    faults.into_iter().find(|(is_so, _)| *is_so).map(|(_, words)| words)
}

fn shows_gap(spec: &Spec, text: &str) -> bool {
    let report = Checker::new(spec).threads(1).check([Trace::parse(text).unwrap()]).unwrap();
    report.diagnoses.iter().any(|diagnosis| diagnosis.gaps == ["P0"])
}

/// Induction and witnesses are tried only where the search finds nothing, so a short counterexample hides a fault in them.
/// Here the search has one point, and a further child needs two. The text must end in its one relation.
fn is_proved_without_search(claim: &str) -> bool {
    let spec = Spec::parse(&format!("{} & Changes property Changes: dawn & next !dawn", claim.trim_end())).unwrap();
    let report = Prover::new(&spec).threads(1).length(1).budget(2_000_000).prove().unwrap();
    let judgement = &report.relations[0];
    assert_ne!(judgement.verdict, ProofVerdict::Refuted, "the search was not left out:\n{report}");
    judgement.verdict == ProofVerdict::Proved
}

fn hold_against_the_checker(vocabulary: Vocabulary, seed: u64, short_points: u32) {
    let count: usize = std::env::var("PROPTEST_CASES").map_or(100, |count| count.parse().unwrap());
    let mut dice = Dice::of_seed(seed);
    let mut stories = stories::all_short(vocabulary, short_points);
    stories.extend((0..150).map(|_| stories::random(vocabulary, &mut dice)));
    let mut verdicts: BTreeMap<String, usize> = BTreeMap::new();
    for _ in 0..count {
        let relation = Relation::random(vocabulary, &mut dice);
        let claim = relation.claim();
        let spec = Spec::parse(&claim).unwrap_or_else(|error| panic!("{claim}\n{error}"));
        let report = Prover::new(&spec).threads(1).budget(10_000_000).prove().unwrap();
        let judgement = &report.relations[0];
        *verdicts.entry(judgement.verdict.to_string()).or_default() += 1;
        if let Some(text) = &judgement.trace {
            assert!(shows_gap(&spec, text), "{claim}\n{report}");
            assert!(!is_proved_without_search(&claim), "a false proof\n{claim}\n{report}");
            if judgement.tautologies.is_empty() {
                continue;
            }
        }
        for ((text, _), truths) in stories.iter().zip(truths(&relation, &stories)) {
            assert_eq!(fault(judgement, &truths), None, "{claim}\n{report}\n{text}");
        }
    }
    println!("{verdicts:?} of {count}, each on {} stories", stories.len());
    assert!(verdicts["proved"] > count / 6, "{verdicts:?}");
    let decided = verdicts["proved"] + verdicts["refuted"];
    assert!(vocabulary == Vocabulary::Values || decided > count * 8 / 10, "{verdicts:?}");
}

#[test]
fn relations_between_propositions() {
    hold_against_the_checker(Vocabulary::Propositions, 1, 3);
}

#[test]
fn relations_with_quantifiers_and_terms() {
    hold_against_the_checker(Vocabulary::Terms, 2, 2);
}

#[test]
fn relations_between_records() {
    hold_against_the_checker(Vocabulary::Records, 3, 3);
}

#[test]
fn relations_between_computed_values() {
    hold_against_the_checker(Vocabulary::Values, 4, 3);
}
