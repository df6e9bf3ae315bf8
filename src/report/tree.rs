//! A diagnosis as the rows of a drawn tree.

use crate::check::{Diagnosis, Report, Verdict};
use std::collections::HashSet;

pub(super) struct Row<'a> {
    /// The lines that lead to the node.
    pub branches: String,
    pub name: &'a str,
    /// `None` for a node that was not examined.
    pub verdict: Option<Verdict>,
    pub note: String,
}

impl Diagnosis {
    pub(super) fn verdict_of(&self, name: &String) -> Option<Verdict> {
        let verdicts = [(&self.failing, Verdict::Fails), (&self.open, Verdict::Open), (&self.checked, Verdict::Holds)];
        verdicts.into_iter().find(|(names, _)| names.contains(name)).map(|(_, verdict)| verdict)
    }
}

/// The nodes that the walk reached. One with several parents is opened under the first.
pub(super) fn rows<'a>(diagnosis: &'a Diagnosis, report: &'a Report) -> Vec<Row<'a>> {
    let (mut rows, mut opened) = (Vec::new(), HashSet::new());
    let mut todo = vec![(&diagnosis.root, String::new(), String::new())];
    while let Some((name, branches, indent)) = todo.pop() {
        let (children, verdict) =
            (report.summary(name).map_or(&[][..], |summary| &summary.children), diagnosis.verdict_of(name));
        let (fails, first) = (verdict == Some(Verdict::Fails), opened.insert(name));
        let unseen = children.iter().filter(|child| !diagnosis.checked.contains(child)).count();
        let notes = [
            (diagnosis.causes.contains(name), "cause".to_owned()),
            (diagnosis.gaps.contains(name), "gap".to_owned()),
            (diagnosis.vacuous.contains(name), "vacuous".to_owned()),
            (diagnosis.pending.contains(name), "some pending".to_owned()),
            (!fails && unseen > 0 && diagnosis.skipped > 0, format!("{unseen} below not examined")),
            (fails && !first && !children.is_empty(), "see above".to_owned()),
        ];
        let note =
            notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note).collect::<Vec<_>>().join(", ");
        rows.push(Row { branches, name, verdict, note });
        for (position, child) in children.iter().enumerate().rev().filter(|_| fails && first) {
            let (branch, stem) = if position + 1 == children.len() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
            todo.push((child, format!("{indent}{branch}"), format!("{indent}{stem}")));
        }
    }
    rows
}
