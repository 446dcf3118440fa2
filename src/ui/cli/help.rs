//! The help's two lists of commands: one that fits a screen, and the whole one.

use std::ffi::OsString;

use clap::{ArgMatches, CommandFactory};

use super::{Cli, examples};

/// A heading, and the names of the commands under it.
type Group = (&'static str, &'static [&'static str]);

const EVERY_DAY: Group = (
    "Every day",
    &["brief", "recall", "remember", "handoff", "review"],
);

/// What `help` shows. It must fit a screen of 24 lines.
const COMMON: [Group; 2] = [
    EVERY_DAY,
    (
        "Now and then",
        &[
            "init", "status", "plan", "list", "show", "edit", "forget", "why", "stale", "confirm",
        ],
    ),
];

/// What `help --all` shows.
const ALL: [Group; 8] = [
    EVERY_DAY,
    (
        "Read and change entries",
        &[
            "show", "list", "browse", "edit", "forget", "restore", "log", "types",
        ],
    ),
    ("Find new entries", &["learn", "inbox"]),
    (
        "Keep entries true",
        &["why", "stale", "confirm", "check", "doctor", "consolidate"],
    ),
    ("Plan", &["status", "plan", "milestone", "task"]),
    (
        "Set up",
        &["init", "hooks", "setup", "model", "completions", "man"],
    ),
    ("Across projects", &["import", "export", "brain", "promote"]),
    ("Advanced", &["outcomes", "reindex", "mcp"]),
];

const OPENING: &str = "{about}\n{usage-heading} {usage}\n\n";
const ABOUT_ONE: &str = "`git memory help COMMAND` shows a command's options and examples.";
const ABOUT_MORE: &str =
    "`git memory help COMMAND` explains one, and `git memory help --all` lists all.";

/// The names of the values that people write in their own words.
const FREE_TEXT: [&str; 4] = ["TEXT", "TITLE", "QUESTION", "REASON"];

/// As is usual with clap, the help comes back as an error.
pub fn parse(args: &[OsString]) -> Result<ArgMatches, clap::Error> {
    let command = with_free_text(examples::add_to_help(Cli::command()));
    if asks_for_all(args) {
        let groups = list_groups(&command, &ALL);
        let template =
            format!("{OPENING}{groups}Options:\n{{options}}{{after-help}}\n\n{ABOUT_ONE}");
        let command = command.help_template(template);
        return command.try_get_matches_from(["git-memory", "--help"]);
    }
    let groups = list_groups(&command, &COMMON);
    let template = format!("{OPENING}{groups}{ABOUT_MORE}");
    let command = command.help_template(template);
    command.try_get_matches_from(with_help_as_flag(args))
}

/// Clap's own `help` takes no flags. One of ours in its place would also take away `task help` and
/// the like, so this one request is recognized before clap sees it.
fn asks_for_all(args: &[OsString]) -> bool {
    let words = args.iter().skip(1).filter(|word| *word != "--json");
    let words: Vec<Option<&str>> = words.map(|word| word.to_str()).collect();
    matches!(
        words[..],
        [Some("help" | "-h" | "--help"), Some("--all" | "-a")]
    )
}

/// Turns `help recal` into `recal --help`, for which clap suggests a near name. Flags are left out,
/// since a command's help is the same with any.
fn with_help_as_flag(args: &[OsString]) -> Vec<OsString> {
    if args.get(1).is_none_or(|word| word != "help") {
        return args.to_vec();
    }
    let is_name = |word: &&OsString| *word != "help" && !word.as_encoded_bytes().starts_with(b"-");
    let names = args[2..].iter().filter(is_name);
    let words = args[..1].iter().chain(names).cloned();
    words.chain(["--help".into()]).collect()
}

/// What people write may begin with a dash, as it may after `git commit -m`.
fn with_free_text(command: clap::Command) -> clap::Command {
    command
        .mut_args(allow_dash_in_text)
        .mut_subcommands(with_free_text)
}

fn allow_dash_in_text(arg: clap::Arg) -> clap::Arg {
    let names = arg.get_value_names().unwrap_or_default();
    let is_text = names.iter().any(|name| FREE_TEXT.contains(&name.as_str()));
    if is_text && !arg.is_positional() {
        arg.allow_hyphen_values(true)
    } else {
        arg
    }
}

fn list_groups(command: &clap::Command, groups: &[Group]) -> String {
    let mut text = String::new();
    for (heading, names) in groups {
        text += &format!("{heading}:\n");
        for name in *names {
            let subcommand = command.find_subcommand(name);
            if let Some(about) = subcommand.and_then(clap::Command::get_about) {
                text += &format!("  {name:<12} {about}\n");
            }
        }
        text.push('\n');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_that_is_not_hidden_is_in_one_group() {
        with_free_text(examples::add_to_help(Cli::command())).debug_assert();
        let command = Cli::command();
        let shown = command.get_subcommands().filter(|it| !it.is_hide_set());
        let mut defined: Vec<&str> = shown.map(clap::Command::get_name).collect();
        let mut grouped: Vec<&str> = ALL.iter().flat_map(|group| group.1).copied().collect();
        defined.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(defined, grouped);
    }
}
