//! Knowing our own text again, in a file that people and formatters have been at.

/// Every version finds its agent hooks by these words, so each command must hold them.
pub const HOOK_SIGN: &str = "git memory hook";

pub fn mentions_us(text: &str) -> bool {
    text.contains("git-memory") || text.contains(HOOK_SIGN)
}
