//! Reads the editor's messages, keeps its texts and settings, and hands the work to other threads.

use super::client::{Document, Snapshot, path_of, spawn};
use super::lines::{Lines, Stretch};
use super::publisher::{Publisher, Round};
use super::requests::{answer, capabilities, failure};
use crate::spec::resolved;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, RequestId, Response, ResponseError};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::HashSet;
use std::io;
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

const LOOK_EVERY: Duration = Duration::from_secs(1);

struct Server {
    snapshot: Arc<Snapshot>,
    replies: Arc<Replies>,
    rounds: Sender<Round>,
    /// When to look at the disk again.
    next_look: Instant,
}

/// Each request gets one response: its answer, or that it was cancelled, whichever comes first.
struct Replies {
    connection: Arc<Connection>,
    awaited: Mutex<HashSet<RequestId>>,
}

impl Replies {
    fn send(&self, id: RequestId, response_result: Result<Value, ResponseError>) {
        if self.awaited.lock().unwrap_or_else(PoisonError::into_inner).remove(&id) {
            _ = self.connection.sender.send(Response { id, response_result }.into());
        }
    }
}

/// Serves on standard input and output, until the editor says `exit` or goes away. Says whether it said `shutdown` first.
pub(crate) fn serve() -> io::Result<bool> {
    // The threads are not joined, since one may be reading a large sample.
    let connection = Arc::new(Connection::stdio().0);
    let (id, params) = connection.initialize_start().map_err(io::Error::other)?;
    let client = &params["capabilities"];
    let result = json!({
        "capabilities": capabilities(client["textDocument"]["inlayHint"].is_object()),
        "serverInfo": {"name": "tracecheck", "version": env!("CARGO_PKG_VERSION")},
    });
    connection.initialize_finish(id, result).map_err(io::Error::other)?;

    let refreshes = [("inlayHint", "workspace/inlayHint/refresh"), ("codeLens", "workspace/codeLens/refresh")];
    let refreshes = refreshes.iter().filter(|(feature, _)| client["workspace"][feature]["refreshSupport"] == true);
    let mut snapshot = Snapshot::default();
    let root = params["rootUri"].as_str().map(path_of);
    set_folders(
        &mut snapshot,
        Some(folders(&params["workspaceFolders"])).filter(|all| !all.is_empty()).unwrap_or(Vec::from_iter(root)),
    );
    configure(&mut snapshot, &params["initializationOptions"]);
    let mut server = Server {
        snapshot: Arc::new(snapshot),
        replies: Arc::new(Replies { connection: connection.clone(), awaited: Mutex::default() }),
        rounds: Publisher::start(connection.clone(), refreshes.map(|(_, method)| *method).collect())?,
        next_look: Instant::now(),
    };
    let is_shut_down = server.run(&connection);
    server.snapshot.workspace.interrupt.raise();
    is_shut_down
}

impl Server {
    fn run(&mut self, connection: &Connection) -> io::Result<bool> {
        while let Some(message) = self.next_message(connection) {
            match message {
                Message::Request(request) if request.method == "shutdown" => {
                    _ = connection.sender.send(Response::new_ok(request.id, ()).into());
                    // The writer takes a further message only once it has written that one.
                    let farewell = json!({"type": 4, "message": "tracecheck has shut down"});
                    _ = connection.sender.send(Notification::new("window/logMessage".into(), farewell).into());
                    connection
                        .receiver
                        .iter()
                        .find(|later| matches!(later, Message::Notification(own) if own.method == "exit"));
                    return Ok(true);
                }
                Message::Request(request) => self.start(request)?,
                Message::Notification(notification) => self.take(notification),
                Message::Response(_) => {}
            }
        }
        Ok(false)
    }

    /// A change on the disk counts as a message, since not every editor tells of one.
    fn next_message(&mut self, connection: &Connection) -> Option<Message> {
        loop {
            match connection.receiver.recv_deadline(self.next_look) {
                Err(cause) if cause.is_timeout() => self.next_look = Instant::now() + LOOK_EVERY,
                received => return received.ok(),
            }
            if self.snapshot.workspace.is_outdated() {
                return Some(Notification::new("workspace/didChangeWatchedFiles".into(), ()).into());
            }
        }
    }

    fn start(&self, Request { id, method, params }: Request) -> io::Result<()> {
        let (snapshot, replies) = (self.snapshot.clone(), self.replies.clone());
        replies.awaited.lock().unwrap_or_else(PoisonError::into_inner).insert(id.clone());
        spawn(move || replies.send(id, answer(&snapshot, &method, params)))
    }

    fn take(&mut self, Notification { method, params }: Notification) {
        let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
        let change: fn(&mut Snapshot, &str, &Value) = match method.as_str() {
            "$/cancelRequest" => {
                let cancel = |id| self.replies.send(id, Err(failure(ErrorCode::RequestCanceled, "cancelled")));
                return RequestId::deserialize(&params["id"]).into_iter().for_each(cancel);
            }
            "textDocument/didOpen" => open,
            "textDocument/didChange" => edit,
            "textDocument/didClose" => close,
            "workspace/didChangeConfiguration" => |snapshot, _, params| configure(snapshot, &params["settings"]),
            "workspace/didChangeWorkspaceFolders" => move_folders,
            // What is on the disk is read anew for each snapshot.
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => |_, _, _| {},
            _ => return,
        };
        let mut snapshot = self.snapshot.next();
        change(&mut snapshot, uri, &params);
        let closed =
            self.snapshot.documents.keys().filter(|uri| !snapshot.documents.contains_key(*uri)).cloned().collect();
        self.snapshot = Arc::new(snapshot);
        _ = self.rounds.send(Round { snapshot: self.snapshot.clone(), first: uri.into(), closed });
    }
}

fn open(snapshot: &mut Snapshot, uri: &str, params: &Value) {
    let (path, document) = (resolved(&path_of(uri)), &params["textDocument"]);
    snapshot.workspace.unsaved.insert(path.clone(), document["text"].as_str().unwrap_or_default().into());
    snapshot.documents.insert(uri.into(), Document { path, version: document["version"].as_i64().unwrap_or_default() });
}

fn edit(snapshot: &mut Snapshot, uri: &str, params: &Value) {
    let Some(document) = snapshot.documents.get_mut(uri) else { return };
    let mut text = snapshot.workspace.unsaved[&document.path].to_string();
    for change in params["contentChanges"].as_array().into_iter().flatten() {
        let range = Stretch::deserialize(&change["range"]).map_or(0..text.len(), |range| Lines::of(&text).range(range));
        text.replace_range(range, change["text"].as_str().unwrap_or_default());
    }
    document.version = params["textDocument"]["version"].as_i64().unwrap_or_default();
    snapshot.workspace.unsaved.insert(document.path.clone(), text.into());
}

/// One file may be open under two URIs.
fn close(snapshot: &mut Snapshot, uri: &str, _: &Value) {
    snapshot.documents.remove(uri);
    snapshot.workspace.unsaved.retain(|path, _| snapshot.documents.values().any(|document| document.path == *path));
}

/// Editors give the settings under the server's name, or by themselves.
fn configure(snapshot: &mut Snapshot, settings: &Value) {
    if let Some(trace) = settings.get("tracecheck").unwrap_or(settings).get("trace") {
        snapshot.workspace.sample = trace.as_str().filter(|path| !path.is_empty()).map(PathBuf::from);
    }
}

fn folders(list: &Value) -> Vec<PathBuf> {
    list.as_array().into_iter().flatten().filter_map(|folder| folder["uri"].as_str()).map(path_of).collect()
}

fn set_folders(snapshot: &mut Snapshot, folders: Vec<PathBuf>) {
    snapshot.workspace.folders = folders.iter().map(|folder| resolved(folder)).collect();
    snapshot.folders = folders;
}

fn move_folders(snapshot: &mut Snapshot, _: &str, params: &Value) {
    let removed = folders(&params["event"]["removed"]);
    let kept = snapshot.folders.iter().filter(|folder| !removed.contains(folder)).cloned();
    set_folders(snapshot, kept.chain(folders(&params["event"]["added"])).collect());
}
