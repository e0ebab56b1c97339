//! Halo2 proofs with links. As in Zcash's format, bytes after one are left unread.
#![no_main]

use ctree_fuzz::halo2::SAMPLES;
use ctree_fuzz::seed;

libfuzzer_sys::fuzz_target!(init: seed!(SAMPLES.iter().map(|s| &s.proof)), |bytes: &[u8]| {
    for sample in &*SAMPLES {
        let is_valid = sample.accepts(sample.key.get_vk(), bytes);
        assert_eq!(is_valid, bytes.starts_with(&sample.proof));
    }
});
