//! `setup`: adds each host's parts to the user's files, and takes them out again.

use anyhow::Result;
use serde::Serialize;

use super::block::{HASH, HTML};
use super::edit::Edit;
use super::hosts::{Host, Part, Setting};
use super::json::Json;
use super::managers::add_toml_table;
use crate::entry::{encoding, markdown};
use crate::git::{Repo, real_path};

const LONGEST_INTRODUCTION: usize = 4000;
const AGENTS: &str = "AGENTS.md";

#[derive(Serialize)]
pub struct Setup {
    pub hosts: Vec<Host>,
    pub edits: Vec<Edit>,
    pub removed: bool,
}

impl Setup {
    /// With no host named: those that the project uses, or for a removal all.
    pub fn plan(repo: &Repo, named: &[Host], remove: bool) -> Result<Setup> {
        let is_meant =
            |host: &Host| if named.is_empty() { remove || host.is_used(repo) } else { named.contains(host) };
        let (hosts, others): (Vec<Host>, Vec<Host>) = Host::ALL.into_iter().partition(is_meant);
        let parts = |host: &Host| [(AGENTS, Part::Section)].into_iter().chain(host.parts(repo));
        // What a host that stays still needs is not removed. Nor is a file edited twice, under the name of a link.
        let staying = others.iter().filter(|host| remove && host.is_set_up(repo));
        let mut seen: std::collections::HashSet<_> =
            staying.flat_map(parts).map(|(path, _)| real_path(&repo.root().join(path))).collect();
        let mut edits = Vec::new();
        for (path, part) in [(AGENTS, Part::Section)].into_iter().chain(hosts.iter().flat_map(parts)) {
            let file = repo.root().join(path);
            if seen.insert(real_path(&file)) {
                edits.extend(if remove {
                    Edit::removing(repo, &file, |text| part.remove(text))?
                } else {
                    Edit::adding(repo, &file, |text| part.add(text))?
                });
            }
        }
        Ok(Setup { hosts, edits, removed: remove })
    }

    pub fn apply(&self, repo: &Repo) -> Result<()> {
        self.edits.iter().try_for_each(|edit| edit.apply(repo))
    }
}

impl Part {
    fn add(&self, text: &str) -> Result<String> {
        Ok(match self {
            Part::Section => at_top(text, include_str!("../../templates/agents/section.md"))?,
            Part::Pointer(line) if text.contains("@AGENTS.md") || text.contains(line) => text.to_owned(),
            Part::Pointer(line) => at_top(text, line)?,
            // One that is there is someone's own, or ours with their changes.
            Part::Whole(ours) => if text.is_empty() { ours } else { text }.to_owned(),
            Part::Toml(_) if text.contains("git-memory") => text.to_owned(),
            Part::Toml(table) => add_toml_table(text, table)?,
            Part::Json(settings) => {
                let json = Json::parse(text)?;
                for setting in settings {
                    match setting {
                        Setting::Value(path, value) => json.add(path, value)?,
                        Setting::Hook(event, item) => {
                            json.add_item(&["hooks", event], item, "git memory hook")?;
                        }
                    }
                }
                json.text()
            }
        })
    }

    fn remove(&self, text: &str) -> Result<String> {
        Ok(match self {
            Part::Section | Part::Pointer(_) => HTML.remove(text)?,
            Part::Whole(ours) => if encoding::unix_lines(text) == *ours { "" } else { text }.to_owned(),
            Part::Toml(_) => HASH.remove(text)?,
            Part::Json(_) if !text.contains("git-memory") && !text.contains("git memory hook") => {
                text.to_owned()
            }
            Part::Json(settings) => {
                let json = Json::parse(text)?;
                for setting in settings.iter().rev() {
                    match setting {
                        Setting::Value(path, _) if path.len() > 1 || json.keys() == 1 => json.remove(path),
                        Setting::Value(..) => {}
                        Setting::Hook(event, _) => json.remove_items(&["hooks", event], "git memory hook"),
                    }
                }
                json.text()
            }
        })
    }
}

/// Hosts drop the end of a long file. The block goes below a short introduction, which would otherwise fall under
/// our heading. One that is there already is renewed where it stands.
fn at_top(text: &str, lines: &str) -> Result<String> {
    let is_fence = |line: &str| line.trim_end() == "---";
    let front_matter = markdown::lines(text)
        .skip(1)
        .find(|(_, line)| is_fence(line))
        .filter(|_| text.lines().next().is_some_and(is_fence));
    let title = markdown::lines(text).next().filter(|(_, line)| line.starts_with("# "));
    let top = front_matter.or(title).map_or(0, |(at, line)| at + line.len());
    let first_section =
        markdown::headings(&text[top..]).first().map_or(text.len(), |heading| top + heading.range.start);
    let top = if first_section <= LONGEST_INTRODUCTION { first_section } else { top };
    let offset = HTML.find(text)?.first().map_or(top, |block| block.start);
    Ok(HTML.insert(&HTML.remove(text)?, offset, 0, &encoding::unix_lines(lines)))
}
