//! The examples in each command's help and man page.
//!
//! In `templates/examples.txt`, a line such as `== git memory task add` begins a command's
//! examples. Each example is a comment that says what it does and then the command line, with an
//! empty line before the next.

const TEXT: &str = include_str!("../../../templates/examples.txt");

/// The examples of the command that is typed as `name`, such as `git memory task add`.
pub fn of(name: &str) -> Option<&'static str> {
    sections().find_map(|(heading, examples)| (heading == name).then_some(examples))
}

fn sections() -> impl Iterator<Item = (&'static str, &'static str)> {
    let sections = TEXT.split("== ").filter_map(|it| it.split_once('\n'));
    sections.map(|(heading, examples)| (heading.trim(), examples.trim()))
}

/// Puts the examples at the end of the help of `git memory` and of every command below it.
pub fn add_to_help(root: clap::Command) -> clap::Command {
    add_below(root, "git memory")
}

fn add_below(command: clap::Command, name: &str) -> clap::Command {
    let command = command.mut_subcommands(|subcommand| {
        let name = format!("{name} {}", subcommand.get_name());
        add_below(subcommand, &name)
    });
    let Some(examples) = of(name) else {
        return command;
    };
    let style = *command.get_styles().get_header();
    let mut text = format!("{style}Examples:{style:#}");
    for line in examples.lines() {
        text += format!("\n  {line}").trim_end_matches(' ');
    }
    command.after_help(text)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::ui::cli::{Cli, parse};

    /// Each command, by the name that is typed for it, with its description.
    fn commands(command: &clap::Command, name: String) -> Vec<(String, String)> {
        let mut found = Vec::new();
        for subcommand in command.get_subcommands() {
            found.extend(commands(
                subcommand,
                format!("{name} {}", subcommand.get_name()),
            ));
        }
        found.push((name, command.get_about().unwrap().to_string()));
        found
    }

    #[test]
    fn every_command_has_an_example_that_is_explained_and_parses() {
        for (name, _) in commands(&Cli::command(), "git memory".to_owned()) {
            let examples = of(&name).unwrap_or_else(|| panic!("`{name}` has no example"));
            for example in Vec::from_iter(examples.lines()).split(|line| line.is_empty()) {
                assert!(example[0].starts_with("# "), "{example:?} is not explained");
                let line = example[1..].join("\n");
                assert!(line.starts_with(&name), "`{line}` is not about `{name}`");
                let words = shell_words::split(&line).unwrap();
                let args = Vec::from_iter(words[1..].iter().map(Into::into));
                if let Err(error) = parse(&args) {
                    panic!("`{line}` does not parse: {error}");
                }
            }
        }
    }

    #[test]
    fn descriptions_and_examples_fit_80_columns() {
        // A list of commands puts 15 columns before each description, and examples are indented by 2.
        for (name, about) in commands(&Cli::command(), "git memory".to_owned()) {
            assert!(name == "git memory" || about.len() <= 65, "{about}");
        }
        for line in TEXT.lines() {
            assert!(line.len() <= 78, "{line}");
        }
    }
}
