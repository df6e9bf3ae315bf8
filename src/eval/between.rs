//! Recognises `until` and `since` written with time variables:
//! `exists u. t <= u & G @ u & forall v. t <= v & v < u => F @ v`.

use super::linear::as_window;
use super::logic::{Id, Logic, Node};
use crate::spec::{Moment, Var};
use crate::time::Window;

const LATER: Window = Window { min_points: Some(1), ..Window::EVERYWHERE };

impl Logic {
    /// F, if `part` says that F holds from `anchor` up to `goal`, that point left out, and whether `anchor` is left out too.
    /// `window` says on which side of `anchor` the goal lies.
    pub fn held_between(&mut self, part: Id, anchor: Moment, goal: Var, window: Window) -> Option<(Id, bool)> {
        let (from, negation) =
            if let Node::At(from, body) = *self.node(part) { (from, body) } else { (Moment::Now, part) };
        let Node::Not(reach) = *self.node(negation) else { return None };
        let Node::Reach(own, body) = *self.node(reach) else { return None };
        let mut lapse = self.conjuncts(body);
        let (position, other) = lapse
            .iter()
            .enumerate()
            .find_map(|(position, &part)| Some((position, as_window(self.node(part), Moment::Now)?)))?;
        let facing = |side: Window| if window.is_future() { side } else { side.mirrored() };
        let ahead = Some(facing(window)).filter(|ahead| ahead.is_future())?;
        let fits = |start: Window| {
            [[(from, own), other], [other, (from, own)]]
                .contains(&[(anchor, facing(start)), (Moment::Var(goal), facing(LATER.mirrored()))])
        };
        let strict = fits(LATER) && ahead.min_points == Some(1) && ahead.low.is_none();
        lapse.remove(position);
        let lapse = self.and(lapse);
        ((strict || fits(Window::FUTURE)) && !self.free(lapse).contains(&goal)).then(|| (self.not(lapse), strict))
    }

    /// `hold until goal`, or `since`. If `strict`, it starts from the neighbouring point, and the first goal is the one to reach.
    pub fn until_between(&mut self, window: Window, (hold, strict): (Id, bool), goal: Id) -> Id {
        if !strict {
            return self.add(Node::Until(window, hold, goal));
        }
        let [open, next] =
            [Window::FUTURE, Window::NEXT].map(|side| if window.is_future() { side } else { side.mirrored() });
        let held = self.add(Node::Until(open, hold, goal));
        let both = [self.reach(next, held), self.reach(window, goal)];
        self.and(both)
    }
}
