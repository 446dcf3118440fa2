//! With hundreds of branches, it takes a while to read their refs and what the cache has on them. A
//! command that has other things to do first leaves that to a thread.

use std::thread::JoinHandle;

use super::cache::Shelf;
use crate::git::BranchRefs;
use crate::project::Project;

/// With fewer branches, the cache is opened only if it turns out to be needed.
const MANY_BRANCHES: usize = 20;

pub struct ReadAhead(JoinHandle<(Option<BranchRefs>, Shelf)>);

impl Project {
    /// Starts on `elsewhere`, which is soon to be asked.
    pub fn expect_elsewhere(&self) {
        let Some(files) = self
            .repo
            .branch_files()
            .filter(|_| self.elsewhere.get().is_none())
        else {
            return;
        };
        let mut shelf = Shelf::of(self);
        let thread = std::thread::Builder::new().spawn(move || {
            let refs = files.read();
            if refs
                .as_ref()
                .is_some_and(|refs| refs.len() >= MANY_BRANCHES)
            {
                shelf.read_ahead();
            }
            (refs, shelf)
        });
        // Without a thread, the same is read when it is asked for.
        self.read_ahead.set(thread.ok().map(ReadAhead));
    }

    /// The refs, if they were read ahead, and the cache.
    pub(super) fn take_read_ahead(&self) -> (Option<BranchRefs>, Shelf) {
        let read = self.read_ahead.take().and_then(|it| it.0.join().ok());
        read.unwrap_or_else(|| (None, Shelf::of(self)))
    }
}
