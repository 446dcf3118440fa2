//! Cuts an instruction file at its headings.

use std::collections::HashMap;

use crate::base::text::{clip, one_line, short_hash};
use crate::model::{markdown, name, secret};

/// What `setup` writes between these is about git-memory, and not about the project.
pub const OUR_BLOCK: [&str; 2] = ["<!-- git-memory: begin -->", "<!-- git-memory: end -->"];
const MAX_TITLE_BYTES: usize = 200;

pub struct Section {
    /// The text above the first heading has none.
    pub title: Option<String>,
    /// No other section of the file has the same.
    pub slug: String,
    /// What tells it from the others, wherever in the file it is moved to.
    pub identity: String,
    /// Counted from 1.
    pub line: usize,
    /// Where the next one begins.
    pub end_line: usize,
    pub body: String,
}

/// The sections that say something, without their credentials. `text` begins on `first_line`.
pub fn sections(text: &str, first_line: usize) -> Vec<Section> {
    // On many Mac keyboards `#` takes Option, which turns the next space into a no-break one.
    let text = without_our_block(&text.replace("#\u{a0}", "# "));
    let headings = markdown::headings(&text);
    let end_before = |next: usize| headings.get(next).map_or(text.len(), |it| it.range.start);

    let opening = &text[..end_before(0)];
    let blank_lines = opening.lines().take_while(|line| line.trim().is_empty());
    let mut line = first_line + opening.matches('\n').count();
    let mut found = vec![Section {
        title: None,
        slug: "top".to_owned(),
        identity: "top".to_owned(),
        line: first_line + blank_lines.count(),
        end_line: first_line + opening.lines().count(),
        body: cleaned(opening),
    }];
    // For each section, the slugs of the headings above it.
    let mut lineages = vec![String::new()];
    let mut ancestors: Vec<(usize, String)> = Vec::new();
    let mut uses = HashMap::from([("top".to_owned(), 1)]);
    for (position, heading) in headings.iter().enumerate() {
        let own = secret::redact(&one_line(&markdown::without_comments(&heading.text)));
        let own = clip(&own, MAX_TITLE_BYTES).into_owned();
        ancestors.retain(|(level, _)| *level < heading.level);
        let end = end_before(position + 1);
        found.push(Section {
            // "Commands" means little without "Frontend" above it. The file's title adds nothing.
            title: match ancestors.last() {
                _ if own.is_empty() => None,
                Some((2.., parent)) => Some(format!("{} › {own}", parent.trim_end_matches(':'))),
                _ => Some(own.clone()),
            },
            slug: unique(name::slug(&own), &mut uses),
            identity: name::slug(&own),
            line,
            end_line: line + text[heading.range.start..end].lines().count(),
            body: cleaned(&text[heading.range.end..end]),
        });
        line += text[heading.range.start..end].matches('\n').count();
        let above = ancestors.iter().map(|(_, title)| name::slug(title) + "/");
        lineages.push(above.collect());
        ancestors.push((heading.level, own));
    }
    tell_apart(&mut found, |position, _| lineages[position].clone());
    tell_apart(&mut found, |_, section| short_hash(&section.body, 8));
    tell_apart(&mut found, |position, _| position.to_string());
    keep_those_that_say_something(found)
}

/// Adds to each identity that several sections share. If they went by their order instead, a link
/// to one would come to mean another as soon as a third was written above.
fn tell_apart(sections: &mut [Section], addition: impl Fn(usize, &Section) -> String) {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for section in sections.iter() {
        *uses.entry(section.identity.clone()).or_default() += 1;
    }
    for (position, section) in sections.iter_mut().enumerate() {
        if uses[&section.identity] > 1 {
            section.identity += &format!(" {}", addition(position, section));
        }
    }
}

/// A file of rules may be nothing but headings, such as `# Never force-push`. Elsewhere a heading
/// with no text only groups those below it.
fn keep_those_that_say_something(mut sections: Vec<Section>) -> Vec<Section> {
    let has_text = sections.iter().any(|section| says_something(&section.body));
    let is_a_sentence = |title: &String| title.split(' ').count() > 2;
    let has_several = sections.len() > 2;
    sections.retain(|section| {
        says_something(&section.body)
            || !has_text && has_several && section.title.as_ref().is_some_and(is_a_sentence)
    });
    sections
}

/// `@AGENTS.md` only points to another file. So does a link, where the disk has no links.
fn says_something(body: &str) -> bool {
    let is_pointer =
        |line: &str| !line.contains(' ') && (line.starts_with('@') || name::is_markdown(line));
    let mut lines = body.lines().map(str::trim);
    lines.any(|line| {
        line.contains(char::is_alphanumeric) && !is_pointer(line) && !is_line_of_contents(line)
    })
}

/// As in `- [Tests](#tests)`. A table of contents has every subject's words, and answers nothing.
fn is_line_of_contents(line: &str) -> bool {
    let link = line.trim_start_matches(|c: char| c.is_ascii_digit() || "-*+.) ".contains(c));
    let target = link.strip_prefix('[').and_then(|it| it.split_once("](#"));
    target.is_some_and(|(_, slug)| slug.ends_with(')') && !slug.contains(' '))
}

fn cleaned(body: &str) -> String {
    // The mark that allows a credential is a comment too, so it must be read first.
    let shown = markdown::without_comments(&secret::redact(body));
    let shown = shown.trim_end();
    let without_rule = shown.strip_suffix("\n---").unwrap_or(shown);
    markdown::trim_blank_lines(without_rule).to_owned()
}

/// As forges number the links to headings that repeat.
fn unique(slug: String, uses: &mut HashMap<String, usize>) -> String {
    let mut candidate = slug.clone();
    while uses.contains_key(&candidate) {
        let count = uses.entry(slug.clone()).or_default();
        candidate = format!("{slug}-{count}");
        *count += 1;
    }
    uses.insert(candidate.clone(), 1);
    candidate
}

/// Its lines stay, empty, so that those below keep their numbers.
fn without_our_block(text: &str) -> String {
    let [open, close] = OUR_BLOCK;
    let Some((above, rest)) = text.split_once(open) else {
        return text.to_owned();
    };
    match rest.split_once(close) {
        Some((block, below)) => [above, &"\n".repeat(block.matches('\n').count()), below].concat(),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(text: &str) -> Vec<String> {
        let describe = |it: &Section| {
            let title = it.title.as_deref().unwrap_or("-");
            format!("{} {} {title}: {}", it.line, it.slug, it.body)
        };
        sections(text, 1).iter().map(describe).collect()
    }

    #[test]
    fn each_section_has_its_line_and_a_slug_of_its_own() {
        let text = "\nRead this.\n# Guide\n## Web\n### Commands\n```sh\n# build\n```\n\n---\n\
                    ## API\n<!-- later -->\n### Commands\nRun make.\n";
        let expected = [
            "2 top -: Read this.",
            "5 commands Web › Commands: ```sh\n# build\n```",
            "13 commands-1 API › Commands: Run make.",
        ];
        assert_eq!(outline(text), expected);
    }

    #[test]
    fn pointers_and_our_own_block_are_no_sections() {
        assert!(outline("# Notes for Claude\n\n@AGENTS.md\n").is_empty());
        assert!(outline("AGENTS.md").is_empty());
        let [open, close] = OUR_BLOCK;
        let text = format!("{open}\n## Memory\nRecall first.\n{close}\n## Style\nTabs.\n");
        assert_eq!(outline(&text), ["5 style Style: Tabs."]);
    }

    #[test]
    fn a_file_of_headings_alone_is_a_list_of_rules() {
        let found = outline("# Never push to main\n# Write tests first\n");
        assert_eq!(found.len(), 2);
    }
}
