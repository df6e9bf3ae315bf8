//! How a table was saved: its delimiter, its decimal mark, and where its header is.

use super::evidence::Evidence;
use super::record_reader::RecordReader;
use crate::error::{Code, Diagnostic, NO_POINT, Place};
use crate::read::field_names::{INDEX, RUN_NUMBER};
use crate::read::options::ReadOptions;
use crate::read::scalar::digits::short_number;
use crate::read::scalar::{cell, is_date};
use crate::term::{Number, Terms, Value, has_leading_zero};
use crate::text::lenient;

/// How many rows are looked at.
const SAMPLE: usize = 200;

pub(crate) struct Dialect {
    pub delimiter: u8,
    /// The decimal mark, if the user gave it.
    decimal: Option<u8>,
    /// Whether it has numbers with a decimal comma.
    pub has_commas: bool,
    pub header: Vec<String>,
    /// For each column: whether it holds codes such as `007`.
    pub codes: Vec<bool>,
    /// The cells of a row, up to the last that has a name.
    pub least_cells: usize,
    pub header_line: u64,
    /// Whether something other than blank rows stands above the header.
    pub has_title: bool,
    /// Whether the line above the header may be the true header, short of a cell.
    pub is_header_doubtful: bool,
    /// The byte at which the rows start.
    pub body: usize,
}

/// A line, what is wrong there, and a hint.
pub(crate) struct Unclear(u64, &'static str, &'static str);

const NO_HEADER: &str = "a table starts with a row of field names; say which line that is with `read (header: N)`. For columns set off by spaces, give `read (delimiter: \" \")`, and for a text log `read (pattern: \"...\")`";

impl Unclear {
    pub fn located(self, file: &str) -> Diagnostic {
        Diagnostic::new(Code::Format, self.1).at(Place::line(file, self.0)).hint(self.2)
    }
}

struct Row {
    cells: Vec<String>,
    line: u64,
    end: usize,
    starts_quoted: bool,
}

impl Row {
    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    fn numbers(&self) -> usize {
        self.cells.iter().filter(|cell| Number::parse(cell).is_some()).count()
    }
}

/// The first rows that are not blank.
fn sample(head: &[u8], delimiter: u8) -> Vec<Row> {
    let mut reader = RecordReader::new(head, delimiter, 1);
    let mut record = csv::ByteRecord::new();
    let mut rows = Vec::new();
    while rows.len() < SAMPLE && reader.read_bytes(&mut record) {
        let cells = record.iter().map(|cell| unquoted(&lenient(cell)).into()).collect();
        let row =
            Row { cells, line: reader.line, end: reader.end(), starts_quoted: head.get(reader.start) == Some(&b'"') };
        if row.filled() > 0 {
            rows.push(row);
        }
    }
    rows
}

/// Quotes that follow a space are not taken off by the parser.
pub(super) fn unquoted(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('"')
        .and_then(|inner| inner.strip_suffix('"'))
        .filter(|inner| !inner.contains('"'))
        .unwrap_or(cell)
}

/// The number of cells that most rows have. Of two rows, the first is believed.
fn usual_width(rows: &[Row]) -> (usize, usize) {
    let mut counts = indexmap::IndexMap::<usize, usize>::new();
    rows.iter().for_each(|row| *counts.entry(row.cells.len()).or_default() += 1);
    counts
        .into_iter()
        .rev()
        .max_by_key(|&(width, count)| (width > 1 || count * 2 > rows.len() + 2, count))
        .unwrap_or((1, 0))
}

/// A title has few cells. A row with as many as the table, most of them filled, is its header.
fn header_row(rows: &[Row]) -> Option<usize> {
    let (width, _) = usual_width(rows);
    let fullest = rows.iter().filter(|row| row.cells.len() == width).map(Row::filled).max().unwrap_or(0);
    let is_comment = |row: &Row| row.cells[0].starts_with("# ") || row.cells[0].starts_with("sep=");
    let is_wide = |row: &Row| row.filled() * 2 > fullest || row.cells[0].is_empty() && row.filled() + 1 == fullest;
    let fits = |row: &Row| {
        row.cells.len() == width || row.filled() == fullest || row.filled() + 1 == width && row.filled() > 2
    };
    let behavior_space = rows.iter().take(10).position(|row| row.cells[0] == RUN_NUMBER);
    behavior_space.or_else(|| rows.iter().position(|row| !is_comment(row) && is_wide(row) && fits(row)))
}

/// NumPy writes its header as a comment, straight above the numbers.
fn or_comment(rows: &[Row], header: usize) -> usize {
    let is_header = |above: &usize| {
        let above = &rows[*above];
        let row = &rows[header];
        above.cells[0].starts_with("# ") && above.cells.len() == row.cells.len() && row.numbers() == row.filled()
    };
    header.checked_sub(1).filter(is_header).unwrap_or(header)
}

/// Whether a supposed table of one column is made of sentences, or has columns set off by spaces.
fn is_prose(rows: &[Row]) -> bool {
    let words = |row: &Row| if row.cells.len() == 1 { row.cells[0].split_whitespace().count() } else { 0 };
    words(&rows[0]) > 2 || rows.len() > 1 && rows.iter().all(|row| words(row) == 2)
}

/// A line of Python's `logging` starts with its level, or with a time that has a comma before its milliseconds.
fn is_log_line(start: &str) -> bool {
    let has_level = |(word, _): (&str, &str)| ["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"].contains(&word);
    let start = start.trim_start_matches('[');
    let mut word_ends = start.match_indices(' ').map(|(at, _)| at).chain([start.len()]).take(2);
    start.split_once([':', ']']).is_some_and(has_level)
        || word_ends.any(|end| start[..end].contains(':') && is_date(&start[..end]))
}

/// Between tabs, `1,250` shows nothing: its comma may as well set off thousands.
fn shows_decimal_comma(cell: &str, delimiter: u8) -> bool {
    delimiter != b','
        && cell.contains(',')
        && regrouped(cell, b',').is_some()
        && (delimiter == b';' || regrouped(cell, b'.').is_none())
}

/// R's `write.table` starts each row with its name, and has no cell above those in its header. A header that is short of
/// a cell may as well be broken, so the names must be quoted, or count the rows between delimiters that no number holds.
fn has_row_names(rows: &[Row], delimiter: u8) -> bool {
    let [header, body @ ..] = rows else { return false };
    let is_longer = |row: &Row| row.cells.len() == header.cells.len() + 1 && !row.cells[header.cells.len()].is_empty();
    // The last row of a sample may be cut off.
    let whole = &body[..body.len().min(SAMPLE - 2)];
    let are_quoted = rows.iter().all(|row| row.starts_quoted);
    let are_counted = delimiter != b','
        && body.len() > 1
        && whole.iter().zip(1..).all(|(row, number)| row.cells[0] == number.to_string());
    !body.is_empty() && header.numbers() == 0 && whole.iter().all(is_longer) && (are_quoted || are_counted)
}

/// The delimiter that most rows agree on, and the first rows from the header's line on, if that is given.
fn likeliest_rows(head: &[u8], options: &ReadOptions) -> (u8, Vec<Row>) {
    let first_lines = memchr::memchr_iter(b'\n', head).nth(SAMPLE).map_or(head, |end| &head[..end]);
    let first_line = first_lines.split(|byte| *byte == b'\n').next().unwrap_or_default();
    let marks = match options.delimiter {
        Some(mark) => vec![mark],
        // As R writes a table by default.
        None if is_quoted_and_spaced(first_line) => vec![b' '],
        None if is_commented_and_spaced(first_lines) => vec![b' '],
        None => b"|,\t;".iter().copied().filter(|mark| *mark == b',' || first_lines.contains(mark)).collect(),
    };
    let rows = |mark: u8| {
        let above_header = |row: &Row| options.header.is_some_and(|line| row.line < line);
        let rows = sample(head, mark).into_iter().skip_while(above_header);
        (
            mark,
            rows.map(|row| if options.header.is_none() { with_comment_mark(row, mark) } else { row })
                .collect::<Vec<Row>>(),
        )
    };
    // The header has no decimal commas, so the true delimiter is the one that it and most rows agree on.
    let score = |(mark, rows): &(u8, Vec<Row>)| {
        let (width, count) =
            if has_row_names(rows, *mark) { (rows[1].cells.len(), rows.len()) } else { usual_width(rows) };
        ((width > 1).then_some((count, width)), *mark == b',')
    };
    marks.into_iter().map(rows).max_by_key(score).unwrap_or((b',', Vec::new()))
}

/// `# t x` above numbers, as NumPy writes a table by default.
fn is_commented_and_spaced(lines: &[u8]) -> bool {
    let text = lenient(lines);
    let Some(numbers) = text.lines().find(|line| !line.starts_with('#')) else { return false };
    text.starts_with("# ") && numbers.contains(' ') && numbers.split(' ').all(|cell| Number::parse(cell).is_some())
}

/// Between spaces, the `#` of a comment is parsed as a cell of its own.
fn with_comment_mark(mut row: Row, delimiter: u8) -> Row {
    if let [mark, first, ..] = row.cells.as_mut_slice()
        && mark == "#"
        && delimiter == b' '
    {
        first.insert_str(0, "# ");
        row.cells.remove(0);
    }
    row
}

/// `"a" "b"`
fn is_quoted_and_spaced(line: &[u8]) -> bool {
    let pieces: Vec<&[u8]> = line.trim_ascii_end().split(|byte| *byte == b'"').collect();
    let between: Vec<&[u8]> = pieces.iter().copied().step_by(2).collect();
    matches!(&between[..], [[], inner @ .., []] if !inner.is_empty() && inner.iter().all(|gap| gap == b" "))
}

/// The position of the header among the rows.
fn find_header(rows: &[Row], options: &ReadOptions) -> Result<usize, Unclear> {
    let position = if options.header.is_some() { 0 } else { header_row(rows).map_or(0, |row| or_comment(rows, row)) };
    let row = rows.get(position).ok_or(Unclear(0, NO_POINT, NO_HEADER))?;
    if row.cells[0] == RUN_NUMBER && row.numbers() > 0 && row.numbers() + 1 == row.filled() {
        let message = "this is the spreadsheet output of BehaviorSpace, which has a column for each run";
        return Err(Unclear(row.line, message, "run the experiment with table output, or with `--table FILE`"));
    }
    let is_data = Number::parse(&row.cells[0]).is_some()
        || position > 0 && row.numbers() > 0 && rows[position - 1].filled() > 1 && row.cells[0] != RUN_NUMBER;
    if options.header.is_none() && is_data {
        return Err(Unclear(row.line, "this table has no header with as many cells as its rows", NO_HEADER));
    }
    if options.header.is_none() && (is_prose(&rows[position..]) || is_log_line(&row.cells[0])) {
        return Err(Unclear(row.line, "the format of this file is not known", NO_HEADER));
    }
    Ok(position)
}

impl Dialect {
    pub fn sniff(head: &[u8], options: &ReadOptions) -> Result<Dialect, Unclear> {
        let (delimiter, mut rows) = likeliest_rows(head, options);
        let position = if has_row_names(&rows, delimiter) {
            rows[0].cells.insert(0, String::new());
            0
        } else {
            find_header(&rows, options)?
        };
        let header = &rows[position];
        let body = &rows[position + 1..];
        let name = |(index, cell): (usize, &String)| match index {
            0 if cell.starts_with("# ") && options.header.is_none() => cell[2..].trim_start().into(),
            _ if !cell.is_empty() => cell.clone(),
            0 => INDEX.into(),
            _ => format!("column {}", index + 1),
        };
        let has_codes =
            |column: usize| body.iter().filter_map(|row| row.cells.get(column)).any(|cell| has_leading_zero(cell));
        Ok(Dialect {
            delimiter,
            decimal: options.decimal,
            has_commas: body.iter().flat_map(|row| &row.cells).any(|cell| shows_decimal_comma(cell, delimiter)),
            header: header.cells.iter().enumerate().map(name).collect(),
            codes: (0..header.cells.len()).map(has_codes).collect(),
            least_cells: header.cells.iter().rposition(|cell| !cell.is_empty()).map_or(1, |last| last + 1),
            header_line: header.line,
            has_title: position > 0,
            is_header_doubtful: rows[..position].last().is_some_and(|above| {
                let has_names = above.filled() > 1 && above.numbers() == 0 && !above.cells[0].starts_with('#');
                has_names && above.line + 1 == header.line && above.filled() + 1 == header.cells.len()
            }),
            body: header.end,
        })
    }

    /// Whether `1.234` may be more than a thousand.
    pub fn points_are_suspect(&self) -> bool {
        self.decimal.map_or(self.has_commas, |mark| mark == b',')
    }

    /// `None` for a number that could be read in two ways. `1,234` stays a text unless the file or the user settles it.
    #[inline]
    pub(super) fn value(&self, text: &str, evidence: &Evidence, terms: &mut Terms) -> Option<Value> {
        if let Some((value, end)) = short_number(text.as_bytes(), 0)
            && end == text.len()
            && !self.points_are_suspect()
            && !matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..])
        {
            return Some(value);
        }
        let text = unquoted(text);
        evidence.add(text, || self.decimal.is_none() && !self.has_commas && shows_decimal_comma(text, self.delimiter));
        if !text.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '−')
            || text.bytes().all(|byte| byte.is_ascii_digit())
            || text.contains(['e', 'E']) && !text.contains(',')
        {
            return Some(cell::value(text, terms));
        }
        let number = match (regrouped(text, b'.'), regrouped(text, b','), self.decimal) {
            (point, _, Some(b'.')) => point,
            (point, comma, Some(_)) => comma.or(point),
            (Some(point), Some(comma), None) if point != comma && !text.contains(',') => {
                Some((!self.points_are_suspect()).then_some(point)?)
            }
            (Some(point), Some(comma), None) if point != comma => {
                (self.delimiter == b';' || self.has_commas).then_some(comma)
            }
            // Between commas, a quoted `1,5` is as likely a pair as a number, and so is an address such as 10.100.200.250.
            (point, comma, None) => {
                point.or(comma.filter(|_| self.delimiter != b',' && (text.contains(',') || self.has_commas)))
            }
        };
        Some(if let Some(number) = number { terms.number(number) } else { cell::value(text, terms) })
    }
}

/// The number, if `decimal` is its decimal mark and any other marks set off thousands.
fn regrouped(text: &str, decimal: u8) -> Option<Number> {
    let (sign, unsigned) = text.strip_prefix(['-', '−']).map_or(("", text), |rest| ("-", rest));
    if !unsigned.contains(|c: char| c.is_ascii_digit()) || unsigned.bytes().any(|byte| byte == b'-' || byte == b':') {
        return None;
    }
    let (whole, fraction) = unsigned.split_once(char::from(decimal)).unwrap_or((unsigned, "0"));
    let groups: Vec<&str> =
        whole.split([if decimal == b'.' { ',' } else { '.' }, '\u{a0}', '\u{202f}', '\'']).collect();
    let grouped = groups.len() == 1
        || (1..=3).contains(&groups[0].len())
            && !groups[0].starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3);
    (grouped && groups.iter().flat_map(|group| group.bytes()).all(|byte| byte.is_ascii_digit()))
        .then(|| Number::parse(&format!("{sign}{}.{fraction}", groups.concat())))?
}
