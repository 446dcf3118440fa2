//! Documents that a project already has are read where they lie.
