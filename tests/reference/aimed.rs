//! Properties written to reach what random ones seldom do. Each is checked on random traces, as those are.
//!
//! For an optimisation that no case reaches, add a function and a row to [`AIMS`]. The function may write the whole
//! formula, or leave parts to the author: `author.formula(..)` gives a closed formula and `author.window()` a window.

use crate::cases::{AROUND_A_WORD, Cases, LONG, SHORT};
use crate::coverage::Coverage;
use crate::formula::Expr::{Variable, Wildcard};
use crate::formula::{Expr, Formula, Sort};
use crate::random_formula::{Author, Room};

struct Aim {
    property: fn(&mut Author) -> Formula,
    /// The numbers of points that a trace may have. The reference walks every value at every point of every window.
    lengths: &'static [usize],
    count: u32,
}

const AIMS: &[Aim] = &[
    Aim { property: response_with_a_key, lengths: AROUND_A_WORD, count: 4 },
    Aim { property: response_without_variables, lengths: LONG, count: 2 },
    Aim { property: lists_with_a_given_head, lengths: SHORT, count: 20 },
    Aim { property: until_with_time_variables, lengths: SHORT, count: 30 },
    Aim { property: earlier_value_nearby, lengths: SHORT, count: 30 },
    Aim { property: one_value_on_every_occasion, lengths: SHORT, count: 20 },
    Aim { property: fields_of_two_records, lengths: SHORT, count: 20 },
    Aim { property: count_in_a_window, lengths: SHORT, count: 30 },
];

/// `forall X. always (u(X) => eventually[0,3 points] w(X, _))`
fn response_with_a_key(author: &mut Author) -> Formula {
    let request = author.relation("u", vec![Variable(0)]);
    let response = author.relation("w", vec![Variable(0), Wildcard]).under("eventually", author.within(3));
    request.join("=>", response).under("always", None).quantified("forall", vec![Sort::Unsorted])
}

/// `always (F => eventually[0,5 points] G)`
fn response_without_variables(author: &mut Author) -> Formula {
    let room = Room::new(1, 20);
    let request = author.formula(&room);
    let response = author.formula(&room).under("eventually", author.within(5));
    request.join("=>", response).under("always", None)
}

/// `forall X, Y. never (w(X, _) & X = [Y, _])`
fn lists_with_a_given_head(author: &mut Author) -> Formula {
    let has_head = Formula::Compare(Variable(0), "=", Expr::List(vec![Variable(1), Wildcard]));
    let found = author.relation("w", vec![Variable(0), Wildcard]).join("&", has_head);
    found.under("never", None).quantified("forall", vec![Sort::Unsorted; 2])
}

/// `forall T: time. exists U: time. T <= U & G @ U & forall V: time. T <= V & V < U => F @ V`
fn until_with_time_variables(author: &mut Author) -> Formula {
    let order = |a: usize, sign, b: usize| Formula::Compare(Variable(a), sign, Variable(b));
    let goal = Formula::At(author.relation("u", vec![Wildcard]).into(), Variable(1));
    let held = Formula::At(author.relation("w", vec![Wildcard, Wildcard]).into(), Variable(2));
    let on_the_way = order(0, "<=", 2).join("&", order(2, "<", 1)).join("=>", held);
    let body = order(0, "<=", 1).join("&", goal).join("&", on_the_way.quantified("forall", vec![Sort::Time]));
    body.quantified("exists", vec![Sort::Time]).quantified("forall", vec![Sort::Time])
}

/// `forall X, Y, Z. never (w(X, Y) & once u(Z) & X <= Z & Z <= Y)`
fn earlier_value_nearby(author: &mut Author) -> Formula {
    let at_most = |a: usize, b: usize| Formula::Compare(Variable(a), "<=", Variable(b));
    let earlier = author.relation("u", vec![Variable(2)]).under("once", None);
    let found = author.relation("w", vec![Variable(0), Variable(1)]).join("&", earlier);
    found
        .join("&", at_most(0, 2))
        .join("&", at_most(2, 1))
        .under("never", None)
        .quantified("forall", vec![Sort::Unsorted; 3])
}

/// `forall X. always (w(_, X) => exists Y. historically (u(X) => once w(X, Y)))`
fn one_value_on_every_occasion(author: &mut Author) -> Formula {
    let held = author.relation("w", vec![Variable(0), Variable(1)]).under("once", None);
    let each_time = author.relation("u", vec![Variable(0)]).join("=>", held).under("historically", None);
    let demand = each_time.quantified("exists", vec![Sort::Unsorted]);
    let present = author.relation("w", vec![Wildcard, Variable(0)]);
    present.join("=>", demand).under("always", None).quantified("forall", vec![Sort::Unsorted])
}

/// `forall X, Y. always (w(X, _) & w(Y, _) => value(V where w(X, V)) <= value(V where w(Y, V)))`
fn fields_of_two_records(author: &mut Author) -> Formula {
    let field = |key| Expr::Only(Sort::Unsorted.into(), author.relation("w", vec![Variable(key), Variable(2)]).into());
    let present = |key| author.relation("w", vec![Variable(key), Wildcard]);
    let in_order = present(0).join("&", present(1)).join("=>", Formula::Compare(field(0), "<=", field(1)));
    in_order.under("always", None).quantified("forall", vec![Sort::Unsorted; 2])
}

/// `forall X. always (w(X, _) => count(Y where once[0,3 points] w(X, Y)) <= 1)`
fn count_in_a_window(author: &mut Author) -> Formula {
    let recent = author.relation("w", vec![Variable(0), Variable(1)]).under("once", author.within(3));
    let count = Expr::Aggregate("count", Expr::whole(0).into(), vec![Sort::Unsorted], recent.into());
    let few = Formula::Compare(count, "<=", Expr::whole(1));
    let present = author.relation("w", vec![Variable(0), Wildcard]);
    present.join("=>", few).under("always", None).quantified("forall", vec![Sort::Unsorted])
}

pub fn agree() -> Result<Coverage, String> {
    let mut coverage = Coverage::default();
    for (aim, seed) in AIMS.iter().zip(100..) {
        coverage.add(&Cases { seed, count: aim.count, lengths: aim.lengths, traces: 1 }.agree(aim.property)?);
    }
    Ok(coverage)
}
