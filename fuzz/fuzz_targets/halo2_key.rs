//! Halo2's key files, as they are and as the body of a well-formed frame.
#![no_main]

use ctree_fuzz::halo2::{SAMPLES, Sample, exercise_key, key_body, key_file};
use ctree_fuzz::seed;

fn samples() -> Vec<Vec<u8>> {
    let files = SAMPLES.iter().flat_map(Sample::files);
    let with_body = |file: Vec<u8>| {
        assert!(exercise_key(&key_file(file[7], key_body(&file))));
        [key_body(&file).to_vec(), file]
    };
    files.flat_map(with_body).collect()
}

libfuzzer_sys::fuzz_target!(init: seed!(samples()), |bytes: &[u8]| {
    for file in [bytes, &key_file(b'V', bytes), &key_file(b'P', bytes)] {
        exercise_key(file);
    }
});
