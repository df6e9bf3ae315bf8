//! One of the traces in a file, by the name that reports give it: `log.jsonl#run=614`.

use super::context::ReadContext;
use super::options::ReadOptions;
use crate::error::{Code, Diagnostic, Result};
use crate::trace::Trace;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub(crate) struct RunName {
    pub file: PathBuf,
    /// What follows the `#`.
    pub label: String,
}

impl RunName {
    /// `None` unless the path leads nowhere, and a part of it that ends at a `#` leads somewhere.
    pub fn of(path: &Path) -> Option<RunName> {
        let text = path.to_str().filter(|text| text.contains('#') && !path.exists())?;
        let (mark, _) = text.rmatch_indices('#').find(|(mark, _)| Path::new(&text[..*mark]).exists())?;
        // Where traces are grouped, a report adds the setting, as in `log.jsonl#run=614 (policy = random)`.
        let label = &text[mark + 1..];
        let named = label.rsplit_once(" (").filter(|(_, setting)| setting.contains(" = ") && setting.ends_with(')'));
        Some(RunName { file: text[..mark].into(), label: named.map_or(label, |(label, _)| label).into() })
    }

    /// If nothing else divides the file, the fields that the label names do.
    pub fn read(&self, context: &ReadContext<'_>) -> Result<Trace> {
        let mut traces = context.read(&self.file)?;
        let fields: Vec<String> =
            self.label.split(',').filter_map(|pair| Some(pair.split_once('=')?.0.into())).collect();
        let is_divided = traces.iter().any(|trace| Path::new(trace.name()) != self.file);
        if !is_divided && !fields.is_empty() && context.statements.iter().all(|options| options.split.is_none()) {
            let split = |options: &ReadOptions| ReadOptions { split: Some(fields.clone()), ..options.clone() };
            let statements: Vec<ReadOptions> = context.statements.iter().map(split).collect();
            traces = ReadContext { statements: &statements, ..*context }.read(&self.file)?;
        }
        let file = self.file.display().to_string();
        if let Some(position) = traces.iter().position(|trace| trace.name() == format!("{file}#{}", self.label)) {
            return Ok(traces.swap_remove(position));
        }
        let hint = match traces.as_slice() {
            [first, .., last] => format!("it has {}, from {} to {}", traces.len(), first.name(), last.name()),
            _ => format!("its only trace is {}", traces.first().map_or("", Trace::name)),
        };
        Err(Diagnostic::new(Code::NoTrace, format!("this file has no trace `{}`", self.label))
            .in_file(&file)
            .hint(hint)
            .into())
    }
}
