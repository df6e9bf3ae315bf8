//! A violation as a monitor tells it.

use super::findings::counterexample;
use crate::check::Violation;
use crate::error::printable;
use crate::workflow::Escape;
use std::fmt;

/// A heading, and the explanation below it.
impl fmt::Display for Violation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let example = self.example();
        let mut lines = counterexample(&example);
        let heading = if example.heading().is_empty() { String::new() } else { format!(" {}", lines.remove(0)) };
        let run = self.trace.as_ref().filter(|name| name.contains('#')).map(|name| format!(" on {name}"));
        let title = format!("✗ {} fails{}{heading}", self.property, run.unwrap_or_default());
        let indent = if heading.is_empty() { "    " } else { "  " };
        let causes = self.causes.first().map(|_| format!("    Cause: {}.", self.causes.join(", ")));
        let all = [title].into_iter().chain(lines.iter().map(|line| format!("{indent}{line}"))).chain(causes);
        out.write_str(&Escape::LOOKALIKE.apply(&all.map(|line| printable(&line)).collect::<Vec<_>>().join("\n")))
    }
}
