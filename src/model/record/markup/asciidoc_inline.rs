//! The links, pictures and emphasis within a line of AsciiDoc.

use std::sync::LazyLock;

use regex::Regex;

use super::{link, rewritten, without_html};
use crate::model::record::place::is_text;

/// In an Antora site, pages and pictures are named from their folders in the page's module.
pub fn inline(text: &str, attributes: &[(String, String)], way_to_module: Option<&str>) -> String {
    static REFERENCE: LazyLock<Result<Regex, regex::Error>> =
        LazyLock::new(|| Regex::new(r"\{(?<name>[-A-Za-z0-9_]+)\}"));
    static MARKUP: LazyLock<Result<Regex, regex::Error>> = LazyLock::new(|| {
        let forms = [
            r"`\+(?<literal>[^`]+)\+`",
            r"`[^`]+`",
            r"\*\*[^*]+\*\*",
            r"(?<kind>link:|xref:|image::?|https?://)(?<target>[^ \[\]]+)\[(?<words>[^\]]*)\]",
            r"<<(?<to>[^<>, ]+)(?:, ?(?<label>[^<>]*))?>>",
            r"(?<before>^|[ (])\*(?<bold>[^* ](?:[^*]*[^* ])?)\*",
        ];
        Regex::new(&forms.join("|"))
    });
    const LONGEST_VALUE: usize = 1000;
    let value = |name: &str| {
        let (_, value) = attributes.iter().find(|(known, _)| known == name)?;
        // Attributes that are made of each other could grow without end.
        (value.len() <= LONGEST_VALUE).then(|| value.clone())
    };
    let text = rewritten(&REFERENCE, text, |found| value(&found["name"]));
    let markdown = rewritten(&MARKUP, &text, |found| {
        let group = |name| Some(found.name(name)?.as_str());
        if let Some(literal) = group("literal") {
            return Some(format!("`{literal}`"));
        }
        if let Some(bold) = group("bold") {
            return Some(format!("{}**{bold}**", group("before")?));
        }
        if let Some(to) = group("to") {
            return Some(link(
                group("label").unwrap_or(to),
                &cross_reference(to, is_text(to)),
            ));
        }
        let (target, words) = (group("target")?, group("words")?.trim_end_matches('^'));
        let in_module = |folder: &str, target: &str| {
            let way = way_to_module.filter(|_| !target.starts_with(['#', '.']))?;
            match target.split(':').collect::<Vec<_>>()[..] {
                [file] => Some(format!("{way}{folder}/{file}")),
                [module, file] if !file.starts_with("//") => {
                    Some(format!("{way}../{module}/{folder}/{file}"))
                }
                _ => None,
            }
        };
        Some(match group("kind")? {
            "link:" => link(words, target),
            "xref:" => {
                let page = cross_reference(target, has_ending(target));
                let words = if words.is_empty() { target } else { words };
                link(words, &in_module("pages", &page).unwrap_or(page))
            }
            "image:" | "image::" => {
                let folder = value("imagesdir").filter(|_| !target.contains("://"));
                let folder = folder.map_or(String::new(), |folder| folder + "/");
                let picture = in_module("images", target).unwrap_or(folder + target);
                format!("!{}", link(words, &picture))
            }
            scheme => link(words, &format!("{scheme}{target}")),
        })
    });
    without_html(&markdown)
}

/// `name#place` is a place in `name.adoc`, unless the name has an ending of its own. With no `#`, it is a
/// place in the same document, unless it is known to name a file.
fn cross_reference(target: &str, names_file: bool) -> String {
    let reference = match target.split_once('#') {
        Some((file, place)) if !file.is_empty() && !has_ending(file) => {
            format!("{file}.adoc#{place}")
        }
        None if !names_file => format!("#{target}"),
        _ => target.to_owned(),
    };
    reference.trim_end_matches('#').to_owned()
}

/// `v1.2` and `2.use-files` have none.
fn has_ending(file: &str) -> bool {
    file.rsplit_once('.').is_some_and(|(_, ending)| {
        !ending.is_empty() && ending.chars().all(|c| c.is_ascii_alphabetic())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_and_emphasis_become_markdown() {
        let attributes = [("imagesdir".to_owned(), "img".to_owned())];
        for (written, markdown) in [
            (
                "https://x.test/a[The site^]",
                "[The site](https://x.test/a)",
            ),
            ("xref:2-b.adoc[ADR 2]", "[ADR 2](2-b.adoc)"),
            ("<<2-b#,ADR 2>>", "[ADR 2](2-b.adoc)"),
            ("xref:../README.md[R]", "[R](../README.md)"),
            (
                "<<3-c.md#,C>> <<3-c.md#why,D>>",
                "[C](3-c.md) [D](3-c.md#why)",
            ),
            ("<<step.one,A>> xref:why[B]", "[A](#step.one) [B](#why)"),
            (
                "List<String> `a<b>` <a@x.test>",
                "List\\<String> `a<b>` <a@x.test>",
            ),
            ("image::a.png[Plan]", "![Plan](img/a.png)"),
            ("*So* `a *b* c` {other}", "**So** `a *b* c` {other}"),
        ] {
            assert_eq!(inline(written, &attributes, None), markdown);
        }
        assert_eq!(
            inline("image::a.png[A] xref:api:b.adoc[B]", &[], Some("../")),
            "![A](../images/a.png) [B](../../api/pages/b.adoc)"
        );
    }
}
