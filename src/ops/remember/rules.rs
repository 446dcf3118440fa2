//! `--forbid` and `--require`, and the flags that take a rule away.

use anyhow::Result;

use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::base::text::some_of;
use crate::doubt::rules::{Holding, holding};
use crate::model::{Entry, Problem, Rule, RuleKind};
use crate::project::Project;
use crate::store::Stored;

/// Changes the rules in an entry's document, whose anchors must be in place already.
pub fn apply(
    project: &Project,
    stored: &mut Stored,
    added: &[Rule],
    removed: &[Rule],
) -> Result<()> {
    if added.is_empty() && removed.is_empty() {
        return Ok(());
    }
    let entry = stored.as_written();
    let mut rules = entry.rules.clone();
    for rule in removed {
        if !rules.contains(rule) {
            return Err(not_found(rule, &stored.entry.rules));
        }
        rules.retain(|own| own != rule);
    }
    for rule in added {
        if !rules.contains(rule) {
            must_be_usable(project, &entry, rule)?;
            rules.push(rule.clone());
        }
    }
    for kind in RuleKind::ALL {
        let patterns = patterns(&rules, kind);
        if patterns != self::patterns(&entry.rules, kind) {
            let written = stored.document.set_patterns(kind.key(), &patterns);
            written.map_err(Problem::into_error)?;
        }
    }
    Ok(())
}

fn patterns(rules: &[Rule], kind: RuleKind) -> Vec<&str> {
    let of_kind = rules.iter().filter(|rule| rule.kind == kind);
    of_kind.map(|rule| rule.pattern.as_str()).collect()
}

/// A requirement that fails from the start is nearly always a mistyped pattern.
fn must_be_usable(project: &Project, entry: &Entry, rule: &Rule) -> Result<()> {
    if let Err(fault) = rule.compile() {
        return Err(Code::Invalid.because(fault.message, fault.remedy));
    }
    if rule.kind == RuleKind::Require && entry.anchors.is_empty() {
        let message = "--require needs an anchor, to say which code must match";
        return Err(Code::Invalid.because(message, "add one with --anchor"));
    }
    let with_rule = Entry {
        rules: vec![rule.clone()],
        ..entry.clone()
    };
    match holding(project.tracker(), &with_rule)? {
        Holding::Matches(_) => Ok(()),
        Holding::Broken(pattern) => Err(Code::Invalid.because(
            format!("the anchored code does not match `{pattern}`"),
            remedy![
                "it is a regular expression, so put `\\` before a sign such as `(`; try it with ",
                Command::git("grep -E").value(pattern)
            ],
        )),
    }
}

fn not_found(rule: &Rule, rules: &[Rule]) -> anyhow::Error {
    let own = patterns(rules, rule.kind);
    let hint = if own.is_empty() {
        format!("it {} nothing", rule.kind.verb())
    } else {
        format!("it {} {}", rule.kind.verb(), some_of(&own, 10))
    };
    let message = format!("the entry does not {} `{}`", rule.kind.key(), rule.pattern);
    Code::NotFound.because(message, hint)
}
