//! The table that gives every text and compound one index.

use super::numerals::Numerals;
use super::{Number, PackedDate, Term, Value};
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use std::cmp::Ordering;
use std::hash::{BuildHasher, Hasher};
use std::sync::atomic::{self, AtomicI64};
use std::sync::{Arc, LazyLock};

/// One seed for all tables, so that a hash made for a table also serves for its base.
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

/// A text of up to eleven bytes, or a compound of one or two small arguments. The top byte of the last word says which,
/// and how long it is.
type Short = [u32; 3];

/// The key and its hash, if the view is short.
#[inline(always)]
fn short(view: View<'_>) -> Option<(Short, u64)> {
    let key = match view {
        View::Text(text) => short_text(text)?,
        View::Compound(name, args @ ([first] | [first, _])) => {
            let narrow = |value: &Value| i32::try_from(value.0).ok().map(i32::cast_unsigned);
            let name = name.entry().filter(|index| *index < 1 << 24)? as u32;
            [narrow(first)?, narrow(args.last()?)?, (0x80 | args.len() as u32) << 24 | name]
        }
        _ => return None,
    };
    Some((key, hash_short(key)))
}

#[inline(always)]
fn short_text(text: &str) -> Option<Short> {
    let bytes = Some(text.as_bytes()).filter(|bytes| bytes.len() < 12)?;
    // The pieces overlap where the text is shorter than they are together, which is still one key for each text.
    let four = |at: usize| bytes[at..].first_chunk::<4>().map_or(0, |four| u32::from_le_bytes(*four));
    let few = |from: usize| bytes[from..].iter().fold(0, |word, &byte| word << 8 | u32::from(byte));
    let length = (bytes.len() as u32) << 24;
    Some(match bytes.len() {
        ..4 => [few(0), 0, length],
        4..=8 => [four(0), four(bytes.len() - 4), length],
        _ => [four(0), four(4), length | few(8)],
    })
}

#[inline]
fn hash_short([a, b, c]: Short) -> u64 {
    HASHER.hash_one(u128::from(a) | u128::from(b) << 32 | u128::from(c) << 64)
}

/// The low half of the hash of a view that is not short.
#[inline]
fn hash_long(view: View<'_>) -> u32 {
    let View::Compound(name, args) = view else { return HASHER.hash_one(view) as u32 };
    let mut hasher = HASHER.build_hasher();
    hasher.write_i64(name.0);
    args.iter().for_each(|arg| hasher.write_i64(arg.0));
    hasher.finish() as u32
}

/// What a [`Value`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum View<'a> {
    Missing,
    Bool(bool),
    Number(Number),
    Text(&'a str),
    List(&'a [Value]),
    Compound(Value, &'a [Value]),
}

#[derive(Clone, Copy, Debug)]
enum Entry {
    Text {
        start: usize,
        len: u32,
    },
    Wide {
        index: usize,
    },
    List {
        start: usize,
        len: u32,
    },
    /// The name comes first, then the arguments.
    Compound {
        start: usize,
        len: u32,
    },
}

/// Interned values. The parts of an entry always come before it. A table can extend a shared one, which lets a
/// check make new values without touching the trace.
#[derive(Clone, Debug, Default)]
pub(crate) struct Terms {
    base: Option<Arc<Terms>>,
    base_len: usize,
    entries: Vec<Entry>,
    text: String,
    parts: Vec<Value>,
    wide: Vec<Number>,
    /// Each entry's position in `entries`, and the low half of its hash, so that growing reads no entry.
    lookup: HashTable<(u32, u32)>,
    pub strings: Strings,
    /// Whether a reader has taken a `NaN` for a missing value.
    pub has_met_nan: bool,
    pub(super) numerals: Numerals,
    type_mismatch: TypeMismatch,
    /// Short terms have a table of their own that holds their content, so that finding one reads no entry.
    short: HashTable<(Short, u32)>,
}

/// What became of a string that is spelled as a number when the trace was read. A property's strings must follow suit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Strings {
    /// It is a text, as in a `.trace` file.
    #[default]
    Texts,
    /// It is that number, as in a table.
    Untyped,
    /// It is that number if it is the number's own spelling, and else a numeral.
    Typed,
}

/// The last text that was used as a number. That is false by the language's rules, and most often a slip.
#[derive(Debug, Default)]
struct TypeMismatch(AtomicI64);

impl Clone for TypeMismatch {
    fn clone(&self) -> TypeMismatch {
        TypeMismatch::default()
    }
}

fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Terms {
    pub fn extending(base: Arc<Terms>) -> Terms {
        Terms { base_len: base.len(), strings: base.strings, base: Some(base), ..Terms::default() }
    }

    pub fn len(&self) -> usize {
        self.base_len + self.entries.len()
    }

    #[inline]
    pub fn view(&self, value: Value) -> View<'_> {
        if let Some((digits, scale)) = value.as_decimal() {
            return View::Number(Number::from_parts(digits.into(), scale));
        }
        match value.entry() {
            Some(index) => self.entry(index),
            None if value == Value::MISSING => View::Missing,
            None if value == Value::TRUE || value == Value::FALSE => View::Bool(value == Value::TRUE),
            // No property reads a packed date, so that too is a text that equals none of its own.
            None => View::Text("\0"),
        }
    }

    fn entry(&self, index: usize) -> View<'_> {
        if let Some(base) = self.base.as_ref().filter(|_| index < self.base_len) {
            return base.entry(index);
        }
        match self.entries[index - self.base_len] {
            Entry::Text { start, len } => View::Text(&self.text[start..start + len as usize]),
            Entry::Wide { index } => View::Number(self.wide[index]),
            Entry::List { start, len } => View::List(&self.parts[start..start + len as usize]),
            Entry::Compound { start, len } => {
                View::Compound(self.parts[start], &self.parts[start + 1..][..len as usize])
            }
        }
    }

    fn find_hashed(&self, view: View<'_>, hash: u32) -> Option<Value> {
        let same = |&(at, other): &(u32, u32)| other == hash && self.entry(self.base_len + at as usize) == view;
        let own = self.lookup.find(spread(hash), same).map(|&(at, _)| Value::from_entry(self.base_len + at as usize));
        own.or_else(|| self.base.as_ref()?.find_hashed(view, hash))
    }

    #[inline]
    fn find_short(&self, key: Short, hash: u64) -> Option<Value> {
        let mut table = self;
        loop {
            match table.short.find(hash, |(other, _)| *other == key) {
                Some(&(_, at)) => return Some(Value::from_entry(table.base_len + at as usize)),
                None => table = table.base.as_deref()?,
            }
        }
    }

    #[inline(always)]
    fn find(&self, view: View<'_>) -> Option<Value> {
        match short(view) {
            Some((key, hash)) => self.find_short(key, hash),
            None => self.find_hashed(view, hash_long(view)),
        }
    }

    #[inline(always)]
    pub fn find_text(&self, text: &str) -> Option<Value> {
        self.find(View::Text(text))
    }

    /// As [`find_text`](Self::find_text) for each. With the hashes made first, the lookups can wait for memory together.
    pub fn find_texts(&self, texts: &[&str]) -> Vec<Option<Value>> {
        let keys: Vec<Option<(Short, u64)>> = texts.iter().map(|text| short(View::Text(text))).collect();
        let find = |(key, text): (Option<(Short, u64)>, &&str)| match key {
            Some((key, hash)) => self.find_short(key, hash),
            None => self.find_text(text),
        };
        keys.into_iter().zip(texts).map(find).collect()
    }

    #[inline]
    fn intern(&mut self, view: View<'_>) -> Value {
        self.find(view).unwrap_or_else(|| self.add(view))
    }

    /// Keeps the content of a view, without making it known to `find`.
    fn store(&mut self, view: View<'_>) -> Option<Entry> {
        let start = self.parts.len();
        Some(match view {
            View::Missing | View::Bool(_) => return None,
            View::Number(number) => {
                self.wide.push(number);
                Entry::Wide { index: self.wide.len() - 1 }
            }
            View::Text(text) => {
                self.text.push_str(text);
                Entry::Text { start: self.text.len() - text.len(), len: text.len() as u32 }
            }
            View::List(items) => {
                self.parts.extend(items);
                Entry::List { start, len: items.len() as u32 }
            }
            View::Compound(name, args) => {
                self.parts.push(name);
                self.parts.extend(args);
                Entry::Compound { start, len: args.len() as u32 }
            }
        })
    }

    fn add(&mut self, view: View<'_>) -> Value {
        let Some(entry) = self.store(view) else {
            return if let View::Bool(truth) = view { Value::boolean(truth) } else { Value::MISSING };
        };
        let at = self.entries.len() as u32;
        if let Some((key, hash)) = short(view) {
            self.short.insert_unique(hash, (key, at), |&(key, _)| hash_short(key));
        } else {
            let hash = hash_long(view);
            self.lookup.insert_unique(spread(hash), (at, hash), |&(_, hash)| spread(hash));
        }
        self.entries.push(entry);
        Value::from_entry(self.len() - 1)
    }

    #[inline]
    pub fn text(&mut self, text: &str) -> Value {
        self.intern(View::Text(text))
    }

    #[inline]
    pub fn number(&mut self, number: Number) -> Value {
        let number = number.canonical();
        Value::inline(number).unwrap_or_else(|| self.intern(View::Number(number)))
    }

    pub fn list(&mut self, items: &[Value]) -> Value {
        self.intern(View::List(items))
    }

    #[inline]
    pub fn compound(&mut self, name: Value, args: &[Value]) -> Value {
        self.intern(View::Compound(name, args))
    }

    #[inline]
    fn own_compound(&self, at: usize) -> Option<(Value, &[Value])> {
        let Entry::Compound { start, len } = self.entries[at] else { return None };
        self.parts[start..=start + len as usize].split_first().map(|(name, args)| (*name, args))
    }

    /// The name and the arguments. Faster than [`view`](Self::view).
    #[inline]
    pub fn as_compound(&self, value: Value) -> Option<(Value, &[Value])> {
        let index = value.entry()?;
        let mut table = self;
        while index < table.base_len {
            table = table.base.as_deref()?;
        }
        table.own_compound(index - table.base_len)
    }

    /// `name: value`, as an argument of a compound.
    pub fn field(&mut self, name: &str, value: Value) -> Value {
        let pair = self.text(super::PAIR);
        let name = self.text(name);
        self.compound(pair, &[name, value])
    }

    /// The name and the value, if `argument` is a named field.
    #[inline]
    pub fn as_field(&self, argument: Value) -> Option<(Value, Value)> {
        match self.as_compound(argument)? {
            (pair, &[name, value]) if self.as_text(pair) == Some(super::PAIR) => Some((name, value)),
            _ => None,
        }
    }

    /// The field of an object, or the item of a list, that a dotted path such as `calls.0.name` leads to.
    pub fn member(&self, whole: Value, path: &str) -> Option<Value> {
        let follow = |name: &str, value: Value| match path.strip_prefix(name)? {
            "" => Some(value),
            rest => self.member(value, rest.strip_prefix('.')?),
        };
        match self.view(whole) {
            View::Compound(_, args) => {
                let mut fields = args.iter().filter_map(|&arg| self.as_field(arg));
                fields.find_map(|(name, value)| follow(self.as_text(name)?, value))
            }
            View::List(items) => {
                let position = path.split('.').next()?;
                follow(position, *items.get(position.parse::<usize>().ok()?)?)
            }
            View::Missing | View::Bool(_) | View::Number(_) | View::Text(_) => None,
        }
    }

    #[inline]
    pub fn as_text(&self, value: Value) -> Option<&str> {
        if let View::Text(text) = self.view(value) { Some(text) } else { None }
    }

    /// The number that a value is, or as a numeral stands for.
    #[inline]
    pub fn as_number(&self, value: Value) -> Option<Number> {
        if let View::Number(number) = self.view(value) { Some(number) } else { self.numeral(value) }
    }

    #[cold]
    fn numeral(&self, value: Value) -> Option<Number> {
        self.all_numerals().find_map(|numerals| numerals.number(value))
    }

    /// Of this table, and of those that it extends.
    #[inline]
    pub(super) fn all_numerals(&self) -> impl Iterator<Item = &Numerals> {
        std::iter::successors(Some(self), |table| table.base.as_deref()).map(|table| &table.numerals)
    }

    pub fn term(&self, value: Value) -> Term {
        let all = |values: &[Value]| values.iter().map(|&part| self.term(part)).collect();
        match self.view(value) {
            View::Missing => Term::text(""),
            View::Bool(truth) => Term::Bool(truth),
            View::Number(number) => Term::Number(number),
            View::Text(text) => Term::Text(PackedDate::of(value).map_or_else(|| text.into(), PackedDate::text)),
            View::List(items) => Term::List(all(items)),
            View::Compound(name, args) => Term::Compound(self.as_text(name).unwrap_or_default().into(), all(args)),
        }
    }

    /// Adds every entry of `other`, and returns what each is called here.
    pub fn absorb(&mut self, other: &Terms) -> Vec<Value> {
        let mut renamed = Vec::with_capacity(other.len());
        self.absorb_rest(other, &mut renamed);
        self.strings = self.strings.max(other.strings);
        for numerals in other.all_numerals() {
            self.numerals.absorb(numerals, &renamed);
        }
        renamed
    }

    /// A copy of the entries from `start` on, which is good only for [`absorb_rest`](Self::absorb_rest).
    pub(super) fn tail(&self, start: usize) -> Terms {
        let mut tail = Terms { base_len: start, ..Terms::default() };
        for index in start..self.len() {
            let entry = tail.store(self.entry(index));
            tail.entries.extend(entry);
        }
        tail
    }

    /// Adds the entries of `other` that `renamed` does not reach yet.
    pub(super) fn absorb_rest(&mut self, other: &Terms, renamed: &mut Vec<Value>) {
        let mut parts: Vec<Value> = Vec::new();
        // Lookups that do not depend on each other can wait for memory together.
        let find = |index: usize| if let text @ View::Text(_) = other.entry(index) { self.find(text) } else { None };
        let known: Vec<Option<Value>> = (renamed.len()..other.len()).map(find).collect();
        for (index, known) in (renamed.len()..).zip(known) {
            let rename = |value: &Value| value.renamed(renamed);
            parts.clear();
            let value = match other.entry(index) {
                View::List(items) => {
                    parts.extend(items.iter().map(rename));
                    self.list(&parts)
                }
                View::Compound(name, args) => {
                    parts.extend(args.iter().map(rename));
                    self.compound(rename(&name), &parts)
                }
                text @ View::Text(_) => known.unwrap_or_else(|| self.intern(text)),
                plain => self.intern(plain),
            };
            renamed.push(value);
        }
    }

    /// The language's order, which holds between two numbers or two texts.
    #[inline]
    pub fn order(&self, a: Value, b: Value) -> Option<Ordering> {
        if let (Some((a, a_scale)), Some((b, b_scale))) = (a.as_decimal(), b.as_decimal())
            && a_scale == b_scale
        {
            return Some(a.cmp(&b));
        }
        match (self.as_number(a), self.as_number(b)) {
            (Some(a), Some(b)) => Some(a.cmp(&b)),
            _ => Some(self.as_text(a)?.cmp(self.as_text(b)?)),
        }
    }

    /// Remembers that `value` stood where a list was needed, if it is a text that looks like one.
    #[cold]
    pub fn note_no_list(&self, value: Value) {
        if self.looks_like_list(value) {
            self.note_type_mismatch(value);
        }
    }

    pub fn looks_like_list(&self, value: Value) -> bool {
        self.as_text(value).is_some_and(|text| text.starts_with(['[', '(', '{']))
    }

    /// Whether the term is shallow and small enough to be written and read back.
    pub fn is_modest(&self, term: Value) -> bool {
        self.fits(term, 0, &mut { super::MAX_TERM_SIZE })
    }

    /// `room` is how many more parts it may have.
    fn fits(&self, term: Value, depth: usize, room: &mut usize) -> bool {
        *room = room.saturating_sub(1);
        match self.view(term) {
            View::List(parts) | View::Compound(_, parts) => {
                depth < super::MAX_DEPTH && *room > 0 && parts.iter().all(|&part| self.fits(part, depth + 1, room))
            }
            View::Missing | View::Bool(_) | View::Number(_) | View::Text(_) => true,
        }
    }

    /// Whether the table has a compound term of this name and arity.
    pub fn has_compound(&self, name: &str, arity: usize) -> bool {
        let Some(name) = self.find_text(name) else { return false };
        let mut compounds = (0..self.len()).filter_map(|entry| self.as_compound(Value::from_entry(entry)));
        compounds.any(|(own, args)| own == name && args.len() == arity)
    }

    /// Remembers that `value` stood where a number was needed, if it is a text.
    #[cold]
    pub fn note_type_mismatch(&self, value: Value) {
        if self.as_text(value).is_some() && value != Value::STRANGER {
            self.type_mismatch.0.store(value.0, atomic::Ordering::Relaxed);
        }
    }

    /// What has been remembered, to [come back to](Self::restore_type_mismatch).
    pub fn type_mismatch(&self) -> Value {
        Value(self.type_mismatch.0.load(atomic::Ordering::Relaxed))
    }

    pub fn restore_type_mismatch(&self, value: Value) {
        self.type_mismatch.0.store(value.0, atomic::Ordering::Relaxed);
    }

    pub fn take_type_mismatch(&self) -> Option<&str> {
        self.as_text(Value(self.type_mismatch.0.swap(0, atomic::Ordering::Relaxed)))
    }

    /// An order over all values that does not depend on the table, for output.
    pub fn total_order(&self, a: Value, b: Value) -> Ordering {
        if a == b {
            return Ordering::Equal;
        }
        match (self.view(a), self.view(b)) {
            (View::Number(a), View::Number(b)) => a.cmp(&b),
            (View::Text(a), View::Text(b)) => a.cmp(b),
            _ => self.term(a).cmp(&self.term(b)),
        }
    }
}
