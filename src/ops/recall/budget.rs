//! Fits a brief into its bytes: first a little of everything, by priority, then the rest.

use serde::Serialize;

use crate::base::text::{clip, count, printable};
use crate::project::View;

#[derive(Default)]
pub struct Block {
    pub heading: String,
    pub items: Vec<Item>,
    /// How many items come before any later block's.
    pub essential: usize,
    /// How many more there are than `items`.
    pub unloaded: usize,
    /// What an item is called, and the command that shows them all.
    pub source: Option<(&'static str, String)>,
}

pub struct Item {
    pub text: String,
    pub entry: Option<View>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Omitted {
    pub what: &'static str,
    pub count: usize,
    pub command: String,
}

pub struct Fitted {
    pub text: String,
    pub entries: Vec<View>,
    pub omitted: Vec<Omitted>,
}

impl From<String> for Item {
    fn from(text: String) -> Item {
        Item { text, entry: None }
    }
}

pub fn fit(title: &str, mut blocks: Vec<Block>, budget: usize) -> Fitted {
    for block in &mut blocks {
        block.heading = printable(&block.heading).into_owned();
        for item in &mut block.items {
            item.text = printable(&item.text).into_owned();
        }
    }
    let title = printable(title);
    let mut taken = vec![0; blocks.len()];
    let mut grow = |index: usize, most: usize| {
        while taken[index] < most.min(blocks[index].items.len()) {
            taken[index] += 1;
            if layout(&title, &blocks, &taken, budget).len() > budget {
                taken[index] -= 1;
                break;
            }
        }
    };
    for (index, block) in blocks.iter().enumerate() {
        grow(index, block.essential);
    }
    for index in 0..blocks.len() {
        grow(index, usize::MAX);
    }
    let text = clip(&layout(&title, &blocks, &taken, budget), budget).into_owned();
    let omitted = omitted(&blocks, &taken);
    let shown = blocks
        .into_iter()
        .zip(taken)
        .flat_map(|(block, taken)| block.items.into_iter().take(taken));
    Fitted {
        text,
        omitted,
        entries: shown.filter_map(|item| item.entry).collect(),
    }
}

fn layout(title: &str, blocks: &[Block], taken: &[usize], budget: usize) -> String {
    let mut text = format!("# {title}\n");
    for (block, &taken) in blocks.iter().zip(taken).filter(|(_, taken)| **taken > 0) {
        text += &format!("\n## {}\n", block.heading);
        for item in &block.items[..taken] {
            text += &format!("{}\n", item.text);
        }
    }
    let omitted = omitted(blocks, taken);
    let each: Vec<String> = omitted
        .iter()
        .map(|left| format!("{} (`{}`)", count(left.count, left.what), left.command))
        .collect();
    match each.join(", ") {
        listed if listed.is_empty() => text,
        listed if listed.len() <= budget / 6 => format!("{text}\nLeft out: {listed}.\n"),
        _ => format!(
            "{text}\nLeft out: {}; raise --budget.\n",
            count(omitted.iter().map(|left| left.count).sum(), "item")
        ),
    }
}

fn omitted(blocks: &[Block], taken: &[usize]) -> Vec<Omitted> {
    let left = |(block, taken): (&Block, &usize)| {
        let (what, command) = block.source.clone()?;
        Some(Omitted {
            what,
            count: block.items.len() - taken + block.unloaded,
            command,
        })
        .filter(|left| left.count > 0)
    };
    blocks.iter().zip(taken).filter_map(left).collect()
}
