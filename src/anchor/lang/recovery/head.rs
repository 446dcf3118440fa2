//! Names a definition whose very head does not parse.

use crate::anchor::lang::lexer::{Kind, Token};
use crate::anchor::lang::rules::{Defined, Role};

const TYPES: [&str; 8] = [
    "class",
    "struct",
    "enum",
    "interface",
    "trait",
    "protocol",
    "object",
    "record",
];
const FUNCTIONS: [&str; 5] = ["fn", "fun", "func", "function", "def"];

/// The word after a keyword such as `class` or `func`.
pub fn by_keyword(tokens: &[&Token<'_>]) -> Option<Defined> {
    let is_keyword = |word: &str| TYPES.contains(&word) || FUNCTIONS.contains(&word);
    let position = tokens.windows(2).position(|pair| {
        is_keyword(pair[0].text) && pair[1].kind == Kind::Word && !is_keyword(pair[1].text)
    })?;
    let name = tokens[position + 1].text;
    if TYPES.contains(&tokens[position].text) {
        return Some(Defined::new(name, Role::Other));
    }
    // With a dot after it, the word is a receiver.
    let next = tokens.get(position + 2)?;
    matches!(next.text, "(" | "<").then(|| Defined::new(name, Role::Function))
}
