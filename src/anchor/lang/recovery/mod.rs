//! Reads a file in which the grammar finds errors.
//!
//! One error can cost a syntax tree the definitions after it, or their parents, and C++ with macros
//! has many. So the file is cut into pieces by its brackets and its layout, and each piece is
//! parsed by itself, between the heads of the blocks around it. What stands beside it then does not
//! matter.
//!
//! - A piece that parses gives the definitions and fingerprints that it would in a sound file.
//! - A piece that does not is named by its head and fingerprinted by its tokens, and its body is
//!   cut in turn.
//! - A piece with no name, or with a bracket that is never closed, stays unread.
//!
//! `merge` then adds what the tree of the whole file had to say.

mod brackets;
mod head;
mod mentions;
mod merge;
mod pieces;

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::ops::{ControlFlow, Range};
use std::rc::Rc;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use super::definitions;
use super::lexer::{self, Blocks, Kind, Lexicon, Token};
use super::rules::{HeadReader, Relation, Role, Rules};
use super::symbols::{self, Reading};
use crate::anchor::fingerprint::{Fingerprint, Scheme};
use crate::anchor::lines::Span;
use crate::anchor::outline::{Outline, Symbol, short_name};
pub use mentions::Mentions;
use pieces::{Block, Code, Piece};

/// Each level parses its code once more.
const MAX_DEPTH: usize = 10;
const LONG_PIECE_BYTES: usize = 3000;
/// How many stray lines may stand directly above a definition.
const MAX_STRAY_LINES: usize = 4;

/// The last two arguments are what the tree of the whole file gave.
pub fn outline(
    rules: &dyn Rules,
    parser: Parser,
    source: &str,
    by_grammar: Vec<Symbol>,
    sound_extents: HashMap<usize, usize>,
) -> Outline {
    let mut code = Code::new(rules.lexicon(), source);
    code.sound_extents = sound_extents;
    let mut recovery = Recovery {
        rules,
        parser,
        code: &code,
        readings: Vec::new(),
        unread: Vec::new(),
    };
    let top = Context {
        before: format!("{}\n", code.lexicon.opening_tag),
        ..Context::default()
    };
    recovery.read_all(0..code.tokens.len(), &top);
    Outline {
        symbols: merge::merge(symbols::symbols(&recovery.readings), by_grammar),
        has_errors: true,
        unread: recovery.unread,
        is_provisional: false,
    }
}

/// The digest of the definitions on these lines, by their tokens.
pub fn digest_of_lines(rules: &dyn Rules, source: &str, spans: &[Span]) -> String {
    let code = Code::new(rules.lexicon(), source);
    let mut streams = Vec::new();
    for &(first, last) in spans {
        let start = code.tokens.partition_point(|token| token.line < first);
        let end = code.tokens.partition_point(|token| token.line <= last);
        streams.push(stream(&code, &(start..end)));
    }
    streams.sort();
    Fingerprint::digest_of(&streams.concat())
}

struct Recovery<'r, 'a> {
    rules: &'r dyn Rules,
    parser: Parser,
    code: &'r Code<'a>,
    readings: Vec<Reading<'a>>,
    unread: Vec<Span>,
}

/// What is put around a piece, so that it parses as it would in its place.
#[derive(Clone, Default)]
struct Context {
    /// The heads of the blocks around it. Each ends a line.
    before: String,
    after: String,
    /// The full name of the innermost of them that has one.
    parent: Option<String>,
    depth: usize,
}

/// What the grammar makes of some code in its context.
struct Parsed {
    is_sound: bool,
    readings: Vec<Reading<'static>>,
    /// The first definition, which may be a mere scope.
    first: Option<Head>,
}

/// What a piece defines.
struct Head {
    /// With its parents.
    name: String,
    role: Role,
    relation: Relation,
}

impl Recovery<'_, '_> {
    fn read_all(&mut self, mut rest: Range<usize>, context: &Context) {
        while !rest.is_empty() {
            rest.start = match self.code.end_of_interjection(&rest) {
                Some(end) => end,
                None => self.read(&self.code.first_piece(&rest), context),
            };
        }
    }

    /// Returns the position up to which it has dealt with the piece.
    fn read(&mut self, piece: &Piece, context: &Context) -> usize {
        let code = self.code;
        let block = code.block(piece);
        let guessed = self
            .rules
            .head_reader()
            .and_then(|reader| self.head_by(reader, piece, context));
        // A namespace is often the whole file, which is known not to parse.
        let is_scope = guessed
            .as_ref()
            .is_some_and(|head| head.role == Role::Scope);
        let parsed = (!is_scope).then(|| self.parse_piece(piece, context));
        let parsed = match parsed {
            Some(parsed) if parsed.is_sound && agrees(&parsed, guessed.as_ref()) => {
                self.readings.extend(parsed.readings);
                return piece.end;
            }
            unsound => unsound,
        };

        let (by_grammar, by_piece) =
            parsed.map_or((Vec::new(), None), |parsed| (parsed.readings, parsed.first));
        let (head, has_sound_head) = match &block {
            _ if self.rules.head_reader().is_some() => (guessed, false),
            Some(block) => match self.parse_head(block, context) {
                parsed if parsed.is_sound => (parsed.first, true),
                parsed => {
                    let by_keyword = || self.head_by(head::by_keyword, &block.head, context);
                    (parsed.first.or_else(by_keyword), false)
                }
            },
            None => (by_piece, false),
        };

        match &head {
            Some(head) if head.role == Role::Scope => {}
            Some(head) if !code.is_unfinished(piece) => {
                self.add_by_tokens(piece, head, &by_grammar, context);
            }
            Some(_) => self.unread.push(code.span(piece)),
            None if has_sound_head => {}
            None => {
                let unnamed = block.as_ref().map_or(piece, |block| &block.head);
                // A stray line may stand directly above a definition.
                if let Some(&second) = self.later_lines(unnamed).first() {
                    self.unread.push(code.span(&(piece.start..second)));
                    return second;
                }
                self.unread.push(code.span(unnamed));
            }
        }
        if let Some(block) = block {
            self.read_body(&block, head, has_sound_head, context);
        }
        piece.end
    }

    fn read_body(
        &mut self,
        block: &Block,
        head: Option<Head>,
        has_sound_head: bool,
        outer: &Context,
    ) {
        let lexicon = &self.code.lexicon;
        let is_function = head
            .as_ref()
            .is_some_and(|head| head.role == Role::Function);
        let may_hold_definitions = if lexicon.has_macros {
            // The grammar of C would take much of what functions and values hold for definitions.
            !is_function && self.code.is_container(block)
        } else {
            !is_function || has_sound_head
        };
        if block.body.is_empty() || !may_hold_definitions {
            return;
        }
        if outer.depth == MAX_DEPTH {
            return self.unread.push(self.code.span(&block.body));
        }
        let mut inner = outer.clone();
        inner.depth += 1;
        let opening = match &head {
            _ if has_sound_head => Some(self.code.text(&block.head).to_owned()),
            Some(head) => Some(self.stand_in(block, head, outer)),
            None => None,
        };
        if let Some(opening) = opening {
            inner.before += &format!("{opening}\n");
            inner.after.insert_str(0, closing(lexicon));
        }
        if let Some(head) = head {
            inner.parent = Some(head.name);
        }
        self.read_all(block.body.clone(), &inner);
    }

    /// A head that parses and gives the same name, for one that does not parse.
    fn stand_in(&self, block: &Block, head: &Head, outer: &Context) -> String {
        let own = &head.name[outer
            .parent
            .as_ref()
            .map_or(0, |parent| parent.len() + 1)
            .min(head.name.len())..];
        let own = own.replace('.', "::");
        let indent = " ".repeat(self.code.tokens[block.head.start].indent);
        match self.code.lexicon.blocks {
            Blocks::Indented => format!("{indent}class {own}:"),
            Blocks::UpToEnd => format!("class {own}"),
            _ if head.role == Role::Scope => format!("namespace {own} {{"),
            _ => format!("class {own} {{"),
        }
    }

    fn add_by_tokens(
        &mut self,
        piece: &Piece,
        head: &Head,
        by_grammar: &[Reading<'_>],
        context: &Context,
    ) {
        // An anchor may have been made from a tree with errors, or before a stray line came to
        // stand above the definition.
        let digests_in = |readings: &[Reading<'_>]| {
            let own = readings
                .iter()
                .filter(|reading| short_name(&reading.name) == short_name(&head.name));
            Vec::from_iter(
                own.take(1)
                    .map(|reading| Fingerprint::digest_of(&reading.tokens)),
            )
        };
        let mut other_digests = digests_in(by_grammar);
        for start in self.later_lines(piece) {
            let shorter = start..piece.end;
            other_digests.push(Fingerprint::digest_of(&stream(self.code, &shorter)));
            let parsed = self.parse_piece(&shorter, context);
            if parsed.is_sound {
                other_digests.extend(digests_in(&parsed.readings));
            }
        }
        self.readings.push(Reading {
            name: head.name.clone(),
            role: head.role,
            span: self.code.span(piece),
            tokens: Rc::new(stream(self.code, piece)),
            scheme: Scheme::Tokens,
            other_digests,
            relation: head.relation,
        });
    }

    /// Where a piece would begin if its first lines were stray. An attribute is never that.
    fn later_lines(&self, piece: &Piece) -> Vec<usize> {
        let (code, tokens) = (self.code, &self.code.tokens);
        if code.after_attributes(piece) > piece.start || tokens[piece.start].text == "template" {
            return Vec::new();
        }
        let before_body = code
            .outermost(piece)
            .take_while(|&at| tokens[at].text != "{");
        let begins_beside =
            |&at: &usize| tokens[at].begins_line && tokens[at].indent <= tokens[piece.start].indent;
        before_body
            .skip(1)
            .filter(begins_beside)
            .take(MAX_STRAY_LINES)
            .collect()
    }

    fn head_by(&self, reader: HeadReader, piece: &Piece, context: &Context) -> Option<Head> {
        let defined = reader(&self.code.outermost_tokens(piece))?;
        Some(Head {
            name: match &context.parent {
                Some(parent) => format!("{parent}.{}", defined.name),
                None => defined.name,
            },
            role: defined.role,
            relation: Relation::Overload,
        })
    }

    fn parse_piece(&mut self, piece: &Piece, context: &Context) -> Parsed {
        self.parse(
            self.code.text(piece),
            self.code.tokens[piece.start].line,
            context,
        )
    }

    /// Parses a block with nothing in it. Most errors are in bodies.
    fn parse_head(&mut self, block: &Block, context: &Context) -> Parsed {
        let lexicon = &self.code.lexicon;
        let nothing = match lexicon.blocks {
            Blocks::Indented => " pass",
            _ if lexicon.is_shell => " :",
            _ => "",
        };
        let text = format!(
            "{}{nothing}\n{}",
            self.code.text(&block.head),
            closing(lexicon)
        );
        self.parse(&text, self.code.tokens[block.head.start].line, context)
    }

    /// Getting past errors is slow, and of a long piece it is enough to know that it has one.
    fn tree_of(&mut self, source: &str) -> Option<Tree> {
        let mut stop_at_error = |state: &ParseState| {
            if state.has_error() && source.len() > LONG_PIECE_BYTES {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let options = ParseOptions::new().progress_callback(&mut stop_at_error);
        let source = self.rules.made_safe(source);
        let mut read = |from: usize, _| source.as_bytes().get(from..).unwrap_or_default();
        // Or it would go on where it was last stopped.
        self.parser.reset();
        self.parser
            .parse_with_options(&mut read, None, Some(options))
    }

    /// `text` begins on this line of the file.
    fn parse(&mut self, text: &str, first_line: usize, context: &Context) -> Parsed {
        let source = format!("{}{text}\n{}", context.before, context.after);
        let Some(tree) = self.tree_of(&source) else {
            return Parsed {
                is_sound: false,
                readings: Vec::new(),
                first: None,
            };
        };
        let mut found = definitions::find(self.rules, tree.root_node(), &source);
        found
            .definitions
            .retain(|definition| definition.node.start_byte() >= context.before.len());
        let lines_before = context.before.matches('\n').count();
        let in_file = |line: usize| (first_line + line).saturating_sub(lines_before + 1);
        let is_inside = |name: &str| {
            context
                .parent
                .as_ref()
                .is_none_or(|parent| name.starts_with(parent))
        };
        let first = found
            .definitions
            .first()
            .filter(|first| is_inside(&first.name))
            .map(|first| Head {
                name: first.name.clone(),
                role: first.role,
                relation: first.relation.in_file(in_file),
            });

        let readings = symbols::read(self.rules, found.definitions, &source, Scheme::Definition);
        Parsed {
            is_sound: !found.has_errors,
            readings: symbols::detached(readings, in_file),
            first,
        }
    }
}

/// With a macro in it, a piece may parse as something that it is not.
fn agrees(parsed: &Parsed, guessed: Option<&Head>) -> bool {
    let Some(guessed) = guessed.filter(|head| head.role == Role::Function) else {
        return true;
    };
    parsed
        .readings
        .iter()
        .any(|reading| reading.name.starts_with(&guessed.name))
}

/// What ends a block, with a line end.
fn closing(lexicon: &Lexicon) -> &'static str {
    match lexicon.blocks {
        Blocks::Indented => "",
        Blocks::UpToEnd => "end\n",
        _ if lexicon.has_macros => "};\n",
        _ => "}\n",
    }
}

/// The tokens of a piece without layout, comments, trailing commas and a last semicolon. They are
/// stored data, as those of `tokens` are.
fn stream<'a>(code: &Code<'a>, piece: &Range<usize>) -> Vec<Cow<'a, str>> {
    let tokens = &code.tokens[piece.clone()];
    // Where indentation makes the blocks, each statement is marked with its depth.
    let mut statements = BTreeSet::new();
    if code.lexicon.blocks == Blocks::Indented {
        statements.extend(
            code.outermost(piece)
                .filter(|&at| code.tokens[at].begins_line),
        );
    }
    let indents = BTreeSet::from_iter(statements.iter().map(|&at| code.tokens[at].indent));

    let mut stream = Vec::new();
    for (offset, token) in tokens.iter().enumerate() {
        if statements.contains(&(piece.start + offset)) {
            stream.push(format!("\n{}", indents.range(..token.indent).count()).into());
        }
        match (token.text, tokens.get(offset + 1).map(|next| next.text)) {
            (",", Some(")" | "]" | "}")) | (";", None) => {}
            _ if token.kind == Kind::Directive => {
                stream.extend(words_of_directive(&code.lexicon, token));
            }
            (text, _) => stream.push(text.into()),
        }
    }
    stream
}

fn words_of_directive<'a>(
    lexicon: &Lexicon,
    directive: &Token<'a>,
) -> impl Iterator<Item = Cow<'a, str>> {
    let after_sign = lexer::tokens(lexicon, &directive.text[1..]);
    let texts = after_sign.into_iter().map(|token| token.text);
    ["#"].into_iter().chain(texts).map(Cow::Borrowed)
}
