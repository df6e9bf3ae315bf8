//! Colour, pipes and completions.

use crate::support::{Folder, Run};

fn folder() -> Folder {
    Folder::with(&[("a.trace", "1 brawl"), ("b.trace", "2 brawl"), ("props.ttl", "property Calm: never brawl")])
}

#[test]
fn colour_follows_the_environment() {
    let has_colour = |variables: &[&str]| {
        let folder = folder();
        let mut command = folder.command("verify a.trace props.ttl --report text=out.txt");
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").envs(variables.iter().map(|name| (name, "1")));
        let run = Run::of(&mut command);
        assert!(!folder.content("out.txt").contains('\u{1b}'));
        run.stdout.contains('\u{1b}')
    };
    assert_eq!([&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(has_colour), [false, true, false]);
}

#[test]
fn there_is_no_progress_bar_off_a_terminal() {
    assert_eq!(folder().run("verify a.trace b.trace props.ttl").exits(1).stderr, "");
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_status() {
    let verifying = ["text", "json", "junit", "sarif", "github", "markdown"]
        .map(|format| (format!("verify a.trace props.ttl --format {format}"), 1));
    let finding = ["table", "jsonl", "csv"].map(|format| (format!("find a.trace brawl --format {format}"), 0));
    let others =
        ["show a.trace", "check props.ttl", "completions bash", "--help"].map(|arguments| (arguments.into(), 0));
    for (arguments, status) in verifying.into_iter().chain(finding).chain(others) {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(Run::of(folder().command(&arguments).stdout(writer)).exits(status).stderr, "", "{arguments}");
    }
}

#[test]
fn completions_know_the_commands_and_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        folder().run(&format!("completions {shell}")).exits(0).prints("diagnose").prints("each-record");
    }
    folder().run("completions cmd").exits(2).complains("possible values");
}
