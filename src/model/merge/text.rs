//! Adds to one text whatever only another says. What is there already stays as it was written.

use std::collections::HashSet;

use super::Obstacle;
use super::blocks::{self, Block, BlockKind};

/// Both texts are cut into blocks, and paragraphs into sentences. Section by section, the pieces of
/// `other` that `kept` lacks are put in beside the pieces that they followed. The result is then
/// read again, and refused unless it still holds every piece of both.
pub fn merge(kept: &str, other: &str) -> Result<String, Obstacle> {
    let (own, others) = (blocks::parse(kept), blocks::parse(other));
    let held = Contents::of(&own);
    if others.iter().all(|block| held.missing(block).is_empty()) {
        return Ok(kept.to_owned());
    }
    let bullet = own
        .iter()
        .chain(&others)
        .find_map(first_bullet)
        .unwrap_or('-');
    let mut merger = Merger {
        blocks: own.clone(),
        held,
        bullet,
    };
    for section in others.chunk_by(|a, b| a.section == b.section) {
        merger.take_section(section)?;
    }

    // Markdown has many ways for one block to swallow the next, so the result is read again.
    let merged = blocks::write(&merger.blocks);
    let result = blocks::parse(&merged);
    let contents = Contents::of(&result);
    let is_whole = own
        .iter()
        .chain(&others)
        .all(|block| contents.missing(block).is_empty());
    let is_muddled = has_clashes(&result) && !has_clashes(&own) && !has_clashes(&others);
    if is_whole && !is_muddled {
        Ok(merged)
    } else {
        Err(Obstacle::Layout)
    }
}

fn first_bullet(block: &Block) -> Option<char> {
    if block.kind != BlockKind::Item {
        return None;
    }
    block
        .text
        .lines()
        .find_map(|line| match line.split_whitespace().next()? {
            mark @ ("-" | "*" | "+") => mark.chars().next(),
            _ => None,
        })
}

/// Whether a heading or a reference's name occurs twice, two quotations touch, or code is set off
/// in two ways.
fn has_clashes(blocks: &[Block]) -> bool {
    let mut names = HashSet::new();
    let repeats_a_name = blocks
        .iter()
        .filter_map(defined_name)
        .any(|name| !names.insert(name));
    let is_quotation = |block: &Block| block.kind == BlockKind::Quotation;
    let joins_quotations = blocks.windows(2).any(|pair| pair.iter().all(is_quotation));
    let has = |kind| blocks.iter().any(|block| block.kind == kind);
    let mixes_code =
        has(BlockKind::Code { is_fenced: true }) && has(BlockKind::Code { is_fenced: false });
    repeats_a_name || joins_quotations || mixes_code
}

/// The name by which a link can lead to a heading, a reference or a footnote.
fn defined_name(block: &Block) -> Option<String> {
    match block.kind {
        BlockKind::Heading { .. } => block.section.last().cloned(),
        // The parser takes a footnote for a paragraph.
        BlockKind::Definition | BlockKind::Paragraph if block.text.starts_with('[') => {
            let (name, _) = block.text.split_once("]:")?;
            Some(name.to_lowercase())
        }
        _ => None,
    }
}

/// What a text says in each of its sections.
struct Contents(HashSet<Statement>);

#[derive(PartialEq, Eq, Hash)]
struct Statement {
    section: Vec<String>,
    content: String,
}

impl Contents {
    fn of(blocks: &[Block]) -> Contents {
        let mut contents = HashSet::new();
        for block in blocks {
            for piece in block.pieces() {
                contents.insert(Self::statement(block, piece));
            }
        }
        Contents(contents)
    }

    /// The pieces of a block that this text lacks.
    fn missing<'a>(&self, block: &'a Block) -> Vec<&'a str> {
        block
            .pieces()
            .into_iter()
            .filter(|piece| !self.0.contains(&Self::statement(block, piece)))
            .collect()
    }

    fn statement(block: &Block, piece: &str) -> Statement {
        // A definition holds for the whole text.
        let section = if block.kind == BlockKind::Definition {
            Vec::new()
        } else {
            block.section.clone()
        };
        Statement {
            section,
            content: block.content(piece),
        }
    }
}

struct Merger {
    blocks: Vec<Block>,
    /// What the kept text said to begin with.
    held: Contents,
    /// The list marker that the result uses.
    bullet: char,
}

impl Merger {
    /// Each new block goes after the one that it followed in its own text, or else to the end of
    /// its section.
    fn take_section(&mut self, section: &[Block]) -> Result<(), Obstacle> {
        let mut place = self.end_of_section(&section[0]);
        // After a new line that ends in a colon, what it introduces is needed even if it is there
        // already.
        let mut is_introduced = false;
        let is_one_list = |a: &Block, b: &Block| {
            a.kind == BlockKind::Item
                && b.kind == BlockKind::Item
                && a.is_numbered() == b.is_numbered()
        };
        for run in section.chunk_by(is_one_list) {
            let is_held = |block: &Block| self.held.missing(block).len() < block.pieces().len();
            let known = run.iter().find(|block| !is_introduced && is_held(block));
            let new: Vec<Block> = run
                .iter()
                .filter_map(|block| self.new_part(block, is_introduced))
                .collect();
            if let Some(known) = known
                && !matches!(known.kind, BlockKind::Heading { .. })
            {
                place = self.after(known).unwrap_or(place);
            }
            is_introduced = new
                .last()
                .is_some_and(|last| last.kind == BlockKind::Paragraph && last.text.ends_with(':'));
            let Some(first) = new.first() else { continue };
            if first.kind == BlockKind::Item {
                place = self.past_items(place);
            }
            // Steps that only one text has cannot be fitted in among the other's.
            let are_steps = first.is_numbered() && !first.is_rejected();
            if are_steps
                && (known.is_some() || self.blocks[..place].last().is_some_and(Block::is_numbered))
            {
                return Err(Obstacle::Steps);
            }
            for block in new {
                self.insert(place, block);
                place += 1;
            }
        }
        Ok(())
    }

    /// What is to be added of a block, if anything.
    fn new_part(&self, block: &Block, is_needed_whole: bool) -> Option<Block> {
        let missing = self.held.missing(block);
        let text = if is_needed_whole || missing.len() == block.pieces().len() {
            block.text.clone()
        } else {
            missing.join(" ")
        };
        (!text.is_empty()).then(|| Block {
            text,
            gap: None,
            ..block.clone()
        })
    }

    /// Where the section that `first` opens ends, or where it should begin if the kept text lacks
    /// it.
    fn end_of_section(&self, first: &Block) -> usize {
        let end_of = |is_inside: &dyn Fn(&Block) -> bool| {
            self.blocks.iter().rposition(is_inside).map(|last| last + 1)
        };
        if let Some(end) = end_of(&|block| block.section == first.section) {
            return end;
        }
        match first.section.split_last() {
            None => 0,
            // The rejected options stay last.
            Some((_, [])) => {
                let rejected = self.blocks.iter().position(Block::is_rejected);
                rejected
                    .filter(|&start| self.blocks[start].kind == first.kind)
                    .unwrap_or(self.blocks.len())
            }
            Some((_, parent)) => {
                end_of(&|block| block.section.starts_with(parent)).unwrap_or(self.blocks.len())
            }
        }
    }

    /// The place after the block that says what `known` says, and after whatever belongs with that.
    fn after(&self, known: &Block) -> Option<usize> {
        let pieces = known.pieces().into_iter();
        let said: HashSet<String> = pieces.map(|piece| known.content(piece)).collect();
        let says_it_too = |block: &Block| {
            let mut pieces = block.pieces().into_iter();
            pieces.any(|piece| said.contains(&block.content(piece)))
        };
        let position = self
            .blocks
            .iter()
            .rposition(|block| block.section == known.section && says_it_too(block))?;
        let introduces_next = self.blocks[position].text.ends_with(':')
            && self
                .blocks
                .get(position + 1)
                .is_some_and(|next| next.section == known.section);
        let last = position + usize::from(introduces_next);
        Some(if self.blocks[last].kind == BlockKind::Item {
            self.past_items(last)
        } else {
            last + 1
        })
    }

    /// The end of the list that goes on at this place, if one does.
    fn past_items(&self, place: usize) -> usize {
        let following = self.blocks[place..].iter();
        place
            + following
                .take_while(|block| block.kind == BlockKind::Item)
                .count()
    }

    fn insert(&mut self, place: usize, mut block: Block) {
        if block.kind == BlockKind::Item {
            block.text = block.with_marker(&self.marker_at(place, &block), self.bullet);
        }
        if let Some(next) = self.blocks.get_mut(place) {
            next.gap = None;
        }
        self.blocks.insert(place, block);
    }

    /// A rejected option joins the list before it, whatever its own list was like. A step keeps its
    /// number.
    fn marker_at(&self, place: usize, item: &Block) -> String {
        let mut before = self.blocks[..place]
            .iter()
            .rev()
            .take_while(|block| block.kind == BlockKind::Item);
        match before.next() {
            _ if item.is_numbered() && !item.is_rejected() => item.marker().to_owned(),
            Some(last) if !last.is_numbered() => last.marker().to_owned(),
            Some(last) if item.is_rejected() => {
                let (digits, dot) = last.marker().split_at(last.marker().len() - 1);
                let are_all_alike = before
                    .next()
                    .is_some_and(|earlier| earlier.marker() == last.marker());
                let number = digits.parse::<u64>().unwrap_or(0) + u64::from(!are_all_alike);
                format!("{number}{dot}")
            }
            _ => self.bullet.to_string(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_join_the_kept_list_under_its_marker() {
        let other =
            "## Rejected\n* Locks: slow\n* Queue:\n  loses order\n  + even sharded\n\n1) Polling";
        assert_eq!(
            merge("Why.\n\n## Rejected\n\n- Locks: slow", other).unwrap(),
            "Why.\n\n## Rejected\n\n- Locks: slow\n- Queue:\n  loses order\n  - even sharded\n\
             - Polling"
        );
        assert_eq!(
            merge(
                "## Rejected\n\n1. Locks",
                "## Rejected\n\n- Queue:\n  loses order"
            )
            .unwrap(),
            "## Rejected\n\n1. Locks\n2. Queue:\n   loses order"
        );
    }

    #[test]
    fn a_new_sentence_follows_the_one_that_it_followed() {
        assert_eq!(
            merge(
                "One is\nwrapped.\n\nLast.",
                "One is wrapped. It has **a tail. Of two** parts."
            )
            .unwrap(),
            "One is\nwrapped.\n\nIt has **a tail. Of two** parts.\n\nLast."
        );
    }

    #[test]
    fn a_new_section_goes_under_its_parent_and_before_the_rejected_options() {
        assert_eq!(
            merge(
                "## A\n\nOne.\n\n## Rejected\n\n- X",
                "Top.\n## A\n### Deep\nTwo.\n## B\nThree."
            )
            .unwrap(),
            "Top.\n\n## A\n\nOne.\n\n### Deep\n\nTwo.\n\n## B\n\nThree.\n\n## Rejected\n\n- X"
        );
    }

    proptest::proptest! {
        #[test]
        fn any_two_texts_keep_their_words_or_are_refused(kept in SCRAPS, other in SCRAPS) {
            if let Ok(merged) = merge(&kept, &other) {
                for word in ["Äb", "Cd", "ef", "gh"] {
                    let is_expected = kept.contains(word) || other.contains(word);
                    assert_eq!(merged.contains(word), is_expected, "{merged:?}");
                }
            }
        }
    }

    /// Words among the marks that mean something in Markdown.
    const SCRAPS: &str = concat!(
        r"(Äb|Cd|ef|gh|\n|\n\n|\n|  |\t|\u{a0}|- |\* |1\. |\. |:|",
        r"## |## Rejected\n|```|> |\[|\]: |<!--|-->|\||---){0,14}"
    );

    #[test]
    fn texts_that_would_change_each_other_are_not_merged() {
        assert_eq!(merge("```\nnever closed", "Prose."), Err(Obstacle::Layout));
        assert_eq!(
            merge("See [a].\n\n[a]: /one", "Read [a].\n\n[a]: /two"),
            Err(Obstacle::Layout)
        );
        assert_eq!(
            merge("1. Build\n2. Ship", "1. Build\n2. Test\n3. Ship"),
            Err(Obstacle::Steps)
        );
    }
}
