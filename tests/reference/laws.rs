//! Pairs of formulas that mean the same at every point, open ends included.

use crate::formula::{Formula, Window};

pub fn dualities(f: &Formula, g: &Formula, window: Option<Window>) -> Vec<(Formula, Formula)> {
    let not = |formula: Formula| formula.prefixed("!");
    let under = |word| f.clone().under(word, window);
    let not_under = |word| not(f.clone()).under(word, window);
    let unhindered = |word| Formula::Until(Formula::Constant(true).into(), word, window, f.clone().into());
    let either = |word| f.clone().join("|", g.clone()).under(word, window);
    let both = |word| f.clone().join("&", g.clone()).under(word, window);
    vec![
        (under("always"), not(not_under("eventually"))),
        (under("never"), not(under("eventually"))),
        (under("never"), not_under("always")),
        (under("historically"), not(not_under("once"))),
        (under("eventually"), unhindered("until")),
        (under("once"), unhindered("since")),
        (either("eventually"), under("eventually").join("|", g.clone().under("eventually", window))),
        (both("historically"), under("historically").join("&", g.clone().under("historically", window))),
        (f.clone().prefixed("becomes"), f.clone().join("&", not(f.clone().prefixed("previous")))),
    ]
}
