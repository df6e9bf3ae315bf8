//! The editor at the other end: what it has open, and how it names files.

use crate::editor::Workspace;
use crate::report::uri;
use crate::spec::resolved;
use percent_encoding::percent_decode_str;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{io, thread};

/// Walks of the deepest formulas need as much as the main thread has.
const STACK_BYTES: usize = 16 << 20;

#[derive(Clone, Debug)]
pub(super) struct Document {
    pub path: PathBuf,
    pub version: i64,
}

/// What the editor had at one moment.
#[derive(Debug, Default)]
pub(super) struct Snapshot {
    pub workspace: Workspace,
    /// By their URIs.
    pub documents: BTreeMap<String, Document>,
    /// The workspace's folders, as the editor names them, which may be through links.
    pub folders: Vec<PathBuf>,
}

impl Snapshot {
    pub fn next(&self) -> Snapshot {
        Snapshot { workspace: self.workspace.next(), documents: self.documents.clone(), folders: self.folders.clone() }
    }

    /// An editor would open a second copy of a file for another spelling of its path.
    pub fn uri_of(&self, path: &Path) -> String {
        if let Some((uri, _)) = self.documents.iter().find(|(_, document)| document.path == path) {
            return uri.clone();
        }
        let in_folder = |folder: &PathBuf| Some(folder.join(path.strip_prefix(resolved(folder)).ok()?));
        uri(&self.folders.iter().find_map(in_folder).unwrap_or_else(|| path.into()).to_string_lossy())
    }
}

/// A buffer without a file goes by its URI.
pub(super) fn path_of(uri: &str) -> PathBuf {
    let Some(rest) = uri.strip_prefix("file://") else { return uri.into() };
    let path = percent_decode_str(rest.strip_prefix("localhost").unwrap_or(rest)).decode_utf8_lossy();
    match path.strip_prefix('/') {
        Some(with_drive) if cfg!(windows) => with_drive.into(),
        Some(_) => path.as_ref().into(),
        None => format!("//{path}").into(),
    }
}

pub(super) fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().stack_size(STACK_BYTES).spawn(work).map(drop)
}
