//! Files are written whole or not at all.

use crate::error::{Error, Result};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Writes beside `path`, and moves the result into place only when all went well.
pub(crate) fn replace_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let buffered = |file: &std::fs::File| {
        let mut out = BufWriter::new(file);
        write(&mut out).and_then(|()| out.flush())
    };
    let written = || {
        // A device or a pipe cannot be replaced, and must not be.
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return buffered(&std::fs::OpenOptions::new().write(true).open(path)?);
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let draft = tempfile::Builder::new()
            .prefix(".tracecheck-")
            .make_in(folder, |draft| std::fs::File::create_new(draft))?;
        buffered(draft.as_file())?;
        draft.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    written().map_err(|cause| Error::io(&path.display().to_string(), &cause))
}
