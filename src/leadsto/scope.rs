//! What names stand for in `.lt` and `.fm` files: constants, sorts and variables.

use super::term::{Form, Term};
use crate::syntax::Fault;
use crate::term::{Function, MAX_DEPTH, Number};
use std::rc::Rc;

/// The most members of a sort, and the most combinations that a list of variables is expanded to.
pub(super) const MAX_MEMBERS: usize = 1_000_000;
/// The most parts that putting in constants, values and definitions may make in one file.
const MAX_PARTS: usize = 20_000_000;

pub(super) type Outcome<T> = Result<T, Fault>;

#[derive(Debug, PartialEq)]
pub(crate) struct Variable<'t> {
    /// Its name in the core language, which no other variable in scope has.
    pub name: String,
    pub sort: Term<'t>,
    /// It holds a time point of the core language.
    pub is_point: bool,
}

/// An entry of a list of variables: `x:S`, `x:S < E` or `E < x:S < E`.
pub(super) struct Entry<'a, 't> {
    pub name: &'a Term<'t>,
    pub sort: &'a Term<'t>,
    /// The whole entry, if it is a comparison.
    pub condition: Option<&'a Term<'t>>,
}

#[derive(Default)]
pub(super) struct Scope<'t> {
    constants: Vec<(Term<'t>, Term<'t>)>,
    /// The head of each sort, and its elements or one element.
    sorts: Vec<(Term<'t>, Term<'t>)>,
    /// What each variable or parameter stands for.
    pub names: Vec<(String, Term<'t>)>,
    pub depth: usize,
    parts: usize,
}

pub(super) fn is_comparison(name: &str) -> bool {
    matches!(name, "<" | ">" | "=<" | "<=" | ">=" | "=" | "\\=" | "lt" | "gt" | "le" | "ge" | "eq" | "neq")
}

pub(super) fn is_infinite(sort: &Term<'_>) -> bool {
    matches!(sort.shape(), ("integer" | "INTEGER" | "real" | "REAL", []))
}

/// The function that Prolog has under this name.
pub(super) fn function(name: &str, arity: usize) -> Option<Function> {
    match (name, arity) {
        ("+", 2) => Some(Function::Plus),
        ("-", 2) => Some(Function::Minus),
        ("*", 2) => Some(Function::Times),
        ("/", 2) => Some(Function::Over),
        ("mod", 2) => Some(Function::Modulo),
        ("-", 1) => Some(Function::Negative),
        ("**" | "^", 2) => Some(Function::Power),
        ("integer", 1) => Some(Function::Round),
        _ => Function::named(name, arity),
    }
}

/// Whether the term is worked out wherever it stands.
pub(super) fn triggers(term: &Term<'_>) -> bool {
    matches!(term.shape(), ("+" | "-" | "*" | "/" | "mod" | "max" | "min", [_, _]) | ("-" | "exp", [_]))
}

/// The value of arithmetic without variables.
pub(super) fn number(term: &Term<'_>) -> Outcome<Number> {
    let (name, args) = term.shape();
    let args: Vec<Number> = args.iter().map(number).collect::<Outcome<_>>()?;
    let value = match (&term.form, name, args.as_slice()) {
        (Form::Number(number), ..) => Some(*number),
        (_, "pi", []) => Number::from_f64(std::f64::consts::PI),
        (_, "//", [a, b]) => a.over(*b).and_then(|quotient| Function::Truncate.apply(&[quotient])),
        _ => function(name, args.len()).and_then(|function| function.apply(&args)),
    };
    value.ok_or_else(|| term.fault("this has no value as a number"))
}

impl<'a, 't> Entry<'a, 't> {
    pub fn of(written: &'a Term<'t>, scope: &Scope<'t>) -> Outcome<Entry<'a, 't>> {
        let mut sides = Vec::new();
        let mut rest = written;
        while let (true, [left, right]) = (is_comparison(rest.shape().0), rest.shape().1) {
            sides.push(left);
            rest = right;
        }
        sides.push(rest);
        let declarations = sides
            .iter()
            .filter_map(|side| if let (":", [name, sort]) = side.shape() { Some((name, sort)) } else { None });
        // In `x:S < y:S`, y may be a variable from further out, written with its sort.
        let is_new = |(name, _): &(&Term<'t>, _)| scope.lookup(name).is_none();
        let chosen = if sides.len() == 3 {
            declarations.clone().find(|(name, _)| sides[1].parts().first() == Some(name))
        } else {
            declarations.clone().find(is_new)
        };
        let (name, sort) = chosen
            .or(declarations.clone().next())
            .ok_or_else(|| written.fault("a variable is declared as `name:sort`"))?;
        Ok(Entry { name, sort, condition: (sides.len() > 1).then_some(written) })
    }

    pub fn text(&self) -> String {
        key(self.name).unwrap_or("x").into()
    }
}

fn key<'a>(name: &'a Term<'_>) -> Option<&'a str> {
    match &name.form {
        Form::Name(name) => Some(name),
        Form::Variable(name) => Some(name),
        _ => None,
    }
}

impl<'t> Scope<'t> {
    /// Takes the clause if it declares a constant or a sort.
    pub fn declare(&mut self, clause: &Term<'t>) -> Outcome<bool> {
        match clause.shape() {
            ("constant", [name, value]) => self.constants.push((name.clone(), value.clone())),
            ("sortdef", [head, elements]) => self.sorts.push((head.clone(), elements.clone())),
            ("sort_element", [head, element]) => {
                self.sorts.push((head.clone(), Term::new(Form::List(vec![element.clone()]), element.span)?))
            }
            (":-", [head, body]) => match (head.shape(), body.shape()) {
                (("sort_element", [sort, member]), ("member", [same, elements])) if member == same => {
                    self.sorts.push((sort.clone(), elements.clone()))
                }
                _ => {
                    return Err(body
                        .fault("this is a Prolog goal, and none is ever run")
                        .hint("list the members or facts that it would give"));
                }
            },
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// A constant that wins over those of the file.
    pub fn set(&mut self, name: Term<'t>, value: Term<'t>) {
        self.constants.insert(0, (name, value));
    }

    pub fn constant_names(&self) -> impl Iterator<Item = &Term<'t>> {
        self.constants.iter().map(|(name, _)| name)
    }

    pub fn defines(&self, sort: &Term<'t>) -> bool {
        self.sorts.iter().any(|(head, _)| head == sort)
    }

    pub fn lookup(&self, name: &Term<'t>) -> Option<&Term<'t>> {
        let name = key(name)?;
        self.names.iter().rfind(|(known, _)| known == name).map(|(_, value)| value)
    }

    /// Counts work, so that no file can make its own translation run away.
    pub fn deeper<T>(
        &mut self,
        term: &Term<'t>,
        parts: usize,
        inside: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        self.charge(term, parts)?;
        self.depth += 1;
        let result = inside(self);
        self.depth -= 1;
        result
    }

    pub fn charge(&mut self, term: &Term<'t>, parts: usize) -> Outcome<()> {
        self.parts += parts;
        match (self.depth > MAX_DEPTH, self.parts > MAX_PARTS) {
            (true, _) => Err(term.fault("this is defined in terms of itself, or nested too deeply")),
            (_, true) => Err(term.fault(format!("expanded, this file has more than {MAX_PARTS} parts"))),
            _ => Ok(()),
        }
    }

    /// The term with its variables and constants replaced. What is put in keeps the span of the name that it replaces.
    pub fn resolve(&mut self, term: &Term<'t>) -> Outcome<Term<'t>> {
        let name = if let (":", [name, _]) = term.shape() { name } else { term };
        if let Some(mut value) = self.lookup(name).cloned() {
            value.span = term.span;
            return self.charge(term, value.size as usize).map(|()| value);
        }
        match (&term.form, term.shape().0) {
            (Form::Variable(name), _) => {
                return Err(term
                    .fault(format!("`{name}` is a Prolog variable"))
                    .hint("a name with a capital needs quotes"));
            }
            // The variable of a family is a constant, and may be written with its sort too.
            (Form::Compound(..), ":") if self.constant_names().any(|constant| constant == name) => {
                return self.resolve(name);
            }
            (Form::Compound(..), ":") => return Err(term.fault("this variable is not declared")),
            _ => {}
        }
        let resolved = self.deeper(term, 1, |this| term.map(|part| this.resolve(part)))?;
        let Some((_, value)) = self.constants.iter().find(|(name, _)| name == term || *name == resolved).cloned()
        else {
            return Ok(resolved);
        };
        let outer = std::mem::take(&mut self.names);
        let value = self.deeper(term, 1, |this| this.resolve(&value));
        self.names = outer;
        value.map(|value| Term::new(value.form, term.span))?
    }

    /// Resolved, with its arithmetic worked out.
    pub fn value(&mut self, term: &Term<'t>) -> Outcome<Term<'t>> {
        fn worked_out<'t>(term: &Term<'t>) -> Outcome<Term<'t>> {
            if triggers(term) { Ok(Term::leaf(Form::Number(number(term)?), term.span)) } else { term.map(worked_out) }
        }
        worked_out(&self.resolve(term)?)
    }

    /// The members of a finite sort, which must be resolved.
    pub fn members(&mut self, sort: &Term<'t>) -> Outcome<Vec<Term<'t>>> {
        if let ("between", [low, high]) = sort.shape() {
            let bound = |bound: Number| bound.to_i64().ok_or_else(|| sort.fault("this range is too large"));
            let range = bound(number(low)?.ceiling())?..=bound(number(high)?.floor())?;
            self.charge(sort, range.size_hint().0.min(MAX_PARTS + 1))?;
            return Ok(range.map(|member| Term::leaf(Form::Number(member.into()), sort.span)).collect());
        }
        let (mut members, mut defined, outer) = (Vec::new(), false, std::mem::take(&mut self.names));
        let definitions: Vec<_> =
            self.sorts.iter().filter(|(head, _)| head.shape().0 == sort.shape().0).cloned().collect();
        let found = definitions.iter().try_for_each(|(head, elements)| {
            self.names.clear();
            if self.match_head(head, sort) {
                defined = true;
                let elements = self.lookup(elements).unwrap_or(elements).clone();
                elements
                    .list()?
                    .iter()
                    .try_for_each(|element| self.deeper(element, 1, |this| this.add_members(element, &mut members)))?;
            }
            Ok(())
        });
        self.names = outer;
        let problem = if is_infinite(sort) {
            "this sort is infinite, and a finite one is needed here"
        } else {
            "this sort is not defined"
        };
        found.and_then(|()| if defined { Ok(members) } else { Err(sort.fault(problem)) })
    }

    /// Binds the parameters of the head of a sort or a definition, if its symbols are those of `used`.
    pub fn match_head(&mut self, head: &Term<'t>, used: &Term<'t>) -> bool {
        let name = match (&head.form, head.shape()) {
            (Form::Variable(_), _) => head,
            (_, (":", [name, _])) => name,
            (Form::Compound(..), (name, args)) => {
                return name == used.shape().0
                    && args.len() == used.parts().len()
                    && args.iter().zip(used.parts()).all(|(a, b)| self.match_head(a, b));
            }
            _ => return head == used,
        };
        self.names.push((key(name).unwrap_or_default().into(), used.clone()));
        true
    }

    fn add_members(&mut self, element: &Term<'t>, members: &mut Vec<Term<'t>>) -> Outcome<()> {
        fn declarations<'t>(term: &Term<'t>, scope: &Scope<'t>, found: &mut Vec<Term<'t>>) {
            match term.shape() {
                (":", [name, _]) => {
                    found.extend((scope.lookup(name).is_none() && !found.contains(term)).then(|| term.clone()))
                }
                _ => term.parts().iter().for_each(|part| declarations(part, scope, found)),
            }
        }
        if let ("SUBSORT", [sort]) = element.shape() {
            let sort = self.sort(sort)?;
            members.extend(self.members(&sort)?);
            return Ok(());
        }
        let mut variables = Vec::new();
        declarations(element, self, &mut variables);
        self.each_combination(&variables, &mut |this| this.resolve(element).map(|member| members.push(member)))
    }

    /// A sort with its arguments resolved. Its own name is never a constant or a variable.
    pub fn sort(&mut self, sort: &Term<'t>) -> Outcome<Term<'t>> {
        sort.map(|argument| self.resolve(argument))
    }

    /// Calls `visit` with the variables bound to each combination of values that meets their conditions, the last changing fastest.
    pub fn each_combination(
        &mut self,
        entries: &[Term<'t>],
        visit: &mut dyn FnMut(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        let Some((first, rest)) = entries.split_first() else { return visit(self) };
        let entry = Entry::of(first, self)?;
        let sort = self.sort(entry.sort)?;
        self.members(&sort)?.into_iter().try_for_each(|member| {
            self.names.push((entry.text(), member));
            let admitted = entry.condition.map_or(Ok(true), |condition| holds(&self.value(condition)?));
            let visited = admitted.and_then(|admitted| {
                if admitted { self.deeper(first, 1, |this| this.each_combination(rest, visit)) } else { Ok(()) }
            });
            self.names.pop();
            visited
        })
    }

    /// Declares a variable that stays one, under a name that the core language takes and that hides no other.
    pub fn bind(
        &mut self,
        entry: &Entry<'_, 't>,
        is_point: bool,
        taken: &mut Vec<String>,
    ) -> Outcome<Rc<Variable<'t>>> {
        let plain: String = entry.text().chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
        let stem = if plain.starts_with(char::is_alphabetic)
            && (plain.starts_with(char::is_uppercase) || !crate::syntax::is_special(&plain))
        {
            plain
        } else {
            format!("v_{plain}")
        };
        let name = (1..)
            .map(|count| if count == 1 { stem.clone() } else { format!("{stem}_{count}") })
            .find(|name| !taken.contains(name))
            .unwrap_or(stem);
        taken.push(name.clone());
        let variable = Rc::new(Variable { name, sort: self.sort(entry.sort)?, is_point });
        self.names.push((entry.text(), Term::leaf(Form::Bound(variable.clone()), entry.name.span)));
        Ok(variable)
    }
}

/// A comparison, or a chain of them, between values.
fn holds(comparison: &Term<'_>) -> Outcome<bool> {
    let (name, [left, right]) = comparison.shape() else { return Err(comparison.fault("a comparison is needed here")) };
    let (rest, right) = if is_comparison(right.shape().0) && right.parts().len() == 2 {
        (holds(right)?, &right.parts()[0])
    } else {
        (true, right)
    };
    let order = || Ok::<_, Fault>(number(left)?.cmp(&number(right)?));
    Ok(rest
        && match name {
            "=" | "eq" => left == right,
            "\\=" | "neq" => left != right,
            "<" | "lt" => order()?.is_lt(),
            ">" | "gt" => order()?.is_gt(),
            ">=" | "ge" => order()?.is_ge(),
            _ => order()?.is_le(),
        })
}
