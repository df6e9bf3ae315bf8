//! Runs the examples of the manual, each page in a folder of its own.
//!
//! A block whose fence says `file=NAME` is written to that file, and any other `ttl` or `trace` block must load. In a
//! `console` block each command must print what follows it, where a line of `...` stands for any lines.

use crate::support::{Folder, Run};
use std::path::Path;

#[test]
fn the_examples_do_what_the_pages_say() {
    let (docs, mut commands) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("docs"), 0);
    for page in walkdir::WalkDir::new(docs).into_iter().map(|entry| entry.unwrap().into_path()) {
        let (folder, text) = (Folder::with(&[]), std::fs::read_to_string(&page).unwrap_or_default());
        for (fence, body) in text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
            match (fence, fence.split_once(" file=")) {
                (_, Some((_, name))) => folder.write(name, body),
                ("ttl", _) => _ = Folder::with(&[("a.ttl", body)]).run("check a.ttl").exits(0),
                ("trace", _) => _ = Folder::with(&[("a.trace", body)]).run("show a.trace").exits(0),
                ("console", _) => commands += replay(&folder, body),
                _ => {}
            }
        }
    }
    assert!(commands >= 20, "only {commands} commands were found");
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = walkdir::WalkDir::new(root.join("docs")).into_iter().map(|entry| entry.unwrap().into_path());
    let link = regex::Regex::new(r"\[[^\]]+\]\(([\w./-]*)(?:#([\w-]+))?\)").unwrap();
    let prose = |page: &Path| std::fs::read_to_string(page).unwrap().split("```").step_by(2).collect::<String>();
    let anchor = |line: &str| {
        let heading = line.strip_prefix('#')?.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        Some(heading.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), ""))
    };
    let mut broken = Vec::new();
    for page in files.chain([root.join("README.md")]).filter(|file| file.extension().is_some_and(|end| end == "md")) {
        for found in link.captures_iter(&prose(&page)) {
            let target = if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let has = |wanted: &str| prose(&target).lines().filter_map(anchor).any(|own| own == wanted);
            if !target.exists() || found.get(2).is_some_and(|wanted| !has(wanted.as_str())) {
                broken.push(format!("{}: {}", page.display(), &found[0]));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

/// Says how many commands there were.
fn replay(folder: &Folder, transcript: &str) -> usize {
    let (transcript, mut status) = (format!("\n{transcript}"), 0);
    for step in transcript.split("\n$ ").skip(1) {
        let (line, expected) = step.split_once('\n').unwrap_or((step, ""));
        let printed = if line == "echo $?" {
            status.to_string()
        } else {
            let run = Run::of(folder.command("").args(words(line.strip_prefix("tracecheck ").unwrap())));
            status = run.status;
            run.stdout + &run.stderr
        };
        let [expected, found] = [expected, &printed].map(|text| text.trim_end().lines().collect::<Vec<_>>());
        assert!(fits(&expected, &found), "`{line}` printed:\n{printed}");
    }
    transcript.matches("\n$ tracecheck").count()
}

fn fits(expected: &[&str], found: &[&str]) -> bool {
    match expected {
        [] => found.is_empty(),
        [gap, rest @ ..] if gap.trim() == "..." => (0..=found.len()).any(|skipped| fits(rest, &found[skipped..])),
        [line, rest @ ..] => found.first() == Some(line) && fits(rest, &found[1..]),
    }
}

/// Splits at spaces, except between single quotes.
fn words(command: &str) -> Vec<&str> {
    let parts = command.split('\'').enumerate();
    parts
        .flat_map(|(index, part)| if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() })
        .collect()
}
