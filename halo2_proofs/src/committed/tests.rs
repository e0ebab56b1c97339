//! A circuit that loads whatever it is told to, and the means to prove and verify it.

mod batch;
mod cheats;
mod diagnoses;
mod fused;
mod hedging;
mod honest;
mod key_files;
mod mock;
mod reader;
mod refusals;
mod zero_challenges;

use std::marker::PhantomData;

use ff::Field;
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

use super::*;
use crate::circuit::{Layouter, SimpleFloorPlanner, Value};
use crate::pasta::{EqAffine, Fp};
use crate::plonk::{Column, ConstraintSystem, FloorPlanner, Instance, SingleVerifier};
use crate::transcript::{Blake2bRead, Blake2bWrite, Challenge255};

const K: u32 = 5;

type Writer = Blake2bWrite<Vec<u8>, EqAffine, Challenge255<EqAffine>>;

#[derive(Clone)]
struct Vector {
    column: usize,
    offset: usize,
    generators: Generators<EqAffine>,
    /// What the circuit puts in the cells.
    cells: Vec<Fp>,
    opening: Opening<Fp>,
}

fn vector(column: usize, offset: usize, label: &str, values: &[u64]) -> Vector {
    let cells: Vec<_> = values.iter().copied().map(Fp::from).collect();
    Vector {
        column,
        offset,
        generators: Generators::new(label, 32).unwrap(),
        opening: Opening::new(&cells, rng(values.iter().sum())),
        cells,
    }
}

impl Vector {
    fn commitment(&self) -> Commitment<EqAffine> {
        self.generators.commit_vartime(&self.opening).unwrap()
    }
}

/// Publishes the last entry of the first vector, which is in column 0.
/// Nothing but the link looks at the other columns.
struct Loader<const COLUMNS: usize, P = SimpleFloorPlanner>(Vec<Vector>, PhantomData<P>);

fn loader<const COLUMNS: usize>(vectors: &[Vector]) -> Loader<COLUMNS> {
    Loader(vectors.to_vec(), PhantomData)
}

impl<const COLUMNS: usize, P: FloorPlanner> Circuit<Fp> for Loader<COLUMNS, P> {
    type Config = ([CommittedColumn; COLUMNS], Column<Instance>);
    type FloorPlanner = P;

    fn without_witnesses(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
        let columns = [(); COLUMNS].map(|()| {
            let column = meta.advice_column();
            CommittedColumn::configure(meta, column)
        });
        let instance = meta.instance_column();
        meta.enable_equality(columns[0].column());
        meta.enable_equality(instance);
        (columns, instance)
    }

    fn synthesize(
        &self,
        (columns, instance): Self::Config,
        mut layouter: impl Layouter<Fp>,
    ) -> Result<(), plonk::Error> {
        let cells = layouter.assign_region(
            || "vectors",
            |mut region| {
                let load = |vector: &Vector| {
                    let values: Vec<_> = vector.cells.iter().copied().map(Value::known).collect();
                    columns[vector.column].load_with(
                        &mut region,
                        vector.offset,
                        &vector.generators,
                        &values,
                    )
                };
                self.0.iter().map(load).collect::<Result<Vec<_>, _>>()
            },
        )?;
        layouter.constrain_instance(cells[0].last().unwrap().cell(), instance, 0)
    }
}

fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

fn writer() -> Writer {
    Blake2bWrite::init(Vec::new())
}

#[track_caller]
fn assert_error<T>(result: Result<T, Error>, message: &str) {
    assert_eq!(
        result.err().map(|e| e.to_string()).as_deref(),
        Some(message)
    );
}

struct Setup<const COLUMNS: usize, P = SimpleFloorPlanner> {
    params: Params<EqAffine>,
    pk: ProvingKey<EqAffine>,
    circuit: Loader<COLUMNS, P>,
    public: Fp,
    commitments: Vec<Commitment<EqAffine>>,
}

impl<const COLUMNS: usize, P: FloorPlanner> Setup<COLUMNS, P> {
    fn with_k(k: u32, vectors: &[Vector]) -> Self {
        let (params, circuit) = (Params::new(k), Loader(vectors.to_vec(), PhantomData));
        let vk = keygen_vk(&params, &circuit).unwrap();
        Self {
            pk: keygen_pk(&params, vk, &circuit).unwrap(),
            params,
            circuit,
            public: *vectors[0].cells.last().unwrap(),
            commitments: vectors.iter().map(Vector::commitment).collect(),
        }
    }

    fn new(vectors: &[Vector]) -> Self {
        Self::with_k(K, vectors)
    }

    fn openings(&self) -> Vec<Opening<Fp>> {
        self.circuit.0.iter().map(|v| v.opening.clone()).collect()
    }

    fn prove(&self, seed: u64) -> Result<Vec<u8>, Error> {
        let (mut transcript, circuits) = (writer(), std::slice::from_ref(&self.circuit));
        let (instances, openings) = ([self.public], self.openings());
        create_proof(
            &self.params,
            &self.pk,
            circuits,
            &[&[&instances]],
            &[&openings],
            rng(seed),
            &mut transcript,
        )?;
        Ok(transcript.finalize())
    }

    fn verify_with<'a, V: VerificationStrategy<'a, EqAffine>>(
        &'a self,
        strategy: V,
        proof: &[u8],
    ) -> Result<V::Output, Error> {
        let (instances, mut transcript) = ([self.public], Blake2bRead::init(proof));
        verify_proof(
            &self.params,
            &self.pk.vk,
            strategy,
            &[&[&instances]],
            &[&self.commitments],
            &mut transcript,
        )
    }

    fn verify(&self, proof: &[u8]) -> Result<(), Error> {
        self.verify_with(SingleVerifier::new(&self.params), proof)
    }

    /// Whether upstream, started on the same transcript, accepts the part before the links.
    fn upstream_accepts(&self, proof: &[u8]) -> bool {
        let params = upstream::poly::commitment::Params::new(self.params.k());
        let vk = upstream::plonk::keygen_vk(&params, &self.circuit).unwrap();
        let mut transcript = Blake2bRead::init(proof);
        self.pk.vk.hash_into(&mut transcript).unwrap();
        for commitment in &self.commitments {
            crate::transcript::Transcript::common_point(&mut transcript, commitment.point())
                .unwrap();
        }
        let strategy = upstream::plonk::SingleVerifier::new(&params);
        upstream::plonk::verify_proof(
            &params,
            &vk,
            strategy,
            &[&[&[self.public]]],
            &mut transcript,
        )
        .is_ok()
    }
}

/// The bytes of one link under the default blinding base.
const LINK_LEN: usize = 32 * (2 * K as usize + 3);
