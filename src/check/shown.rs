//! Values, and the time and bindings of an instance, as reports show them.

use crate::eval::{Given, Instance};
use crate::spec::{Part, Role};
use crate::term::{Number, Term};
use crate::trace::Trace;
use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

/// A value in a report. In JSON a number keeps all its digits, a list is an array, and a compound term is a string.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shown {
    text: String,
    /// Whether `text` is JSON as it stands, and not the content of a string.
    is_json: bool,
}

impl Shown {
    /// The value as text, without quotes.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The value, if it is a number.
    pub fn as_f64(&self) -> Option<f64> {
        self.text.parse().ok().filter(|_| self.is_json)
    }

    pub(crate) fn text(text: String) -> Shown {
        Shown { text, is_json: false }
    }

    /// A value as it is typed on a command line.
    pub(crate) fn typed(text: &str) -> Shown {
        let term = Number::parse(text).map(Term::Number).or(text.parse().ok().map(Term::Bool));
        term.map_or_else(|| Shown::text(text.into()), |term| Shown::of(&term))
    }

    pub(super) fn null() -> Shown {
        Shown { text: "null".into(), is_json: true }
    }

    /// Numbers by their size, and then all else as a file manager sorts names.
    pub(super) fn order(&self, other: &Shown) -> Ordering {
        let size = |shown: &Shown| shown.as_f64().unwrap_or(f64::INFINITY);
        let by_text = || alphanumeric_sort::compare_str(&self.text, &other.text);
        size(self).total_cmp(&size(other)).then_with(by_text).then(self.is_json.cmp(&other.is_json))
    }

    pub(super) fn stamp(trace: &Trace, point: u64) -> Shown {
        Shown::of(&Term::Number(trace.clock.stamp(point)))
    }

    pub(crate) fn of(term: &Term) -> Shown {
        match term {
            Term::Bool(_) | Term::Number(_) => Shown { text: term.to_string(), is_json: true },
            Term::List(items) => {
                let items: Vec<Shown> = items.iter().map(Shown::of).collect();
                Shown { text: serde_json::to_string(&items).unwrap_or_default(), is_json: true }
            }
            Term::Text(_) | Term::Compound(..) => Shown::text(term.plain()),
        }
    }
}

impl fmt::Display for Shown {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.text)
    }
}

impl Serialize for Shown {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.is_json.then(|| serde_json::from_str::<&RawValue>(&self.text)) {
            Some(Ok(json)) => json.serialize(serializer),
            _ => serializer.serialize_str(&self.text),
        }
    }
}

impl<'de> Deserialize<'de> for Shown {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Shown, D::Error> {
        let json = Box::<RawValue>::deserialize(deserializer)?;
        Ok(serde_json::from_str(json.get())
            .map_or_else(|_| Shown { text: json.get().into(), is_json: true }, Shown::text))
    }
}

/// The values of some variables, in the order of their formula. `bindings["X"]` panics if there is no `X`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Bindings(pub(super) IndexMap<String, Shown>);

impl Bindings {
    /// The value of a variable.
    pub fn get(&self, variable: &str) -> Option<&Shown> {
        self.0.get(variable)
    }

    /// Each variable, with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Shown)> {
        self.0.iter().map(|(variable, value)| (variable.as_str(), value))
    }

    /// Whether there is no variable.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn of(values: impl IntoIterator<Item = (String, Shown)>) -> Bindings {
        Bindings(values.into_iter().collect())
    }

    /// Those of `self`, and then those of `other`.
    pub(super) fn and(&self, other: &Bindings) -> Bindings {
        Bindings::of(self.0.clone().into_iter().chain(other.0.clone()))
    }

    /// Variable by variable.
    pub(super) fn order(&self, other: &Bindings) -> Ordering {
        let pairs = self.0.iter().zip(&other.0);
        let mut orders =
            pairs.map(|((name, value), (other_name, other))| name.cmp(other_name).then_with(|| value.order(other)));
        orders.find(|order| order.is_ne()).unwrap_or(self.0.len().cmp(&other.0.len()))
    }

    /// `Y = GirlB, N = 3`.
    pub(crate) fn listed(&self) -> String {
        let binding = |(name, value): (&str, &Shown)| match value.as_str() {
            "" => format!("{name} = \"\""),
            _ => format!("{name} = {value}"),
        };
        self.iter().map(binding).collect::<Vec<_>>().join(", ")
    }
}

/// Like equality, it does not depend on the order of the variables.
impl Hash for Bindings {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let mut sorted: smallvec::SmallVec<[(&str, &Shown); 4]> = self.iter().collect();
        sorted.sort_unstable_by_key(|(name, _)| *name);
        sorted.hash(state);
    }
}

impl std::ops::Index<&str> for Bindings {
    type Output = Shown;

    fn index(&self, variable: &str) -> &Shown {
        &self.0[variable]
    }
}

/// When an instance is, and for whom.
pub(super) struct Position {
    /// The instance's point, else that of its first time variable.
    pub point: Option<u64>,
    pub time: Option<Shown>,
    pub date: Option<String>,
    pub bindings: Bindings,
}

impl Position {
    pub fn of(part: &Part, instance: &Instance, trace: &Trace) -> Position {
        let shown = |given: &Given| match given {
            Given::Term(term) => Shown::of(term),
            Given::Point(point) => trace.date(*point).map_or_else(|| Shown::stamp(trace, *point), Shown::text),
        };
        let mut given = instance.given.iter();
        let first_time = given.find_map(|(_, given)| if let Given::Point(point) = given { Some(*point) } else { None });
        let point = if part.at_every_point { Some(instance.point) } else { first_time };
        let first_stamp = instance.given.iter().find(|(var, _)| var.role == Role::Stamp).map(|(_, given)| shown(given));
        let values = part.binders.iter().zip(&instance.given);
        Position {
            point,
            time: point.map(|point| Shown::stamp(trace, point)).or(first_stamp),
            date: point.and_then(|point| trace.date(point)),
            bindings: Bindings(values.map(|(binder, (_, given))| (binder.name.clone(), shown(given))).collect()),
        }
    }
}

/// `at 12, with Y = GirlB`, or nothing if there is neither a time nor a variable.
pub(super) fn heading(time: Option<String>, bindings: &Bindings) -> String {
    let bindings = (!bindings.is_empty()).then(|| format!("with {}", bindings.listed()));
    time.into_iter().chain(bindings).collect::<Vec<_>>().join(", ")
}
