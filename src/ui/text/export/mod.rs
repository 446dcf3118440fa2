//! `export --format markdown`: the memory as one document, to commit and to read on a forge.

mod article;
mod links;
mod plan;

use super::review_markdown::escape::prose;
use crate::model::Kind;
use crate::model::markdown::link_target;
use crate::ops::import::{Article, Compilation, Reference};
use article::marks;
use links::{LEFT_OUT, Linker, link};

/// The articles of one type, each with its position.
type Group<'a> = [(usize, &'a Article)];

pub fn markdown(compilation: &Compilation) -> String {
    let linker = Linker::new(compilation);
    let articles = Vec::from_iter(compilation.articles.iter().enumerate());
    let groups = Vec::from_iter(articles.chunk_by(|(_, a), (_, b)| a.view.kind == b.view.kind));

    let mut blocks = vec!["# Project memory".to_owned(), introduction(compilation)];
    if groups.is_empty() {
        blocks.push("There are no entries.".to_owned());
    } else {
        blocks.push("## Contents".to_owned());
        blocks.push(contents(compilation, &linker, &groups));
    }
    if !compilation.checklists.is_empty() {
        blocks.push(format!("## {}Plan", link_target(plan::NAME)));
        blocks.extend(plan::blocks(compilation, &linker));
    }
    for group in groups {
        let kind = &group[0].1.view.kind;
        blocks.push(format!(
            "## {}{}",
            link_target(&name_of(kind)),
            heading(kind)
        ));
        for &(position, article) in group {
            blocks.extend(article::blocks(article, linker.name(position), &linker));
        }
    }
    if linker.has_led_to_note() {
        blocks.push(format!(
            "## {}Entries that are left out",
            link_target(LEFT_OUT)
        ));
        blocks.push("A link that leads here names an entry that this export does not hold.".into());
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn introduction(compilation: &Compilation) -> String {
    let mut text = "This file was written by `git memory export --format markdown`".to_owned();
    if let Some(commit) = compilation.at {
        text += &format!(", from the commit `{}`", commit.short());
    }
    text + ". To change it, edit the entries and export them again."
}

/// Tasks are not listed, since the plan below lists them.
fn contents(compilation: &Compilation, linker: &Linker<'_>, groups: &[&Group<'_>]) -> String {
    let mut lines = Vec::new();
    if !compilation.checklists.is_empty() {
        lines.push(format!("- [Plan](#{})", plan::NAME));
    }
    let mut is_in_plan = vec![false; compilation.articles.len()];
    for step in compilation.checklists.iter().flat_map(|it| &it.steps) {
        is_in_plan[step.task] = true;
    }
    for group in groups {
        let kind = &group[0].1.view.kind;
        let to_section = link(&heading(kind), &format!("#{}", name_of(kind)));
        lines.push(format!("- {to_section} ({})", group.len()));
        for &(position, article) in group.iter().filter(|(at, _)| !is_in_plan[*at]) {
            let to_article = linker.to(&Reference::Article(position));
            lines.push(format!(
                "  - {to_article}{}",
                in_brackets(&marks(&article.view))
            ));
        }
    }
    lines.join("\n")
}

/// With a space before it, unless there is nothing to say.
fn in_brackets(remarks: &[String]) -> String {
    if remarks.is_empty() {
        String::new()
    } else {
        format!(" ({})", remarks.join("; "))
    }
}

fn name_of(kind: &Kind) -> String {
    format!("type-{kind}")
}

/// The plural of a project's own type cannot be guessed.
fn heading(kind: &Kind) -> String {
    let ending = match kind {
        Kind::Context | Kind::Custom(_) => "",
        _ => "s",
    };
    let mut letters = kind.name().chars();
    let first = String::from_iter(letters.next().into_iter().flat_map(char::to_uppercase));
    prose(&format!("{first}{}{ending}", letters.as_str()))
}
