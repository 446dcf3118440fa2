//! What people and other tools write in place of our clean form. The store reads a hand-written
//! entry with this code and the importers read their sources with it, so the two agree.

mod facts;
mod front_matter;
mod note;
mod status;

pub use facts::{
    AUTHOR_KEYS, DATE_KEYS, TITLE_KEYS, above_first_heading, key, labelled_line, labelled_value,
    own_status, tags,
};
pub use front_matter::{loose_lines, parse_front_matter};
pub use note::{Content, Dated, Note, take_date, title_by_name};
pub use status::{status, status_in_text, status_of_lines};
