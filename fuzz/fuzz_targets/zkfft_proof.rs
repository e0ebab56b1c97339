//! The commitments, openings and proofs of `halo2_zkfft`, as bytes, as text and through serde.
#![no_main]

use std::sync::LazyLock;

use ctree_fuzz::{rng, seed};
use halo2_zkfft::pasta::{EqAffine, Fp};
use halo2_zkfft::{
    Batch, Blake2bTranscript, CoefficientGenerators, Commitment, Generators, Mipa, Opening, Pair,
    Products, Proof, Relation,
};

struct Sample {
    relation: Relation<EqAffine>,
    statement: [Pair<Commitment<EqAffine>>; 1],
    mipa: Mipa<EqAffine>,
    /// Of the relation, and of the product in the statement's values.
    proofs: [Proof<EqAffine>; 2],
}

fn transcript() -> Blake2bTranscript<EqAffine> {
    Blake2bTranscript::new(b"")
}

static SAMPLE: LazyLock<Sample> = LazyLock::new(|| {
    let (g, u) = (CoefficientGenerators::new(1), Generators::new("values", 3));
    let (g, u, rng) = (g.unwrap(), u.unwrap(), &mut rng());
    let rows = [[1, 0], [0, 1], [3, 0]].map(|row| row.map(Fp::from));
    let relation = Relation::matrix(&g, &u, &rows).unwrap();
    let a = Opening::new(&[2, 3].map(Fp::from), &mut *rng);
    let v = Opening::new(&[2, 3, 6].map(Fp::from), &mut *rng);
    let statement = [Pair {
        coefficients: g.commit(&a).unwrap(),
        values: u.commit(&v).unwrap(),
    }];
    let witness = [Pair {
        coefficients: &a,
        values: &v,
    }];
    let (mipa, commitment) = (Mipa::new(&u, 1, 1).unwrap(), &statement[0].values);
    let proofs = [
        relation.prove(&mut transcript(), &statement, &witness, &mut *rng),
        mipa.prove(&mut transcript(), commitment, Products::Committed, &v, rng),
    ];
    Sample {
        relation,
        statement,
        mipa,
        proofs: proofs.map(Result::unwrap),
    }
});

fn samples() -> [Vec<u8>; 7] {
    let [relation, mipa] = SAMPLE.proofs.each_ref().map(Proof::to_bytes);
    let json = serde_json::to_vec(&SAMPLE.statement[0]).unwrap();
    let opening = Opening::new(&[2, 3].map(Fp::from), rng());
    [
        relation,
        mipa,
        SAMPLE.statement[0].values.to_bytes(),
        json,
        opening.to_secret_bytes().unwrap().to_vec(),
        opening.to_secret_text().unwrap().as_bytes().to_vec(),
        serde_json::to_vec(&opening).unwrap(),
    ]
}

/// With an opening's checksum in place of the last 32 bytes.
fn with_checksum(bytes: &[u8]) -> Vec<u8> {
    let body = &bytes[..bytes.len().saturating_sub(32)];
    let mut params = blake2b_simd::Params::new();
    let params = params.hash_length(32).personal(b"zkFFT-Digest-v1");
    let mut state = params.to_state();
    for part in [b"checksum", body] {
        state.update(&(part.len() as u64).to_le_bytes());
        state.update(part);
    }
    [body, state.finalize().as_bytes()].concat()
}

fn read_opening(input: &[u8]) {
    for bytes in [input, &with_checksum(input)] {
        if let Ok(opening) = Opening::<Fp>::from_secret_bytes(bytes) {
            assert_eq!(*opening.to_secret_bytes().unwrap(), bytes);
        }
    }
    let text = String::from_utf8_lossy(input);
    if let Ok(opening) = text.parse::<Opening<Fp>>() {
        assert_eq!(*opening.to_secret_text().unwrap(), text.trim_ascii());
    }
    let _ = serde_json::from_slice::<Opening<Fp>>(input);
}

libfuzzer_sys::fuzz_target!(init: seed!(samples()), |bytes: &[u8]| {
    let Sample { relation, statement, mipa, proofs } = &*SAMPLE;
    read_opening(bytes);
    let _ = serde_json::from_slice::<Pair<Commitment<EqAffine>>>(bytes);
    if let Ok(commitment) = Commitment::<EqAffine>::from_bytes(bytes) {
        assert_eq!(commitment.to_bytes(), bytes);
    }
    if let Ok(proof) = Proof::from_bytes(bytes) {
        assert_eq!(proof.to_bytes(), bytes);
        let mut batch = Batch::new();
        batch.push(relation, &mut transcript(), statement, &proof);
        for verdict in [relation.verify(&mut transcript(), statement, &proof), batch.verify()] {
            assert_eq!(verdict.is_ok(), proof == proofs[0]);
        }
        let verdict = mipa.verify(&mut transcript(), &statement[0].values, Products::Committed, &proof);
        assert_eq!(verdict.is_ok(), proof == proofs[1]);
    }
});
