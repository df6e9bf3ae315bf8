//! Damaged files give an answer or an error, and never a panic.

use crate::models::MODELS;
use crate::properties::{DEFINITIONS, FORMULAS, TRACE};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use std::panic::{AssertUnwindSafe, catch_unwind};
use tracecheck::{Checker, Reader, Result, Simulator, Spec};

const BUDGET: u64 = 100_000;
const PIECES: &[&[u8]] = &[
    b"(",
    b")",
    b"[",
    b"]",
    b",",
    b". ",
    b":",
    b"'",
    b"-",
    b"0",
    b"9",
    b"1e99",
    b".5",
    b"_",
    b"X",
    b"|",
    b"<",
    b"/*",
    b"0'",
    b"\\",
    b"\xff",
    b"\xc3\xa9",
    b"[]",
    b", a",
    b"maxinf",
];

/// Half of the edits replace a word, since damage that still parses reaches further.
fn mutated(text: &str, seed: u64) -> Vec<u8> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut below = |bound: usize| random.next_u32() as usize % bound;
    let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let (word, piece) = (words[below(words.len())], PIECES[below(PIECES.len())]);
    let (in_word, anywhere) = (word.as_ptr().addr() - text.as_ptr().addr(), below(text.len()));
    let (range, new) = match below(4) {
        0 => (in_word..in_word + word.len(), words[below(words.len())].as_bytes()),
        1 => (in_word..in_word + word.len(), piece),
        2 => (anywhere..anywhere, piece),
        _ => (anywhere..text.len().min(anywhere + 1 + below(8)), &[][..]),
    };
    [&text.as_bytes()[..range.start], new, &text.as_bytes()[range.end..]].concat()
}

/// Some mutants must be accepted and some refused, or the test would not be reaching both paths.
fn assert_survives(texts: &[String], rounds: usize, attempt: impl Fn(&[u8]) -> Result<()>) {
    let mut accepted = 0;
    for (text, seed) in texts.iter().cycle().take(rounds).zip(0..) {
        let bytes = mutated(text, seed);
        let outcome = catch_unwind(AssertUnwindSafe(|| attempt(&bytes).map_err(|error| error.to_string())));
        accepted += usize::from(outcome.unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&bytes))).is_ok());
    }
    assert!(0 < accepted && accepted < rounds, "{accepted} of {rounds} were accepted");
}

fn load(name: &str, bytes: &[u8]) -> Result<Spec> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    Spec::load(folder.path().join(name))
}

fn check(trace: &[u8], properties: &Spec) -> Result<()> {
    Checker::new(properties).threads(1).budget(BUDGET).check(Reader::new().parse("a.tr", trace)?).map(drop)
}

#[test]
fn damaged_models() {
    let texts: Vec<String> = MODELS.iter().map(|(model, _)| format!("{model} end_time(10).")).collect();
    assert_survives(&texts, 3000, |bytes| Simulator::new(&load("m.lt", bytes)?)?.max_atoms(2000).run(0).map(drop));
}

#[test]
fn damaged_properties() {
    let texts: Vec<String> = FORMULAS.iter().map(|(formula, _)| format!("denotes(p, {formula}).")).collect();
    assert_survives(&texts, 3000, |bytes| {
        check(TRACE.as_bytes(), &load("p.fm", &[DEFINITIONS.as_bytes(), bytes].concat())?)
    });
}

#[test]
fn damaged_traces() {
    let property =
        b"denotes(p, forall([i:interval, x:real], implies(holds(state(trace1, time(i)), cup(x), true), end(i) < 5))).";
    let properties = load("p.fm", property).unwrap();
    let family = "model(m(d:between(1, 2)), 2). trace(m(1)). atom_trace(m(1), k, cup(1), [range(0, 1, true)]).
        times(m(1), 0, 5, 5). trace(m(2)). times(m(2), -1, 2.5, 2.5).";
    assert_survives(&[TRACE.into(), family.into()], 2000, |bytes| check(bytes, &properties));
}
