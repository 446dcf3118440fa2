//! A BERT-style sentence model in ONNX: text in, unit vector out.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rten::{ModelOptions, op_registry};
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;

use super::wordpiece::WordPiece;
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::base::text::stable_digest;
use crate::model::encoding::plain_text;

/// What the model was trained on, less its two special tokens.
const MAX_TOKENS: usize = 254;
const MAX_TITLE_TOKENS: usize = 48;
/// The rest of a longer entry is found by its words alone.
const MAX_PASSAGES: usize = 4;

/// A model's files, in the layout of its hub repository or side by side.
#[derive(Clone, Debug)]
pub struct Files {
    pub folder: PathBuf,
    pub graph: PathBuf,
    pub vocabulary: PathBuf,
}

pub struct Model {
    graph: rten::Model,
    tokenizer: WordPiece,
    folder: PathBuf,
}

impl Files {
    pub fn in_folder(folder: &Path) -> Result<Files> {
        Ok(Files {
            graph: find(folder, &["model_quantized.onnx", "model.onnx"])?,
            vocabulary: find(folder, &["vocab.txt", "tokenizer.json"])?,
            folder: folder.to_owned(),
        })
    }

    /// Tells one model's vectors from another's, without reading all of it.
    pub fn identity(&self) -> Result<u64> {
        let sample = |file: &Path| {
            size_and_start(file).with_context(|| format!("cannot read {}", file.display()))
        };
        Ok(stable_digest(&[
            &sample(&self.graph)?,
            &sample(&self.vocabulary)?,
        ]))
    }
}

fn find(folder: &Path, names: &[&str]) -> Result<PathBuf> {
    for name in names {
        for file in [folder.join(name), folder.join("onnx").join(name)] {
            if file.is_file() {
                return Ok(file);
            }
        }
    }
    Err(unusable(
        folder,
        format!("it has no {}", names.join(" or ")),
    ))
}

fn size_and_start(path: &Path) -> std::io::Result<Vec<u8>> {
    let file = std::fs::File::open(path)?;
    let mut sample = file.metadata()?.len().to_le_bytes().to_vec();
    file.take(1 << 20).read_to_end(&mut sample)?;
    Ok(sample)
}

impl Model {
    pub fn load(files: &Files) -> Result<Model> {
        let operators = || {
            op_registry!(
                Add,
                Cast,
                Concat,
                ConstantOfShape,
                DequantizeLinear,
                Div,
                DynamicQuantizeLinear,
                Equal,
                Erf,
                Expand,
                Gather,
                Gelu,
                Gemm,
                LayerNormalization,
                MatMul,
                MatMulInteger,
                Mul,
                Pow,
                ReduceMean,
                Reshape,
                Shape,
                Slice,
                Softmax,
                Sqrt,
                Sub,
                Tanh,
                Transpose,
                Unsqueeze,
                Where
            )
        };
        let (graph, tokenizer) = rayon::join(
            || ModelOptions::with_ops(operators()).load_file(&files.graph),
            || read_tokenizer(files),
        );
        Ok(Model {
            graph: graph.map_err(|error| unusable(&files.folder, error))?,
            tokenizer: tokenizer?,
            folder: files.folder.clone(),
        })
    }

    pub fn embed(&self, text: &str) -> Result<Vec<f32>> {
        self.run(&self.tokenizer.encode(text, MAX_TOKENS))
    }

    /// A vector for each stretch of the text, each under the title.
    pub fn embed_entry(&self, title: &str, body: &str) -> Result<Vec<Vec<f32>>> {
        let title = self.tokenizer.encode(title, MAX_TITLE_TOKENS);
        let room = MAX_TOKENS - title.len();
        let body = self.tokenizer.encode(body, room * MAX_PASSAGES);
        let mut vectors = Vec::new();
        for stretch in stretches(&body, room) {
            vectors.push(self.run(&[&title, stretch].concat())?);
        }
        Ok(vectors)
    }

    fn run(&self, tokens: &[i32]) -> Result<Vec<f32>> {
        let ids = [&[self.tokenizer.first], tokens, &[self.tokenizer.last]].concat();
        let count = ids.len();
        let mut inputs = Vec::new();
        for (name, values) in [
            ("input_ids", ids),
            ("attention_mask", vec![1; count]),
            ("token_type_ids", vec![0; count]),
        ] {
            // Not every model takes all three.
            if let Some(input) = self.graph.find_node(name) {
                inputs.push((input, NdTensor::from_data([1, count], values).into()));
            }
        }
        let Some(&output) = self.graph.output_ids().first() else {
            return Err(unusable(&self.folder, "it has no output"));
        };
        let [states] = self
            .graph
            .run_n(inputs, [output], None)
            .map_err(|error| unusable(&self.folder, error))?;
        let states: NdTensor<f32, 3> = states
            .try_into()
            .map_err(|_| unusable(&self.folder, "it gives no vector for each token"))?;
        Ok(mean_direction(&states))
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
fn mean_direction(states: &NdTensor<f32, 3>) -> Vec<f32> {
    let dimensions = states.size(2);
    let mut sum = vec![0.0; dimensions];
    for (index, value) in states.iter().enumerate() {
        sum[index % dimensions] += value;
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
    let ids = parse_vocabulary(file, &bytes);
    ids.and_then(WordPiece::new)
        .ok_or_else(|| unusable(&files.folder, "its vocabulary is not BERT's"))
}

/// The id of each token, from a `tokenizer.json` or from a file with one token a line.
fn parse_vocabulary(file: &Path, bytes: &[u8]) -> Option<HashMap<String, i32>> {
    let text = plain_text(bytes).ok()?;
    if file.extension().is_some_and(|ending| ending == "json") {
        let mut tokenizer: serde_json::Value = serde_json::from_str(&text).ok()?;
        return serde_json::from_value(tokenizer.pointer_mut("/model/vocab")?.take()).ok();
    }
    Some(text.lines().map(str::to_owned).zip(0..).collect())
}

fn unusable(folder: &Path, cause: impl std::fmt::Display) -> anyhow::Error {
    let install = Command::memory("model install");
    Code::Invalid.because(
        format!("the model in {} cannot be used: {cause}", folder.display()),
        remedy!["run ", install, ", or check GIT_MEMORY_MODEL"],
    )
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
                let cosine: f32 = model
                    .embed(&text)
                    .unwrap()
                    .iter()
                    .zip(&vector)
                    .map(|(a, b)| a * b)
                    .sum();
                // Integer arithmetic rounds differently from one runtime and processor to the next.
                assert!(cosine > 0.98, "{text}: {cosine}");
            }
        }
    }
}
