//! Which format a file has.

use crate::spec::{Layout, LogFormat};
use crate::term::Number;

/// The extension, less that of a compression.
pub(super) fn extension(name: &str) -> &str {
    let name = [".gz", ".zst", ".zstd"].iter().find_map(|packed| name.strip_suffix(packed)).unwrap_or(name);
    std::path::Path::new(name).extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

/// What the user says comes first, then the name. The content tells the kinds of JSON apart, and decides where the name does not.
pub(super) fn recognise(name: &str, head: &[u8], layout: &Layout) -> Option<LogFormat> {
    let text = String::from_utf8_lossy(&head[..head.len().min(1 << 16)]);
    let said = layout.format.or(layout.pattern.as_ref().map(|_| LogFormat::Text));
    match said.or(LogFormat::named(extension(name))) {
        _ if super::fact_lines::is_heading(head) => Some(LogFormat::FactLines),
        _ if head.starts_with(b"PAR1") => Some(LogFormat::Parquet),
        _ if head.starts_with(b"PK\x03\x04")
            || said.is_none() && text.contains('\0') && of_content(&text, head) == LogFormat::Csv =>
        {
            None
        }
        Some(LogFormat::JsonLines)
            if said.is_none() && matches!(text.trim_start().lines().next().map(str::trim), Some("{" | "[")) =>
        {
            Some(LogFormat::Json)
        }
        Some(LogFormat::JsonLines) if said.is_none() && text.trim_start().starts_with("[{") => Some(LogFormat::Json),
        Some(LogFormat::Json) if said.is_none() && has_json_lines(head) => Some(LogFormat::JsonLines),
        None => Some(of_content(&text, head)),
        named => named,
    }
}

/// Whether the first line is a whole object, and another follows.
fn has_json_lines(head: &[u8]) -> bool {
    let mut lines = head.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    lines.next().is_some_and(|first| first.starts_with(b"{") && first.ends_with(b"}"))
        && lines.next().is_some_and(|second| second.starts_with(b"{"))
}

fn of_content(text: &str, head: &[u8]) -> LogFormat {
    let line = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default();
    let first_word = line.split_whitespace().next().unwrap_or_default();
    let is_span = first_word.split("..").all(|time| Number::parse(time).is_some());
    let opens_array = |rest: &str| rest.trim_start().chars().next().is_none_or(|next| "{[]".contains(next));
    match line.as_bytes().first() {
        Some(b'{') if has_json_lines(head) => LogFormat::JsonLines,
        Some(b'{') => LogFormat::Json,
        Some(b'[') if opens_array(&line[1..]) => LogFormat::Json,
        _ if text.lines().any(|line| ["atom_trace(", "times("].iter().any(|start| line.starts_with(start))) => {
            LogFormat::Ranges
        }
        Some(b'<') => LogFormat::Xml,
        Some(b'@') if !line[1..].trim_start().starts_with(char::is_alphabetic) => LogFormat::MonPoly,
        _ if line.is_empty() || is_span || matches!(first_word, "clock" | "version") && !line.contains('\t') => {
            LogFormat::Stepped
        }
        _ => LogFormat::Csv,
    }
}
