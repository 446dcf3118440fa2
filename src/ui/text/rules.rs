//! Rules in words, for every reader. `code` is how that reader is shown a pattern, a place or a
//! line.

use super::{BAD, FAINT, Page, WARNING};
use crate::base::text::{clip, one_line};
use crate::model::rule::EXCUSE_MARKER;
use crate::model::{Rule, RuleKind};
use crate::ops::review::Loss;
use crate::project::BrokenRule;

pub type Code = fn(&str) -> String;

pub fn in_backticks(text: &str) -> String {
    format!("`{}`", clip(text, 200))
}

/// Such as "forbids `eval`".
pub fn rule(rule: &Rule, code: Code) -> String {
    format!("{} {}", rule.kind.verb(), code(&rule.pattern))
}

/// What the change did, as a sentence.
pub fn breach(broken: &BrokenRule, code: Code) -> String {
    let pattern = code(&broken.breach.rule.pattern);
    match (broken.breach.rule.kind, &broken.breach.text) {
        (RuleKind::Forbid, Some(text)) => {
            format!(
                "The entry forbids {pattern}, and this line is new: {}",
                code(text)
            )
        }
        _ => format!("The entry requires {pattern}, and this code no longer has it."),
    }
}

pub fn loss(loss: &Loss, rules: &[Rule], code: Code) -> String {
    match loss {
        Loss::Retired if rules.is_empty() => {
            "It is retired, so its rules no longer apply.".to_owned()
        }
        Loss::Retired => {
            let rules = Vec::from_iter(rules.iter().map(|each| rule(each, code)));
            format!("It is retired, so it no longer {}.", rules.join(" or "))
        }
        Loss::Dropped { rule: dropped } => format!("It no longer {}.", rule(dropped, code)),
        Loss::Unanchored { at } => format!("Its rules no longer apply to {}.", code(at)),
        Loss::Narrowed => {
            "Its rules applied to every file, and now only to its anchors.".to_owned()
        }
    }
}

pub fn how_to_excuse(id: &str) -> String {
    format!(
        "To allow an exception, put `{EXCUSE_MARKER} {id}` and your reason in a comment on that \
         line."
    )
}

impl Page {
    /// The place, the entry, what was done, and the entry's reason or the excuse.
    pub fn broken_rule(&mut self, broken: &BrokenRule) -> &mut Page {
        let (file, line) = (one_line(&broken.breach.file), broken.breach.line);
        let style = if broken.is_excused() { WARNING } else { BAD };
        self.put(style, format!("{file}:{line}"))
            .text(format!(": {}", clip(&broken.title, 200)))
            .put(FAINT, format!("  ({})", broken.id))
            .end()
            .indented(&breach(broken, in_backticks));
        match &broken.breach.excuse {
            Some(excuse) => self.indented(&format!("Excused: {excuse}")),
            None if broken.reason.is_empty() => self,
            None => self.indented(&format!("Why: {}", broken.reason)),
        }
    }
}
