//! JSON Lines: one record a line.
//!
//! Lines of a log are much alike, so a fast path expects each key where the line before had it, and reads plain values
//! itself. Whatever it does not take, serde_json does, and only serde_json finds a line to be broken.

use super::context::ReadContext;
use super::options::ReadOptions;
use super::records::{RawLog, RecordBuilder};
use super::scalar::cell;
use super::scalar::digits::{leading_whole, short_number};
use super::source::{Input, after_last_line};
use super::tree::{Malformed, Recorder, json, read_json};
use crate::error::Result;
use crate::optimisation::Optimisation;
use crate::term::Value;

/// How many different keys are remembered for one position in the line.
const KEYS_PER_POSITION: usize = 12;
/// Objects that lie deeper are left to serde_json.
const MOST_DEPTH: usize = 8;

/// All that stood between one value and the next: the comma or brace, the key, the colon and any spaces.
struct Lead {
    bytes: Box<[u8]>,
    /// Its first sixteen bytes as one word, and a mask of those that it has.
    head: u128,
    mask: u128,
    /// With the keys of the objects around it.
    key: String,
    column: Option<usize>,
    /// Whether a plain value goes to `column` as it is.
    is_plain: bool,
    packs_dates: bool,
    /// Whether it, or a field inside it, may be read.
    is_read: bool,
    /// Those of the object that follows, unless that is wanted as a whole.
    inner: Option<Leads>,
}

type Leads = Vec<Vec<Lead>>;

pub(super) fn read<'a>(
    input: Input<'_>,
    statements: &[&'a ReadOptions],
    context: &ReadContext<'_>,
    log: &mut RawLog<'a>,
) -> Result<()> {
    // With a path or several statements, the lines are read as the values of one document.
    let [options @ ReadOptions { at: None, .. }] = statements else {
        return read_json(input, statements, context, log);
    };
    let file = input.name.clone();
    log.is_typed = true;
    let parse = |builder: &mut RecordBuilder, leads: &mut Leads, text: &str, mut line: u64| {
        let mut recorder = Recorder { builder, options, context };
        let mut at = 0;
        while at < text.len() {
            if let Some(next) = Optimisation::UsualJsonLines.attempt(|| recorder.usual_line(text, at, leads)) {
                recorder.builder.batch.end_row(line);
                at = next;
            } else {
                recorder.builder.batch.abandon_row();
                let end = memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |offset| at + offset + 1);
                let text = json::mended(text[at..end].trim_end(), &mut recorder.builder.faults.has_nan);
                if let Err(fault) = recorder.any_line(&text, line) {
                    recorder.builder.broken(|| fault.located(&file, &text, line));
                }
                at = end;
            }
            line += 1;
        }
    };
    log.read_table(input, options, context, after_last_line, parse)
}

impl Lead {
    #[inline(always)]
    fn stands_at(&self, bytes: &[u8], at: usize) -> bool {
        match bytes[at..].first_chunk::<16>() {
            Some(head) if u128::from_le_bytes(*head) & self.mask != self.head => false,
            Some(_) if self.bytes.len() <= 16 => true,
            _ => bytes[at..].starts_with(&self.bytes),
        }
    }
}

fn skip_spaces(bytes: &[u8], at: usize) -> usize {
    at + bytes[at..].iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r')).count()
}

/// The end of a string whose content starts at `at`, if it has no escapes.
#[inline(always)]
fn plain_string(bytes: &[u8], at: usize) -> Option<usize> {
    const EACH: u64 = 0x0101_0101_0101_0101;
    // byte < limit exactly if byte - limit has its top bit set and byte has not. The borrow spoils only later bytes.
    let below = |word: u64, limit: u8| word.wrapping_sub(EACH * u64::from(limit)) & !word & (EACH << 7);
    let mut end = at;
    while let Some(word) = bytes[end..].first_chunk().map(|eight| u64::from_le_bytes(*eight)) {
        let is = |byte: u8| below(word ^ (EACH * u64::from(byte)), 1);
        let length = (is(b'"') | is(b'\\') | below(word, b' ')).trailing_zeros() as usize / 8;
        end += length;
        if length < 8 {
            return (bytes[end] == b'"').then_some(end);
        }
    }
    end += bytes[end..].iter().position(|&byte| byte == b'"' || byte == b'\\' || byte < b' ')?;
    (bytes[end] == b'"').then_some(end)
}

/// A number without an exponent, and where it ends.
#[inline(always)]
fn plain_number(bytes: &[u8], at: usize) -> Option<(Value, usize)> {
    let whole = leading_whole(bytes, at).filter(|(_, end)| matches!(bytes.get(*end), Some(b',' | b'}')));
    whole.or_else(|| short_number(bytes, at).filter(|(_, end)| bytes.get(*end).is_some_and(|byte| byte | 0x20 != b'e')))
}

impl Recorder<'_> {
    fn any_line(&mut self, text: &str, line: u64) -> Result<(), Malformed> {
        let (nodes, fault) = json::parse(text);
        if let Some(fault) = fault {
            return Err(fault);
        }
        for node in nodes {
            if !node.is_object() {
                return Err(Malformed::at(node.offset, "a record is a JSON object, in braces"));
            }
            self.fields(&node, &mut String::new())?;
            self.builder.batch.end_row(line);
        }
        Ok(())
    }

    /// Where the next line starts, if this one is one object with plain keys.
    #[inline(always)]
    fn usual_line(&mut self, text: &str, at: usize, leads: &mut Leads) -> Option<usize> {
        let (bytes, after) = (text.as_bytes(), self.object(text, at, leads, "", 0)?);
        let end = if bytes.get(after) == Some(&b'\n') { after } else { skip_spaces(bytes, after) };
        (*bytes.get(end)? == b'\n').then_some(end + 1)
    }

    /// Where the object ends. `path` is its own key, and `depth` the number of objects around it.
    #[inline(always)]
    fn object(&mut self, text: &str, mut at: usize, leads: &mut Leads, path: &str, depth: usize) -> Option<usize> {
        let bytes = text.as_bytes();
        for position in 0.. {
            if position > 0 && bytes.get(at) == Some(&b'}') {
                break;
            }
            let lead =
                match leads.get(position).and_then(|known| known.iter().position(|lead| lead.stands_at(bytes, at))) {
                    Some(known) => &mut leads[position][known],
                    None => self.learn_lead(text, at, position, leads, path)?,
                };
            at = self.value(text, at + lead.bytes.len(), lead, depth)?;
        }
        Some(at + 1)
    }

    #[cold]
    fn learn_lead<'l>(
        &mut self,
        text: &str,
        start: usize,
        position: usize,
        leads: &'l mut Leads,
        path: &str,
    ) -> Option<&'l mut Lead> {
        let bytes = text.as_bytes();
        let after = |at: usize, mark: u8| {
            Some(skip_spaces(bytes, at)).filter(|at| bytes.get(*at) == Some(&mark)).map(|at| at + 1)
        };
        let key_start = after(after(start, if position == 0 { b'{' } else { b',' })?, b'"')?;
        let key_end = plain_string(bytes, key_start)?;
        let lead = &bytes[start..skip_spaces(bytes, after(key_end + 1, b':')?)];
        let key = &text[key_start..key_end];
        let (head, mask) = lead
            .iter()
            .take(16)
            .rev()
            .fold((0, 0), |(head, mask), &byte| (head << 8 | u128::from(byte), mask << 8 | 0xff));
        leads.resize_with(leads.len().max(position + 1), Vec::new);
        leads[position].truncate(KEYS_PER_POSITION - 1);
        let key = Some(key).filter(|key| !key.is_empty())?;
        let key = if path.is_empty() { key.into() } else { format!("{path}.{key}") };
        let Recorder { options, context, .. } = *self;
        if options.pairs.iter().any(|[list, ..]| list.starts_with(&key)) {
            return None;
        }
        let is_whole = context.needs_whole(&key, options) || !options.pairs.is_empty();
        // The fields inside a list or an object come before its own, so that one must not be made yet.
        let (is_read, is_declared) = (context.may_read(&key), options.declares_kind(&key));
        let is_nested = is_read && matches!(bytes.get(start + lead.len()), Some(b'[' | b'{'));
        let column = if is_nested { None } else { self.builder.column(&key, options, context) };
        let lead = Lead {
            bytes: lead.into(),
            head,
            mask,
            column,
            is_plain: !is_declared && !is_nested,
            packs_dates: context.packs_dates(&key, options),
            is_read,
            inner: (!is_whole && !is_declared).then(Leads::new),
            key,
        };
        leads[position].insert(0, lead);
        leads[position].first_mut()
    }

    /// Where the value ends.
    #[inline(always)]
    fn value(&mut self, text: &str, at: usize, lead: &mut Lead, depth: usize) -> Option<usize> {
        let bytes = text.as_bytes();
        let (value, end) = match &bytes[at..] {
            _ if !lead.is_plain => return self.any_value(text, at, lead, depth),
            [b't', b'r', b'u', b'e', ..] => (Value::TRUE, at + 4),
            [b'f', b'a', b'l', b's', b'e', ..] => (Value::FALSE, at + 5),
            [b'n', b'u', b'l', b'l', ..] => (Value::MISSING, at + 4),
            [b'0', b'0'..=b'9', ..] | [b'-', b'0', b'0'..=b'9', ..] => return None,
            [b'"', ..] => match plain_string(bytes, at + 1) {
                Some(end) if lead.column.is_some() => {
                    let date = lead.packs_dates.then(|| cell::packed_date(&bytes[at + 1..end])).flatten();
                    let string = || self.builder.text(text, at + 1, end, |text, terms| Some(terms.string(text)));
                    (date.or_else(string)?, end + 1)
                }
                Some(end) => return Some(end + 1),
                None => return self.any_value(text, at, lead, depth),
            },
            _ => match plain_number(bytes, at) {
                Some(found) => found,
                None => return self.any_value(text, at, lead, depth),
            },
        };
        lead.column.is_none_or(|column| self.builder.set(column, value)).then_some(end)
    }

    #[inline(never)]
    fn any_value(&mut self, text: &str, at: usize, lead: &mut Lead, depth: usize) -> Option<usize> {
        let rest = &text.as_bytes()[at..];
        let has_keys = rest.first() == Some(&b'{') && rest.get(skip_spaces(rest, 1)) != Some(&b'}');
        if let Some(inner) = lead.inner.as_mut().filter(|_| has_keys && depth < MOST_DEPTH)
            && Optimisation::NestedJsonLines.used()
        {
            return self.object(text, at, inner, &lead.key, depth + 1);
        }
        let rest = &text[at..at + memchr::memchr(b'\n', rest)?];
        if !lead.is_read && !has_keys && Optimisation::NestedJsonLines.used() {
            return json::length_of_first(rest, depth + 1).map(|length| at + length);
        }
        let (node, length) = json::first(rest, depth + 1)?;
        self.fields(&node, &mut lead.key.clone()).ok().map(|()| at + length)
    }
}
