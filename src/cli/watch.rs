//! `watch`.

use super::args::{Watch, WatchFormat};
use super::follow::{Followed, PIECE_BYTES, follow};
use super::options::Reporting;
use super::output::{self, Status};
use super::status::BAD_INPUT;
use super::verify::{deliver, deliver_to_files};
use crate::error::{Error, Result, Severity};
use crate::report::counted;
use crate::workflow::Escape;
use crate::{Format, Interrupt, Monitor, Spec, Violation};
use indexmap::IndexMap;
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

/// After so long without input, work that was put off is done, and Ctrl-C is noticed.
const PAUSE: Duration = Duration::from_millis(50);

pub(super) fn run(args: &Watch) -> Result<u8> {
    let reporting = Reporting { format: Format::Text, gating: args.gating.clone() };
    let spec = args.constants.apply(Spec::load(&args.properties)?)?;
    reporting.guard_inputs(&[&spec], std::slice::from_ref(&args.log))?;
    let checker = args.checking.checker(&spec, &reporting, Some(1)).lateness(args.lateness.unwrap_or(0.0));
    let name = if args.log == Path::new("-") { "<stdin>".into() } else { args.log.display().to_string() };
    let mut monitor = reporting.with_baseline(checker)?.monitor(&name, &args.reading.reader(Some(1))?)?;
    output::to_stderr(monitor.kept(), Severity::Note);

    let stop = Interrupt::on_signals().map_err(|cause| Error::io("the handler of Ctrl-C", &cause))?;
    let idle = args.idle.map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
    let mut screen = Screen { args, status: Status::new(), counts: IndexMap::new() };
    let ending = screen.watch(&mut monitor, &follow(&args.log, idle)?, &stop)?;
    let (last, report) = if matches!(ending, Ending::Ended) { monitor.finish() } else { monitor.stop() }
        .inspect_err(|_| ending.tell())?;
    if !screen.has_seen_enough() {
        screen.show(&last)?;
    }
    let has_shown = !screen.counts.is_empty();
    drop(screen);
    let status = if args.format == WatchFormat::Jsonl {
        deliver_to_files(&report, &reporting)
    } else {
        output::to_stdout(|out| if has_shown { writeln!(out) } else { Ok(()) })?;
        deliver(&report, &reporting)
    }?;
    ending.tell();
    Ok(if matches!(ending, Ending::Lost(_)) { BAD_INPUT } else { status })
}

enum Ending {
    Ended,
    Stopped,
    /// The input can no longer be read.
    Lost(Error),
}

impl Ending {
    fn tell(&self) {
        if let Ending::Lost(error) = self {
            output::to_stderr(error.diagnostics(), Severity::Error);
        }
    }
}

struct Screen<'a> {
    args: &'a Watch,
    status: Status,
    /// Of the violations of each property.
    counts: IndexMap<String, u64>,
}

impl Screen<'_> {
    fn has_seen_enough(&self) -> bool {
        self.args.fail_fast && !self.counts.is_empty()
    }

    fn watch(&mut self, monitor: &mut Monitor, input: &Followed, stop: &Interrupt) -> Result<Ending> {
        while !stop.is_raised() && !self.has_seen_enough() {
            let (piece, ending) = next_piece(&input.pieces);
            self.show(&if piece.is_empty() { monitor.catch_up() } else { monitor.feed(&piece) }?)?;
            // If the reader has enough of them, this one is dropped.
            let _ = input.used.try_send(piece);
            self.status.show(|| summary(monitor, &self.counts));
            match ending {
                // Ctrl-C ends the program that writes to a pipe as well, and its story has not ended.
                Some(Ending::Ended) if stop.is_raised() => break,
                Some(ending) => return Ok(ending),
                None => {}
            }
        }
        Ok(Ending::Stopped)
    }

    fn show(&mut self, violations: &[Violation]) -> Result<()> {
        let shown = &violations[..violations.len().min(if self.args.fail_fast { 1 } else { usize::MAX })];
        if shown.is_empty() {
            return Ok(());
        }
        shown.iter().for_each(|violation| *self.counts.entry(violation.property.clone()).or_default() += 1);
        let write = |out: &mut dyn std::io::Write, _| match self.args.format {
            WatchFormat::Text => shown.iter().try_for_each(|violation| writeln!(out, "{violation}")),
            WatchFormat::Jsonl => Escape::JSON.write(out, |out| {
                shown.iter().try_for_each(|violation| writeln!(out, "{}", serde_json::to_string(violation)?))
            }),
        };
        self.status.hidden(|| output::verbatim_to_stdout(write))
    }
}

/// All that has come, up to a piece or two. It is empty after a pause.
fn next_piece(input: &Receiver<Result<Vec<u8>>>) -> (Vec<u8>, Option<Ending>) {
    let mut piece = Vec::new();
    while piece.len() < PIECE_BYTES / 2 {
        match input.recv_timeout(if piece.is_empty() { PAUSE } else { Duration::ZERO }) {
            Ok(Ok(more)) if piece.is_empty() => piece = more,
            Ok(Ok(more)) => piece.extend(more),
            Ok(Err(error)) => return (piece, Some(Ending::Lost(error))),
            Err(RecvTimeoutError::Disconnected) => return (piece, Some(Ending::Ended)),
            Err(RecvTimeoutError::Timeout) => break,
        }
    }
    (piece, None)
}

/// `1200 lines; 3 violations: Fed 2, Paid 1`.
fn summary(monitor: &Monitor, counts: &IndexMap<String, u64>) -> String {
    let (lines, runs) = monitor.progress();
    let runs = if runs > 1 { format!(" of {runs} runs") } else { String::new() };
    let each: Vec<String> = counts.iter().map(|(property, count)| format!("{property} {count}")).collect();
    let each = if each.is_empty() { String::new() } else { format!(": {}", each.join(", ")) };
    format!("{}{runs}; {}{each}", counted(lines, "line"), counted(counts.values().sum::<u64>(), "violation"))
}
