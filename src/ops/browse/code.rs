//! An entry's anchors, with their code and what happened to it.

use std::collections::HashMap;

use anyhow::Result;

use super::site::{Anchor, Change, Excerpt};
use super::web::Web;
use crate::anchor::{State, Verdict};
use crate::base::text::{clip, count};
use crate::model::secret;
use crate::model::target::{fixed_part, is_glob};
use crate::project::{Cause, Causes, PrivateFiles, Project, View};
use crate::store::{Scope, Stored};

const MAX_LINES: usize = 120;
/// How much is shown of a file that is anchored as a whole.
const OPENING_LINES: usize = 40;
const MAX_DIFF_LINES: usize = 300;
const MAX_LINE_BYTES: usize = 400;

type Lines = Option<(usize, usize)>;

pub struct CodeReader<'a> {
    project: &'a Project,
    with_code: bool,
    causes: Causes<'a>,
    /// Many entries are about the same code, and share its excerpt.
    known: HashMap<(String, Lines), Option<usize>>,
    pub excerpts: Vec<Excerpt>,
}

impl CodeReader<'_> {
    pub fn new(project: &Project, with_code: bool) -> CodeReader<'_> {
        CodeReader {
            project,
            with_code,
            causes: Causes::new(project, with_code),
            known: HashMap::new(),
            excerpts: Vec::new(),
        }
    }

    pub fn anchors(
        &mut self,
        stored: &Stored,
        view: &View,
        web: &Web<'_>,
        private: &PrivateFiles<'_>,
    ) -> Result<Vec<Anchor>> {
        let is_checked = view.status.in_force() && stored.scope != Scope::Document;
        let mut causes = Vec::new();
        if is_checked && view.anchors.iter().any(|it| it.state >= State::Moved) {
            causes = self.causes.of(stored);
        }
        let mut anchors = Vec::new();
        for verdict in &view.anchors {
            let path = self.path_of(verdict);
            let mut anchor = Anchor {
                at: verdict.at.clone(),
                state: is_checked.then_some(verdict.state),
                now: verdict.now.as_deref().map(secret::redact),
                note: verdict.reason.clone().filter(|_| is_checked),
                url: web.file(&path, verdict.spans.first().copied()),
                path: secret::redact(&path),
                excerpts: Vec::new(),
                change: None,
            };
            let is_private = private.has(&path);
            if is_checked && self.with_code && is_private {
                let note = "its code is left out, since git ignores or encrypts the file, or a submodule has it";
                anchor.note = Some(note.to_owned());
            } else if is_checked && self.with_code {
                anchor.excerpts = self.excerpts_of(verdict, &path);
            }
            if let Some(cause) = causes.iter().find(|cause| cause.at == verdict.at) {
                anchor.change = Some(self.change(cause, web, is_private)?);
            }
            anchors.push(anchor);
        }
        Ok(anchors)
    }

    /// For a glob, the folder in which it begins.
    fn path_of(&self, verdict: &Verdict) -> String {
        let tracker = self.project.tracker();
        let path = tracker
            .target(verdict.now.as_ref().unwrap_or(&verdict.at))
            .path;
        if is_glob(&path) && !tracker.exists(&path) {
            return fixed_part(&path).to_owned();
        }
        path.trim_end_matches('/').to_owned()
    }

    fn excerpts_of(&mut self, verdict: &Verdict, path: &str) -> Vec<usize> {
        let mut wanted = Vec::from_iter(verdict.spans.iter().copied().map(Some));
        if wanted.is_empty() && ![State::Gone, State::Unknown].contains(&verdict.state) {
            wanted.push(None);
        }
        let mut positions = Vec::new();
        for lines in wanted {
            let key = (path.to_owned(), lines);
            if !self.known.contains_key(&key) {
                let excerpt = self.read(verdict, lines);
                let position = excerpt.is_some().then_some(self.excerpts.len());
                self.known.insert(key.clone(), position);
                self.excerpts.extend(excerpt);
            }
            positions.extend(self.known[&key]);
        }
        positions
    }

    /// With no lines, the opening of the file. A folder has none.
    fn read(&self, verdict: &Verdict, lines: Lines) -> Option<Excerpt> {
        let most = lines.map_or(OPENING_LINES, |_| MAX_LINES);
        let (first, last) = lines.unwrap_or((1, usize::MAX));
        // One line more shows whether it goes on.
        let code = self.project.tracker().code(&Verdict {
            spans: vec![(first, last.min(first + most))],
            ..verdict.clone()
        })?;
        Some(Excerpt {
            first_line: first,
            text: first_lines(&code, most),
            is_cut: code.lines().count() > most,
            is_opening: lines.is_none(),
        })
    }

    fn change(&self, cause: &Cause, web: &Web<'_>, is_private: bool) -> Result<Change> {
        let mut commits = Vec::new();
        for commit in &cause.commits {
            commits.push(web.commit_link(&self.project.repo.commit(commit.id)?));
        }
        let shortened = |diff: &String| match diff.lines().count().saturating_sub(MAX_DIFF_LINES) {
            0 => first_lines(diff, MAX_DIFF_LINES),
            more => {
                let more = count(more, "more line");
                format!("{}\n@@ and {more}", first_lines(diff, MAX_DIFF_LINES))
            }
        };
        Ok(Change {
            commits,
            is_uncommitted: cause.uncommitted,
            diff: cause.diff.as_ref().filter(|_| !is_private).map(shortened),
        })
    }
}

fn first_lines(text: &str, most: usize) -> String {
    let lines = text.lines().take(most);
    Vec::from_iter(lines.map(|line| clip(line, MAX_LINE_BYTES))).join("\n")
}
