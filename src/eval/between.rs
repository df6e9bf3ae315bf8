//! Recognises `until` and `since` written with time variables:
//! `exists u. t <= u & G @ u & forall v. t <= v & v < u => F @ v`.

use super::linear::as_window;
use super::logic::{Id, Logic, Node};
use crate::spec::{Moment, Var};
use crate::time::Window;

const LATER: Window = Window { min_points: Some(1), ..Window::EVERYWHERE };

impl Logic {
    /// F, if `part` says that F holds from `anchor` up to `goal`, that point left out. `window` says on which side that lies.
    pub fn held_between(&mut self, part: Id, anchor: Moment, goal: Var, window: Window) -> Option<Id> {
        let (from, negation) =
            if let Node::At(from, body) = *self.node(part) { (from, body) } else { (Moment::Now, part) };
        let Node::Not(reach) = *self.node(negation) else { return None };
        let Node::Reach(own, body) = *self.node(reach) else { return None };
        let mut lapse = self.conjuncts(body);
        let (position, other) = lapse
            .iter()
            .enumerate()
            .find_map(|(position, &part)| Some((position, as_window(self.node(part), Moment::Now)?)))?;
        let wanted = match window {
            _ if window.is_future() => [(anchor, Window::FUTURE), (Moment::Var(goal), LATER.mirrored())],
            _ if window.mirrored().is_future() => [(anchor, Window::FUTURE.mirrored()), (Moment::Var(goal), LATER)],
            _ => return None,
        };
        lapse.remove(position);
        let lapse = self.and(lapse);
        let fits = [[(from, own), other], [other, (from, own)]].contains(&wanted) && !self.free(lapse).contains(&goal);
        fits.then(|| self.not(lapse))
    }
}
