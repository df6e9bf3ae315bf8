//! What to check, compiled once for all traces.

use super::lint::{Cleared, Mentions, Reliances, Suspicions, shape_warnings, unrestricted_warning};
use super::options::Options;
use super::rates::{RateQueries, VacuousRates};
use super::report_quota::ReportQuota;
use super::settings::Settings;
use super::settle::allow_sequential;
use crate::error::{Allowed, Code, Diagnostic, Error, Result};
use crate::eval::{Compiler, Query};
use crate::spec::{Kind, Part, Property, Question, Rated, Spec, Words};
use crate::syntax::Fault;
use crate::term::Term;
use crate::trace::Trace;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

/// One run of the checker.
#[derive(Debug)]
pub(crate) struct Checklist<'s> {
    pub spec: &'s Spec,
    pub settings: &'s Settings,
    pub compiled: &'s Compiled,
    /// The threads that the work on one trace may use.
    pub threads_for_one: usize,
    pub(super) quota: Arc<ReportQuota>,
    pub(super) cleared: Cleared,
}

/// The part of a checklist that serves any number of runs.
#[derive(Debug)]
pub(crate) struct Compiled {
    /// For each property that may be needed.
    pub(super) queries: Vec<Option<Query>>,
    /// For each property that may be needed, and each of its parts: the child that the part only names, if it does.
    pub(super) named_children: HashMap<usize, Vec<Option<usize>>>,
    /// For each rate that may be needed.
    pub(super) rated: Vec<Option<RateQueries>>,
    /// By the index of the property.
    pub(super) vacuous_rates: BTreeMap<usize, VacuousRates>,
    /// The properties whose evidence is wanted.
    pub(super) explained: BTreeSet<usize>,
    /// The properties that are checked whatever the diagnosis finds.
    pub(super) always: Vec<usize>,
    /// The roots under which every property is about one trace, and the others.
    pub(super) local_roots: Vec<usize>,
    pub(super) global_roots: Vec<usize>,
    pub(super) mentions: Mentions,
    pub(super) suspicions: Suspicions,
    /// Of each property that may be needed, with the warnings that it silences.
    pub(super) reliances: Vec<(Reliances, Allowed)>,
    /// The warnings that all those properties silence.
    pub(super) allowed: Allowed,
    pub(super) warnings: Vec<Fault>,
    pub(super) refusals: Vec<Diagnostic>,
    /// Whether some variable ranges over every value of the trace, so that no field can be skipped.
    any_unrestricted: bool,
    /// For traces that have some of the spec's functions as atoms or terms.
    variants: Mutex<HashMap<Words, Arc<Variant>>>,
}

type Variant = Result<(Spec, Compiled)>;

impl Compiled {
    /// Of the options, it reads only `top_down`, `complete`, `properties`, `roots` and `explain`.
    pub fn new(spec: &Spec, settings: &Settings) -> Result<Compiled> {
        let options = &settings.options;
        if spec.properties.is_empty() {
            let fault = Diagnostic::new(Code::NoProperty, "this file has no property").in_file(spec.sources.name(0));
            return Err(fault.hint("write one as `property NAME: FORMULA`; nothing passes by being empty").into());
        }
        let (mut always, roots) = select(spec, options)?;
        let explained = options.explain.iter().map(|name| spec.index_of(name)).collect::<Result<BTreeSet<usize>>>()?;
        always.extend(&explained);
        if settings.baseline.is_some() {
            add_named(spec, &mut always, &roots, options.top_down);
        }
        let needed: BTreeSet<usize> =
            roots.iter().flat_map(|&root| spec.tree.below(root)).chain(always.iter().copied()).collect();
        let is_global = |root: &usize| spec.tree.below(*root).iter().any(|&node| spec.properties[node].is_global());
        let (global_roots, local_roots) = roots.into_iter().partition(is_global);
        let refusals = needed
            .iter()
            .filter_map(|&index| Some(spec.sources.diagnostic(spec.properties[index].refusal.clone()?)))
            .collect();
        let mut compiled = Compiled {
            refusals,
            named_children: needed.iter().map(|&index| (index, named_children(spec, index, &needed))).collect(),
            queries: spec.properties.iter().map(|_| None).collect(),
            rated: spec.rated.iter().map(|_| None).collect(),
            vacuous_rates: BTreeMap::new(),
            explained,
            always: always.into_iter().collect(),
            local_roots,
            global_roots,
            mentions: Mentions::default(),
            suspicions: Suspicions::default(),
            reliances: Vec::new(),
            allowed: Allowed::ALL,
            warnings: spec.foreign.warnings.iter().filter(|warning| !spec.allowed.has(warning.code)).cloned().collect(),
            any_unrestricted: false,
            variants: Mutex::default(),
        };
        let mut compiler = Compiler::default();
        let mut linted = HashSet::new();
        for index in needed.into_iter().filter(|&index| spec.properties[index].refusal.is_none()) {
            compiled.add(index, spec, &mut compiler, options.complete, &mut linted);
        }
        Ok(compiled)
    }

    /// `linted` has the properties whose slips have been looked for, each with what was silenced then.
    fn add(
        &mut self,
        index: usize,
        spec: &Spec,
        compiler: &mut Compiler,
        complete: bool,
        linted: &mut HashSet<(*const Property, Allowed)>,
    ) {
        let property = &spec.properties[index];
        let reached = spec.reached(property);
        let allowed = reached[0].1;
        self.allowed = self.allowed.and(allowed);
        let stamp_fields: Vec<&String> = spec.read_statements.iter().flat_map(|options| &options.times).collect();
        let mut unsupplied = Vec::new();
        let mut compile = |property: &Property| {
            let query = compiler.compile(property, complete);
            self.reliances.push((Reliances::of(property, spec, &stamp_fields), allowed));
            self.any_unrestricted |= !query.unrestricted.is_empty();
            unsupplied.extend(query.unsupplied.iter().copied());
            query
        };
        self.queries[index] = Some(compile(property));
        for &rate in &property.uses.rates {
            let Rated { property, given, .. } = &spec.rated[rate];
            self.rated[rate] = Some(RateQueries {
                property: compile(property),
                given: given.as_deref().map(&mut compile),
                applied: None,
            });
        }
        for &rate in &property.uses.rates {
            if let (Some(queries), Some(applied)) = (&mut self.rated[rate], &spec.rated[rate].applied) {
                queries.applied = Some(compiler.compile(applied, complete));
            }
        }
        self.vacuous_rates.extend(VacuousRates::of(property, spec, compiler, complete).map(|rates| (index, rates)));

        for (property, allowed) in reached {
            let (mut warnings, blamed) = shape_warnings(property, &spec.sources);
            let own = unsupplied
                .iter()
                .filter(|var| !blamed.contains(var))
                .filter_map(|&var| property.formula.own_binder(var));
            warnings.extend(own.map(|binder| unrestricted_warning(binder, property)));
            self.warnings.extend(warnings.into_iter().filter(|warning| !allowed.has(warning.code)));
            if linted.insert((property, allowed)) {
                self.mentions.extend(&property.uses.mentions, allowed);
                self.suspicions.add(property, allowed, spec, compiler);
            }
        }
    }

    /// The warnings that can be given when there is no trace.
    pub fn warnings_without_traces(&self, spec: &Spec) -> Vec<Fault> {
        // A model may well make such atoms itself.
        let operators =
            if spec.model.clock.is_none() { self.mentions.operator_warnings(&spec.declared) } else { Vec::new() };
        [self.warnings.clone(), operators].concat()
    }

    /// The name of each property that may be needed, and the lines that describe its plan.
    pub fn plans<'s>(&self, spec: &'s Spec) -> impl Iterator<Item = (&'s str, Vec<String>)> {
        let compiled = spec.properties.iter().zip(&self.queries);
        compiled.filter_map(|(property, query)| Some((property.name.as_str(), query.as_ref()?.describe(property))))
    }

    /// The fields of a log that the properties name, and whether all the others must be read too.
    pub fn fields(&self) -> (HashSet<String>, bool) {
        (self.mentions.fields(), self.any_unrestricted)
    }
}

impl<'s> Checklist<'s> {
    pub fn new(spec: &'s Spec, settings: &'s Settings, compiled: &'s Compiled) -> Checklist<'s> {
        let quota = Arc::new(ReportQuota::new(spec.properties.len(), !settings.is_sifting, settings.options.timelines));
        Checklist { spec, settings, compiled, threads_for_one: 1, quota, cleared: compiled.suspicions.none_cleared() }
    }

    /// Does some work with the checklist in which the calls of these words are left to the traces.
    pub(super) fn leaving<T>(
        &self,
        words: Words,
        work: impl FnOnce(&Checklist<'_>) -> T,
    ) -> Result<T, Vec<Diagnostic>> {
        if words.is_empty() {
            return Ok(work(self));
        }
        let compile = || {
            let spec = self.spec.leaving(words)?;
            Compiled::new(&spec, self.settings).map(|compiled| (spec, compiled))
        };
        let mut variants = self.compiled.variants.lock().unwrap_or_else(PoisonError::into_inner);
        let variant = variants.entry(words).or_insert_with(|| Arc::new(compile())).clone();
        drop(variants);
        match &*variant {
            Ok((spec, compiled)) => {
                let cleared = compiled.suspicions.none_cleared();
                Ok(work(&Checklist { spec, compiled, cleared, quota: self.quota.clone(), ..*self }))
            }
            Err(error) => {
                let hint = "a trace has an atom or a term with the name of this function, so the call means that";
                Err(error.diagnostics().iter().map(|fault| fault.clone().hint(hint)).collect())
            }
        }
    }

    /// The properties that may be checked.
    pub(super) fn needed(&self) -> impl Iterator<Item = &Property> {
        let compiled = self.spec.properties.iter().zip(&self.compiled.queries).filter(|(_, query)| query.is_some());
        compiled.map(|(property, _)| &**property)
    }

    /// For properties that pick traces by name: warns of the first trace that none picks, and of the first name that no
    /// trace has.
    pub(super) fn naming_warnings(&self, aligned: &[Trace]) -> Vec<Diagnostic> {
        // An atom without the name of a trace is read in all of them.
        let mut named: Vec<(Option<&Term>, &Property)> = Vec::new();
        for property in self.needed() {
            let atoms = property.uses.partitions.iter().flat_map(|partition| &partition.atoms);
            named.extend(atoms.map(|(name, _)| (name.as_ref(), property)));
        }
        let reads_all = named.is_empty() || self.needed().any(|property| !property.is_aligned());
        let is_read =
            |trace: &Trace| reads_all || named.iter().any(|(name, _)| name.is_none_or(|name| *name == trace.label()));
        let mut warnings = Vec::new();
        if let Some(trace) = aligned.iter().find(|trace| !is_read(trace)) {
            let warning = Diagnostic::new(
                Code::UnknownTrace,
                format!("no property looks at this trace, which is `{}`", trace.label()),
            );
            warnings.push(warning.in_file(trace.name()).hint("quantify over the sort `TRACE` to check every trace"));
        }
        let is_absent = |name: &Term| aligned.iter().all(|trace| trace.label() != *name);
        if let Some((Some(name), property)) = named.iter().find(|(name, _)| name.is_some_and(is_absent)) {
            let fault = Fault::new(
                Code::UnknownTrace,
                property.span,
                format!("there is no trace `{name}`, so nothing holds in it"),
            );
            warnings.push(self.spec.sources.diagnostic(fault));
        }
        warnings
    }

    /// The properties that need all the traces at hand.
    fn comparing_traces(&self) -> impl Iterator<Item = &Property> {
        self.needed().filter(|property| property.uses.compares_traces)
    }

    /// Whether the traces are needed again after each has been examined.
    pub fn keeps_traces(&self) -> bool {
        let walks_all_traces = self.settings.options.top_down && !self.compiled.global_roots.is_empty();
        walks_all_traces || self.comparing_traces().next().is_some()
    }

    /// Fails if a sequential test is asked for, and cannot be made.
    pub fn allow_sampling(&self) -> Result<()> {
        self.settings.sampling.confidence().map_or(Ok(()), |_| allow_sequential(self.spec, self.needed()))
    }

    /// Fails if the check needs traces of different shards at once.
    pub fn allow_shards(&self) -> Result<()> {
        let mut faults = Vec::new();
        for property in self.comparing_traces() {
            let message =
                format!("`{}` compares traces with one another, so it cannot be checked in shards", property.name);
            let hint = "choose the others with --property, and check this one on one machine";
            faults.push(Fault::new(Code::Usage, property.span, message).hint(hint));
        }
        if faults.is_empty()
            && self.keeps_traces()
            && let Some(&root) = self.compiled.global_roots.first()
        {
            let root = &self.spec.properties[root];
            let message =
                format!("the walk down from `{}` needs all the traces, so it cannot be made in shards", root.name);
            faults.push(
                Fault::new(Code::Usage, root.span, message)
                    .hint("`verify` can be sharded, and gives the diagnosis too"),
            );
        }
        Error::unless_empty(self.spec.sources.diagnostics(faults))
    }
}

fn named_children(spec: &Spec, parent: usize, needed: &BTreeSet<usize>) -> Vec<Option<usize>> {
    let property = &spec.properties[parent];
    let children = spec.tree.children(parent).iter().filter(|child| needed.contains(child) && !property.is_global());
    let children: HashMap<&str, usize> = children.map(|&child| (spec.properties[child].name.as_str(), child)).collect();
    let named = |part: &Part| {
        let Kind::Verdict(named, Question::Holds) = &*part.body.kind else { return None };
        children.get(named.name.as_str()).copied().filter(|_| !part.at_every_point && part.binders.is_empty())
    };
    property.parts.iter().map(named).collect()
}

/// Adds the properties that those to be checked name. Else a new failure of one could hide behind the known failure of
/// the property that names it. The walk from a root comes to the children of what fails by itself.
fn add_named(spec: &Spec, always: &mut BTreeSet<usize>, roots: &BTreeSet<usize>, top_down: bool) {
    let checked: BTreeSet<usize> = roots.iter().flat_map(|&root| spec.tree.below(root)).chain(always.clone()).collect();
    for index in checked {
        let is_walked = |named: &usize| top_down && roots.iter().any(|&root| spec.tree.below(root).contains(named));
        let names = spec.properties[index].leaves().into_iter().filter_map(|(_, name)| name);
        always.extend(names.filter_map(|name| spec.index_of(name).ok()).filter(|named| !is_walked(named)));
    }
}

/// The properties to check in any case, and the roots to diagnose.
fn select(spec: &Spec, options: &Options) -> Result<(BTreeSet<usize>, BTreeSet<usize>)> {
    let named = |names: &[String]| names.iter().map(|name| spec.index_of(name)).collect::<Result<BTreeSet<usize>>>();
    let mut always = named(&options.properties)?;
    let mut roots = named(&options.roots)?;
    if roots.is_empty() && always.is_empty() {
        roots.extend(&spec.tree.roots);
        let below_a_root: HashSet<usize> = roots.iter().flat_map(|&root| spec.tree.below(root)).collect();
        always.extend((0..spec.properties.len()).filter(|index| !below_a_root.contains(index)));
    }
    let diagnosed = |index: &usize| {
        if options.top_down { !spec.tree.children(*index).is_empty() } else { spec.tree.roots.contains(index) }
    };
    roots.extend(always.iter().copied().filter(diagnosed));
    if !options.top_down && options.properties.is_empty() {
        always.extend(0..spec.properties.len());
    }
    Ok((always, roots))
}
