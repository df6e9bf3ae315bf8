//! `read` statements.

use super::{Lowered, Lowerer};
use crate::error::nearest;
use crate::spec::{Dates, Layout, LogFormat};
use crate::syntax::Fault;
use crate::syntax::ast::{Argument, Expr, Kind as Ast, Name, Statement};
use crate::term::Term;
use regex::Regex;

const OPTIONS: &[&str] = &[
    "file",
    "format",
    "encoding",
    "at",
    "pattern",
    "ignore",
    "delimiter",
    "decimal",
    "header",
    "time",
    "timeless",
    "dates",
    "type",
    "order",
    "split",
    "each_record",
    "inherit",
    "pairs",
    "none",
    "skip_broken",
];

fn text(written: &Expr) -> Lowered<String> {
    if let Ast::Name(name) = &*written.kind {
        Ok(name.text.clone())
    } else {
        Err(Fault::new(written.span, "a name or a quoted text is needed here"))
    }
}

/// One item, or a list of them.
fn several<T>(written: &Expr, item: impl FnMut(&Expr) -> Lowered<T>) -> Lowered<Vec<T>> {
    if let Ast::List(items) = &*written.kind { items.as_slice() } else { std::slice::from_ref(written) }
        .iter()
        .map(item)
        .collect()
}

fn flag(written: &Expr) -> Lowered<bool> {
    written
        .word()
        .and_then(|word| word.parse().ok())
        .ok_or_else(|| Fault::new(written.span, "this must be `true` or `false`"))
}

fn mark(written: &Expr, allowed: impl Fn(u8) -> bool, message: &str) -> Lowered<u8> {
    match text(written)?.as_bytes() {
        &[mark] if allowed(mark) => Ok(mark),
        _ => Err(Fault::new(written.span, message)),
    }
}

pub(super) fn regex(pattern: &str, written: &Expr) -> Lowered<Regex> {
    Regex::new(pattern).map_err(|cause| {
        let cause = cause.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned();
        Fault::new(written.span, format!("this is not a regular expression: {cause}"))
    })
}

fn pairs(written: &Expr) -> Lowered<[String; 3]> {
    match &*written.kind {
        Ast::Call(list, args) if args.len() == 2 => {
            Ok([list.text.clone(), text(&args[0].value)?, text(&args[1].value)?])
        }
        _ => Err(Fault::new(
            written.span,
            "write the list with the keys of its names and its values, as `roles(name, value)`",
        )),
    }
}

impl Lowerer<'_> {
    pub(crate) fn layouts(&mut self, statements: &[Statement], faults: &mut Vec<Fault>) -> Vec<Layout> {
        let written = statements.iter().filter_map(|statement| {
            if let Statement::Read(name, options) = statement { Some((name, options)) } else { None }
        });
        written.map(|(name, options)| self.layout(name.as_ref(), options, faults)).collect()
    }

    fn layout(&mut self, name: Option<&Name>, options: &[Argument], faults: &mut Vec<Fault>) -> Layout {
        let (mut layout, mut seen) =
            (Layout { name: name.map(|name| name.text.clone()), ..Layout::default() }, Vec::new());
        for Argument { field, value } in options {
            let set = match field {
                Some(option) if seen.contains(&&option.text) => {
                    Err(Fault::new(option.span, "this option is given twice").hint("give several values as a list"))
                }
                Some(option) => self.option(&mut layout, option, value),
                None => Err(Fault::new(value.span, "an option is written `name: value`")),
            };
            seen.extend(field.iter().map(|option| &option.text));
            faults.extend(set.err());
        }
        layout
    }

    fn option(&mut self, layout: &mut Layout, option: &Name, value: &Expr) -> Lowered<()> {
        let fault = |message: &str| Fault::new(value.span, message);
        match option.text.as_str() {
            "file" => layout.file = Some(text(value)?),
            "format" => {
                layout.format = Some(LogFormat::named(&text(value)?).ok_or_else(|| {
                    fault("the formats are csv, tsv, json, jsonl, xml, xes, parquet, monpoly, tr and trace")
                })?)
            }
            "encoding" => layout.encoding = Some(text(value)?),
            "at" => layout.at = Some(text(value)?),
            "pattern" => layout.pattern = Some(regex(&text(value)?, value)?),
            "ignore" => layout.ignore = Some(regex(&text(value)?, value)?),
            "delimiter" => {
                layout.delimiter = Some(mark(
                    value,
                    |mark| !mark.is_ascii_alphanumeric() && !b"\"\r\n.-".contains(&mark),
                    "one punctuation mark is needed here",
                )?)
            }
            "decimal" => {
                layout.decimal = Some(mark(value, |mark| b".,".contains(&mark), "the decimal mark is \".\" or \",\"")?)
            }
            "header" => {
                let line = self.constant(value)?.as_number().and_then(|line| line.to_i64()).filter(|line| *line > 0);
                layout.header = Some(line.ok_or_else(|| fault("the number of a line is needed here"))? as u64);
            }
            "time" if value.word() == Some("position") => layout.by_position = true,
            "time" => layout.time = Some(text(value)?),
            "timeless" => layout.timeless = flag(value)?,
            "dates" => layout.dates = Some(Dates::parse(&text(value)?).map_err(fault)?),
            "type" if layout.name.is_some() => return Err(fault("these records have a name already")),
            "type" => layout.type_field = Some(text(value)?),
            "order" => layout.order = several(value, text)?,
            "split" => layout.split = Some(text(value)?),
            "each_record" => layout.each_record = flag(value)?,
            "inherit" => layout.inherit = several(value, text)?,
            "pairs" => layout.pairs = several(value, pairs)?,
            "none" => {
                layout.none = several(value, |marker| text(marker).map(Term::Text).or_else(|_| self.constant(marker)))?
            }
            "skip_broken" => layout.skip_broken = flag(value)?,
            unknown => {
                let fault = Fault::new(option.span, format!("`read` has no option `{unknown}`"))
                    .hint(format!("its options are: {}", OPTIONS.join(", ")));
                return Err(fault.offer(nearest(unknown, OPTIONS.iter().copied())));
            }
        }
        Ok(())
    }
}
