//! Where fingerprinted content stands in the versions of its file.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use anyhow::{Result, bail};

use super::fingerprint::Fingerprint;
use super::history::History;
use super::place::{Located, locate};
use super::snapshot::{Content, Obstacle};
use super::source::Source;
use super::syntax::telling_word;
use crate::git::Oid;
use crate::model::target::{Part, Target};

/// How many answers are held. A walk goes back and forth only between the sides of a merge.
const HELD_ANSWERS: usize = 4;

/// For a walk through history, which should parse as few versions as it can.
pub struct Versions<'a> {
    history: &'a History,
    target: &'a Target,
    print: &'a Fingerprint,
    word: Option<String>,
    /// By what the file says of `word`, the latest first.
    answers: RefCell<VecDeque<(u64, Option<Located>)>>,
}

impl<'a> Versions<'a> {
    pub fn new(history: &'a History, target: &'a Target, print: &'a Fingerprint) -> Versions<'a> {
        Versions {
            history,
            target,
            print,
            word: match &target.part {
                Part::Symbol(name) => telling_word(name, print.scheme),
                _ => None,
            },
            answers: RefCell::default(),
        }
    }

    /// The place may be that in another version, which has the same code on other lines.
    pub fn at(&self, commit: Oid) -> Result<Option<Located>> {
        let Some(source) = source_at(self.history, commit, &self.target.path)? else {
            return Ok(None);
        };
        let parse = || locate(&self.target.path, &source, &self.target.part, self.print);
        let Some(word) = &self.word else {
            return Ok(parse());
        };
        if !source.text.contains(word) {
            return Ok(None);
        }
        let Some(mentions) = source.mentions_of(word) else {
            return Ok(parse());
        };
        let mut answers = self.answers.borrow_mut();
        if let Some((_, known)) = answers.iter().find(|(own, _)| *own == mentions) {
            return Ok(known.clone());
        }
        let located = parse();
        answers.push_front((mentions, located.clone()));
        answers.truncate(HELD_ANSWERS);
        Ok(located)
    }
}

/// Where one commit holds the target.
pub fn locate_at(
    history: &History,
    commit: Oid,
    target: &Target,
    print: &Fingerprint,
) -> Result<Option<Located>> {
    let source = source_at(history, commit, &target.path)?;
    Ok(source.and_then(|source| locate(&target.path, &source, &target.part, print)))
}

/// Content that may yet be fetched is a failure, so that no answer is kept which the fetch would
/// change.
fn source_at(history: &History, commit: Oid, path: &str) -> Result<Option<Rc<Source>>> {
    match history.code_at(commit).source(path)? {
        Content::Present(source) => Ok(Some(source)),
        Content::Hidden(Obstacle::NotFetched) => bail!(Obstacle::NotFetched.explain(path)),
        Content::Missing | Content::Hidden(_) => Ok(None),
    }
}
