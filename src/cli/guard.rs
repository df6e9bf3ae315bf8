//! Outputs that would destroy something are refused before any is written.

use crate::Spec;
use crate::error::{Code, Diagnostic, Error, Result};
use crate::read::{RunName, files_read};
use crate::write::Destination;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// What a command reads.
pub(super) struct Inputs<'a> {
    pub specs: &'a [&'a Spec],
    pub traces: &'a [PathBuf],
}

impl Inputs<'_> {
    /// Refuses an output that is an input, a read-only file, a folder, or the same file as an earlier output.
    pub fn guard(&self, outputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        let mut files = HashSet::new();
        for output in outputs {
            let name = output.as_ref().display().to_string();
            let destination = Destination::of(output.as_ref()).map_err(|cause| Error::io(&name, &cause))?;
            let refusal = if self.include(&destination) {
                "this is an input of the command, and will not be written over"
            } else if let Destination::File(file) = destination
                && !files.insert(file)
            {
                "two outputs would be written to this file"
            } else {
                continue;
            };
            return Err(Diagnostic::new(Code::Output, refusal)
                .in_file(&name)
                .hint("choose another place for the output")
                .into());
        }
        Ok(())
    }

    fn include(&self, destination: &Destination) -> bool {
        // This spares listing the inputs, which may be many.
        if matches!(destination, Destination::File(file) if !file.exists()) {
            return false;
        }
        let is_it =
            |input: &Path| if input == Path::new("-") { destination.is_stdin() } else { destination.is_file(input) };
        let file = |trace: &PathBuf| RunName::of(trace).map_or_else(|| trace.clone(), |name| name.file);
        let traces: Vec<PathBuf> = self.traces.iter().map(file).collect();
        self.specs.iter().any(|spec| {
            spec.sources.names().any(|source| destination.is_file(source.as_ref()))
                || files_read(&traces, &spec.read_statements).iter().any(|trace| is_it(trace))
        })
    }
}
