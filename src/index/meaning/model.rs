//! A BERT-style sentence model in ONNX: text in, unit vector out.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rten::{ModelOptions, op_registry};
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;

use super::wordpiece::WordPiece;
use crate::base::error::Code;
use crate::base::text::digest;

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
        let find = |names: &[&str]| {
            let missing = || unusable(folder, format!("it has no {}", names.join(" or ")));
            names
                .iter()
                .flat_map(|name| [folder.join(name), folder.join("onnx").join(name)])
                .find(|file| file.is_file())
                .ok_or_else(missing)
        };
        Ok(Files {
            graph: find(&["model_quantized.onnx", "model.onnx"])?,
            vocabulary: find(&["vocab.txt", "tokenizer.json"])?,
            folder: folder.to_owned(),
        })
    }

    /// Tells one model's vectors from another's, without reading all of it.
    pub fn identity(&self) -> Result<u64> {
        let file = std::fs::File::open(&self.graph)?;
        let mut start = Vec::new();
        let size = file.metadata()?.len();
        file.take(1 << 20).read_to_end(&mut start)?;
        Ok(digest((size, start)))
    }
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
            || vocabulary(&files.vocabulary).and_then(WordPiece::new),
        );
        Ok(Model {
            graph: graph.map_err(|error| unusable(&files.folder, error))?,
            tokenizer: tokenizer
                .ok_or_else(|| unusable(&files.folder, "its vocabulary is not BERT's"))?,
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
        // The last stretch reaches back, since a few words alone mean little.
        let starts = (0..body.len().max(1))
            .step_by(room)
            .map(|start| start.min(body.len().saturating_sub(room / 2)) * usize::from(start > 0));
        starts
            .map(|start| self.run(&[&title, &body[start..body.len().min(start + room)]].concat()))
            .collect()
    }

    fn run(&self, tokens: &[i32]) -> Result<Vec<f32>> {
        let ids = [&[self.tokenizer.first], tokens, &[self.tokenizer.last]].concat();
        let columns = [
            ("input_ids", ids.clone()),
            ("attention_mask", vec![1; ids.len()]),
            ("token_type_ids", vec![0; ids.len()]),
        ];
        let input = |(name, values): (&str, Vec<i32>)| {
            Some((
                self.graph.find_node(name)?,
                NdTensor::from_data([1, ids.len()], values).into(),
            ))
        };
        let output = *self
            .graph
            .output_ids()
            .first()
            .ok_or_else(|| unusable(&self.folder, "it has no output"))?;
        let [states] = self
            .graph
            .run_n(
                columns.into_iter().filter_map(input).collect(),
                [output],
                None,
            )
            .map_err(|error| unusable(&self.folder, error))?;
        let states: NdTensor<f32, 3> = states
            .try_into()
            .map_err(|_| unusable(&self.folder, "it gives no vector for each token"))?;
        let mut sum = vec![0.0; states.size(2)];
        for (index, value) in states.iter().enumerate() {
            sum[index % states.size(2)] += value;
        }
        let length = sum
            .iter()
            .map(|value| value * value)
            .sum::<f32>()
            .sqrt()
            .max(f32::MIN_POSITIVE);
        Ok(sum.into_iter().map(|value| value / length).collect())
    }
}

fn vocabulary(file: &Path) -> Option<HashMap<String, i32>> {
    let text = crate::model::encoding::plain_text(&std::fs::read(file).ok()?).ok()?;
    if file.extension().is_some_and(|ending| ending == "json") {
        return serde_json::from_value(
            serde_json::from_str::<serde_json::Value>(&text)
                .ok()?
                .pointer_mut("/model/vocab")?
                .take(),
        )
        .ok();
    }
    Some(text.lines().map(str::to_owned).zip(0..).collect())
}

fn unusable(folder: &Path, cause: impl std::fmt::Display) -> anyhow::Error {
    let message = format!("the model in {} cannot be used: {cause}", folder.display());
    Code::Invalid.because(
        message,
        "run `git memory model install`, or check GIT_MEMORY_MODEL",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// contrib/bench/reference_vectors.py made the fixture with Hugging Face's tokenizer and ONNX Runtime.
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
