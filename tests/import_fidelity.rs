//! An import drops nothing, and puts nothing in force, without a note.
