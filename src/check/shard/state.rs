//! What the report of a shard must carry for the shards to be merged.

use super::part::Shard;
use crate::check::baseline::Baseline;
use crate::check::evidence::Evidence;
use crate::check::exhibit::Episodes;
use crate::check::groups::SettingTally;
use crate::check::lint::Vocabulary;
use crate::check::options::Options;
use crate::check::settle::Sampling;
use crate::check::shown::Bindings;
use crate::explain::Picture;
use crate::spec::Bundle;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

/// The `shard` member of a JSON report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ShardState {
    pub part: Shard,
    pub(in crate::check) properties: Bundle,
    /// What all the shards must have in common: the options [without the reporting flags](Options::without_reporting).
    #[serde(deserialize_with = "stored_options")]
    pub(in crate::check) options: Options,
    /// A fingerprint of the traces or runs of all the shards.
    pub(in crate::check) inputs: String,
    pub(in crate::check) brief: bool,
    pub(in crate::check) deny_vacuous: bool,
    pub(in crate::check) deny_warnings: bool,
    /// For each listed trace: how many of the report's results are its own, and how many of its diagnoses.
    pub(in crate::check) listed: Vec<[usize; 2]>,
    /// On how many traces each rated formula holds.
    pub(in crate::check) rated: Vec<u64>,
    /// For each: on how many traces its `given` does not hold, and on how many it is vacuous. Empty if all are 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(in crate::check) rated_apart: Vec<[u64; 2]>,
    pub(in crate::check) vocabulary: Vocabulary,
    #[serde(serialize_with = "on_one_line")]
    pub(in crate::check) pictures: Option<Vec<Picture>>,
    /// For each of the pictures.
    #[serde(default, serialize_with = "on_one_line")]
    pub(in crate::check) episodes: Vec<Episodes>,
    /// The evidence on its first trace.
    #[serde(default, serialize_with = "on_one_line")]
    pub(in crate::check) sample: Vec<(usize, Evidence)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Baseline>,
    #[serde(default, skip_serializing_if = "Sampling::is_given")]
    pub(in crate::check) sampling: Sampling,
    /// The query, in a shard of `coverage`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::check) covered: Option<String>,
    /// Where traces are grouped by fields.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(in crate::check) settings: Vec<(Bindings, SettingTally)>,
    /// In a shard of a sweep: each setting, with the JSON of its own shard. The other members are then those of the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(in crate::check) sweep: Vec<(Bindings, String)>,
}

/// Indenting would make it several times as large.
fn on_one_line<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    serde_json::value::to_raw_value(value).map_err(serde::ser::Error::custom)?.serialize(serializer)
}

/// The members that `options` has in every stored shard. One without them is damaged, and must not get the defaults.
const STORED_OPTIONS: [&str; 5] = ["top_down", "complete", "properties", "roots", "examples"];

fn stored_options<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Options, D::Error> {
    let members = Map::deserialize(deserializer)?;
    if let Some(missing) = STORED_OPTIONS.into_iter().find(|name| !members.contains_key(*name)) {
        return Err(D::Error::missing_field(missing));
    }
    let options = Options::deserialize(Value::Object(members)).map_err(D::Error::custom)?;
    Ok(options.without_reporting())
}

impl ShardState {
    /// Turns on each reporting flag with which this shard was made.
    pub(in crate::check) fn add_reporting_to(&self, options: &mut Options) {
        options.brief |= self.brief;
        options.timelines |= self.pictures.is_some();
        options.deny_vacuous |= self.deny_vacuous;
        options.deny_warnings |= self.deny_warnings;
    }
}
