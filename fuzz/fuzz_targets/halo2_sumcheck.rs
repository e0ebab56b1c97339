//! The sum-check back end's proofs and key files, the latter also as the body of a well-formed frame.
#![no_main]

use std::sync::LazyLock;

use ctree_fuzz::halo2::{Doubles, GENERATORS, PAIR, key_body, key_file};
use ctree_fuzz::{rng, seed};
use halo2_proofs::pasta::EqAffine;
use halo2_proofs::sumcheck::{
    self, Batch, Commitment, Opening, ProofReader, ProofWriter, ProvingKey, VerifyingKey,
};
use halo2_proofs::transcript::Blake2bRead;

struct Sample {
    key: ProvingKey<EqAffine>,
    commitments: [Commitment<EqAffine>; 2],
    proof: Vec<u8>,
}

static SAMPLE: LazyLock<Sample> = LazyLock::new(|| {
    let key = sumcheck::keygen_pk(sumcheck::keygen_vk(&Doubles).unwrap(), &Doubles).unwrap();
    let (mut rng, mut writer) = (rng(), ProofWriter::new());
    let openings = [0, 1].map(|_| Opening::new(&PAIR, &mut rng));
    sumcheck::create_proof(
        &key,
        &[Doubles],
        &[&[&PAIR[..1]]],
        &[&openings],
        rng,
        &mut writer,
    )
    .unwrap();
    Sample {
        key,
        commitments: [0, 1].map(|i| GENERATORS[i].commit(&openings[i]).unwrap()),
        proof: writer.finalize(),
    }
});

/// A batch on our reader and a single verifier on Halo2's must agree, but for trailing bytes.
fn accepts(key: &VerifyingKey<EqAffine>, proof: &[u8]) -> bool {
    let (instances, commitments) = ([&[&PAIR[..1]][..]], [&SAMPLE.commitments[..]]);
    let single =
        sumcheck::verify_proof(key, &instances, &commitments, &mut Blake2bRead::init(proof));
    let mut batch = Batch::new();
    batch.push(
        key,
        &instances,
        &commitments,
        ProofReader::new(key, 1, proof),
    );
    let is_valid = batch.verify().is_ok();
    assert_eq!(is_valid, single.is_ok() && proof.len() == key.proof_len(1));
    is_valid
}

/// Reads either kind of key, writes it back, and verifies with it.
fn exercise_key(file: &[u8]) {
    let mut written = Vec::new();
    if let Ok(key) = VerifyingKey::<EqAffine>::read(file) {
        key.write(&mut written).unwrap();
        // 1 is a scalar and a point, so the verifier reads as many as the key asks for.
        let ones = [&[1][..], &[0; 31]].concat().repeat(key.proof_len(1) / 32);
        assert!(!accepts(&key, &ones));
    } else if let Ok(key) = ProvingKey::<EqAffine>::read::<Doubles>(file) {
        key.write(&mut written).unwrap();
        let openings = [0, 1].map(|_| Opening::new(&PAIR, rng()));
        // Its fixed cells may be any, so the witness may be refused.
        _ = sumcheck::create_proof(
            &key,
            &[Doubles],
            &[&[&PAIR[..1]]],
            &[&openings],
            rng(),
            &mut ProofWriter::new(),
        );
    } else {
        return;
    }
    assert_eq!(written, file);
}

fn samples() -> [Vec<u8>; 3] {
    let mut file = Vec::new();
    SAMPLE.key.get_vk().write(&mut file).unwrap();
    assert_eq!(key_file(b'v', key_body(&file)), file);
    [SAMPLE.proof.clone(), key_body(&file).to_vec(), file]
}

libfuzzer_sys::fuzz_target!(init: seed!(samples()), |bytes: &[u8]| {
    assert_eq!(accepts(SAMPLE.key.get_vk(), bytes), bytes == SAMPLE.proof);
    for file in [bytes, &key_file(b'v', bytes), &key_file(b'p', bytes)] {
        exercise_key(file);
    }
});
