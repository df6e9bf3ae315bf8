//! Takes the bytes of a log as they come, and hands its whole records to their runs.

use super::learned::Learned;
use super::pass::Ending;
use super::piece::by_line;
use super::run::Run;
use super::setup::{Setup, StreamSetup};
use super::violation::Violation;
use crate::check::checklist::Checklist;
use crate::check::collect::Collector;
use crate::check::lint::Cleared;
use crate::check::outcome::Report;
use crate::error::{Code, Diagnostic, Place, Result};
use crate::optimisation::threshold;
use crate::read::{Backlog, Framing, Layout, MAX_RECORD_BYTES};
use crate::term::Number;
use crate::trace::{Remarks, Trace};
use indexmap::IndexMap;

/// A log of up to so many bytes is also kept whole, so that its report has all that that of `verify` has.
const SHORT_LOG: usize = 2 << 20;
/// So many new bytes of a log with one run go to it without being read by themselves first.
const LARGE_ARRIVAL: usize = 8 << 10;

#[derive(Debug)]
pub(crate) struct Stream {
    setup: Setup,
    cleared: Cleared,
    learned: Option<Learned>,
    /// What has come after the last whole record, and the number of its first line.
    unread: Vec<u8>,
    line: u64,
    short_log: Option<Vec<u8>>,
    runs: IndexMap<String, Run>,
    /// Whether the records go to runs by their fields.
    is_split: bool,
    /// The broken lines that were passed over.
    skipped: Remarks,
}

impl Stream {
    pub fn new(given: StreamSetup) -> Result<Stream> {
        let setup = Setup::new(given)?;
        Ok(Stream {
            cleared: setup.checklist().cleared,
            setup,
            learned: None,
            unread: Vec::new(),
            line: 1,
            short_log: Some(Vec::new()),
            runs: IndexMap::new(),
            is_split: false,
            skipped: Remarks::default(),
        })
    }

    /// Why every record is kept. Empty if they are not.
    pub fn kept(&self) -> &[Diagnostic] {
        &self.setup.kept
    }

    /// How many whole lines have come.
    pub fn lines(&self) -> u64 {
        self.line - 1
    }

    pub fn run_count(&self) -> usize {
        self.runs.len()
    }

    pub fn feed(&mut self, bytes: &[u8]) -> Result<Vec<Violation>> {
        self.short_log.take_if(|whole| whole.len() + bytes.len() > threshold(SHORT_LOG, 0));
        self.short_log.iter_mut().for_each(|whole| whole.extend_from_slice(bytes));
        // A large piece is not copied: its first line completes what was left over, and the others start afresh.
        let first_line = memchr::memchr(b'\n', bytes).map(|end| end + 1);
        let (start, rest) = bytes.split_at(
            first_line.filter(|_| bytes.len() >= LARGE_ARRIVAL && !self.runs.is_empty()).unwrap_or(bytes.len()),
        );
        self.unread.extend_from_slice(start);
        if first_line.is_some() {
            self.take_unread(false)?;
        }
        if self.unread.is_empty() && !rest.is_empty() {
            let taken = self.take_records(rest, false)?;
            self.unread.extend_from_slice(&rest[taken..]);
        } else if !rest.is_empty() {
            self.unread.extend_from_slice(rest);
            self.take_unread(false)?;
        }
        if self.unread.len() > MAX_RECORD_BYTES {
            let fault = Diagnostic::new(Code::Limit, format!("this line is longer than {} MB", MAX_RECORD_BYTES >> 20));
            return Err(fault.at(Place::line(&self.setup.given.name, self.line)).hint("is a quote left open?").into());
        }
        self.passes(false)
    }

    /// Makes the passes that were put off because they cost much.
    pub fn catch_up(&mut self) -> Result<Vec<Violation>> {
        self.passes(true)
    }

    /// Takes it that no further record has the last stamp of its run.
    pub fn end_step(&mut self) -> Result<Vec<Violation>> {
        self.runs.values_mut().for_each(Run::end_step);
        self.passes(false)
    }

    fn take_unread(&mut self, has_ended: bool) -> Result<()> {
        let mut unread = std::mem::take(&mut self.unread);
        if self.learned.is_none() {
            let given = &self.setup.given;
            let mark = if unread.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
            if let Some((layout, header)) = Layout::of(&given.name, &unread[mark..], &given.statements, has_ended)? {
                self.line += layout.header_lines();
                unread.drain(..mark + header);
                self.learned = Some(Learned::new(layout));
            }
        }
        unread.drain(..self.take_records(&unread, has_ended)?);
        self.unread = unread;
        Ok(())
    }

    /// The bytes start with a record. Says how many of them were taken.
    fn take_records(&mut self, bytes: &[u8], has_ended: bool) -> Result<usize> {
        let Some(learned) = &self.learned else { return Ok(0) };
        let (setup, layout) = (&self.setup, &learned.layout);
        let whole = if has_ended { bytes } else { &bytes[..layout.whole_records(bytes)] };
        let has_records = matches!(layout.framing, Framing::Lines | Framing::Table { .. });
        let is_skipping = layout.statements.iter().any(|options| options.skip_broken);
        let is_large = whole.len() >= LARGE_ARRIVAL;
        if !has_records || is_large && !self.runs.is_empty() && !self.is_split && !is_skipping {
            let run = self.runs.entry(layout.name.clone()).or_insert_with(|| Run::new(setup, Backlog::default()));
            let earlier = run.backlog.lines();
            run.backlog.push(whole, self.line);
            run.note_arrival(setup, learned, None);
            run.note_keys(setup, learned, None);
            self.line += run.backlog.lines() - earlier;
        } else {
            let mut arrival = Backlog::default();
            arrival.push(whole, self.line);
            match layout.read(&arrival, &setup.context()) {
                Ok(traces) => self.distribute(&arrival, &traces),
                // Broken lines are counted with the next record.
                Err(error) if error.is_only_empty() && is_skipping && !is_large => return Ok(0),
                Err(error) if error.is_only_empty() => {}
                Err(error) => return Err(error),
            }
            self.line += arrival.lines();
        }
        Ok(whole.len())
    }

    /// The traces are those of the lines that have arrived.
    fn distribute(&mut self, arrival: &Backlog, traces: &[Trace]) {
        let Some((first, learned)) = traces.first().zip(self.learned.as_ref()) else { return };
        self.skipped.skipped_lines += first.remarks.skipped_lines;
        self.skipped.first_skipped = self.skipped.first_skipped.take().or_else(|| first.remarks.first_skipped.clone());
        self.is_split |= first.name() != learned.layout.name;
        let mut owners: Vec<(u64, usize)> = Vec::new();
        let has_line_each = traces.iter().map(|trace| trace.facts() as u64).sum::<u64>() == arrival.lines();
        let is_screened = has_line_each && arrival.text().len() < LARGE_ARRIVAL;
        for trace in traces {
            if !self.runs.contains_key(trace.name()) {
                self.runs.insert(trace.name().into(), Run::new(&self.setup, Backlog::default()));
            }
            let Some((position, _, run)) = self.runs.get_full_mut(trace.name()) else { continue };
            run.note_arrival(&self.setup, learned, Some(trace));
            run.note_keys(&self.setup, learned, is_screened.then_some((arrival, trace, self.line)));
            if self.is_split {
                owners.extend(by_line(&trace.tables).into_iter().map(|(line, ..)| (line, position)));
            } else {
                run.backlog.push(arrival.text(), self.line);
            }
        }
        owners.sort_unstable();
        let offsets = if owners.is_empty() { Vec::new() } else { arrival.offsets() };
        for (at, &(line, position)) in owners.iter().enumerate() {
            let later = owners[at..].iter().map(|(other, _)| *other).find(|other| *other > line);
            self.runs[position].backlog.push_from(arrival, &offsets, line..later.unwrap_or(arrival.lines()));
        }
    }

    fn passes(&mut self, is_idle: bool) -> Result<Vec<Violation>> {
        let mut found = Vec::new();
        for position in 0..self.runs.len() {
            self.learned.iter().for_each(|learned| self.runs[position].screen(&self.setup, learned));
            if self.runs[position].wants_pass(&self.setup, is_idle) {
                found.extend(self.pass(position, None)?.into_iter().flat_map(|(violations, _)| violations));
            }
        }
        Ok(found)
    }

    fn piece(&mut self, position: usize) -> Result<Option<Trace>> {
        let Some(learned) = &mut self.learned else { return Ok(None) };
        let Some(trace) = self.runs[position].piece(&self.setup, learned)? else { return Ok(None) };
        let given = &self.setup.given;
        let words = given.spec.words.filter(|name, arity| trace.has_atom_or_term(name, arity));
        if words.is_empty() {
            return Ok(Some(trace));
        }
        if learned.is_relied_on {
            let message =
                "a later record has an atom or a term with the name of a function that the properties call".into();
            return Err(learned
                .contradiction(message, "quote the name where it means the atom, as in `'length'(X)`".into())
                .into());
        }
        self.setup = Setup::new(StreamSetup { spec: given.spec.leaving(words)?, ..given.clone() })?;
        self.cleared = self.setup.checklist().cleared;
        self.runs.values_mut().for_each(|run| *run = Run::new(&self.setup, std::mem::take(&mut run.backlog)));
        Ok(Some(trace))
    }

    /// `None` for a run without a time point.
    fn pass(&mut self, position: usize, ending: Option<Ending>) -> Result<Option<(Vec<Violation>, Trace)>> {
        let (Some(trace), Some(learned)) = (self.piece(position)?, &mut self.learned) else { return Ok(None) };
        let checklist = Checklist { cleared: std::mem::take(&mut self.cleared), ..self.setup.checklist() };
        let advanced = self.runs[position].advance(&self.setup, &checklist, learned, trace, ending);
        self.cleared = checklist.cleared;
        advanced.map(Some)
    }

    /// The instances that are neither true nor reported as false.
    pub fn pending(&mut self) -> Result<Vec<Violation>> {
        let mut all = Vec::new();
        for position in 0..self.runs.len() {
            if let Some(trace) = self.piece(position)? {
                all.extend(self.runs[position].pending(&self.setup, &self.setup.checklist(), trace)?);
            }
        }
        Ok(all)
    }

    /// The violations that have not been reported, and the report.
    pub fn finish(mut self, ending: Ending) -> Result<(Vec<Violation>, Report)> {
        if ending == Ending::Ended {
            self.take_unread(true)?;
        }
        let (mut found, mut pieces) = (Vec::new(), Vec::new());
        for position in 0..self.runs.len() {
            let (violations, piece) = self.pass(position, Some(ending))?.unzip();
            found.extend(violations.into_iter().flatten());
            pieces.push(piece);
        }
        let Stream { setup, runs, short_log, learned, skipped, .. } = self;
        let checklist = setup.checklist();
        let mut collector = Collector::new(&checklist);
        let keep = |trace: Trace| checklist.keeps_traces().then_some(trace);
        if let Some(whole) = short_log.filter(|_| ending == Ending::Ended) {
            let traces = match &learned {
                Some(learned) if !whole.is_empty() => learned.layout.read_whole(&whole, &setup.context())?,
                _ => return Err(Diagnostic::empty_trace(&setup.given.name).into()),
            };
            let mut turn = checklist.turn(traces.len() > 1);
            turn.is_sampled = setup.given.settings.options.timelines;
            traces.into_iter().for_each(|trace| collector.add(checklist.examine(&trace, &mut turn), keep(trace)));
        } else {
            learned.iter().filter(|_| ending == Ending::Ended).try_for_each(Learned::require_roles)?;
            let count = pieces.iter().flatten().count();
            if count == 0 {
                return Err(Diagnostic::empty_trace(&setup.given.name).into());
            }
            for (run, mut piece) in runs.into_values().zip(pieces).filter_map(|(run, piece)| Some((run, piece?))) {
                if skipped.skipped_lines > 0 {
                    piece.remarks = Remarks {
                        skipped_lines: skipped.skipped_lines,
                        first_skipped: skipped.first_skipped.clone(),
                        ..piece.remarks
                    };
                }
                let (findings, piece) = run.findings(&setup, &checklist, piece, ending, count > 1)?;
                collector.add(findings, keep(piece));
            }
        }
        let mut report = collector.finish()?;
        if setup.given.lateness > Number::ZERO {
            // Time has gone back no further than was declared.
            report.warnings.retain(|warning| warning.code != Code::SeveralRuns.name());
        }
        let together = report
            .results
            .iter()
            .filter(|outcome| outcome.trace.is_none() && outcome.fails_anew() && ending == Ending::Ended);
        for outcome in together {
            found.extend(
                outcome.counterexamples.iter().map(|example| Violation::new(&outcome.property, None, example.clone())),
            );
        }
        Ok((found, report))
    }
}
