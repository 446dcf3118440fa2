//! Runs the `console` blocks of a page of the manual, and holds their output against the page.
//!
//! In a block, a line that begins with `$ ` is a command, and a backslash continues it. The lines
//! up to the next command are its output. There a line `…` stands for any number of lines, and a
//! `…` within a line for any text. Ids, commit hashes and dates stand for any others.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::Repo;

/// What differs from run to run. An id on a page must have a digit, or it is taken for a word.
static VARYING: LazyLock<Regex> = LazyLock::new(|| {
    let date = r"(?<date>\d{4}-\d\d-\d\d(?<time>T\d\d:\d\d:\d\dZ)?)";
    Regex::new(&format!(r"…|{date}|(?<id>\b[0-9a-z]{{8}}\b)")).unwrap()
});
/// Printed after each command that succeeds, to tell one command's output from the next.
const END_OF_STEP: &str = "<end of step>\n";

/// A command on a page, and the output that the page shows for it.
pub struct Step {
    command: String,
    output: String,
}

/// Which of a command's streams a page shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Streams {
    Stdout,
    /// Stdout and stderr together, as on a terminal.
    Both,
}

/// Read when the test runs, so that rewording a page does not rebuild the tests.
pub fn page(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// The steps of each `console` block, in the page's order.
pub fn blocks(page: &str) -> Vec<Vec<Step>> {
    let mut blocks = Vec::new();
    let mut lines = page.lines();
    while lines.any(|line| line == "```console") {
        let mut steps: Vec<Step> = Vec::new();
        for line in lines.by_ref().take_while(|line| *line != "```") {
            if let Some(command) = line.strip_prefix("$ ") {
                steps.push(Step {
                    command: command.to_owned(),
                    output: String::new(),
                });
                continue;
            }
            let step = steps.last_mut().expect("a block begins with a command");
            if step.command.ends_with('\\') {
                step.command += &format!("\n{line}");
            } else {
                step.output += &format!("{line}\n");
            }
        }
        blocks.push(steps);
    }
    assert!(!blocks.is_empty(), "the page has no console block");
    blocks
}

impl Repo {
    /// Types the commands into one shell, so that `cd` and variables last. Each must succeed, and
    /// print what the page shows.
    #[track_caller]
    pub fn follow<'a>(&self, steps: impl IntoIterator<Item = &'a Step>, streams: Streams) {
        let steps: Vec<&Step> = steps.into_iter().collect();
        let mut script = String::new();
        if streams == Streams::Both {
            script += "exec 2>&1\n";
        }
        for step in &steps {
            script += &format!("{{ {}\n}} || exit\nprintf '{END_OF_STEP}'\n", step.command);
        }
        let run = self.run("sh", &["-c", &script], b"");
        let outputs: Vec<&str> = run.stdout.split(END_OF_STEP).collect();
        let (after_last_success, finished) = outputs.split_last().unwrap();
        for (step, output) in steps.iter().zip(finished) {
            assert_shown(&step.command, &step.output, output);
        }
        if let Some(step) = steps.get(finished.len()) {
            panic!(
                "$ {}\nexited with {}, and printed:\n{after_last_success}{}",
                step.command, run.status, run.stderr
            );
        }
    }
}

/// Fails with the first line in which the page departs from what the command printed.
#[track_caller]
pub fn assert_shown(command: &str, shown: &str, printed: &str) {
    let whole = format!("The page shows:\n{shown}\nThe command printed:\n{printed}");
    let printed = format!("{}\n", printed.trim_end());
    let printed = printed.trim_start_matches('\n');
    let mut pattern = r"\A".to_owned();
    let mut matched = 0;
    for line in shown.trim_end().lines() {
        pattern += &line_pattern(line);
        let Some(found) = Regex::new(&pattern).unwrap().find(printed) else {
            let instead = printed[matched..].lines().next().unwrap_or("(nothing)");
            panic!("$ {command}\ndiffers from the page:\n- {line}\n+ {instead}\n\n{whole}");
        };
        matched = found.end();
    }
    assert!(
        Regex::new(&(pattern + r"\z")).unwrap().is_match(printed),
        "$ {command}\nprinted more than the page shows:\n+ {}\n\n{whole}",
        printed[matched..].lines().next().unwrap_or_default()
    );
}

fn line_pattern(line: &str) -> String {
    if line == "…" {
        return r"(?:.*\n)*?".to_owned();
    }
    let mut pattern = String::new();
    let mut done = 0;
    for found in VARYING.captures_iter(line) {
        let part = found.get(0).unwrap();
        let wildcard = if found.name("time").is_some() {
            "[0-9-]{10}T[0-9:]{8}Z"
        } else if found.name("date").is_some() {
            "[0-9-]{10}"
        } else if found.name("id").is_none() {
            ".*"
        } else if part.as_str().contains(|c: char| c.is_ascii_digit()) {
            "[0-9a-z]{8}"
        } else {
            continue;
        };
        pattern += &regex::escape(&line[done..part.start()]);
        pattern += wildcard;
        done = part.end();
    }
    pattern + &regex::escape(&line[done..]) + r"\n"
}
