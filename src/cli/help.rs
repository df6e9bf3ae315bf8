//! The first page of help, which groups the commands by their job.

use super::args::Cli;
use clap::{Command, CommandFactory};

const JOBS: [(&str, &[&str]); 6] = [
    ("Checking traces", &["verify", "diagnose", "watch"]),
    ("Looking into traces", &["show", "find", "narrate", "convert"]),
    ("Writing properties", &["init", "check", "prove", "fmt"]),
    ("Running models", &["simulate", "explore", "mutate", "why", "pddl"]),
    ("Many runs and builds", &["coverage", "compare", "merge"]),
    ("Editors and shells", &["lsp", "completions"]),
];

/// clap has one heading for all commands, so their list is a part of the template.
pub(super) fn command() -> Command {
    let command = Cli::command();
    let (header, literal) = (command.get_styles().get_header(), command.get_styles().get_literal());
    let mut template = String::from("{about}\n\n{usage-heading} {usage}\n\n");
    for (job, names) in JOBS {
        template += &format!("{header}{job}:{header:#}\n");
        for one in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let about = one.get_about().unwrap_or_default();
            template += &format!("  {literal}{:<12}{literal:#} {about}\n", one.get_name());
        }
        template.push('\n');
    }
    template += &format!("{header}Options:{header:#}\n{{options}}{{after-help}}");
    command.help_template(template)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_command_is_listed_once() {
        let help = super::command().render_help().to_string();
        for name in super::command().get_subcommands().map(clap::Command::get_name) {
            assert_eq!(help.matches(&format!("\n  {name} ")).count(), 1, "{name} in {help}");
        }
    }
}
