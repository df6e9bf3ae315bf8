//! The failures that are known, and that do not fail a run.

use super::failures::Way;
use super::shown::Bindings;
use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Known failures, by property and bindings. A [`Checker`](crate::Checker::baseline) reports them, and passes in spite of them.
///
/// ```
/// use tracecheck::{Baseline, Checker, Spec, Trace};
///
/// let spec = Spec::parse("property Safe: forall X. never falls(X)")?;
/// let first = Checker::new(&spec).baseline(Baseline::default()).check([Trace::parse("3 falls(ann)")?])?;
/// let checker = Checker::new(&spec).baseline(first.to_baseline()?);
/// assert!(checker.check([Trace::parse("8 falls(ann)")?])?.passed());
/// assert!(!checker.check([Trace::parse("8 falls(bob)")?])?.passed());
/// # Ok::<(), tracecheck::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Baseline {
    /// By property and way, in sorted order.
    entries: IndexMap<(String, Way), KnownFailure>,
}

/// One entry of a [`Baseline`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct KnownFailure {
    /// The property's name.
    pub property: String,
    /// For a property that is a conjunction: the text of the side that is violated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    /// The values of its variables, but for those of times and traces.
    #[serde(default)]
    pub bindings: Bindings,
    /// Why it is accepted, or nothing.
    #[serde(default)]
    pub reason: String,
}

/// The entries of a baseline that no violation matched.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Unmatched {
    /// Those that no longer occur: their property was checked on every trace, or is no longer in the file.
    pub gone: Vec<KnownFailure>,
    /// The others.
    pub unchecked: Vec<KnownFailure>,
}

impl KnownFailure {
    pub(super) fn way(&self) -> Way {
        Way { part: self.part.clone(), bindings: self.bindings.clone() }
    }
}

impl Baseline {
    pub(crate) const VERSION: u32 = 1;

    /// Its entries, sorted by property and bindings.
    pub fn failures(&self) -> impl ExactSizeIterator<Item = &KnownFailure> {
        self.entries.values()
    }

    /// A merge of two branches may have an entry twice, and then it gets both reasons.
    pub(super) fn of(failures: impl IntoIterator<Item = KnownFailure>) -> Baseline {
        let mut entries = IndexMap::<(String, Way), KnownFailure>::new();
        for failure in failures {
            let more = failure.reason.clone();
            let reason = &mut entries.entry((failure.property.clone(), failure.way())).or_insert(failure).reason;
            if !reason.contains(&more) {
                *reason = if reason.is_empty() { more } else { format!("{reason}; {more}") };
            }
        }
        entries.sort_by(|(name, way), _, (other, other_way), _| name.cmp(other).then_with(|| way.order(other_way)));
        Baseline { entries }
    }

    pub(super) fn find(&self, property: &str, way: &Way) -> Option<&KnownFailure> {
        self.entries.get(&(property.to_owned(), way.clone()))
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    failures: Vec<KnownFailure>,
}

impl Serialize for Baseline {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored { version: Baseline::VERSION, failures: self.failures().cloned().collect() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Baseline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Baseline, D::Error> {
        Ok(Baseline::of(Stored::deserialize(deserializer)?.failures))
    }
}
