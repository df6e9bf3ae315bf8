//! A bounded picture of one trace: the timelines and the storyline that the HTML report draws.

mod canvas;
mod lanes;
mod patterns;
mod story;
mod thin;

use super::{Explainer, all_atoms};
use crate::eval::{Instance, Probe};
use crate::spec::{Atom, Part, Spec};
use crate::trace::Trace;
use canvas::{Canvas, Row, View};
use indexmap::IndexMap;
use lanes::Surveyor;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use story::Story;

/// The marks that the thinned rows of one picture share.
const MARKS: usize = 16_000;
/// The rows of the view of a whole trace, and those that the views of the properties share.
const OVERVIEW_ROWS: usize = 200;
const PROPERTY_ROWS: usize = 900;
/// The rows that one atom of a counterexample may have, where it still has variables.
const ROWS_PER_OWN_ATOM: usize = 6;

/// All times are stamps, and a stretch excludes its end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Picture {
    pub trace: String,
    pub fails: bool,
    span: [f64; 2],
    step: f64,
    #[serde(default)]
    points: u64,
    /// Whether the trace writes its times as dates.
    dated: bool,
    /// See [`Canvas::times`].
    #[serde(default)]
    times: Vec<(f64, String)>,
    /// Those that are drawn exactly, each once.
    #[serde(default)]
    rows: Vec<Row>,
    overview: View,
    properties: IndexMap<String, Views>,
    story: Option<Story>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Views {
    atoms: View,
    examples: Vec<View>,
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
    pub fn new(part: &Part, instance: &Instance, point: Option<u64>, explainer: &Explainer) -> Scene {
        let (cited, trace) = (&explainer.cited, explainer.probe.trace());
        let written = patterns::written(&part.body);
        let own = written.iter().map(|atom| Probe::filled(atom, &instance.given));
        let facts = cited.iter().filter_map(|fact| patterns::of_fact(fact.table, fact.row, trace));
        let rivals = written.iter().filter_map(|atom| patterns::rivals(atom, &instance.given));
        let mut points: Vec<u64> = point.into_iter().chain(cited.iter().map(|fact| fact.point)).collect();
        points.extend(points.is_empty().then_some(instance.point));
        Scene { atoms: own.chain(facts.take(12)).chain(rivals).collect(), points }
    }
}

impl Picture {
    /// `scenes` are by the index of the property. Their views are drawn first, while there is room to be exact.
    pub fn new(spec: &Spec, trace: &Trace, fails: bool, scenes: &BTreeMap<usize, Vec<Scene>>) -> Picture {
        let share = MARKS / (1 + spec.properties.len() + scenes.values().map(Vec::len).sum::<usize>());
        let rows = (PROPERTY_ROWS / spec.properties.len().max(1)).min(40);
        let (mut surveyor, mut canvas) = (Surveyor::new(trace), Canvas::new(trace));
        let mut examples = BTreeMap::<usize, Vec<View>>::new();
        // The first counterexample of each property, then the second of each, and so on.
        for position in 0..scenes.values().map(Vec::len).max().unwrap_or(0) {
            for (index, scene) in scenes.iter().filter_map(|(index, own)| Some((*index, own.get(position)?))) {
                let lanes = surveyor.survey_each(&scene.atoms, scene.points[0], ROWS_PER_OWN_ATOM);
                examples.entry(index).or_default().push(canvas.view(lanes, share, &scene.points));
            }
        }
        let mut properties = IndexMap::new();
        for (index, property) in spec.properties.iter().enumerate().filter(|(_, property)| !property.is_global()) {
            let atoms = canvas.view(surveyor.survey(&patterns::written(&property.formula), 0, rows), share, &[]);
            properties
                .insert(property.name.clone(), Views { atoms, examples: examples.remove(&index).unwrap_or_default() });
        }
        let overview = canvas.view(surveyor.survey(&all_atoms(trace), 0, OVERVIEW_ROWS), MARKS / 4, &[]);
        let first_failure = scenes.values().flatten().map(|scene| scene.points[0]).min();
        Picture {
            trace: trace.name().into(),
            fails,
            span: thin::stamps(trace, 0, trace.points()),
            step: trace.clock.step().to_f64(),
            points: trace.points(),
            dated: trace.date(0).is_some(),
            times: canvas.times(),
            rows: canvas.into_rows(),
            overview,
            properties,
            story: Story::new(spec, trace, first_failure.unwrap_or(0)),
        }
    }
}
