//! Adding Markdown to the summary of a step of GitHub Actions.

use crate::write::{is_job_summary, write_file};
use std::io::{self, Write};
use std::path::Path;

/// GitHub shows nothing of a larger summary.
const MOST_BYTES: usize = 1 << 20;
const CUT: &str = "\nThe rest of this report is left out, since a job summary holds only 1 MiB.\n";

/// What to add to a summary that has `present` bytes: the report, apart from what is there and cut to fit.
fn addition(markdown: &str, present: u64) -> String {
    let gap = if present > 0 { "\n\n" } else { "" };
    let room = MOST_BYTES.saturating_sub(usize::try_from(present).unwrap_or(usize::MAX)).saturating_sub(gap.len());
    if markdown.len() <= room {
        return format!("{gap}{markdown}");
    }
    match room.checked_sub(CUT.len()) {
        Some(room) => format!("{gap}{}{CUT}", whole_blocks(markdown, room)),
        None => String::new(),
    }
}

/// The longest start of the text that fits, and ends after a line outside a fence.
fn whole_blocks(markdown: &str, room: usize) -> &str {
    let (mut read, mut end) = (0, 0);
    let mut fence = None;
    for line in markdown.split_inclusive('\n') {
        read += line.len();
        if read > room {
            break;
        }
        fence = match fence {
            None if line.starts_with("```") => line.strip_suffix("text\n"),
            Some(open) if line.trim_end() == open => None,
            unchanged => unchanged,
        };
        if fence.is_none() {
            end = read;
        }
    }
    &markdown[..end]
}

/// Writes a report to a path. Markdown that goes to the job summary is cut to fit it.
pub(super) fn save(
    is_markdown: bool,
    path: &Path,
    write: impl Fn(&mut dyn Write) -> io::Result<()>,
) -> crate::Result<()> {
    write_file(path, |out| {
        if !is_markdown || !is_job_summary(path) {
            return write(out);
        }
        let mut markdown = Vec::new();
        write(&mut markdown)?;
        let present = path.metadata().map_or(0, |metadata| metadata.len());
        out.write_all(addition(&String::from_utf8_lossy(&markdown), present).as_bytes())
    })
}
