//! One entry: its title, what speaks against it, its facts and links, and its text.

use super::super::entries::{likely_warning, reference_warnings, status_warning};
use super::super::review_markdown::escape::prose;
use super::links::{Linker, code, link, title, to_file};
use crate::anchor::{State, Verdict};
use crate::doubt::Doubt;
use crate::model::markdown::{Surroundings, embedded, is_relative, link_from_root, link_target};
use crate::model::{Relation, Status};
use crate::ops::import::{Article, Connection, Place, Reference};
use crate::project::View;
use crate::store::Scope;

/// That of an entry's title. The document's own is 1, and a type's is 2.
const LEVEL: usize = 3;

/// In the order in which they are shown.
const CONNECTIONS: [(Connection, &str); 7] = [
    (Connection::Successor, "Superseded by"),
    (Connection::To(Relation::Supersedes), "Supersedes"),
    (Connection::To(Relation::Previous), "Follows"),
    (Connection::To(Relation::Milestone), "Milestone"),
    (Connection::To(Relation::Task), "Task"),
    (Connection::To(Relation::After), "After"),
    (Connection::To(Relation::Related), "Related"),
];

pub fn blocks(article: &Article, name: &str, linker: &Linker<'_>) -> Vec<String> {
    let view = &article.view;
    let heading = format!("{} {}{}", "#".repeat(LEVEL), link_target(name), title(view));
    let around = Around {
        article,
        name,
        linker,
    };
    // Not a list, which would take in a text that begins with one, or with indented code.
    let facts = facts(article, linker).join("\\\n");
    vec![
        heading,
        Vec::from_iter(warnings(article).iter().map(|it| format!("> {it}"))).join("\n>\n"),
        facts,
        embedded(&view.shown_body(), &around),
    ]
}

/// What a reader of the contents should know before following the link.
pub fn marks(view: &View) -> Vec<String> {
    let mut marks = Vec::new();
    if view.status != Status::initial(&view.kind) {
        marks.push(view.status.name().to_owned());
    }
    if view.judgement.doubt == Some(Doubt::Likely) {
        marks.push("likely wrong".to_owned());
    } else if !doubts(view).is_empty() {
        marks.push("in doubt".to_owned());
    }
    marks
}

fn warnings(article: &Article) -> Vec<String> {
    let view = &article.view;
    let reason = article.reason.as_deref().map(prose);
    let mut warnings = Vec::new();
    // A task that is done has not ceased to hold.
    if !view.status.in_force() && !view.kind.is_plan() {
        let retired = format!("**Retired:** it is {}.", view.status.name());
        warnings.push(reason.map_or(retired.clone(), |reason| format!("{retired} {reason}")));
    } else if !view.status.in_force() {
        warnings.extend(reason.map(|reason| format!("**Why it ended:** {reason}")));
    }
    let doubts = doubts(view);
    warnings.extend(
        doubts
            .iter()
            .map(|it| format!("**In doubt:** {}", prose(it))),
    );
    warnings
}

fn doubts(view: &View) -> Vec<String> {
    if !view.status.in_force() {
        return Vec::new();
    }
    let evidence = likely_warning(view).or_else(|| view.judgement.evidence.clone());
    let doubts = evidence.into_iter().chain(status_warning(view));
    doubts.chain(reference_warnings(view)).collect()
}

/// A line each.
fn facts(article: &Article, linker: &Linker<'_>) -> Vec<String> {
    let view = &article.view;
    let mut first = vec![
        prose(view.kind.name()),
        code(&view.id),
        view.status.name().to_owned(),
    ];
    first.extend(view.day.clone());
    first.extend(view.author.as_deref().map(prose));
    first.extend(view.pinned.then(|| "pinned".to_owned()));
    first.push(match view.store {
        Scope::Project => link("file", &to_file(&view.path)),
        Scope::Document => link(&code(&view.path), &to_file(&view.path)),
        Scope::Local => "private".to_owned(),
        Scope::Brain => "from the brain".to_owned(),
    });
    let mut lines = vec![first.join(" · ")];
    let mut add = |label: &str, items: Vec<String>| {
        if !items.is_empty() {
            lines.push(format!("{label}: {}", items.join(", ")));
        }
    };
    for (wanted, label) in CONNECTIONS {
        let found = article.connections.iter().filter(|(it, _)| *it == wanted);
        add(label, found.map(|(_, other)| linker.to(other)).collect());
    }
    add("Owner", article.owner.iter().map(|it| prose(it)).collect());
    let anchors = view.anchors.iter().zip(&article.places);
    add(
        "About",
        anchors
            .map(|(verdict, place)| anchor(verdict, place.as_ref()))
            .collect(),
    );
    let rules = view.rules.iter();
    add(
        "Rules",
        rules
            .map(|it| format!("{} {}", it.kind.verb(), code(&it.pattern)))
            .collect(),
    );
    add("Tags", view.tags.iter().map(|tag| code(tag)).collect());
    lines
}

fn anchor(verdict: &Verdict, place: Option<&Place>) -> String {
    let mut shown = code(verdict.now.as_ref().unwrap_or(&verdict.at));
    if let Some(Place { path, line }) = place {
        let line = line.map(|line| format!("#L{line}")).unwrap_or_default();
        shown = link(&shown, &(to_file(path) + &line));
    }
    if verdict.state == State::Gone {
        shown += " (gone)";
    }
    shown
}

struct Around<'a> {
    article: &'a Article,
    name: &'a str,
    linker: &'a Linker<'a>,
}

impl Surroundings for Around<'_> {
    fn name(&self) -> &str {
        self.name
    }

    fn top_level(&self) -> usize {
        LEVEL + 1
    }

    fn destination(&self, written: &str) -> Option<String> {
        let base = &self.article.base;
        if written.starts_with('#') {
            // It may be a heading in another section of the same file.
            return Some(if self.article.has_file() {
                to_file(base) + written
            } else {
                format!("#{}", self.name)
            });
        }
        let from_root =
            || is_relative(written).then(|| format!("/{}", link_from_root(base, written)));
        self.linker.to_entry_file(base, written).or_else(from_root)
    }

    fn mention(&self, target: &str, words: Option<&str>) -> Option<String> {
        match (self.article.mentions.get(target)?, words) {
            // It may never have been meant as a link.
            (Reference::Missing(_), _) => None,
            (found @ Reference::Article(_), Some(words)) => {
                Some(self.linker.worded(found, &prose(words)))
            }
            // `import` puts the other entry's old name there, which may be its title.
            (found, _) => Some(self.linker.to(found)),
        }
    }
}
