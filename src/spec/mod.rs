//! The meaning of `.ttl` files: names, sorts, definitions and the interlevel graph, lowered to a small core.

// A new variant must be a compile error wherever it has to be thought about.
#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

#[cfg(feature = "lsp")]
mod analysis;
mod bundle;
mod circles;
mod delay;
mod formula;
mod load;
mod lower;
mod model;
mod names;
mod property;
#[cfg(feature = "lsp")]
#[allow(clippy::wildcard_enum_match_arm, reason = "few forms declare a name or test a field")]
mod references;
mod rewrite;
mod scope;
mod terms;
mod tree;
mod uses;
mod words;

pub(crate) use bundle::Bundle;
pub(crate) use delay::Delay;
pub(crate) use formula::*;
pub(crate) use load::files_in;
pub(crate) use model::*;
pub(crate) use scope::{Operand, Scope};
pub(crate) use terms::{Arguments, Atom, Expr, Moment, Pattern, Role, TextFunction, Var};
pub(crate) use tree::Tree;
pub(crate) use uses::{Mention, Partition};
pub(crate) use words::Words;
#[cfg(feature = "lsp")]
pub(crate) use {
    analysis::Analysis,
    load::{Unsaved, resolved},
    lower::READ_OPTIONS,
    names::BUILT_IN_SORTS,
    references::{Reference, Symbol},
};

use crate::error::{Allowed, Code, Diagnostic, Error, Result, nearest};
use crate::syntax::ast::{self, Statement};
use crate::syntax::{Fault, Sources, Span};
use load::Loader;
use lower::Lowerer;
use names::Names;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

/// A loaded `.ttl` file with its imports: properties, the interlevel relations between them, and a model if it has one.
#[derive(Clone, Debug)]
pub struct Spec {
    pub(crate) sources: Arc<Sources>,
    pub(crate) properties: Vec<Arc<Property>>,
    /// The formulas of which properties take the `rate`.
    pub(crate) rated: Vec<Rated>,
    pub(crate) tree: Tree,
    /// The properties that `group` declares.
    pub(crate) groups: HashSet<String>,
    /// Names that draw no warning when no trace has them.
    pub(crate) declared: HashSet<String>,
    /// Those of them that are declared `absent`.
    pub(crate) absent: HashSet<String>,
    /// The warnings that are silenced for all properties.
    pub(crate) allowed: Allowed,
    pub(crate) slots: u32,
    /// The functions that it calls, and that a trace may have as atoms or terms.
    pub(crate) words: Words,
    pub(crate) model: Model,
    pub(crate) foreign: load::Foreign,
    pub(crate) read_statements: Vec<crate::read::ReadOptions>,
    pub(crate) templates: Vec<Template>,
    pub(crate) statements: Arc<Vec<Statement>>,
    /// How many of the sources are files.
    files: u32,
    /// The constants that have been given other values, in order.
    pub(crate) settings: Vec<(String, String)>,
}

impl Spec {
    /// Reads a file and those that it imports.
    pub fn load(path: impl AsRef<Path>) -> Result<Spec> {
        let mut loader = Loader::default();
        loader.file(path.as_ref())?;
        Spec::build(loader)
    }

    /// Reads properties from a text. Its imports are relative to the current folder.
    pub fn parse(text: &str) -> Result<Spec> {
        Spec::parse_named("<properties>", text)
    }

    pub(crate) fn parse_named(name: &str, text: &str) -> Result<Spec> {
        let mut loader = Loader::default();
        loader.text(name.into(), text.into(), Path::new(""));
        Spec::build(loader)
    }

    /// The names of the properties, in the order of the file.
    pub fn properties(&self) -> impl Iterator<Item = &str> {
        self.properties.iter().map(|property| property.name.as_str())
    }

    /// The same spec with another value for one of its constants, as `--set NAME=VALUE` gives it.
    pub fn with_constant(&self, name: &str, value: &str) -> Result<Spec> {
        let settings = self.settings.iter().cloned().chain([(name.into(), value.into())]).collect();
        Ok(Spec { settings, ..self.rebuilt_with(name, value)? })
    }

    fn rebuilt_with(&self, name: &str, value: &str) -> Result<Spec> {
        if self.foreign.constants.iter().any(|known| known == name) {
            let mut loader = Loader::default();
            loader.foreign.settings =
                self.foreign.settings.iter().cloned().chain([(name.into(), value.into())]).collect();
            loader.text(self.sources.name(0).into(), self.sources.file_text(0).into(), Path::new(""));
            return Spec::build(loader);
        }
        let mut loader = self.reopened();
        let value = loader.phrase(&format!("--set {name}"), value)?;
        let old = loader.statements.iter_mut().find_map(|statement| {
            let Statement::Const(known, old) = statement else { return None };
            (known.text == name).then_some(old)
        });
        *old.ok_or_else(|| self.lacks("constant", name, self.constants()))? = value;
        Spec::build(loader)
    }

    /// The names of the constants, which [`with_constant`](Self::with_constant) can change.
    pub fn constants(&self) -> impl Iterator<Item = &str> {
        let own = self.statements.iter().filter_map(|statement| {
            if let Statement::Const(name, _) = statement { Some(name.text.as_str()) } else { None }
        });
        own.chain(self.foreign.constants.iter().map(String::as_str))
    }

    /// The text of a property's formula. That of the core form may lie in a definition.
    pub(crate) fn formula_text(&self, property: &Property) -> String {
        let written = self.statements.iter().find_map(|statement| {
            let Statement::Property { name, formula, .. } = statement else { return None };
            (name.span == property.span).then_some(formula.span)
        });
        self.sources.block(written.unwrap_or(property.formula.span))
    }

    pub(crate) fn has_sort(&self, name: &str) -> bool {
        self.statements.iter().any(|statement| matches!(statement, Statement::Sort(own, _) if own.text == name))
    }

    /// Fails for a model that stands for a family of runs.
    pub(crate) fn one_run(&self) -> Result<()> {
        let [first, _, ..] = self.foreign.runs.as_slice() else { return Ok(()) };
        let choice: Vec<String> = first.settings.iter().map(|(name, value)| format!("--set {name}={value}")).collect();
        let fault = Diagnostic::new(Code::Usage, format!("this model is a family of {} runs", self.foreign.runs.len()))
            .in_file(self.sources.name(0));
        Err(fault.hint(format!("choose one, as `{}`", choice.join(" "))).into())
    }

    /// Whether it has a clock to run on, and is no family of runs.
    pub(crate) fn is_one_model(&self) -> bool {
        self.model.clock.is_some() && self.one_run().is_ok()
    }

    /// Why some properties cannot be checked.
    pub(crate) fn refusals(&self) -> Vec<Diagnostic> {
        self.properties.iter().filter_map(|property| Some(self.sources.diagnostic(property.refusal.clone()?))).collect()
    }

    /// Its statements in the property language. A property that could not be translated is a comment.
    pub(crate) fn as_ttl(&self) -> impl Iterator<Item = String> {
        let is_refused =
            |name: &str| self.properties.iter().any(|property| property.name == name && property.refusal.is_some());
        self.statements.iter().filter_map(move |statement| {
            if let Statement::Property { name, formula, .. } = statement
                && (is_refused(&name.text) || matches!(*formula.kind, ast::Kind::Refused(_)))
            {
                return Some(format!("# The property {:?} could not be translated.\n", name.text));
            }
            crate::syntax::print::statement(statement)
        })
    }

    /// The spec with one more property, the last, which `make` builds from a text that is given apart from any file.
    pub(crate) fn with_phrase(
        &self,
        source: &str,
        text: &str,
        make: impl FnOnce(ast::Expr) -> Result<ast::Expr, Fault>,
    ) -> Result<Spec> {
        let mut loader = self.reopened();
        let phrase = loader.phrase(source, text)?;
        let name = ast::Name { text: source.into(), quoted: true, span: phrase.span };
        let formula = make(phrase).map_err(|fault| loader.sources.diagnostic(fault))?;
        loader.statements.push(Statement::Property { name, description: None, formula });
        Spec::build(loader)
    }

    /// Reads an atom that is given apart from any file, with this spec's constants.
    pub(crate) fn atom(&self, text: &str) -> Result<Atom> {
        let asked = self.with_phrase("atom", text, Ok)?;
        let formula = &asked.properties[asked.properties.len() - 1].formula;
        let fault =
            Fault::new(Code::Formula, formula.span, "one atom is needed here").hint("`_` stands for any argument");
        if let Kind::Atom(atom) = &*formula.kind {
            Ok(atom.clone())
        } else {
            Err(asked.sources.diagnostic(fault).into())
        }
    }

    /// The property, those that it names or takes the rate of, and its recursive definitions, each with the warnings that are silenced on the way.
    pub(crate) fn reached<'s>(&'s self, property: &'s Property) -> Vec<(&'s Property, Allowed)> {
        let mut reached = vec![(property, self.allowed.or(property.allowed))];
        let mut seen = HashSet::new();
        let mut position = 0;
        while let Some(&(outer, allowed)) = reached.get(position) {
            outer.formula.walk(&mut |formula| {
                let inner: Vec<&Arc<Property>> = if let Kind::Verdict(named, _) = &*formula.kind {
                    vec![named]
                } else if let Kind::With(_, Source::Rate(index), _) = &*formula.kind {
                    [&self.rated[*index].property].into_iter().chain(&self.rated[*index].given).collect()
                } else if let Kind::Call(call) = &*formula.kind {
                    call.definitions().collect()
                } else {
                    return;
                };
                let new = inner.into_iter().filter(|inner| seen.insert(Arc::as_ptr(inner)));
                reached.extend(new.map(|inner| (&**inner, allowed.or(inner.allowed))));
            });
            position += 1;
        }
        reached
    }

    /// The index of a property, and those of the properties that it names, however indirectly.
    pub(crate) fn with_named(&self, index: usize) -> impl Iterator<Item = usize> {
        let reached = self.reached(&self.properties[index]).into_iter();
        reached.filter_map(|(property, _)| self.properties.iter().position(|own| std::ptr::eq(&**own, property)))
    }

    /// The same spec for traces that have these words as atoms or terms.
    pub(crate) fn leaving(&self, words: Words) -> Result<Spec> {
        Spec::build_leaving(self.reopened(), words)
    }

    /// A spec of other statements, whose spans are in this one's sources.
    pub(crate) fn with_statements(&self, statements: Vec<Statement>) -> Result<Spec> {
        Spec::build(self.loader_of(statements))
    }

    fn reopened(&self) -> Loader {
        self.loader_of((*self.statements).clone())
    }

    fn loader_of(&self, statements: Vec<Statement>) -> Loader {
        Loader::resume((*self.sources).clone(), self.files, statements, self.foreign.clone())
    }

    /// That the spec has no such thing as `name`.
    pub(crate) fn lacks<'a>(&self, what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
        let fault = Diagnostic::new(Code::Usage, format!("there is no {what} `{name}`")).in_file(self.sources.name(0));
        Diagnostic { hint: nearest(name, known).map(|near| format!("did you mean `{near}`?")), ..fault }.into()
    }

    pub(crate) fn index_of(&self, name: &str) -> Result<usize> {
        self.properties().position(|known| known == name).ok_or_else(|| self.lacks("property", name, self.properties()))
    }

    fn build(loader: Loader) -> Result<Spec> {
        Spec::build_leaving(loader, Words::default())
    }

    fn build_leaving(loader: Loader, left: Words) -> Result<Spec> {
        let (spec, faults) = crate::parallel::on_large_stack(loader, |loader| Spec::lowered(loader, left));
        Error::unless_empty(spec.sources.diagnostics(faults)).map(|()| spec)
    }

    /// With faults, the spec lacks parts, and only its sources and statements are of use.
    fn lowered(loader: Loader, left: Words) -> (Spec, Vec<Fault>) {
        let Loader { sources, statements, mut faults, foreign, files, .. } = loader;
        // A statement that could not be read would make the names that it declares look unknown.
        let all_read = faults.is_empty();
        let grouped = model::with_rules_as_properties(&statements, &mut faults);
        let names = Names::collect(grouped.iter().map(|statement| &**statement), &sources, &mut faults);
        let mut lowerer = Lowerer::new(&names, &sources, left.or(Words::of_model(&statements)));
        lowerer.find_circles();
        let mut found = Vec::new();
        let read_statements = lowerer.read_statements(&statements, &mut found);
        let properties = names
            .properties()
            .filter_map(|name| lowerer.property(name).map_err(|fault| found.push(fault)).ok())
            .collect();
        let rated = lowerer.rated.clone();
        let model = lowerer.model(&statements, &mut found);
        let templates = lowerer.templates(&statements, &mut found);
        found.extend(names.items.values().filter_map(|&(name, meaning)| lowerer.check_unused(name, meaning).err()));
        found.extend(names.sorts.values().filter_map(|(name, sort)| lowerer.check_sort(name, sort).err()));
        let relations = statements.iter().filter_map(|statement| {
            let Statement::Interlevel { parent, children } = statement else { return None };
            Some((parent, children.as_slice()))
        });
        let declarations: HashSet<Span> = names.properties().map(|name| name.span).collect();
        let groups = relations.clone().filter(|(parent, _)| declarations.contains(&parent.span));
        let groups = groups.map(|(parent, _)| parent.text.clone()).collect();
        let property_names = names.properties().map(|name| name.text.as_str()).collect();
        let tree = Tree::build(&property_names, &relations.collect::<Vec<_>>(), &mut found);
        faults.extend(found.into_iter().filter(|fault| all_read || fault.code != Code::UnknownName));
        let (slots, words) = (lowerer.slots, lowerer.words.get());
        let Names { declared, absent, allowed, .. } = names;
        let spec = Spec {
            sources: Arc::new(sources),
            properties,
            rated,
            tree,
            groups,
            declared,
            absent,
            allowed,
            slots,
            words,
            read_statements,
            model,
            foreign,
            templates,
            statements: Arc::new(statements),
            files,
            settings: Vec::new(),
        };
        (spec, faults)
    }
}
