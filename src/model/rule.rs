//! The rules that an entry may carry: patterns that its code must not gain, or must keep.
//!
//! A pattern arrives with every clone, so it is only data. The `regex` crate matches in time linear
//! in the text, and the limits here bound the other factor.

use regex::{Regex, RegexBuilder};
use regex_syntax::hir::{Hir, HirKind};
use serde::Serialize;

use super::{Entry, Problem, ProblemCode, Status};
use crate::base::text::clip;

pub const MAX_RULES: usize = 20;
const MAX_PATTERN_BYTES: usize = 1000;
const MAX_COMPILED_BYTES: usize = 1 << 20;
/// It is followed by an entry's id and a reason.
pub const EXCUSE_MARKER: &str = "git-memory: allow";
const MIN_ID_PREFIX: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Rule {
    pub kind: RuleKind,
    pub pattern: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RuleKind {
    /// No line that a change adds may match.
    Forbid,
    /// The anchored code must match.
    Require,
}

impl RuleKind {
    pub const ALL: [RuleKind; 2] = [RuleKind::Forbid, RuleKind::Require];

    /// Its key in the front matter, which is its flag too.
    pub fn key(self) -> &'static str {
        match self {
            RuleKind::Forbid => "forbid",
            RuleKind::Require => "require",
        }
    }

    /// As in "it forbids".
    pub fn verb(self) -> &'static str {
        match self {
            RuleKind::Forbid => "forbids",
            RuleKind::Require => "requires",
        }
    }
}

impl Rule {
    pub fn all_of(forbidden: Vec<String>, required: Vec<String>) -> Vec<Rule> {
        let of_kind = |(kind, patterns): (RuleKind, Vec<String>)| {
            patterns
                .into_iter()
                .map(move |pattern| Rule { kind, pattern })
        };
        RuleKind::ALL
            .into_iter()
            .zip([forbidden, required])
            .flat_map(of_kind)
            .collect()
    }

    /// Code that breaks the rule has one of these texts. Looking for them is far cheaper than
    /// compiling the pattern. Where nothing is known, it is the empty text.
    pub fn needles(&self) -> Vec<String> {
        let is_usable = self.kind == RuleKind::Forbid && self.pattern.len() <= MAX_PATTERN_BYTES;
        let parsed = is_usable.then(|| regex_syntax::parse(&self.pattern).ok());
        parsed
            .flatten()
            .map_or_else(|| vec![String::new()], |pattern| needles(&pattern))
    }

    pub fn compile(&self) -> Result<Regex, Problem> {
        let refusal = |cause: &str, remedy: &str| {
            let (key, pattern) = (self.kind.key(), clip(&self.pattern, 80));
            let message = format!("the pattern `{pattern}` in `{key}` {cause}");
            Problem::error(ProblemCode::Rule, 1, message, remedy)
        };
        let too_large = || refusal("is too large", "split it into simpler patterns");
        if self.pattern.len() > MAX_PATTERN_BYTES {
            return Err(too_large());
        }
        if self
            .pattern
            .contains(|c: char| c.is_control() && !c.is_whitespace())
        {
            let remedy = "put it in single quotation marks, in which `\\b` stays as it is";
            return Err(refusal("has a control character", remedy));
        }
        if self.needles().iter().all(|needle| needle.contains('\n')) {
            let remedy = "forbid the one line that matters most";
            return Err(refusal(
                "spans lines, and is matched one line at a time",
                remedy,
            ));
        }
        let built = RegexBuilder::new(&self.pattern)
            .multi_line(true)
            .size_limit(MAX_COMPILED_BYTES)
            .build();
        match built {
            Ok(regex) if regex.is_match("") && regex.is_match("x") => Err(refusal(
                "matches everything",
                "make it need some text; to match a sign such as `|`, put `\\` before it",
            )),
            Ok(regex) => Ok(regex),
            Err(regex::Error::Syntax(drawing)) => {
                let cause = drawing.lines().last().unwrap_or_default();
                Err(refusal(
                    &format!("is not valid: {}", cause.trim_start_matches("error: ")),
                    "write a regular expression, with `\\` before a sign that stands for itself",
                ))
            }
            Err(_) => Err(too_large()),
        }
    }
}

fn needles(pattern: &Hir) -> Vec<String> {
    let shortest = |texts: &Vec<String>| texts.iter().map(String::len).min();
    let found = match pattern.kind() {
        HirKind::Literal(text) => String::from_utf8(text.0.to_vec())
            .ok()
            .map(|text| vec![text]),
        HirKind::Capture(group) => Some(needles(&group.sub)),
        HirKind::Repetition(repeated) if repeated.min > 0 => Some(needles(&repeated.sub)),
        HirKind::Concat(parts) => parts.iter().map(needles).max_by_key(shortest),
        HirKind::Alternation(options) => Some(options.iter().flat_map(needles).collect()),
        _ => None,
    };
    found.unwrap_or_else(|| vec![String::new()])
}

impl Entry {
    /// The rules that count. Those of a proposal do not yet.
    pub fn binding_rules(&self) -> &[Rule] {
        if self.status.in_force() && self.status != Status::Proposed {
            &self.rules
        } else {
            &[]
        }
    }

    pub(super) fn rule_faults(&self) -> Vec<Problem> {
        let mut faults = Vec::new();
        for rule in &self.rules {
            let key = self.fields.field(rule.kind.key());
            let line = key.map_or(1, |field| field.line);
            if let Err(fault) = rule.compile() {
                faults.push(Problem { line, ..fault });
            } else if rule.kind == RuleKind::Require && self.anchors.is_empty() {
                let message = "`require` needs an anchor, to say which code must match";
                let remedy = "add one with --anchor, or drop the rule with --unrequire";
                faults.push(Problem::error(ProblemCode::Rule, line, message, remedy));
            }
        }
        faults
    }
}

/// The reason that a line of code gives for breaking the rules of this entry. A marker with no
/// reason excuses nothing.
pub fn excuse<'a>(line: &'a str, id: &str) -> Option<&'a str> {
    line.split(EXCUSE_MARKER).skip(1).find_map(|marked| {
        let marked = marked.strip_prefix(' ')?.trim_start();
        let (named, reason) = marked.split_once([' ', ':', ','])?;
        let reason = reason.trim().trim_end_matches("-->").trim_end_matches("*/");
        let reason = reason.trim_matches([' ', ':', '-']);
        let is_ours = named == id || named.len() >= MIN_ID_PREFIX && id.starts_with(named);
        (is_ours && reason.contains(char::is_alphanumeric)).then_some(reason)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(pattern: &str) -> String {
        let (kind, pattern) = (RuleKind::Forbid, pattern.to_owned());
        Rule { kind, pattern }.compile().unwrap_err().message
    }

    #[test]
    fn a_pattern_that_cannot_serve_is_refused_with_its_cause() {
        assert!(refusal("print(").ends_with("unclosed group"));
        assert!(refusal("(?<!a)b").contains("look-around"));
        assert!(refusal("\u{8}a").contains("control character"));
        assert!(refusal(r"a\nb").contains("one line at a time"));
        assert!(refusal("a|").ends_with("matches everything"));
        assert!(refusal("((a{100}){100}){100}").ends_with("too large"));
    }

    proptest::proptest! {
        #[test]
        fn a_line_that_matches_has_a_needle(
            pattern in r"(a|b|ab|\||\(|\)|\(\?i\)|\*|\?|\+|\.|\\b){1,7}",
            line in "[abA ]{0,6}",
        ) {
            let rule = Rule { kind: RuleKind::Forbid, pattern };
            let matches = rule.compile().is_ok_and(|regex| regex.is_match(&line));
            let has_needle = rule.needles().iter().any(|needle| line.contains(needle));
            proptest::prop_assert!(has_needle || !matches);
        }
    }

    #[test]
    fn the_needle_is_the_longest_text_that_every_match_has() {
        let rule = &Rule::all_of(vec![r"^\s*(import|from) requests\b".into()], Vec::new())[0];
        assert_eq!(rule.needles(), [" requests"]);
    }

    #[test]
    fn an_excuse_needs_the_entrys_id_and_a_reason() {
        let of = |line| excuse(line, "7k2m9x4q");
        assert_eq!(of("x /* git-memory: allow 7k2m: a test */"), Some("a test"));
        assert_eq!(of("# git-memory: allow 7k2m9x4q old API"), Some("old API"));
        assert_eq!(of("<!-- git-memory: allow 7k2m9x4q -->"), None);
        assert_eq!(of("# git-memory: allow p3w8e1ab: another's"), None);
        assert_eq!(of("# git-memory: allow 7: too short"), None);
    }
}
