//! What a page is to hold.

use crate::index::Filter;
use crate::store::Scope;

pub struct Request {
    /// Retired entries are on the page whatever this says of them, since they explain the others.
    pub filter: Filter,
    pub with_drafts: bool,
    pub with_code: bool,
}

impl Request {
    /// Whether it leaves out any of the entries that the team shares.
    pub(super) fn is_filtered(&self) -> bool {
        let scopes = &self.filter.scopes;
        let has_both = scopes.contains(&Scope::Project) && scopes.contains(&Scope::Document);
        self.filter.narrows_within_stores() || !has_both
    }
}
