//! What is worth saying about an entry that was just written. None of it stops the write.

use serde::Serialize;

use super::named_code::{self, AUTO, Effort, NamedCode};
use crate::base::remedy::{Command, Remedy, remedy};
use crate::base::text::some_of;
use crate::model::{Entry, Kind, Location, quality};
use crate::project::Project;
use crate::store::{Scope, Stored};

const LISTED: usize = 5;

#[derive(Serialize)]
pub struct Remark {
    pub code: RemarkCode,
    pub message: String,
    #[serde(rename = "hint")]
    pub remedy: Remedy,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RemarkCode {
    Diary,
    NoReason,
    UnanchoredCode,
    AmbiguousName,
    NotSearched,
    NothingToAnchor,
}

#[derive(Default, Serialize)]
pub struct Advice {
    pub remarks: Vec<Remark>,
    pub suggested_anchors: Vec<Location>,
}

impl Advice {
    /// For a new entry. `taken` is what came of `--anchor auto`, if that was given.
    pub(super) fn on_new(project: &Project, stored: &Stored, taken: Option<&NamedCode>) -> Advice {
        let (entry, body) = (&stored.entry, stored.document.body());
        let mut advice = Advice::on_taken(project, entry, taken);
        if quality::is_a_diary_line(&entry.title, &body) {
            advice.remark(
                RemarkCode::Diary,
                "This entry reports work that was done, and entries are for facts that stay true"
                    .to_owned(),
                remedy![
                    "put it in a commit message, or in ",
                    Command::memory("handoff")
                ],
            );
            return advice;
        }
        if entry.kind == Kind::Decision && !quality::gives_a_reason(&entry.title, &body) {
            advice.remark(
                RemarkCode::NoReason,
                "This decision gives no reason, so nobody can tell when it no longer applies"
                    .to_owned(),
                remedy!["add one with ", edit(entry).words("--append REASON")],
            );
        }
        // The brain is not about this project's code, and an anchor would change where a rule holds.
        if taken.is_none() && stored.scope != Scope::Brain && entry.rules.is_empty() {
            let text = (entry.title.as_str(), &*body);
            let named = named_code::find(project, text, &entry.anchors, Effort::Glance);
            if let Some(named) = project.or_unknown("what code the entry names", named) {
                advice.suggest(project, entry, &named);
            }
        }
        advice
    }

    /// Says what `--anchor auto` left out, if it was given.
    pub(super) fn on_taken(project: &Project, entry: &Entry, taken: Option<&NamedCode>) -> Advice {
        let mut advice = Advice::default();
        let Some(named) = taken else {
            return advice;
        };
        advice.mention_ambiguous(entry, named);
        advice.mention_unsought(project, entry, named, Effort::Thorough);
        if named.anchors.is_empty() && !named.names_an_anchor && advice.remarks.is_empty() {
            advice.remark(
                RemarkCode::NothingToAnchor,
                "The text names no definition, key or path that was found here, so `auto` added no anchor"
                    .to_owned(),
                remedy!["name one with ", edit(entry).words("--anchor PLACE")],
            );
        }
        advice
    }

    fn suggest(&mut self, project: &Project, entry: &Entry, named: &NamedCode) {
        let places = Vec::from_iter(named.anchors.iter().map(|anchor| anchor.at.clone()));
        if !places.is_empty() {
            // The command may be run from a folder that has another file of the same path.
            let typed = places.iter().map(|at| project.as_typed_here(at));
            let command = typed.fold(edit(entry), |line, at| line.words("--anchor").value(at));
            self.remark(
                RemarkCode::UnanchoredCode,
                "The entry names code that it is not anchored to".to_owned(),
                remedy!["to be told when that code changes, run ", command],
            );
        } else if entry.anchors.is_empty() {
            self.mention_ambiguous(entry, named);
            self.mention_unsought(project, entry, named, Effort::Glance);
        }
        self.suggested_anchors = places;
    }

    fn mention_ambiguous(&mut self, entry: &Entry, named: &NamedCode) {
        for ambiguous in named.ambiguous.iter().take(LISTED) {
            let places = some_of(&ambiguous.places, LISTED);
            self.remark(
                RemarkCode::AmbiguousName,
                format!(
                    "`{}` is not anchored, since it may be any of {places}",
                    ambiguous.name
                ),
                remedy!["choose with ", edit(entry).words("--anchor PLACE")],
            );
        }
    }

    fn mention_unsought(
        &mut self,
        project: &Project,
        entry: &Entry,
        named: &NamedCode,
        effort: Effort,
    ) {
        if named.unsought.is_empty() {
            return;
        }
        // If that cannot be told, the other command still works.
        let can_go_on = effort == Effort::Glance
            && named_code::is_auto(project, AUTO).is_ok_and(|is_auto| is_auto);
        let remedy = if can_go_on {
            remedy![
                "to search and anchor, run ",
                edit(entry).words("--anchor auto")
            ]
        } else {
            remedy!["give the place with ", edit(entry).words("--anchor PLACE")]
        };
        let names = some_of(&named.unsought, LISTED);
        let message = format!("There is too much code here for a quick search for {names}");
        self.remark(RemarkCode::NotSearched, message, remedy);
    }

    fn remark(&mut self, code: RemarkCode, message: String, remedy: Remedy) {
        self.remarks.push(Remark {
            code,
            message,
            remedy,
        });
    }
}

fn edit(entry: &Entry) -> Command {
    Command::memory("edit").value(&entry.id)
}
