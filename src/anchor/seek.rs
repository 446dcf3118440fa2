//! Finds fingerprinted content again.
//!
//! 1. Its home is the file that the anchor names, or what that was renamed to. Nearly always the
//!    content is there, and no history is read.
//! 2. Otherwise history gives its origin, the last commit that had it in its place, and `leads`
//!    gives the files that may have gained it since.
//! 3. `evidence` judges those. The very content anywhere beats edited content, and edited content
//!    at home beats that elsewhere.
//! 4. Lines that were edited at home are followed by a diff from the origin.
//! 5. It is gone only if all of that could be looked at, and nothing was found.

use std::rc::Rc;

use anyhow::Result;

use super::codebase::Codebase;
use super::evidence::{Candidate, Earlier, Edited, Sought};
use super::find::Sameness;
use super::fingerprint::{Fingerprint, Scheme};
use super::history::History;
use super::leads::Leads;
use super::lines::words;
use super::memo::Table;
use super::origin::{self, Held, Origin};
use super::place::{Place, locate};
use super::renames::{Fate, Renames, file_name};
use super::snapshot::Content;
use super::source::Source;
use super::syntax::{Syntax, telling_word};
use super::versions::locate_at;
use super::{edits, lines::Span};
use crate::model::target::{Part, Target};

/// How alike edited lines must be, and how near to their old place, when there is no history.
const BARELY_ALIKE: f32 = 0.15;
const NEARBY_LINES: usize = 10;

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
        // Only the first line of a file with no ending says what it is.
        let has_ending = file_name(&target.path).contains('.');
        if print.scheme == Scheme::Symbol && has_ending && Syntax::of(&target.path).is_none() {
            return Ok(Outcome::Unknown(unknown_language(&target.path)));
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
            Content::Missing => {
                let origin = self.origin(target, print, Held::Unchanged)?;
                Ok(self.search(target, print, None, origin)?.outcome())
            }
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
        let alike_lines = match locate(home, source, &target.part, print) {
            Some(located) if located.sameness == Sameness::Unchanged && home == target.path => {
                return Ok(Outcome::Fresh(located.place));
            }
            Some(located) if located.is_unchanged() => return Ok(Outcome::Moved(located.place)),
            // A symbol that kept its name is the one that is meant, whatever stands elsewhere.
            Some(located) if matches!(target.part, Part::Symbol(_)) => {
                return Ok(Outcome::Changed(located.place));
            }
            located => located.map(|located| located.place),
        };
        let mut origin = self.origin(target, print, Held::Unchanged)?;
        if origin.is_none() && matches!(target.part, Part::Symbol(_)) {
            // It may have been edited too long ago, or in a commit that was squashed away.
            origin = self.origin(target, print, Held::EvenIfEdited)?;
        }
        let findings = self.search(target, print, Some(home), origin)?;
        if findings
            .unchanged
            .as_ref()
            .is_some_and(|place| place.target.path != home)
        {
            return Ok(findings.outcome());
        }
        if let Some(reason) = may_be_unread(target, print, home, source) {
            return Ok(Outcome::Unknown(reason));
        }
        // A key or a section may have shifted to another name before it was edited.
        if matches!(print.scheme, Scheme::Key | Scheme::Section)
            && findings.unchanged.is_none()
            && let Some(then) = self.place_at(origin, target, print)?
            && let Some(now) = locate(home, source, &then.target.part, print)
        {
            return Ok(Outcome::Changed(now.place));
        }
        if let (Part::Lines(first, _), None) = (&target.part, &findings.unchanged) {
            let edited = match self.place_at(origin, target, print)? {
                Some(then) => self.edited_lines(&then, home, source, alike_lines)?,
                None => alike_lines.or_else(|| edited_nearby(home, source, *first, print)),
            };
            if let Some(place) = edited {
                return Ok(Outcome::Changed(place));
            }
        }
        Ok(findings.outcome())
    }

    fn origin(&self, target: &Target, print: &Fingerprint, held: Held) -> Result<Option<Origin>> {
        let Some(tip) = self.code.snapshot.tip() else {
            return Ok(None);
        };
        let origin = origin::last_held(self.history, tip, target, print, held);
        Ok(self.history.unless_unfetched(origin)?.flatten())
    }

    fn place_at(
        &self,
        origin: Option<Origin>,
        target: &Target,
        print: &Fingerprint,
    ) -> Result<Option<Place>> {
        let Some(origin) = origin else {
            return Ok(None);
        };
        let located = locate_at(self.history, origin.commit, target, print)?;
        Ok(located.map(|located| located.place))
    }

    /// What became of lines in their own file. Many lines are known by their likeness. For a few,
    /// what is most alike may as well be a neighbour, so the diff decides.
    fn edited_lines(
        &self,
        then: &Place,
        home: &str,
        now: &Rc<Source>,
        alike: Option<Place>,
    ) -> Result<Option<Place>> {
        if alike.is_some() && !then.print.is_trivial() {
            return Ok(alike);
        }
        let key = Table::History.key(("edits", then.source.key, now.key, &then.spans));
        let span: Option<Span> = self.history.memo.get_or(key, || {
            Ok(edits::follow(&then.source.text, &now.text, then.spans[0]))
        })?;
        if let Some(span) = span {
            return Ok(Place::of_lines(home, now, span));
        }
        // The line may have been edited and moved at once. Then it was not there before.
        let is_new = |place: &Place| then.source.lines().copies(&place.print).is_empty();
        Ok(alike.filter(is_new))
    }

    fn search(
        &self,
        target: &Target,
        print: &Fingerprint,
        home: Option<&str>,
        origin: Option<Origin>,
    ) -> Result<Findings> {
        let sought = Sought {
            target,
            print,
            home,
            origin: origin.map(|origin| origin.commit),
            word: match &target.part {
                Part::Symbol(name) => telling_word(name, print.scheme),
                _ => None,
            },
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
            if let Some(place) = sought.unchanged_in(&file)?
                && self.may_have_come(&place, print, origin)?
            {
                findings.unchanged = Some(place);
                break;
            }
            if let Some(edited) = sought.edited_in(&file)?
                && self.may_have_come(&edited.place, print, origin)?
            {
                findings.keep_likelier(edited);
            }
        }
        Ok(findings)
    }

    /// Many files have `"private": true`, and any may gain it. So a key with a small value counts
    /// as ours only if it came with the commit that took ours away.
    fn may_have_come(
        &self,
        place: &Place,
        print: &Fingerprint,
        origin: Option<Origin>,
    ) -> Result<bool> {
        let (Some(commit), Part::Symbol(name)) =
            (origin.and_then(|origin| origin.next), &place.target.part)
        else {
            return Ok(true);
        };
        if print.scheme != Scheme::Key || !print.is_trivial() {
            return Ok(true);
        }
        Ok(
            match self.history.code_at(commit).source(&place.target.path)? {
                Content::Present(then) => then.find(name, &place.print).is_some(),
                Content::Missing => false,
                Content::Hidden(_) => true,
            },
        )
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

/// With no history to diff, a line near the old place that has some of the old words.
fn edited_nearby(
    home: &str,
    source: &Rc<Source>,
    first: usize,
    print: &Fingerprint,
) -> Option<Place> {
    let alike = source.lines().most_like(print, first)?;
    if alike.likeness < BARELY_ALIKE || alike.span.0.abs_diff(first) > NEARBY_LINES {
        return None;
    }
    Place::of_lines(home, source, alike.span)
}

fn unknown_language(path: &str) -> String {
    format!("this version does not know the language of {path}")
}

/// Why a symbol may be in a file although its outline lacks it.
fn may_be_unread(
    target: &Target,
    print: &Fingerprint,
    path: &str,
    source: &Source,
) -> Option<String> {
    let Part::Symbol(name) = &target.part else {
        return None;
    };
    let word = telling_word(name, print.scheme);
    let has_name = |text: &str| {
        word.as_ref()
            .is_none_or(|word| words(text).any(|own| own == word))
    };
    if source.syntax.is_none() {
        return has_name(&source.text).then(|| unknown_language(path));
    }
    if !source.outline().has_errors {
        return None;
    }
    let lines: Vec<&str> = source.text.lines().collect();
    let hides_name = |&&(first, last): &&Span| {
        // Nothing at all is known of a config file with an error.
        print.scheme == Scheme::Key
            || lines
                .iter()
                .take(last)
                .skip(first - 1)
                .any(|line| has_name(line))
    };
    let (line, _) = source.outline().unread.iter().find(hides_name)?;
    Some(format!("{path} does not parse at line {line}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_syntax_error_casts_doubt_only_on_the_names_that_it_may_hide() {
        let source = Source::for_test("a.rs", "fn above() {}\n\nfn broken( {\n\nfn below() {}\n");
        let print = &source.outline().symbols[0].print;
        let doubt = |at| may_be_unread(&Target::parse(at), print, "a.rs", &source);
        assert_eq!(doubt("a.rs#Store.below"), None);
        assert_eq!(doubt("a.rs#broke"), None);
        assert_eq!(
            doubt("a.rs#broken").unwrap(),
            "a.rs does not parse at line 3"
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
