//! Publishes the problems of the open files: at once those of the text, and later those that the sample shows.

use super::client::{Snapshot, spawn};
use super::lines::Lines;
use crate::editor::{Problem, problems};
use crate::error::Severity;
use crate::syntax::is_turtle;
use lsp_server::{Connection, Notification, Request};
use serde_json::{Value, json};
use std::io;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};

pub(super) struct Publisher {
    connection: Arc<Connection>,
    /// The requests that make the editor ask for the verdicts again.
    refreshes: Vec<&'static str>,
    /// How many of those have been sent. It is held while anything is, so that nothing stale follows what is newer.
    turn: Mutex<i32>,
}

impl Publisher {
    /// Gives the place to send each new snapshot to. The URI that goes with it is that of the file to take first.
    pub fn start(connection: Arc<Connection>, refreshes: Vec<&'static str>) -> io::Result<Sender<Round>> {
        let quick = Arc::new(Publisher { connection, refreshes, turn: Mutex::new(0) });
        let slow = quick.clone();
        let later = on_latest(move |round| {
            slow.publish(&round, true);
            slow.refresh(&round.snapshot);
        })?;
        on_latest(move |round| {
            quick.publish(&round, false);
            _ = later.send(round);
        })
    }

    fn publish(&self, Round { snapshot, first, closed }: &Round, wait: bool) {
        let is_current = || !snapshot.workspace.interrupt.is_raised();
        let mut documents: Vec<_> = snapshot.documents.iter().collect();
        documents.sort_by_key(|(uri, _)| *uri != first);
        for uri in closed.iter().filter(|uri| !snapshot.documents.contains_key(*uri) && !wait) {
            self.send(json!({"uri": uri, "diagnostics": []}), || true);
        }
        for (uri, document) in documents.into_iter().take_while(|_| is_current()) {
            let text = &snapshot.workspace.unsaved[&document.path];
            let view =
                Some(&document.path).filter(|_| !is_turtle(text)).and_then(|path| snapshot.workspace.view(path).ok());
            let (lines, found) = (Lines::of(text), view.map_or(Vec::new(), |view| problems(&view, wait)));
            let diagnostics: Vec<Value> = found.iter().map(|problem| diagnostic(problem, &lines)).collect();
            self.send(json!({"uri": uri, "version": document.version, "diagnostics": diagnostics}), is_current);
        }
    }

    fn send(&self, params: Value, is_wanted: impl Fn() -> bool) {
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        if is_wanted() {
            _ = self.connection.sender.send(Notification::new("textDocument/publishDiagnostics".into(), params).into());
        }
    }

    fn refresh(&self, snapshot: &Snapshot) {
        let mut count = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        for method in self.refreshes.iter().filter(|_| !snapshot.workspace.interrupt.is_raised()) {
            *count = count.wrapping_add(1);
            _ = self.connection.sender.send(Request::new((*count).into(), method.to_string(), ()).into());
        }
    }
}

pub(super) struct Round {
    pub snapshot: Arc<Snapshot>,
    /// The URI of the file to take first.
    pub first: String,
    /// Those of files whose problems are to be taken back.
    pub closed: Vec<String>,
}

/// A thread that passes over all the rounds that wait but the last.
fn on_latest(work: impl Fn(Round) + Send + 'static) -> io::Result<Sender<Round>> {
    let (sender, rounds) = channel::<Round>();
    let merge = |earlier: Round, later: Round| Round { closed: [earlier.closed, later.closed].concat(), ..later };
    spawn(move || rounds.iter().for_each(|round| work(rounds.try_iter().fold(round, merge))))?;
    Ok(sender)
}

pub(super) fn diagnostic(problem: &Problem, lines: &Lines<'_>) -> Value {
    let severity = match problem.severity {
        Severity::Error => 1,
        Severity::Warning => 2,
        Severity::Note => 3,
    };
    let own = &problem.diagnostic;
    json!({
        "range": lines.stretch(problem.range.clone()),
        "severity": severity,
        "code": if own.code.is_empty() { "fails" } else { &own.code },
        "source": "tracecheck",
        "message": own.hint.as_ref().map_or(own.message.clone(), |hint| format!("{}\nhint: {hint}", own.message)),
    })
}
