//! Ruby. Methods are named as its documentation names them: `Cart#total` is a method of instances,
//! and `Cart.build` one of the class.

use std::borrow::Cow;

use tree_sitter::Node;

use super::lexer::{Blocks, Lexicon};
use super::literals::{self, ContinuedLine};
use super::names;
use super::rules::{
    Candidate, Defined, Grammar, Grouping, Literal, Punctuation, Relation, Role, Rules, Visit,
};

/// Calls that define a method for each symbol that they are given.
const ATTRIBUTES: [&str; 4] = ["attr", "attr_reader", "attr_writer", "attr_accessor"];
/// Calls, of Ruby and of Rails, that define a method with the name of their first argument.
const DEFINERS: [&str; 7] = [
    "define_method",
    "alias_method",
    "scope",
    "belongs_to",
    "has_one",
    "has_many",
    "has_and_belongs_to_many",
];

const MAX_HEREDOC_NAME: usize = 250;

pub struct Ruby;

impl Rules for Ruby {
    fn grammars(&self) -> &'static [Grammar] {
        &[Grammar {
            name: "Ruby",
            endings: &["rb", "rake", "gemspec", "ru"],
            load: || tree_sitter_ruby::LANGUAGE.into(),
        }]
    }

    fn file_names(&self) -> &'static [&'static str] {
        &["Rakefile", "Gemfile", "Fastfile", "Podfile", "Vagrantfile"]
    }

    fn interpreters(&self) -> &'static [&'static str] {
        &["ruby"]
    }

    fn defines(&self, candidate: &Candidate<'_>) -> Option<Defined> {
        match candidate.node.kind() {
            "method" | "alias" => method(candidate, ""),
            "singleton_method" => match candidate.text(candidate.field("object")?) {
                "self" => method(candidate, ""),
                // Inside the class, `def Cart.build` is another way to say `def self.build`.
                _ if candidate.kind_above(0) == "body_statement" => method(candidate, ""),
                owner => method(candidate, &format!("{owner}.")),
            },
            "class" | "module" => candidate.named_by("name", Role::Other),
            "assignment" | "operator_assignment" if !candidate.in_function => {
                let left = candidate.field("left")?;
                let is_constant = matches!(left.kind(), "constant" | "scope_resolution");
                is_constant.then(|| candidate.named_by("left", Role::Other))?
            }
            "simple_symbol" if !candidate.in_function => {
                let name = &candidate.text(candidate.node)[1..];
                match defining_call(candidate)? {
                    "attr_writer" => Some(Defined::new(format!("{name}="), Role::Function)),
                    _ => Some(Defined::new(name, Role::Function)),
                }
            }
            _ => None,
        }
    }

    fn joint(&self, candidate: &Candidate<'_>) -> char {
        let is_plain_method = match candidate.node.kind() {
            "method" | "alias" => true,
            "simple_symbol" => defining_call(candidate) != Some("scope"),
            _ => false,
        };
        let mut around = candidate.ancestors.iter().rev().map(Node::kind);
        let owner = around.find(|&kind| matches!(kind, "class" | "module" | "singleton_class"));
        if is_plain_method && owner != Some("singleton_class") {
            '#'
        } else {
            '.'
        }
    }

    /// A method replaces the earlier one, and a class that is opened again adds to it.
    fn relation(&self, candidate: &Candidate<'_>) -> Relation {
        candidate.relation_by_branch(&["else", "elsif", "when", "in_clause", "rescue"])
    }

    /// The scanner keeps the length of a heredoc's name in one byte. After a syntax error, it may
    /// take all from `'<<'` to the next quote for such a name.
    fn made_safe<'s>(&self, source: &'s str) -> Cow<'s, str> {
        let mut safe = Cow::Borrowed(source);
        for (at, _) in source.match_indices('<') {
            let name = source[at..].strip_prefix("<<").map(heredoc_name);
            if name.is_some_and(|name| name.len() >= MAX_HEREDOC_NAME) {
                safe.to_mut().replace_range(at..at + 2, ">>");
            }
        }
        safe
    }

    fn is_listed(&self, candidate: &Candidate<'_>) -> bool {
        candidate.node.kind() == "simple_symbol"
            && defining_call(candidate).is_some_and(|called| ATTRIBUTES.contains(&called))
    }

    /// `private def total` is one definition, and so is `attr_reader :total`.
    fn extends_to(&self, parent: Node<'_>, node: Node<'_>, _source: &str) -> bool {
        parent.kind() == "argument_list" || node.kind() == "argument_list"
    }

    fn is_trailer(&self, node: Node<'_>) -> bool {
        node.kind() == "heredoc_body"
    }

    fn is_ignored(&self, at: &Visit<'_>) -> bool {
        at.kind == "empty_statement"
    }

    fn literal(&self, at: &Visit<'_>) -> Option<Literal> {
        match at.kind {
            "string" => Some(Literal::String),
            "chained_string" => Some(Literal::Concatenation),
            // What `<<-` and `<<~` do to the lines shows in the body.
            "heredoc_beginning" => {
                let name = at.text.trim_start_matches(['<', '-', '~']);
                Some(Literal::Spelled(format!("<<{name}")))
            }
            "heredoc_body" => Some(Literal::Spelled(heredoc(at))),
            "regex" | "subshell" | "delimited_symbol" => Some(Literal::Verbatim),
            "integer" | "float" => Some(Literal::Number),
            _ => None,
        }
    }

    fn only_wraps(&self, at: &Visit<'_>, _inner: Node<'_>) -> bool {
        at.kind == "parenthesized_statements"
    }

    fn is_optional(&self, at: &Visit<'_>, punctuation: &Punctuation<'_>) -> bool {
        match (punctuation.token, at.kind) {
            ("(" | ")", "argument_list") => !punctuation.items.is_empty() || !needs_parentheses(at),
            ("(" | ")", "method_parameters") | (";" | "then", _) => true,
            ("{" | "}", "block") | ("do" | "end", "do_block") => true,
            // `a, = list` and `|a,|` take the first item.
            (",", "left_assignment_list" | "block_parameters") => false,
            _ => punctuation.is_trailing_comma(),
        }
    }

    /// A block has lost its braces, and must still differ from an argument.
    fn grouping(&self, node: Node<'_>) -> Grouping {
        match node.kind() {
            "block" | "do_block" => Grouping::Always("{"),
            "body_statement" | "block_body" | "then" | "do" => Grouping::IfSeveralStatements,
            "method_parameters" if node.named_child_count() > 0 => Grouping::Always("("),
            _ => Grouping::IfSeveralParts,
        }
    }

    fn quote_count(&self, _literal: &str) -> usize {
        1
    }

    fn string_content(&self, literal: &str, content: &str) -> String {
        if literal.starts_with('\'') {
            literals::single_quoted(content)
        } else {
            literals::unescaped(content, ContinuedLine::KeepsIndentation)
        }
    }

    fn is_interpolation(&self, node: Node<'_>) -> bool {
        node.kind() == "interpolation"
    }

    fn bindings(&self) -> &'static [(&'static str, &'static str)] {
        &[("assignment", "left"), ("block_parameters", "")]
    }

    fn lexicon(&self) -> Lexicon {
        Lexicon {
            blocks: Blocks::UpToEnd,
            block_comment: Some(("=begin", "\n=end")),
            heredoc: Some("<<"),
            has_regex_literals: true,
            ..Lexicon::SCRIPT
        }
    }
}

/// The name may be an operator, such as `<=>`.
fn method(candidate: &Candidate<'_>, owner: &str) -> Option<Defined> {
    let name = candidate
        .text(candidate.field("name")?)
        .trim_start_matches(':');
    Some(Defined::new(
        names::compact(&format!("{owner}{name}")),
        Role::Function,
    ))
}

/// The method that is called with this symbol, if it makes a definition of it.
fn defining_call<'a>(symbol: &Candidate<'a>) -> Option<&'a str> {
    let [.., call, arguments] = symbol.ancestors else {
        return None;
    };
    if arguments.kind() != "argument_list" || call.child_by_field_name("receiver").is_some() {
        return None;
    }
    let called = symbol.text(call.child_by_field_name("method")?);
    let is_first = arguments.named_child(0) == Some(symbol.node);
    (ATTRIBUTES.contains(&called) || is_first && DEFINERS.contains(&called)).then_some(called)
}

/// Without them, `super()` would pass the method's arguments on, and `Total()` would be a constant.
fn needs_parentheses(no_arguments: &Visit<'_>) -> bool {
    let before = &no_arguments.source[..no_arguments.node.start_byte()];
    let mut words = before.rsplit(|c: char| !c.is_alphanumeric() && c != '_');
    words
        .next()
        .is_some_and(|called| called == "super" || called.starts_with(char::is_uppercase))
}

/// What the scanner would take for the name, in the text after a `<<`.
fn heredoc_name(text: &str) -> &str {
    let text = text.strip_prefix(['~', '-']).unwrap_or(text);
    let name = match text.chars().next() {
        Some(quote @ ('\'' | '"' | '`')) => text[1..].split(quote).next(),
        _ => text
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .next(),
    };
    name.unwrap_or_default()
}

/// Only `<<~` takes the indentation off the lines. The last of them holds the name.
fn heredoc(body: &Visit<'_>) -> String {
    let (lines, end) = body.text.rsplit_once('\n').unwrap_or(("", body.text));
    let name = end.trim();
    let before = &body.source[..body.node.start_byte()];
    let mut openings = before.rmatch_indices("<<").map(|(at, _)| &before[at + 2..]);
    match openings.find(|opening| heredoc_name(opening) == name) {
        Some(opening) if opening.starts_with('~') => literals::unindented(body.text),
        _ => format!("{lines}\n{name}"),
    }
}
