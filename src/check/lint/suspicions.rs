//! The slips that only the values of a trace can show. Each is looked for in every trace, until one clears it.

use super::base_cases::{RunningValue, running_values};
use super::demands::{Demand, Need, demands};
use super::fit::call_fit;
use super::merges::{Addends, addends};
use super::vocabulary::{Fit, Misfit, Vocabulary};
use crate::check::shard::fingerprint;
use crate::error::{Allowed, Code};
use crate::eval::{Compiler, Probe, Query};
use crate::spec::{Atom, Binder, Formula, Kind, Mention, Property, Spec};
use crate::syntax::{Fault, Span};
use crate::term::Term;
use crate::time::Window;
use crate::trace::Trace;
use indexmap::IndexMap;
use std::sync::atomic::{AtomicBool, Ordering};

/// By a key that is the same in every shard.
#[derive(Debug, Default)]
pub(crate) struct Suspicions(IndexMap<String, Suspicion>);

#[derive(Debug)]
struct Suspicion {
    code: Code,
    span: Span,
    test: Test,
}

#[derive(Debug)]
enum Test {
    Demand(Demand),
    Call(String, usize),
    Addends(Addends),
    /// A property that fails where the slip shows.
    Refuted(Box<(Query, Misfit)>),
}

/// For each suspicion: whether some trace of this run has cleared it. It only saves work.
#[derive(Debug, Default)]
pub(crate) struct Cleared(Vec<AtomicBool>);

impl Suspicions {
    pub fn add(&mut self, property: &Property, allowed: Allowed, spec: &Spec, compiler: &mut Compiler) {
        let mut add = |code: Code, span: Span, description: String, test: &mut dyn FnMut() -> Test| {
            if !allowed.has(code) {
                let key = fingerprint([format!("{span:?}"), description].iter().map(String::as_str));
                self.0.entry(key).or_insert_with(|| Suspicion { code, span, test: test() });
            }
        };
        for demand in demands(&property.formula) {
            let is_declared = |term: &Term| matches!(term, Term::Text(text) if spec.absent.contains(text));
            let code = match &demand.need {
                Need::Field(_, field) if spec.declared.contains(field) => continue,
                Need::Like(constants) if constants.iter().all(is_declared) => continue,
                Need::Part(text) | Need::Matched(text) | Need::Starred(text) if spec.absent.contains(text) => continue,
                Need::Field(..) => Code::UnknownField,
                Need::Part(_) | Need::Matched(_) | Need::Starred(_) | Need::OwnSpelling(_) => Code::UnknownValue,
                Need::Like(_) | Need::Number | Need::List | Need::Length | Need::Compound(_) | Need::Shared(_) => {
                    Code::WrongKind
                }
            };
            add(code, demand.span, format!("{demand:?}"), &mut || Test::Demand(demand.clone()));
        }
        for (span, mention) in &property.uses.mentions {
            if let Mention::Call(name, arity) = mention
                && !spec.declared.contains(name)
            {
                add(Code::UnknownFunction, *span, name.clone(), &mut || Test::Call(name.clone(), *arity));
            }
        }
        for addends in addends(&property.formula) {
            add(Code::MergedValues, addends.span, format!("{addends:?}"), &mut || Test::Addends(addends.clone()));
        }
        for RunningValue { span, name, is_missing } in
            running_values(&property.formula).into_iter().filter(|_| !property.is_global())
        {
            add(Code::NoBaseCase, span, name.into(), &mut || {
                let misfit = Misfit::new(
                    format!(
                        "`{name}` has no value at a point that has its record, so a comparison with it is false there"
                    ),
                    "it needs a value to start from: write `if(known(before(X)), before(X), 0)` for `before(X)`"
                        .to_owned(),
                );
                let query = compiler.compile(&property.variant(is_missing.clone().negated()), true);
                Test::Refuted(Box::new((query, misfit)))
            });
        }
        for (binder, sort) in
            property.uses.before_sorts.iter().filter(|_| !property.is_global() && !property.uses.has_intervals)
        {
            add(Code::LastSort, binder.span, format!("{:?}", binder.var), &mut || {
                let name = &binder.name;
                let misfit = Misfit::new(
                    format!(
                        "`{name}` has no sort, and stands where a trace has both members of `{sort}` and other values"
                    ),
                    format!(
                        "a sort belongs to one variable, so write `{name}: {sort}`; if `{name}` may be anything, put it last"
                    ),
                );
                let query = compiler.compile(&property.variant(mixes_sort(&property.formula, binder).negated()), true);
                Test::Refuted(Box::new((query, misfit)))
            });
        }
    }

    pub fn none_cleared(&self) -> Cleared {
        Cleared(self.0.iter().map(|_| AtomicBool::new(false)).collect())
    }

    /// Adds what one trace shows to its vocabulary. `fails` says whether a property fails on it.
    pub fn examine(
        &self,
        trace: &Trace,
        cleared: &Cleared,
        fails: &mut dyn FnMut(&Query) -> bool,
        found: &mut Vocabulary,
    ) {
        let mut probe = None;
        for ((key, suspicion), cleared) in
            self.0.iter().zip(&cleared.0).filter(|(_, cleared)| !cleared.load(Ordering::Relaxed))
        {
            let probe = probe.get_or_insert_with(|| Probe::new(trace, 0));
            let fit = match &suspicion.test {
                Test::Demand(demand) => demand.fit(probe),
                Test::Call(name, arity) => call_fit(name, *arity, trace),
                Test::Addends(addends) => addends.fit(probe),
                Test::Refuted(refuted) if fails(&refuted.0) => Fit::No(refuted.1.clone()),
                Test::Refuted(_) => Fit::Unknown,
            };
            match fit {
                Fit::Yes => {
                    cleared.store(true, Ordering::Relaxed);
                    found.cleared.insert(key.clone());
                }
                Fit::No(misfit) => _ = found.misfits.insert(key.clone(), misfit),
                Fit::Unknown => {}
            }
        }
    }

    /// One for each place, unless one of the `others` lies in it, and so names the cause more closely.
    pub fn warnings(&self, seen: &Vocabulary, others: &[Fault]) -> Vec<Fault> {
        let mut warnings: Vec<Fault> = Vec::new();
        for (key, Suspicion { code, span, .. }) in &self.0 {
            let names_cause =
                |other: &Fault| matches!(other.code, Code::UnknownValue | Code::WrongKind) && span.covers(other.span);
            let is_told = *code == Code::WrongKind && others.iter().any(names_cause)
                || warnings.iter().any(|known| (known.code, known.span) == (*code, *span));
            if let Some(misfit) = seen.misfits.get(key).filter(|_| !is_told) {
                warnings.push(Fault::new(*code, *span, &misfit.message).hint(&misfit.hint));
            }
        }
        warnings
    }
}

/// That in some atom the variable stands for a member of its sort at one time, and for another value at another.
fn mixes_sort(formula: &Formula, binder: &Binder) -> Formula {
    let node = |kind: Kind| Formula::new(kind, binder.span);
    let mut atoms: Vec<Atom> = Vec::new();
    formula.walk(&mut |part| {
        if let Kind::Atom(atom) = &*part.kind
            && atom.vars().contains(&binder.var)
        {
            let own = atom.map_vars(|var| {
                if var == binder.var { crate::spec::Pattern::Var(var) } else { crate::spec::Pattern::Any }
            });
            atoms.extend((!atoms.contains(&own)).then_some(own));
        }
    });
    // A sort that has other variables in it cannot be asked by itself.
    let sort = binder.sort.iter().filter(|sort| sort.is_closed_but_for(binder.var));
    let mixes = |(atom, sort): (&Atom, &Formula)| {
        let occurs = |test: Formula| {
            let ever = node(Kind::Sometime(Window::EVERYWHERE, node(Kind::Atom(atom.clone()))));
            node(Kind::Exists(vec![Binder { sort: None, ..binder.clone() }], node(Kind::And(vec![ever, test]))))
        };
        node(Kind::And(vec![occurs(sort.clone()), occurs(sort.clone().negated())]))
    };
    node(Kind::Or(sort.flat_map(|sort| atoms.iter().map(move |atom| (atom, sort))).map(mixes).collect()))
}
