//! Reads an entry from a document, generously.

use super::yaml::{Node, Value};
use super::{
    Anchor, Document, Entry, Link, MAX_ANCHORS, Problem, Relation, Status, date, kind, markdown,
    name,
};
use crate::base::remedy::Remedy;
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
        let (kind, implied_tag) = reader.kind(file)?;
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
        for key in ["confirmed", "closed"] {
            reader.time(key);
        }
        Ok(Entry {
            status: reader.status(&kind),
            label: reader.text("label").map(str::to_uppercase),
            pinned: reader.flag("pinned"),
            created: reader.time("created"),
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

    fn id(&mut self, file: &str) -> Result<String, Problem> {
        match self.text("id") {
            None => Ok(name::derived_id(file)),
            Some(id) if name::is_usable_id(id) => Ok(id.to_lowercase()),
            Some(id) => Err(Problem::error(
                ProblemCode::Field,
                self.line("id"),
                format!("`{id}` is not an id"),
                "use letters and digits, or delete the line and run `git memory check --fix`",
            )),
        }
    }

    fn kind(&mut self, file: &str) -> Result<(String, Option<&'static str>), Problem> {
        let Some(written) = self.text("type") else {
            let from_folder = file
                .split_once('/')
                .map(|(folder, _)| kind::canonical(folder));
            return Ok(from_folder
                .filter(|found| kind::is_valid(&found.0))
                .unwrap_or((kind::CONTEXT.into(), None)));
        };
        Some(kind::canonical(written))
            .filter(|found| kind::is_valid(&found.0))
            .ok_or_else(|| {
                let message = format!("`{written}` is not a type");
                Problem::error(
                    ProblemCode::Field,
                    self.line("type"),
                    message,
                    "`git memory types` lists them",
                )
            })
    }

    fn status(&mut self, kind: &str) -> Status {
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
                Some(anchor) if Anchor::stays_inside(&anchor.at) => anchors.push(anchor),
                Some(Anchor { at, .. }) => self.flaws.push(Problem::error(
                    ProblemCode::Anchor,
                    item.line,
                    format!("the anchor `{at}` points outside the work tree"),
                    "write a path from the repository's root",
                )),
                None => self.flaws.push(Problem::error(
                    ProblemCode::Anchor,
                    item.line,
                    "an anchor has no `at`",
                    "write `- at: PATH`",
                )),
            }
        }
        Ok(anchors)
    }
}

impl Anchor {
    pub(super) fn read(item: &Node) -> Option<Anchor> {
        let at = item
            .text()
            .or_else(|| item.get("at")?.text())?
            .replace('\\', "/");
        let hash = item.get("hash").and_then(Node::text).map(str::to_owned);
        Some(Anchor {
            at: at.trim_start_matches("./").to_owned(),
            hash,
        })
    }

    /// Whether a path from the root stays in the work tree and out of `.git`.
    pub fn stays_inside(path: &str) -> bool {
        let has_drive =
            matches!(path.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic());
        let escapes = |part: &str| part == ".." || part.eq_ignore_ascii_case(".git");
        !path.is_empty()
            && !path.starts_with('/')
            && !has_drive
            && !path.split(['/', '\\', '#', ':']).any(escapes)
    }
}
