//! Shell scripts, by the grammar of Bash: functions, and the variables that are set outside them.

use tree_sitter::Node;

use super::lexer::{Blocks, Lexicon};
use super::literals;
use super::rules::{
    Candidate, Defined, Grammar, Grouping, Literal, Punctuation, Relation, Role, Rules, Visit,
};

/// In double quotes, a backslash makes plain text of these. There are no codes such as `\n`.
const ESCAPED_SIGNS: &str = "\"$`";

pub struct Shell;

impl Rules for Shell {
    fn grammars(&self) -> &'static [Grammar] {
        &[Grammar {
            name: "shell",
            endings: &["sh", "bash", "zsh", "ksh", "bashrc", "zshrc", "envrc"],
            load: || tree_sitter_bash::LANGUAGE.into(),
        }]
    }

    fn interpreters(&self) -> &'static [&'static str] {
        &["sh", "bash", "dash", "ash", "ksh", "zsh"]
    }

    fn defines(&self, candidate: &Candidate<'_>) -> Option<Defined> {
        match candidate.node.kind() {
            "function_definition" => candidate.named_by("name", Role::Function),
            // `LANG=C sort` sets the variable for one command only.
            "variable_assignment"
                if !candidate.in_function
                    && candidate.kind_above(0) != "command"
                    && candidate.field_is("name", "variable_name") =>
            {
                candidate.named_by("name", Role::Other)
            }
            _ => None,
        }
    }

    fn relation(&self, candidate: &Candidate<'_>) -> Relation {
        candidate.relation_by_branch(&["else_clause", "elif_clause", "case_item"])
    }

    fn extends_to(&self, parent: Node<'_>, _node: Node<'_>, _source: &str) -> bool {
        parent.kind() == "declaration_command"
    }

    fn is_listed(&self, candidate: &Candidate<'_>) -> bool {
        candidate.kind_above(0) == "declaration_command"
    }

    fn literal(&self, at: &Visit<'_>) -> Option<Literal> {
        match at.kind {
            "string" | "raw_string" => Some(Literal::String),
            "heredoc_body" => Some(Literal::Spelled(heredoc(at))),
            "expansion" | "ansi_c_string" => Some(Literal::Verbatim),
            _ => None,
        }
    }

    fn is_optional(&self, at: &Visit<'_>, punctuation: &Punctuation<'_>) -> bool {
        matches!(
            (punctuation.token, at.kind),
            (";", _)
                | ("function" | "(" | ")", "function_definition")
                | ("(" | ";;", "case_item")
                | ("$(" | ")" | "`", "command_substitution")
        ) && at.kind != "c_style_for_statement"
    }

    /// Nothing but line ends parts commands, and a substitution has lost its signs.
    fn grouping(&self, node: Node<'_>) -> Grouping {
        match node.kind() {
            "command_substitution" => Grouping::Always("$("),
            "concatenation" => Grouping::Always("+"),
            _ => Grouping::IfSeveralParts,
        }
    }

    fn quote_count(&self, _literal: &str) -> usize {
        1
    }

    fn string_content(&self, literal: &str, content: &str) -> String {
        if literal.starts_with('\'') {
            content.replace('\\', "\\\\")
        } else {
            literals::double_quoted(&content.replace("\\\n", ""), ESCAPED_SIGNS, "")
        }
    }

    fn is_interpolation(&self, node: Node<'_>) -> bool {
        node.kind() != "string_content"
    }

    fn lexicon(&self) -> Lexicon {
        Lexicon {
            blocks: Blocks::BracesAndLines,
            long_quotes: &["\""],
            raw_quotes: &["'"],
            heredoc: Some("<<"),
            is_shell: true,
            ..Lexicon::SCRIPT
        }
    }
}

/// Only `<<-` takes anything off the lines, and that only tabs.
fn heredoc(body: &Visit<'_>) -> String {
    let Some(redirect) = body.node.parent() else {
        return body.text.to_owned();
    };
    // The node leaves out the indentation of the first line.
    let before = &body.source[..body.node.start_byte()];
    let start = before.trim_end_matches([' ', '\t']).len();
    let text = &body.source[start..body.node.end_byte()];
    let mut cursor = redirect.walk();
    if redirect
        .children(&mut cursor)
        .any(|sign| sign.kind() == "<<-")
    {
        let lines = text.split_inclusive('\n');
        lines.map(|line| line.trim_start_matches('\t')).collect()
    } else {
        text.to_owned()
    }
}
