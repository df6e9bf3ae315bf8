//! Signs that the records of one trace are those of several runs.

use super::typed::Records;
use crate::error::{Code, Diagnostic, Place};
use crate::read::field_names::may_number_runs;
use crate::term::{Terms, Value, quoted_if_needed};
use crate::trace::{Doubt, Ints, Reliance};
use foldhash::HashMap;
use std::ops::Range;

/// `stamps` are those of the records, as integers in their order. `unread` has the other fields of the log.
pub(super) fn several_runs(records: &Records, stamps: &Ints, unread: &[String], terms: &Terms) -> Vec<Doubt> {
    let blocks = rising_blocks(stamps);
    let restarts = starts_again(&blocks, stamps);
    let numbers_runs = |column: &usize| {
        let numbers_blocks = restarts
            && block_values(records, *column, &blocks)
                .is_some_and(|values| values.iter().any(|value| *value != values[0]));
        Some(*column) != records.time && (numbers_blocks || start_together(records, *column, stamps, terms))
    };
    let fields = &records.rows.fields;
    let columns: Vec<usize> =
        (0..fields.len()).filter(|&column| may_number_runs(&fields[column])).filter(numbers_runs).collect();
    if restarts && columns.is_empty() {
        return vec![unnamed_runs(records, &blocks, unread)];
    }
    let doubt = |&column: &usize| {
        let field = &fields[column];
        let message = format!(
            "time starts again with each value of `{field}`, so this may be several runs, and it was read as one"
        );
        let warning =
            Diagnostic::new(Code::SeveralRuns, message).in_file(&records.file).hint(hint(&quoted_if_needed(field), ""));
        let telling = columns.iter().filter(|&&other| other == column || determines(records, other, column));
        let ignored = telling.map(|&other| Reliance::Ignores(fields[other].clone()));
        Doubt::new(warning, ignored.chain([Reliance::RelatesRecords]))
    };
    columns.iter().map(doubt).collect()
}

/// Whether records that agree in the column `key` agree in `other` too.
fn determines(records: &Records, key: usize, other: usize) -> bool {
    let mut seen: HashMap<Value, Value> = HashMap::default();
    (0..records.rows.len() as u32).all(|row| {
        let value = records.value(other, row);
        *seen.entry(records.value(key, row)).or_insert(value) == value
    })
}

fn hint(field: &str, fields: &str) -> String {
    format!("say `read (split: {field})` for a trace for each run, or `read (split: [])` if it is one{fields}")
}

/// The fields that were not read cannot be looked at, so the user is left to pick the one that numbers the runs.
fn unnamed_runs(records: &Records, blocks: &[Range<usize>], unread: &[String]) -> Doubt {
    let has_role = |column: usize| Some(column) == records.time || Some(column) == records.names;
    let read = records.rows.fields.iter().enumerate();
    let mut names: Vec<&str> = read
        .clone()
        .filter(|(column, _)| !has_role(*column))
        .map(|(_, field)| field)
        .chain(unread)
        .map(String::as_str)
        .collect();
    names.sort_unstable();
    names.dedup();
    names.truncate(20);
    let fields = if names.is_empty() { String::new() } else { format!("; the fields are: {}", names.join(", ")) };
    let place = Place::line(&records.file, records.rows.lines.get(blocks[1].start) as u64);
    let warning = Diagnostic::new(
        Code::SeveralRuns,
        "time starts again here, so this may be several runs, and it was read as one",
    );
    let keys = read.filter(|(column, _)| Some(*column) != records.time).filter_map(|(column, field)| {
        Some(((!has_role(column)).then(|| field.clone()), block_values(records, column, blocks)?))
    });
    let confuses = Reliance::Confuses { blocks: blocks.len(), fields: keys.collect() };
    Doubt::new(warning.at(place).hint(hint("FIELD", &fields)), [Reliance::RelatesRecords, confuses])
}

/// The longest stretches of rows in which the stamps do not fall.
fn rising_blocks(stamps: &Ints) -> Vec<Range<usize>> {
    let mut starts = vec![0];
    if !stamps.is_sorted() {
        starts.extend((1..stamps.len()).filter(|&row| stamps.get(row) < stamps.get(row - 1)));
    }
    starts.push(stamps.len());
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// Whether the blocks look like runs, and not like records that came late or were shuffled.
fn starts_again(blocks: &[Range<usize>], stamps: &Ints) -> bool {
    let first = |block: &Range<usize>| stamps.get(block.start);
    let last = |block: &Range<usize>| stamps.get(block.end - 1);
    let goes_back =
        |pair: &&[Range<usize>]| first(&pair[1]) < first(&pair[0]).midpoint(last(&pair[0])).max(first(&pair[0]) + 1);
    let lasting = blocks.iter().filter(|block| first(block) < last(block)).count();
    let start_alike = blocks.iter().all(|block| first(block) == first(&blocks[0]));
    // In shuffled rows, the blocks have two rows on average.
    let are_long = stamps.len() >= blocks.len() * 3;
    blocks.len() > 1
        && lasting * 2 > blocks.len()
        && blocks.windows(2).filter(goes_back).count() * 2 >= blocks.len()
        && (start_alike || are_long)
}

/// The value of a column in each block, if nearly every block has only one.
fn block_values(records: &Records, column: usize, blocks: &[Range<usize>]) -> Option<Vec<i64>> {
    let value = |row: usize| records.rows.columns[column].get(row).0;
    let mixed =
        blocks.iter().filter(|block| (block.start..block.end).any(|row| value(row) != value(block.start))).count();
    (mixed * 4 <= blocks.len()).then(|| blocks.iter().map(|block| value(block.start)).collect())
}

/// Whether most values of the column are first seen at the log's first stamp, as those of runs that were logged side by
/// side are, or those of which only the last step was kept.
fn start_together(records: &Records, column: usize, stamps: &Ints, terms: &Terms) -> bool {
    let is_constant =
        matches!(records.rows.columns[column].values, Ints::Line { stride: 0, len, .. } if len == stamps.len());
    let Some((start, _)) = stamps.bounds().filter(|_| !is_constant) else { return false };
    let mut firsts: HashMap<Value, i64> = HashMap::default();
    let mut previous = (Value::MISSING, i64::MAX);
    for (row, stamp) in stamps.iter().enumerate() {
        let value = records.rows.columns[column].get(row);
        if value != previous.0 || stamp < previous.1 {
            let first = firsts.entry(value).or_insert(stamp);
            *first = stamp.min(*first);
        }
        previous = (value, stamp);
    }
    let is_label = |value: &Value| terms.as_text(*value).is_some() || terms.as_number(*value).is_some();
    let at_start = firsts.values().filter(|first| **first == start).count();
    at_start > 1 && at_start * 2 >= firsts.len() && firsts.keys().all(is_label)
}
