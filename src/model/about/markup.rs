//! Turns a README in reStructuredText or AsciiDoc into Markdown, as far as its title and opening
//! paragraphs need.

use regex::Regex;

pub fn from_restructured_text(text: &str) -> String {
    rewritten(
        text,
        &[
            // Directives, comments and fields, with what is indented below them.
            (
                r"(?m)^(?:\.\.(?: .*)?|:[^:\n]+:(?: .*)?)$(?:\n+[ \t]+.*)*",
                "",
            ),
            // Headings, which may have a line above too.
            (
                r"(?m)^(?:[=*#~^+-]{3,} *\n *)?(\S.*)\n[=*#~^+-]{3,} *$",
                "## $1",
            ),
            // The first is the title, however it is underlined.
            (r"(?ms)\A(.*?)^## ", "$1# "),
            (r"\|[^|\s][^|\n]*\|_{0,2}", ""),
            (r":[a-z:]+:`", "`"),
            (r"`([^`<]+?)\s*(?:<[^`>]*>)?`__?", "[$1]()"),
            (r"(?m)([A-Za-z0-9])_([ ,.]|$)", "$1$2"),
        ],
    )
}

pub fn from_asciidoc(text: &str) -> String {
    rewritten(
        text,
        &[
            // Delimited blocks.
            (
                r"(?ms)^(?:-{4,}|={4,}|/{4,}|\|===)$.*?^(?:-{4,}|={4,}|/{4,}|\|===)$",
                "",
            ),
            // The lines below the title name the author and the revision.
            (r"(?m)^= (.*)(?:\n.+)*", "# $1"),
            (r"(?m)^={2,} ", "## "),
            (r"(?m)^(?::[^:\n]+:.*|//.*|\[.*\]|[a-z]+::.*)$", ""),
            (r"image:[^\s\[]+\[[^\]]*\]", ""),
            (r"(?:https?://|link:|xref:)[^\s\[]+\[([^\]]*)\]", "[$1]()"),
            // An attribute stands for words that are not known here.
            (r"\{([a-z][a-z0-9_-]*)\}", "{{$1}}"),
        ],
    )
}

fn rewritten(text: &str, rules: &[(&str, &str)]) -> String {
    let mut text = text.to_owned();
    for (pattern, replacement) in rules {
        let pattern = Regex::new(pattern).expect("a fixed pattern");
        text = pattern.replace_all(&text, *replacement).into_owned();
    }
    text
}
