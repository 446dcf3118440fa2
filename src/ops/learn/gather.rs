//! Turns the moments of many conversations into ranked candidates.
//!
//! Moments that say much the same are joined. The best wording stands for them all, and gains for
//! each further conversation in which it came up.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use chrono::{DateTime, Utc};

use super::candidate::{Candidate, MAX_FILES, Reason, Source};
use super::gist::Gist;
use super::moments::{LEAST_OFFERED_WEIGHT, Moment};
use super::transcripts::{Heard, Ownership};
use crate::model::date;

/// The gain for each doubling of the conversations.
const GAIN_BY_REPETITION: f64 = 1.5;
/// The share of their words that two wordings of one thing have in common.
const ALIKE: f64 = 0.5;
/// A word that so many groups have is not looked up, or the cost would grow with their square.
const COMMON: usize = 50;
/// Nobody types more than this twice in the same words. A script or a saved prompt does.
const LONGEST_RETYPED_BYTES: usize = 200;

struct Said<'a> {
    moment: &'a Moment,
    heard: &'a Heard,
    time: Option<DateTime<Utc>>,
    gist: Gist,
}

/// The wordings of one thing, the best first.
struct Group<'a> {
    wordings: Vec<Said<'a>>,
}

/// The best come first.
pub fn candidates(
    heard: &[Heard],
    ownership: &Ownership<'_>,
    since: Option<DateTime<Utc>>,
) -> Result<Vec<Candidate>> {
    let mut all = Vec::new();
    for heard in heard {
        for moment in &heard.moments {
            // A time that cannot be read leaves the candidate without a date.
            let time = moment
                .time
                .as_deref()
                .and_then(|time| date::parse(time).ok());
            let gist = Gist::of(&moment.quote);
            // "Add this to AGENTS.md" says nothing by itself.
            if time >= since && !gist.words.is_empty() {
                all.push(Said {
                    moment,
                    heard,
                    time,
                    gist,
                });
            }
        }
    }
    all.sort_by(|a, b| {
        b.moment
            .weight
            .total_cmp(&a.moment.weight)
            .then(b.time.cmp(&a.time))
    });

    let mut groups = grouped(all);
    groups.retain(|group| group.weight() >= LEAST_OFFERED_WEIGHT);
    groups.sort_by(|a, b| b.weight().total_cmp(&a.weight()));
    groups
        .iter()
        .map(|group| group.candidate(ownership))
        .collect()
}

/// Each moment joins the first group whose best wording it is like.
fn grouped(all: Vec<Said<'_>>) -> Vec<Group<'_>> {
    let mut groups: Vec<Group<'_>> = Vec::new();
    let mut groups_with_word: HashMap<String, Vec<usize>> = HashMap::new();
    let mut group_of_quote: HashMap<&str, usize> = HashMap::new();
    for said in all {
        let holders = said
            .gist
            .words
            .iter()
            .filter_map(|word| groups_with_word.get(word));
        let neighbours =
            BTreeSet::from_iter(holders.filter(|it| it.len() < COMMON).flatten().copied());
        let is_alike = |group: &usize| groups[*group].wordings[0].is_like(&said);
        let same = group_of_quote.get(said.moment.quote.as_str()).copied();
        match same.or_else(|| neighbours.into_iter().find(is_alike)) {
            Some(group) => groups[group].wordings.push(said),
            None => {
                for word in &said.gist.words {
                    groups_with_word
                        .entry(word.clone())
                        .or_default()
                        .push(groups.len());
                }
                group_of_quote.insert(&said.moment.quote, groups.len());
                groups.push(Group {
                    wordings: vec![said],
                });
            }
        }
    }
    groups
}

impl Said<'_> {
    fn is_like(&self, other: &Said<'_>) -> bool {
        let shared_words = self.gist.words.intersection(&other.gist.words).count();
        let is_command = |said: &Said<'_>| said.moment.reason == Reason::Command;
        let all_words = self.gist.words.len() + other.gist.words.len() - shared_words;
        shared_words >= 2
            && shared_words as f64 >= ALIKE * all_words as f64
            && is_command(self) == is_command(other)
            && self.gist.is_negative == other.gist.is_negative
    }
}

impl Group<'_> {
    /// A conversation that is resumed or forked copies its past, times and all. That counts once.
    fn conversations(&self) -> usize {
        let (mut occasions, mut files) = (BTreeSet::new(), BTreeSet::new());
        for Said { moment, heard, .. } in &self.wordings {
            let time = moment
                .time
                .as_ref()
                .filter(|_| moment.quote.len() <= LONGEST_RETYPED_BYTES);
            if occasions.insert((&moment.quote, time)) {
                files.insert(&heard.path);
            }
        }
        files.len()
    }

    fn weight(&self) -> f64 {
        self.wordings[0].moment.weight + GAIN_BY_REPETITION * (self.conversations() as f64).log2()
    }

    fn candidate(&self, ownership: &Ownership<'_>) -> Result<Candidate> {
        let Said {
            moment,
            heard,
            time,
            ..
        } = self.wordings[0];
        let id = Candidate::id_of(&moment.quote);
        let mut other_ids = BTreeSet::from_iter(
            self.wordings
                .iter()
                .map(|it| Candidate::id_of(&it.moment.quote)),
        );
        other_ids.remove(&id);
        // Paths are shorter without the folder, and the same on everyone's machine.
        let home = format!("{}/", heard.home.trim_end_matches('/'));
        let from_home = |text: &String| {
            if home == "/" {
                text.clone()
            } else {
                text.replace(&home, "")
            }
        };
        Ok(Candidate {
            id,
            reason: moment.reason,
            quote: from_home(&moment.quote),
            message: moment.message.as_ref().map(from_home),
            context: moment.context.as_ref().map(from_home),
            reply: moment.reply.as_ref().map(from_home),
            files: files(moment, &heard.home, ownership)?,
            source: Source::Transcript {
                agent: heard.agent,
                path: heard.path.to_string_lossy().into_owned(),
                line: moment.line,
            },
            date: time,
            conversations: self.conversations(),
            other_ids: other_ids.into_iter().collect(),
        })
    }
}

/// The files that the quote names, and then those that the agent was changing.
fn files(moment: &Moment, home: &str, ownership: &Ownership<'_>) -> Result<Vec<String>> {
    let words = moment
        .quote
        .split(|c: char| c.is_whitespace() || "`\"'@(),:#".contains(c));
    let named = words.map(|word| word.trim_end_matches(['.', '?', '!']));
    let named = named.filter(|word| word.contains(['.', '/']));
    let folder = moment.folder.as_deref().unwrap_or(home);
    let mut files = Vec::new();
    for name in named.chain(moment.files.iter().map(String::as_str)) {
        let file = ownership.file(home, folder, name)?;
        files.extend(file.filter(|file| !files.contains(file)));
    }
    files.truncate(MAX_FILES);
    Ok(files)
}
