//! The rates of each setting.

use super::table::Table;
use crate::check::{Bindings, Group, Report, Shown, Summary, estimate};
use std::collections::HashSet;

/// A property, or one of its `rate(...)`, on the traces of one setting.
#[derive(serde::Serialize)]
pub(super) struct Point<'r> {
    #[serde(serialize_with = "in_order")]
    pub by: &'r Bindings,
    pub measure: &'r str,
    /// On how many it holds, fails and is open.
    pub counts: [u64; 3],
    pub rate: f64,
    pub interval: [f64; 2],
    /// Whether it is the one verdict of a property on all the traces together.
    pub is_verdict: bool,
}

/// As pairs, since the page's data does not keep the order of an object's members.
fn in_order<S: serde::Serializer>(by: &Bindings, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(by.iter())
}

static NO_SETTING: std::sync::LazyLock<Bindings> = std::sync::LazyLock::new(Bindings::default);

/// Measure by measure. Without groups, all the traces are one setting.
pub(super) fn points(report: &Report) -> Vec<Point<'_>> {
    let mut points = Vec::new();
    for summary in &report.properties {
        let is_verdict = report.is_over_all(summary);
        let groups: Vec<&Group> = report.groups.iter().filter(|group| group.property == summary.property).collect();
        let mut rates: Vec<_> = groups.iter().map(|group| (&group.by, &group.rates)).collect();
        for Group { by, property, holds, fails, open, rate, interval, .. } in &groups {
            points.push(Point {
                by,
                measure: property,
                counts: [*holds, *fails, *open],
                rate: *rate,
                interval: *interval,
                is_verdict,
            });
        }
        if report.groups.is_empty() {
            let Summary { property, holds, fails, open, .. } = summary;
            points.extend(
                point(&NO_SETTING, property, [*holds, *fails, *open], None).map(|own| Point { is_verdict, ..own }),
            );
            rates.extend(report.outcome(property).map(|outcome| (&*NO_SETTING, &outcome.rates)));
        }
        for position in 0..rates.iter().map(|(_, own)| own.len()).max().unwrap_or(0) {
            for (by, rate) in rates.iter().filter_map(|(by, own)| Some((*by, own.get(position)?))) {
                points.extend(point(
                    by,
                    &rate.formula,
                    [rate.holds, rate.traces.saturating_sub(rate.holds), 0],
                    rate.interval,
                ));
            }
        }
    }
    let mut seen = HashSet::new();
    points.retain(|point| seen.insert((point.by, point.measure)));
    points
}

fn point<'r>(by: &'r Bindings, measure: &'r str, counts: [u64; 3], interval: Option<[f64; 2]>) -> Option<Point<'r>> {
    let (rate, wilson) = estimate(counts[0], counts.iter().sum())?;
    Some(Point { by, measure, counts, rate, interval: interval.unwrap_or(wilson), is_verdict: false })
}

fn parameters(report: &Report) -> Vec<String> {
    report.groups.iter().take(1).flat_map(|group| group.by.iter()).map(|(name, _)| name.into()).collect()
}

fn setting<'p>(point: &'p Point<'_>, parameters: &'p [String]) -> impl Iterator<Item = Shown> + 'p {
    parameters.iter().map(|name| point.by.get(name).cloned().unwrap_or(Shown::text(String::new())))
}

/// With every count, for a spreadsheet.
pub(super) fn figures(report: &Report) -> Table {
    let parameters = parameters(report);
    let row = |point: &Point<'_>| {
        let shares = [point.rate, point.interval[0], point.interval[1]].map(|share| share.to_string());
        let shares = if point.is_verdict { [point.rate.to_string(), String::new(), String::new()] } else { shares };
        let figures = point.counts.map(|count| count.to_string()).into_iter().chain(shares);
        setting(point, &parameters).chain([point.measure.into()].into_iter().chain(figures).map(Shown::text)).collect()
    };
    let own = ["property", "holds", "fails", "open", "rate", "low", "high"].map(String::from);
    Table { rows: points(report).iter().map(row).collect(), header: [&parameters, &own[..]].concat() }
}

/// For people. It leaves out what holds on every trace. `None` if there are no groups.
pub(super) fn overview(report: &Report) -> Option<Table> {
    let parameters = Some(parameters(report)).filter(|names| !names.is_empty())?;
    let points = points(report);
    let telling: HashSet<&str> = points.iter().filter(|point| point.rate < 1.0).map(|point| point.measure).collect();
    let row = |point: &Point<'_>| {
        let [holds, fails, open] = point.counts;
        let [low, high] = point.interval.map(|bound| bound * 100.0);
        let figures = match point.counts {
            [1, 0, 0] if point.is_verdict => ["yes".into(), String::new(), String::new()],
            [0, 1, 0] if point.is_verdict => ["no".into(), String::new(), String::new()],
            _ if point.is_verdict => ["open".into(), String::new(), String::new()],
            _ => [
                format!("{holds} of {}", holds + fails + open),
                super::words::percent(point.rate),
                format!("{low:.1} to {high:.1}"),
            ],
        };
        [point.measure.into()]
            .into_iter()
            .chain(setting(point, &parameters).map(|value| value.to_string()))
            .chain(figures)
            .collect()
    };
    let is_sequential = report.results.iter().any(|outcome| outcome.confidence.is_some());
    let interval = if is_sequential { "Interval" } else { "95% interval" };
    let header = [&["Property".into()], parameters.as_slice(), &["Holds", "Rate", interval].map(String::from)].concat();
    let shown = points.iter().filter(|point| telling.is_empty() || telling.contains(point.measure));
    Some(Table::of_texts(header, shown.map(row)))
}
