//! An entry's text as Markdown.

mod blocks;
mod comments;
mod containment;
mod embed;
mod escape;
mod html;
mod lines;
mod links;
mod sentences;
mod structure;
mod to_tree;
pub mod tree;

pub use blocks::{Block, blocks};
pub use comments::{
    Marker, without_allow_mark, without_allow_marks, without_comments, without_markers,
};
pub use containment::{closed, from_quotations, missing_end, open_block, quotation};
pub use embed::{Surroundings, embedded, link_target};
pub use escape::{code_block, code_span, literal, quoted};
pub use lines::{
    have_same_lines, is_conflict_marker, item_text, last_bullet, lines, split_front_matter,
    trim_blank_lines,
};
pub use links::{
    is_relative, link_from_root, linked_path, missing_definitions, percent_decoded,
    with_relative_links,
};
pub use sentences::sentences_of;
pub use structure::{
    Heading, code_ranges, conflict_line, heading_slug, headings, mention_at_start, mentions,
    numbered, section, title, title_line, within, without_sections,
};
pub use to_tree::to_tree;

#[cfg(test)]
pub use containment::tests::awkward_text;
