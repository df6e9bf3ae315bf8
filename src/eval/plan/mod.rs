//! Plans: how a formula is evaluated, given which of its variables have values. No trace is needed to make one.

mod build;
mod cases;
mod display;
mod equations;
mod join_order;
mod live;
mod narrowing;
mod notation;
mod planner;
mod property;
mod recursion;
mod types;

pub(crate) use live::{CarryPlan, LivePlans, LiveQuery};
pub(crate) use planner::Planned;
pub(crate) use property::{Compiler, PartPlan, Query};
pub(crate) use types::{
    Binding, Call, Filter, Generator, Lookup, Memo, Rule, Rules, Sort, Source, Span, Trigger, Until,
};
