//! Runs a checker on traces, files, tables or seeds.

use super::binding::bound;
use super::input::{Input, portable_names, units};
use super::rereading::{Rereader, batches};
use super::{Checker, Reader};
use crate::check::{Checklist, Collector, Matches, Options, Report, Settings, fingerprint, with_query};
use crate::error::{Code, Diagnostic, Error, Result};
use crate::optimisation::Optimisation;
use crate::parallel::in_order;
use crate::read::{Fields, ReadContext, ReadOptions};
use crate::spec::Spec;
use crate::trace::Trace;
use std::borrow::Borrow;
use std::path::PathBuf;

impl Checker<'_> {
    /// Checks traces that are in memory. One that was read without the spec's `read` statements is read again with them.
    pub fn check<T: Borrow<Trace> + Send>(
        &self,
        traces: impl IntoIterator<Item = T, IntoIter: Send>,
    ) -> Result<Report> {
        let traces = traces.into_iter();
        if self.shard.is_none() {
            return self.check_traces(traces, String::new());
        }
        let traces: Vec<T> = traces.collect();
        let identity = fingerprint(traces.iter().map(|trace| trace.borrow().name()));
        self.check_traces(traces.into_iter(), identity)
    }

    fn check_traces<T: Borrow<Trace> + Send>(
        &self,
        traces: impl Iterator<Item = T> + Send,
        identity: String,
    ) -> Result<Report> {
        let mut checklist = self.checklist()?;
        let fields = self.fields()?;
        checklist.threads_for_one = self.threads_for_one(traces.size_hint().1);
        let rereader = self.rereader(&fields, checklist.threads_for_one);
        let batches = batches(traces, |one, next| rereader.belong_together(one.borrow(), next.borrow()));
        let collector = Collector::new(&checklist);
        let load = |batch: Vec<T>| rereader.ready(batch);
        match self.shard {
            None => self.run(&checklist, collector, batches, || identity, load),
            Some(_) => self.run(&checklist, collector, self.share(batches.collect()).into_iter(), || identity, load),
        }
    }

    /// Reads and checks files, folders and other [inputs](Input), reading only the fields that the properties name. One
    /// that cannot be read is listed among the report's errors, and the others are still checked.
    pub fn check_inputs(&self, inputs: impl IntoIterator<Item = impl Into<Input>>, reader: &Reader) -> Result<Report> {
        let inputs: Vec<Input> = inputs.into_iter().map(Into::into).collect();
        let large = self.large_file(&inputs).filter(|_| !self.settings.is_sifting);
        let obstacle = match large.map(|path| self.check_in_pieces(path, reader)) {
            Some(Ok(report)) => return Ok(report),
            Some(Err(Error(faults))) => faults.into_iter().next(),
            None => None,
        };
        let mut report = self.check_whole(inputs, reader)?;
        if let Some((fault, trace)) = obstacle.zip(report.traces.first_mut()) {
            trace.notes.push(format!("it was read whole, though it exceeds the limit on memory: {}", fault.message));
        }
        Ok(report)
    }

    fn check_whole(&self, inputs: Vec<Input>, reader: &Reader) -> Result<Report> {
        let mut checklist = self.checklist()?;
        let fields = self.fields()?;
        let statements = self.statements(reader);
        let context = ReadContext {
            statements: &statements,
            flags: &reader.flags,
            fields: &fields,
            threads: 1,
            interrupt: &self.settings.interrupt,
        };
        let (units, others) = units(inputs, &context)?;
        let identity = self.shard.map(|_| fingerprint(portable_names(&units).chain([reader.identity()])));
        let belong_together = |one: &Input, next: &Input| {
            one.trace()
                .zip(next.trace())
                .is_some_and(|(one, next)| self.rereader(&fields, 1).belong_together(one, next))
        };
        let batches = self.share(batches(units.into_iter(), belong_together).collect());
        checklist.threads_for_one = self.threads_for_one(Some(batches.len()));
        let context = ReadContext { threads: checklist.threads_for_one, ..context };
        let rereader = self.rereader(&fields, checklist.threads_for_one);
        let load = |batch: Vec<Input>| {
            let mut traces = Vec::new();
            for unit in batch {
                traces.extend(unit.read(&context)?);
            }
            rereader.ready(traces)
        };
        let mut collector = Collector::new(&checklist);
        passed_over(&others).into_iter().for_each(|warning| collector.add_warning(warning));
        self.run(&checklist, collector, batches.into_iter(), || identity.unwrap_or_default(), load)
    }

    /// Whether [`check_inputs`](Self::check_inputs) may read this field of a log, or one inside it.
    pub fn reads(&self, field: &str, reader: &Reader) -> Result<bool> {
        let fields = self.fields()?;
        let statements = self.statements(reader);
        Ok(ReadContext {
            statements: &statements,
            flags: &reader.flags,
            fields: &fields,
            threads: 1,
            interrupt: &self.settings.interrupt,
        }
        .may_read(field))
    }

    /// Whether the query or else a property, a `read` statement or the reader names this field. Python hands over a
    /// frame's row numbers only then.
    #[doc(hidden)]
    pub fn names(&self, field: &str, query: Option<&str>, reader: &Reader) -> Result<bool> {
        let fields = match query {
            None => self.fields()?,
            Some(query) => self.sifting(&bound(self.spec, query)?.1, 0).fields()?,
        };
        let has_role = |options: &ReadOptions| {
            let kinds = options.text.iter().chain(&options.json).chain(&options.times);
            options.fields_with_roles().chain(kinds).any(|name| name.eq_ignore_ascii_case(field))
        };
        Ok(fields.named.contains(field) || self.statements(reader).iter().any(has_role))
    }

    /// Lists the matches of a query such as `A, B, t: time where betrays(A, B) @ t`, or of a definition by its name.
    pub fn find<T: Borrow<Trace> + Send>(
        &self,
        query: &str,
        limit: Option<usize>,
        traces: impl IntoIterator<Item = T, IntoIter: Send>,
    ) -> Result<Matches> {
        self.sift(query, limit, |checker| checker.check(traces))
    }

    /// As [`find`](Self::find), in files, folders and other [inputs](Input).
    pub fn find_in_inputs(
        &self,
        query: &str,
        limit: Option<usize>,
        inputs: impl IntoIterator<Item = impl Into<Input>>,
        reader: &Reader,
    ) -> Result<Matches> {
        self.sift(query, limit, |checker| checker.check_inputs(inputs, reader))
    }

    fn sift(
        &self,
        query: &str,
        limit: Option<usize>,
        check: impl FnOnce(Checker<'_>) -> Result<Report>,
    ) -> Result<Matches> {
        let spec = with_query(self.spec, query)?;
        let limit = limit.unwrap_or(usize::MAX);
        let denial = &spec.properties[spec.properties.len() - 1];
        Ok(Matches::new(check(self.sifting(&spec, limit))?, &denial.parts[0], limit))
    }

    /// A checker of only the last property of `spec`, which denies a query.
    pub(super) fn sifting<'o>(&'o self, spec: &'o Spec, limit: usize) -> Checker<'o> {
        let denial = &spec.properties[spec.properties.len() - 1];
        let Options { complete, budget, .. } = self.settings.options;
        let options =
            Options { complete, budget, properties: vec![denial.name.clone()], examples: limit, ..Options::default() };
        let settings =
            Settings { options, is_sifting: true, interrupt: self.settings.interrupt.clone(), ..Settings::default() };
        self.of(spec, settings)
    }

    pub(super) fn checklist(&self) -> Result<Checklist<'_>> {
        let checklist = self.whole_checklist()?;
        self.shard.map_or(Ok(()), |_| checklist.allow_shards()).map(|()| checklist)
    }

    /// For work in which one machine has all the traces.
    pub(super) fn whole_checklist(&self) -> Result<Checklist<'_>> {
        Ok(Checklist::new(self.spec, &self.settings, self.compiled()?))
    }

    pub(super) fn fields(&self) -> Result<Fields> {
        let (mut named, all) = self.compiled()?.fields();
        named.extend(self.settings.options.by.iter().cloned());
        Ok(Fields { named, all: all || !Optimisation::NamedFieldsOnly.used() })
    }

    pub(super) fn statements(&self, reader: &Reader) -> Vec<ReadOptions> {
        if self.spec.read_statements.is_empty() {
            reader.statements()
        } else {
            reader.clone().for_spec(self.spec).statements()
        }
    }

    fn rereader<'a>(&'a self, fields: &'a Fields, threads: usize) -> Rereader<'a> {
        Rereader { statements: &self.spec.read_statements, fields, threads, interrupt: &self.settings.interrupt }
    }

    /// The part of all the inputs that falls to this checker.
    pub(super) fn share<T>(&self, mut all: Vec<T>) -> Vec<T> {
        let Some(own) = self.shard.map(|shard| shard.of(0..all.len() as u64)) else { return all };
        all.drain(own.start as usize..own.end as usize).collect()
    }

    /// `identity` tells the inputs of all the shards from any others.
    pub(super) fn run<I: Send, T: Borrow<Trace>>(
        &self,
        checklist: &Checklist<'_>,
        mut collector: Collector<'_>,
        inputs: impl Iterator<Item = I> + Send,
        identity: impl FnOnce() -> String,
        load: impl Fn(I) -> Result<Vec<T>> + Sync,
    ) -> Result<Report> {
        let keep = checklist.keeps_traces();
        let total = inputs.size_hint().0 as u64;
        let has_several_inputs = self.shard.is_some() || inputs.size_hint().1 != Some(1);
        let mut done = 0;
        let is_sampled = self.settings.options.timelines
            && !self.settings.follows_another
            && self.shard.is_none_or(|shard| shard.index == 1);
        let examine = |position: usize, traces: Vec<T>| {
            let mut turn = checklist.turn(has_several_inputs || traces.len() > 1);
            turn.is_sampled = is_sampled && position == 0;
            let one = |trace: T| (checklist.examine(trace.borrow(), &mut turn), keep.then(|| trace.borrow().clone()));
            traces.into_iter().map(one).collect::<Vec<_>>()
        };
        let work = |(): &mut (), (position, input): (usize, I)| load(input).map(|traces| examine(position, traces));
        // Taking a result fails with `None` once enough is known.
        let flow: Result<(), Option<Error>> =
            in_order(self.threads_for_one(Some(1)), inputs.enumerate(), work, |found| {
                match found {
                    Ok(found) => found.into_iter().for_each(|(findings, trace)| collector.add(findings, trace)),
                    Err(Error(errors)) => collector.add_errors(errors),
                }
                done += 1;
                self.progress.inspect(|report| report(done, total));
                self.settings.interrupt.check().map_err(Some)?;
                if collector.is_sure() { Err(None) } else { Ok(()) }
            });
        if let Err(Some(error)) = flow {
            return Err(error);
        }
        let report = match self.shard {
            Some(shard) => Ok(collector.into_shard(shard, identity())),
            None => collector.finish(),
        };
        self.settings.interrupt.check().and(report)
    }
}

fn passed_over(files: &[PathBuf]) -> Option<Diagnostic> {
    let (first, others) = files.split_first()?;
    let message = format!("this file was not taken for a trace, nor were {} others in the folders", others.len());
    Some(
        Diagnostic::new(Code::Skipped, message)
            .in_file(&first.display().to_string())
            .hint("name a file itself to have it read"),
    )
}
