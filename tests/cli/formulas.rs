//! What the language reference says of single formulas.

use crate::support::verify;
use serde_json::json;

const STORY: &str = "version 1
clock 0..10
0..3 rains
4..6 !rains
2 gives(ann, ring)
5 gives(bob, box(key))
3 says(actor: ann, text: \"hi Bob\", tags: [a, b])
6 level(3)
7 tag(abs(3))
8 holds(iago, hanky)
8 mood(next)";

const DECLARATIONS: &str = "sort Giver = G where gives(G, _)  define gave(A, B) = once gives(A, B)";

#[test]
fn formulas_mean_what_the_reference_says() {
    for (formula, verdict) in [
        ("~rains @ 4", "holds"),
        ("~rains @ 7", "fails"),
        ("holds(state(7), rains, unknown)", "holds"),
        ("rains until gives(ann, ring)", "holds"),
        ("gave(_, ring) @ last", "holds"),
        ("bob in Giver & !(key in Giver)", "holds"),
        ("exists X. eventually (gives(bob, X) & X = box(_))", "holds"),
        ("eventually says(actor in [ann, bob])", "holds"),
        ("eventually row(actor != ann)", "fails"),
        ("exists T. eventually (says(text: T) & contains(T, 'Bob') & matches(T, '^hi'))", "holds"),
        ("eventually level(1 + 2)", "holds"),
        ("eventually level(abs(0 - 3))", "holds"),
        ("eventually tag(abs(3))", "holds"),
        ("eventually holds(iago, hanky) & eventually mood(next)", "holds"),
        ("if(rains @ 0, 1, 2) = 1", "holds"),
        ("0.1 + 0.2 = 0.3 & 7 / 2 = 3.5 & -7 mod 3 = 2 & round(-2.5) = -3", "holds"),
        ("1 / 0 != 1", "fails"),
        ("'3' = 3", "fails"),
        ("count(t: time where rains @ t) = 3", "holds"),
        ("sum(N * 2 for N: 1..3 where true) = 12", "holds"),
        ("∀ t: time. state(t) ⊨ level(_) ⇒ ∃ u: time. u < t ∧ state(u) ⊨ rains", "holds"),
    ] {
        let run = verify(STORY, &format!("{DECLARATIONS}\nproperty P: {formula}"), "--format json");
        assert_eq!(run.column("results", "verdict"), json!([verdict]), "{formula}");
    }
}
