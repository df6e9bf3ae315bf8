//! Generated input reads as the values that it was made of: in every format, by the fast paths and by the general
//! parsers, and however the optimisations are switched.

use crate::shortcuts;
use crate::support::{EVERY_X, attempt, check, folder, gzip, in_every_setting, seeded, utf16, zstd};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{TestCaseError, TestError, TestRunner};
use std::cell::RefCell;
use std::sync::LazyLock;
use tracecheck::{Checker, Counters, Optimisation, Reader, Spec};

/// What the optimisations did in each run of some cases, or the simplest case that failed.
type Runs<Fault> = Result<Vec<Counters>, Fault>;

/// Cases that run once, for their own test and for the test of what all cases reach.
type Suite = LazyLock<Runs<String>>;

static FORMATS: Suite = Suite::new(|| run(12, in_every_format(), Table::reads_as_generated));
static CSV: Suite = Suite::new(|| run(30, csv_columns(), Table::reads_as_generated));
static DIGIT_LINES: Suite = Suite::new(|| run(40, lines_of_digits(), Table::reads_as_generated));
static JSON_LINES: Suite = Suite::new(|| run(20, json_lines(), Table::reads_as_generated));
static LONG_CSV: Suite = Suite::new(|| run(2, long_files(Shape::csv), Table::reads_as_generated));
static LONG_JSON_LINES: Suite = Suite::new(|| run(2, long_files(Shape::json_lines), Table::reads_as_generated));
static MANY_NAMES: Suite = Suite::new(|| run(1, many_names(), Table::reads_as_generated));
static SHORTCUTS: Suite = Suite::new(|| run(120, shortcuts::cases(), shortcuts::reads_alike));
static FACTS: Suite = Suite::new(|| run(60, fact_lines(), |lines| facts_read_as_generated(lines)));

fn run<S: Strategy>(count: u32, cases: S, test: impl Fn(&S::Value) -> Runs<TestCaseError>) -> Runs<String> {
    let runs = RefCell::new(Vec::new());
    match TestRunner::new(seeded(count)).run(&cases, |case| test(&case).map(|more| runs.borrow_mut().extend(more))) {
        Ok(()) => Ok(runs.into_inner()),
        Err(TestError::Fail(reason, case)) => Err(format!("{reason}\n{case:#?}")),
        Err(aborted) => Err(aborted.to_string()),
    }
}

#[track_caller]
fn assert_agrees(suite: &Suite) {
    if let Err(disagreement) = &**suite {
        panic!("{disagreement}");
    }
}

#[test]
fn a_table_is_the_same_in_every_format() {
    assert_agrees(&FORMATS);
}

#[test]
fn columns_of_every_kind_read_as_generated() {
    assert_agrees(&CSV);
}

#[test]
fn lines_of_digits_read_as_generated() {
    assert_agrees(&DIGIT_LINES);
}

#[test]
fn json_lines_read_as_generated() {
    assert_agrees(&JSON_LINES);
}

#[test]
fn files_of_several_chunks_read_as_generated() {
    assert_agrees(&LONG_CSV);
    assert_agrees(&LONG_JSON_LINES);
}

#[test]
fn a_column_of_many_names_reads_as_generated() {
    assert_agrees(&MANY_NAMES);
}

#[test]
fn quotes_dates_nesting_and_pieces_change_nothing() {
    assert_agrees(&SHORTCUTS);
}

#[test]
fn plain_facts_read_as_generated() {
    assert_agrees(&FACTS);
}

#[test]
fn every_optimisation_of_the_readers_is_reached() {
    let mut runs = Vec::new();
    for suite in
        [&FACTS, &MANY_NAMES, &LONG_JSON_LINES, &LONG_CSV, &JSON_LINES, &DIGIT_LINES, &CSV, &FORMATS, &SHORTCUTS]
    {
        runs.extend(suite.as_ref().expect("some cases did not run, as another test found a disagreement"));
    }
    let is_missed = |optimisation: &&Optimisation| runs.iter().all(|counters| counters.of(**optimisation) == 0);
    let missed: Vec<_> = Optimisation::READERS.iter().filter(is_missed).collect();
    assert!(missed.is_empty(), "no generated input reached {missed:?}");
}

/// A value as a file has it, and what it must be read as.
#[derive(Clone, Debug)]
struct Cell {
    written: String,
    meaning: Meaning,
}

#[derive(Clone, Debug, PartialEq)]
enum Meaning {
    /// As reports show it.
    Value(String),
    Missing,
    /// The manual does not say. All ways of reading it must still agree, and it must not harm its neighbours.
    Unspecified,
}

impl Meaning {
    fn shown(&self) -> Option<&str> {
        if let Meaning::Value(shown) = self { Some(shown) } else { None }
    }
}

impl Cell {
    /// One that reports show as it is written.
    fn plain(written: String) -> Cell {
        let meaning = if written.is_empty() { Meaning::Missing } else { Meaning::Value(written.clone()) };
        Cell { written, meaning }
    }

    fn odd(written: String) -> Cell {
        Cell { written, meaning: Meaning::Unspecified }
    }
}

/// The shortest decimal for a sign and digits, of which `whole` stand before the point.
fn decimal(sign: &str, digits: &str, whole: isize) -> String {
    let zeros = "0".repeat(digits.len() + whole.unsigned_abs());
    let padded = format!("{zeros}{digits}{zeros}");
    let (before, after) = padded.split_at(zeros.len().checked_add_signed(whole).unwrap());
    match (before.trim_start_matches('0'), after.trim_end_matches('0')) {
        ("", "") => "0".into(),
        (before, "") => format!("{sign}{before}"),
        (before, after) => format!("{sign}{before:0>1}.{after}"),
    }
}

/// Short and long ones, all within the 37 digits that are kept exactly.
fn number() -> impl Strategy<Value = Cell> {
    let whole = "0|[1-9][0-9]{0,8}|[1-9][0-9]{9,19}";
    let exponent = prop::option::weighted(0.15, ("[eE]", -6..7isize));
    ("-?", whole, "|[0-9]{1,3}|[0-9]{4,17}", exponent).prop_map(|(sign, whole, fraction, exponent)| {
        let point = if fraction.is_empty() { "" } else { "." };
        // With an exponent, more digits would make it a float.
        let exponent = exponent.filter(|_| whole.len() + fraction.len() < 17);
        let (suffix, shift) =
            exponent.map_or((String::new(), 0), |(letter, shift)| (format!("{letter}{shift}"), shift));
        let shown = decimal(&sign, &format!("{whole}{fraction}"), whole.len() as isize + shift);
        Cell { written: format!("{sign}{whole}{point}{fraction}{suffix}"), meaning: Meaning::Value(shown) }
    })
}

/// Some recur, some differ only in their last letter, and their lengths lie around the 16 bytes of a cache key.
fn name() -> impl Strategy<Value = Cell> {
    "ann|bob|truer|falsey|[ab][a-c_0-9]{0,3}|a{13,17}[ab]".prop_map(Cell::plain)
}

fn any_cell() -> impl Strategy<Value = Cell> {
    prop_oneof![
        4 => number(),
        3 => name(),
        1 => "true|false|aé|".prop_map(Cell::plain),
        1 => "null|NaN".prop_map(|written| Cell { written, meaning: Meaning::Missing }),
        2 => "[-+.0-9a é]{1,17}|-?0[0-9]{1,19}|[0-9]{1,18}\\.".prop_map(Cell::odd),
    ]
}

/// A fast path may guess that a column goes on as it starts, so most keep to one kind of cell, but for one stranger.
fn column() -> impl Strategy<Value = Vec<Cell>> {
    let of = |cell: BoxedStrategy<Cell>| prop::collection::vec(cell, 8..60);
    let cells = prop_oneof![
        of("[01]|[0-9]".prop_map(Cell::plain).boxed()),
        of("[1-9][0-9]{0,8}".prop_map(Cell::plain).boxed()),
        of(number().boxed()),
        of(name().boxed()),
        of(any_cell().boxed()),
    ];
    (cells, prop::option::of((any::<Index>(), any_cell()))).prop_map(|(mut cells, stranger)| {
        if let Some((row, cell)) = stranger {
            *row.get_mut(&mut cells) = cell;
        }
        cells
    })
}

/// In a table, one cell such as `007`, or `1e3` beside a hexadecimal text, makes all numbers keep their spelling.
fn in_one_column(cells: &[Cell]) -> Vec<Cell> {
    let any = |pattern: &str| {
        let pattern = regex::Regex::new(pattern).unwrap();
        cells.iter().any(|cell| pattern.is_match(cell.written.trim()))
    };
    let are_codes = any("^0[0-9]+$") || any("^-?[0-9]+[eE][0-9]+$") && any("^[0-9]*[a-c][a-c0-9]*$");
    let keeps_spelling = |cell: &Cell| are_codes && cell.meaning.shown().is_some();
    cells
        .iter()
        .map(|cell| if keeps_spelling(cell) { Cell::plain(cell.written.clone()) } else { cell.clone() })
        .collect()
}

struct File {
    name: &'static str,
    content: Vec<u8>,
    /// The `read` statement that it needs.
    statement: &'static str,
}

impl std::fmt::Debug for File {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let start = &self.content[..self.content.len().min(2000)];
        write!(out, "{} {}\n{}", self.name, self.statement, String::from_utf8_lossy(start))
    }
}

impl File {
    fn new(name: &'static str, content: String) -> File {
        File { name, content: content.into(), statement: "" }
    }

    /// Each stamp that has a value of `x`, with that value. The query names no other field, so the rest can go unread.
    fn values(&self, threads: usize) -> Result<Vec<(String, String)>, String> {
        let folder = folder(&[(self.name, &self.content)]);
        let spec = Spec::parse(&format!("{} property P: true", self.statement)).unwrap();
        let checker = Checker::new(&spec).threads(threads);
        let matches =
            checker.find_in_inputs("X where row(x: X)", None, [folder.path().join(self.name)], &Reader::new());
        let matches = matches.map_err(|error| error.diagnostics()[0].message.clone())?;
        Ok(matches.rows.iter().map(|row| (row[0].to_string(), row[1].to_string())).collect())
    }
}

/// Files that all hold the same records.
#[derive(Debug)]
struct Table {
    files: Vec<File>,
    /// The stamp and the field `x` of each record. The stamps rise.
    rows: Vec<(String, Meaning)>,
}

impl Table {
    fn new(files: Vec<File>, stamps: impl Iterator<Item = impl ToString>, cells: &[Cell]) -> Table {
        Table {
            files,
            rows: stamps.zip(cells).map(|(stamp, cell)| (stamp.to_string(), cell.meaning.clone())).collect(),
        }
    }

    fn reads_as_generated(&self) -> Runs<TestCaseError> {
        let mut runs = Vec::new();
        let mut first_values = None;
        for file in &self.files {
            let (values, used) = in_every_setting(|threads| file.values(threads))?;
            let values = values.map_err(|message| TestCaseError::fail(format!("{message}\nin {file:?}")))?;
            let mut unexplained = values.iter().peekable();
            for (stamp, meaning) in &self.rows {
                let value = unexplained.next_if(|(at, _)| at == stamp).map(|(_, value)| value.clone());
                if *meaning != Meaning::Unspecified {
                    prop_assert_eq!(
                        &value.map_or(Meaning::Missing, Meaning::Value),
                        meaning,
                        "at {} in {:?}",
                        stamp,
                        file
                    );
                }
            }
            prop_assert_eq!(unexplained.next(), None, "no record has this value in {:?}", file);
            prop_assert_eq!(&values, first_values.get_or_insert_with(|| values.clone()), "in {:?}", file);
            runs.extend(used);
        }
        Ok(runs)
    }
}

/// A stamp and the value of `x`, which is missing if it is empty. The value is written as reports show it.
type Row = (usize, String);

/// The stamps are distinct and out of order.
fn in_every_format() -> impl Strategy<Value = Table> {
    let value = prop_oneof![
        "-?[1-9][0-9]{0,19}",
        "-?(0|[1-9][0-9]{0,9})\\.([0-9]{0,1}|[0-9]{3,12})[1-9]",
        "[a-eé夜]([a-e0-9 ,;\"'<&\\\\]{0,20}[a-e])?",
        "true|false|0|",
    ];
    let numbered = |values: Vec<String>| values.into_iter().enumerate().collect::<Vec<Row>>();
    prop::collection::vec(value, 2..16).prop_map(numbered).prop_shuffle().prop_map(|mut rows| {
        let files = renderings(&rows);
        rows.sort();
        let cells: Vec<Cell> = rows.into_iter().map(|(_, value)| Cell::plain(value)).collect();
        Table::new(files, 0.., &cells)
    })
}

fn is_text(value: &str) -> bool {
    value.starts_with(char::is_alphabetic) && value != "true" && value != "false"
}

fn quoted(cell: &str) -> String {
    format!("\"{}\"", cell.replace('"', "\"\""))
}

fn cell(value: &str) -> String {
    if value.contains([',', ';', '"']) { quoted(value) } else { value.into() }
}

fn json(value: &str) -> String {
    match value {
        "" => "null".into(),
        _ if is_text(value) => serde_json::to_string(value).unwrap(),
        _ => value.into(),
    }
}

fn each(rows: &[Row], write: impl Fn(usize, &str) -> String) -> Vec<String> {
    rows.iter().map(|(stamp, value)| write(*stamp, value)).collect()
}

fn renderings(rows: &[Row]) -> Vec<File> {
    let lines = |head: &str, write: &dyn Fn(usize, &str) -> String| format!("{head}{}\n", each(rows, write).join("\n"));
    let object = |t, x: &str| format!(r#"{{"t": {t}, "x": {}}}"#, json(x));
    let markup = |x: &str| x.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
    let with_comma = |x: &str| if is_text(x) { cell(x) } else { x.replace('.', ",") };
    let field = |x: &str| if x.is_empty() { "y: 0".into() } else { format!("x: {}", json(x)) };
    let xes =
        |t, x: &str| format!(r#"<event><int key="t" value="{t}"/><string key="x" value="{}"/></event>"#, markup(x));
    let csv = lines("t,x\n", &|t, x| format!("{t},{}", cell(x)));
    let files: [(&str, Vec<u8>, &str); _] = [
        ("a.csv", csv.replace('\n', "\r\n").into(), ""),
        ("a.csv", lines("A title\n\nt;x\n", &|t, x| format!("{t};{}", with_comma(x))).into(), ""),
        ("a.tsv", lines("x\tt\n", &|t, x| format!("{}\t{t}", cell(x))).into(), ""),
        ("a.csv", utf16(&csv, u16::to_le_bytes), ""),
        ("a.gz", gzip(csv.as_bytes()), ""),
        ("a.zst", zstd(lines("", &object).as_bytes()), ""),
        ("a.json", format!("[{}]", each(rows, object).join(",")).into(), ""),
        ("a.xml", (lines("<log>", &|t, x| format!(r#"<e t="{t}" x="{}"/>"#, markup(x))) + "</log>").into(), ""),
        ("a.xes", (lines("<log><trace>", &xes) + "</trace></log>").into(), ""),
        ("a.log", lines("", &|t, x| format!("{t}:{x}")).into(), r#"read (pattern: "^(?<t>\d+):(?<x>.*)")"#),
        ("a.trace", lines("", &|t, x| format!("{t} e({})", field(x))).into(), ""),
    ];
    files.map(|(name, content, statement)| File { name, content, statement }).into()
}

/// How the records of a log are timed and ended, and how long the field is that no query reads.
#[derive(Clone, Debug)]
struct Shape {
    /// What follows the number of a row in its stamp.
    stamp_end: String,
    line_end: String,
    padding: usize,
}

fn shape(padding: impl Strategy<Value = usize>) -> impl Strategy<Value = Shape> {
    ("|000|\\.5", "\r?\n", padding).prop_map(|(stamp_end, line_end, padding)| Shape { stamp_end, line_end, padding })
}

impl Shape {
    fn stamps(&self) -> impl Iterator<Item = String> {
        (1..).map(|row| format!("{row}{}", self.stamp_end))
    }

    /// `write` gets a stamp, a cell and padding. That is of uneven length, so chunks have their borders anywhere.
    fn lines(&self, cells: &[Cell], write: impl Fn(&str, &str, &str) -> String) -> String {
        let line = |(row, (stamp, cell)): (usize, (String, &Cell))| {
            write(&stamp, &cell.written, &"p".repeat(self.padding + row * 7 % 20)) + &self.line_end
        };
        self.stamps().zip(cells).enumerate().map(line).collect()
    }

    /// For the fast path, with `x` inside the line and at its end; and with quotes, for the general parser.
    fn csv(&self, cells: &[Cell]) -> Table {
        let file = |header: &str, lines: String| File::new("a.csv", format!("{header}{}{lines}", self.line_end));
        let files = vec![
            file("t,x,p", self.lines(cells, |t, x, p| format!("{t},{x},{p}"))),
            file("t,p,x", self.lines(cells, |t, x, p| format!("{t},{p},{x}"))),
            file("t,x,p", self.lines(cells, |t, x, p| format!("\"{t}\",{},\"\n{p}\"", quoted(x)))),
        ];
        Table::new(files, self.stamps(), &in_one_column(cells))
    }

    /// For the fast path, with spaces and without; and with escapes in the keys, for the general parser.
    fn json_lines(&self, cells: &[Cell]) -> Table {
        let file = |write: fn(&str, &str, &str) -> String| {
            File::new("a.jsonl", self.lines(cells, |t, x, p| write(t, &bare_or_quoted(x), p)))
        };
        let files = vec![
            file(|t, x, p| format!(r#"{{"t":{t},"x":{x},"p":"{p}"}}"#)),
            file(|t, x, p| format!(r#"{{"p": "{p}", "t": {t}, "x": {x}}}"#)),
            file(|t, x, p| format!(r#"{{"\u0074":{t},"\u0078":{x},"\u0070":"{p}"}}"#)),
        ];
        Table::new(files, self.stamps(), cells)
    }
}

/// What stands for a JSON value is left bare, and all else is a string.
fn bare_or_quoted(written: &str) -> String {
    match written {
        "" => "null".into(),
        _ if written == "NaN" || serde_json::from_str::<serde_json::Value>(written).is_ok() => written.into(),
        _ => format!("\"{written}\""),
    }
}

fn csv_columns() -> impl Strategy<Value = Table> {
    (shape(0..3usize), column()).prop_map(|(shape, cells)| shape.csv(&cells))
}

fn json_lines() -> impl Strategy<Value = Table> {
    (shape(0..3usize), column()).prop_map(|(shape, cells)| shape.json_lines(&cells))
}

/// So many rows with so much padding fill three chunks of the usual size.
const LONG: usize = 450;
const WIDE: std::ops::Range<usize> = 450..550;

fn long_files(write: fn(&Shape, &[Cell]) -> Table) -> impl Strategy<Value = Table> {
    (shape(WIDE), prop::collection::vec(any_cell(), LONG)).prop_map(move |(shape, cells)| write(&shape, &cells))
}

/// The first chunk of the usual size holds thousands of names. Later rows repeat some, and bring new ones and others.
fn many_names() -> impl Strategy<Value = Table> {
    prop::collection::vec(prop_oneof!["n[1-9][0-9]{0,3}".prop_map(Cell::plain), any_cell()], 300).prop_map(|later| {
        let cells: Vec<Cell> = (0..9000).map(|row| Cell::plain(format!("n{row}"))).chain(later).collect();
        let lines: String = cells.iter().enumerate().map(|(t, cell)| format!("{t},{}\n", cell.written)).collect();
        Table::new(vec![File::new("a.csv", format!("t,x\n{lines}"))], 0.., &in_one_column(&cells))
    })
}

/// Lines of digits with their marks in the same places, of which one may have a stray byte. With quotes, the same lines
/// go to the general parser.
fn lines_of_digits() -> impl Strategy<Value = Table> {
    let stray = prop::option::of((any::<Index>(), "[-,. a/:]"));
    let inputs = (prop::collection::vec("[0-9]{9}", 4..300), 0..10usize, "\r?\n", stray);
    inputs.prop_map(|(digits, width, end, stray)| {
        let cell = |digits: &String| {
            let written = &digits[..width];
            let meaning = written.parse::<u32>().map_or(Meaning::Missing, |number| Meaning::Value(number.to_string()));
            Cell { written: written.into(), meaning }
        };
        let mut cells: Vec<Cell> = digits.iter().map(cell).collect();
        let mut statement = "";
        if let Some((row, byte)) = stray
            && width > 0
        {
            let cell = row.get_mut(&mut cells);
            *cell = Cell::odd(format!("{byte}{}", &cell.written[1..]));
            // A comma gives the row one cell too many.
            statement = if byte == "," { "read (skip_broken: true)" } else { "" };
        }
        let file = |quote: &str| {
            let lines = (100..).zip(&cells).map(|(t, cell)| format!("{quote}{t}{quote},{}{end}", cell.written));
            File { statement, ..File::new("a.csv", format!("t,x{end}{}", lines.collect::<String>())) }
        };
        Table::new(vec![file(""), file("\"")], 100.., &in_one_column(&cells))
    })
}

/// A line of a `.trace` file. Its meaning is the line that is written for the fact.
fn fact_line() -> impl Strategy<Value = Cell> {
    let argument = prop_oneof![4 => number(), 4 => name(), 1 => "true|false|f\\(a\\)|\\[1\\]".prop_map(Cell::plain)];
    let span = prop_oneof!["[1-9]?[0-9]", "[1-8]?[0-9]\\.\\.1[0-9]{2}"];
    let inputs = (span, " {1,3}", "!q|p|p_2", prop::collection::vec(argument, 0..4), ", ?", "\r?");
    inputs.prop_map(|(span, gap, name, arguments, comma, end)| {
        let atom = |parts: Vec<&str>, comma: &str| match parts.is_empty() {
            true => name.clone(),
            false => format!("{name}({})", parts.join(comma)),
        };
        let written = atom(arguments.iter().map(|argument| argument.written.as_str()).collect(), &comma);
        let shown = atom(arguments.iter().filter_map(|argument| argument.meaning.shown()).collect(), ", ");
        Cell { written: format!("{span}{gap}{written}{end}"), meaning: Meaning::Value(format!("{span} {shown}")) }
    })
}

/// A line that is nearly plain, and may be broken. Only these have stamps from 900 up.
fn odd_fact_line() -> impl Strategy<Value = Cell> {
    let argument = "-?[0-9]{1,19}\\.?|[ab_][a-c_0-9.é]{0,18}|1a|-|'a b'|";
    let inputs =
        ("9[0-9]{2}(\\.\\.9[0-9]{2})?", "p|true|_p|p\\.a", prop::collection::vec(argument, 1..3), "\\)|\\) |\\)a|");
    inputs.prop_map(|(span, name, arguments, end)| Cell::odd(format!("{span} {name}({}{end}", arguments.join(","))))
}

fn fact_lines() -> impl Strategy<Value = Vec<Cell>> {
    let odd = prop_oneof![Just(Vec::new()), prop::collection::vec(odd_fact_line(), 1..5)];
    (prop::collection::vec(fact_line(), 1..30), odd).prop_map(|(good, odd)| [good, odd].concat()).prop_shuffle()
}

fn facts_read_as_generated(lines: &[Cell]) -> Runs<TestCaseError> {
    let has_odd_lines = lines.iter().any(|line| line.meaning == Meaning::Unspecified);
    let read = |indent: &str, threads| {
        let text: String = lines.iter().map(|line| format!("{indent}{}\n", line.written)).collect();
        let traces = Reader::new().skip_broken(has_odd_lines).threads(threads).parse("a.trace", text);
        traces.map(|traces| traces[0].to_text()).map_err(|error| error.to_string())
    };
    let (text, runs) = in_every_setting(|threads| read("", threads))?;
    let text = text.map_err(TestCaseError::fail)?;
    // The fast path takes no line that starts with a space.
    prop_assert_eq!(&read(" ", 1).map_err(TestCaseError::fail)?, &text);

    let mut facts = Vec::new();
    for line in text.lines().skip(1) {
        let (span, atom) = line.split_once(' ').unwrap();
        let start: u32 = span.split('.').next().unwrap().parse().unwrap();
        if start < 900 {
            facts.push(format!("{span} {}", atom.trim_start()));
        }
    }
    let mut generated: Vec<&str> = lines.iter().filter_map(|line| line.meaning.shown()).collect();
    facts.sort();
    generated.sort();
    prop_assert_eq!(facts, generated);
    Ok(runs)
}

#[test]
fn names_keep_their_meaning_when_a_thread_starts_a_new_table() {
    let rows = 300_000;
    let log: String = (0..rows).map(|t| format!("{t},n{t},n{}\n", t / 2)).collect();
    let halves = "property P: forall X. always (row(half: X) => once row(name: X))";
    let count = format!("property Q: count(X where eventually row(name: X)) = {rows}");
    let report = check(&[("a.csv", format!("t,name,half\n{log}"))], &format!("{halves} {count}"), 1);
    assert!(report.passed(), "{report}");
}

#[test]
fn a_fault_in_a_later_chunk_has_its_own_line() {
    let shape = Shape { stamp_end: String::new(), line_end: "\n".into(), padding: WIDE.start };
    let cells = vec![Cell::plain("1".into()); LONG];
    for File { name, content, .. } in
        [shape.csv(&cells), shape.json_lines(&cells)].into_iter().flat_map(|table| table.files)
    {
        let log = String::from_utf8(content).unwrap();
        let line_of_fault = |threads| {
            let error = attempt(&[(name, format!("{log}7\n"))], EVERY_X, threads).unwrap_err();
            error.diagnostics()[0].place.as_ref().unwrap().line
        };
        assert_eq!(in_every_setting(line_of_fault).unwrap().0, log.lines().count() as u64 + 1, "{name}");
    }
}
