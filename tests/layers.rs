//! The files of the crate import one another without a circle, and its modules only from earlier layers.
//!
//! A file imports another if it names an item that the other defines. Re-exports are followed to the definition, and
//! count as imports only where the re-exporting file uses the name itself. Calls of methods are not seen.
//!
//! Files are read as tokens and not as syntax trees, so that the paths inside macro calls are found too.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const LAYERS: &[&str] = &[
    "workflow",
    "error",
    "optimisation",
    "parallel",
    "interrupt",
    "text",
    "vector",
    "term",
    "time",
    "trace",
    "syntax",
    "leadsto",
    "read",
    "spec",
    "logic",
    "write",
    "eval",
    "simulate",
    "explain",
    "check",
    "prove",
    "mutate",
    "report",
    "api",
    "editor",
    "lsp",
    "cli",
];

/// The words that stand before the name of an item.
const DEFINING: &[&str] = &["struct", "enum", "trait", "type", "fn", "const", "static"];

/// The segments of a path. A file goes by the path of its module, and `lib.rs` by the empty one.
type Segments = Vec<String>;

/// The files that each file imports.
type Graph = BTreeMap<Segments, BTreeSet<Segments>>;

#[derive(Default)]
struct File {
    items: BTreeSet<String>,
    /// What `use` brings in, by its name here.
    bindings: BTreeMap<String, Segments>,
    globs: Vec<Segments>,
    /// Every path outside a re-export, those of one segment included.
    paths: Vec<Segments>,
    has_macro_rules: bool,
}

fn is_punct(token: Option<&TokenTree>, mark: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == mark)
}

fn word(token: Option<&TokenTree>) -> String {
    if let Some(TokenTree::Ident(ident)) = token { ident.to_string() } else { String::new() }
}

/// Reads `a::b`, `a::b as c`, `a::*` or `a::{...}`, adds each path with its name to `found`, and returns what follows.
fn use_tree<'t>(
    mut tokens: &'t [TokenTree],
    mut path: Segments,
    found: &mut Vec<(Segments, String)>,
) -> &'t [TokenTree] {
    while let [TokenTree::Ident(segment), rest @ ..] = tokens {
        if segment != "self" || path.is_empty() {
            path.push(segment.to_string());
        }
        if !(is_punct(rest.first(), ':') && is_punct(rest.get(1), ':')) {
            let name = if word(rest.first()) == "as" { word(rest.get(1)) } else { path[path.len() - 1].clone() };
            found.push((path, name));
            return rest;
        }
        tokens = &rest[2..];
    }
    if let Some(TokenTree::Group(group)) = tokens.first() {
        let inner: Vec<TokenTree> = group.stream().into_iter().collect();
        for branch in inner.split(|token| is_punct(Some(token), ',')).filter(|branch| !branch.is_empty()) {
            use_tree(branch, path.clone(), found);
        }
    } else {
        // Either a glob, or a path before `::<`.
        found.push((path, if is_punct(tokens.first(), '*') { "*".into() } else { String::new() }));
    }
    tokens.get(1..).unwrap_or_default()
}

impl File {
    fn parse(text: &str) -> File {
        let mut file = File { has_macro_rules: text.contains("macro_rules!"), ..File::default() };
        file.scan(text.parse().unwrap(), 0, true);
        file
    }

    /// `inline` counts the `mod name { ... }` around the tokens, each of which takes one `super` to leave.
    fn scan(&mut self, stream: TokenStream, inline: usize, is_top: bool) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let before = |distance: usize| at.checked_sub(distance).and_then(|index| tokens.get(index));
            let is_use = word(before(1)) == "use";
            if !is_use && let TokenTree::Group(group) = token {
                let is_module = group.delimiter() == Delimiter::Brace && word(before(2)) == "mod";
                self.scan(group.stream(), inline + usize::from(is_module), false);
            }
            let own = word(Some(token));
            let is_member = is_punct(before(1), '.') && !is_punct(before(2), '.');
            if own.is_empty() && !is_use || own == "use" || is_member {
                at += 1;
                continue;
            }
            if is_top && DEFINING.contains(&word(before(1)).as_str()) {
                self.items.insert(own);
            }
            let is_reexport = is_use && (word(before(2)) == "pub" || word(before(3)) == "pub");
            let mut found = Vec::new();
            at = tokens.len() - use_tree(&tokens[at..], Vec::new(), &mut found).len();
            for (mut path, name) in found {
                path.drain(..path.iter().take(inline).take_while(|segment| *segment == "super").count());
                if is_use && name == "*" {
                    self.globs.push(path.clone());
                } else if is_use && path != [name.as_str()] {
                    self.bindings.insert(name, path.clone());
                }
                if !is_reexport {
                    self.paths.push(path);
                }
            }
        }
    }
}

/// What a path leads to. For an item, that is the file that defines it.
enum Target {
    Module(Segments),
    Item(Segments),
}

struct Crate(BTreeMap<Segments, File>);

impl Crate {
    fn read() -> Crate {
        let mut files = Crate(BTreeMap::new());
        files.read_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
        files
    }

    fn read_folder(&mut self, folder: &Path, module: &[String]) {
        for entry in std::fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let stem = path.file_stem().unwrap().to_str().unwrap();
            let child = [module, &[stem.to_owned()]].concat();
            if path.is_dir() {
                self.read_folder(&path, &child);
            } else if path.extension().is_some_and(|extension| extension == "rs") && child != ["main"] {
                let name = if matches!(stem, "mod" | "lib") { module.to_vec() } else { child };
                self.0.insert(name, File::parse(&std::fs::read_to_string(&path).unwrap()));
            }
        }
    }

    /// `None` for what is not of this crate, such as a variable or an item of `std`.
    fn resolve(&self, from: &[String], path: &[String], depth: usize) -> Option<Target> {
        // Globs can lead back to where they started.
        let depth = depth.checked_sub(1)?;
        let Some((first, rest)) = path.split_first() else { return Some(Target::Module(from.to_vec())) };
        match first.as_str() {
            "crate" => return self.resolve(&[], rest, depth),
            "self" => return self.resolve(from, rest, depth),
            "super" => return self.resolve(from.split_last()?.1, rest, depth),
            _ => {}
        }
        let file = &self.0[from];
        let child = [from, std::slice::from_ref(first)].concat();
        // A function can have the name of a module, and is then the last segment.
        let is_function = rest.is_empty() && file.bindings.contains_key(first);
        if self.0.contains_key(&child) && !is_function {
            self.resolve(&child, rest, depth)
        } else if file.items.contains(first) {
            Some(Target::Item(from.to_vec()))
        } else if let Some(bound) = file.bindings.get(first) {
            self.resolve(from, &[bound, rest].concat(), depth)
        } else if file.globs.is_empty() && file.has_macro_rules {
            // A macro may have defined it.
            Some(Target::Item(from.to_vec()))
        } else {
            file.globs.iter().find_map(|glob| match self.resolve_glob(from, glob, depth)? {
                Target::Module(module) if module != from => self.resolve(&module, path, depth),
                _ => None,
            })
        }
    }

    /// Without a look into the file's own globs, which for one of another crate would try each of them again and again.
    fn resolve_glob(&self, from: &[String], glob: &[String], depth: usize) -> Option<Target> {
        let first = glob.first()?;
        let is_own =
            matches!(first.as_str(), "crate" | "self" | "super") || self.0.contains_key(&[from, &glob[..1]].concat());
        if is_own { self.resolve(from, glob, depth) } else { None }
    }

    fn imports(&self) -> Graph {
        const MOST_STEPS: usize = 24;
        let mut graph = Graph::new();
        for (name, file) in &self.0 {
            let imports = graph.entry(name.clone()).or_default();
            for path in &file.paths {
                match self.resolve(name, path, MOST_STEPS) {
                    Some(Target::Item(other)) if other != *name => {
                        imports.insert(other);
                    }
                    None => assert!(!matches!(&path[..], [root, _, ..] if root == "crate"), "{name:?}: no {path:?}"),
                    Some(_) => {}
                }
            }
        }
        graph
    }
}

/// One circle for each import that closes one in a depth-first walk, as `a -> b -> a`.
fn circles(graph: &Graph) -> Vec<String> {
    fn visit<'g>(
        graph: &'g Graph,
        file: &'g Segments,
        path: &mut Vec<&'g Segments>,
        seen: &mut BTreeSet<&'g Segments>,
        found: &mut Vec<String>,
    ) {
        if let Some(start) = path.iter().position(|above| *above == file) {
            let names: Vec<String> = path[start..].iter().chain([&file]).map(|file| file.join("::")).collect();
            found.push(names.join(" -> "));
        } else if seen.insert(file) {
            path.push(file);
            for import in &graph[file] {
                visit(graph, import, path, seen, found);
            }
            path.pop();
        }
    }
    let mut seen = BTreeSet::new();
    let mut found = Vec::new();
    for file in graph.keys() {
        visit(graph, file, &mut Vec::new(), &mut seen, &mut found);
    }
    found
}

/// The imports from a later layer, and those of `trace` in `logic`. `lib.rs` stands above all layers.
fn breaches(graph: &Graph) -> Vec<String> {
    let rank = |file: &Segments| match file.first() {
        Some(layer) => {
            LAYERS.iter().position(|known| known == layer).unwrap_or_else(|| panic!("`{layer}` has no layer"))
        }
        None => LAYERS.len(),
    };
    let is_in = |file: &Segments, layer: &str| file.first().is_some_and(|own| own == layer);
    let mut found = Vec::new();
    for (file, imports) in graph {
        let own = rank(file);
        for import in imports {
            if rank(import) > own || is_in(file, "logic") && is_in(import, "trace") {
                found.push(format!("{} -> {}", file.join("::"), import.join("::")));
            }
        }
    }
    found
}

fn made_up(files: &[(&str, &str)]) -> Graph {
    let file = |(name, text): &(&str, &str)| (name.split_terminator("::").map(Into::into).collect(), File::parse(text));
    Crate(files.iter().map(file).collect()).imports()
}

#[test]
fn files_import_one_another_without_a_circle() {
    let found = circles(&Crate::read().imports());
    assert!(found.is_empty(), "circles of imports:\n{}", found.join("\n"));
}

#[test]
fn modules_import_only_from_earlier_layers() {
    let found = breaches(&Crate::read().imports());
    assert!(found.is_empty(), "imports against the layers:\n{}", found.join("\n"));
}

#[test]
fn a_planted_circle_is_found() {
    let with = |last: &str| {
        circles(&made_up(&[
            ("", "mod m; pub use m::A;"),
            ("m", "mod a; mod b; mod c; pub use a::A; pub(crate) use b::*;"),
            ("m::a", "use super::B; pub struct A(B);"),
            ("m::b", "use super::c::{self}; pub struct B(c::C);"),
            ("m::c", &format!("pub struct C; {last}")),
        ]))
    };
    for harmless in ["", "/// [`crate::A`]\nfn f() {}", "mod tests { use super::*; use super::C; }"] {
        assert!(with(harmless).is_empty(), "{harmless}");
    }
    for closing in [
        "use crate::A;",
        "use super::{a::{A as Other}};",
        "fn f() { assert!(matches!(x, crate::m::A(_))); }",
        "use super::*; fn f(_: A) {}",
        "mod tests { use super::super::A; }",
    ] {
        assert_eq!(with(closing), ["m::a -> m::b -> m::c -> m::a"], "{closing}");
    }
}

#[test]
fn a_planted_breach_of_the_layers_is_found() {
    let graph = made_up(&[
        ("", ""),
        ("term", "pub struct Term(crate::trace::Trace);"),
        ("trace", "pub struct Trace;"),
        ("logic", "use crate::{term::Term, trace::Trace};"),
    ]);
    assert_eq!(breaches(&graph), ["logic -> trace", "term -> trace"]);
}
