//! Whether an entry is still true, as far as its words, the code and history can tell.
//!
//! An anchor's verdict says that code has changed. This layer says whether that bears on the entry.
//! [`Doubts`] is the way in, and [`rules`] checks a change against the rules that entries carry.
//!
//! | Job | Files |
//! |---|---|
//! | Which code it was last confirmed for | `confirmed` |
//! | When an entry was written | `written`, with `ledger` |
//! | What became of its anchored code | `anchored`, with `comparison`, `constants` and `relevance` |
//! | What became of the things that it cites, anywhere | `cited`, with `vocabulary` |
//! | Saying it, with the commit responsible | `evidence`, with `blame` |
//! | What instruction files cite and the code has lost | `references` |

mod anchored;
mod blame;
mod cited;
mod comparison;
mod confirmed;
mod constants;
mod evidence;
mod ledger;
pub mod references;
mod relevance;
pub mod rules;
mod vocabulary;
mod written;

use std::rc::Rc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::anchor::{State, Tracker, Verdict};
use crate::base::cache::Folders;
use crate::base::text::one_line;
use crate::git::{Oid, Repo};
use crate::model::claims::Claim;
use crate::model::secret;
use crate::store::{Scope, Stored};
pub use blame::is_test;
pub use confirmed::Subject;
use ledger::Ledger;
use rules::Holding;
use vocabulary::Vocabulary;
use written::Written;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Doubt {
    /// Code that the entry depends on has changed.
    Possible,
    /// There is evidence that the entry is wrong.
    Likely,
}

/// Its fields are those of an entry in JSON.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Judgement {
    pub doubt: Option<Doubt>,
    /// There is some if there is a doubt.
    pub evidence: Option<String>,
    /// What could not be checked, and why.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unchecked: Option<String>,
    /// The file and line that the evidence points to, if it is still there.
    #[serde(skip)]
    pub place: Option<(String, usize)>,
    /// The evidence is a broken `require` rule. Then the code may be at fault, and not the entry.
    #[serde(skip)]
    pub is_rule_broken: bool,
}

pub struct Doubts {
    repo: Rc<Repo>,
    ledger: Ledger,
    vocabulary: Vocabulary,
}

/// One reason to doubt an entry.
#[derive(Clone, Serialize, Deserialize)]
struct Finding {
    doubt: Doubt,
    evidence: String,
    place: Option<(String, usize)>,
}

/// One entry, while it is weighed against the code of one tracker.
struct Case<'a> {
    doubts: &'a Doubts,
    tracker: &'a Tracker,
    /// With the fingerprints that its confirmations give it.
    stored: &'a Stored,
    claims: &'a [Claim],
    written: Written,
}

impl Doubts {
    pub fn new(repo: &Rc<Repo>, folders: &Folders) -> Doubts {
        Doubts {
            repo: Rc::clone(repo),
            ledger: Ledger::new(repo, folders),
            vocabulary: Vocabulary::new(repo, folders),
        }
    }

    /// Whatever fails on the way is given as unchecked, and the anchors' verdicts then decide alone.
    pub fn weigh(&self, tracker: &Tracker, subject: &Subject<'_>) -> Judgement {
        self.weigh_claims(tracker, subject, || subject.stored.entry.claims())
    }

    /// As `weigh`, for a caller that may have read the entry's claims already.
    pub fn weigh_claims(
        &self,
        tracker: &Tracker,
        subject: &Subject<'_>,
        claims: impl FnOnce() -> Vec<Claim>,
    ) -> Judgement {
        // A brain's entries are about other projects' code. What documents cite has a check of its own.
        let is_weighed = matches!(subject.stored.scope, Scope::Project | Scope::Local);
        if !is_weighed || !subject.stored.entry.status.in_force() {
            return Judgement::default();
        }
        let stored = subject.as_confirmed(tracker);
        self.try_to_weigh(tracker, subject, &stored, claims())
            .unwrap_or_else(|error| {
                log::warn!("cannot weigh {}: {error:#}", stored.entry.id);
                let mut verdicts = stored.entry.anchors.iter().map(|each| tracker.check(each));
                let stale = verdicts.find(|verdict| verdict.state.is_stale());
                let cause = one_line(&secret::redact(&format!("{error:#}")));
                let unchecked = format!("An entry cannot be compared with the code: {cause}");
                Judgement::of(stale.as_ref().map(Finding::of_verdict), Some(unchecked))
            })
    }

    /// Whether an anchor could give its entry a doubt. Most cannot, and that is quick to tell.
    pub fn may_arise_from(tracker: &Tracker, verdict: &Verdict) -> bool {
        match tracker.passage(verdict) {
            Ok(Some(code)) if verdict.state == State::Fresh => {
                code.deprecation().is_some() || constants::may_be_used_by(&code)
            }
            // `weigh` meets any failure again, and reports it.
            _ => true,
        }
    }

    /// For each of an entry's anchors, the commit since which it has been relied on, if it has one.
    pub fn anchored_since(
        &self,
        tracker: &Tracker,
        subject: &Subject<'_>,
    ) -> Result<Vec<Option<Oid>>> {
        let written = self.written(tracker, subject, &[])?;
        let since = |position| Some(written.anchored(position)?.0);
        Ok((0..subject.stored.entry.anchors.len()).map(since).collect())
    }

    fn try_to_weigh(
        &self,
        tracker: &Tracker,
        subject: &Subject<'_>,
        stored: &Stored,
        claims: Vec<Claim>,
    ) -> Result<Judgement> {
        let vouched_for = match rules::holding(tracker, &stored.entry)? {
            Holding::Broken(pattern) => return Ok(Judgement::of_broken_rule(pattern)),
            Holding::Matches(positions) => positions,
        };
        let cites = claims.iter().any(Claim::cites_anything);
        if stored.entry.anchors.is_empty() && !cites && !self.has_manifest(tracker)? {
            return Ok(Judgement::default());
        }
        let case = Case {
            doubts: self,
            tracker,
            stored,
            claims: &claims,
            written: self.written(tracker, subject, &claims)?,
        };
        let mut finding = case.of_anchors(&vouched_for)?;
        if !finding.as_ref().is_some_and(Finding::is_likely) {
            finding = case.of_citations()?.or(finding);
        }
        let oldest = case.written.oldest_commit();
        let cut_off = oldest.filter(|commit| self.repo.shallow_boundary().contains(commit));
        let unchecked = cut_off.map(|commit| {
            format!(
                "This clone is shallow, so entries cannot be compared with the code before commit \
                 {}. `git fetch --unshallow` brings it.",
                commit.short()
            )
        });
        Ok(Judgement::of(finding, unchecked))
    }
}

impl Judgement {
    fn of(finding: Option<Finding>, unchecked: Option<String>) -> Judgement {
        match finding {
            Some(finding) => Judgement {
                doubt: Some(finding.doubt),
                evidence: Some(finding.evidence),
                unchecked,
                place: finding.place,
                is_rule_broken: false,
            },
            None => Judgement {
                unchecked,
                ..Judgement::default()
            },
        }
    }

    fn of_broken_rule(pattern: &str) -> Judgement {
        let pattern = evidence::quoted(pattern);
        Judgement {
            doubt: Some(Doubt::Likely),
            evidence: Some(format!(
                "It requires {pattern}, which its code no longer matches."
            )),
            is_rule_broken: true,
            ..Judgement::default()
        }
    }

    /// The evidence, if the entry is likely wrong.
    pub fn likely(&self) -> Option<&str> {
        let evidence = self.evidence.as_deref();
        evidence.filter(|_| self.doubt == Some(Doubt::Likely))
    }
}

impl Finding {
    /// When all that is known is that anchored code has changed.
    fn of_verdict(verdict: &Verdict) -> Finding {
        Finding {
            doubt: Doubt::Possible,
            evidence: format!("{verdict}."),
            place: None,
        }
    }

    fn is_likely(&self) -> bool {
        self.doubt == Doubt::Likely
    }
}
