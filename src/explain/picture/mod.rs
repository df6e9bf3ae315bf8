//! A bounded picture of one trace: the timelines and the storyline that the HTML report draws.

mod lanes;
mod patterns;
mod story;
mod thin;

use super::{Explainer, all_atoms};
use crate::eval::{Instance, Probe};
use crate::spec::{Atom, Part, Spec};
use crate::trace::Trace;
use indexmap::IndexMap;
use lanes::{Lane, Surveyor};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use story::Story;
use thin::Mark;

/// The marks that the views of one picture share.
const MARKS: usize = 16_000;
/// The marks of one row, however many rows there are or however few.
const DETAIL: std::ops::RangeInclusive<usize> = 12..=600;
/// The rows of the view of a whole trace, and those that the views of the properties share.
const OVERVIEW_ROWS: usize = 200;
const PROPERTY_ROWS: usize = 900;
/// The rows that one atom of a counterexample may have, where it still has variables.
const ROWS_PER_OWN_ATOM: usize = 6;
/// How many counterexamples of a property get a view.
pub(crate) const PICTURED_EXAMPLES: usize = 5;

/// All times are stamps, and a stretch excludes its end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Picture {
    pub trace: String,
    pub fails: bool,
    span: [f64; 2],
    step: f64,
    /// Whether stamps are seconds since 1970.
    dated: bool,
    overview: View,
    properties: IndexMap<String, Views>,
    story: Option<Story>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Views {
    atoms: View,
    examples: Vec<View>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct View {
    rows: Vec<Row>,
    /// Whether matching facts have no row, for want of room.
    crowded: bool,
    /// The stamps of a counterexample and of the facts that it cites.
    focus: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Row {
    atom: String,
    /// False for an atom that is known to be false.
    truth: bool,
    marks: Vec<Mark>,
}

/// What the picture of a counterexample must show.
#[derive(Debug)]
pub(crate) struct Scene {
    atoms: Vec<Atom>,
    /// The counterexample's own point first.
    points: Vec<u64>,
}

impl Scene {
    /// `explainer` is the one that has just explained the instance.
    pub fn new(part: &Part, instance: &Instance, point: Option<u64>, explainer: Option<&Explainer>) -> Scene {
        let cited = explainer.map_or(&[][..], |explainer| &explainer.cited);
        let trace = explainer.map(|explainer| explainer.probe.trace());
        let written = patterns::written(&part.body);
        let own = written.iter().map(|atom| Probe::filled(atom, &instance.given));
        let facts = cited.iter().filter_map(|fact| patterns::of_fact(fact.table, fact.row, trace?));
        let rivals = written.iter().filter_map(|atom| patterns::rivals(atom, &instance.given));
        let mut points: Vec<u64> = point.into_iter().chain(cited.iter().map(|fact| fact.point)).collect();
        points.extend(points.is_empty().then_some(instance.point));
        Scene { atoms: own.chain(facts.take(12)).chain(rivals).collect(), points }
    }
}

impl Picture {
    /// `scenes` are by the index of the property.
    pub fn new(spec: &Spec, trace: &Trace, fails: bool, scenes: &BTreeMap<usize, Vec<Scene>>) -> Picture {
        let share = MARKS / (1 + spec.properties.len() + scenes.values().map(Vec::len).sum::<usize>());
        let rows = (PROPERTY_ROWS / spec.properties.len().max(1)).min(40);
        let mut surveyor = Surveyor::new(trace);
        let overview = View::new(surveyor.survey(&all_atoms(trace), 0, OVERVIEW_ROWS), MARKS / 4, &[], trace);
        let mut properties = IndexMap::new();
        for (index, property) in spec.properties.iter().enumerate().filter(|(_, property)| !property.is_global()) {
            let atoms = View::new(surveyor.survey(&patterns::written(&property.formula), 0, rows), share, &[], trace);
            let view = |scene: &Scene| {
                let lanes = surveyor.survey_each(&scene.atoms, scene.points[0], ROWS_PER_OWN_ATOM);
                View::new(lanes, share, &scene.points, trace)
            };
            let examples = scenes.get(&index).into_iter().flatten().map(view).collect();
            properties.insert(property.name.clone(), Views { atoms, examples });
        }
        let first_failure = scenes.values().flatten().map(|scene| scene.points[0]).min();
        Picture {
            trace: trace.name().into(),
            fails,
            span: thin::stamps(trace, 0, trace.points()),
            step: trace.clock.step().to_f64(),
            dated: trace.date(0).is_some(),
            overview,
            properties,
            story: Story::new(spec, trace, first_failure.unwrap_or(0)),
        }
    }
}

impl View {
    fn new((lanes, crowded): (Vec<Lane>, bool), marks: usize, focus: &[u64], trace: &Trace) -> View {
        // Short rows leave their share to the long ones.
        let long = lanes.iter().filter(|lane| lane.stretches.len() > *DETAIL.start()).count();
        let detail = (marks / long.max(1)).clamp(*DETAIL.start(), *DETAIL.end());
        let row = |lane: Lane| Row {
            atom: super::phrases::shortened(&lane.label),
            truth: lane.truth,
            marks: thin::marks(&lane.stretches, detail, focus, trace),
        };
        let stamps = focus.iter().map(|&point| trace.clock.stamp(point).to_f64());
        View { rows: lanes.into_iter().map(row).collect(), crowded, focus: stamps.collect() }
    }
}
