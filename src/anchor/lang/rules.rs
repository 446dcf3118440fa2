//! What a language has to say about itself.
//!
//! Fingerprints are stored in entries. Once a language is released, a rule that changes the tokens
//! of any definition makes its anchors stale, and needs a new version in `fingerprint`.

use std::borrow::Cow;

use tree_sitter::Node;

use super::lexer::{Lexicon, Token};
use super::literals::{self, ContinuedLine};
use super::names;
use crate::anchor::lines::Span;

/// The rules for one language, or for a family whose grammars share their kinds of nodes.
///
/// The first two methods are enough for anchors that survive new layout and comments. The others
/// make them survive what the language's formatters do besides. A grammar's kinds of nodes and
/// their fields are listed in `src/node-types.json` of its crate.
pub trait Rules {
    fn grammars(&self) -> &'static [Grammar];

    /// What a node defines, if anything. The names of the definitions around it are added later.
    fn defines(&self, candidate: &Candidate<'_>) -> Option<Defined>;

    /// Files without an ending that the first grammar reads.
    fn file_names(&self) -> &'static [&'static str] {
        &[]
    }

    /// The programs that a script's `#!` line may name.
    fn interpreters(&self) -> &'static [&'static str] {
        &[]
    }

    /// The sign between a definition's name and that of its parent.
    fn joint(&self, _candidate: &Candidate<'_>) -> char {
        '.'
    }

    fn relation(&self, _candidate: &Candidate<'_>) -> Relation {
        Relation::Overload
    }

    /// The text for the grammar to read, without what would make its scanner abort the process.
    /// Every byte keeps its place, and tokens are still taken from the real text.
    fn made_safe<'s>(&self, source: &'s str) -> Cow<'s, str> {
        source.into()
    }

    // Where a definition begins and ends.

    /// Whether a node is a function without a name, whose variables are nevertheless local.
    fn is_anonymous_function(&self, _node: Node<'_>) -> bool {
        false
    }

    /// Whether the parent of a definition is part of it, as an `export` is. It is then asked of
    /// that parent's parent, and so on.
    fn extends_to(&self, _parent: Node<'_>, _node: Node<'_>, _source: &str) -> bool {
        false
    }

    /// Whether it is one of several names that a declaration may list. The others then do not
    /// count.
    fn is_listed(&self, _candidate: &Candidate<'_>) -> bool {
        false
    }

    /// Whether a node belongs to the definition that follows it, as a decorator does.
    fn is_attribute(&self, _node: Node<'_>) -> bool {
        false
    }

    /// Whether a node belongs to the definition before it, as the text of a heredoc does.
    fn is_trailer(&self, _node: Node<'_>) -> bool {
        false
    }

    // Which of its tokens count.

    fn is_comment(&self, node: Node<'_>) -> bool {
        is_comment(node)
    }

    /// Whether a node that is no comment counts for as little, as a docstring does.
    fn is_ignored(&self, _at: &Visit<'_>) -> bool {
        false
    }

    /// How to read a named node that is not simply the sum of its children.
    fn literal(&self, _at: &Visit<'_>) -> Option<Literal> {
        None
    }

    /// Whether a node only puts brackets around `inner`, its one named child.
    fn only_wraps(&self, at: &Visit<'_>, _inner: Node<'_>) -> bool {
        at.is_parenthesized()
    }

    /// Whether formatters add or remove this child of a node.
    fn is_optional(&self, _at: &Visit<'_>, punctuation: &Punctuation<'_>) -> bool {
        punctuation.is_trailing_comma()
    }

    /// Whether the grammar has no node for what ends a statement, nor for some of the comments
    /// beside that.
    fn hides_separators(&self) -> bool {
        false
    }

    fn grouping(&self, _node: Node<'_>) -> Grouping {
        Grouping::IfSeveralParts
    }

    // What a string holds. `literal` is the whole of it, with its prefix and quotes.

    /// What counts of the letters before the opening quote.
    fn string_prefix(&self, literal: &str) -> String {
        literals::split_prefix(literal).0.to_owned()
    }

    /// How many quotes stand at each end.
    fn quote_count(&self, literal: &str) -> usize {
        literals::quote_count(literal, &["\"\"\""])
    }

    /// One spelling for a stretch of the text between the quotes.
    fn string_content(&self, _literal: &str, content: &str) -> String {
        literals::unescaped(content, ContinuedLine::KeepsIndentation)
    }

    /// Whether a child of a string is code.
    fn is_interpolation(&self, _node: Node<'_>) -> bool {
        false
    }

    // What `behaviour` disregards. No fingerprint depends on these.

    /// Where a local variable gets its name: a kind of node, and the field that holds the name or
    /// the pattern. Parameters belong here only if no caller can name them.
    fn bindings(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// The parts of annotations that do nothing at run time: a kind of node, and its child's kind.
    fn annotations(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    // How `recovery` reads a file that does not parse.

    fn lexicon(&self) -> Lexicon {
        Lexicon::BRACES
    }

    /// Whether a node shows that the grammar went wrong, though it reports no error.
    fn is_misread(&self, _node: Node<'_>) -> bool {
        false
    }

    /// For a language whose grammar cannot even be trusted with the head of a definition.
    fn head_reader(&self) -> Option<HeadReader> {
        None
    }
}

/// Says what some tokens define. Of each bracket they have the opening token only.
pub type HeadReader = fn(&[&Token<'_>]) -> Option<Defined>;

pub struct Grammar {
    /// The language's name, for messages.
    pub name: &'static str,
    /// In lower case, without the dot.
    pub endings: &'static [&'static str],
    pub load: fn() -> tree_sitter::Language,
}

/// A node that may define something.
pub struct Candidate<'a> {
    pub node: Node<'a>,
    /// The root first.
    pub ancestors: &'a [Node<'a>],
    pub source: &'a str,
    /// A variable here would be local.
    pub in_function: bool,
}

pub struct Defined {
    /// It may have several parts, joined by dots.
    pub name: String,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Function,
    /// It announces a function or extends a type, and counts only in a file that lacks the
    /// definition itself.
    Prototype,
    /// A type, a module or a value.
    Other,
    /// It is no symbol, but lends its name to those inside it, as a namespace does.
    Scope,
}

/// What a definition does to the earlier ones of its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    /// Nothing, and their order does not matter.
    Overload,
    /// It makes them void or incomplete.
    Replacement,
    /// It is in a branch that runs instead of these lines, and replaces only those outside them.
    Alternative(Span),
}

impl Relation {
    /// For a branch of the preprocessor, whose extent the tree may not show.
    pub const ALTERNATIVE_TO_ALL: Relation = Relation::Alternative((0, usize::MAX));

    /// For a definition that was parsed apart from its file.
    pub fn in_file(self, line_in_file: impl Fn(usize) -> usize) -> Relation {
        match self {
            Relation::Alternative((first, last)) if self != Relation::ALTERNATIVE_TO_ALL => {
                Relation::Alternative((line_in_file(first), line_in_file(last)))
            }
            other => other,
        }
    }
}

impl Defined {
    pub fn new(name: impl Into<String>, role: Role) -> Defined {
        Defined {
            name: name.into(),
            role,
        }
    }
}

impl<'a> Candidate<'a> {
    pub fn parent(&self) -> Option<Node<'a>> {
        self.ancestors.last().copied()
    }

    /// The kind of the parent for 0, of the grandparent for 1, and so on. Empty above the root.
    pub fn kind_above(&self, steps: usize) -> &'a str {
        self.ancestors
            .iter()
            .rev()
            .nth(steps)
            .map_or("", Node::kind)
    }

    pub fn text(&self, node: Node<'_>) -> &'a str {
        text(node, self.source)
    }

    /// Its first named child of this kind.
    pub fn child(&self, kind: &str) -> Option<Node<'a>> {
        let mut cursor = self.node.walk();
        let mut children = self.node.named_children(&mut cursor);
        children.find(|child| child.kind() == kind)
    }

    pub fn field(&self, field: &str) -> Option<Node<'a>> {
        self.node.child_by_field_name(field)
    }

    pub fn field_is(&self, field: &str, kind: &str) -> bool {
        self.field(field).is_some_and(|node| node.kind() == kind)
    }

    /// For a language in which the last definition to run wins. The kinds are those of the branches
    /// that follow a first one, such as `else`.
    pub fn relation_by_branch(&self, later_branches: &[&str]) -> Relation {
        let line = |node: Node<'_>| node.start_position().row + 1;
        let pairs = self.ancestors.windows(2);
        let mut branches = pairs.filter(|pair| later_branches.contains(&pair[1].kind()));
        let Some(outermost) = branches.next() else {
            return Relation::Replacement;
        };
        let innermost = branches.next_back().unwrap_or(outermost);
        Relation::Alternative((line(outermost[0]), line(innermost[1])))
    }

    /// The definition whose name stands in this field.
    pub fn named_by(&self, field: &str, role: Role) -> Option<Defined> {
        let name = names::plain(text(self.field(field)?, self.source));
        Some(Defined { name, role })
    }
}

/// A node that is being turned into tokens.
pub struct Visit<'a> {
    pub node: Node<'a>,
    pub kind: &'a str,
    pub text: &'a str,
    /// The kind of its parent, passing over those that only wrap it. Empty for the definition.
    pub parent: &'a str,
    pub source: &'a str,
}

impl Visit<'_> {
    /// By the names that most grammars use.
    pub fn is_parenthesized(&self) -> bool {
        matches!(self.kind, "parenthesized_expression" | "parenthesized_type")
    }

    /// In `(a?.b).c` the parentheses end what is skipped when `a` is null.
    pub fn ends_optional_chain(&self) -> bool {
        let after = self.source.get(self.node.end_byte()..).unwrap_or_default();
        self.text.contains("?.") && after.trim_start().starts_with('.')
    }
}

pub enum Literal {
    /// It counts by what it holds, whatever its quotes.
    String,
    /// A string that counts as the same word without quotes would.
    QuotedName,
    /// Its children are strings, which count as one.
    Concatenation,
    Number,
    /// It counts letter for letter.
    Verbatim,
    /// It counts as this text, such as a long string without the indentation that is no part of it.
    Spelled(String),
    /// Code that the grammar does not parse, such as the body of a macro.
    Unparsed,
    /// Text whose words count, but not its line breaks.
    Prose,
}

/// A keyword or a sign among the children of a node.
pub struct Punctuation<'a> {
    pub token: &'a str,
    pub is_first: bool,
    /// The kind of the next child that is no comment.
    pub next: Option<&'a str>,
    /// The named children, without comments.
    pub items: &'a [Node<'a>],
}

impl Punctuation<'_> {
    pub fn is_trailing_comma(&self) -> bool {
        self.token == "," && matches!(self.next, None | Some(")" | "]" | "}" | ">" | "|"))
    }
}

/// When the tokens of a node are bracketed, so that the shape of the tree counts.
pub enum Grouping {
    IfSeveralParts,
    /// The same, with a bracket of its own. Or two statements could pass for one expression.
    IfSeveralStatements,
    Never,
    /// Even with one part or none, and with this token as the opening bracket.
    Always(&'static str),
}

/// By the names that most grammars use.
pub fn is_comment(node: Node<'_>) -> bool {
    node.kind().ends_with("comment")
}

pub fn text<'a>(node: Node<'_>, source: &'a str) -> &'a str {
    source.get(node.byte_range()).unwrap_or_default()
}
