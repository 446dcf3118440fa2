//! Tells, without parsing, that two versions of a file of C or C++ say the same about a name.
//!
//! A large header with macros takes a fifth of a second to parse, and a walk through history meets
//! hundreds of versions of it. Few of them touch any one definition.

use std::collections::HashMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::MAX_DEPTH;
use super::pieces::Code;
use crate::anchor::fingerprint::stable_hash;
use crate::anchor::lang::c_head;
use crate::anchor::lang::lexer::Lexicon;
use crate::anchor::lang::rules::Role;
use crate::anchor::lines::words;
use crate::base::text::digest;

/// By the hash of a word, a hash of all the declarations that have that word, and of the heads of
/// the classes and namespaces around them.
#[derive(Default, Serialize, Deserialize)]
pub struct Mentions(HashMap<u32, u64>);

impl Mentions {
    pub fn of(lexicon: Lexicon, source: &str) -> Mentions {
        let code = Code::new(lexicon, source);
        let mut mentions = Mentions::default();
        mentions.add_all(&code, 0..code.tokens.len(), &[]);
        mentions
    }

    pub fn of_word(&self, word: &str) -> u64 {
        self.0.get(&stable_hash(word)).copied().unwrap_or_default()
    }

    fn add_all(&mut self, code: &Code<'_>, mut rest: Range<usize>, heads: &[&str]) {
        while !rest.is_empty() {
            let piece = match code.end_of_interjection(&rest) {
                Some(end) => rest.start..end,
                None => code.first_piece(&rest),
            };
            rest.start = piece.end;
            let text = code.text(&piece);
            let hash = digest((heads, text));
            let head = c_head::defined_by(&code.outermost_tokens(&piece));
            let is_function = head.is_some_and(|head| head.role == Role::Function);
            match code.block(&piece) {
                Some(block)
                    if !is_function && code.is_container(&block) && heads.len() < MAX_DEPTH =>
                {
                    // A class is named before its body, or after it, and has all of it.
                    let head = code.text(&block.head);
                    self.add(head, hash);
                    for token in &code.tokens[block.body.end..piece.end] {
                        self.add(token.text, hash);
                    }
                    self.add_all(code, block.body, &[heads, &[head]].concat());
                }
                _ => self.add(text, hash),
            }
        }
    }

    fn add(&mut self, text: &str, hash: u64) {
        for word in words(text) {
            let own = self.0.entry(stable_hash(word)).or_default();
            *own = own.wrapping_mul(31).wrapping_add(hash);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::anchor::lang::Language;

    #[test]
    fn only_what_has_a_name_or_holds_it_counts_for_that_name() {
        let code = "namespace n {\nstruct A {\n  API int f() { return 1; }\n  int g() { return 2; }\n};\nint h = 3;\n}\n";
        let changed = |old, new| {
            let [before, after] = [code, &code.replace(old, new)]
                .map(|code| Language::of("a.h").unwrap().mentions(code));
            let mut names = vec!["A", "f", "g", "h"];
            names.retain(|name| before.of_word(name) != after.of_word(name));
            names
        };
        assert_eq!(changed("1", "4"), ["A", "f"]);
        assert_eq!(changed("API ", ""), ["A", "f"]);
        assert_eq!(changed("3", "4"), ["h"]);
        assert_eq!(changed("int h", "// int h"), ["h"]);
        assert_eq!(changed("struct A", "struct B"), ["A", "f", "g"]);
    }
}
