//! Asks the checker, through the library's public interface.

use crate::formula::Formula;
use crate::print;
use crate::story::Story;
use tracecheck::{Checker, Outcome, Reader, Spec, Trace};

pub fn read(stories: &[Story]) -> Vec<Trace> {
    let read = |(number, story): (usize, &Story)| {
        let (extension, text) = story.file();
        let reader = Reader::new().each_record(story.form.each_record());
        reader.parse(&format!("{number}.{extension}"), text).unwrap_or_else(|error| panic!("{error}"))
    };
    stories.iter().enumerate().flat_map(read).collect()
}

pub fn check(property: &Formula, traces: &[Trace], complete: bool) -> Outcome {
    let text = print::spec(property);
    let spec = Spec::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let checker = Checker::new(&spec).property("Main").complete(complete).threads(1);
    let mut report = checker.check(traces).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let in_stretches = checker.stretch_rows(2).check(traces).unwrap();
    assert_eq!(in_stretches.results, report.results, "in stretches\n{text}");
    assert_eq!(report.results.len(), 1, "{:?}\n{text}", report.errors);
    report.results.remove(0)
}

/// What it takes to repeat a check from the command line.
pub fn inputs(property: &Formula, stories: &[Story], complete: bool) -> String {
    let files: String = stories.iter().map(|story| format!("{:?}\n{}\n", story.form, story.file().1)).collect();
    format!("complete: {complete}\n{}{files}", print::spec(property))
}
