//! The commands that run a script which the project defines, such as `npm run build`.

use super::passages::{Piece, Style};
use super::{Found, Thing};
use crate::base::text::{is_among, one_line};

/// Which files define a script. Tools that read the same files in the same way are one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Runner {
    /// Whatever runs only the scripts in package.json.
    Npm,
    /// Whatever runs a dependency's program if package.json has no such script.
    Yarn,
    Deno,
    Composer,
    Make,
    Just,
    Mise,
    Task,
    Poe,
    /// Whatever runs the scripts in pyproject.toml, and the programs of its dependencies.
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
    (&["yarn", "run"], Runner::Yarn),
    (&["bun", "run"], Runner::Yarn),
    (&["turbo", "run"], Runner::Npm),
    (&["npm"], Runner::Npm),
    (&["pnpm"], Runner::Yarn),
    (&["yarn"], Runner::Yarn),
    (&["bun"], Runner::Yarn),
    (&["turbo"], Runner::Npm),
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
    (&["poe"], Runner::Poe),
    (&["uv", "run"], Runner::Python),
    (&["poetry", "run"], Runner::Python),
    (&["pdm", "run"], Runner::Python),
    (&["pdm"], Runner::Python),
    (&["hatch", "run"], Runner::Python),
    (&["pixi", "run"], Runner::Python),
    (&["tox", "-e"], Runner::Tox),
    (&["tox", "run", "-e"], Runner::Tox),
    (&["tox", "r", "-e"], Runner::Tox),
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
    (
        "turbo",
        "bin boundaries completion daemon devtools docs gen generate info link login logout ls prune query run scan telemetry unlink watch",
    ),
    (
        "pdm",
        "add build cache completion config export fix import info init install list lock new outdated publish py python remove run search self show sync update use venv",
    ),
    ("cargo", "b c clippy d fmt miri r rm t"),
    ("rails", "console generate routes server test"),
];
/// Without `run`, npm runs only these scripts.
const NPM_SHORTHANDS: [&str; 4] = ["restart", "start", "stop", "test"];
/// These options take a value, and send the command to another folder, file or package.
const REDIRECTIONS: [&str; 16] = [
    "--cwd",
    "--dir",
    "--directory",
    "--file",
    "--filter",
    "--justfile",
    "--manifest-path",
    "--package",
    "--prefix",
    "--project",
    "--taskfile",
    "--workspace",
    "-C",
    "-F",
    "-f",
    "-w",
];
/// These are redirections too, but mean something else to other tools.
const OWN_REDIRECTIONS: &[(&str, &str)] = &[("mise", "--cd"), ("pdm", "-p"), ("task", "-d -t")];
/// The word after one of these options is no script, though a script may have the same name.
const OPTIONS_WITH_VALUES: &[(&str, &str)] = &[
    ("pdm", "--skip --venv -k"),
    ("pixi", "--environment -e"),
    (
        "uv",
        "--env-file --extra --group --no-extra --no-group --only-group --python --with -p",
    ),
];
/// A command may follow these.
const LEAD_INS: [&str; 14] = [
    "$", ">", "&&", "||", "|", "-", "run", "run:", "exec", "npx", "bunx", "uvx", "sudo", "time",
];

pub fn find(piece: &Piece<'_>, has_changed_folder: bool) -> Vec<Found> {
    let words = words_in(piece.text);
    let is_prose = matches!(piece.style, Style::Prose | Style::Stressed);
    let mut is_placed = !has_changed_folder;
    let mut found = Vec::new();
    for (position, &(_, word)) in words.iter().enumerate() {
        is_placed &= word != "cd";
        let begins_a_command = words[..position].last().is_none_or(|&(_, before)| {
            LEAD_INS.contains(&before) || before.ends_with(';') || before.contains('=')
        });
        let is_a_module =
            matches!(words[..position], [.., (_, python), (_, "-m")] if python.contains("python"));
        // "Make" and "just" are also English.
        let is_unmistakable = words.get(position + 1).is_some_and(|it| it.1 == "run")
            && !["make", "just", "task"].contains(&word);
        if is_unmistakable || (begins_a_command || is_a_module) && !is_prose {
            found.extend(scripts(piece.text, &words[position..], is_placed));
        }
    }
    found
}

/// Whether a command ends in a script's name. `bun test` does not, even if there is such a script.
pub fn runs_a_script(command: &str) -> bool {
    let found = scripts(command, &words_in(command), true);
    found.last().is_some_and(|it| it.range.end == command.len())
}

/// Each with its place.
fn words_in(text: &str) -> Vec<(usize, &str)> {
    let mut words = Vec::new();
    let mut at = 0;
    for run in text.split_inclusive(char::is_whitespace) {
        words.extend(Some((at, run.trim_end())).filter(|(_, word)| !word.is_empty()));
        at += run.len();
    }
    words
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
    // Turbo runs the scripts of every package.
    is_placed &= tool != "turbo";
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
            let redirects =
                |it| REDIRECTIONS.contains(&it) || is_listed(OWN_REDIRECTIONS, tool, it);
            is_placed &= !redirects(option) && !["-r", "--workspaces"].contains(&word);
            // The `-w` of pnpm means the root, and takes no value.
            if redirects(word) && (tool, word) != ("pnpm", "-w")
                || is_listed(OPTIONS_WITH_VALUES, tool, word)
            {
                rest.next();
            }
            // What follows a module is its arguments.
            if tool == "uv" && ["-m", "--module"].contains(&word) {
                break;
            }
        } else if let Some(&&(_, runner)) = openings.iter().find(|it| it.0.len() == matched)
            && let Some(name) = script_name(word, tool, runner)
            && (found.is_empty() || !name.contains('.'))
            && (matched > 1 || !is_built_in(tool, name))
            && (found.is_empty() || runner == Runner::Make)
        {
            // Yarn finds a script with a colon in any workspace.
            is_placed &= tool != "yarn" || !name.contains(':');
            let mut end = at;
            for each in name.split(',') {
                end += each.len();
                found.push(Found {
                    thing: Thing::Script(runner, each.to_owned()),
                    cited: one_line(&text[start..end]),
                    range: start..end,
                    is_placed,
                    is_casual: false,
                });
                end += ','.len_utf8();
            }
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

/// For tox, this may be several names with commas between them.
fn script_name<'a>(word: &'a str, tool: &str, runner: Runner) -> Option<&'a str> {
    let name = word.trim_end_matches(['.', ',', ';', ':', ')', '"', '\'']);
    // What looks like a file is left to be found as a path, if the tool can run files.
    let signs = match runner {
        Runner::Python | Runner::Mise | Runner::Just | Runner::Cargo => "",
        Runner::Yarn if tool == "bun" => "",
        Runner::Make | Runner::Npm if !name.contains('.') && !name.ends_with('/') => "/",
        Runner::Tox => ".,",
        _ => ".",
    };
    let is_letter = |c: char| c.is_alphanumeric() || "_-:".contains(c) || signs.contains(c);
    let begins_well = |it: &str| it.starts_with(|c: char| c.is_alphanumeric() || c == '_');
    (name.split(',').all(begins_well) && name.chars().all(is_letter)).then_some(name)
}

fn is_built_in(tool: &str, name: &str) -> bool {
    tool == "npm" && !NPM_SHORTHANDS.contains(&name) || is_listed(BUILT_IN, tool, name)
}

fn is_listed(lists: &[(&str, &str)], tool: &str, word: &str) -> bool {
    let has = |&(owner, list): &(&str, &str)| owner == tool && is_among(word, list);
    lists.iter().any(has)
}

#[cfg(test)]
mod tests {
    use crate::model::citations::{Thing, citations};

    #[test]
    fn scripts_are_told_from_files_values_and_built_in_commands() {
        for (command, expected) in [
            ("npm start", "start"),
            ("npm run build.prod", "build.prod"),
            ("turbo lint-all", "lint-all"),
            ("turbo prune web", ""),
            ("pdm lint", "lint"),
            ("pdm build", ""),
            ("task -d web lint", "lint"),
            ("python3 -m tox -e lint,py3.12", "lint py3.12"),
            ("git commit -m make lint", ""),
            ("make lint docker/build", "lint docker/build"),
            ("make src/main.o", ""),
            ("bun run build.ts", ""),
            ("uv run tools/seed.py", ""),
            ("uv run --group lint ruff", "ruff"),
            ("uv run -m app lint", ""),
            ("pixi run -e dev lint", "lint"),
        ] {
            let found = citations(&format!("`{command}`"));
            let scripts = found
                .iter()
                .filter(|it| matches!(it.thing, Thing::Script(..)));
            let names = Vec::from_iter(scripts.map(|it| it.thing.word()));
            assert_eq!(names.join(" "), expected, "{command}");
        }
    }
}
