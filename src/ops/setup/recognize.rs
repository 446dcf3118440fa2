//! Knowing our own text again, in a file that people and formatters have been at.

/// Every version finds its agent hooks by these words, so each command must hold them.
pub const HOOK_SIGN: &str = "git memory hook";

pub fn mentions_us(text: &str) -> bool {
    text.contains("git-memory") || text.contains(HOOK_SIGN)
}

/// Whether two texts differ only in what formatters change: spacing, quotes, bullets and other
/// punctuation.
pub fn same_words(one: &str, other: &str) -> bool {
    let matters = |c: &char| !c.is_whitespace() && !r#"-*_+=#|\;,'"()"#.contains(*c);
    one.chars()
        .filter(matters)
        .eq(other.chars().filter(matters))
}
