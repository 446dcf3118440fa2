//! The links, roles and literals within a paragraph of reStructuredText.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::{link, rewritten};
use crate::base::text::one_line;
use crate::model::markdown;

/// What `.. _name: address` defines, by the name in lower case.
pub type Targets = HashMap<String, String>;

pub fn targets(text: &str) -> Targets {
    let defined = text.lines().filter_map(|line| {
        let (name, address) = line.trim().strip_prefix(".. _")?.split_once(": ")?;
        let name = name.trim_matches('`').to_lowercase();
        Some((name, address.trim().to_owned()))
    });
    defined.collect()
}

pub fn inline(text: &str, targets: &Targets) -> String {
    static MARKUP: LazyLock<Result<Regex, regex::Error>> = LazyLock::new(|| {
        let forms = [
            r"``(?<literal>[^`]+)``",
            r"(?::(?<role>[a-z][-a-z:]*):)?`(?<words>[^`<]*)(?:<(?<to>[^`>]+)>)?`(?<link>__?)?",
            r"(?<name>[A-Za-z0-9][-A-Za-z0-9.]*)_(?-u:\b)",
        ];
        Regex::new(&forms.join("|"))
    });
    let by_name = |name: &str| Some(link(name, targets.get(&name.to_lowercase())?));
    rewritten(&MARKUP, text, |found| {
        let group = |name| Some(found.name(name)?.as_str());
        if let Some(literal) = group("literal") {
            return Some(markdown::code_span(&one_line(literal)));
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
    })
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
