//! Which file of an old commit defined a name that the code now lacks.
//!
//! The commits in question share most of their files, so each version of a file is searched once,
//! for all names. What is still there unchanged is known to lack them.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::names::{self, Definition, Finder};
use super::present::Present;
use super::sorts::{Sort, may_define};
use crate::anchor::Table;
use crate::doubt::blame::is_test;
use crate::git::{File, FileKind, Listed, Oid, Repo, Scanned};

/// A larger file is generated.
const MAX_FILE_BYTES: u64 = 512 << 10;

/// Of the files that define one name, so many are followed.
const MAX_DEFINERS: usize = 4;

/// A commit and a name.
type Question<'a> = (Oid, &'a str);

#[derive(Clone, Serialize, Deserialize)]
pub enum Definer {
    /// They all define it as firmly as any file does.
    Files(Vec<String>, Definition),
    None,
    /// The clone lacks some of the commit's files.
    Unknown,
}

/// What a search of old files found.
#[derive(Default)]
struct Findings<'a> {
    /// The files that seem to define each name, the best first.
    candidates: HashMap<&'a str, Vec<(Definition, File)>>,
    /// The commits that could not be searched whole.
    incomplete: BTreeSet<Oid>,
    /// Whether a version of a file does define a name.
    checked: HashMap<(Oid, &'a str), Option<Definition>>,
}

/// The newest commit should come first, since git stores older files as changes to newer ones.
pub fn find<'a>(
    present: &Present<'_>,
    mut questions: Vec<Question<'a>>,
) -> Result<HashMap<Question<'a>, Definer>> {
    let key = |question: Question<'_>| Table::History.key(("definer", question));
    let mut answers = HashMap::new();
    questions.retain(|&question| {
        answers.extend(present.memo.get(key(question)).map(|it| (question, it)));
        !answers.contains_key(&question)
    });
    if questions.is_empty() {
        return Ok(answers);
    }
    let mut findings = Findings::of(present, &questions)?;
    for question in questions {
        let definer = findings.definer(present.repo, question)?;
        if !findings.incomplete.contains(&question.0) {
            present.memo.put(key(question), &definer);
        }
        answers.insert(question, definer);
    }
    Ok(answers)
}

impl<'a> Findings<'a> {
    fn of(present: &Present<'_>, questions: &[Question<'a>]) -> Result<Findings<'a>> {
        let repo = present.repo;
        let mut commits = Vec::from_iter(questions.iter().map(|&(commit, _)| commit));
        commits.dedup();
        let names = Vec::from_iter(BTreeSet::from_iter(questions.iter().map(|&(_, name)| name)));
        let (mut listed, mut files) = (Listed::default(), Vec::new());
        for &commit in &commits {
            files.extend(repo.files_beyond(commit, &mut listed)?);
        }
        files.retain(|file| {
            file.kind == FileKind::File && !present.is_unedited(&file.path, file.id)
        });
        let mut files = Vec::from_iter(files.iter().filter(|file| may_define(&file.path)));
        files.sort_by_key(|file| &file.path);
        log::debug!(
            "old files searched for {} names: {}",
            names.len(),
            files.len()
        );
        let finder = Finder::new(&names)?;
        let read = |file: &File, bytes: &[u8]| finder.seemingly_defined(&file.path, bytes);

        let most_bytes = |file: &File| Sort::of(&file.path).most_bytes().min(MAX_FILE_BYTES);

        let mut findings = Findings::default();
        let mut lacking = Vec::new();
        for (&file, scanned) in files.iter().zip(repo.scan(&files, most_bytes, read)?) {
            match scanned {
                Scanned::Read(defined) => {
                    for (position, how) in defined {
                        let candidates = findings.candidates.entry(names[position]).or_default();
                        candidates.push((how, file.clone()));
                    }
                }
                Scanned::Skipped => {}
                // A file with no ending is likely to be a binary.
                Scanned::Lacking => lacking.extend(file.path.contains('.').then_some(file)),
            }
        }
        for candidates in findings.candidates.values_mut() {
            candidates.sort_by_cached_key(|(how, file)| (Reverse(*how), is_test(&file.path)));
        }
        for commit in commits {
            for file in &lacking {
                if is_in(repo, commit, file)? {
                    findings.incomplete.insert(commit);
                    break;
                }
            }
        }
        Ok(findings)
    }

    fn definer(&mut self, repo: &Repo, (commit, name): Question<'a>) -> Result<Definer> {
        let (mut paths, mut best) = (Vec::new(), None);
        for (seeming, file) in self.candidates.get(name).into_iter().flatten() {
            if Some(*seeming) < best || paths.len() == MAX_DEFINERS {
                break;
            } else if !is_in(repo, commit, file)? {
                continue;
            }
            let how = match self.checked.get(&(file.id, name)) {
                Some(&known) => known,
                None => repo
                    .try_blob(file.id)?
                    .and_then(|it| names::definition(&file.path, &it, name)),
            };
            self.checked.insert((file.id, name), how);
            if how == Some(*seeming) {
                paths.push(file.path.clone());
                best = how;
            }
        }
        Ok(match best {
            Some(how) => Definer::Files(paths, how),
            None if self.incomplete.contains(&commit) => Definer::Unknown,
            None => Definer::None,
        })
    }
}

fn is_in(repo: &Repo, commit: Oid, file: &File) -> Result<bool> {
    Ok(repo.find(commit, &file.path)?.as_ref() == Some(file))
}
