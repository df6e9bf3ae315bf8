//! Checks a story while it runs.

use super::events::record;
use super::{Checker, Reader};
use crate::check::{Ending, Report, Stream, StreamSetup, Violation};
use crate::error::{Code, Diagnostic, Error, Result};
use crate::term::Number;
use serde::Serialize;

/// Takes the events of a story as they happen, and gives each violation once nothing that follows could undo it.
///
/// ```
/// use serde_json::json;
/// use tracecheck::{Checker, Reader, Spec};
///
/// let spec = Spec::parse("property Answered: forall X. always (asks(who: X) => eventually[0,2] answers(who: X))")?;
/// let mut monitor = Checker::new(&spec).monitor("game", &Reader::new())?;
/// assert!(monitor.push(&json!({"time": 1, "type": "asks", "who": "ann"}))?.is_empty());
/// assert_eq!(monitor.pending()?.len(), 1);
/// let violations = monitor.push(&json!({"time": 4, "type": "waits"}))?;
/// assert_eq!(violations[0].bindings["X"].as_str(), "ann");
/// assert!(!monitor.finish()?.1.passed());
/// # Ok::<(), tracecheck::Error>(())
/// ```
///
/// After an error it has lost its place in the story, and every further call gives that error again.
#[derive(Debug)]
pub struct Monitor {
    stream: Stream,
    failure: Option<Error>,
}

impl Checker<'_> {
    /// A monitor with this checker's properties and options. `name` stands in reports, and its extension, if it has
    /// one, gives the format of what is [fed](Monitor::feed).
    pub fn monitor(&self, name: &str, reader: &Reader) -> Result<Monitor> {
        Ok(Monitor { stream: Stream::new(self.stream_setup(name, reader)?)?, failure: None })
    }

    pub(super) fn stream_setup(&self, name: &str, reader: &Reader) -> Result<StreamSetup> {
        if self.shard.is_some() || self.settings.options.top_down {
            return Err(Diagnostic::new(Code::Usage, "a stream cannot be checked in shards, nor top-down").into());
        }
        let lateness = Number::parse(&self.lateness.to_string()).filter(|lateness| *lateness >= Number::ZERO);
        Ok(StreamSetup {
            name: name.into(),
            spec: self.spec.clone(),
            settings: self.settings.clone(),
            statements: self.statements(reader),
            fields: self.fields()?,
            lateness: lateness
                .ok_or_else(|| Diagnostic::new(Code::Usage, "a lateness is a length of time of 0 or more"))?,
            is_quiet: false,
        })
    }
}

impl Monitor {
    /// Takes an event that serialises as a record, as for [`Reader::events`]. Gives the violations that it makes certain.
    pub fn push(&mut self, event: &impl Serialize) -> Result<Vec<Violation>> {
        let event = record(event).and_then(|event| serde_json::to_vec(&event));
        let mut line = event
            .map_err(|cause| Diagnostic::new(Code::Malformed, format!("an event cannot be serialised: {cause}")))?;
        line.push(b'\n');
        self.feed(&line)
    }

    /// Takes more of the text of a log, in pieces of any size. Gives the violations that it makes certain.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<Vec<Violation>> {
        self.attempt(|stream| stream.feed(bytes))
    }

    /// Says that no further event will have the time of the last one, as at the end of a tick. Gives the violations that
    /// this makes certain, which would otherwise wait for the first event of a later time.
    pub fn end_step(&mut self) -> Result<Vec<Violation>> {
        self.attempt(Stream::end_step)
    }

    /// A monitor that [keeps everything](Self::kept) puts its work off when it has much. This does that work now.
    pub fn catch_up(&mut self) -> Result<Vec<Violation>> {
        self.attempt(Stream::catch_up)
    }

    /// The instances that have not been reported, and would be violated or pending if the story ended here.
    pub fn pending(&mut self) -> Result<Vec<Violation>> {
        self.attempt(Stream::pending)
    }

    /// Why its memory grows with the story: a message for each property that needs every record. Empty if none does.
    pub fn kept(&self) -> &[Diagnostic] {
        self.stream.kept()
    }

    /// Ends the story. Gives the violations that its end makes certain, and the report that a check of all of it gives.
    pub fn finish(self) -> Result<(Vec<Violation>, Report)> {
        self.failure.map_or(Ok(()), Err)?;
        self.stream.finish(Ending::Ended)
    }

    /// As [`finish`](Self::finish), for a story that has not ended: whatever it could still mend is pending.
    pub fn stop(self) -> Result<(Vec<Violation>, Report)> {
        self.failure.map_or(Ok(()), Err)?;
        self.stream.finish(Ending::SoFar)
    }

    /// How many whole lines it has been given, and of how many runs.
    pub(crate) fn progress(&self) -> (u64, usize) {
        (self.stream.lines(), self.stream.run_count())
    }

    fn attempt<T>(&mut self, work: impl FnOnce(&mut Stream) -> Result<T>) -> Result<T> {
        self.failure.clone().map_or(Ok(()), Err)?;
        work(&mut self.stream).inspect_err(|error| self.failure = Some(error.clone()))
    }
}
