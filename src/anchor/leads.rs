//! Narrows the search for lost code down to the few files in which there may be something to find.
//!
//! The code can only be in a file that changed since it was last in its place, but after a long
//! time that is nearly every file. Since each file is judged by itself, one that gave nothing will
//! give nothing until it changes. So the memo keeps a survey of the last tip, and for a new tip
//! only the files that differ between the two are looked at, however the two are related.
//!
//! A lead is not yet a finding. A file that cannot be read, now or at the origin, is always a lead,
//! so no failure is ever kept as "nothing here".

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::codebase::Codebase;
use super::evidence::{Candidate, Earlier, Scrutiny, Sought};
use super::history::History;
use super::memo::Table;
use super::outline::{Symbol, short_name};
use super::pool::{FileType, Namesake, Pool, Pools, Selection};
use super::renames::file_name;
use super::snapshot::Content;
use crate::git::{FileKind, Oid};
use crate::model::target::Part;

/// Edited content is sought in this many of the committed files, and as many uncommitted ones.
/// Unchanged content is sought in all.
const COMPARED_FILES: usize = 200;

pub struct Lead {
    pub path: String,
    pub scrutiny: Scrutiny,
}

/// Finds leads in one snapshot.
pub struct Leads {
    history: Rc<History>,
    /// Of the snapshot's tip, if there is a commit yet.
    committed: Option<(Oid, Pools)>,
    uncommitted: Pools,
}

/// What one commit holds for one piece of lost code.
#[derive(Serialize, Deserialize)]
struct Survey {
    tip: Oid,
    /// The likeliest of the files that changed since the origin.
    compared: BTreeSet<String>,
    leads: BTreeSet<String>,
}

/// The making of one survey.
struct Surveyor<'a> {
    history: &'a History,
    sought: &'a Sought<'a>,
    pools: &'a Pools,
    file_type: &'a FileType,
}

impl Leads {
    pub fn new(history: &Rc<History>, code: &Rc<Codebase>) -> Leads {
        let tip = code.snapshot.tip();
        Leads {
            history: Rc::clone(history),
            committed: tip.map(|tip| (tip, Pools::new(history.code_at(tip)))),
            uncommitted: Pools::new(Rc::clone(code)),
        }
    }

    /// The likeliest come first: the code's own file, then those of the same name.
    pub fn find(&self, sought: &Sought<'_>) -> Result<Vec<Lead>> {
        let file_type = FileType::of(&sought.target.path);
        let surveyor = |pools| Surveyor {
            history: &self.history,
            sought,
            pools,
            file_type: &file_type,
        };
        let survey = match &self.committed {
            Some((tip, pools)) if sought.origin != Some(*tip) => {
                Some(surveyor(pools).survey(*tip)?)
            }
            _ => None,
        };
        let uncommitted = self.uncommitted.get(Selection::Uncommitted, &file_type)?;
        let mut leads = Vec::new();
        if let Some(mut survey) = survey {
            survey.leads.retain(|path| !uncommitted.covers(path));
            leads.extend(with_scrutiny(survey.leads, &survey.compared));
        }
        let surveyor = surveyor(&self.uncommitted);
        let compared = surveyor.likeliest(&uncommitted);
        let found = surveyor.leads_in(&uncommitted, &compared, &compared)?;
        leads.extend(with_scrutiny(found, &compared));

        leads.retain(|lead| Some(lead.path.as_str()) != sought.home);
        leads.sort_by(|a, b| surveyor.rank(&a.path).cmp(&surveyor.rank(&b.path)));
        if let Some(home) = sought.home {
            let home = Lead {
                path: home.to_owned(),
                scrutiny: Scrutiny::Compare,
            };
            leads.insert(0, home);
        }
        Ok(leads)
    }
}

impl Surveyor<'_> {
    fn survey(&self, tip: Oid) -> Result<Survey> {
        let Sought {
            target,
            print,
            home,
            origin,
            ..
        } = self.sought;
        let key = Table::History.key((
            "survey",
            target.to_string(),
            print.to_string(),
            home,
            origin,
        ));
        let survey = match self.history.memo.get::<Survey>(key) {
            Some(known) if known.tip == tip => return Ok(known),
            Some(known) => self.carry_over(known, tip).or_else(|error| {
                // Git may have pruned the old tip. Any other failure comes again.
                log::debug!("cannot build on the last search for {target}: {error:#}");
                self.survey_afresh(tip)
            })?,
            None => self.survey_afresh(tip)?,
        };
        self.history.memo.put(key, &survey);
        Ok(survey)
    }

    fn survey_afresh(&self, tip: Oid) -> Result<Survey> {
        let pool = self.changed_since(self.sought.origin)?;
        self.log_search(&pool);
        let compared = self.likeliest(&pool);
        Ok(Survey {
            tip,
            leads: self.leads_in(&pool, &compared, &compared)?,
            compared,
        })
    }

    fn carry_over(&self, known: Survey, tip: Oid) -> Result<Survey> {
        let changed = self.changed_since(Some(known.tip))?;
        self.log_search(&changed);
        let compared = self.compared_after(&known, &changed, tip)?;
        let mut to_compare = compared.clone();
        to_compare.retain(|path| changed.covers(path) || !known.compared.contains(path));

        let mut leads = known.leads;
        leads.retain(|path| !changed.covers(path));
        for path in self.leads_in(&changed, &compared, &to_compare)? {
            // A change since the old tip may have put the file back as it was at the origin.
            if self.differs_from_origin(&path, tip)? {
                leads.insert(path);
            }
        }
        Ok(Survey {
            tip,
            compared,
            leads,
        })
    }

    /// What `likeliest` would give for the new tip, if possible without the whole diff.
    fn compared_after(&self, known: &Survey, changed: &Pool, tip: Oid) -> Result<BTreeSet<String>> {
        let from_whole_diff = || Ok(self.likeliest(&*self.changed_since(self.sought.origin)?));
        if changed.files.len() + changed.removed.len() > COMPARED_FILES {
            return from_whole_diff();
        }
        let mut compared = known.compared.clone();
        for path in changed.files.iter().chain(&changed.removed) {
            if self.differs_from_origin(path, tip)? {
                compared.insert(path.clone());
            } else if compared.remove(path) && known.compared.len() == COMPARED_FILES {
                // Another file moves up, and the survey does not say which.
                return from_whole_diff();
            }
        }
        let mut ranked = Vec::from_iter(compared);
        ranked.sort_by_cached_key(|path| self.rank(path).0);
        ranked.truncate(COMPARED_FILES);
        Ok(BTreeSet::from_iter(ranked))
    }

    /// The leads among the files of a pool that only get a glance, and among `to_compare`.
    fn leads_in(
        &self,
        pool: &Pool,
        compared: &BTreeSet<String>,
        to_compare: &BTreeSet<String>,
    ) -> Result<BTreeSet<String>> {
        let mut leads = BTreeSet::new();
        for path in to_compare {
            if self.is_lead(&pool.code, path) {
                leads.insert(path.clone());
            }
        }
        let is_all_compared = pool.files.len() <= compared.len()
            && pool.files.iter().all(|path| compared.contains(path));
        if !is_all_compared {
            let mut worth_a_glance = self.pointed_to(pool)?;
            worth_a_glance.retain(|path| !compared.contains(path));
            leads.extend(worth_a_glance);
        }
        Ok(leads)
    }

    /// The files that the pool's index says are worth a glance.
    fn pointed_to(&self, pool: &Pool) -> Result<HashSet<String>> {
        let sought = self.sought;
        let Part::Symbol(name) = &sought.target.part else {
            let files = pool.may_hold_lines(sought.print);
            return Ok(files.into_iter().cloned().collect());
        };
        let mut files: HashSet<String> = pool.unreadable().cloned().collect();
        let is_as_at_origin = |namesake: &Namesake| {
            let earlier = self.earlier_symbol(namesake);
            earlier.is_some_and(|old| old.print.digest == namesake.symbol.print.digest)
        };
        for namesake in pool
            .namesakes(
                short_name(name),
                sought.word.as_deref(),
                sought.origin,
                is_as_at_origin,
            )?
            .iter()
        {
            let earlier = || self.earlier_symbol(namesake);
            if sought.may_be(&namesake.path, &namesake.symbol, earlier) {
                files.insert(namesake.path.clone());
            }
        }
        Ok(files)
    }

    /// The symbol of a namesake's full name at the origin.
    fn earlier_symbol<'n>(&self, namesake: &'n Namesake) -> Option<&'n Symbol> {
        let read = || match self.earlier(&namesake.path) {
            Earlier::Was(old) => old.symbol(&namesake.symbol.name).cloned(),
            Earlier::Absent | Earlier::Unknown => None,
        };
        namesake.earlier.get_or_init(read).as_ref()
    }

    /// Whether comparing a file gives anything, or cannot be done.
    fn is_lead(&self, code: &Codebase, path: &str) -> bool {
        let source = match code.source(path) {
            Ok(Content::Present(source)) => source,
            Ok(Content::Missing) => return false,
            Ok(Content::Hidden(_)) | Err(_) => return true,
        };
        let file = Candidate {
            path,
            source: &source,
            scrutiny: Scrutiny::Compare,
            earlier: &|| Ok(self.earlier(path)),
        };
        !matches!(self.sought.unchanged_in(&file), Ok(None))
            || !matches!(self.sought.edited_in(&file), Ok(None))
    }

    /// A version that cannot be read counts as absent, which makes all that is alike a lead.
    fn earlier(&self, path: &str) -> Earlier {
        let Some(origin) = self.sought.origin else {
            return Earlier::Unknown;
        };
        match self.history.code_at(origin).source(path) {
            Ok(Content::Present(source)) => Earlier::Was(source),
            Ok(Content::Missing | Content::Hidden(_)) | Err(_) => Earlier::Absent,
        }
    }

    /// Whether the tip has the file, and has it otherwise than the origin does.
    fn differs_from_origin(&self, path: &str, tip: Oid) -> Result<bool> {
        let repo = &self.history.repo;
        let now = match repo.find(tip, path)? {
            Some(file) if file.kind != FileKind::Folder => file.id,
            _ => return Ok(false),
        };
        match self.sought.origin {
            Some(origin) => Ok(repo.find(origin, path)?.is_none_or(|then| then.id != now)),
            None => Ok(true),
        }
    }

    fn changed_since(&self, commit: Option<Oid>) -> Result<Rc<Pool>> {
        self.pools
            .get(Selection::ChangedSince(commit), self.file_type)
    }

    fn likeliest(&self, pool: &Pool) -> BTreeSet<String> {
        let files = pool.likeliest_first(file_name(&self.sought.target.path));
        files.take(COMPARED_FILES).cloned().collect()
    }

    /// Sorts files as `Pool::likeliest_first` does.
    fn rank<'p>(&self, path: &'p str) -> (bool, &'p str) {
        let has_other_name = file_name(path) != file_name(&self.sought.target.path);
        (has_other_name, path)
    }

    fn log_search(&self, pool: &Pool) {
        let target = self.sought.target;
        log::debug!("files searched for {target}: {}", pool.files.len());
    }
}

fn with_scrutiny(leads: BTreeSet<String>, compared: &BTreeSet<String>) -> Vec<Lead> {
    let lead = |path| Lead {
        scrutiny: if compared.contains(&path) {
            Scrutiny::Compare
        } else {
            Scrutiny::Glance
        },
        path,
    };
    leads.into_iter().map(lead).collect()
}
