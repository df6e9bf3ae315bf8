//! One page that needs nothing else. Its data is embedded as JSON, and the scripts in `html/` draw it.

use super::table::Table;
use crate::check::{Shown, Verdict};
use crate::error::shortened;
use serde::Serialize;
use serde_json::{Value, json};
use std::io::{Result, Write};

const TEMPLATE: &str = include_str!("html/page.html");
const STYLE: &str = include_str!("html/page.css");
/// Each uses only those before it.
const SCRIPTS: [&str; 13] = [
    include_str!("html/dom.js"),
    include_str!("html/address.js"),
    include_str!("html/tree.js"),
    include_str!("html/clock.js"),
    include_str!("html/lane.js"),
    include_str!("html/timeline.js"),
    include_str!("html/explanation.js"),
    include_str!("html/sheet.js"),
    include_str!("html/plot.js"),
    include_str!("html/summary.js"),
    include_str!("html/property.js"),
    include_str!("html/proofs.js"),
    include_str!("html/page.js"),
];
/// The data of a page, which with the rest stays under 5 MB.
pub(super) const MOST_BYTES: usize = 4_600_000;
/// The cells of one table.
const SHEET_BYTES: usize = 1_000_000;

/// A table with a title, which the reader can filter.
#[derive(Serialize)]
pub(crate) struct Sheet {
    title: String,
    header: Vec<String>,
    rows: Vec<SheetRow>,
    /// How many more rows there are.
    left_out: usize,
}

#[derive(Serialize)]
struct SheetRow {
    cells: Vec<String>,
    /// One share to draw, or an earlier and a later one.
    shares: Vec<f64>,
    is_fault: bool,
}

impl Sheet {
    /// `marks` has, for each row, its shares and whether it shows something to mend.
    pub fn new(title: &str, table: Table, marks: impl IntoIterator<Item = (Vec<f64>, bool)>) -> Sheet {
        let row = |(cells, (shares, is_fault)): (&Vec<Shown>, (Vec<f64>, bool))| SheetRow {
            cells: cells.iter().map(|cell| shortened(cell.as_str(), 600)).collect(),
            shares,
            is_fault,
        };
        let marks = marks.into_iter().chain(std::iter::repeat((Vec::new(), false)));
        let rows = within(SHEET_BYTES, table.rows.iter().zip(marks).map(row));
        Sheet { title: title.into(), left_out: table.rows.len() - rows.len(), header: table.header, rows }
    }

    pub fn of_lines(title: &str, lines: Vec<String>) -> Sheet {
        Sheet::new(title, Table::of_texts(vec![String::new()], lines.into_iter().map(|line| vec![line])), [])
    }
}

/// As many of the first items as take up so many bytes of a page.
pub(super) fn within<T: Serialize>(mut room: usize, items: impl Iterator<Item = T>) -> Vec<T> {
    items.take_while(|item| room.checked_sub(size(item)).inspect(|left| room = *left).is_some()).collect()
}

pub(super) fn size(data: &impl Serialize) -> usize {
    // Escaping a `#` or a `<` takes five more bytes.
    let text = serde_json::to_string(data).unwrap_or_default();
    text.len() + 1 + 5 * text.matches(['<', '#']).count()
}

/// What every page has: a verdict and totals, and tables.
pub(super) fn of_sheets(verdict: Verdict, totals: String, sheets: &[Sheet]) -> Value {
    json!({ "verdict": verdict, "totals": totals, "sheets": sheets })
}

pub(super) fn write(data: &Value, out: &mut dyn Write) -> Result<()> {
    // Without a `<`, the JSON cannot end its script element or open a comment in it.
    let data = data.to_string().replace('<', "\\u003c");
    // The data goes in last, so that a user's text is never taken for a slot.
    let page = TEMPLATE.replace("/*style*/", STYLE).replace("/*script*/", &SCRIPTS.join("\n"));
    out.write_all(page.replacen("/*data*/", &data, 1).as_bytes())
}
