//! A program that uses each part of the public API that the second release added.

use crate::sample;
use serde_json::json;
use tracecheck::{
    Baseline, ChangeKind, Checker, Comparison, Coverage, CoveredValue, ErrorKind, Evidence, Excerpt, Expected, Fact,
    Format, Group, Input, Judgement, KnownFailure, Monitor, Mutant, MutantOutcome, MutationReport, Mutator, Number,
    Options, ProofVerdict, Prover, Reader, ReaderOptions, Report, Result, Simulator, Spec, Term, Trace, Verdict,
    Violation,
};

const ANSWERED: &str = "property P: forall X. always (asks(who: X) => eventually[0,5] answers(who: X))";

fn story() -> Result<(Spec, Trace)> {
    Ok((Spec::load(sample("story.ttl"))?, Trace::load(sample("story.trace"))?))
}

#[test]
fn proves() -> Result<()> {
    let spec = Spec::parse(
        "property Whole: a ->>[0,1] c  property One: a ->> b  property Two: b ->> c  property Spare: never d
         property Hasty: a ->> c  interlevel Whole <= One & Two & Spare  interlevel Hasty <= One & Two",
    )?;
    let prover = Prover::new(&spec).step(1.0).length(8).cast(2).budget(1 << 30).threads(1);
    let report = prover.property("Whole").property("Hasty").prove()?;
    let of = |name: &str| report.relations.iter().find(|relation| relation.parent == name).unwrap();
    let Judgement { verdict, children, unneeded, .. } = of("Whole");
    assert_eq!((*verdict, children.len(), &unneeded[..]), (ProofVerdict::Proved, 3, &["Spare".to_owned()][..]));
    assert_eq!((of("Hasty").verdict, report.passed()), (ProofVerdict::Refuted, false));
    let gap = Trace::parse(of("Hasty").trace.as_deref().unwrap())?;
    assert_eq!(Checker::new(&spec).root("Hasty").check([gap])?.diagnoses[0].gaps, ["Hasty"]);
    Ok(())
}

#[test]
fn mutates() -> Result<()> {
    let spec = story()?.0;
    let simulator = Simulator::new(&spec)?;
    let report = Mutator::new(&simulator, &spec).seeds(0..3).rule("Order").min_score(1.0).threads(1).mutate()?;
    let gap: &Mutant = report.mutants.iter().find(|mutant| mutant.outcome == MutantOutcome::Gap).unwrap();
    assert_eq!((&*gap.rule, gap.place.line, report.runs, report.passed()), ("Order", 18, 3, false));
    Ok(())
}

#[test]
fn merges_stored_shards() -> Result<()> {
    let [first, second] = [1, 2].map(|part| MutationReport::load(sample(&format!("mutants-{part}.json"))));
    let mutants = MutationReport::merge([first?, second?])?;
    assert_eq!((mutants.mutants.len(), mutants.score.map(|score| (score * 6.0).round())), (8, Some(5.0)));

    let [first, second] = [1, 2].map(|part| Coverage::load(sample(&format!("coverage-{part}.json"))));
    let coverage = Coverage::merge([first?, second?])?;
    assert_eq!((coverage.trace_count, coverage.missing[0]["G"].as_str()), (2, "zed"));

    let [first, second] = [1, 2].map(|part| Report::load(sample(&format!("sweep-{part}.json"))));
    let sweep = Report::merge([first?, second?])?;
    let fed = sweep.groups.iter().filter(|group| group.property == "AllFed");
    assert_eq!(fed.map(|group| (group.holds, group.fails)).collect::<Vec<_>>(), [(0, 4), (4, 0)]);
    Ok(())
}

#[test]
fn sweeps_compares_and_runs_until_sure() -> Result<()> {
    let spec = story()?.0;
    let (checker, simulator) = (Checker::new(&spec).property("AllFed"), Simulator::new(&spec)?);
    let sweep = checker.sweep(&simulator, 0..4, [("Luck", [0, 1])])?;
    let Group { by, rate, interval: [low, high], .. } = &sweep.groups[0];
    assert_eq!((by["Luck"].as_f64(), *rate, *low, *high < 0.5), (Some(0.0), 0.0, 0.0, true));

    let unlucky = spec.clone().with_constant("Luck", "0")?;
    let now = checker.explore(&Simulator::new(&unlucky)?, 0..30)?;
    let comparison = Comparison::new(&Report::load(sample("brief.json"))?, &now)?.beyond_noise();
    let change = comparison.changes.iter().find(|change| change.property == "AllFed").unwrap();
    assert_eq!((change.change, change.moves[0].old.count, change.moves[0].new.of), (ChangeKind::Worse, 11, 30));
    let mut markdown = Vec::new();
    comparison.write(Format::Markdown, &mut markdown).unwrap();
    assert!(!comparison.passed() && !markdown.is_empty());

    let sure = Checker::new(&spec).property("Mostly").until_sure(0.95).explore(&Simulator::new(&unlucky)?, 0..1000)?;
    assert_eq!((sure.outcome("Mostly").unwrap().settled, sure.trace_count < 1000), (Some(true), true));
    Ok(())
}

#[test]
fn accepts_known_failures_and_explains_a_pass() -> Result<()> {
    let (spec, trace) = story()?;
    let baseline = Baseline::load(sample("baseline.json"))?;
    let KnownFailure { property, bindings, reason, .. } = baseline.failures().next().unwrap();
    assert_eq!((&**property, bindings["G"].as_str(), &**reason), ("AllFed", "odo", ""));
    let report = Checker::new(&spec).baseline(baseline).explain("Cheap").check([&trace])?;
    assert_eq!((report.outcome("Prompt").unwrap().known, report.to_baseline()?.failures().len()), (1, 4));
    let Evidence { applied, closest_calls, .. } = report.summary("Cheap").unwrap().evidence.as_deref().unwrap();
    assert_eq!((*applied, closest_calls[0].margin > 0.0), (12, true));
    Ok(())
}

#[test]
fn counts_coverage() -> Result<()> {
    let (spec, trace) = story()?;
    let expected = Expected::new().sort(Some("G"), "Guest").at_least(1.0);
    let coverage = Checker::new(&spec).coverage("served(G)", &expected, [trace], &Reader::new())?;
    let CoveredValue { bindings, traces, occurrences, .. } = &coverage.values[0];
    assert_eq!((bindings["G"].as_str(), *traces, *occurrences), ("mira", 1, 1));
    assert_eq!((coverage.share, coverage.passed()), (Some(0.5), false));
    Ok(())
}

#[test]
fn monitors() -> Result<()> {
    let spec = Spec::parse(ANSWERED)?;
    let mut monitor: Monitor = Checker::new(&spec).lateness(0.0).monitor("game", &Reader::new())?;
    assert!(monitor.kept().is_empty() && monitor.push(&json!({"time": 1, "type": "asks", "who": "ann"}))?.is_empty());
    assert!(monitor.end_step()?.is_empty() && monitor.catch_up()?.is_empty() && monitor.pending()?.len() == 1);
    let Violation { property, time, bindings, .. } = &monitor.feed(b"{\"time\": 9, \"type\": \"waits\"}\n")?[0];
    assert_eq!((&**property, time.as_ref().unwrap().as_f64(), bindings["X"].as_str()), ("P", Some(1.0), "ann"));
    assert_eq!(monitor.finish()?.1.verdict(), Verdict::Fails);
    Ok(())
}

#[test]
fn takes_options_as_values() -> Result<()> {
    let spec = Spec::parse(ANSWERED)?;
    let options: Options = serde_json::from_value(json!({"complete": true})).unwrap();
    let reading: ReaderOptions = serde_json::from_value(json!({"time": "day"})).unwrap();
    let log = Input::json_lines("log", r#"{"day": 1, "type": "asks", "who": "ann"}"#);
    let checker = Checker::new(&spec).options(options).memory_limit(1 << 20);
    assert_eq!(checker.check_inputs([log], &Reader::new().options(reading)?)?.verdict(), Verdict::Fails);
    assert_eq!(Spec::parse("property P: (").unwrap_err().kind(), ErrorKind::Spec);
    Ok(())
}

#[test]
fn reads_the_facts_of_a_trace() -> Result<()> {
    let (spec, trace) = story()?;
    let Fact { atom, truth, start, .. } = trace.iter_facts().find(|fact| fact.atom.name() == Some("pays")).unwrap();
    assert_eq!((atom.field("guest"), truth, start), (Some(&Term::Text("mira".into())), true, Number::from(3)));
    assert_eq!(spec.narrate_excerpt(&trace, &Excerpt::new().pattern("served(_)").since(3).until(3))?.len(), 1);
    Ok(())
}
