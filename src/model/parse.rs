//! Reads an entry from a document, generously.

use super::yaml::{Node, Value};
use super::{
    Anchor, Document, Entry, EntryId, Kind, Link, Location, MAX_ANCHORS, NamedKind, Problem,
    Relation, Status, date, markdown, name,
};
use crate::base::remedy::{Command, Remedy, remedy};
use crate::base::text::one_line;
use crate::model::ProblemCode;

impl Entry {
    /// `file` is the path from the store's root. It gives the type, and stands in for a missing id or title.
    pub fn parse(file: &str, document: &Document) -> Result<Entry, Problem> {
        let text = document.text_part();
        let first_line = document.text_line();
        if let Some(line) = markdown::conflict_line(&text) {
            return Err(super::document::conflict(first_line + line));
        }
        let mut reader = Reader {
            fields: document.fields(),
            flaws: Vec::new(),
        };
        let id = reader.id(file)?;
        let NamedKind {
            kind,
            tag: implied_tag,
        } = reader.kind(file)?;
        let (heading, body) = split_title(&text);
        let title = heading
            .or_else(|| reader.text("title").map(one_line))
            .unwrap_or_else(|| {
                let stem = name::stem(file);
                stem.strip_suffix(&format!("-{id}"))
                    .unwrap_or(stem)
                    .replace(['-', '_'], " ")
            });
        let mut tags: Vec<String> = Vec::new();
        for tag in reader.list("tags").into_iter().chain(implied_tag) {
            if !tags.iter().any(|known| known.eq_ignore_ascii_case(tag)) {
                tags.push(tag.to_owned());
            }
        }
        let mut links = reader.links();
        links.extend(
            markdown::mentions(&text)
                .into_iter()
                .map(|(target, line)| Link {
                    relation: Relation::Mention,
                    target,
                    line: first_line + line,
                }),
        );
        Ok(Entry {
            status: reader.status(&kind),
            label: reader.text("label").map(str::to_uppercase),
            pinned: reader.flag("pinned"),
            created: reader.time("created"),
            confirmed: reader.time("confirmed"),
            closed: reader.time("closed"),
            reason: reader
                .fields
                .get("reason")
                .and_then(Node::text)
                .map(str::to_owned),
            author: reader.text("author").map(one_line),
            anchors: reader.anchors()?,
            body: markdown::trim_blank_lines(body).to_owned(),
            fields: document.fields().clone(),
            flaws: reader.flaws,
            id,
            kind,
            title,
            tags,
            links,
        })
    }
}

/// The title, and the body. A title that does not open the text stays in the body too.
fn split_title(text: &str) -> (Option<String>, &str) {
    match markdown::title(text) {
        Some(title) if text[..title.range.start].trim().is_empty() => {
            (Some(title.text), &text[title.range.end..])
        }
        title => (title.map(|title| title.text), text),
    }
}

struct Reader<'a> {
    fields: &'a Node,
    flaws: Vec<Problem>,
}

impl<'a> Reader<'a> {
    fn line(&self, key: &str) -> usize {
        self.fields.field(key).map_or(1, |field| field.line)
    }

    fn flaw(&mut self, key: &str, message: String, hint: impl Into<Remedy>) {
        self.flaws.push(Problem::error(
            ProblemCode::Field,
            self.line(key),
            message,
            hint,
        ));
    }

    fn text(&mut self, key: &str) -> Option<&'a str> {
        let node = self.fields.get(key)?;
        if matches!(node.value, Value::List(_) | Value::Map(_)) {
            self.flaw(
                key,
                format!("`{key}` must be a single value"),
                "write it on one line, in double quotes",
            );
        }
        node.text()
    }

    fn list(&mut self, key: &str) -> Vec<&'a str> {
        let Some(node) = self.fields.get(key) else {
            return Vec::new();
        };
        if node
            .items()
            .iter()
            .any(|item| matches!(item.value, Value::List(_) | Value::Map(_)))
        {
            self.flaw(
                key,
                format!("`{key}` must be a list of plain values"),
                format!("write `{key}: [one, two]`"),
            );
        }
        node.texts()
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

    fn time(&mut self, key: &str) -> Option<chrono::DateTime<chrono::Utc>> {
        let text = self.text(key)?;
        date::parse(text)
            .map_err(|error| self.flaw(key, error.describe(text), date::HINT))
            .ok()
    }

    fn id(&mut self, file: &str) -> Result<EntryId, Problem> {
        let Some(written) = self.text("id") else {
            return Ok(EntryId::derived_from(file));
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

    fn kind(&mut self, file: &str) -> Result<NamedKind, Problem> {
        let Some(written) = self.text("type") else {
            let from_folder = file
                .split_once('/')
                .and_then(|(folder, _)| Kind::parse(folder));
            return Ok(from_folder.unwrap_or(Kind::Context.into()));
        };
        Kind::parse(written).ok_or_else(|| {
            let message = format!("`{written}` is not a type");
            let remedy = remedy![Command::memory("types"), " lists them"];
            Problem::error(ProblemCode::Field, self.line("type"), message, remedy)
        })
    }

    fn status(&mut self, kind: &Kind) -> Status {
        let Some(written) = self.text("status") else {
            return Status::initial(kind);
        };
        Status::parse(written, kind).unwrap_or_else(|| {
            let hint = format!("use one of: {}", Status::choices(kind));
            self.flaw(
                "status",
                format!("`{written}` is not a status of the type {kind}"),
                hint,
            );
            Status::initial(kind)
        })
    }

    fn links(&mut self) -> Vec<Link> {
        let mut links = Vec::new();
        for relation in Relation::KEYED {
            let line = self.line(relation.key());
            let targets = self.list(relation.key());
            links.extend(targets.into_iter().map(|target| Link {
                relation,
                target: target.to_lowercase(),
                line,
            }));
        }
        links
    }

    fn anchors(&mut self) -> Result<Vec<Anchor>, Problem> {
        let items = self.fields.get("anchors").map_or(&[][..], Node::items);
        if items.len() > MAX_ANCHORS {
            let message = format!(
                "{} anchors are over the limit of {MAX_ANCHORS}",
                items.len()
            );
            return Err(Problem::error(
                ProblemCode::Limit,
                self.line("anchors"),
                message,
                "anchor a folder or a glob instead",
            ));
        }
        let mut anchors = Vec::new();
        for item in items {
            match Anchor::read(item) {
                Ok(anchor) => anchors.push(anchor),
                Err(flaw) => self.flaws.push(flaw),
            }
        }
        Ok(anchors)
    }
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
