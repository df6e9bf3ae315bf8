//! JSON Lines.

use super::facts::each_fact;
use crate::term::{Term, View, date};
use crate::trace::{NAME_FIELD, Schema, Trace};
use std::io::{Result, Write};

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn object(members: impl Iterator<Item = (String, String)>) -> String {
    format!("{{{}}}", members.map(|(key, value)| format!("{}:{value}", quoted(&key))).collect::<Vec<_>>().join(","))
}

/// A term with named fields is an object, and any other compound a string.
fn json(term: &Term) -> String {
    match term {
        Term::Bool(_) | Term::Number(_) => term.to_string(),
        Term::List(items) => format!("[{}]", items.iter().map(json).collect::<Vec<_>>().join(",")),
        Term::Compound(_, args) if args.iter().all(|arg| arg.as_field().is_some()) => {
            object(args.iter().filter_map(Term::as_field).map(|(key, value)| (key.into(), json(value))))
        }
        _ => quoted(&term.plain()),
    }
}

/// A log keeps its records, unless they have spans. Any other trace is a line with its clock and then a line for each fact,
/// which reads back as that trace.
pub(crate) fn write_json_lines(trace: &Trace, out: &mut dyn Write) -> Result<()> {
    if trace.is_plain_log() {
        return write_records(trace, out);
    }
    let clock = &trace.clock;
    writeln!(
        out,
        r#"{{"tracecheck":1,"start":{},"end":{},"step":{}}}"#,
        clock.stamp(0),
        clock.end_stamp(clock.len()),
        clock.step()
    )?;
    each_fact(trace, |atom, truth, start, end| {
        let name = if let Term::Compound(name, _) = &atom { name.clone() } else { atom.plain() };
        let args = json(&Term::List(atom.parts().to_vec()));
        writeln!(
            out,
            r#"{{"start":{start},"end":{end},"value":{truth},"name":{},"args":{args},"atom":{}}}"#,
            quoted(&name),
            quoted(&atom.to_string())
        )
    })
}

/// Each record has `time` and, if it has a name, `type`, since those are the first fields that a reader looks for.
/// A field that has one of these names without having its role is kept as `own_time` or `own_type`.
fn write_records(trace: &Trace, out: &mut dyn Write) -> Result<()> {
    let log = trace.log.as_ref();
    let time_field = log.and_then(|log| log.time_field.as_deref());
    let type_field = log.and_then(|log| log.type_field.as_deref());
    trace.rows_in_order().into_iter().try_for_each(|(table, row)| {
        let Schema::Records { fields, names } = &table.schema else { return Ok(()) };
        let value =
            |column: usize| table.columns[column].get(row).present().map(|value| json(&trace.terms.term(value)));
        let is_displaced = |field: &str| {
            field == "time" && time_field != Some(field)
                || field == "type" && names.is_some() && type_field != Some(field)
        };
        // A reader makes `pos.0` of the list `pos` again.
        let is_item = |field: &str| {
            let list = field.rsplit_once('.').filter(|(_, last)| last.parse::<usize>().is_ok());
            let column = list.and_then(|(list, _)| fields.get_index_of(list));
            column.is_some_and(|column| matches!(trace.terms.view(table.columns[column].get(row)), View::List(_)))
        };
        let own = fields.iter().enumerate().filter(|(_, field)| *field != NAME_FIELD && !is_item(field)).filter_map(
            |(column, field)| {
                Some((if is_displaced(field) { format!("own_{field}") } else { field.clone() }, value(column)?))
            },
        );
        (table.times.start(row)..table.times.end(row)).try_for_each(|point| {
            let time = trace
                .date(point)
                .filter(|date| date::iso(date).map(date::seconds) == Some(trace.clock.stamp(point)))
                .map_or_else(|| trace.clock.stamp(point).to_string(), |date| quoted(&date));
            let roles: Vec<(String, String)> = [("time".into(), time)]
                .into_iter()
                .chain(names.and_then(value).map(|name| ("type".into(), name)))
                .collect();
            writeln!(
                out,
                "{}",
                object(
                    roles
                        .iter()
                        .cloned()
                        .chain(own.clone().filter(|(field, _)| roles.iter().all(|(role, _)| role != field)))
                )
            )
        })
    })
}
