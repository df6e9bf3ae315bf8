//! Tells a trace, or a part of it, as a story.

use super::rereading::{Ready, Rereader};
use crate::error::{Code, Diagnostic, Result};
use crate::explain::{Narrator, StoryLine, rows_matching, time_text};
use crate::interrupt::Interrupt;
use crate::parallel::available_threads;
use crate::read::Fields;
use crate::spec::{Atom, Spec};
use crate::trace::Trace;
use std::borrow::Borrow;

/// Which facts of a trace [`Spec::narrate_excerpt`] tells. A time is written as reports write it.
#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    patterns: Vec<String>,
    since: Option<String>,
    until: Option<String>,
}

impl Excerpt {
    /// All of them.
    pub fn new() -> Excerpt {
        Excerpt::default()
    }

    /// Only those that match this atom, such as `line(speaker: Mae)` or a name alone, or another that is given so too.
    pub fn pattern(mut self, atom: impl Into<String>) -> Excerpt {
        self.patterns.push(atom.into());
        self
    }

    /// Only those that begin at this time or later.
    pub fn since(mut self, time: impl ToString) -> Excerpt {
        self.since = Some(time.to_string());
        self
    }

    /// Only those that begin at this time or earlier.
    pub fn until(mut self, time: impl ToString) -> Excerpt {
        self.until = Some(time.to_string());
        self
    }
}

impl Spec {
    /// The storyline of a trace, told by this spec's `narrate` templates: a line for each fact. A log is told as the
    /// spec's `read` statements read it, if they can.
    pub fn narrate(&self, trace: &Trace) -> Vec<StoryLine> {
        // Only a pattern or a time can be wrong.
        self.narrate_excerpt(trace, &Excerpt::new()).unwrap_or_default()
    }

    /// As [`narrate`](Self::narrate), of some of the facts.
    pub fn narrate_excerpt(&self, trace: &Trace, excerpt: &Excerpt) -> Result<Vec<StoryLine>> {
        let patterns: Vec<Atom> = excerpt.patterns.iter().map(|pattern| self.atom(pattern)).collect::<Result<_>>()?;
        let rereader = Rereader {
            statements: &self.read_statements,
            fields: &Fields::everything(),
            threads: available_threads(),
            interrupt: &Interrupt::default(),
        };
        let traces = rereader.ready(vec![trace]).unwrap_or_else(|_| vec![Ready::AsGiven(trace)]);
        let mut narrator = Narrator::new(&self.templates);
        let mut story = Vec::new();
        for trace in traces.iter().map(Borrow::<Trace>::borrow) {
            let stamp = |time: &String| {
                let fault =
                    Diagnostic::new(Code::Usage, format!("`{time}` is not a time of this trace")).in_file(trace.name());
                trace.stamp_of(time).ok_or_else(|| fault.hint(format!("its first is {}", time_text(trace, 0))))
            };
            let since = excerpt.since.as_ref().map(stamp).transpose()?;
            let until = excerpt.until.as_ref().map(stamp).transpose()?;
            for (table, row) in rows_matching(trace, &patterns) {
                let start = trace.clock.stamp(table.times.start(row));
                if since.is_none_or(|since| since <= start) && until.is_none_or(|until| start <= until) {
                    story.extend(narrator.line(trace, table, row));
                }
            }
        }
        Ok(story)
    }
}
