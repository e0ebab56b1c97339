//! What the fuzz targets share.
//!
//! Besides never panicking, a parser must accept only its value's one encoding, and a verifier only
//! the honest proof. Checksums are made right first, so that the code behind them is reached.

pub mod damage;
pub mod halo2;
pub mod membership;

use std::fs;
use std::path::Path;

use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

/// Puts valid inputs into a target's corpus, which libFuzzer reads after the target's `init`.
#[macro_export]
macro_rules! seed {
    ($inputs:expr) => {
        $crate::write_corpus(env!("CARGO_BIN_NAME"), $inputs)
    };
}

pub fn write_corpus(target: &str, inputs: impl IntoIterator<Item = impl AsRef<[u8]>>) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus");
    let folder = folder.join(target);
    fs::create_dir_all(&folder).unwrap();
    for (i, input) in inputs.into_iter().enumerate() {
        fs::write(folder.join(format!("seed-{i}")), input).unwrap();
    }
}

pub fn rng() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(0)
}
