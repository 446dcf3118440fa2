//! The links, roles and literals within a paragraph of reStructuredText.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::{link, rewritten, without_html};
use crate::base::text::one_line;
use crate::model::markdown;

/// What `.. _name: address` defines, by the name in lower case. Under `|name|` is the Markdown of each
/// substitution that the text uses.
pub type Targets = HashMap<String, String>;

pub fn targets(text: &str) -> Targets {
    let defined = text.lines().filter_map(|line| {
        let (name, address) = line.trim().strip_prefix(".. _")?.split_once(": ")?;
        let name = name.trim_matches('`').to_lowercase();
        Some((name, address.trim().to_owned()))
    });
    let mut targets: Targets = defined.collect();
    let lines = Vec::from_iter(text.lines());
    let made = (0..lines.len()).filter_map(|at| substituted(&lines[at..], &targets));
    let used = Vec::from_iter(made.filter(|(name, _)| text.matches(name).nth(1).is_some()));
    targets.extend(used.into_iter().map(|(name, it)| (name.to_lowercase(), it)));
    targets
}

/// The `|name|` of `|name| image:: a.png`, with its directive and that one's argument.
pub fn substitution(opening: &str) -> Option<(&str, (&str, &str))> {
    let (name, definition) = opening.split_at(opening.strip_prefix('|')?.find('|')? + 2);
    let (directive, argument) = definition.split_once("::")?;
    Some((name, (directive.trim(), argument.trim())))
}

/// The name and the Markdown of the picture or the words that the first of these lines defines.
fn substituted<'a>(lines: &[&'a str], targets: &Targets) -> Option<(&'a str, String)> {
    // A long one that is used often would make a huge text.
    const LONGEST_VALUE: usize = 1000;
    let (name, (directive, argument)) = substitution(lines[0].trim().strip_prefix(".. ")?)?;
    let indent = |line: &str| line.len() - line.trim_start().len();
    let below = lines[1..]
        .iter()
        .take_while(|it| indent(it) > indent(lines[0]));
    let below = Vec::from_iter(below.map(|line| line.trim()));
    let option = |name| Some(below.iter().find_map(|it| it.strip_prefix(name))?.trim());
    let markdown = match directive {
        "replace" => inline(
            &one_line(&format!("{argument} {}", below.join(" "))),
            targets,
        ),
        "image" if !argument.is_empty() => {
            let words = option(":alt:").unwrap_or(name.trim_matches('|'));
            let picture = format!("!{}", link(words, argument));
            option(":target:").map_or(picture.clone(), |to| link(&picture, to))
        }
        _ => return None,
    };
    (markdown.len() <= LONGEST_VALUE).then_some((name, markdown))
}

pub fn inline(text: &str, targets: &Targets) -> String {
    static MARKUP: LazyLock<Result<Regex, regex::Error>> = LazyLock::new(|| {
        let forms = [
            r"``(?<literal>[^`]+)``",
            r"(?::(?<role>[a-z][-a-z:]*):)?`(?<words>[^`<]*)(?:<(?<to>[^`>]+)>)?`(?<link>__?)?",
            r"(?<substituted>\|[^|` ](?:[^|`]*[^|` ])?\|)(?<linked>__?)?",
            r"(?<name>[A-Za-z0-9][-A-Za-z0-9.]*)_(?-u:\b)",
        ];
        Regex::new(&forms.join("|"))
    });
    let by_name = |name: &str| Some(link(name, targets.get(&name.to_lowercase())?));
    let markdown = rewritten(&MARKUP, text, |found| {
        let group = |name| Some(found.name(name)?.as_str());
        if let Some(literal) = group("literal") {
            return Some(markdown::code_span(&one_line(literal)));
        }
        if let Some(name) = group("substituted").map(str::to_lowercase) {
            let words = targets.get(&name)?;
            let to = group("linked").and_then(|_| targets.get(name.trim_matches('|')));
            return Some(to.map_or(words.clone(), |to| link(words, to)));
        }
        if let Some(name) = group("name") {
            return by_name(name);
        }
        let words = one_line(group("words")?);
        Some(match (group("role"), group("to"), group("link")) {
            (Some("doc"), to, _) => link(&words, &format!("{}.rst", to.unwrap_or(&words))),
            (Some("ref" | "term"), None, _) => words,
            (Some("ref" | "term"), Some(label), _) => format!("{words} ({label})"),
            (_, Some(to), Some(_)) | (Some("download"), Some(to), _) => link(&words, to),
            (_, None, Some(_)) => by_name(&words).unwrap_or(words),
            (Some(_), None, None) => markdown::code_span(&words),
            _ => return None,
        })
    });
    without_html(&markdown)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_and_literals_become_markdown() {
        let targets = targets(".. _The Site: https://x.test\n.. _label:\n");
        for (written, markdown) in [
            ("``a_`` and snake_ case", "`a_` and snake_ case"),
            (
                "`Two\nwords <https://x.test>`__",
                "[Two words](https://x.test)",
            ),
            ("`the site`_", "[the site](https://x.test)"),
            (":doc:`0002-b`", "[0002-b](0002-b.rst)"),
            (":ref:`ADR-3`, :py:func:`run`", "ADR-3, `run`"),
        ] {
            assert_eq!(inline(written, &targets), markdown);
        }
    }
}
