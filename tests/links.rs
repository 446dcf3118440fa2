//! Every link from a page of the manual to a file or a heading of this repository leads somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::harness::skip;

#[test]
fn every_link_in_the_manual_resolves() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    if root.join("Cargo.toml.orig").exists() {
        skip("the packaged crate lacks some files that the manual links to");
        return;
    }
    let mut pages: Vec<PathBuf> = fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|file| file.unwrap().path())
        .filter(|file| file.extension().is_some_and(|ending| ending == "md"))
        .chain([root.join("README.md"), root.join("CONTRIBUTING.md")])
        .collect();
    pages.sort();

    let mut broken = Vec::new();
    for page in &pages {
        for (line, link) in relative_links(&fs::read_to_string(page).unwrap()) {
            if let Some(problem) = problem_with(page, &link) {
                let page = page.strip_prefix(root).unwrap().display();
                broken.push(format!("{page}:{line}: {link}: {problem}"));
            }
        }
    }
    assert!(broken.is_empty(), "broken links:\n{}", broken.join("\n"));
}

fn problem_with(page: &Path, link: &str) -> Option<&'static str> {
    let (file, heading) = link.split_once('#').unwrap_or((link, ""));
    let target = match file {
        "" => page.to_owned(),
        _ => page.parent().unwrap().join(file),
    };
    if !target.exists() {
        return Some("no such file");
    }
    if heading.is_empty() {
        return None;
    }
    let headings = heading_ids(&fs::read_to_string(target).unwrap());
    (!headings.iter().any(|id| id == heading)).then_some("no such heading")
}

/// The line and the target of each link and picture that has no scheme such as `https:`.
fn relative_links(text: &str) -> Vec<(usize, String)> {
    let mut links = Vec::new();
    for (event, place) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
        if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            && !dest_url.contains(':')
        {
            let line = text[..place.start].matches('\n').count() + 1;
            links.push((line, dest_url.to_string()));
        }
    }
    links
}

/// As GitHub makes them: lower case, hyphens for spaces, no punctuation, and a number on a repeat.
fn heading_ids(text: &str) -> Vec<String> {
    let mut ids = Vec::new();
    let mut words = String::new();
    for event in Parser::new(text) {
        match event {
            Event::Start(Tag::Heading { .. }) => words.clear(),
            Event::Text(part) | Event::Code(part) => words += &part,
            Event::End(TagEnd::Heading(_)) => {
                let mut plain = words.to_lowercase().replace(' ', "-");
                plain.retain(|c| c.is_alphanumeric() || c == '-' || c == '_');
                let mut id = plain.clone();
                let mut repeats = 0;
                while ids.contains(&id) {
                    repeats += 1;
                    id = format!("{plain}-{repeats}");
                }
                ids.push(id);
            }
            _ => {}
        }
    }
    ids
}
