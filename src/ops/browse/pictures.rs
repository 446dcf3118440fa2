//! The repository's own pictures, which go into the page so that it needs no other file.

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::anchor::{Content, Snapshot};
use crate::model::markdown::tree::Target;
use crate::model::{encoding, secret};
use crate::project::{PrivateFiles, Project};

const MAX_BYTES: usize = 4 << 20;
/// With more, the page could no longer be mailed.
const MAX_BYTES_IN_ALL: usize = 12 << 20;
const MAX_QUOTES_IN_A_TAG: usize = 4000;

pub struct Pictures<'a> {
    project: &'a Project,
    files: Snapshot,
    by_path: HashMap<String, Target>,
    bytes: usize,
    pub addresses: Vec<String>,
}

impl Pictures<'_> {
    pub fn of(project: &Project) -> Pictures<'_> {
        Pictures {
            project,
            files: Snapshot::new(&project.repo, project.at),
            by_path: HashMap::new(),
            bytes: 0,
            addresses: Vec::new(),
        }
    }

    /// Each is in the page once, however many entries show it.
    pub fn embed(&mut self, path: &str, private: &PrivateFiles<'_>) -> Target {
        if let Some(known) = self.by_path.get(path) {
            return known.clone();
        }
        let target = match self.read(path, private) {
            Ok(address) => {
                self.addresses.push(address);
                let picture = self.addresses.len() - 1;
                Target::Picture { picture }
            }
            Err(missing) => Target::Nothing { missing },
        };
        self.by_path.insert(path.to_owned(), target.clone());
        target
    }

    /// Its `data:` address, or else a clause that says why it has none.
    fn read(&mut self, path: &str, private: &PrivateFiles<'_>) -> Result<String, String> {
        if private.has(path) {
            return Err(format!("{path} is not shared through git"));
        }
        let bytes = match self
            .project
            .or_unknown("what a picture holds", self.files.read(path))
        {
            Some(Content::Present(bytes)) => bytes,
            Some(Content::Missing) => return Err(format!("there is no {path}")),
            Some(Content::Hidden(obstacle)) => return Err(obstacle.explain(path)),
            None => return Err(format!("{path} cannot be read")),
        };
        if bytes.len() > MAX_BYTES {
            return Err(format!("{path} is larger than {} MB", MAX_BYTES >> 20));
        }
        if self.bytes + bytes.len() > MAX_BYTES_IN_ALL {
            return Err(format!(
                "the page has its {} MB of pictures",
                MAX_BYTES_IN_ALL >> 20
            ));
        }
        let (format, bytes) = match raster_format(&bytes) {
            Some(format) => (format, bytes),
            None => (
                "svg+xml",
                drawing(&bytes).map_err(|fault| format!("{path} {fault}"))?,
            ),
        };
        self.bytes += bytes.len();
        Ok(format!(
            "data:image/{format};base64,{}",
            BASE64_STANDARD.encode(bytes)
        ))
    }
}

/// By its content, since a file's name could make any text pass for a picture.
fn raster_format(bytes: &[u8]) -> Option<&'static str> {
    let signatures: [(usize, &[u8], &str); 5] = [
        (0, b"\x89PNG\r\n", "png"),
        (0, b"\xff\xd8\xff", "jpeg"),
        (0, b"GIF8", "gif"),
        (8, b"WEBPVP8", "webp"),
        (4, b"ftypavif", "avif"),
    ];
    let has = |at: usize, signature| bytes.get(at..).is_some_and(|it| it.starts_with(signature));
    let found = signatures
        .into_iter()
        .find(|&(at, signature, _)| has(at, signature));
    found.map(|(_, _, format)| format)
}

/// An SVG file without its credentials. A browser runs no script in a picture, but it would if a reader
/// saved the picture and opened it.
fn drawing(bytes: &[u8]) -> Result<Vec<u8>, &'static str> {
    const NO_PICTURE: &str = "is no PNG, JPEG, GIF, WebP, AVIF or SVG";
    let text = secret::redact(&encoding::plain_text(bytes).map_err(|_| NO_PICTURE)?);
    // The parser compares each attribute of an element with every other.
    if text
        .split('<')
        .any(|tag| tag.matches(['"', '\'']).count() > MAX_QUOTES_IN_A_TAG)
    {
        return Err("has too many attributes");
    }
    let options = roxmltree::ParsingOptions {
        allow_dtd: true,
        ..Default::default()
    };
    let parsed = roxmltree::Document::parse_with_options(&text, options).map_err(|_| NO_PICTURE)?;
    if !parsed
        .root_element()
        .has_tag_name(("http://www.w3.org/2000/svg", "svg"))
    {
        return Err(NO_PICTURE);
    }
    // A declaration can give an element a handler, and a stylesheet can make a script.
    let declares = ["<!ATTLIST", "<!ENTITY %", "<?xml-stylesheet"]
        .iter()
        .any(|it| text.contains(it));
    if declares || parsed.descendants().any(runs_a_script) {
        return Err("holds a script");
    }
    if text.contains("&#") && parsed.descendants().any(holds_a_credential) {
        return Err("holds a credential");
    }
    // The text is UTF-8 now, whatever its declaration says.
    let declared = text
        .strip_prefix("<?xml ")
        .and_then(|rest| rest.split_once("?>"));
    Ok(declared.map_or(text.as_str(), |(_, rest)| rest).into())
}

fn runs_a_script(node: roxmltree::Node<'_, '_>) -> bool {
    let is_active = |attribute: roxmltree::Attribute<'_, '_>| {
        let value = attribute
            .value()
            .to_lowercase()
            .replace(char::is_whitespace, "");
        // An animation lists the values that it gives to a link.
        attribute.name().starts_with("on")
            || value.split(';').any(|it| it.starts_with("javascript:"))
    };
    let name = node.tag_name().name();
    ["script", "iframe", "object", "embed"].contains(&name) || node.attributes().any(is_active)
}

/// One that is written with entities, and so could not be redacted.
fn holds_a_credential(node: roxmltree::Node<'_, '_>) -> bool {
    let mut texts = node.attributes().map(|it| it.value()).chain(node.text());
    texts.any(|text| !secret::find(text).is_empty())
}
