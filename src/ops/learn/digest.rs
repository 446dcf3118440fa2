//! The candidates that are still open, the best first.

use std::path::PathBuf;

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::Serialize;

use super::candidate::Candidate;
use super::known::Known;
use super::transcripts::{self, Ownership, Tally};
use super::{gather, history};
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::model::{Problem, ProblemCode};
use crate::project::Project;
use crate::project::inbox::must_be_candidate_ids;
use crate::store::FOLDER;

/// Transcripts give more that is worth keeping, and are deleted after a while. So they get this
/// many places for each that a commit gets.
const TRANSCRIPTS_PER_COMMIT: usize = 2;
/// How many candidates are compared with the memory at once. Most digests need only one batch.
const BATCH: usize = 50;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Sources {
    #[default]
    All,
    Transcripts,
    Commits,
}

#[derive(Clone, Default)]
pub struct Request {
    pub sources: Sources,
    pub since: Option<DateTime<Utc>>,
    /// Other folders whose conversations are about this project.
    pub also_in: Vec<PathBuf>,
    /// Also those that were settled, or that the memory says already.
    pub all: bool,
    /// The most candidates that are wanted.
    pub limit: usize,
}

#[derive(Serialize)]
pub struct Digest {
    pub candidates: Vec<Candidate>,
    /// Whether some were left out for lack of room.
    pub more: bool,
    /// There is none if only commits were asked for.
    pub transcripts: Option<Tally>,
}

#[derive(Serialize)]
pub struct Dismissed {
    pub dismissed: Vec<String>,
}

/// `has_room` is asked of each candidate in turn, and the digest ends before the first that it
/// refuses.
pub fn learn(
    project: &Project,
    request: &Request,
    mut has_room: impl FnMut(&Candidate) -> bool,
) -> Result<Digest> {
    let mut digest = everything(project, request)?;
    let ranked = std::mem::take(&mut digest.candidates);
    let known = Known::of(project)?;
    for batch in ranked.chunks(BATCH) {
        let open = if request.all {
            batch.to_vec()
        } else {
            known.new_among(batch.to_vec())?
        };
        for candidate in open {
            digest.more = digest.candidates.len() == request.limit || !has_room(&candidate);
            if digest.more {
                return Ok(digest);
            }
            digest.candidates.push(candidate);
        }
    }
    Ok(digest)
}

/// These candidates, settled or not, each with the user's whole message as its quote.
pub fn in_full(project: &Project, request: &Request, ids: &[String]) -> Result<Digest> {
    let mut digest = named(project, request, ids)?;
    for candidate in &mut digest.candidates {
        if let Some(message) = candidate.message.take() {
            candidate.quote = message;
        }
    }
    Ok(digest)
}

/// Has `learn` leave these candidates out from now on. A mistyped id dismisses none.
pub fn dismiss(project: &Project, request: &Request, ids: &[String]) -> Result<Dismissed> {
    let candidates = named(project, request, ids)?.candidates;
    let wordings = Vec::from_iter(candidates.iter().flat_map(Candidate::ids).cloned());
    project.inbox().settle_candidates(&wordings)?;
    Ok(Dismissed {
        dismissed: ids.to_vec(),
    })
}

/// The ids to settle when an entry is made from these candidates: theirs, and those of their other
/// wordings. One that is not found is only warned of, since its transcript may have been deleted, or
/// may be another folder's.
pub fn with_other_wordings(project: &Project, ids: Vec<String>) -> Result<Vec<String>> {
    must_be_candidate_ids(&ids)?;
    if ids.is_empty() {
        return Ok(ids);
    }
    let all = everything(project, &Request::default());
    let Some(all) = project.or_unknown("which candidates there are", all) else {
        return Ok(ids);
    };
    let mut wordings = ids.clone();
    for id in &ids {
        match all
            .candidates
            .iter()
            .find(|it| it.ids().any(|own| own == id))
        {
            Some(candidate) => wordings.extend(candidate.ids().cloned()),
            None => {
                let message = format!("there is no candidate {id} here");
                let remedy = remedy![
                    "if you meant another, run ",
                    Command::memory("learn").words("--dismiss ID")
                ];
                project.report(
                    Problem::warning(ProblemCode::CannotTell, 1, message, remedy).at(FOLDER),
                );
            }
        }
    }
    Ok(wordings)
}

fn named(project: &Project, request: &Request, ids: &[String]) -> Result<Digest> {
    must_be_candidate_ids(ids)?;
    let mut digest = everything(project, request)?;
    let all = std::mem::take(&mut digest.candidates);
    for id in ids {
        let Some(candidate) = all.iter().find(|it| it.ids().any(|own| own == id)) else {
            return Err(Code::NotFound.because(
                format!("there is no candidate {id}"),
                remedy!["take an id from ", Command::memory("learn")],
            ));
        };
        digest.candidates.push(candidate.clone());
    }
    Ok(digest)
}

/// With those that are settled or known.
fn everything(project: &Project, request: &Request) -> Result<Digest> {
    let (mut said, mut tally) = (Vec::new(), None);
    if request.sources != Sources::Commits {
        let ownership = Ownership::new(&project.repo, &request.also_in)?;
        let (heard, read) = transcripts::read(project, &ownership)?;
        said = gather::candidates(&heard, &ownership, request.since)?;
        tally = Some(read);
    }
    let committed = match request.sources {
        Sources::Transcripts => Vec::new(),
        Sources::All | Sources::Commits => history::candidates(project, request.since)?,
    };
    Ok(Digest {
        candidates: interleaved(said, committed),
        more: false,
        transcripts: tally,
    })
}

fn interleaved(said: Vec<Candidate>, committed: Vec<Candidate>) -> Vec<Candidate> {
    let mut said = said.into_iter();
    let mut all = Vec::new();
    for commit in committed {
        all.extend(said.by_ref().take(TRANSCRIPTS_PER_COMMIT));
        all.push(commit);
    }
    all.extend(said);
    all
}
