//! Proving on an NVIDIA card.
//!
//! The engine talks to a [`Device`]. The tests give it one that runs the same kernel source, with
//! the same launches, on the host.

mod driver;
#[cfg(test)]
mod emulator;
mod engine;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use binary_fields::BinaryField;

pub use self::driver::Gpu;
use crate::hash::BLAKE3_KEY;
use crate::{Error, Parameters, Prover};

impl<F: BinaryField> Prover<F> {
    /// A prover that encodes, hashes and folds on the card. Its proofs are byte for byte the CPU's.
    /// This compiles the kernels, so keep the prover.
    pub fn on_gpu(parameters: &Parameters<F>, gpu: &Gpu) -> Result<Self, Error> {
        Self::on_device(parameters, gpu.load(&source::<F>())?)
    }

    fn on_device(parameters: &Parameters<F>, device: Arc<dyn Device>) -> Result<Self, Error> {
        let engine = Arc::new(engine::OnDevice::new(parameters, device)?);
        Ok(Self {
            parameters: parameters.clone(),
            engine,
        })
    }
}

/// Every kernel takes this many words: addresses and sizes. The first is the number of threads.
const ARGUMENTS: usize = 10;

/// Compiled kernels, and the memory that they work on. Work runs in the order that it is given.
trait Device: Send + Sync {
    /// Memory with any contents.
    fn allocate(&self, words: usize) -> Result<Box<dyn Buffer>, Error>;

    fn upload(&self, words: &[u64]) -> Result<Box<dyn Buffer>, Error>;

    /// The addresses must be those of live buffers, as large as the kernel takes them to be.
    fn launch(&self, kernel: &'static str, arguments: [u64; ARGUMENTS]) -> Result<(), Error>;
}

trait Buffer: Send + Sync {
    fn address(&self) -> u64;

    fn download(&self) -> Result<Vec<u64>, Error>;
}

const KERNELS: [&str; 6] = [
    "spread",
    "butterflies",
    "fold",
    "hash_leaves",
    "hash_nodes",
    "gather",
];

/// The kernels for one field, whose modulus is read off its products.
fn source<F: BinaryField>() -> String {
    let words = F::BITS / 64;
    let mut second_word = F::ZERO;
    second_word.words_mut()[1] = 1;
    let over_gf64 = F::from_u64(1 << 63) * F::from_u64(2) != second_word;
    let list = |words: &[u64]| {
        words
            .iter()
            .map(|word| format!("{word:#x}ULL, "))
            .collect::<String>()
    };
    let modulus = list(second_word.pow_vartime(words as u64).words());
    let key: Vec<_> = BLAKE3_KEY
        .as_chunks()
        .0
        .iter()
        .map(|&word| u64::from_le_bytes(word))
        .collect();
    format!(
        "#define WORDS {words}\n#define OVER_GF64 {over_gf64}\n#define MODULUS {modulus}\n\
         #define BLAKE3_KEY {}\n#define ARGUMENTS {ARGUMENTS}\n{}{}{}{}",
        list(&key),
        include_str!("cuda/platform.cuh"),
        include_str!("cuda/field.cuh"),
        include_str!("cuda/hashes.cuh"),
        include_str!("cuda/kernels.cu"),
    )
}
