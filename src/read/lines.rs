//! Text logs, whose lines become records by regular expressions with named groups.

use super::input::Input;
use super::sheet::{Harvest, Sink};
use super::{Job, cell};
use crate::error::{Diagnostic, Place, Result};
use crate::spec::Layout;
use crate::trace::IntsBuilder;
use regex::Regex;
use std::borrow::Cow;
use std::sync::LazyLock;

/// A log that was meant for a terminal has codes in it that its reader never saw.
fn without_colours(text: &str) -> Cow<'_, str> {
    static CODE: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m").ok());
    CODE.as_ref().map_or(text.into(), |code| code.replace_all(text, ""))
}

/// Each line goes to the first layout whose pattern is found in it.
pub(super) fn read<'a>(
    input: Input<'_>,
    layouts: &[&'a Layout],
    job: &Job<'_>,
    harvest: &mut Harvest<'a>,
) -> Result<()> {
    let (file, chunk) = (input.name.clone(), input.whole()?);
    if layouts.iter().any(|layout| layout.pattern.is_none()) {
        let fault = Diagnostic::new("this is read as a text log, but a `read` statement for it has no `pattern`");
        return Err(fault.in_file(&file).hint("give it one, or name its own file with `file`").into());
    }
    let text = chunk.text(&mut harvest.faults);
    let text = without_colours(&text);
    harvest.faults.note_open_end(&text);
    let mut kinds: Vec<_> = layouts
        .iter()
        .filter_map(|&layout| Some((layout, layout.pattern.as_ref()?, Sink::default(), IntsBuilder::default())))
        .collect();
    let is_record = |line: &str| {
        !line.trim().is_empty()
            && !layouts.iter().flat_map(|layout| &layout.ignore).any(|ignored| ignored.is_match(line))
    };
    for (text, line) in text.lines().zip(1..).filter(|(text, _)| is_record(text)) {
        let Some((found, (layout, pattern, sink, offsets))) =
            kinds.iter_mut().find_map(|kind| Some((kind.1.captures(text.trim_end())?, kind)))
        else {
            let fault = || {
                Diagnostic::new("no pattern is found in this line")
                    .at(Place { line, ..Place::within(&file, text, 0, text.len()) })
            };
            harvest.faults.push(|| fault().hint("add a `read` statement for it, or say `ignore: \"REGEX\"`"));
            harvest.faults.go_on()?;
            continue;
        };
        for (field, group) in pattern.capture_names().zip(found.iter()).filter_map(|(field, group)| field.zip(group)) {
            if let Some(column) = sink.column(field, layout, job) {
                let value = cell::value(group.as_str(), &mut sink.terms);
                sink.set(column, value);
            }
        }
        sink.batch.end_row(line);
        offsets.push(line as i64);
    }
    kinds
        .into_iter()
        .try_for_each(|(layout, _, sink, offsets)| harvest.add_sheet(&file, layout, sink, offsets.finish()))
}
