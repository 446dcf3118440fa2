//! Finds fingerprinted content again.
//!
//! 1. Its home is the file that the anchor names, or what that was renamed to. Nearly always the
//!    content is there, and no history is read.
//! 2. Otherwise history gives its origin, the last commit that had it in its place, and `leads`
//!    gives the files that may have gained it since.
//! 3. `evidence` judges those. The very content anywhere beats edited content, and edited content
//!    at home beats that elsewhere.
//! 4. It is gone only if all of that could be looked at, and nothing was found.

use std::rc::Rc;

use anyhow::Result;

use super::codebase::Codebase;
use super::evidence::{Candidate, Earlier, Edited, Sought};
use super::fingerprint::Fingerprint;
use super::history::History;
use super::lang::{Language, short_name};
use super::leads::Leads;
use super::lines::words;
use super::origin;
use super::place::{Place, locate};
use super::renames::{Fate, Renames};
use super::snapshot::Content;
use super::source::Source;
use crate::model::target::{Part, Target};

pub enum Outcome {
    /// The very content, in its own file and under its own name.
    Fresh(Place),
    Moved(Place),
    Changed(Place),
    Gone,
    /// With the reason.
    Unknown(String),
}

pub struct Seeker<'a> {
    pub code: &'a Codebase,
    pub history: &'a History,
    pub renames: &'a Renames,
    pub leads: &'a Leads,
}

/// What the leads gave.
#[derive(Default)]
struct Findings {
    unchanged: Option<Place>,
    edited: Option<Edited>,
    /// Why one of them could not be read.
    obstacle: Option<String>,
}

impl Seeker<'_> {
    pub fn seek(&self, target: &Target, print: &Fingerprint) -> Result<Outcome> {
        if let Some(reason) = lacks_grammar(&target.part, &target.path) {
            return Ok(Outcome::Unknown(reason));
        }
        let mut path = target.path.clone();
        let mut content = self.code.source(&path)?;
        if matches!(content, Content::Missing)
            && let Fate::MovedTo(new) = self.renames.follow(&self.code.snapshot, &path)?
        {
            content = self.code.source(&new)?;
            path = new;
        }
        match content {
            Content::Present(source) => self.seek_from_home(target, print, &path, &source),
            Content::Missing => Ok(self.search(target, print, None)?.outcome()),
            Content::Hidden(obstacle) => Ok(Outcome::Unknown(obstacle.explain(&path))),
        }
    }

    fn seek_from_home(
        &self,
        target: &Target,
        print: &Fingerprint,
        home: &str,
        source: &Rc<Source>,
    ) -> Result<Outcome> {
        let edited_lines = match locate(home, source, &target.part, print) {
            Some(located) if located.is_unchanged && home == target.path => {
                return Ok(Outcome::Fresh(located.place));
            }
            Some(located) if located.is_unchanged => return Ok(Outcome::Moved(located.place)),
            // A symbol that kept its name is the one that is meant, whatever stands elsewhere.
            Some(located) if matches!(target.part, Part::Symbol(_)) => {
                return Ok(Outcome::Changed(located.place));
            }
            located => located.map(|located| located.place),
        };
        let doubt =
            lacks_grammar(&target.part, home).or_else(|| may_be_unparsed(target, home, source));
        let findings = self.search(target, print, Some(home))?;
        Ok(match (&findings.unchanged, doubt, edited_lines) {
            (Some(place), _, _) if place.target.path != home => findings.outcome(),
            (_, Some(reason), _) => Outcome::Unknown(reason),
            (None, None, Some(place)) => Outcome::Changed(place),
            _ => findings.outcome(),
        })
    }

    fn search(&self, target: &Target, print: &Fingerprint, home: Option<&str>) -> Result<Findings> {
        let origin = match self.code.snapshot.tip() {
            Some(tip) => origin::last_held(self.history, tip, target, print),
            None => Ok(None),
        };
        let sought = Sought {
            target,
            print,
            home,
            origin: self.history.unless_unfetched(origin)?.flatten(),
        };
        let mut findings = Findings::default();
        for lead in self.leads.find(&sought)? {
            let source = match self.code.source(&lead.path) {
                Ok(Content::Present(source)) => source,
                Ok(Content::Missing) => continue,
                Ok(Content::Hidden(obstacle)) => {
                    findings
                        .obstacle
                        .get_or_insert(obstacle.explain(&lead.path));
                    continue;
                }
                Err(error) => {
                    findings.obstacle.get_or_insert(format!("{error:#}"));
                    continue;
                }
            };
            let file = Candidate {
                path: &lead.path,
                source: &source,
                scrutiny: lead.scrutiny,
                earlier: &|| self.earlier(&sought, &lead.path),
            };
            findings.unchanged = sought.unchanged_in(&file)?;
            if findings.unchanged.is_some() {
                break;
            }
            if let Some(edited) = sought.edited_in(&file)? {
                findings.keep_likelier(edited);
            }
        }
        Ok(findings)
    }

    fn earlier(&self, sought: &Sought<'_>, path: &str) -> Result<Earlier> {
        let Some(origin) = sought.origin else {
            return Ok(Earlier::Unknown);
        };
        Ok(match self.history.code_at(origin).source(path)? {
            Content::Present(source) => Earlier::Was(source),
            Content::Missing => Earlier::Absent,
            Content::Hidden(_) => Earlier::Unknown,
        })
    }
}

impl Findings {
    /// Of equals, the earlier lead wins.
    fn keep_likelier(&mut self, edited: Edited) {
        match &self.edited {
            Some(best) if best.score >= edited.score => {}
            _ => self.edited = Some(edited),
        }
    }

    fn outcome(self) -> Outcome {
        if let Some(place) = self.unchanged {
            Outcome::Moved(place)
        } else if let Some(edited) = self.edited {
            Outcome::Changed(edited.place)
        } else if let Some(obstacle) = self.obstacle {
            Outcome::Unknown(format!("it may have moved, and {obstacle}"))
        } else {
            Outcome::Gone
        }
    }
}

/// The reason why a symbol cannot be found in this file. A newer version may have made its anchor.
fn lacks_grammar(part: &Part, path: &str) -> Option<String> {
    if matches!(part, Part::Symbol(_)) && Language::of(path).is_none() {
        Some(format!("this version does not know the language of {path}"))
    } else {
        None
    }
}

/// Below a syntax error a definition may be missed, or hung under the wrong parent. So a symbol
/// whose name stands there is in doubt, and this gives the reason.
fn may_be_unparsed(target: &Target, path: &str, source: &Source) -> Option<String> {
    let Part::Symbol(name) = &target.part else {
        return None;
    };
    let &(line, _) = source.outline().broken.first()?;
    let below = source.excerpt(&[(line, usize::MAX)]);
    let is_named = words(&below).any(|word| word == short_name(name));
    is_named.then(|| format!("{path} does not parse at line {line}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_syntax_error_casts_doubt_only_on_the_names_below_it() {
        let source = Source::for_test(
            "a.rs",
            "fn above() {}\n\nfn broken() { let = ; }\nfn below() {}\n",
        );
        let doubt = |at| may_be_unparsed(&Target::parse(at), "a.rs", &source);
        assert_eq!(doubt("a.rs#above"), None);
        assert_eq!(doubt("a.rs#low"), None);
        assert!(
            doubt("a.rs#Store.below")
                .unwrap()
                .contains("does not parse")
        );
    }

    #[test]
    fn nothing_is_gone_while_a_file_could_not_be_read() {
        let findings = Findings {
            obstacle: Some("b.py is not text".to_owned()),
            ..Findings::default()
        };
        assert!(matches!(findings.outcome(), Outcome::Unknown(_)));
        assert!(matches!(Findings::default().outcome(), Outcome::Gone));
    }
}
