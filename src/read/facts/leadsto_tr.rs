//! `.tr` files: the traces of the LEADSTO simulator, as ranges for each atom.

use crate::error::{Code, Diagnostic, NO_POINT, Place, Result};
use crate::leadsto::rounded;
use crate::leadsto::term::{Form, Term, clauses};
use crate::read::context::ReadContext;
use crate::read::source::{Input, count_lines};
use crate::syntax::Fault;
use crate::term::{self as core, Number, Value};
use crate::trace::{DeclaredClock, Fact, Facts, Trace};
use indexmap::IndexMap;

const IGNORED: &[&str] = &["content", "d", "dnr", "cwa", "model"];

/// An end of `None` is infinite.
struct Range {
    atom: usize,
    ends: [Option<Number>; 2],
    truth: bool,
    line: u64,
}

/// One trace of the file.
#[derive(Default)]
struct Run {
    facts: Facts,
    atoms: Vec<(Value, Vec<Value>)>,
    ranges: Vec<Range>,
    clock: DeclaredClock,
}

#[derive(Default)]
struct Reader<'t> {
    text: &'t str,
    runs: IndexMap<Option<core::Term>, Run>,
    step: Option<Number>,
    /// An offset, and how many lines lie before it. Terms are read in their order.
    counted: (usize, u64),
}

pub(crate) fn read(input: Input<'_>, context: &ReadContext<'_>) -> Result<Vec<Trace>> {
    let file = input.name.clone();
    let chunk = input.whole()?;
    let mut faults = context.new_faults();
    let text = chunk.text(&mut faults);
    let mut reader = Reader { text: &text, ..Reader::default() };
    for clause in clauses(0, &text) {
        if let Err(Fault { span, message, hint, .. }) = clause.and_then(|clause| reader.clause(&clause)) {
            faults.push(|| Diagnostic {
                hint,
                ..Diagnostic::new(Code::Malformed, message).at(Place::within(
                    &file,
                    &text,
                    span.start as usize,
                    span.end as usize,
                ))
            });
            faults.go_on()?;
        }
    }
    let remarks = faults.finish()?;
    if reader.runs.is_empty() {
        return Err(Diagnostic::new(Code::NoTrace, NO_POINT).in_file(&file).into());
    }
    reader
        .runs
        .into_iter()
        .map(|(label, run)| Ok(run.into_trace(&file, label, reader.step)?.with_remarks(remarks.clone())))
        .collect()
}

fn time(term: &Term<'_>) -> Result<Option<Number>, Fault> {
    match (&term.form, term.shape().0) {
        (Form::Number(time), _) if time.canonical().ticks(0).0.abs() < 10i128.pow(25) => Ok(Some(rounded(*time))),
        (_, "mininf" | "maxinf") => Ok(None),
        _ => Err(term.fault("a time is needed here")),
    }
}

impl Reader<'_> {
    fn line(&mut self, term: &Term<'_>) -> u64 {
        let offset = term.span.start as usize;
        let (last, before) = self.counted;
        self.counted = (offset, before + count_lines(self.text.as_bytes().get(last..offset).unwrap_or_default()));
        self.counted.1 + 1
    }

    fn run(&mut self, name: &[Term<'_>]) -> Result<&mut Run, Fault> {
        Ok(self.runs.entry(name.first().map(Term::ground).transpose()?).or_default())
    }

    fn clause(&mut self, clause: &Term<'_>) -> Result<(), Fault> {
        match clause.shape() {
            ("atom_trace", [name @ .., _, atom, ranges]) if name.len() < 2 => self.atom(name, atom, ranges.list()?),
            ("times", [name @ .., start, _, end]) if name.len() < 2 => {
                let line = self.line(clause);
                let span = time(start)?
                    .zip(time(end)?)
                    .ok_or_else(|| clause.fault("a trace must start and end at a number"))?;
                let clock = &mut self.run(name)?.clock;
                let earlier = std::mem::replace(clock, DeclaredClock { span: Some(span), step: None, line }).span;
                if earlier.is_some_and(|earlier| earlier != span) {
                    Err(clause.fault("an earlier `times` term says otherwise"))
                } else {
                    Ok(())
                }
            }
            ("trace", name @ [_]) => self.run(name).map(drop),
            ("content", [note]) if note.shape().0 == "tracecheck_step" => {
                note.parts().iter().try_for_each(|step| time(step).map(|step| self.step = step))
            }
            (name, _) if IGNORED.contains(&name) => Ok(()),
            _ => Err(clause.fault("this term means nothing in a trace")),
        }
    }

    fn atom(&mut self, name: &[Term<'_>], atom: &Term<'_>, ranges: &[Term<'_>]) -> Result<(), Fault> {
        let ground = atom.ground()?;
        let index = self.run(name)?.atoms.len();
        if atom.shape().0.is_empty() {
            return Err(atom.fault("an atom is needed here"));
        }
        let mut found = Vec::new();
        for range in ranges {
            let ("range", [start, end, value]) = range.shape() else {
                return Err(range.fault("this must be `range(From, To, Value)`"));
            };
            let ends = [time(start)?, time(end)?];
            match (value.shape().0, ends) {
                (_, [Some(start), Some(end)]) if end < start => {
                    return Err(range.fault("this range ends before it starts"));
                }
                _ if start.shape().0 == "maxinf" || end.shape().0 == "mininf" => {}
                (truth @ ("true" | "false"), _) => {
                    found.push(Range { atom: index, ends, truth: truth == "true", line: self.line(range) })
                }
                ("unknown", _) => {}
                _ => return Err(value.fault("this must be `true`, `false` or `unknown`")),
            }
        }
        let run = self.run(name)?;
        let args = ground.parts().iter().map(|arg| run.facts.terms.value(arg)).collect();
        run.atoms.push((run.facts.terms.text(atom.shape().0), args));
        run.ranges.append(&mut found);
        Ok(())
    }
}

impl Run {
    /// Ranges are cut to the trace's own times.
    fn into_trace(mut self, file: &str, label: Option<core::Term>, step: Option<Number>) -> Result<Trace> {
        let name = label.as_ref().map_or_else(|| file.into(), |label| format!("{file}#{label}"));
        let (first, last) = self.clock.span.ok_or_else(|| {
            Diagnostic::new(Code::Malformed, "this trace has no `times(Start, Handled, End)` term")
                .in_file(&name)
                .hint("was the file cut off?")
        })?;
        for Range { atom, ends: [start, end], truth, line } in self.ranges {
            let start = start.map_or(first, |start| start.max(first));
            let end = end.map_or(last, |end| end.min(last));
            if start < end {
                let [start, end] = [start, end].map(|time| self.facts.terms.number(time));
                let (name, args) = &self.atoms[atom];
                self.facts.add(Fact { name: *name, args, truth, start, end, line });
            }
        }
        let mut trace = self.facts.stepped(file, DeclaredClock { step, ..self.clock })?.consistent()?;
        (trace.name, trace.label) = (name, label);
        Ok(trace)
    }
}
