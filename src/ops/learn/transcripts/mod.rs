//! Reads the transcripts of this repository's conversations.
//!
//! It takes two passes. The first reads the opening of every transcript on the machine, to learn
//! whose it is. The second reads the rest of ours. Both pass over what an earlier run has read.

mod claude;
mod codex;
mod find;
mod gemini;
mod json;
mod lines;
mod ownership;
mod reading;
mod shelf;
mod unpack;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::Serialize;

use super::event::Agent;
use super::moments::Moment;
use crate::model::{Problem, ProblemCode};
use crate::project::Project;
pub use ownership::Ownership;
use shelf::{Shelf, Transcript};

/// Each holds a line of several megabytes at times, so more would take too much memory.
const MAX_THREADS: usize = 4;

/// The moments of one conversation of ours.
pub struct Heard {
    pub agent: Agent,
    pub path: PathBuf,
    /// The folder in which it began.
    pub home: String,
    pub moments: Vec<Moment>,
}

/// What was read of this repository's transcripts.
#[derive(Clone, Default, Serialize)]
pub struct Tally {
    pub conversations: usize,
    /// The bytes that no earlier run had read.
    pub new_bytes: u64,
    pub skipped_lines: u64,
}

pub fn read(project: &Project, ownership: &Ownership<'_>) -> Result<(Vec<Heard>, Tally)> {
    let mut found = find::all(&project.settings);
    let shelf = Shelf::of(project);
    let transcripts = up_to_date(&shelf, found.files, ownership)?;
    shelf.keep_only(&transcripts)?;

    let (mut heard, mut tally) = (Vec::new(), Tally::default());
    for transcript in transcripts {
        let home = transcript.home(ownership);
        let Transcript {
            agent, path, known, ..
        } = transcript;
        if let Some(failure) = transcript.failure {
            found.failures.push((path, failure));
        } else if let (Some(home), Some(reading)) = (home, known.reading) {
            tally.conversations += 1;
            tally.new_bytes += transcript.new_bytes;
            tally.skipped_lines += reading.skipped_lines;
            let moments = reading.conversation.moments;
            heard.push(Heard {
                agent,
                path,
                home,
                moments,
            });
        }
    }
    for (path, failure) in found.failures {
        let message =
            format!("its conversations are left out, since it cannot be read: {failure:#}");
        let remedy = "make it readable, or move it away";
        let problem = Problem::warning(ProblemCode::Unreadable, 1, message, remedy);
        project.report(problem.at(path.to_string_lossy()));
    }
    Ok((heard, tally))
}

/// A digest of the user's words, if they corrected the agent in a conversation's last turn and it has
/// recorded nothing since. A message that waited in a queue is in two turns, with the same digest.
pub fn last_correction(project: &Project, agent: Agent, path: &Path) -> Result<Option<u64>> {
    let ownership = Ownership::new(&project.repo, &[])?;
    let files = vec![(agent, path.to_owned())];
    let mut transcripts = up_to_date(&Shelf::of(project), files, &ownership)?;
    let Some(transcript) = transcripts.pop() else {
        return Ok(None);
    };
    if let Some(failure) = transcript.failure {
        return Err(failure.context(format!("cannot read {}", path.display())));
    }
    let reading = transcript.known.reading;
    Ok(reading.and_then(|reading| reading.conversation.correction()))
}

fn up_to_date(
    shelf: &Shelf,
    files: Vec<(Agent, PathBuf)>,
    ownership: &Ownership<'_>,
) -> Result<Vec<Transcript>> {
    let mut transcripts = shelf.take_out(files)?;
    let unplaced = transcripts.iter_mut().filter(|it| it.lacks_origin());
    in_parallel(unplaced.collect(), Transcript::find_origin)?;
    let unread = transcripts
        .iter_mut()
        .filter(|it| it.has_news() && it.home(ownership).is_some());
    in_parallel(unread.collect(), Transcript::read_news)?;
    for transcript in &mut transcripts {
        transcript.keep_only_ours(ownership);
    }
    shelf.put_back(&transcripts)?;
    Ok(transcripts)
}

fn in_parallel(transcripts: Vec<&mut Transcript>, work: fn(&mut Transcript)) -> Result<()> {
    if transcripts.len() <= 1 {
        for only in transcripts {
            work(only);
        }
        return Ok(());
    }
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.min(MAX_THREADS));
    let pool = pool.build().context("cannot start threads")?;
    pool.install(|| transcripts.into_par_iter().with_max_len(1).for_each(work));
    Ok(())
}
