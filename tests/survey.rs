//! What `init` finds in a project, and what it offers.
