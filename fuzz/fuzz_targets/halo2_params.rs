//! Halo2's stored parameters. As in Zcash's format, bytes after them are left unread.
#![no_main]

use ctree_fuzz::seed;
use halo2_proofs::pasta::EqAffine;
use halo2_proofs::poly::commitment::Params;

fn written(params: Params<EqAffine>) -> Vec<u8> {
    let mut bytes = Vec::new();
    params.write(&mut bytes).unwrap();
    bytes
}

libfuzzer_sys::fuzz_target!(init: seed!([0, 1, 4].map(Params::new).map(written)), |bytes: &[u8]| {
    let mut unread = bytes;
    if let Ok(params) = Params::read(&mut unread) {
        assert_eq!([&written(params), unread].concat(), bytes);
    }
});
