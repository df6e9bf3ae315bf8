//! `read` statements.

use super::functions::regex;
use super::{Lowered, Lowerer};
use crate::error::{Code, nearest};
use crate::read::{Dates, FilePattern, ReadOptions, Step, format_named};
use crate::spec::Mention;
use crate::syntax::Fault;
use crate::syntax::ast::{Argument, Expr, Kind as Ast, Name, Statement};
use crate::term::{Number, Term};
use crate::trace::ScriptPlace;

pub(crate) const READ_OPTIONS: &[&str] = &[
    "file",
    "format",
    "encoding",
    "at",
    "table",
    "pattern",
    "ignore",
    "delimiter",
    "decimal",
    "header",
    "time",
    "timeless",
    "until",
    "hold",
    "step",
    "dates",
    "type",
    "order",
    "split",
    "each_record",
    "inherit",
    "pairs",
    "none",
    "text",
    "json",
    "times",
    "skip_broken",
    "source",
];

fn text(written: &Expr) -> Lowered<String> {
    if let Ast::Name(name) = &*written.kind {
        Ok(name.text.clone())
    } else {
        Err(Fault::new(Code::ReadOption, written.span, "a name or a quoted text is needed here"))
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
        .ok_or_else(|| Fault::new(Code::ReadOption, written.span, "this must be `true` or `false`"))
}

fn mark(written: &Expr, allowed: impl Fn(u8) -> bool, message: &str) -> Lowered<u8> {
    match text(written)?.as_bytes() {
        &[mark] if allowed(mark) => Ok(mark),
        _ => Err(Fault::new(Code::ReadOption, written.span, message)),
    }
}

fn pairs(written: &Expr) -> Lowered<[String; 3]> {
    match &*written.kind {
        Ast::Call(list, args) if args.len() == 2 => {
            Ok([list.text.clone(), text(&args[0].value)?, text(&args[1].value)?])
        }
        _ => Err(Fault::new(
            Code::ReadOption,
            written.span,
            "write the list with the keys of its names and its values, as `roles(name, value)`",
        )),
    }
}

fn script_place(written: &Expr) -> Lowered<ScriptPlace> {
    let place = match several(written, text)? {
        fields if fields.len() == 1 && fields[0].contains('{') => ScriptPlace::of_template(&fields[0]),
        fields => ScriptPlace::of_fields(fields),
    };
    if place.fields().next().is_none() {
        let fault = Fault::new(Code::ReadOption, written.span, "this names no field");
        return Err(fault.hint("write `[file, line]`, or a text such as \"story/{file}:{line}\""));
    }
    Ok(place)
}

/// The fault of an option that has no meaning beside another of its statement.
fn conflict(options: &ReadOptions, option: &Name) -> Option<Fault> {
    let message = match option.text.as_str() {
        "until" | "hold" if options.timeless => "timeless records hold throughout, so they have no end",
        "hold" if options.until.is_some() => "a record lasts up to its `until` or up to the next one, and not both",
        "until" if options.by_position => "records that are numbered have no time for an end to follow",
        "until" if options.until.is_some() && options.until == options.time => "this field is the start already",
        _ => return None,
    };
    Some(Fault::new(Code::ReadOption, option.span, message))
}

impl Lowerer<'_> {
    pub(crate) fn read_statements(&mut self, statements: &[Statement], faults: &mut Vec<Fault>) -> Vec<ReadOptions> {
        let written = statements.iter().filter_map(|statement| {
            if let Statement::Read(name, options) = statement { Some((name, options)) } else { None }
        });
        let all: Vec<ReadOptions> =
            written.map(|(name, options)| self.read_options(name.as_ref(), options, faults)).collect();
        self.stamp_fields = all.iter().flat_map(|options| options.times.clone()).collect();
        all
    }

    fn read_options(&mut self, name: Option<&Name>, written: &[Argument], faults: &mut Vec<Fault>) -> ReadOptions {
        let mut options = ReadOptions { name: name.map(|name| name.text.clone()), ..ReadOptions::default() };
        let mut seen = Vec::new();
        for Argument { field, value } in written {
            let set = match field {
                Some(option) if seen.contains(&&option.text) => {
                    Err(Fault::new(Code::ReadOption, option.span, "this option is given twice")
                        .hint("give several values as a list"))
                }
                Some(option) => self.option(&mut options, option, value),
                None => Err(Fault::new(Code::ReadOption, value.span, "an option is written `name: value`")),
            };
            seen.extend(field.iter().map(|option| &option.text));
            faults.extend(set.err());
        }
        faults.extend(written.iter().filter_map(|argument| conflict(&options, argument.field.as_ref()?)));
        if let Some(until) = &options.until {
            options.times.extend(options.time.iter().chain([until]).cloned());
        }
        options
    }

    fn clock_step(&mut self, written: &Expr) -> Lowered<Step> {
        let known = self.uses.mentions.len();
        let length = self.constant(written)?.as_number().filter(|length| *length > Number::ZERO);
        let length = length.ok_or_else(|| {
            Fault::new(Code::ReadOption, written.span, "a step is a length of time above 0, such as `1` or `15s`")
        })?;
        let in_seconds = self.uses.mentions.drain(known..).any(|(_, mention)| matches!(mention, Mention::Unit));
        Ok(Step { length: length.canonical(), in_seconds })
    }

    fn option(&mut self, options: &mut ReadOptions, option: &Name, value: &Expr) -> Lowered<()> {
        let fault = |message: &str| Fault::new(Code::ReadOption, value.span, message);
        match option.text.as_str() {
            "file" => options.file = Some(FilePattern::parse(&text(value)?).map_err(|message| fault(&message))?),
            "format" => options.format = Some(format_named(&text(value)?).map_err(|message| fault(&message))?),
            "encoding" => options.encoding = Some(text(value)?),
            "at" => options.at = Some(text(value)?),
            "table" => options.table = Some(text(value)?),
            "pattern" => options.pattern = Some(regex(&text(value)?, value, Code::ReadOption)?),
            "ignore" => options.ignore = Some(regex(&text(value)?, value, Code::ReadOption)?),
            "delimiter" => {
                options.delimiter = Some(mark(
                    value,
                    |mark| !mark.is_ascii_alphanumeric() && !b"\"\r\n.-".contains(&mark),
                    "one punctuation mark is needed here",
                )?)
            }
            "decimal" => {
                options.decimal = Some(mark(value, |mark| b".,".contains(&mark), "the decimal mark is \".\" or \",\"")?)
            }
            "header" => {
                let line = self.constant(value)?.as_number().and_then(|line| line.to_i64()).filter(|line| *line > 0);
                options.header = Some(line.ok_or_else(|| fault("the number of a line is needed here"))? as u64);
            }
            "time" if value.word() == Some("position") => options.by_position = true,
            "time" => options.time = Some(text(value)?),
            "timeless" => options.timeless = flag(value)?,
            "until" => options.until = Some(text(value)?),
            "hold" => options.hold = Some(several(value, text)?),
            "step" => options.step = Some(self.clock_step(value)?),
            "dates" => options.dates = Some(Dates::parse(&text(value)?).map_err(fault)?),
            "type" if options.name.is_some() => return Err(fault("these records have a name already")),
            "type" => options.type_field = Some(text(value)?),
            "order" => options.order = several(value, text)?,
            "split" => options.split = Some(several(value, text)?),
            "each_record" => options.each_record = Some(flag(value)?),
            "inherit" => options.inherit = several(value, text)?,
            "pairs" => options.pairs = several(value, pairs)?,
            "none" => {
                options.none = several(value, |marker| text(marker).map(Term::Text).or_else(|_| self.constant(marker)))?
            }
            "text" => options.text = several(value, text)?,
            "json" => options.json = several(value, text)?,
            "times" => options.times = several(value, text)?,
            "skip_broken" => options.skip_broken = flag(value)?,
            "source" => options.source = Some(script_place(value)?),
            unknown => {
                let fault = Fault::new(Code::ReadOption, option.span, format!("`read` has no option `{unknown}`"))
                    .hint(format!("its options are: {}", READ_OPTIONS.join(", ")));
                return Err(fault.offer(nearest(unknown, READ_OPTIONS.iter().copied())));
            }
        }
        Ok(())
    }
}
