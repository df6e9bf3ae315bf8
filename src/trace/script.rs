//! Where in the story's own source a record comes from.

use super::{Schema, Table};
use crate::error::Place;
use crate::term::Terms;

/// Fields, and the text around them, that spell `file:line` together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ScriptPlace {
    /// Each field, with the text before it.
    fields: Vec<(String, String)>,
    end: String,
}

impl ScriptPlace {
    /// Joins the fields with colons.
    pub fn of_fields(fields: Vec<String>) -> ScriptPlace {
        let before = std::iter::once("").chain(std::iter::repeat(":")).map(String::from);
        ScriptPlace { fields: before.zip(fields).collect(), end: String::new() }
    }

    /// As `story/{file}:{line}`.
    pub fn of_template(mut text: &str) -> ScriptPlace {
        let mut fields = Vec::new();
        while let Some((before, (field, rest))) =
            text.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
        {
            fields.push((before.into(), field.into()));
            text = rest;
        }
        ScriptPlace { fields, end: text.into() }
    }

    pub fn fields(&self) -> impl Iterator<Item = &String> {
        self.fields.iter().map(|(_, field)| field)
    }

    /// `None` if the row lacks one of the fields. A column after the line is dropped.
    pub fn of(&self, table: &Table, row: usize, terms: &Terms) -> Option<Place> {
        let Schema::Records { fields, .. } = &table.schema else { return None };
        let piece = |(before, field): &(String, String)| {
            let column = fields.iter().position(|own| own.eq_ignore_ascii_case(field))?;
            Some(format!("{before}{}", terms.term(table.columns[column].get(row).present()?).plain()))
        };
        let text = self.fields.iter().map(piece).collect::<Option<String>>()? + &self.end;
        let (file, last) = numbered(&text).unwrap_or((&text, 0));
        let (file, line) = numbered(file).unwrap_or((file, last));
        (!file.is_empty()).then(|| Place::line(file, line))
    }
}

fn numbered(text: &str) -> Option<(&str, u64)> {
    let (before, number) = text.rsplit_once(':')?;
    Some((before, number.trim().parse().ok()?))
}
