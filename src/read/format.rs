//! Which format a file has.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Stepped,
    Csv,
    JsonLines,
    MonPoly,
}

impl Format {
    pub fn of_name(name: &str) -> Option<Format> {
        match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "trace" => Some(Format::Stepped),
            "csv" | "tsv" => Some(Format::Csv),
            "jsonl" | "ndjson" => Some(Format::JsonLines),
            _ => None,
        }
    }

    pub fn of_content(head: &[u8]) -> Format {
        let head = String::from_utf8_lossy(&head[..head.len().min(8192)]);
        let line =
            head.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default();
        let first_word = line.split_whitespace().next().unwrap_or_default();
        let is_span = first_word.split("..").all(|time| crate::term::Number::parse(time).is_some());
        match line.as_bytes().first() {
            Some(b'{') => Format::JsonLines,
            Some(b'@') => Format::MonPoly,
            _ if line.is_empty() || is_span || matches!(first_word, "clock" | "version") => Format::Stepped,
            _ => Format::Csv,
        }
    }
}
