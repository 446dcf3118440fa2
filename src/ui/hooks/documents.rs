//! What an agent is told of the documents about the files that it has touched.

use std::cmp::Reverse;

use anyhow::Result;

use crate::base::text::{clip, some_of};
use crate::index::{Query, snippet};
use crate::model::Kind;
use crate::ops::setup::hosts::Host;
use crate::project::{Project, Tie};
use crate::store::Stored;
use crate::ui::in_context::{InContext, Moment};

const MOST_ITEMS: usize = 3;
const SNIPPET_BYTES: usize = 400;
const NAMED_SECTIONS: usize = 6;

/// List items for the documents that the host does not load by itself. `is_new` is asked about each
/// before it is told.
pub fn about_files(
    project: &Project,
    host: Host,
    files: &[String],
    mut is_new: impl FnMut(&str) -> Result<bool>,
) -> Result<Vec<String>> {
    let mut tied = project.documents_firmly_tied_to(files)?;
    if tied
        .iter()
        .any(|(part, _)| part.entry.kind != Kind::Decision)
    {
        let in_context = InContext::of(project, host, Moment::AtTheirFiles)?;
        tied.retain(|(part, _)| !in_context.has(&part.entry.body));
    }
    tied.retain(|(part, tie)| *tie != Tie::Anchored(Reverse(0)) || !is_for_every_file(part));

    let query = Query::parse(&files.join(" "));
    let mut items = Vec::new();
    let is_one_file = |(one, tie): &(Stored, Tie), (other, other_tie): &(Stored, Tie)| {
        one.path == other.path && tie == other_tie && matches!(tie, Tie::Anchored(_))
    };
    for of_one_file in tied.chunk_by(is_one_file) {
        let (first, _) = &of_one_file[0];
        if items.len() == MOST_ITEMS {
            break;
        }
        if is_new(&first.entry.id)? {
            items.push(match of_one_file {
                [_] => describe(project, first, &query),
                _ => point_to(&first.path, of_one_file),
            });
        }
    }
    Ok(items)
}

fn is_for_every_file(part: &Stored) -> bool {
    let mut anchors = part.entry.anchors.iter();
    anchors.any(|anchor| anchor.at.chars().all(|c| c == '*' || c == '/'))
}

fn describe(project: &Project, part: &Stored, query: &Query) -> String {
    let view = project.view(part);
    let (title, text) = (
        clip(&view.title, 200),
        snippet(&part.entry, query, SNIPPET_BYTES)
            .laid_out()
            .replace('\n', "\n  "),
    );
    format!(
        "\n- {title} [{} {}, {}]\n  {text}",
        view.kind,
        view.id,
        view.marks()
    )
}

/// A file of several sections is for the agent to read, if it needs to.
fn point_to(path: &str, sections: &[(Stored, Tie)]) -> String {
    let titles = Vec::from_iter(sections.iter().map(|(part, _)| clip(&part.entry.title, 60)));
    format!(
        "\n- {path} has instructions for it: {}.",
        some_of(&titles, NAMED_SECTIONS)
    )
}
