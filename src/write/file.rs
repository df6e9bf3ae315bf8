//! Writing to a path, in the way that suits what is there. Every output to a path goes through here.

use super::atomic;
use super::destination::Destination;
use crate::error::{Error, Result};
use crate::workflow::Writing;
use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// An extended attribute, which says who wrote a file without changing its text or adding to its folder.
#[cfg(unix)]
const MARK: &str = "user.tracecheck";

/// Replaces a regular file whole or not at all, and adds to anything else.
pub(crate) fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write_marked(path, None, write)
}

/// A regular file also gets the mark, if its file system can keep one.
pub(crate) fn write_marked(
    path: &Path,
    mark: Option<&str>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    write_boxed(path, mark, Box::new(write))
}

fn write_boxed(path: &Path, mark: Option<&str>, write: Writing<'_>) -> Result<()> {
    let written = Destination::of(path).and_then(|destination| match destination {
        Destination::File(target) => atomic::replace(&target, |draft| {
            if let Some(mark) = mark {
                set_mark(draft, mark);
            }
            buffered(draft, write)
        }),
        Destination::Shared(target) => {
            let is_new = !target.exists();
            buffered(OpenOptions::new().append(true).create(is_new).open(target)?, write)
        }
        Destination::Descriptor(number) => match to_descriptor(number, write) {
            // As for all that goes to standard output, a reader who has seen enough is no error.
            Err(cause) if number == 1 && cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written,
        },
    });
    written.map_err(|cause| Error::io(&path.display().to_string(), &cause))
}

#[cfg(unix)]
pub(crate) fn mark_of(path: &Path) -> Option<String> {
    String::from_utf8(xattr::get(path, MARK).ok()??).ok()
}

#[cfg(not(unix))]
pub(crate) fn mark_of(_path: &Path) -> Option<String> {
    None
}

#[cfg(unix)]
fn set_mark(file: &File, mark: &str) {
    // A file without its mark is only treated with more care.
    let _ = xattr::FileExt::set_xattr(file, MARK, mark.as_bytes());
}

#[cfg(not(unix))]
fn set_mark(_file: &File, _mark: &str) {}

/// Opening the descriptor's path again would start at another position, and is impossible for a socket.
fn to_descriptor(number: i32, write: Writing<'_>) -> io::Result<()> {
    match number {
        1 => buffered(io::stdout().lock(), write),
        2 => buffered(io::stderr().lock(), write),
        #[cfg(unix)]
        _ => buffered(filedescriptor::FileDescriptor::dup(&number).map_err(io::Error::other)?, write),
        #[cfg(not(unix))]
        _ => Err(io::ErrorKind::Unsupported.into()),
    }
}

fn buffered(out: impl Write, write: Writing<'_>) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    write(&mut out)?;
    out.flush()
}
