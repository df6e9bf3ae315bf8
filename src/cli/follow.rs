//! Reads a pipe, or a file that grows, on a thread of its own.

use crate::error::{Code, Diagnostic, Error, Result};
use crate::text::decoded_as_it_comes;
use same_file::Handle;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::{Duration, Instant};

pub(super) const PIECE_BYTES: usize = 1 << 20;
/// How often a file that has not grown is looked at again.
const PATIENCE: Duration = Duration::from_millis(20);
/// So many of the last bytes must still be there, since a file may be cut and grow past them between two looks.
const COMPARED_BYTES: usize = 256;

pub(super) struct Followed {
    /// The channel closes when the input ends.
    pub pieces: Receiver<Result<Vec<u8>>>,
    /// Takes pieces back, so that a long file is read into the same memory.
    pub used: SyncSender<Vec<u8>>,
}

/// A file ends once it has not grown for `idle`.
pub(super) fn follow(path: &Path, idle: Option<Duration>) -> Result<Followed> {
    let name = path.display().to_string();
    let is_file = path != Path::new("-") && path.metadata().map_err(|cause| Error::io(&name, &cause))?.is_file();
    let (sender, pieces) = sync_channel(if is_file { 1 } else { 16 });
    let (used, spare) = sync_channel::<Vec<u8>>(2);
    let path = path.to_owned();
    let read_all = move |sender: &SyncSender<Result<Vec<u8>>>| -> io::Result<()> {
        // Opening a named pipe waits for its writer.
        let source: Box<dyn Read> = match is_file {
            true => Box::new(Growing { file: File::open(&path)?, path, idle, last: Vec::new() }),
            false if path == Path::new("-") => Box::new(io::stdin()),
            false => Box::new(File::open(&path)?),
        };
        let (mut source, mut buffer) = (decoded_as_it_comes(source), vec![0; PIECE_BYTES]);
        loop {
            let piece = match source.read(&mut buffer) {
                Ok(0) => return Ok(()),
                Ok(length) if length < PIECE_BYTES / 2 => buffer[..length].to_vec(),
                Ok(length) => {
                    let mut piece = std::mem::replace(&mut buffer, spare.try_recv().unwrap_or_default());
                    buffer.resize(PIECE_BYTES, 0);
                    piece.truncate(length);
                    piece
                }
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
                Err(cause) => return Err(cause),
            };
            if sender.send(Ok(piece)).is_err() {
                return Ok(());
            }
        }
    };
    let reader = move || {
        if let Err(cause) = read_all(&sender) {
            let code = if cause.kind() == io::ErrorKind::InvalidData { Code::Stream } else { Code::Io };
            // If nobody listens any more, nobody needs to know.
            let _ = sender.send(Err(Diagnostic::new(code, cause.to_string()).in_file(&name).into()));
        }
    };
    std::thread::Builder::new()
        .spawn(reader)
        .map_err(|cause| Diagnostic::new(Code::Io, format!("no thread could be started: {cause}")))?;
    Ok(Followed { pieces, used })
}

/// A file whose end is waited at.
struct Growing {
    file: File,
    path: PathBuf,
    idle: Option<Duration>,
    /// The bytes that were read last.
    last: Vec<u8>,
}

impl Growing {
    fn require_same(&mut self) -> io::Result<()> {
        let changed = |how: &str| {
            Err(io::Error::new(io::ErrorKind::InvalidData, format!("this file was {how} while it was followed")))
        };
        let mut now = vec![0; self.last.len()];
        self.file.seek(SeekFrom::Current(-(now.len() as i64)))?;
        if self.file.read_exact(&mut now).is_err() || now != self.last {
            return changed("cut or written over");
        }
        let is_read_out = self.file.stream_position()? >= self.file.metadata()?.len();
        match Handle::from_path(&self.path) {
            Ok(named) if is_read_out && named != Handle::from_file(self.file.try_clone()?)? => changed("replaced"),
            Err(_) if is_read_out => changed("removed"),
            _ => Ok(()),
        }
    }
}

impl Read for Growing {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let started = Instant::now();
        loop {
            self.require_same()?;
            let length = self.file.read(buffer)?;
            self.last.extend(&buffer[length.saturating_sub(COMPARED_BYTES)..length]);
            self.last.drain(..self.last.len().saturating_sub(COMPARED_BYTES));
            if length > 0 || self.idle.is_some_and(|idle| started.elapsed() >= idle) {
                return Ok(length);
            }
            std::thread::sleep(PATIENCE);
        }
    }
}
