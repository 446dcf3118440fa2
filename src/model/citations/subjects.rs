//! The paths and names that an entry is about, as its writer spelled them.
//!
//! Unlike a citation, a subject may be something that must not be used: "Never call `save_all` in a
//! loop" is about `save_all`. Sample code and pasted output have no subjects, and what was passed
//! over for something else is none.

use std::ops::Range;

use super::passages::{self, Piece, Style};
use super::standing::Standing;
use super::{Thing, is_compound, is_name_letter, names, paths};
use crate::base::text::is_among;

/// In backticks these are seldom meant as definitions, although many a project has one.
const COMMON_WORDS: &str = "\
    HEAD None NULL Some TODO True False async await bool const default dev develop else error false \
    git int main master nil none null origin return self static str string super test this true \
    undefined";
/// In prose these are spelled like classes, and mean products.
const PRODUCTS: &str = "\
    AppImage BigQuery BitBucket ChatGPT ClickHouse CloudFlare CloudFormation CloudFront CloudWatch \
    CocoaPods CockroachDB CodeRabbit DataDog DevOps DevTools DigitalOcean ESLint ElasticSearch GitHub \
    GitLab GitOps JavaScript JetBrains LangChain LinkedIn NumPy OAuth OAuth2 OpenSearch OpenTelemetry \
    PagerDuty PayPal PowerShell PyCharm PyTorch SQLAlchemy SQLite SciPy SendGrid SvelteKit TensorFlow \
    TypeScript VSCode WebAssembly WebKit WebSocket WebSockets WhatsApp WordPress YouTube";
/// A method is called on these, whatever its class.
const RECEIVERS: [&str; 4] = ["self.", "this.", "cls.", "Self::"];
const JOINTS: [&str; 4] = ["::", "->", ".", "#"];
const SHORTEST_NAME: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subject {
    pub text: String,
    pub reading: Reading,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Path,
    /// Such as `setup.cfg` and `engines.node`. Only the repository can tell.
    FileOrName,
    Name,
    /// One ordinary word in backticks, or a name in prose that may be a product's.
    LooseName,
}

/// Each once, in the order of the text.
pub fn subjects(text: &str) -> Vec<Subject> {
    let mut subjects: Vec<Subject> = Vec::new();
    let mut seen = std::collections::HashSet::new();
    for passage in passages::of(text) {
        let mut found = Vec::new();
        for piece in passage.pieces() {
            let here = in_piece(&piece).into_iter();
            found.extend(here.map(|(at, subject)| (piece.start + at, subject)));
        }
        for link in &passage.links {
            let linked = paths::linked(link).map(|path| subject(&path.cited, Reading::Path));
            found.extend(linked.map(|path| (link.at, path)));
        }
        if found.is_empty() {
            continue;
        }
        found.sort_by_key(|&(at, _)| at);
        let standing = Standing::of(&passage.text);
        for (at, subject) in found {
            if !standing.passes_over(at) && seen.insert(subject.text.clone()) {
                subjects.push(subject);
            }
        }
    }
    subjects
}

/// Each with its offset.
fn in_piece(piece: &Piece<'_>) -> Vec<(usize, Subject)> {
    if matches!(piece.style, Style::Program | Style::Listing) {
        return Vec::new();
    }
    let text = piece.text;
    let mut found = Vec::new();
    let mut taken: Vec<Range<usize>> = Vec::new();
    for path in paths::find(piece) {
        let (Thing::Path(_), range) = (&path.thing, path.range) else {
            continue;
        };
        // "e.g." and "I/O" are English, and a path that leads out of the project is not ours.
        let is_an_abbreviation = path.cited.split(['.', '/']).all(|part| part.len() <= 1);
        if !is_an_abbreviation && !path.cited.starts_with('/') {
            let reading = reading_of_path(&path.cited, piece.style);
            found.push((range.start, subject(&path.cited, reading)));
        }
        let mut end = range.end;
        if let Some(name) = name_after_path(&text[end..]) {
            end += text[end..].find(name).unwrap_or_default() + name.len();
            found.push((range.end, subject(name, Reading::Name)));
        }
        taken.push(range.start..end);
    }
    if piece.style == Style::CodeSpan && found.is_empty() {
        let name = without_arguments(text);
        if is_a_whole_name(name) {
            let is_marked = name != text || is_compound(name) || name.contains([':', '#', '-']);
            let reading = if is_marked {
                Reading::Name
            } else {
                Reading::LooseName
            };
            let is_common = !is_marked && is_among(name, COMMON_WORDS);
            return Vec::from_iter((!is_common).then(|| (0, subject(name, reading))));
        }
    }
    let spelled_like_code = names::find(piece).into_iter().map(|name| name.range);
    for name in spelled_like_code.chain(calls(piece)) {
        let range = with_parents_and_members(text, name);
        let spelled = &text[range.clone()];
        let is_in_a_path = taken.iter().any(|path| path.contains(&range.start));
        let is_in_an_address = text[..range.start]
            .rsplit(char::is_whitespace)
            .next()
            .is_some_and(|word| word.contains("://"));
        let is_like_a_class = piece.style != Style::CodeSpan
            && spelled.starts_with(char::is_uppercase)
            && spelled.chars().all(|c| c.is_ascii_alphanumeric());
        if is_in_a_path || is_in_an_address || is_like_a_class && is_among(spelled, PRODUCTS) {
            continue;
        }
        let reading = if is_like_a_class {
            Reading::LooseName
        } else {
            Reading::Name
        };
        found.push((range.start, subject(spelled, reading)));
    }
    found
}

/// In prose, `()` makes a name of an ordinary word. Other brackets do not, as in "file(s)".
fn calls<'a>(piece: &Piece<'a>) -> impl Iterator<Item = Range<usize>> + use<'a> {
    let (text, is_prose) = (piece.text, piece.style != Style::CodeSpan);
    let words = names::identifiers(text).map(|(at, name)| at..at + name.len());
    words.filter(move |word| {
        is_prose && word.len() >= SHORTEST_NAME && text[word.end..].starts_with("()")
    })
}

fn subject(text: &str, reading: Reading) -> Subject {
    let member = RECEIVERS.iter().find_map(|own| text.strip_prefix(own));
    match member.filter(|_| reading != Reading::Path) {
        Some(member) => Subject {
            text: member.to_owned(),
            reading: Reading::Name,
        },
        None => Subject {
            text: text.to_owned(),
            reading,
        },
    }
}

/// In prose, "Node.js" and "example.com" are no names, and `Cart.total` is hardly a file.
fn reading_of_path(path: &str, style: Style) -> Reading {
    let is_like_a_member = paths::may_be_a_member(path)
        || path.starts_with(char::is_uppercase) && !path.ends_with(".js");
    if is_a_whole_name(path) && (style == Style::CodeSpan || is_like_a_member) {
        Reading::FileOrName
    } else {
        Reading::Path
    }
}

/// The `fee` of `pay.py#fee` or `pay.py::fee`, given what follows the path.
fn name_after_path(rest: &str) -> Option<&str> {
    let rest = rest.strip_prefix('#').or(rest.strip_prefix("::"))?;
    let (_, first) = names::identifiers(rest).next().filter(|it| it.0 == 0)?;
    Some(&rest[with_parents_and_members(rest, 0..first.len())])
}

/// `add` for `add(item)`.
fn without_arguments(code: &str) -> &str {
    match code.split_once('(') {
        Some((name, _)) if code.ends_with(')') => name,
        _ => code,
    }
}

/// A name with its parents. A key may have hyphens, and Ruby ends a method's name with a sign.
fn is_a_whole_name(text: &str) -> bool {
    let bare = text.strip_suffix(['?', '!']).unwrap_or(text);
    let bare = bare.replace("::", ".").replace("->", ".");
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && part.chars().all(|c| is_name_letter(c) || c == '-')
    };
    bare.len() >= SHORTEST_NAME && bare.split(['.', '#']).all(is_part)
}

/// Widens a name to all that is joined to it, since `requests.get_adapter` is not our `get_adapter`.
fn with_parents_and_members(text: &str, mut name: Range<usize>) -> Range<usize> {
    while let Some(before) = JOINTS
        .iter()
        .find_map(|joint| text[..name.start].strip_suffix(joint))
        && before.ends_with(is_name_letter)
    {
        name.start = before.trim_end_matches(is_name_letter).len();
    }
    while let Some(after) = JOINTS
        .iter()
        .find_map(|joint| text[name.end..].strip_prefix(joint))
        && after.starts_with(is_name_letter)
    {
        name.end = text.len() - after.trim_start_matches(is_name_letter).len();
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(text: &str) -> String {
        Vec::from_iter(subjects(text).into_iter().map(|it| it.text)).join(" ")
    }

    #[test]
    fn names_keep_their_parents_and_lose_their_arguments() {
        for (text, expected) in [
            ("`Store::append` and `add(item)`", "Store::append add"),
            ("Cart.total calls flush_all()", "Cart.total flush_all"),
            ("`self.flush` or `max-retries`", "flush max-retries"),
            ("`x = requests.get_adapter(url)`", "requests.get_adapter"),
            ("See src/pay.py#Till.fee.", "src/pay.py Till.fee"),
            ("`Edition#political?`", "Edition#political?"),
            ("Never call `save_all` if it was deleted", "save_all"),
        ] {
            assert_eq!(named(text), expected, "{text}");
        }
    }

    #[test]
    fn english_products_samples_and_what_was_passed_over_are_no_subjects() {
        for text in [
            "Use TypeScript on GitHub, e.g. for I/O",
            "Push to `main`, which may be `None`",
            "Run `cargo test`\n\n```\nat flush_all (src/a.py)\n```",
            "A queue instead of `save_all`, rather than the `Batch`",
            "See https://example.com/a?page_size=1 and /etc/app.conf",
        ] {
            assert_eq!(named(text), "", "{text}");
        }
    }

    proptest::proptest! {
        #[test]
        fn any_text_can_be_read(text in "(a_b|é|self|x\\.py|::|->|[ \n`()#:./?-]){0,30}") {
            subjects(&text);
        }
    }
}
