//! Pairs the brackets of code that may not be valid.

use std::collections::HashMap;

use crate::anchor::lang::lexer::{Kind, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bracket {
    /// With the position of the token that closes it.
    Opens(usize),
    NeverClosed,
    /// Any other token.
    None,
}

/// If the braces do not add up, one is missing or spare, and only indentation can tell which.
pub fn pair(tokens: &[Token<'_>]) -> Vec<Bracket> {
    let by_nesting = Pairing::of(tokens, Trust::Nesting);
    if by_nesting.braces_add_up {
        by_nesting.brackets
    } else {
        Pairing::of(tokens, Trust::Indentation).brackets
    }
}

#[derive(PartialEq, Eq)]
enum Trust {
    Nesting,
    Indentation,
}

/// No search goes back over more brackets or tokens than these.
const MAX_LOOKBACK: usize = 50;

struct Pairing<'t, 'a> {
    tokens: &'t [Token<'a>],
    brackets: Vec<Bracket>,
    open: Vec<usize>,
    /// The indentation of the first line in a bracket, by the bracket's position.
    first_indents: HashMap<usize, usize>,
    /// For each `#if` that has not ended, the innermost bracket that was open at it.
    conditions: Vec<Option<usize>>,
    /// While brackets are passed over, the number of conditions at which that began.
    skipping: Option<usize>,
    braces_add_up: bool,
}

impl<'t, 'a> Pairing<'t, 'a> {
    fn of(tokens: &'t [Token<'a>], trust: Trust) -> Pairing<'t, 'a> {
        let mut pairing = Pairing {
            tokens,
            brackets: vec![Bracket::None; tokens.len()],
            open: Vec::new(),
            first_indents: HashMap::new(),
            conditions: Vec::new(),
            skipping: None,
            braces_add_up: true,
        };
        for (position, token) in tokens.iter().enumerate() {
            if let Some(directive) = token.directive() {
                pairing.follow(directive);
                continue;
            }
            if pairing.skipping.is_some() {
                continue;
            }
            match (token.kind, token.text) {
                (Kind::Sign, ")") => pairing.close("(", position),
                (Kind::Sign, "]") => pairing.close("[", position),
                (Kind::Sign, "}") if trust == Trust::Indentation && pairing.is_spare(token) => {}
                (Kind::Sign, "}") => pairing.close("{", position),
                (_, text) => {
                    if trust == Trust::Indentation && token.begins_line {
                        pairing.give_up_on_those_left_at(position);
                    }
                    if matches!(text, "(" | "[" | "{") {
                        pairing.brackets[position] = Bracket::NeverClosed;
                        pairing.open.push(position);
                    }
                }
            }
        }
        pairing.braces_add_up &= pairing.open.iter().all(|&open| tokens[open].text != "{");
        pairing
    }

    /// Each branch of an `#if` may open the same block in its own way. Then only the first counts.
    fn follow(&mut self, directive: &str) {
        let innermost = self.open.last().copied();
        let before_branch = self.conditions.last();
        let branch_is_unbalanced = before_branch.is_some_and(|&then| then != innermost);
        match directive {
            "if" | "ifdef" | "ifndef" => self.conditions.push(innermost),
            "else" | "elif" | "elseif" if branch_is_unbalanced => {
                self.skipping.get_or_insert(self.conditions.len());
            }
            "endif" => {
                self.skipping
                    .take_if(|began| *began == self.conditions.len());
                self.conditions.pop();
            }
            _ => {}
        }
    }

    /// A brace closes over other brackets that were left open, but they do not close over a brace.
    fn close(&mut self, opening: &str, position: usize) {
        let text = |open: &usize| self.tokens[*open].text;
        let mut innermost_first = self.open.iter().rev().take(MAX_LOOKBACK);
        match innermost_first.position(|open| text(open) == opening || text(open) == "{") {
            Some(skipped) if text(&self.open[self.open.len() - 1 - skipped]) == opening => {
                let depth = self.open.len() - 1 - skipped;
                self.brackets[self.open[depth]] = Bracket::Opens(position);
                self.open.truncate(depth);
            }
            _ => self.braces_add_up &= opening != "{",
        }
    }

    /// Whether a closing brace is indented more than the line that it would close.
    fn is_spare(&self, brace: &Token<'_>) -> bool {
        let mut open = self
            .open
            .iter()
            .rev()
            .take(MAX_LOOKBACK)
            .map(|&open| &self.tokens[open]);
        let opening = open.find(|token| token.text == "{");
        brace.begins_line && opening.is_some_and(|opening| brace.indent > opening.indent)
    }

    /// A line is outside a bracket if it is indented less than the bracket's first line, and no
    /// more than the line that opened it. Labels may stand anywhere.
    fn give_up_on_those_left_at(&mut self, position: usize) {
        let token = &self.tokens[position];
        let next = self.tokens.get(position + 1);
        if token.text == "case" || next.is_some_and(|next| next.text == ":") {
            return;
        }
        while let Some(&open) = self.open.last() {
            let first_indent = *self.first_indents.entry(open).or_insert(token.indent);
            let opening_indent = self.tokens[open].indent;
            let has_left = token.indent < first_indent && token.indent <= opening_indent;
            let never_entered = first_indent == opening_indent && self.must_indent(open);
            if !has_left && !never_entered {
                break;
            }
            self.open.pop();
        }
    }

    /// What a namespace holds is often not indented. Nor is a body, as against the last of the
    /// several lines of its head.
    fn must_indent(&self, open: usize) -> bool {
        let earliest = open.saturating_sub(MAX_LOOKBACK);
        let before = &self.tokens[earliest..open];
        let line_start = before
            .iter()
            .rposition(|token| token.begins_line)
            .unwrap_or(0);
        let (above, line) = before.split_at(line_start);
        let is_flat = line
            .iter()
            .any(|token| matches!(token.text, "namespace" | "extern"));
        let carries_on = line
            .first()
            .is_some_and(|first| matches!(first.text, ":" | "," | "->" | "where"))
            || above
                .last()
                .is_some_and(|last| matches!(last.text, "," | "("));
        !is_flat && !carries_on
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::anchor::lang::Language;
    use crate::anchor::lang::lexer::tokens;

    /// For each opening brace, the line that closes it.
    fn closing_lines(source: &str) -> Vec<Option<usize>> {
        let tokens = tokens(&Language::of("a.cc").unwrap().rules().lexicon(), source);
        let braces = tokens.iter().zip(pair(&tokens));
        braces
            .filter_map(|(token, bracket)| match (token.text, bracket) {
                ("{", Bracket::Opens(closing)) => Some(Some(tokens[closing].line)),
                ("{", Bracket::NeverClosed) => Some(None),
                _ => None,
            })
            .collect()
    }

    #[test]
    fn indentation_tells_which_brace_is_missing() {
        let source =
            "namespace n {\nvoid f() {\n  a;\nvoid g(int a,\n       int b) {\n  b;\n}\n}\n";
        assert_eq!(closing_lines(source), [Some(8), None, Some(7)]);
    }

    #[test]
    fn a_block_that_each_branch_opens_is_opened_once() {
        let source = "#if A\nvoid f() {\n#else\nvoid f(int) {\n#endif\n}\n";
        assert_eq!(closing_lines(source), [Some(6)]);
    }
}
