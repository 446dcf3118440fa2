//! Cuts tokens into statements and declarations, and those into a head and a body, by brackets and
//! layout alone.

use std::collections::HashMap;
use std::ops::Range;

use super::brackets::{self, Bracket};
use crate::anchor::lang::c_head::is_macro;
use crate::anchor::lang::lexer::{self, Blocks, Kind, Lexicon, Token};
use crate::anchor::lines::Span;

/// Positions of tokens. It is never empty.
pub type Piece = Range<usize>;

/// A line that begins with one of these carries on the statement before it.
const CONTINUATIONS: [&str; 19] = [
    "{", "=", ">", "where", "else", "elif", "elsif", "when", "except", "catch", "rescue",
    "finally", "ensure", "end", "then", "do", "done", "fi", "esac",
];
/// A macro directly above one of these is no part of it.
const OPENERS: [&str; 9] = [
    "template",
    "namespace",
    "class",
    "struct",
    "typedef",
    "using",
    "public",
    "protected",
    "private",
];

pub struct Code<'a> {
    pub source: &'a str,
    pub lexicon: Lexicon,
    pub tokens: Vec<Token<'a>>,
    brackets: Vec<Bracket>,
    /// Where the definitions end that the grammar has read without error, by where they begin. In
    /// bytes. No cut is made inside one.
    pub sound_extents: HashMap<usize, usize>,
}

pub struct Block {
    /// It ends with the opening brace, if there is one.
    pub head: Piece,
    /// It may be empty.
    pub body: Range<usize>,
}

impl<'a> Code<'a> {
    pub fn new(lexicon: Lexicon, source: &'a str) -> Code<'a> {
        let tokens = lexer::tokens(&lexicon, source);
        Code {
            source,
            lexicon,
            brackets: brackets::pair(&tokens),
            tokens,
            sound_extents: HashMap::new(),
        }
    }

    /// The piece that begins with the first of these tokens.
    pub fn first_piece(&self, within: &Range<usize>) -> Piece {
        let start = within.start;
        if self.tokens[start].kind == Kind::Directive {
            return start..start + 1;
        }
        let after_attributes = self.after_attributes(within);
        let sound_up_to = self.sound_end(start);
        let mut is_open = false;
        let mut has_parameters = false;
        for position in self.outermost(within) {
            is_open |= self.brackets[position] == Bracket::NeverClosed;
            has_parameters |= self.tokens[position].text == "(";
            let end = self.after(position).min(within.end);
            if end == within.end
                || end <= after_attributes
                || Some(self.tokens[end].start) < sound_up_to
            {
                continue;
            }
            let ends_here = if is_open || self.lexicon.blocks != Blocks::BracesAndSemicolons {
                self.begins_statement(start, end)
            } else {
                self.ends_with_sign(start..end, has_parameters)
            };
            if ends_here {
                return start..end;
            }
        }
        within.clone()
    }

    /// The positions of the tokens that stand in no bracket. Of a bracket it gives the opening one.
    pub fn outermost(&self, piece: &Piece) -> impl Iterator<Item = usize> {
        let end = piece.end;
        std::iter::successors(Some(piece.start), |&position| {
            (position < self.tokens.len()).then(|| self.after(position))
        })
        .take_while(move |&position| position < end)
    }

    pub fn outermost_tokens(&self, piece: &Piece) -> Vec<&Token<'a>> {
        self.outermost(piece).map(|at| &self.tokens[at]).collect()
    }

    /// Whether it leaves a bracket open, so that there is no telling where it should end.
    pub fn is_unfinished(&self, piece: &Piece) -> bool {
        self.outermost(piece)
            .any(|position| self.brackets[position] == Bracket::NeverClosed)
    }

    pub fn block(&self, piece: &Piece) -> Option<Block> {
        let after_attributes = self.after_attributes(piece);
        let (opened, closed) = match self.lexicon.blocks {
            Blocks::BracesAndSemicolons | Blocks::BracesAndLines => {
                let mut braces = self
                    .outermost(piece)
                    .filter(|&at| self.tokens[at].text == "{");
                let is_open = |&at: &usize| self.brackets[at] == Bracket::NeverClosed;
                let brace = match self.outermost(piece).find(is_open) {
                    Some(open) => braces.find(|&brace| brace >= open)?,
                    None => braces.last()?,
                };
                match self.brackets[brace] {
                    Bracket::Opens(closing) => (brace + 1, closing.min(piece.end)),
                    _ => (brace + 1, piece.end),
                }
            }
            Blocks::Indented | Blocks::UpToEnd => {
                let begins_body =
                    |&at: &usize| at > after_attributes && self.tokens[at].begins_line;
                let opened = self.outermost(piece).find(begins_body)?;
                let has_end = self.lexicon.blocks == Blocks::UpToEnd
                    && self.tokens[piece.end - 1].text == "end";
                (opened, piece.end - usize::from(has_end))
            }
        };
        Some(Block {
            head: piece.start..opened,
            body: opened..closed,
        })
    }

    /// Whether a block of C or C++ may be a type or a namespace.
    pub fn is_container(&self, block: &Block) -> bool {
        let mut head = self.tokens[block.head.clone()].iter();
        head.any(|token| {
            matches!(
                token.text,
                "class" | "struct" | "union" | "namespace" | "extern"
            )
        })
    }

    /// With the indentation of its first line.
    pub fn text(&self, piece: &Piece) -> &'a str {
        let start = self.tokens[piece.start].start;
        let start = self.source[..start].trim_end_matches([' ', '\t']).len();
        &self.source[start..self.tokens[piece.end - 1].end()]
    }

    pub fn span(&self, piece: &Piece) -> Span {
        (
            self.tokens[piece.start].line,
            self.tokens[piece.end - 1].last_line(),
        )
    }

    /// Passes over `@name(…)`, `[…]`, `#[…]` and the directives among them.
    pub fn after_attributes(&self, piece: &Piece) -> usize {
        let tokens = &self.tokens[..piece.end];
        let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
        let is_word = |at: usize| tokens.get(at).is_some_and(|token| token.kind == Kind::Word);
        let has_semicolons = self.lexicon.blocks == Blocks::BracesAndSemicolons;
        let mut at = piece.start;
        while at < piece.end {
            if text(at) == "@" && is_word(at + 1) {
                at += 2;
                while matches!(text(at), "." | ":") && is_word(at + 1) {
                    at += 2;
                }
                if text(at) == "(" && !tokens[at].begins_line {
                    at = self.after(at);
                }
            } else if text(at) == "[" && has_semicolons {
                at = self.after(at);
            } else if text(at) == "#" && text(at + 1) == "[" {
                at = self.after(at + 1);
            } else if at > piece.start && tokens[at].kind == Kind::Directive {
                at += 1;
            } else {
                break;
            }
        }
        at.min(piece.end)
    }

    /// A definition that lacks its own end may parse by taking that of its parent, which is
    /// indented less.
    fn sound_end(&self, start: usize) -> Option<usize> {
        let first = &self.tokens[start];
        let &end = self.sound_extents.get(&first.start)?;
        let last = self.tokens[..self.tokens.partition_point(|token| token.start < end)].last()?;
        (last.indent >= first.indent).then_some(end)
    }

    fn after(&self, position: usize) -> usize {
        match self.brackets[position] {
            Bracket::Opens(closing) => closing + 1,
            _ => position + 1,
        }
    }

    /// A directive, a spare bracket, `<?php`, `public:` or a macro on a line of its own stands
    /// between declarations, and defines nothing. This gives its end, if the tokens begin with one.
    pub fn end_of_interjection(&self, within: &Range<usize>) -> Option<usize> {
        let start = within.start;
        let tokens = &self.tokens[..within.end];
        let first = &tokens[start];
        let is_directive = first.directive().is_some_and(|name| name != "define");
        if is_directive || matches!(first.text, "}" | ")" | "]" | ";") {
            return Some(start + 1);
        }
        let tag = self.lexicon.opening_tag;
        if !tag.is_empty() && self.source[first.start..].starts_with(tag) {
            let in_tag = |token: &&Token<'_>| token.start < first.start + tag.len();
            return Some(start + tokens[start..].iter().take_while(in_tag).count());
        }
        if !self.lexicon.has_macros || first.kind != Kind::Word {
            return None;
        }
        let is_label = tokens.get(start + 1)?.text == ":";
        if is_label || matches!(first.text, "public" | "protected" | "private") {
            // Qt adds a word, as in `public slots:`.
            let colon = tokens[start..]
                .iter()
                .take(3)
                .position(|token| token.text == ":")?;
            return Some(start + colon + 1);
        }
        let has_arguments = tokens.get(start + 1)?.text == "(";
        let end = if has_arguments {
            self.after(start + 1)
        } else {
            start + 1
        };
        let next = tokens.get(end)?;
        let stands_alone = next.follows_blank_line
            || next.kind == Kind::Directive
            || OPENERS.contains(&next.text)
            || ["BEGIN", "END", "Q_OBJECT"]
                .iter()
                .any(|word| first.text.contains(word));
        (is_macro(first.text) && next.begins_line && next.text != "{" && stands_alone)
            .then_some(end)
    }

    /// Whether the token at `next` begins a statement beside the one at `start`, by its
    /// indentation.
    fn begins_statement(&self, start: usize, next: usize) -> bool {
        let token = &self.tokens[next];
        let first = &self.tokens[start];
        if !token.begins_line {
            return false;
        }
        if self.lexicon.blocks == Blocks::UpToEnd {
            let last = &self.tokens[next - 1];
            if last.text == "end" && last.begins_line && last.indent == first.indent {
                return true;
            }
            // A heredoc or a constant in it may begin at the margin.
            let opens_block = |token: &Token<'_>| matches!(token.text, "def" | "class" | "module");
            let is_one_line = last.line == first.line && token.indent == first.indent;
            if opens_block(first) && !opens_block(token) && !is_one_line {
                return false;
            }
        }
        token.indent <= first.indent
            && !CONTINUATIONS.contains(&token.text)
            && !self.is_primary_constructor(next)
    }

    /// In Kotlin, the line after `class Store` may be `internal constructor(…) {`.
    fn is_primary_constructor(&self, position: usize) -> bool {
        let mut line = self.tokens[position..].iter().take(4);
        position >= 2
            && self.tokens[position - 2].text == "class"
            && line.any(|token| token.text == "constructor")
    }

    /// Whether a piece is complete, in a language whose line ends mean nothing.
    fn ends_with_sign(&self, piece: Piece, has_parameters: bool) -> bool {
        let first = self.tokens[piece.start].text;
        let next = &self.tokens[piece.end];
        match self.tokens[piece.end - 1].text {
            ";" => true,
            "}" if first == "typedef" => false,
            // A name may follow the body of a type, and signs may follow a value in braces.
            "}" if !next.begins_line => {
                next.kind == Kind::Word && has_parameters && !CONTINUATIONS.contains(&next.text)
            }
            "}" => {
                !CONTINUATIONS.contains(&next.text) && !matches!(next.text, "," | ";" | "." | ">")
            }
            // What lacks its semicolon must not take the next declaration in.
            _ => {
                first != "template"
                    && next.follows_blank_line
                    && self.begins_statement(piece.start, piece.end)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::anchor::lang::Language;

    fn pieces<'a>(file: &str, source: &'a str) -> Vec<&'a str> {
        let code = Code::new(Language::of(file).unwrap().rules().lexicon(), source);
        let mut rest = 0..code.tokens.len();
        let mut texts = Vec::new();
        while !rest.is_empty() {
            let piece = match code.end_of_interjection(&rest) {
                Some(end) => rest.start..end,
                None => code.first_piece(&rest),
            };
            texts.push(code.text(&piece).trim());
            rest.start = piece.end;
        }
        texts
    }

    #[test]
    fn code_is_cut_between_its_declarations() {
        for (file, wanted) in [
            (
                "a.cc",
                &[
                    "BEGIN_SPACE",
                    "public:",
                    "#if A",
                    "API\nint f() {}",
                    "A() : a{1}\n{}",
                    "struct {} a;",
                ][..],
            ),
            (
                "a.cs",
                &["[A]\n#endif\nint P { get; } = 1;", "int F() => 1;"],
            ),
            (
                "a.kt",
                &[
                    "@A(1)\nfun f()\n{\n}",
                    "val a = 1\n  get() = 2",
                    "@B val b = 2",
                    "class C",
                ],
            ),
            (
                "a.py",
                &[
                    "@a.b\ndef f(\na,\n):\n  pass",
                    "if a:\n  b\nelse:\n  c",
                    "d = 1",
                ],
            ),
            (
                "a.rb",
                &["def f\n  a\nrescue\n  b\nend", "A = <<B\nb\nB", "c"],
            ),
        ] {
            assert_eq!(pieces(file, &wanted.join("\n")), wanted);
        }
    }
}
