//! Loads an ONNX file into rten: quickly for a question, and thoroughly once there are entries to
//! embed.

use std::fs::File;
use std::path::Path;
use std::sync::OnceLock;

use memmap2::Mmap;
use rten::{LoadError, ModelOptions, OpRegistry, op_registry};

use super::outline::{ORIGINAL, outline};

pub struct Graph {
    plain: rten::Model,
    tuned: OnceLock<Option<rten::Model>>,
    /// Both models borrow their weights from this. It comes last so that it is dropped last.
    file: Option<Mmap>,
}

impl Graph {
    /// Leaves the weights in the file if it can. Half of them are the vectors of words that a given
    /// text does not have, and those are then never read.
    pub fn load(path: &Path) -> Result<Graph, LoadError> {
        if let Some(graph) = Graph::map(path) {
            return Ok(graph);
        }
        // This way reads any model, and says what is wrong with a damaged one.
        Ok(Graph {
            plain: ModelOptions::with_ops(operators()).load_file(path)?,
            tuned: OnceLock::new(),
            file: None,
        })
    }

    fn map(path: &Path) -> Option<Graph> {
        // SAFETY: The file must not change while it is mapped. `model install` and `model remove`
        // never write to an installed file. They unlink it, which leaves a mapping as it was.
        let file = unsafe { Mmap::map(&File::open(path).ok()?) }.ok()?;
        let mut options = ModelOptions::with_ops(operators());
        options.enable_optimization(false);
        Some(Graph {
            // SAFETY: `plain` is dropped before `file`.
            plain: unsafe { load_borrowing(&file, options) }?,
            tuned: OnceLock::new(),
            file: Some(file),
        })
    }

    /// For one short text, optimizing the graph would take longer than it saves.
    pub fn for_question(&self) -> &rten::Model {
        &self.plain
    }

    /// For long texts, it pays to optimize the graph and to lay out the weights for the processor.
    /// A model that had to be copied into memory is not loaded a second time.
    pub fn for_entries(&self) -> &rten::Model {
        let tuned = self.tuned.get_or_init(|| {
            let mut options = ModelOptions::with_ops(operators());
            options.prepack_weights(true);
            // SAFETY: `tuned` is dropped before `file`.
            unsafe { load_borrowing(self.file.as_ref()?, options) }
        });
        tuned.as_ref().unwrap_or(&self.plain)
    }
}

/// # Safety
///
/// The model must be dropped before `file`. The compiler cannot check this, since rten borrows only
/// what is `'static`.
unsafe fn load_borrowing(file: &Mmap, mut options: ModelOptions) -> Option<rten::Model> {
    // SAFETY: The slice outlasts this function only in the model.
    let bytes: &'static [u8] = unsafe { std::slice::from_raw_parts(file.as_ptr(), file.len()) };
    options.external_data_static(ORIGINAL, bytes);
    options.load(outline(bytes)?).ok()
}

/// Only what BERT-style models use, which keeps the other operators out of the binary.
fn operators() -> OpRegistry {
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
}
