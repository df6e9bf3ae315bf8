//! What the prover found.

use crate::error::Place;
use crate::explain::Picture;
use serde::Serialize;
use std::fmt;

/// The verdicts on the interlevel relations of a spec.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ProofReport {
    /// The version of the JSON form.
    pub version: u32,
    /// The time from one point of a story to the next.
    pub step: f64,
    /// In the order of their parents in the file.
    pub relations: Vec<Judgement>,
}

/// What is known of an interlevel relation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ProofVerdict {
    /// In every story that goes on without end, with any cast, the parent holds if the children do.
    Proved,
    /// There is a counterexample, which the checker has confirmed.
    Refuted,
    /// There is no proof, and no counterexample within a length and a cast.
    Bounded,
    /// The relation uses something that the prover cannot encode.
    Unsupported,
}

/// The verdict on one relation, and what helps to mend it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Judgement {
    /// The property that is said to follow.
    pub parent: String,
    /// The properties that it is said to follow from.
    pub children: Vec<String>,
    /// Where the parent's name is declared.
    pub place: Place,
    /// What is known.
    pub verdict: ProofVerdict,
    /// If refuted: the counterexample, as the text of a `.trace` file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<String>,
    /// If refuted: the counterexample as the `narrate` templates tell it, with the time before each sentence.
    pub story: Vec<String>,
    /// If refuted: a wider window on the parent with which the relation is proved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub widening: Option<Widening>,
    /// If bounded: the most points of the stories that were searched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<u64>,
    /// If bounded: how many names those stories had, besides the members of sorts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cast: Option<usize>,
    /// If bounded: whether the budget cut the work short.
    pub out_of_budget: bool,
    /// If bounded: whether the search found an endless story that seems to break the relation, on no part of which the
    /// checker shows a gap.
    pub unconfirmed: bool,
    /// If unsupported: what cannot be encoded.
    pub unsupported: Vec<String>,
    /// If proved: the children that the proof did not need.
    pub unneeded: Vec<String>,
    /// Children that cannot hold together, so that anything follows from them.
    pub contradictory: Vec<String>,
    /// The parent and the children that hold in every story.
    pub tautologies: Vec<String>,
    /// For the HTML report: the formula of the parent, and then that of each child.
    #[serde(skip)]
    pub(crate) formulas: Vec<String>,
    /// Of the counterexample.
    #[serde(skip)]
    pub(crate) picture: Option<Box<Picture>>,
}

/// How much wider the parent's window must be, in the story's time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Widening {
    /// How much earlier it must start.
    pub earlier: f64,
    /// How much later it must end.
    pub later: f64,
}

impl Judgement {
    /// How far the search came matters only to a relation that is bounded.
    pub(super) fn forget_search(&mut self) {
        (self.length, self.cast, self.out_of_budget, self.unconfirmed) = (None, None, false, false);
    }
}

impl ProofReport {
    /// Whether every relation is proved.
    pub fn passed(&self) -> bool {
        self.count(ProofVerdict::Proved) == self.relations.len()
    }

    pub(crate) fn count(&self, verdict: ProofVerdict) -> usize {
        self.relations.iter().filter(|relation| relation.verdict == verdict).count()
    }
}

impl fmt::Display for ProofVerdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            ProofVerdict::Proved => "proved",
            ProofVerdict::Refuted => "refuted",
            ProofVerdict::Bounded => "bounded",
            ProofVerdict::Unsupported => "unsupported",
        })
    }
}
