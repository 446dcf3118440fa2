//! Entries and commits, and the commands that read them.

use super::{FAINT, ID, Page, Report, STRONG, WARNING};
use crate::anchor::State;
use crate::base::text::{clip, count, some_of};
use crate::model::markdown;
use crate::ops::recall::{
    Because, Brief, Journal, Listing, Recalled, Reindexed, Shown, Types, Why,
};
use crate::project::{CommitView, View};

impl Page {
    /// One line that names an entry.
    pub fn entry(&mut self, view: &View) -> &mut Page {
        let label = view
            .label
            .as_ref()
            .map(|label| format!("{label} "))
            .unwrap_or_default();
        let day = view
            .day
            .as_ref()
            .map(|day| format!("{day}, "))
            .unwrap_or_default();
        self.put(ID, &view.id)
            .text(format!("  {:<10} {label}", view.kind))
            .put(STRONG, clip(&view.title, 300));
        self.put(
            FAINT,
            format!(
                "  ({day}{}{})",
                view.marks(),
                if view.pinned { ", pinned" } else { "" }
            ),
        )
        .end()
    }

    pub fn warnings(&mut self, view: &View) -> &mut Page {
        for warning in view.warnings().into_iter().take(5) {
            self.put(WARNING, format!("    ! {warning}")).end();
        }
        self
    }

    /// The text, if the view has it.
    pub fn body(&mut self, view: &View) -> &mut Page {
        self.indented(markdown::trim_blank_lines(&markdown::without_markers(
            view.body.as_deref().unwrap_or_default(),
        )))
    }

    pub fn commit(&mut self, commit: &CommitView) -> &mut Page {
        self.put(ID, commit.id.short())
            .text(format!("  {}", clip(&commit.subject, 200)));
        self.put(FAINT, format!("  ({}, {})", commit.day(), commit.author))
            .end()
    }

    pub fn commits(&mut self, commits: &[CommitView]) -> &mut Page {
        for commit in commits {
            self.commit(commit)
                .indented(commit.body.as_deref().unwrap_or_default());
            if !commit.files.is_empty() {
                self.put(FAINT, format!("    {}", some_of(&commit.files, 3)))
                    .end();
            }
        }
        self
    }
}

impl Report for Listing {
    fn render(&self, page: &mut Page) {
        for view in &self.entries {
            page.entry(view).body(view).warnings(view);
        }
        if self.entries.is_empty() {
            page.note(
                "No such entries. `git memory remember` writes one, and --all lists retired ones.",
            );
        }
    }
}

impl Report for Recalled {
    fn render(&self, page: &mut Page) {
        for found in &self.entries {
            page.entry(&found.entry);
            if found.entry.body.is_some() {
                page.body(&found.entry)
            } else {
                page.indented(&found.snippet)
            };
            page.warnings(&found.entry);
            if let Some(why) = &found.explanation {
                let words: Vec<String> = why
                    .words
                    .iter()
                    .map(|word| format!("{} {:.2}", word.name, word.value))
                    .collect();
                let boosts: String = why
                    .boosts
                    .iter()
                    .map(|boost| format!(", × {} for being {}", boost.value, boost.name))
                    .collect();
                let meaning = why
                    .similarity
                    .map(|cosine| format!("meaning {cosine:.2}; "))
                    .unwrap_or_default();
                let words = if words.is_empty() {
                    "none".to_owned()
                } else {
                    words.join(" + ")
                };
                page.put(
                    FAINT,
                    format!(
                        "    score {:.2}: {meaning}words {words}{boosts}; relevance {:.1}",
                        found.score, why.relevance
                    ),
                )
                .end();
            }
        }
        if self.only_retired {
            page.note("Only retired entries match. --all shows them.");
        }
        if self.unembedded > 0 {
            page.note(format!(
                "{} could be searched by words alone. `git memory reindex` embeds them.",
                count(self.unembedded, "entry")
            ));
        }
        if let Some(fault) = &self.model_fault {
            page.note(format!("Searched by words alone: {fault}"));
        }
        if !self.commits.is_empty() {
            page.heading("Commits").commits(&self.commits);
        } else if self.entries.is_empty() && !self.only_retired {
            page.note("Nothing relevant.");
        }
    }
}

impl Report for Shown {
    fn render(&self, page: &mut Page) {
        let view = &self.entry;
        page.entry(view);
        let mut fact = |name: &str, style, value: &str| {
            if !value.is_empty() {
                page.put(FAINT, format!("{name:<14}"))
                    .put(style, value)
                    .end();
            }
        };
        let plain = anstyle::Style::new();
        fact("file", plain, &view.path);
        fact("author", plain, view.author.as_deref().unwrap_or_default());
        fact("tags", plain, &view.tags.join(", "));
        fact("reason", plain, self.reason.as_deref().unwrap_or_default());
        if let Some(commit) = &self.introduced {
            fact(
                "introduced",
                plain,
                &format!(
                    "{} {} ({}, {})",
                    commit.id.short(),
                    commit.subject,
                    commit.day(),
                    commit.author
                ),
            );
        }
        for anchor in &view.anchors {
            let fresh = if anchor.state == State::Fresh {
                " (fresh)"
            } else {
                ""
            };
            fact(
                "anchor",
                if anchor.state >= State::Moved {
                    WARNING
                } else {
                    plain
                },
                &format!("{anchor}{fresh}"),
            );
        }
        let backward = |relation| match relation {
            "supersedes" => "superseded by",
            "previous" => "followed by",
            "after" => "blocks",
            "milestone" | "task" => "has",
            "mention" => "mentioned by",
            relation => relation,
        };
        let links = self.links.iter().map(|link| {
            (
                if link.relation == "mention" {
                    "mentions"
                } else {
                    link.relation
                },
                link,
            )
        });
        for (relation, link) in links.chain(
            self.backlinks
                .iter()
                .map(|link| (backward(link.relation), link)),
        ) {
            fact(
                relation,
                plain,
                &format!(
                    "{} {}",
                    link.id,
                    link.title.as_deref().unwrap_or("(no such entry)")
                ),
            );
        }
        let body = markdown::without_markers(view.body.as_deref().unwrap_or_default());
        if !body.trim().is_empty() {
            page.gap().line(body.trim_end());
        }
    }
}

impl Report for Brief {
    fn render(&self, page: &mut Page) {
        for line in self.text.lines() {
            let style = if line.starts_with('#') {
                STRONG
            } else if line.starts_with("  ! ") {
                WARNING
            } else {
                anstyle::Style::new()
            };
            page.put(style, line).end();
        }
    }
}

impl Report for Types {
    fn render(&self, page: &mut Page) {
        for kind in &self.types {
            page.put(STRONG, format!("{:<12}", kind.name))
                .line(format!("{:>5}  {}", kind.count, kind.description).trim_end());
        }
    }
}

impl Report for Journal {
    fn render(&self, page: &mut Page) {
        for events in self.events.chunk_by(|a, b| a.commit == b.commit) {
            let first = &events[0];
            let day = first.date.split('T').next().unwrap_or_default();
            page.gap()
                .put(ID, first.commit.short())
                .text(format!("  {}", first.subject))
                .put(FAINT, format!("  ({day}, {})", first.author))
                .end();
            for event in events {
                page.text(format!("  {:<9} ", event.action.name()))
                    .put(ID, &event.id)
                    .line(format!("  {:<10} {}", event.kind, event.title));
                page.patch(event.diff.as_deref().unwrap_or_default());
            }
        }
        if self.truncated {
            page.note(
                "This clone is shallow, so earlier changes are unknown. `git fetch --unshallow` brings them.",
            );
        } else if self.events.is_empty() {
            page.note("No commit has changed that yet.");
        }
    }
}

impl Report for Reindexed {
    fn render(&self, page: &mut Page) {
        page.line(format!(
            "Indexed {} and {}.",
            count(self.entries, "entry"),
            count(self.commits as usize, "commit")
        ));
        if let Some(embedded) = self.embedded {
            page.line(format!("Embedded {}.", count(embedded, "entry")));
        }
    }
}

impl Report for Why {
    fn render(&self, page: &mut Page) {
        for (because, heading) in [
            (Because::Anchored, "Anchored here"),
            (Because::CommittedTogether, "Committed with this code"),
        ] {
            for (index, reason) in self
                .entries
                .iter()
                .filter(|reason| reason.because == because)
                .enumerate()
            {
                if index == 0 {
                    page.heading(heading)
                } else {
                    page.gap()
                }
                .entry(&reason.entry)
                .body(&reason.entry)
                .warnings(&reason.entry);
            }
        }
        if !self.commits.is_empty() {
            page.heading(if self.blame_failed.is_some() {
                "Commits to the whole file"
            } else {
                "Commits"
            });
            if let Some(cause) = &self.blame_failed {
                page.note(format!(
                    "Which commits wrote these lines cannot be told: {cause}"
                ));
            }
            for commit in &self.commits {
                page.commit(commit)
                    .indented(&clip(commit.body.as_deref().unwrap_or_default(), 600));
            }
            if self.truncated {
                page.note(
                    "More commits had a part in it. `git log` and `git blame` show them all.",
                );
            }
        } else if self.entries.is_empty() {
            page.note("Neither memory nor history says anything about that.");
        }
    }
}
