//! The facts from which a recursive definition follows.

use super::reasons::{Explainer, NO_LIMITS, Told};
use crate::eval::Given;
use crate::spec::{Call, Formula, Kind};
use crate::time::TimeSet;

/// How many calls one explanation follows.
const MOST_FOLLOWED: usize = 12;

impl Explainer<'_, '_> {
    pub(super) fn show_call(&mut self, formula: &Formula, call: &Call, point: u64, truth: bool) -> Told {
        let quoted = self.quote(formula);
        self.say(|this| format!("{quoted} is {} at {}", if truth { "true" } else { "not true" }, this.time(point)));
        if truth {
            self.aside(|this| this.follow(formula, call, point));
        } else if self.wants_miss() && !self.denied {
            self.miss_window(formula, &TimeSet::point(point), NO_LIMITS, point);
        }
        Some(())
    }

    /// Shows the definition where the spell began, since afterwards it may only repeat that it was true before.
    fn follow(&mut self, formula: &Formula, call: &Call, point: u64) -> Told {
        let circle = call.circle.as_ref()?;
        let member = &circle.members[call.member];
        let start = self.where_is(formula, true, &TimeSet::range(0, point + 1))?.runs().last()?.start;
        let values = call.args.iter().map(|arg| self.probe.value(arg, &self.given, point).map(Given::Term));
        let given: Vec<_> = member.parameters.iter().copied().zip(values.collect::<Option<Vec<_>>>()?).collect();
        if self.followed.len() >= MOST_FOLLOWED || !self.followed.insert((format!("{given:?}"), start)) {
            return Some(());
        }
        let body = member.definition.formula.rewritten(&mut |part| {
            let Kind::Call(inner @ Call { circle: None, .. }) = &*part.kind else { return None };
            Some(part.with_kind(Kind::Call(Call { circle: Some(circle.clone()), ..inner.clone() })))
        });
        // The definition's variables may have values already, from a call further out.
        let outer = std::mem::replace(&mut self.given, given);
        let shown = self.show(&body, start, true);
        self.given = outer;
        shown
    }
}
