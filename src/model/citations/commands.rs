//! The commands that run a script which the project defines, such as `npm run build`.

use super::passages::{Piece, Style};
use super::{Found, Thing};

/// Which files define a script. The tools that read package.json are one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Runner {
    Npm,
    Deno,
    Composer,
    Make,
    Just,
    Mise,
    Task,
    /// Whatever runs the scripts and tasks in pyproject.toml.
    Python,
    Tox,
    Nox,
    Rake,
    Cargo,
}

/// The words that come before a script's name. Of those that fit, the first counts.
const OPENINGS: &[(&[&str], Runner)] = &[
    (&["npm", "run"], Runner::Npm),
    (&["npm", "run-script"], Runner::Npm),
    (&["pnpm", "run"], Runner::Npm),
    (&["yarn", "run"], Runner::Npm),
    (&["bun", "run"], Runner::Npm),
    (&["turbo", "run"], Runner::Npm),
    (&["npm"], Runner::Npm),
    (&["pnpm"], Runner::Npm),
    (&["yarn"], Runner::Npm),
    (&["bun"], Runner::Npm),
    (&["deno", "task"], Runner::Deno),
    (&["composer", "run"], Runner::Composer),
    (&["composer", "run-script"], Runner::Composer),
    (&["composer"], Runner::Composer),
    (&["make"], Runner::Make),
    (&["gmake"], Runner::Make),
    (&["just"], Runner::Just),
    (&["mise", "run"], Runner::Mise),
    (&["mise", "r"], Runner::Mise),
    (&["mise"], Runner::Mise),
    (&["task"], Runner::Task),
    (&["poe"], Runner::Python),
    (&["uv", "run"], Runner::Python),
    (&["poetry", "run"], Runner::Python),
    (&["pdm", "run"], Runner::Python),
    (&["hatch", "run"], Runner::Python),
    (&["pixi", "run"], Runner::Python),
    (&["tox", "-e"], Runner::Tox),
    (&["tox", "run", "-e"], Runner::Tox),
    (&["nox", "-s"], Runner::Nox),
    (&["nox", "--session"], Runner::Nox),
    (&["rake"], Runner::Rake),
    (&["rails"], Runner::Rake),
    (&["cargo"], Runner::Cargo),
];
/// A tool runs these itself, whether or not a script has the same name.
const BUILT_IN: &[(&str, &str)] = &[
    (
        "pnpm",
        "add audit deploy dlx exec init install link list outdated pack prune publish remove run setup update version",
    ),
    (
        "yarn",
        "add audit check dlx exec init install link list pack publish remove run upgrade version workspace workspaces",
    ),
    (
        "bun",
        "add audit build create init install link outdated publish remove run test update upgrade",
    ),
    (
        "composer",
        "audit install outdated remove require run update validate",
    ),
    (
        "mise",
        "doctor exec fmt format generate install run sync tasks up upgrade use version watch",
    ),
    ("rails", "console generate routes server test"),
];
/// Without `run`, npm runs only these scripts.
const NPM_SHORTHANDS: [&str; 2] = ["test", "stop"];
/// These options take a value, and send the command to another folder, file or package.
const REDIRECTIONS: [&str; 13] = [
    "--cwd",
    "--dir",
    "--directory",
    "--file",
    "--filter",
    "--justfile",
    "--prefix",
    "--taskfile",
    "--workspace",
    "-C",
    "-F",
    "-f",
    "-w",
];
/// A command may follow these.
const LEAD_INS: [&str; 12] = [
    "$", ">", "&&", "||", "|", "-", "run", "run:", "exec", "npx", "sudo", "time",
];

pub fn find(piece: &Piece<'_>, has_changed_folder: bool) -> Vec<Found> {
    let mut words = Vec::new();
    let mut at = 0;
    for run in piece.text.split_inclusive(char::is_whitespace) {
        words.extend(Some((at, run.trim_end())).filter(|(_, word)| !word.is_empty()));
        at += run.len();
    }
    let is_prose = matches!(piece.style, Style::Prose | Style::Stressed);
    let mut is_placed = !has_changed_folder;
    let mut found = Vec::new();
    for (position, &(_, word)) in words.iter().enumerate() {
        is_placed &= word != "cd";
        let begins_a_command = words[..position].last().is_none_or(|&(_, before)| {
            LEAD_INS.contains(&before) || before.ends_with(';') || before.contains('=')
        });
        // "Make" and "just" are also English.
        let is_unmistakable = words.get(position + 1).is_some_and(|it| it.1 == "run")
            && !["make", "just", "task"].contains(&word);
        if is_unmistakable || begins_a_command && !is_prose {
            found.extend(scripts(piece.text, &words[position..], is_placed));
        }
    }
    found
}

/// The scripts of the command that begins with these words.
fn scripts(text: &str, words: &[(usize, &str)], mut is_placed: bool) -> Vec<Found> {
    let Some(&(start, tool)) = words.first() else {
        return Vec::new();
    };
    let tool = tool.trim_start_matches("./").trim_start_matches("bin/");
    let mut openings = Vec::from_iter(OPENINGS.iter().filter(|(opening, _)| opening[0] == tool));
    if openings.is_empty() {
        return Vec::new();
    }
    let mut matched = 1;
    let mut found = Vec::new();
    let mut rest = words[1..].iter();
    while let Some(&(at, word)) = rest.next() {
        let goes_on = |opening: &[&str]| opening.get(matched) == Some(&word);
        if found.is_empty() && openings.iter().any(|(opening, _)| goes_on(opening)) {
            openings.retain(|(opening, _)| goes_on(opening));
            matched += 1;
        } else if word.starts_with('-') || word.contains('=') {
            let option = word.split('=').next().unwrap_or(word);
            is_placed &= !REDIRECTIONS.contains(&option) && !["-r", "--workspaces"].contains(&word);
            // The `-w` of pnpm means the root, and takes no value.
            if REDIRECTIONS.contains(&word) && (tool, word) != ("pnpm", "-w") {
                rest.next();
            }
        } else if let Some(&&(_, runner)) = openings.iter().find(|it| it.0.len() == matched)
            && let Some(name) = script_name(word)
            && (matched > 1 || !is_built_in(tool, name))
            && (found.is_empty() || runner == Runner::Make)
        {
            found.push(Found {
                thing: Thing::Script(runner, name.to_owned()),
                cited: crate::base::text::one_line(&text[start..at + name.len()]),
                range: start..at + name.len(),
                is_placed,
                is_casual: false,
            });
            // Only make takes several, and a wide gap comes before a description.
            if name != word || text[at + name.len()..].starts_with("  ") {
                break;
            }
        } else {
            break;
        }
    }
    for each in &mut found {
        each.is_placed = is_placed;
    }
    found
}

fn script_name(word: &str) -> Option<&str> {
    let name = word.trim_end_matches(['.', ',', ';', ':', ')', '"', '\'']);
    let is_name = name.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "_-:".contains(c));
    is_name.then_some(name)
}

fn is_built_in(tool: &str, name: &str) -> bool {
    let has =
        |&(owner, names): &(&str, &str)| owner == tool && names.split(' ').any(|it| it == name);
    tool == "npm" && !NPM_SHORTHANDS.contains(&name) || BUILT_IN.iter().any(has)
}
