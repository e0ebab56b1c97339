//! A circuit with a gate, a copy, a lookup and two links, and the frame of its key files.

use std::sync::LazyLock;

use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner, Value};
use halo2_proofs::committed::{
    self, Batch, Commitment, CommittedColumn, Generators, Opening, ProofReader,
};
use halo2_proofs::pasta::{EqAffine, Fp};
use halo2_proofs::plonk::{
    self, Circuit, Column, ConstraintSystem, Instance, ProvingKey, Selector, SingleVerifier,
    TableColumn, VerifyingKey,
};
use halo2_proofs::poly::Rotation;
use halo2_proofs::poly::commitment::Params;
use halo2_proofs::transcript::{Blake2bRead, Blake2bWrite};

const K: u8 = 4;
pub const PAIR: [Fp; 2] = [Fp::from_raw([1, 0, 0, 0]), Fp::from_raw([2, 0, 0, 0])];

static PARAMS: LazyLock<Params<EqAffine>> = LazyLock::new(|| Params::new(K.into()));
pub static GENERATORS: LazyLock<[Generators<EqAffine>; 2]> = LazyLock::new(|| {
    let [labelled, other] = ["pair", "other"].map(|label| Generators::new(label, 3).unwrap());
    let (points, blinding_base) = (&other.points()[..2], other.points()[2]);
    let imported = Generators::import(points, blinding_base, PARAMS.generators());
    [labelled, imported.unwrap()]
});

/// Each of two committed pairs is a small number and its double.
pub struct Doubles;

impl Circuit<Fp> for Doubles {
    type Config = (CommittedColumn, Column<Instance>, Selector, TableColumn);
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
        let (advice, instance) = (meta.advice_column(), meta.instance_column());
        let (selector, table) = (meta.complex_selector(), meta.lookup_table_column());
        meta.enable_equality(advice);
        meta.enable_equality(instance);
        meta.create_gate("double", |cells| {
            let [a, b] = [0, 1].map(|row| cells.query_advice(advice, Rotation(row)));
            [cells.query_selector(selector) * (a * Fp::from(2) - b)]
        });
        meta.lookup(|cells| {
            let a = cells.query_advice(advice, Rotation::cur());
            vec![(cells.query_selector(selector) * a, table)]
        });
        let column = CommittedColumn::configure(meta, advice);
        (column, instance, selector, table)
    }

    fn synthesize(
        &self,
        (column, instance, selector, table): Self::Config,
        mut layouter: impl Layouter<Fp>,
    ) -> Result<(), plonk::Error> {
        layouter.assign_table(
            || "small",
            |mut rows| {
                let value = |i: usize| move || Value::known(Fp::from(i as u64));
                (0..4).try_for_each(|i| rows.assign_cell(|| "small", table, i, value(i)))
            },
        )?;
        for generators in &*GENERATORS {
            let cells = layouter.assign_region(
                || "pair",
                |mut region| {
                    selector.enable(&mut region, 0)?;
                    column.load_with(&mut region, 0, generators, &PAIR.map(Value::known))
                },
            )?;
            layouter.constrain_instance(cells[0].cell(), instance, 0)?;
        }
        Ok(())
    }
}

/// A key and an honest proof.
pub struct Sample {
    pub key: ProvingKey<EqAffine>,
    pub proof: Vec<u8>,
    commitments: [Commitment<EqAffine>; 2],
}

/// With separate links, and with a fused one.
pub static SAMPLES: LazyLock<[Sample; 2]> = LazyLock::new(|| {
    let (params, mut rng) = (&*PARAMS, crate::rng());
    let openings = [0, 1].map(|_| Opening::new(&PAIR, &mut rng));
    let commitments = [0, 1].map(|i| GENERATORS[i].commit(&openings[i]).unwrap());
    [committed::keygen_vk, committed::keygen_vk_fused].map(|keygen| {
        let key = committed::keygen_pk(params, keygen(params, &Doubles).unwrap(), &Doubles);
        let (key, mut writer) = (key.unwrap(), Blake2bWrite::init(Vec::new()));
        committed::create_proof(
            params,
            &key,
            &[Doubles],
            &[&[&PAIR[..1]]],
            &[&openings],
            &mut rng,
            &mut writer,
        )
        .unwrap();
        Sample {
            key,
            proof: writer.finalize(),
            commitments,
        }
    })
});

impl Sample {
    /// The verdict on this statement, which a batch and a single verifier must share.
    pub fn accepts(&self, key: &VerifyingKey<EqAffine>, proof: &[u8]) -> bool {
        let (instances, commitments) = ([&[&PAIR[..1]][..]], [&self.commitments[..]]);
        let (strategy, mut reader) = (SingleVerifier::new(&PARAMS), Blake2bRead::init(proof));
        let single = committed::verify_proof(
            &PARAMS,
            key,
            strategy,
            &instances,
            &commitments,
            &mut reader,
        );
        let (mut batch, reader) = (Batch::new(), ProofReader::new(key, 1, proof));
        batch.push(&PARAMS, key, &instances, &commitments, reader);
        assert_eq!(batch.verify().is_ok(), single.is_ok());
        single.is_ok()
    }

    /// The verifying key's file, and the proving key's.
    pub fn files(&self) -> [Vec<u8>; 2] {
        let (mut verifying, mut proving) = (Vec::new(), Vec::new());
        self.key.get_vk().write(&mut verifying).unwrap();
        self.key.write(&mut proving).unwrap();
        [verifying, proving]
    }
}

const HEADER_LEN: usize = b"halo2vc".len() + 3 + b"vesta".len() + 1 + 8;

pub fn key_body(file: &[u8]) -> &[u8] {
    &file[HEADER_LEN..file.len() - 32]
}

pub fn key_file(kind: u8, body: &[u8]) -> Vec<u8> {
    let len = (body.len() as u64).to_le_bytes();
    // The sum-check back end's kinds are in lower case, and have no k.
    let k = if kind.is_ascii_lowercase() { 0 } else { K };
    let mut file = [&b"halo2vc"[..], &[kind, 1, 5], b"vesta", &[k], &len, body].concat();
    let mut parameters = blake2b_simd::Params::new();
    let hasher = parameters.hash_length(32).personal(b"halo2_vc-key-v1");
    let checksum = hasher.hash(&[b"checksum\0", &file[..]].concat());
    file.extend(checksum.as_bytes());
    file
}

/// Reads either kind of key, writes it back, and verifies with it. Returns whether it was a key.
pub fn exercise_key(file: &[u8]) -> bool {
    let mut written = Vec::new();
    if let Ok(key) = VerifyingKey::read(&PARAMS, file) {
        key.write(&mut written).unwrap();
        // 1 is a scalar and a point, so the verifier reads as many as the key asks for.
        let ones = [&[1][..], &[0; 31]].concat().repeat(key.proof_len(1) / 32);
        assert!(!SAMPLES[0].accepts(&key, &ones));
    } else if let Ok(key) = ProvingKey::read::<Doubles>(&PARAMS, file) {
        key.write(&mut written).unwrap();
    } else {
        return false;
    }
    assert_eq!(written, file);
    true
}
