//! A BERT-style sentence model in ONNX: text in, unit vector out.

use std::collections::HashMap;
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use rayon::prelude::*;
use rten::{RunOptions, ThreadPool};
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;

use super::files::{Files, unusable};
use super::graph::Graph;
use super::wordpiece::WordPiece;
use crate::model::encoding::plain_text;

/// What the model was trained on, less its two special tokens.
const MAX_TOKENS: usize = 254;
const MAX_TITLE_TOKENS: usize = 48;
/// The rest of a longer entry is found by its words alone.
const MAX_PASSAGES: usize = 4;

pub struct Model {
    graph: Graph,
    tokenizer: WordPiece,
    folder: PathBuf,
}

impl Model {
    pub fn load(files: &Files) -> Result<Model> {
        Ok(Model {
            graph: Graph::load(&files.graph).map_err(|error| unusable(&files.folder, error))?,
            tokenizer: read_tokenizer(files)?,
            folder: files.folder.clone(),
        })
    }

    pub fn embed(&self, text: &str) -> Result<Vec<f32>> {
        let tokens = self.tokenizer.encode(text, MAX_TOKENS);
        self.run(self.graph.for_question(), &tokens, None)
    }

    /// For each title and body, a vector for each stretch of the body under the title. This uses
    /// all cores.
    pub fn embed_entries(&self, entries: &[(&str, &str)]) -> Result<Vec<Vec<Vec<f32>>>> {
        let passages: Vec<Vec<Vec<i32>>> = entries
            .par_iter()
            .map(|(title, body)| self.passages(title, body))
            .collect();
        let mut vectors = self.run_all(&passages.concat())?.into_iter();
        let of_entry = |passages: &Vec<_>| vectors.by_ref().take(passages.len()).collect();
        Ok(passages.iter().map(of_entry).collect())
    }

    fn passages(&self, title: &str, body: &str) -> Vec<Vec<i32>> {
        let title = self.tokenizer.encode(title, MAX_TITLE_TOKENS);
        let room = MAX_TOKENS - title.len();
        let body = self.tokenizer.encode(body, room * MAX_PASSAGES);
        let under_title = |stretch| [title.as_slice(), stretch].concat();
        stretches(&body, room)
            .into_iter()
            .map(under_title)
            .collect()
    }

    /// Gives each core whole passages, which wastes less than sharing out every step of one.
    fn run_all(&self, passages: &[Vec<i32>]) -> Result<Vec<Vec<f32>>> {
        if passages.is_empty() {
            return Ok(Vec::new());
        }
        let graph = self.graph.for_entries();
        let cores = rayon::current_num_threads();
        let workers = cores.min(passages.len());
        let next = AtomicUsize::new(0);
        let work = || {
            let pool = Arc::new(ThreadPool::with_num_threads(cores / workers));
            let mut done = Vec::new();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(tokens) = passages.get(index) else {
                    return done;
                };
                done.push((index, self.run(graph, tokens, Some(pool.clone()))));
            }
        };
        // Rayon's threads would not do: they take on more passages while they wait for rten.
        let mut done: Vec<_> = std::thread::scope(|scope| {
            let threads: Vec<_> = (0..workers).map(|_| scope.spawn(work)).collect();
            (threads.into_iter())
                .flat_map(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)))
                .collect()
        });
        done.sort_by_key(|&(index, _)| index);
        done.into_iter().map(|(_, vector)| vector).collect()
    }

    /// Without a `pool`, rten uses its own, which has a thread for each core.
    fn run(
        &self,
        graph: &rten::Model,
        tokens: &[i32],
        pool: Option<Arc<ThreadPool>>,
    ) -> Result<Vec<f32>> {
        let ids = [&[self.tokenizer.first], tokens, &[self.tokenizer.last]].concat();
        let count = ids.len();
        let mut inputs = Vec::new();
        for (name, values) in [
            ("input_ids", ids),
            ("attention_mask", vec![1; count]),
            ("token_type_ids", vec![0; count]),
        ] {
            // Not every model takes all three.
            if let Some(input) = graph.find_node(name) {
                inputs.push((input, NdTensor::from_data([1, count], values).into()));
            }
        }
        let Some(&output) = graph.output_ids().first() else {
            return Err(unusable(&self.folder, "it has no output"));
        };
        let options = RunOptions::default().with_thread_pool(pool);
        let [states] = graph
            .run_n(inputs, [output], Some(options))
            .map_err(|error| unusable(&self.folder, error))?;
        let states: NdTensor<f32, 3> = states
            .try_into()
            .map_err(|_| unusable(&self.folder, "it gives no vector for each token"))?;
        Ok(mean_direction(states))
    }
}

/// At least one stretch, each of at most `room` tokens.
fn stretches(tokens: &[i32], room: usize) -> Vec<&[i32]> {
    // The last reaches back to fill half the room, since a few words alone mean little.
    let latest_start = tokens.len().saturating_sub(room / 2);
    let mut stretches = Vec::new();
    for start in (0..tokens.len().max(1)).step_by(room) {
        let start = start.min(latest_start);
        stretches.push(&tokens[start..tokens.len().min(start + room)]);
    }
    stretches
}

/// The sum of the tokens' vectors, scaled to the length 1.
fn mean_direction(states: NdTensor<f32, 3>) -> Vec<f32> {
    let dimensions = states.size(2);
    let mut sum = vec![0.0; dimensions];
    for token in states.into_data().chunks(dimensions.max(1)) {
        for (total, value) in sum.iter_mut().zip(token) {
            *total += value;
        }
    }
    let squares: f32 = sum.iter().map(|value| value * value).sum();
    let length = squares.sqrt().max(f32::MIN_POSITIVE);
    sum.into_iter().map(|value| value / length).collect()
}

fn read_tokenizer(files: &Files) -> Result<WordPiece> {
    let file = &files.vocabulary;
    let bytes = std::fs::read(file).map_err(|error| {
        unusable(
            &files.folder,
            format!("cannot read its vocabulary: {error}"),
        )
    })?;
    parse_vocabulary(file, &bytes)
        .ok_or_else(|| unusable(&files.folder, "its vocabulary is not BERT's"))
}

/// Reads a `tokenizer.json`, or a file with one token a line.
fn parse_vocabulary(file: &Path, bytes: &[u8]) -> Option<WordPiece> {
    let text = plain_text(bytes).ok()?;
    if file.extension().is_some_and(|ending| ending == "json") {
        let mut tokenizer: serde_json::Value = serde_json::from_str(&text).ok()?;
        let ids: HashMap<String, i32> =
            serde_json::from_value(tokenizer.pointer_mut("/model/vocab")?.take()).ok()?;
        return WordPiece::new(ids.iter().map(|(token, &id)| (token.as_str(), id)));
    }
    WordPiece::new(text.lines().zip(0..))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stretches_cover_the_text_and_the_last_is_not_tiny() {
        let tokens = [1, 2, 3, 4, 5];
        assert_eq!(stretches(&tokens, 4), [&tokens[..4], &tokens[3..]]);
        assert_eq!(stretches(&[], 4), [&tokens[..0]]);
    }

    /// contrib/bench/reference_vectors.py made the fixture, with Hugging Face's tokenizer and ONNX
    /// Runtime.
    #[test]
    fn ids_and_vectors_are_those_of_the_reference() {
        let Some(folder) = std::env::var_os("TEST_MODEL") else {
            assert!(
                std::env::var_os("TEST_REQUIRE_ALL").is_none(),
                "TEST_MODEL is not set"
            );
            return drop(std::io::Write::write_all(
                &mut std::io::stderr(),
                b"skipping the model's reference: TEST_MODEL is not set\n",
            ));
        };
        let model = Model::load(&Files::in_folder(folder.as_ref()).unwrap()).unwrap();
        for line in include_str!("../../../tests/fixtures/reference-vectors.jsonl").lines() {
            let (text, ids, vector): (String, Vec<i32>, Vec<f32>) =
                serde_json::from_str(line).unwrap();
            assert_eq!(model.tokenizer.encode(&text, MAX_TOKENS), ids, "{text}");
            if !vector.is_empty() {
                let as_question = model.embed(&text).unwrap();
                let as_entry = model.embed_entries(&[("", &text)]).unwrap();
                for ours in [&as_question, &as_entry[0][0]] {
                    let cosine: f32 = ours.iter().zip(&vector).map(|(a, b)| a * b).sum();
                    // Integer arithmetic rounds differently from one runtime and processor to the
                    // next.
                    assert!(cosine > 0.98, "{text}: {cosine}");
                }
            }
        }
    }
}
