//! Dead references: what an instruction file cites, the repository had when that was written, and
//! no longer has.
//!
//! Most of what a file cites and the code lacks was never there: an example, a library's name, a
//! file that is made at run time. History tells those from the dead ones.
//!
//! | Step | Files |
//! |---|---|
//! | 1. What does the code lack now? | `present` and `sightings` |
//! | 2. When was that cited? | `written`, with `timeline` |
//! | 3. Did the code have it then? | `past`, with `definers` |
//! | 4. Which commit removed it, and what is it called now? | `removal` and `successor` |
//! | What it takes to have a path, a name or a script | `layout`; `names` and `sorts`; `manifests` |

mod definers;
mod layout;
mod manifests;
mod names;
mod past;
mod present;
mod removal;
mod sightings;
mod sorts;
mod successor;
mod timeline;
mod written;

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::rc::Rc;

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::anchor::{Memo, Table};
use crate::base::cache::Folders;
use crate::git::{FileKind, Oid, Repo, StandIn};
use crate::model::citations::{Citation, Thing, citations};
use crate::model::secret;
use past::{Past, Then};
use present::{Missing, Present};
use removal::{Removal, Removals};
use timeline::Timeline;
use written::Writings;

#[derive(Clone, Debug, Serialize)]
pub struct DeadReference {
    pub file: String,
    pub line: usize,
    /// As the file has it.
    pub cited: String,
    pub kind: ReferenceKind,
    /// The one that removed it. There is none while the removal is not committed.
    pub commit: Option<Oid>,
    /// What to write instead, if that is sure.
    pub now: Option<String>,
    /// The subject of the commit.
    #[serde(skip)]
    pub subject: Option<String>,
}

impl DeadReference {
    /// What became of it, without the commit. `code` gets the names.
    pub fn fate(&self, code: impl Fn(&str) -> String) -> String {
        let cited = code(&self.cited);
        match &self.now {
            Some(now) => format!("{cited} is now {}", code(now)),
            None => format!("{cited} is gone"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ReferenceKind {
    Path,
    Name,
    Script,
}

#[derive(Default)]
pub struct References {
    /// In the order of their files and lines.
    pub dead: Vec<DeadReference>,
    /// How many instruction files were read.
    pub files: usize,
    /// How many citations may or may not be dead, for each cause.
    pub behind_shallow_history: usize,
    pub behind_lacking_files: usize,
    /// The files without which some or all citations cannot be checked. They are encrypted, or
    /// cannot be read for another reason.
    pub unreadable: BTreeSet<String>,
}

pub struct Request<'a> {
    /// The path and the text of each instruction file.
    pub files: &'a [(&'a str, &'a str)],
    /// The lines whose citations are wanted. The other files only help to date them.
    pub wanted: &'a [Lines<'a>],
    /// The commit whose code is meant, if not the work tree.
    pub at: Option<Oid>,
    /// Only what has died since this commit is wanted.
    pub since: Option<Oid>,
}

pub struct Lines<'a> {
    pub file: &'a str,
    pub numbers: Range<usize>,
}

impl Lines<'_> {
    pub fn all_of(file: &str) -> Lines<'_> {
        let numbers = 0..usize::MAX;
        Lines { file, numbers }
    }

    pub fn contains(&self, file: &str, line: usize) -> bool {
        self.file == file && self.numbers.contains(&line)
    }
}

/// A citation, with the file that has it.
#[derive(Clone, Copy, Hash)]
struct Cited<'a> {
    file: &'a str,
    citation: &'a Citation,
}

/// What history says of a thing that the code lacks.
#[derive(Clone, Serialize, Deserialize)]
enum Fate {
    NeverThere,
    Lost(Removal),
    Unknown(Gap),
}

/// What this clone is without.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Gap {
    History,
    Files,
}

pub fn check(repo: &Rc<Repo>, folders: &Folders, request: &Request<'_>) -> Result<References> {
    let mut files = request.files.to_vec();
    files.retain(|(path, _)| request.wanted.iter().any(|lines| lines.file == *path));
    let mut references = References {
        files: files.len(),
        ..References::default()
    };
    let tip = request.at.or_else(|| repo.head());
    let Some(tip) = tip.filter(|_| !files.is_empty()) else {
        return Ok(references);
    };
    if request.at.is_none() {
        repo.start_dirty_outside(crate::store::FOLDER);
    }
    let by_file: Vec<Vec<Citation>> = files.par_iter().map(|(_, text)| citations(text)).collect();
    let mut all = Vec::new();
    for (&(file, _), citations) in files.iter().zip(&by_file) {
        // When its lines were written cannot be told.
        if is_hidden_by_filter(repo, tip, file)? {
            references.unreadable.insert(file.to_owned());
            continue;
        }
        let wanted = Vec::from_iter(request.wanted.iter().filter(|lines| lines.file == file));
        let is_wanted = |it: &&Citation| wanted.iter().any(|lines| lines.contains(file, it.line));
        let citations = citations.iter().filter(is_wanted);
        all.extend(citations.map(|citation| Cited { file, citation }));
    }
    if all.is_empty() {
        return Ok(references);
    }

    let memo = Memo::new(folders);
    let present = Present::new(repo, &memo, tip, request.at.is_none())?;
    let missing = present.missing(&all)?;
    references.unreadable.extend(present.unreadable.take());
    log::debug!("citations: {}, missing: {}", all.len(), missing.len());
    let timeline = Timeline::new(repo, tip);
    let fates = fates(&present, &timeline, request, &missing)?;
    let (mut lost, mut unknown) = (Vec::new(), Vec::new());
    for (missing, fate) in missing.iter().zip(fates) {
        match fate {
            Fate::NeverThere => {}
            Fate::Lost(_) if missing.is_unsure => unknown.push((missing.cited, Gap::Files)),
            Fate::Lost(removal) => lost.push((missing.cited, removal)),
            // A namesake is most likely what it means.
            Fate::Unknown(_) if !missing.namesakes.is_empty() => {}
            Fate::Unknown(gap) => unknown.push((missing.cited, gap)),
        }
    }
    lost.retain(|(_, removal)| !present.is_out_of_sight(&removal.holder));
    if let Some(since) = request
        .since
        .filter(|_| !lost.is_empty() || !unknown.is_empty())
    {
        let then = Present::new(repo, &memo, since, false)?;
        let recent: HashSet<Oid> = repo.walk(tip, &[since])?.collect::<Result<_>>()?;
        let is_recent = |removal: &Removal| removal.commit.is_none_or(|it| recent.contains(&it));
        keep_those_alive(&then, &mut lost, is_recent)?;
        keep_those_alive(&then, &mut unknown, |_| false)?;
    }
    let count = |gap| unknown.iter().filter(|(_, cause)| *cause == gap).count();
    references.behind_shallow_history = count(Gap::History);
    references.behind_lacking_files = count(Gap::Files);
    for (cited, removal) in without_ignored(repo, lost)? {
        let is_in_a_file = !matches!(cited.citation.thing, Thing::Path(_));
        if is_in_a_file && is_hidden_by_filter(repo, tip, &removal.holder)? {
            references.unreadable.insert(removal.holder);
            continue;
        }
        references
            .dead
            .push(describe(&present, &timeline, cited, &removal)?);
    }
    Ok(references)
}

/// Whether a commit holds a file encrypted, or only a pointer to it.
fn is_hidden_by_filter(repo: &Repo, commit: Oid, path: &str) -> Result<bool> {
    let Some(file) = repo
        .find(commit, path)?
        .filter(|it| it.kind == FileKind::File)
    else {
        return Ok(false);
    };
    let bytes = repo.try_blob(file.id)?;
    Ok(bytes.is_some_and(|bytes| StandIn::of(&bytes).is_some()))
}

/// One for each of `missing`. They depend only on what is committed, and so can be kept.
fn fates(
    present: &Present<'_>,
    timeline: &Timeline,
    request: &Request<'_>,
    missing: &[Missing<'_>],
) -> Result<Vec<Fate>> {
    let Present {
        repo, memo, tip, ..
    } = *present;
    let files = Vec::from_iter(request.files.iter().map(|&(path, _)| path));
    let question = Vec::from_iter(missing.iter().map(|it| (it.cited, &it.namesakes)));
    let extent = (repo.shallow_boundary(), repo.packs_changed());
    let key = Table::History.key(("fates", tip, extent, &files, question));
    if let Some(known) = memo.get(key) {
        return Ok(known);
    }
    let writings = Writings::new(repo, timeline, &files);
    let mut dated = Vec::new();
    for each in missing {
        dated.push((each, writings.of(each.cited)?));
    }
    log::debug!(
        "commits read to date citations: {}",
        timeline.commits_read()
    );
    let past = Past::new(present, &dated)?;

    let mut removals = Removals::new(repo, timeline);
    let mut fates = Vec::new();
    for (missing, dates) in &dated {
        fates.push(match past.of(missing, dates)? {
            Then::Held(places) => removals.last_of(&missing.cited.citation.thing, places)?,
            Then::Absent => Fate::NeverThere,
            Then::Unknown(gap) => Fate::Unknown(gap),
        });
    }
    // A partial clone may fetch the files at any time, and a few come with no pack.
    let is_open = |fate: &Fate| matches!(fate, Fate::Unknown(Gap::Files));
    if !repo.is_partial() || !fates.iter().any(is_open) {
        memo.put(key, &fates);
    }
    Ok(fates)
}

/// What a commit already lacked has not died since, unless it `came_and_went`.
fn keep_those_alive<T>(
    then: &Present<'_>,
    all: &mut Vec<(Cited<'_>, T)>,
    came_and_went: impl Fn(&T) -> bool,
) -> Result<()> {
    let open = all.iter().filter(|(_, about)| !came_and_went(about));
    let missing = then.missing(&Vec::from_iter(open.map(|&(cited, _)| cited)))?;
    all.retain(|(cited, _)| {
        let is_it = |it: &Missing<'_>| std::ptr::eq(it.cited.citation, cited.citation);
        !missing.iter().any(|it| is_it(it) && !it.is_unsure)
    });
    Ok(())
}

/// A file that git now ignores is generated, or is each user's own.
fn without_ignored<'a>(
    repo: &Repo,
    mut lost: Vec<(Cited<'a>, Removal)>,
) -> Result<Vec<(Cited<'a>, Removal)>> {
    let places = |(cited, removal): &(Cited<'_>, Removal)| {
        let mut places = vec![removal.holder.clone()];
        // A longer path may be only the end of the holder's, and mean nothing from the root.
        if let Thing::Path(path) = &cited.citation.thing
            && !cited.citation.is_placed
        {
            places.extend(layout::joined("", path));
        }
        // Git refuses to look behind a link.
        places.retain(|place| {
            let mut folders = place.match_indices('/').map(|(slash, _)| &place[..slash]);
            !folders.any(|folder| repo.root().join(folder).is_symlink())
        });
        places
    };
    let ignored = repo.ignored(&Vec::from_iter(lost.iter().flat_map(places)))?;
    let ignored = HashSet::<String>::from_iter(ignored.into_iter().map(|it| it.path));
    lost.retain(|each| !places(each).iter().any(|place| ignored.contains(place)));
    Ok(lost)
}

fn describe(
    present: &Present<'_>,
    timeline: &Timeline,
    cited: Cited<'_>,
    removal: &Removal,
) -> Result<DeadReference> {
    let commit = removal.commit.map(|commit| present.repo.commit(commit));
    let now = successor::find(present, timeline, cited, removal)?;
    Ok(DeadReference {
        file: cited.file.to_owned(),
        line: cited.citation.line,
        cited: secret::redact(&cited.citation.cited),
        kind: match cited.citation.thing {
            Thing::Path(_) => ReferenceKind::Path,
            Thing::Name(_) => ReferenceKind::Name,
            Thing::Script(..) => ReferenceKind::Script,
        },
        commit: removal.commit,
        now: now
            .filter(|now| !now.contains(char::is_control))
            .map(|now| secret::redact(&now)),
        subject: commit.transpose()?.map(|commit| commit.subject()),
    })
}
