//! The top-down walk of the interlevel graph.

use super::outcome::{Diagnosis, Outcome, Summary, Verdict};
use crate::spec::Spec;
use indexmap::{IndexMap, IndexSet};

/// What the walk needs to know of a property.
#[derive(Clone, Copy, Debug)]
pub(super) struct Standing {
    pub verdict: Verdict,
    pub vacuous: bool,
    pub pending: bool,
}

impl From<&Outcome> for Standing {
    fn from(outcome: &Outcome) -> Standing {
        Standing { verdict: outcome.verdict, vacuous: outcome.vacuous, pending: outcome.pending > 0 }
    }
}

impl Standing {
    /// Over all the traces on which the property was checked.
    pub fn overall(summary: &Summary) -> Option<Standing> {
        Some(Standing {
            verdict: summary.verdict()?,
            vacuous: summary.vacuous == summary.checked(),
            pending: summary.pending > 0,
        })
    }
}

/// Checks the children of each failing node, and never looks below one that does not fail. `check` is asked once for
/// each node, and gives `None` for one that could not be checked.
pub(super) fn diagnose(
    spec: &Spec,
    root: usize,
    trace: Option<&str>,
    mut check: impl FnMut(usize) -> Option<Standing>,
) -> Diagnosis {
    let mut seen = IndexMap::new();
    let mut todo = vec![root];
    while let Some(node) = todo.pop() {
        if !seen.contains_key(&node) && fails(seen.entry(node).or_insert(check(node))) {
            todo.extend(spec.tree.children(node).iter().rev());
        }
    }
    let names = |wanted: &dyn Fn(&[usize], Standing) -> bool| {
        let chosen = seen
            .iter()
            .filter(|(node, standing)| standing.is_some_and(|standing| wanted(spec.tree.children(**node), standing)));
        chosen.map(|(&node, _)| spec.properties[node].name.clone()).collect()
    };
    let cleared = |child: &usize| seen[child].is_some() && !fails(&seen[child]);
    let gaps: Vec<String> =
        names(&|children, node| node.verdict == Verdict::Fails && !children.is_empty() && children.iter().all(cleared));
    let unfinished = children_of_gaps(spec, &gaps, |child| seen[&child].is_some_and(|standing| standing.pending));
    Diagnosis {
        trace: trace.map(Into::into),
        root: spec.properties[root].name.clone(),
        causes: names(&|children, node| node.verdict == Verdict::Fails && children.is_empty()),
        gaps,
        unfinished,
        checked: names(&|_, _| true),
        skipped: spec.tree.below(root).len() - seen.len(),
        failing: names(&|_, node| node.verdict == Verdict::Fails),
        open: names(&|_, node| node.verdict == Verdict::Open),
        pending: names(&|_, node| node.verdict == Verdict::Holds && node.pending),
        vacuous: names(&|_, node| node.vacuous),
    }
}

/// The names of those that pass the test, each once.
pub(super) fn children_of_gaps(spec: &Spec, gaps: &[String], test: impl Fn(usize) -> bool) -> Vec<String> {
    let children = gaps.iter().flat_map(|gap| spec.index_of(gap)).flat_map(|gap| spec.tree.children(gap));
    let chosen: IndexSet<usize> = children.copied().filter(|&child| test(child)).collect();
    chosen.into_iter().map(|child| spec.properties[child].name.clone()).collect()
}

fn fails(standing: &Option<Standing>) -> bool {
    standing.is_some_and(|standing| standing.verdict == Verdict::Fails)
}
