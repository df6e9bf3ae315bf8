//! All that stays the same while a log is followed.

use super::keys::Keying;
use super::needs;
use crate::check::checklist::{Checklist, Compiled};
use crate::check::settings::Settings;
use crate::error::{Diagnostic, Error, Result};
use crate::eval::LivePlans;
use crate::read::{Fields, ReadContext, ReadOptions};
use crate::spec::{Property, Spec};
use crate::term::Number;

/// What a stream is told.
#[derive(Clone, Debug)]
pub(crate) struct StreamSetup {
    pub name: String,
    pub spec: Spec,
    pub settings: Settings,
    pub statements: Vec<ReadOptions>,
    pub fields: Fields,
    /// By how much a record's stamp may lie before that of an earlier record.
    pub lateness: Number,
    /// Whether only the final report is wanted.
    pub is_quiet: bool,
}

#[derive(Debug)]
pub(super) struct Setup {
    pub given: StreamSetup,
    compiled: Compiled,
    pub plans: LivePlans,
    /// For each of the plans' queries: the index of its property.
    pub evaluated: Vec<usize>,
    /// The properties that only name their children, each with those, and after all that it names.
    pub conjunctions: Vec<(usize, Vec<usize>)>,
    /// Why nothing can be forgotten. Empty if it can.
    pub kept: Vec<Diagnostic>,
    /// For each query: whether its violations can be screened for. `keying` is that of all such.
    pub is_keyed: Vec<bool>,
    pub keying: Keying,
}

impl StreamSetup {
    /// Whether records come in order, and each is true at the one point of its stamp.
    fn has_plain_records(&self) -> bool {
        let is_plain = |options: &ReadOptions| !options.has_spans() && options.each_record != Some(true);
        self.lateness == Number::ZERO && matches!(&self.statements[..], [only] if is_plain(only))
    }
}

impl Setup {
    pub fn new(given: StreamSetup) -> Result<Setup> {
        let StreamSetup { spec, settings, statements, .. } = &given;
        let compiled = Compiled::new(spec, settings)?;
        Error::unless_empty(compiled.refusals.clone())?;
        let (mut evaluated, mut conjunctions, mut kept) = (Vec::new(), Vec::new(), Vec::new());
        for (index, property) in
            spec.properties.iter().enumerate().filter(|(index, _)| compiled.queries[*index].is_some())
        {
            if property.is_global() {
                kept.push(needs::of_property(spec, property, needs::OVER_ALL_TRACES));
                continue;
            }
            kept.extend(
                compiled.explained.contains(&index).then(|| needs::of_property(spec, property, needs::WANTS_EVIDENCE)),
            );
            match compiled.named_children[&index].iter().copied().collect() {
                Some(members) => conjunctions.push((index, members)),
                None => evaluated.push(index),
            }
        }
        conjunctions.sort_by_cached_key(|&(index, _)| spec.tree.below(index).len());
        kept.extend((!settings.options.by.is_empty()).then(|| needs::of_option("the traces are grouped with --by")));
        if statements.iter().any(|options| options.timeless) {
            kept.push(needs::of_option("a timeless record changes every point, so nothing is certain before the end"));
        }
        let properties: Vec<&Property> = evaluated.iter().map(|&index| &*spec.properties[index]).collect();
        let plans = LivePlans::new(&properties, settings.options.complete, spec.slots, !kept.is_empty());
        let obstacles = properties.iter().zip(&plans.obstacles);
        kept.extend(
            obstacles.filter_map(|(property, obstacle)| {
                Some(needs::of_property(spec, property, needs::reason((*obstacle)?)))
            }),
        );
        let keyings = properties.iter().map(|property| Keying::of(property));
        let keyings: Vec<_> = keyings.map(|own| own.filter(|_| kept.is_empty() && given.has_plain_records())).collect();
        let (is_keyed, mut keying) = (keyings.iter().map(Option::is_some).collect(), Keying::default());
        keyings.into_iter().flatten().for_each(|own| keying.add(own));
        Ok(Setup { given, compiled, plans, evaluated, conjunctions, kept, is_keyed, keying })
    }

    pub fn checklist(&self) -> Checklist<'_> {
        Checklist::new(&self.given.spec, &self.given.settings, &self.compiled)
    }

    pub fn context(&self) -> ReadContext<'_> {
        let StreamSetup { statements, fields, settings, .. } = &self.given;
        ReadContext { statements, flags: &statements[0], fields, threads: 1, interrupt: &settings.interrupt }
    }
}
