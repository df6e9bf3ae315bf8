//! The meaning of `.ttl` files: names, sorts, definitions and the interlevel graph, lowered to a small core.

mod formula;
mod layout;
mod load;
mod lower;
mod names;
mod property;
mod terms;
mod tree;

pub(crate) use formula::*;
pub(crate) use layout::Layout;
pub(crate) use property::{Mention, Part, Property, Uses};
pub(crate) use tree::Tree;

use crate::error::{Diagnostic, Error, Result, nearest};
use crate::syntax::ast::Statement;
use crate::syntax::{Fault, Sources};
use load::Loader;
use lower::Lowerer;
use names::Names;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

/// A loaded `.ttl` file with its imports: properties, and the interlevel relations between them.
#[derive(Clone, Debug)]
pub struct Spec {
    pub(crate) sources: Arc<Sources>,
    pub(crate) properties: Vec<Arc<Property>>,
    /// The formulas of which properties take the `rate`.
    pub(crate) rated: Vec<Arc<Property>>,
    pub(crate) tree: Tree,
    /// Names that draw no warning when no trace has them.
    pub(crate) declared: HashSet<String>,
    /// The warnings that need no trace.
    pub(crate) warnings: Vec<Fault>,
    pub(crate) slots: u32,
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
        let mut loader = Loader::default();
        loader.text("<properties>".into(), text.into(), Path::new(""));
        Spec::build(loader)
    }

    /// The names of the properties, in the order of the file.
    pub fn properties(&self) -> impl Iterator<Item = &str> {
        self.properties.iter().map(|property| property.name.as_str())
    }

    pub(crate) fn index_of(&self, name: &str) -> Result<usize> {
        self.properties().position(|known| known == name).ok_or_else(|| {
            let fault = Diagnostic::new(format!("there is no property `{name}`")).in_file(self.sources.name(0));
            Diagnostic { hint: nearest(name, self.properties()).map(|near| format!("did you mean `{near}`?")), ..fault }
                .into()
        })
    }

    fn build(Loader { sources, statements, mut faults, .. }: Loader) -> Result<Spec> {
        // A statement that could not be read would make the names that it declares look unknown.
        let all_read = faults.is_empty();
        let names = Names::collect(&statements, &sources, &mut faults);
        let mut lowerer = Lowerer::new(&names, &sources);
        let mut found = Vec::new();
        let properties = names
            .properties()
            .filter_map(|name| lowerer.property(name).map_err(|fault| found.push(fault)).ok())
            .collect();
        let (rated, warnings) = (lowerer.rated.clone(), lowerer.warnings.clone());
        found.extend(names.items.values().filter_map(|&(name, meaning)| lowerer.check_unused(name, meaning).err()));
        found.extend(names.sorts.values().filter_map(|(name, sort)| lowerer.check_sort(name, sort).err()));
        let relations = statements.iter().filter_map(|statement| match statement {
            Statement::Interlevel { parent, children } => Some((parent, children.as_slice())),
            _ => None,
        });
        let property_names = names.properties().map(|name| name.text.as_str()).collect();
        let tree = Tree::build(&property_names, &relations.collect::<Vec<_>>(), &mut found);
        faults.extend(found.into_iter().filter(|fault| all_read || !fault.message.starts_with("there is no")));
        Error::unless_empty(sources.diagnostics(faults))?;
        let (slots, declared) = (lowerer.slots, names.declared);
        Ok(Spec { sources: Arc::new(sources), properties, rated, tree, declared, warnings, slots })
    }
}
