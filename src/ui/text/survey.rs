//! The survey that `init` begins with. Each row names a few things and counts the rest.

use super::references::Repeats;
use super::{FAINT, Page, Report, STRONG};
use crate::base::text::{clip, count, some_of};
use crate::ops::setup::survey::{Outdated, PlanKind, PlanPlace, RecordFolder, Survey};

const NAMED_IN_A_ROW: usize = 6;
const LISTED_AS_OUTDATED: usize = 5;
/// A folder with this many instruction files is named in their place.
const FILES_OF_A_FOLDER: usize = 3;
const PATH_BYTES: usize = 100;

impl Report for Survey {
    fn render(&self, page: &mut Page) {
        page.put(STRONG, &self.project.name);
        if let Some(description) = &self.project.description {
            page.text(format!(": {description}"));
        }
        page.end().gap();
        let rules = self.rules.as_deref().map(by_folder);
        row(page, "Instructions", rules.as_deref(), String::clone);
        row(page, "Decisions", self.decisions.as_deref(), record_folder);
        row(page, "Planning", self.planning.as_deref(), plan_place);
        if self.importable.as_ref().is_none_or(|it| !it.is_empty()) {
            row(page, "To import", self.importable.as_deref(), |format| {
                (*format).to_owned()
            });
        }
        let has_rules = rules.is_some_and(|it| !it.is_empty());
        if has_rules || self.decisions.as_ref().is_some_and(|it| !it.is_empty()) {
            page.gap().line(
                "Instruction files and decision records are read in place, so \
                 `git memory recall` finds them already.",
            );
        }
        out_of_date(self, page);
        page.gap();
    }
}

fn row<T>(page: &mut Page, label: &str, found: Option<&[T]>, word: impl Fn(&T) -> String) {
    page.text(format!("{label:<14}"));
    match found {
        None => page.line("cannot tell"),
        Some([]) => page.put(FAINT, "none found").end(),
        Some(items) => page.line(some_of(
            &Vec::from_iter(items.iter().map(word)),
            NAMED_IN_A_ROW,
        )),
    };
}

/// Takes paths in which those of a folder stand together.
fn by_folder(paths: &[String]) -> Vec<String> {
    fn folder_of(path: &str) -> Option<&str> {
        Some(path.rsplit_once('/')?.0)
    }
    let mut shown = Vec::new();
    for files in paths.chunk_by(|one, other| folder_of(one) == folder_of(other)) {
        match folder_of(&files[0]) {
            Some(folder) if files.len() >= FILES_OF_A_FOLDER => {
                let number = count(files.len(), "file");
                shown.push(format!("{}/ ({number})", clip(folder, PATH_BYTES)));
            }
            _ => shown.extend(files.iter().map(|path| clip(path, PATH_BYTES).into_owned())),
        }
    }
    shown
}

fn record_folder(folder: &RecordFolder) -> String {
    let mut numbers = count(folder.records, "record");
    for (number, state) in [(folder.proposed, "proposed"), (folder.retired, "retired")] {
        if number > 0 {
            numbers += &format!(", {number} {state}");
        }
    }
    format!("{}/ ({numbers})", clip(&folder.path, PATH_BYTES))
}

fn plan_place(place: &PlanPlace) -> String {
    let path = clip(&place.path, PATH_BYTES);
    match (place.kind, place.tool) {
        (_, Some(tool)) => format!("{path} ({tool})"),
        (PlanKind::Store, _) => format!("milestones or tasks in {path}/"),
        (PlanKind::Config, _) => format!("{path} (named in the config)"),
        _ => path.into_owned(),
    }
}

fn out_of_date(survey: &Survey, page: &mut Page) {
    let mut lines = Vec::new();
    match &survey.outdated {
        Some(plans) => {
            let line =
                |plan: &Outdated| format!("{} {}", clip(&plan.path, PATH_BYTES), plan.reason);
            lines.extend(first_few(plans, line, |more| format!("and {more} more")));
        }
        None => lines.push("cannot tell for the plan".to_owned()),
    }
    match &survey.references {
        Some(references) => {
            let rest = |more| format!("and {more} more, which `git memory stale` lists");
            lines.extend(first_few(&Repeats::among(references), dead_reference, rest));
        }
        None => lines.push("cannot tell for the instruction files".to_owned()),
    }
    if !lines.is_empty() {
        page.heading("Out of date").indented(&lines.join("\n"));
    }
}

fn first_few<T>(
    items: &[T],
    line: impl Fn(&T) -> String,
    rest: impl Fn(usize) -> String,
) -> Vec<String> {
    let mut lines = Vec::from_iter(items.iter().take(LISTED_AS_OUTDATED).map(line));
    if items.len() > lines.len() {
        lines.push(rest(items.len() - lines.len()));
    }
    lines
}

fn dead_reference(repeats: &Repeats<'_>) -> String {
    let places = some_of(&repeats.places(), 1);
    let fate = repeats.fate_since(|name| format!("`{}`", clip(name, PATH_BYTES)));
    format!("{places}: {fate}")
}
