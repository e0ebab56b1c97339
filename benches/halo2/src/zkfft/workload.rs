//! Random true statements of the FFT relation, on Pallas as in the paper.

use std::ops::Range;

use anyhow::{Result, ensure};
use ff::Field;
use halo2_zkfft::pasta::{EpAffine, Fq};
use halo2_zkfft::{
    Batch, Blake2bTranscript, CoefficientGenerators, Commitment, Generators, Opening, Pair, Proof,
    Relation,
};
use rayon::prelude::*;

pub struct Workload {
    relation: Relation<EpAffine>,
    statement: Vec<Pair<Commitment<EpAffine>>>,
    openings: Vec<Pair<Opening<Fq>>>,
}

impl Workload {
    /// Distinct pairs of vectors of length `2^k`.
    pub fn new(k: u32, pairs: usize) -> Result<Self> {
        let (g, u) = (
            CoefficientGenerators::new(k)?,
            Generators::new("compare", 1 << k)?,
        );
        let (relation, mut rng) = (Relation::fft(&g, &u)?, rand::rng());
        let (mut statement, mut openings) = (Vec::new(), Vec::new());
        for _ in 0..pairs {
            let a: Vec<_> = (0..1 << k).map(|_| Fq::random(&mut rng)).collect();
            let coefficients = Opening::new(&a, &mut rng);
            let values = Opening::new(&relation.apply(&a)?, &mut rng);
            statement.push(Pair {
                coefficients: g.commit_vartime(&coefficients)?,
                values: u.commit_vartime(&values)?,
            });
            openings.push(Pair {
                coefficients,
                values,
            });
        }
        Ok(Self {
            relation,
            statement,
            openings,
        })
    }

    pub fn prove(&self, pairs: Range<usize>) -> Result<Vec<u8>> {
        let witness: Vec<_> = self.openings[pairs.clone()]
            .iter()
            .map(Pair::as_ref)
            .collect();
        let statement = &self.statement[pairs];
        let proof = (self.relation).prove(&mut transcript(), statement, &witness, rand::rng())?;
        Ok(proof.to_bytes())
    }

    pub fn verify(&self, pairs: Range<usize>, proof: &[u8]) -> Result<()> {
        let proof = Proof::from_bytes(proof)?;
        Ok((self.relation).verify(&mut transcript(), &self.statement[pairs], &proof)?)
    }

    /// Proof i is for pair i. They are decoded on all threads.
    pub fn verify_batch(&self, proofs: &[Vec<u8>]) -> Result<()> {
        let decoded = proofs.par_iter().map(|proof| Proof::from_bytes(proof));
        let proofs = decoded.collect::<Result<Vec<_>, _>>()?;
        let mut batch = Batch::new();
        for (statement, proof) in self.statement.chunks(1).zip(proofs) {
            batch.push(&self.relation, &mut transcript(), statement, &proof);
        }
        Ok(batch.verify()?)
    }

    /// Shows that the verifiers which are timed do refuse a proof of another pair.
    pub fn check_refusals(&self, proofs: &[Vec<u8>]) -> Result<()> {
        let mut swapped = proofs.to_vec();
        swapped.swap(0, 1);
        let verdicts = [self.verify(0..1, &swapped[0]), self.verify_batch(&swapped)];
        ensure!(verdicts.iter().all(Result::is_err), "a false proof passes");
        Ok(())
    }
}

fn transcript() -> Blake2bTranscript<EpAffine> {
    Blake2bTranscript::new(b"compare")
}
