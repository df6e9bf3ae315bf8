//! A program that uses each part of the first release's public API.

use crate::sample;
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;
use tracecheck::{
    Checker, CitedFact, Counterexample, Diagnosis, Diagnostic, Error, Explanation, Format, Frame, Input, Interrupt,
    Matches, Outcome, Place, Reader, Report, Result, Shard, Shown, Simulator, Spec, StoryLine, Suite, Summary, Trace,
    TraceBuilder, TraceSummary, Verdict, run_command,
};

const ANSWERED: &str = "property P: forall X. always (asks(who: X) => eventually[0,5] answers(who: X))";

#[test]
fn reads_a_report() -> Result<()> {
    let (spec, trace) = (Spec::load(sample("story.ttl"))?, Trace::load(sample("story.trace"))?.named("evening"));
    let checker =
        Checker::new(&spec).top_down(true).root("AllFed").complete(false).examples(1).budget(1 << 30).threads(1);
    let report: Report =
        checker.brief(false).timelines(true).deny_vacuous(false).deny_warnings(false).check([&trace])?;
    assert_eq!((report.version, report.trace_count, report.verdict(), report.passed()), (1, 1, Verdict::Fails, false));
    assert!(
        report.warnings.is_empty()
            && report.errors.is_empty()
            && report.denials().is_empty()
            && report.replay.is_none()
    );

    let Outcome { property, trace: name, verdict, vacuous, violations, pending, counterexamples, .. } =
        report.outcome("Prompt").unwrap();
    assert_eq!(
        (&**property, name.as_deref(), *verdict, *vacuous, *violations, *pending),
        ("Prompt", Some("evening"), Verdict::Fails, false, 1u128, 0u128)
    );
    let Counterexample { time, date, bindings, explanation, .. } = &counterexamples[0];
    assert_eq!(
        (time.as_ref().and_then(Shown::as_f64), date.as_deref(), bindings["G"].as_str()),
        (Some(2.0), None, "odo")
    );
    assert!(bindings.iter().eq([("G", bindings.get("G").unwrap())]) && !tracecheck::Bindings::is_empty(bindings));
    let Explanation { broken, reasons, nearest_miss, facts, window, .. } = explanation.as_deref().unwrap();
    assert!(
        !reasons.is_empty() && nearest_miss.is_some() && *window == Some([3.0, 4.0]) && broken.marked == "served(G)"
    );
    let CitedFact { atom, story, time, file, line, near_miss, .. } = &facts[0];
    assert_eq!(
        (&**atom, story, &**time, file.ends_with("story.trace"), *line, *near_miss),
        ("orders(odo, pie)", &None, "2", true, 9, false)
    );

    let Diagnosis { root, causes, gaps, checked, skipped, failing, open, pending, vacuous, .. } = &report.diagnoses[0];
    assert_eq!((&**root, &*causes[0], *skipped), ("AllFed", "Prompt", 0));
    assert_eq!([gaps, checked, failing, open, pending, vacuous].map(Vec::len), [0, 3, 2, 0, 0, 0]);
    let summary @ Summary { description, children, holds, fails, rate, interval, cause, gap, .. } =
        report.summary("AllFed").unwrap();
    assert_eq!(
        (description.as_deref(), children.len(), [*holds, *fails, *cause, *gap]),
        (Some("everyone eats"), 2, [0, 1, 0, 0])
    );
    assert_eq!(
        (summary.checked(), summary.verdict(), *rate, interval.is_some()),
        (1, Some(Verdict::Fails), Some(0.0), true)
    );
    let TraceSummary { name, points, facts, log, time_field, type_field, skipped_lines, notes, .. } = &report.traces[0];
    assert_eq!(
        (&**name, *points, *facts, *log, *skipped_lines),
        (trace.name(), trace.points(), trace.facts(), false, 0)
    );
    assert!(time_field.is_none() && type_field.is_none() && notes.is_empty());

    let folder = tempfile::tempdir().unwrap();
    for format in
        [Format::Text, Format::Junit, Format::Sarif, Format::Github, Format::Markdown, Format::Html, "json".parse()?]
    {
        report.write(format, &mut Vec::new()).unwrap();
        report.save(format, folder.path().join("report"))?;
    }
    assert_eq!(Report::load(folder.path().join("report"))?.to_string(), report.to_string());
    Ok(())
}

#[test]
fn makes_traces_in_every_way() -> Result<()> {
    let (spec, reader) = (
        Spec::parse(ANSWERED)?,
        Reader::new().time("day").type_field("verb").each_record(false).skip_broken(false).threads(1),
    );
    let events = [
        serde_json::json!({"time": 1, "type": "asks", "who": 7}),
        serde_json::json!({"time": 2, "type": "answers", "who": 7}),
    ];
    let builder: TraceBuilder = Trace::builder().clock(0..9, 1).at(1, "asks(who: 7)").during(2..4, "answers(who: 7)");
    let frame = Frame::new("frame").integers("day", [Some(1), Some(2)]).floats("who", [7.0, 7.0]).omitted("mood");
    let mut inputs: Vec<Input> = vec![
        builder.build()?.into(),
        Trace::from_events(&events)?.into(),
        Trace::parse("1 asks(who: 7)\n2 answers(who: 7)")?.into(),
        frame.coded("verb", [Some(0), Some(1)], &["asks", "answers"])?.into(),
        Input::json_lines("lines", "{\"day\": 1, \"verb\": \"answers\"}"),
    ];
    let document = Reader::new().records("all.*").split("run").encoding("utf-8").dates("seconds")?.for_spec(&spec);
    let parsed = document.parse("a.json", r#"{"all": [{"time": 1, "run": 1}, {"time": 1, "run": 2}]}"#)?;
    inputs.extend(
        [parsed, Reader::new().events(&events)?, reader.read(sample("story.trace"))?]
            .concat()
            .into_iter()
            .map(Input::from),
    );
    let checker = Checker::new(&spec).property("P");
    let report = checker.check_inputs(inputs, &reader)?;
    report.assert_passed();
    assert_eq!((report.trace_count, checker.reads("mood", &reader)?), (9, false));
    spec.assert_holds(&Trace::from_events(&events)?);

    let Matches { columns, rows, total, pending, warnings, errors, .. } =
        checker.find("X where asks(who: X)", Some(5), [Trace::from_events(&events)?])?;
    assert_eq!(
        (columns.join(" "), rows[0][1].to_string(), total, pending, warnings.len() + errors.len()),
        ("time X".into(), "7".into(), 1, 0, 0)
    );
    assert_eq!(checker.find_in_inputs("bell", None, [sample("story.trace")], &Reader::new())?.total, 1);
    Ok(())
}

#[test]
fn simulates_in_shards() -> Result<()> {
    let model = Spec::load(sample("story.ttl"))?.with_constant("Luck", "0.25")?;
    let model: Spec = serde_json::from_str(&serde_json::to_string(&model).unwrap()).unwrap();
    assert!(
        model.constants().eq(["Luck"])
            && model.properties().any(|name| name == "AllFed")
            && model.warnings().is_empty()
    );
    let (interrupt, progress) = (Interrupt::default(), |done: u64, total: u64| assert!(done <= total));
    let simulator = Simulator::new(&model)?.max_atoms(1000).interrupt(&interrupt);
    let checker = Checker::new(&model).interrupt(&interrupt).progress(&progress);
    let [first, second] =
        [Shard::new(1, 2)?, "2/2".parse()?].map(|shard| checker.clone().shard(shard).explore(&simulator, 0..9));
    assert_eq!(first.clone()?.shard().map(|shard| shard.to_string()), Some("1/2".into()));
    assert_eq!(Report::merge([second?, first?])?, checker.explore(&simulator, 0..9)?);

    let quiet: Trace = Simulator::without(&model, ["Serve"])?.run(0)?;
    assert!(!quiet.to_text().contains("served") && !model.narrate(&quiet).is_empty());
    quiet.save(tempfile::tempdir().unwrap().path().join("quiet.trace"))?;
    let StoryLine { time, text, .. } = &model.narrate(&Trace::load(sample("story.trace"))?)[0];
    assert_eq!((&**time, text.contains("hungry")), ("0", true));
    interrupt.raise();
    assert!(interrupt.is_raised() && simulator.run(0).is_err() && checker.check([&quiet]).is_err());
    Ok(())
}

#[test]
fn gets_located_errors() {
    let error: Error = Spec::parse("property P: p & & q").unwrap_err();
    let Diagnostic { message, place, .. } = &error.diagnostics()[0];
    let Place { file, line, column, before, marked, after, .. } = place.as_deref().unwrap();
    assert_eq!(
        (&**file, *line, *column, format!("{before}{marked}{after}")),
        ("<properties>", 1, 17, "property P: p & & q".into())
    );
    assert!(Box::<dyn std::error::Error + Send + Sync>::from(error.clone()).to_string().contains(message));
    assert_eq!(run_command(["tracecheck", "check", sample("story.ttl").to_str().unwrap()]), 0);
}

// A suite takes over the process's arguments, so `tests/suite.rs` runs one, and its signatures are held here.
const _: fn(PathBuf, PathBuf) -> Suite = Suite::of_traces;
const _: fn(PathBuf, PathBuf, Range<u64>) -> Suite = Suite::of_seeds;
const _: fn(Suite) -> ExitCode = Suite::run;
