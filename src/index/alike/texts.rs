//! How many words two texts share, with the rare ones counting most.

use std::collections::{BTreeSet, HashMap};

/// A text is compared with those that hold its rarest words, until it has met this many holders.
const MET: usize = 400;
const COMPARED: usize = 8;

pub struct Shared {
    /// The weight of the shared words, as a share of both texts' weight.
    pub cosine: f32,
    /// The same, as a share of the smaller text's weight.
    pub containment: f32,
    /// How many words the smaller text has.
    pub fewest_words: usize,
}

pub struct Texts {
    /// Each text's words, in order.
    words: Vec<Vec<usize>>,
    holders: Vec<Vec<usize>>,
    weights: Vec<f32>,
    totals: Vec<f32>,
}

impl Texts {
    pub fn of(vocabularies: Vec<BTreeSet<String>>) -> Texts {
        let mut numbers = HashMap::new();
        let mut holders = Vec::<Vec<usize>>::new();
        let mut words = Vec::new();
        for (text, vocabulary) in vocabularies.into_iter().enumerate() {
            let mut own = Vec::new();
            for word in vocabulary {
                let number = *numbers.entry(word).or_insert(holders.len());
                holders.resize_with(holders.len().max(number + 1), Vec::new);
                holders[number].push(text);
                own.push(number);
            }
            own.sort_unstable();
            words.push(own);
        }
        // A word that a text and its copy share must weigh no less than one that stands alone.
        let weights: Vec<f32> = holders
            .iter()
            .map(|holders| (1.0 + words.len() as f32 / holders.len().max(2) as f32).ln())
            .collect();
        let totals = words
            .iter()
            .map(|own| own.iter().map(|&word| weights[word]).sum())
            .collect();
        Texts {
            words,
            holders,
            weights,
            totals,
        }
    }

    pub fn neighbours(&self, own: usize) -> Vec<usize> {
        let mut rarest = self.words[own].clone();
        rarest.sort_by_key(|&word| self.holders[word].len());
        let mut shared: HashMap<usize, f32> = HashMap::new();
        let meetings = rarest
            .iter()
            .flat_map(|&word| self.holders[word].iter().map(move |&other| (other, word)));
        for (other, word) in meetings.filter(|&(other, _)| other != own).take(MET) {
            *shared.entry(other).or_default() += self.weights[word];
        }
        let mut nearest: Vec<(usize, f32)> = shared.into_iter().collect();
        nearest.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        nearest
            .into_iter()
            .take(COMPARED)
            .map(|(other, _)| other)
            .collect()
    }

    pub fn compare(&self, a: usize, b: usize) -> Shared {
        let fewest_words = self.words[a].len().min(self.words[b].len());
        let shared: f32 = self.words[a]
            .iter()
            .filter(|word| self.words[b].binary_search(word).is_ok())
            .map(|&word| self.weights[word])
            .sum();
        let a = self.totals[a].max(f32::EPSILON);
        let b = self.totals[b].max(f32::EPSILON);
        Shared {
            cosine: shared / (a * b).sqrt(),
            containment: shared / a.min(b),
            fewest_words,
        }
    }
}
