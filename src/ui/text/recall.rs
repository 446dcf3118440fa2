//! The commands that read memory, apart from `brief`.

use anstyle::Style;

use super::entries::{reference_warnings, status_warning};
use super::upkeep::NO_DOUBT;
use super::{FAINT, ID, Page, Report, STRONG, WARNING};
use crate::anchor::{State, Verdict};
use crate::base::remedy::{Command, remedy};
use crate::base::text::{clip, count, some_of};
use crate::doubt::Judgement;
use crate::git::Oid;
use crate::model::Relation;
use crate::ops::recall::{
    Because, Explanation, Journal, Linked, Listing, Reason, Recalled, Reindexed, Showing, Shown,
    Types, Why,
};
use crate::store::Scope;

/// How much of a commit's message `why` shows without `--full`.
const MESSAGE_BYTES: usize = 600;

impl Report for Listing {
    fn render(&self, page: &mut Page) {
        for view in &self.entries {
            page.entry(view).body(view).warnings(view);
        }
        if self.entries.is_empty() {
            page.advise(remedy![
                "No entries found. ",
                Command::memory("remember"),
                " writes one, and --all lists retired ones."
            ]);
        }
    }
}

impl Report for Recalled {
    fn render(&self, page: &mut Page) {
        for found in &self.entries {
            page.entry(&found.entry);
            match found.entry.body {
                Some(_) => page.body(&found.entry),
                None => page.indented(&found.snippet.laid_out()),
            };
            page.warnings(&found.entry);
            if let Some(explanation) = &found.explanation {
                let line = format!("    score {:.2}: {}", found.score, explained(explanation));
                page.put(FAINT, line).end();
            }
        }
        if !self.commits.is_empty() {
            page.heading("Commits").commits(&self.commits);
        }

        page.unchecked(self.entries.iter().map(|found| &found.entry));
        if self.only_retired {
            page.note("Only retired entries match. --all shows them.");
        }
        if self.unembedded > 0 {
            page.advise(remedy![
                count(self.unembedded, "entry"),
                " could only be searched by words. ",
                Command::memory("reindex"),
                " prepares them for search by meaning."
            ]);
        }
        if let Some(fault) = &self.model_fault {
            let cause = format!("Searched by words alone: {} (", fault.message);
            page.advise(remedy![cause, fault.remedy.clone(), ")"]);
        }
        if self.entries.is_empty() && self.commits.is_empty() && !self.only_retired {
            page.note("Nothing relevant.");
            if let Some(files) = self.changed_files {
                what_was_looked_up(page, files);
            }
            // These are notes too, so that a script finds no output when there is no answer.
            if !self.guesses.is_empty() {
                page.note("These come nearest, and are only guesses:");
            }
            for guess in &self.guesses {
                page.note(format!("  {}  {}", guess.id, clip(&guess.title, 100)));
            }
        }
    }
}

/// For a search with no question, which found nothing.
fn what_was_looked_up(page: &mut Page, changed_files: usize) {
    let changes = match changed_files {
        0 => "you have none".to_owned(),
        files => format!("they touch {}", count(files, "file")),
    };
    page.note(format!(
        "With no question, the search is about your uncommitted and unmerged changes, and \
         {changes}."
    ));
    page.suggest("To ask a question", Command::memory("recall QUESTION"));
}

/// What a score is made of.
fn explained(explanation: &Explanation) -> String {
    let mut text = String::new();
    if let Some(cosine) = explanation.similarity {
        text += &format!("meaning {cosine:.2}; ");
    }
    let mut words = Vec::new();
    for word in &explanation.words {
        words.push(format!("{} {:.2}", word.name, word.value));
    }
    if words.is_empty() {
        text += "words none";
    } else {
        text += &format!("words {}", words.join(" + "));
    }
    for boost in &explanation.boosts {
        text += &format!(", × {} for being {}", boost.value, boost.name);
    }
    text + &format!("; relevance {:.1}", explanation.relevance)
}

impl Report for Showing {
    fn render(&self, page: &mut Page) {
        match self {
            Showing::Entry(shown) => shown.render(page),
            Showing::Commit { commit, brought } => {
                page.commits(std::slice::from_ref(commit));
                if !brought.is_empty() {
                    page.heading("Merged in");
                }
                for commit in brought {
                    page.commit(commit);
                }
            }
        }
    }
}

impl Report for Shown {
    fn render(&self, page: &mut Page) {
        let view = &self.entry;
        page.entry(view);
        field(page, "file", &view.path);
        field(page, "author", view.author.as_deref().unwrap_or_default());
        field(page, "tags", &view.tags.join(", "));
        field(page, "reason", self.reason.as_deref().unwrap_or_default());
        if let Some(commit) = &self.introduced {
            let (id, day) = (commit.id.short(), commit.day());
            let line = format!("{id} {} ({day}, {})", commit.subject, commit.author);
            field(page, "introduced", &line);
        }
        if let Some(confirmation) = &view.confirmation {
            let why = confirmation.why.iter().map(|why| format!(": {why}"));
            let (day, by) = (confirmation.day(), &confirmation.by);
            field(
                page,
                "confirmed",
                &format!("{day}, by {by}{}", String::from_iter(why)),
            );
        }
        for anchor in &view.anchors {
            anchor_field(page, self, anchor);
        }
        for rule in &view.rules {
            field(page, rule.kind.verb(), &rule.pattern);
        }
        let Judgement {
            evidence,
            unchecked,
            ..
        } = &view.judgement;
        if let Some(evidence) = evidence
            .as_ref()
            .filter(|_| view.judgement.likely().is_none())
        {
            styled_field(page, "doubt", WARNING, &format!("possible: {evidence}"));
        }
        if let Some(warning) = status_warning(view) {
            styled_field(page, "status", WARNING, &warning);
        }
        for warning in reference_warnings(view) {
            styled_field(page, "outdated", WARNING, &warning);
        }
        field(page, "unchecked", unchecked.as_deref().unwrap_or_default());
        for link in &self.links {
            field(page, link_name(link.relation), &other_end(link));
        }
        for link in &self.backlinks {
            field(page, backlink_name(link.relation), &other_end(link));
        }

        let body = view.shown_body();
        if !body.trim().is_empty() {
            page.gap().line(body.trim_end());
        }
        if self.is_described {
            page.note("No entry has that name. This one fits it as a description.");
        }
    }
}

fn anchor_field(page: &mut Page, shown: &Shown, anchor: &Verdict) {
    // Of a path, only that it exists has been checked.
    let touched = shown.touched.iter().find(|touched| touched.at == anchor.at);
    let remark = match (anchor.state, touched.map(|touched| touched.commits)) {
        (State::Fresh, None) => " (fresh)".to_owned(),
        (State::Fresh, Some(None)) => " (exists)".to_owned(),
        (State::Fresh, Some(Some(0))) => " (exists; no commit has touched it since)".to_owned(),
        (State::Fresh, Some(Some(1))) => " (exists; 1 commit has touched it since)".to_owned(),
        (State::Fresh, Some(Some(many))) => {
            format!(" (exists; {many} commits have touched it since)")
        }
        (State::Unknown, _) => String::new(),
        (state, _) if state.is_stale() && shown.entry.is_stale_but_sound() => NO_DOUBT.to_owned(),
        _ => return styled_field(page, "anchor", WARNING, &anchor.to_string()),
    };
    field(page, "anchor", &format!("{anchor}{remark}"));
}

/// A row of the table above an entry's text, unless its value is empty.
pub(super) fn field(page: &mut Page, name: &str, value: &str) {
    if !value.is_empty() {
        styled_field(page, name, Style::new(), value);
    }
}

pub(super) fn styled_field(page: &mut Page, name: &str, style: Style, value: &str) {
    page.put(FAINT, format!("{name:<14}"))
        .put(style, value)
        .end();
}

fn link_name(relation: Relation) -> &'static str {
    match relation {
        Relation::Mention => "mentions",
        keyed => keyed.key(),
    }
}

/// A relation as the entry that is linked to sees it.
fn backlink_name(relation: Relation) -> &'static str {
    match relation {
        Relation::Supersedes => "superseded by",
        Relation::Previous => "followed by",
        Relation::Related => "related",
        Relation::After => "blocks",
        Relation::Milestone | Relation::Task => "has",
        Relation::Mention => "mentioned by",
    }
}

fn other_end(link: &Linked) -> String {
    let title = link.title.as_deref().unwrap_or("(no such entry)");
    format!("{} {title}", link.id)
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
            page.gap()
                .put(ID, first.commit.short())
                .text(format!("  {}", first.subject))
                .put(FAINT, format!("  ({}, {})", first.day, first.author))
                .end();
            for event in events {
                page.text(format!("  {:<9} ", event.action.name()))
                    .put(ID, &event.id)
                    .line(format!("  {:<10} {}", event.kind, event.title))
                    .patch(event.diff.as_deref().unwrap_or_default());
            }
        }
        if self.truncated {
            page.advise(remedy![
                "This clone is shallow, so earlier changes are unknown. ",
                Command::git("fetch --unshallow"),
                " brings them."
            ]);
        } else if self.events.is_empty() {
            page.note("No commit has changed the memory, or that entry, yet.");
        }
    }
}

impl Report for Reindexed {
    fn render(&self, page: &mut Page) {
        let entries = count(self.entries, "entry");
        let commits = count(self.commits as usize, "commit");
        page.line(format!("Indexed {entries} and {commits}."));
        if let Some(embedded) = self.embedded {
            page.line(format!(
                "Prepared {} for search by meaning.",
                count(embedded, "entry")
            ));
        }
    }
}

impl Report for Why {
    fn render(&self, page: &mut Page) {
        if let Some(at) = &self.named {
            page.line(at);
        }
        if let Some(missing) = &self.missing {
            let remedy = missing.remedy.worded(page.wording);
            page.note(format!("warning: {} ({remedy})", missing.message));
        }
        let heading = |reason: &Reason| match reason.because {
            _ if reason.entry.store == Scope::Document => "In the project's documents",
            Because::CommittedTogether => "Committed with this code",
            Because::Anchored | Because::Mentioned => "Anchored here",
        };
        for reasons in self.entries.chunk_by(|a, b| heading(a) == heading(b)) {
            page.heading(heading(&reasons[0]));
            for (index, reason) in reasons.iter().enumerate() {
                if index > 0 {
                    page.gap();
                }
                let view = &reason.entry;
                match &reason.snippet {
                    Some(snippet) => page
                        .entry(view)
                        .indented(&snippet.laid_out())
                        .warnings(view),
                    None => page.entry(view).body(view).warnings(view),
                };
            }
        }
        if self.more_documents > 0 {
            let more = count(self.more_documents, "part");
            page.note(format!(
                "Left out: {more} of documents that matter less here. --full shows them all."
            ));
        }
        if !self.commits.is_empty() {
            commits_behind_code(self, page);
        } else if self.entries.is_empty() {
            page.note("Neither memory nor history says anything about that.");
        }
        if !self.reformatted.is_empty() {
            let ids = Vec::from_iter(self.reformatted.iter().map(Oid::short));
            page.note(format!(
                "Skipped these commits, which only reformatted the code: {}.",
                some_of(&ids, 5)
            ));
        }
    }
}

fn commits_behind_code(why: &Why, page: &mut Page) {
    match &why.blame_failed {
        None => page.heading("Commits"),
        Some(cause) => page.heading("Commits to the whole file").note(format!(
            "Cannot tell which commits wrote these lines: {cause}"
        )),
    };
    let most_bytes = if why.is_full {
        usize::MAX
    } else {
        MESSAGE_BYTES
    };
    for commit in &why.commits {
        let message = commit.body.as_deref().unwrap_or_default();
        page.commit(commit).indented(&clip(message, most_bytes));
    }
    let mut bodies = why.commits.iter().filter_map(|commit| commit.body.as_ref());
    if bodies.any(|body| body.len() > most_bytes) {
        page.note("--full shows the whole messages.");
    }
    if why.truncated {
        page.advise(remedy![
            "More commits changed this code. ",
            Command::git("log"),
            " and ",
            Command::git("blame"),
            " show them all."
        ]);
    }
}
