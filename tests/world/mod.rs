//! Runs a bundled world through the command line, as its users do.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

/// The name of a folder under `properties`.
pub struct World(pub &'static str);

impl World {
    fn folder(&self) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("properties").join(self.0)
    }

    fn run<'a>(&self, arguments: impl IntoIterator<Item = &'a str>, input: &[u8]) -> Output {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input).unwrap();
        stdin.rewind().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_tracecheck"));
        command.args(arguments).current_dir(self.folder()).stdin(stdin).output().unwrap()
    }

    pub fn simulate(&self, model: &str, options: &str) -> Run {
        let output = self.run(["simulate", model].into_iter().chain(options.split_whitespace()), b"");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Run(String::from_utf8(output.stdout).unwrap())
    }

    /// Runs a model that imports one of the world's files and adds `cast`.
    pub fn simulate_cast(&self, mechanism: &str, cast: &str) -> Run {
        let mut model = tempfile::Builder::new().suffix(".ttl").tempfile().unwrap();
        write!(model, "import {:?}\n{cast}", self.folder().join(mechanism)).unwrap();
        self.simulate(model.path().to_str().unwrap(), "")
    }

    fn report(&self, command: &str, run: &Run, properties: &str) -> Value {
        serde_json::from_slice(&self.run([command, "-", properties, "--format", "json"], run.0.as_bytes()).stdout)
            .unwrap()
    }

    pub fn assert_all_hold_in_earnest(&self, run: &Run) {
        let report = self.report("verify", run, "props.ttl");
        let results = report["results"].as_array().unwrap();
        assert!(!results.is_empty());
        for result in results {
            assert!(result["verdict"] == "holds" && result["vacuous"] == false, "{result}");
        }
        assert_eq!(report["warnings"], serde_json::json!([]));
    }

    pub fn assert_only_cause(&self, run: &Run, properties: &str, leaf: &str) {
        let diagnosis = &self.report("diagnose", run, properties)["diagnoses"][0];
        assert_eq!(diagnosis["causes"], serde_json::json!([leaf]));
        assert_eq!(diagnosis["gaps"], serde_json::json!([]), "{leaf}");
    }

    /// What each command in the page's `sh` block prints. One marked `# fails` must exit with 1, and the others with 0.
    pub fn outputs_of(&self, page: &str) -> Vec<String> {
        let block = page.split_once("```sh\n").unwrap().1.split_once("```").unwrap().0;
        block.lines().map(|line| self.output_of(line)).collect()
    }

    fn output_of(&self, line: &str) -> String {
        let (pipeline, comment) = line.split_once('#').unwrap_or((line, ""));
        let (mut text, mut status) = (Vec::new(), Some(0));
        for command in pipeline.split('|') {
            assert_eq!(status, Some(0), "{line}");
            let output = self.run(words(command).skip(1), &text);
            (text, status) = (output.stdout, output.status.code());
        }
        assert_eq!(status, Some(i32::from(comment.trim() == "fails")), "{line}");
        String::from_utf8(text).unwrap()
    }
}

/// Splits at spaces, except between single quotes.
fn words(command: &str) -> impl Iterator<Item = &str> {
    let parts = command.split('\'').enumerate();
    parts.flat_map(|(index, part)| if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() })
}

/// The text of a trace whose times are whole numbers.
pub struct Run(String);

impl Run {
    /// The rest of each atom that is true at `time` and starts with `prefix`, sorted.
    pub fn atoms(&self, prefix: &str, time: usize) -> Vec<&str> {
        let facts = self.0.lines().filter_map(|line| line.split_once(' '));
        let current = facts.filter(|(span, _)| covers(span, time));
        let mut atoms: Vec<_> = current.filter_map(|(_, atom)| atom.trim().strip_prefix(prefix)).collect();
        atoms.sort_unstable();
        atoms
    }

    /// The last argument of the one atom that starts with `prefix`.
    pub fn number(&self, prefix: &str, time: usize) -> f64 {
        let atoms = self.atoms(prefix, time);
        assert_eq!(atoms.len(), 1, "{prefix} at {time}: {atoms:?}");
        atoms[0].trim_end_matches(')').rsplit(' ').next().unwrap().parse().unwrap()
    }
}

fn covers(span: &str, time: usize) -> bool {
    match span.split_once("..") {
        Some((from, to)) => (from.parse().unwrap()..to.parse().unwrap()).contains(&time),
        None => span.parse() == Ok(time),
    }
}

/// Worked figures have six places.
#[track_caller]
pub fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-6, "{found} is not {expected}");
}
