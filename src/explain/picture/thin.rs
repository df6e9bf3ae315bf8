//! Thins a lane to a bounded number of marks, and keeps it exact around the points that matter.

use super::lanes::Stretch;
use crate::trace::Trace;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// One stretch, or several that are drawn as one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Mark {
    at: [f64; 2],
    /// How many stretches it stands for, if more than one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    merged: Option<usize>,
    /// The least and greatest value of a quantity.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    values: Option<[f64; 2]>,
}

/// The stamps between which the points `start..end` lie.
pub(super) fn stamps(trace: &Trace, start: u64, end: u64) -> [f64; 2] {
    let last = trace.clock.stamp(end - 1);
    [trace.clock.stamp(start).to_f64(), last.plus(trace.clock.step()).unwrap_or(last).to_f64()]
}

/// What about `most` marks stand for: half for the stretches around `focus`, and the rest spread evenly over the trace.
pub(super) fn groups<'s>(stretches: &'s [Stretch], most: usize, focus: &[u64], trace: &Trace) -> Vec<&'s [Stretch]> {
    let exact = around(stretches, focus, most / 2);
    let width = trace.points().div_ceil((most - exact.len().min(most / 2)) as u64);
    let merges = |at: usize| {
        stretches.len() > most
            && !(exact.contains(&(at - 1)) || exact.contains(&at))
            && stretches[at - 1].start / width == stretches[at].start / width
    };
    let starts: Vec<usize> = (0..stretches.len()).filter(|&at| at == 0 || !merges(at)).collect();
    let ends = starts.iter().copied().skip(1).chain([stretches.len()]);
    starts.iter().zip(ends).map(|(&start, end)| &stretches[start..end]).collect()
}

/// The indexes of about `count` stretches, and at least of the two on each side of each point.
fn around(stretches: &[Stretch], focus: &[u64], count: usize) -> BTreeSet<usize> {
    let focus: BTreeSet<u64> = focus.iter().copied().take(8).collect();
    let reach = (count / (2 * focus.len()).max(1)).max(2);
    let middles = focus.iter().map(|&point| stretches.partition_point(|stretch| stretch.start <= point));
    middles.flat_map(|middle| middle.saturating_sub(reach)..(middle + reach).min(stretches.len())).collect()
}

impl Mark {
    pub fn of(group: &[Stretch], trace: &Trace) -> Mark {
        let values = group.iter().filter_map(|stretch| stretch.value);
        Mark {
            at: stamps(trace, group[0].start, group[group.len() - 1].end),
            merged: Some(group.len()).filter(|count| *count > 1),
            values: values.clone().reduce(f64::min).zip(values.reduce(f64::max)).map(Into::into),
        }
    }
}
