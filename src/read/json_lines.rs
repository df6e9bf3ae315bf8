//! JSON Lines: one record a line.

use super::Job;
use super::input::{Input, after_last_line};
use super::json::{self, Malformed};
use super::node::Content;
use super::sheet::{Harvest, Sink};
use crate::error::Result;
use crate::spec::Layout;

pub(super) fn read<'a>(input: Input<'_>, layout: &'a Layout, job: &Job<'_>, harvest: &mut Harvest<'a>) -> Result<()> {
    let file = input.name.clone();
    harvest.read_chunks(&file, layout, job, input.chunks(after_last_line), |sink, (), text, first_line| {
        for (text, line) in text.lines().zip(first_line..) {
            if let Err(fault) = general_line(text, line, sink, layout, job) {
                sink.broken(fault.located(&file, text, line));
            }
        }
    })
}

fn general_line(text: &str, line: u64, sink: &mut Sink, layout: &Layout, job: &Job<'_>) -> Result<(), Malformed> {
    for node in json::parse(text)? {
        if !matches!(node.content, Content::Object(_)) {
            return Err(Malformed {
                offset: node.offset,
                message: "a record is a JSON object, in braces".into(),
                cut_off: false,
            });
        }
        node.set_fields(&mut String::new(), sink, layout, job);
        sink.batch.end_row(line);
    }
    Ok(())
}
