//! Users' text stays text in every format.

use crate::support::Folder;
use quick_xml::events::Event;

/// As it is written between quotes.
const ODD: &str = r"<b a=\'1\'>&amp;]]> ``` | [x](y) {0} 5%0A\n::error::x\r\u{1b}[31m\u{9b}\u{0}\u{ffff}";
const TRACE: &str = "a,b&c.trace";

/// The text is a value, a field, a description and a template, and comes back in a warning.
fn folder() -> Folder {
    let description = ODD.replace("{0}", "");
    let properties = format!(
        "narrate says(X): \"{{X}} {description}\"\nproperty P \"{ODD}\": forall X. never says(X)\n\
        property Top: P\ninterlevel Top <= P\nproperty Slip: never '{ODD}s'"
    );
    Folder::with(&[(TRACE, &format!("1 says('{ODD}')\n1 '{ODD}'\n1 r('{ODD}': 1)")), ("props.ttl", &properties)])
}

fn report(format: &str) -> String {
    folder().run(&format!("verify {TRACE} props.ttl --format {format}")).exits(1).stdout.clone()
}

#[test]
fn no_command_prints_a_control_character_of_the_user() {
    let reports = ["text", "junit", "github", "markdown"].map(report);
    let others = [folder().run(&format!("show {TRACE}")), folder().ask(&format!("find {TRACE}"), "X where says(X)")];
    for text in reports.into_iter().chain(others.map(|run| run.stdout)) {
        assert!(text.contains("b a"), "{text}");
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
        assert!(!text.lines().any(|line| line.trim_start().starts_with("::error::")), "{text}");
    }
}

#[test]
fn xml_gains_no_element() {
    let xml = report("junit");
    let (mut reader, mut elements) = (quick_xml::Reader::from_str(&xml), 0);
    loop {
        match reader.read_event().unwrap() {
            Event::Start(_) | Event::Empty(_) => elements += 1,
            Event::Eof => break,
            _ => {}
        }
    }
    // The two suite elements, three cases, two failures and the warnings.
    assert_eq!(elements, 8, "{xml}");
    assert!(xml.contains("&amp;amp;]]&gt;") && xml.contains("a,b&amp;c.trace") && !xml.contains('\u{ffff}'), "{xml}");
}

#[test]
fn markdown_has_the_text_escaped_or_fenced() {
    let (markdown, mut fence) = (report("markdown"), None);
    for line in markdown.lines() {
        match fence {
            None if line.starts_with("```") => fence = line.strip_suffix("text"),
            None => assert!(!line.replace("\\<", "").replace("\\[", "").contains(['<', '[']), "{line}"),
            Some(open) if line == open => fence = None,
            Some(open) => assert!(!line.contains(open), "{line}"),
        }
    }
    let row = markdown.lines().find(|line| line.starts_with("| P ")).unwrap();
    assert_eq!((fence, row.replace("\\|", "").matches('|').count()), (None, 5), "{markdown}");
}

#[test]
fn a_github_annotation_is_one_line() {
    let commands = report("github");
    assert_eq!(commands.lines().count(), 4, "{commands}");
    assert!(commands.contains("title=P fails on a%2Cb&c.trace%3A 1 violation::"), "{commands}");
    assert!(commands.contains("5%250A") && !commands.contains("%0A::error"), "{commands}");
}

#[test]
fn sarif_has_no_placeholder_or_link() {
    let log: serde_json::Value = serde_json::from_str(&report("sarif")).unwrap();
    let result = &log["runs"][0]["results"][0];
    let message = result["message"]["text"].as_str().unwrap();
    assert!(message.contains("{{0}}") && !message.contains("](") && !message.contains('\u{1b}'), "{message:?}");
    assert_eq!(result["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"], "a%2Cb%26c.trace");
}

#[test]
fn a_spreadsheet_gets_no_formula() {
    let trace = "1 v('=1+1')\n2 v('@A1')\n3 v(' +1')\n4 v('-x')\n5 v(-5)\n6 v('a,\"b\"')\n7 v('\\t=1')";
    let run = Folder::story(trace, "").ask("find story.trace --format csv", "X where v(X)");
    assert_eq!(run.stdout, "time,X\n1,'=1+1\n2,'@A1\n3,' +1\n4,'-x\n5,-5\n6,\"a,\"\"b\"\"\"\n7,'\t=1\n");
}
