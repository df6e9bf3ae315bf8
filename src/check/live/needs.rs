//! Says which properties make a monitor keep every record, and why.

use crate::error::{Code, Diagnostic};
use crate::eval::Obstacle;
use crate::spec::{Property, Spec};
use crate::syntax::Fault;

/// Something that the property does, and how it could do without.
pub(super) type Reason = (&'static str, &'static str);

pub(super) const OVER_ALL_TRACES: Reason =
    ("is about all the traces together, so it is decided when they end", "choose the others with --property");
pub(super) const WANTS_EVIDENCE: Reason = ("is to be given its evidence", "leave out --explain");

pub(super) fn reason(obstacle: Obstacle) -> Reason {
    match obstacle {
        Obstacle::OpenFuture => (
            "looks ahead without a bound, so what it waits for can be missed only at the end",
            "give the operator a window, as in `eventually[0,100]`",
        ),
        Obstacle::OtherPoint => (
            "is read at the first point, or relates points that no window ties together",
            "state it for each point, as `always (A => once B)`",
        ),
        Obstacle::OverAllTime => (
            "has a sort that the trace defines, or another property's verdict, so its violations may wait for the end",
            "list the sort's members, or let an atom supply the values",
        ),
        Obstacle::OverPoints => (
            "has an aggregate over a time variable",
            "where events have an id, a window says the same: `count(I where once[0,30] pays(id: I))`",
        ),
        Obstacle::Duration => (
            "has a duration, so its violations wait for the end",
            "a window may say the same: `historically[0,16] jailed(A)`",
        ),
        Obstacle::Recursion => {
            ("has a recursive definition", "`once`, `since` and `latest` need no more than their live values")
        }
        Obstacle::EveryValue => {
            ("has a variable that runs over every value of the trace", "give it a sort, or an atom that supplies it")
        }
        Obstacle::UnlistedPast => (
            "looks back without a bound for something that depends on values which are not known yet",
            "give the operator a window, or move the comparison out of it",
        ),
    }
}

pub(super) fn of_property(spec: &Spec, property: &Property, (what, remedy): Reason) -> Diagnostic {
    let message = format!("every record is kept, since `{}` {what}", property.name);
    spec.sources.diagnostic(Fault::new(Code::Limit, property.span, message).hint(remedy))
}

pub(super) fn of_option(option: &str) -> Diagnostic {
    Diagnostic::new(Code::Limit, format!("every record is kept, since {option}"))
}
