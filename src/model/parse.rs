//! Reads an entry from a document, generously.
//!
//! Our own key for a fact comes first, and a value that it cannot have is a flaw. Where the key is
//! missing, as in a hand-written file, the other places that `lenient` knows are tried. Those may
//! be meant for something else, so what cannot be read there is passed over without complaint.

use std::collections::HashSet;

use chrono::{DateTime, Utc};

use super::rule::MAX_RULES;
use super::yaml::{Node, Value};
use super::{
    Anchor, Document, Entry, EntryId, Kind, Link, Location, MAX_ANCHORS, NamedKind, Problem,
    ProblemCode, Relation, Rule, RuleKind, Status, date, lenient, markdown, name,
};
use crate::base::remedy::{Command, Remedy, remedy};
use crate::base::text::one_line;

impl Entry {
    /// `file` is the path from the store's root. It gives the type, and stands in for a missing id
    /// or title.
    pub fn parse(file: &str, document: &Document) -> Result<Entry, Problem> {
        let text = document.text_part();
        let first_line = document.text_line();
        if let Some(line) = markdown::conflict_line(&text) {
            return Err(super::document::conflict(first_line + line));
        }
        let (heading, body) = split_title(&text);
        let mut reader = Reader {
            file,
            fields: document.fields(),
            body,
            flaws: Vec::new(),
        };
        let id = reader.id()?;
        let named = reader.kind()?;
        let title = match heading {
            Some(heading) => heading,
            None => reader.title(&id),
        };
        let tags = reader.tags(named.tag);
        let mut links = reader.links();
        for (target, line) in markdown::mentions(&text) {
            links.push(Link {
                relation: Relation::Mention,
                target,
                line: first_line + line,
            });
        }
        let reason = document.fields().get("reason").and_then(Node::text);
        Ok(Entry {
            id,
            title,
            tags,
            links,
            status: reader.status(&named.kind),
            kind: named.kind,
            label: reader.text("label").map(str::to_uppercase),
            pinned: reader.flag("pinned"),
            created: reader.created(),
            confirmed: reader.time("confirmed"),
            closed: reader.time("closed"),
            reason: reason.map(str::to_owned),
            author: reader.author(),
            anchors: reader.anchors()?,
            rules: reader.rules(),
            body: markdown::trim_blank_lines(body).to_owned(),
            fields: document.fields().clone(),
            flaws: reader.flaws,
        })
    }
}

/// The title, and the body. A title that does not open the text stays in the body too.
fn split_title(text: &str) -> (Option<String>, &str) {
    let Some(title) = markdown::title(text) else {
        return (None, text);
    };
    if text[..title.range.start].trim().is_empty() {
        (Some(title.text), &text[title.range.end..])
    } else {
        (Some(title.text), text)
    }
}

fn is_list_or_map(node: &Node) -> bool {
    matches!(node.value, Value::List(_) | Value::Map(_))
}

struct Reader<'a> {
    file: &'a str,
    fields: &'a Node,
    body: &'a str,
    flaws: Vec<Problem>,
}

impl<'a> Reader<'a> {
    fn line(&self, key: &str) -> usize {
        self.fields.field(key).map_or(1, |field| field.line)
    }

    fn flaw(&mut self, key: &str, message: String, remedy: impl Into<Remedy>) {
        let flaw = Problem::error(ProblemCode::Field, self.line(key), message, remedy);
        self.flaws.push(flaw);
    }

    /// A single value, which may be written as a list of one.
    fn text(&mut self, key: &str) -> Option<&'a str> {
        match self.fields.get(key)?.items() {
            [only] if !is_list_or_map(only) => only.text(),
            _ => {
                let message = format!("`{key}` must be a single value");
                self.flaw(key, message, "write it on one line, in double quotes");
                None
            }
        }
    }

    fn list(&mut self, key: &str) -> Vec<&'a str> {
        let Some(node) = self.fields.get(key) else {
            return Vec::new();
        };
        if node.items().iter().any(is_list_or_map) {
            let message = format!("`{key}` must be a list of plain values");
            self.flaw(key, message, format!("write `{key}: [one, two]`"));
        }
        node.texts()
    }

    /// The value of the first of these keys that the front matter has.
    fn any_key(&self, keys: &[&str]) -> Option<String> {
        keys.iter().find_map(|key| lenient::key(self.fields, key))
    }

    fn flag(&mut self, key: &str) -> bool {
        match self.text(key).map(str::to_lowercase).as_deref() {
            Some("true" | "yes" | "y" | "on" | "1") => true,
            None | Some("false" | "no" | "n" | "off" | "0") => false,
            Some(other) => {
                self.flaw(
                    key,
                    format!("`{key}` cannot be `{other}`"),
                    "write true or false",
                );
                false
            }
        }
    }

    fn time(&mut self, key: &str) -> Option<DateTime<Utc>> {
        let text = self.text(key)?;
        match date::parse_within(text) {
            Ok(time) => Some(time),
            Err(error) => {
                self.flaw(key, error.describe(text), date::HINT);
                None
            }
        }
    }

    fn id(&mut self) -> Result<EntryId, Problem> {
        // Reading `id: [a]` as `a` would change an id that links may hold.
        if self.fields.get("id").is_some_and(is_list_or_map) {
            let message = "`id` must be a single value".to_owned();
            self.flaw("id", message, "write it on one line, in double quotes");
        }
        let Some(written) = self.fields.get("id").and_then(Node::text) else {
            return Ok(EntryId::derived_from(self.file));
        };
        EntryId::parse(written).ok_or_else(|| {
            let message = format!("`{written}` is not an id");
            let remedy = remedy![
                "use letters and digits, or delete the line and run ",
                Command::memory("check --fix")
            ];
            Problem::error(ProblemCode::Field, self.line("id"), message, remedy)
        })
    }

    fn kind(&mut self) -> Result<NamedKind, Problem> {
        let Some(written) = self.text("type") else {
            let mnemonics_type = self.any_key(&["memory_type"]);
            if let Some(named) = mnemonics_type.as_deref().and_then(Kind::parse)
                && named.kind.is_knowledge()
            {
                return Ok(named);
            }
            let folder = self.file.split_once('/').map(|(folder, _)| folder);
            return Ok(folder.and_then(Kind::parse).unwrap_or(Kind::Context.into()));
        };
        Kind::parse(written).ok_or_else(|| {
            let message = format!("`{written}` is not a type");
            let remedy = remedy![Command::memory("types"), " lists them"];
            Problem::error(ProblemCode::Field, self.line("type"), message, remedy)
        })
    }

    /// For a text with no heading.
    fn title(&mut self, id: &EntryId) -> String {
        if let Some(title) = self.text("title") {
            return one_line(title);
        }
        let elsewhere = self
            .any_key(&lenient::TITLE_KEYS)
            .or_else(|| lenient::labelled_value(self.body, "title"));
        if let Some(title) = elsewhere
            && !title.is_empty()
        {
            return one_line(&title);
        }
        let stem = name::stem(self.file);
        let slug = stem.strip_suffix(&format!("-{id}")).unwrap_or(stem);
        slug.replace(['-', '_'], " ")
    }

    /// `implied` is the tag that comes with the name of the entry's type.
    fn tags(&mut self, implied: Option<&str>) -> Vec<String> {
        let written = self.list("tags").into_iter().chain(implied);
        let mut tags: Vec<String> = written.flat_map(lenient::tags).collect();
        let mut seen = HashSet::new();
        tags.retain(|tag| seen.insert(tag.to_ascii_lowercase()));
        tags
    }

    fn status(&mut self, kind: &Kind) -> Status {
        let Some(written) = self.text("status") else {
            return self.status_elsewhere(kind).unwrap_or(Status::initial(kind));
        };
        if let Some(status) =
            Status::parse(written, kind).or_else(|| lenient::status(written, kind))
        {
            return status;
        }
        let message = format!("`{written}` is not a status of the type {kind}");
        self.flaw(
            "status",
            message,
            format!("use one of: {}", Status::choices(kind)),
        );
        Status::initial(kind)
    }

    fn status_elsewhere(&self, kind: &Kind) -> Option<Status> {
        if self.fields.get("status").is_some() {
            return None;
        }
        match self.any_key(&["status"]) {
            Some(nested) => lenient::status_of_lines(&nested, kind),
            // Such a text describes other things, and a status in it is theirs.
            None if matches!(kind, Kind::Context | Kind::Handoff) => None,
            None => lenient::status_in_text(&lenient::own_status(self.body)?, kind),
        }
    }

    fn created(&mut self) -> Option<DateTime<Utc>> {
        if self.fields.get("created").is_some() {
            return self.time("created");
        }
        let stated = self
            .any_key(&lenient::DATE_KEYS)
            .or_else(|| lenient::labelled_value(lenient::above_first_heading(self.body), "date"));
        match stated {
            Some(stated) => date::parse_within(&stated).ok(),
            None => date_that_opens(name::stem(self.file)),
        }
    }

    fn author(&mut self) -> Option<String> {
        let author = match self.fields.get("author") {
            Some(node) if is_list_or_map(node) => self.list("author").join(", "),
            Some(node) => node.text()?.to_owned(),
            None => self.any_key(&lenient::AUTHOR_KEYS).or_else(|| {
                let top = lenient::above_first_heading(self.body);
                let mut labels = lenient::AUTHOR_KEYS.iter();
                labels.find_map(|label| lenient::labelled_value(top, label))
            })?,
        };
        (!author.is_empty()).then(|| one_line(&author))
    }

    fn links(&mut self) -> Vec<Link> {
        let mut links = Vec::new();
        for relation in Relation::KEYED {
            for target in self.list(relation.key()) {
                links.push(Link {
                    relation,
                    target: target.to_lowercase(),
                    line: self.line(relation.key()),
                });
            }
        }
        links
    }

    fn rules(&mut self) -> Vec<Rule> {
        let mut rules = Vec::new();
        for kind in RuleKind::ALL {
            let key = kind.key();
            // Spaces and commas are part of a pattern.
            let items = self.fields.get(key).map(Node::items).unwrap_or_default();
            let patterns = Vec::from_iter(items.iter().filter_map(Node::exact_text));
            if patterns.len() < items.len() {
                let message = format!("`{key}` must be a pattern, or a list of them");
                self.flaw(key, message, "put each pattern in single quotation marks");
            }
            if patterns.len() > MAX_RULES {
                let message = format!("`{key}` has more than {MAX_RULES} patterns");
                self.flaw(key, message, "join some with `|`, or split the entry");
            }
            for pattern in patterns.into_iter().take(MAX_RULES) {
                let pattern = pattern.to_owned();
                rules.push(Rule { kind, pattern });
            }
        }
        rules
    }

    fn anchors(&mut self) -> Result<Vec<Anchor>, Problem> {
        let Some(node) = self.fields.get("anchors") else {
            return Ok(Vec::new());
        };
        let count = node.items().len();
        if count > MAX_ANCHORS {
            return Err(Problem::error(
                ProblemCode::Limit,
                self.line("anchors"),
                format!("{count} anchors are over the limit of {MAX_ANCHORS}"),
                "anchor a folder or a glob instead",
            ));
        }
        let mut anchors = Vec::new();
        for item in node.items() {
            match Anchor::read(item) {
                Ok(anchor) => anchors.push(anchor),
                Err(flaw) => self.flaws.push(flaw),
            }
        }
        Ok(anchors)
    }
}

/// As in `2026-03-24-mail`. A date later in a name, as in `expires-2027-01-01`, is its subject.
fn date_that_opens(stem: &str) -> Option<DateTime<Utc>> {
    if !stem.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let found = date::find(stem)?;
    if found.range.start > 0 {
        return None;
    }
    date::parse(found.written).ok()
}

impl Anchor {
    /// Reads one item of `anchors`: a path alone, or a map with `at` and `hash`.
    pub(super) fn read(item: &Node) -> Result<Anchor, Problem> {
        let flaw =
            |message, remedy| Problem::error(ProblemCode::Anchor, item.line, message, remedy);
        let Some(written) = item.text().or_else(|| item.get("at")?.text()) else {
            return Err(flaw(
                "an anchor has no `at`".to_owned(),
                "write `- at: PATH`",
            ));
        };
        let written = written.replace('\\', "/");
        let written = written.trim_start_matches("./");
        let Some(at) = Location::parse(written) else {
            let message = format!("the anchor `{written}` points outside the work tree");
            return Err(flaw(message, "write a path from the repository's root"));
        };
        let hash = item.get("hash").and_then(Node::text).map(str::to_owned);
        Ok(Anchor { at, hash })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(file: &str, text: &str) -> Entry {
        Entry::parse(file, &Document::read(text.as_bytes()).unwrap()).unwrap()
    }

    #[test]
    fn our_own_keys_come_before_every_other_place() {
        let text = "---\nstatus: active\ncreated: 2026-01-01\ndate: 2020-01-01\nauthor: A\n\
                    deciders: B\n---\n# T\n\nStatus: rejected\n";
        let entry = entry("decision/2019-01-01-t.md", text);
        assert_eq!(entry.status, Status::Active);
        assert_eq!(entry.created.map(date::day).as_deref(), Some("2026-01-01"));
        assert_eq!(entry.author.as_deref(), Some("A"));
    }

    #[test]
    fn only_our_own_keys_can_have_flaws() {
        let other = entry(
            "decision/t.md",
            "---\ndate: soon\n---\n# T\n\nStatus: hmm\n",
        );
        assert_eq!((other.flaws.len(), other.created), (0, None));
        let own = entry(
            "decision/t.md",
            "---\ncreated: soon\nstatus: hmm\n---\n# T\n",
        );
        assert_eq!(own.flaws.len(), 2);
    }

    #[test]
    fn what_a_text_is_about_is_not_taken_for_a_fact_of_the_entry() {
        let entry = entry(
            "context/expires-2027-01-01.md",
            "# Old API\n\nStatus: deprecated\n",
        );
        assert_eq!((entry.status, entry.created), (Status::Active, None));
    }
}
