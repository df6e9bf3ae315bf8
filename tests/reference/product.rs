//! Asks the checker, through the library's public interface.

use crate::formula::Formula;
use crate::print;
use crate::story::Story;
use tracecheck::{Checker, Counters, Monitor, Outcome, Reader, Spec, Switches, Trace};

/// A way to run the checker. None may change a result.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub name: &'static str,
    pub switches: Switches,
    pub threads: usize,
}

impl Setting {
    pub const USUAL: Setting = Setting { name: "DEFAULT", switches: Switches::DEFAULT, threads: 1 };

    pub fn all() -> impl Iterator<Item = Setting> {
        let switches = [("ALL_OFF", Switches::ALL_OFF), ("DEFAULT", Switches::DEFAULT), ("TINY", Switches::TINY)];
        switches.into_iter().flat_map(|(name, switches)| [1, 2].map(|threads| Setting { name, switches, threads }))
    }
}

/// A property and its traces, as a user would hand them over.
pub struct Question {
    text: String,
    spec: Spec,
    each_record: bool,
    /// Names and contents.
    files: Vec<(String, String)>,
}

impl Question {
    pub fn new(property: &Formula, stories: &[Story]) -> Question {
        let form = stories[0].form;
        let text = print::spec(property, form.is_dated());
        let spec = Spec::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let files = stories.iter().enumerate().map(|(number, story)| (file_name(number, story), story.text()));
        Question { text, spec, each_record: form.each_record(), files: files.collect() }
    }

    /// A checker keeps its plans and a trace its indexes, so both are made anew under the setting's switches.
    pub fn ask(&self, setting: Setting, complete: bool, examples: usize) -> (Outcome, Counters) {
        let (report, counters) = setting.switches.run(|| {
            let checker = Checker::new(&self.spec).property("Main").complete(complete);
            checker.examples(examples).threads(setting.threads).check(self.read())
        });
        let mut report = report.unwrap_or_else(|error| panic!("{error}\n{}", self.inputs(setting, complete)));
        assert_eq!(report.results.len(), 1, "{:?}\n{}", report.errors, self.inputs(setting, complete));
        (report.results.remove(0), counters)
    }

    /// For the first trace.
    pub fn monitor(&self, complete: bool, examples: usize, lateness: f64) -> Monitor {
        let checker =
            Checker::new(&self.spec).property("Main").complete(complete).examples(examples).lateness(lateness);
        checker.monitor(&self.files[0].0, &self.reader()).unwrap_or_else(|error| panic!("{error}\n{}", self.text))
    }

    fn reader(&self) -> Reader {
        Reader::new().each_record(self.each_record).threads(1)
    }

    fn read(&self) -> Vec<Trace> {
        let reader = self.reader();
        let read = |(name, text): &(String, String)| reader.parse(name, text);
        self.files.iter().flat_map(|file| read(file).unwrap_or_else(|error| panic!("{error}"))).collect()
    }

    /// What it takes to repeat a check.
    pub fn inputs(&self, setting: Setting, complete: bool) -> String {
        let files: String = self.files.iter().map(|(name, text)| format!("{name}:\n{text}\n")).collect();
        let Setting { name, threads, .. } = setting;
        format!(
            "{name}, threads: {threads}, complete: {complete}, each record: {}\n{}{files}",
            self.each_record, self.text
        )
    }
}

pub fn file_name(number: usize, story: &Story) -> String {
    format!("{number}.{}", story.form.extension())
}
