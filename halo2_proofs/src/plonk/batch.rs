//! Many proofs, checked with one MSM.

use std::fmt;

use ff::{Field, FromUniformBytes};
use halo2_arith::{Equation, find_false_equations, parallel};
use halo2_zkfft::Commitment;
use halo2_zkfft::link::PendingEquation;

use super::links::{Ending, absorb_commitments};
use super::verifier::Claims;
use super::{VerifyingKey, instances};
use crate::arithmetic::CurveAffine;
use crate::error::Error;
use crate::poly::commitment::Params;
use crate::poly::squeeze;
use crate::transcript::{Blake2bWrite, Challenge255, EncodedChallenge, Transcript, TranscriptRead};

/// Proofs that wait to be verified together, each on a transcript of type `T`.
/// Their keys and their k may differ, and they may or may not have committed columns.
#[must_use = "no proof is checked until `verify` is called"]
pub struct Batch<'a, C: CurveAffine, T> {
    items: Vec<Item<'a, C, T>>,
}

struct Item<'a, C: CurveAffine, T> {
    params: &'a Params<C>,
    vk: &'a VerifyingKey<C>,
    instances: Vec<Vec<Vec<C::Scalar>>>,
    commitments: Vec<Vec<Commitment<C>>>,
    transcript: T,
}

/// A proof that has been read but not checked. It holds nothing as long as a column.
struct Reading<'a, C: CurveAffine, E: EncodedChallenge<C>> {
    ending: Ending<'a, C, E>,
    /// A hash of the key, the statement and every byte of the proof.
    seal: C::Scalar,
}

impl<'a, C: CurveAffine, T> Batch<'a, C, T> {
    /// An empty batch.
    pub fn new() -> Self {
        Self { items: Vec::new() }
    }

    /// Adds a proof, with what [`verify_proof`](crate::committed::verify_proof) would be given.
    ///
    /// Whatever that would refuse counts as invalid, even a list of the wrong length. Verify the
    /// proof alone to learn the cause. Here too, bytes after a proof are left unread. The fastest
    /// transcript is a [`ProofReader`](crate::committed::ProofReader).
    pub fn push(
        &mut self,
        params: &'a Params<C>,
        vk: &'a VerifyingKey<C>,
        instances: &[&[&[C::Scalar]]],
        commitments: &[&[Commitment<C>]],
        transcript: T,
    ) {
        let columns =
            |circuit: &&[&[C::Scalar]]| circuit.iter().map(|column| column.to_vec()).collect();
        self.items.push(Item {
            params,
            vk,
            instances: instances.iter().map(columns).collect(),
            commitments: commitments.iter().map(|list| list.to_vec()).collect(),
            transcript,
        });
    }

    /// Succeeds if every proof is valid. Otherwise [`Error::InvalidProofs`] lists the others, which
    /// takes about `log(proofs)` more MSMs for each.
    pub fn verify<E>(self) -> Result<(), Error>
    where
        C::Scalar: FromUniformBytes<64>,
        E: EncodedChallenge<C> + Send + Sync,
        T: TranscriptRead<C, E> + Send,
    {
        let mut invalid = Vec::new();
        let mut positions = Vec::new();
        let mut readings = Vec::new();
        for (position, reading) in self.read().into_iter().enumerate() {
            match reading {
                Some(_) => positions.push(position),
                None => invalid.push(position),
            }
            readings.extend(reading);
        }
        let weights = weights(&readings);
        let failed = find_false_equations(readings.len(), |range| {
            weighted_sum(&readings[range.clone()], &weights[range])
        });
        invalid.extend(failed.into_iter().map(|i| positions[i]));
        invalid.sort_unstable();
        match invalid.is_empty() {
            true => Ok(()),
            false => Err(Error::InvalidProofs(invalid)),
        }
    }

    /// [`verify`](Self::verify), without the search for the bad proofs.
    #[cfg(feature = "batch")]
    pub(crate) fn holds<E>(self) -> bool
    where
        C::Scalar: FromUniformBytes<64>,
        E: EncodedChallenge<C> + Send + Sync,
        T: TranscriptRead<C, E> + Send,
    {
        let readings: Option<Vec<_>> = self.read().into_iter().collect();
        readings.is_some_and(|readings| weighted_sum(&readings, &weights(&readings)).holds())
    }

    fn read<E>(self) -> Vec<Option<Reading<'a, C, E>>>
    where
        E: EncodedChallenge<C> + Send,
        T: TranscriptRead<C, E> + Send,
    {
        let instances = self.commit_to_instances();
        let mut jobs: Vec<_> = self.items.into_iter().map(|item| (item, None)).collect();
        parallel::for_each_chunk(&mut jobs, 1, |i, job| {
            job[0].1 = instances[i]
                .as_ref()
                .and_then(|points| job[0].0.read(points).ok());
        });
        jobs.into_iter().map(|job| job.1).collect()
    }

    /// `None` for a proof whose parameters or instances do not fit its key.
    fn commit_to_instances(&self) -> Vec<Option<Vec<Vec<C>>>> {
        let circuits = self.items.iter().map(|item| {
            item.instances
                .iter()
                .map(|columns| slices(columns))
                .collect()
        });
        let circuits: Vec<Vec<_>> = circuits.collect();
        let instances: Vec<_> = circuits.iter().map(|circuits| slices(circuits)).collect();
        let proofs =
            self.items
                .iter()
                .zip(&instances)
                .map(|(Item { params, vk, .. }, instances)| {
                    let fits =
                        vk.check_params(params).is_ok() && vk.check_instances(instances).is_ok();
                    fits.then_some((*params, &instances[..]))
                });
        let proofs: Vec<_> = proofs.collect();
        let fitting: Vec<_> = proofs.iter().flatten().copied().collect();
        let mut points = instances::commit_many(&fitting).into_iter();
        proofs
            .iter()
            .map(|proof| proof.and_then(|_| points.next()))
            .collect()
    }
}

impl<C: CurveAffine, T> Default for Batch<'_, C, T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<C: CurveAffine, T> fmt::Debug for Batch<'_, C, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Batch");
        fields
            .field("len", &self.items.len())
            .finish_non_exhaustive()
    }
}

impl<'a, C: CurveAffine, T> Item<'a, C, T> {
    fn read<E: EncodedChallenge<C>>(
        &mut self,
        instances: &[Vec<C>],
    ) -> Result<Reading<'a, C, E>, Error>
    where
        T: TranscriptRead<C, E>,
    {
        let Self {
            params,
            vk,
            commitments,
            transcript,
            ..
        } = self;
        let commitments = slices(commitments);
        vk.links.check_counts(instances.len(), &commitments)?;
        absorb_commitments(vk, &commitments, transcript)?;
        let claims = Claims::read_for(vk, instances, transcript)?;
        let last = claims.reduce(params, vk, transcript, params.empty_msm())?;
        Ok(Reading {
            ending: vk.links.read(&claims, last, &commitments, transcript)?,
            seal: squeeze(transcript),
        })
    }
}

pub(crate) fn slices<T>(lists: &[Vec<T>]) -> Vec<&[T]> {
    lists.iter().map(Vec::as_slice).collect()
}

/// For each proof, a weight for its Halo2 equation and then one for each link's.
/// Every weight depends on every proof, so no prover can aim one error at another.
fn weights<C, E>(readings: &[Reading<'_, C, E>]) -> Vec<Vec<C::Scalar>>
where
    C: CurveAffine<ScalarExt: FromUniformBytes<64>>,
    E: EncodedChallenge<C>,
{
    let mut transcript = Blake2bWrite::<_, C, Challenge255<C>>::init(std::io::sink());
    for reading in readings {
        transcript
            .common_scalar(reading.seal)
            .expect("hashing cannot fail");
    }
    let mut nonzero =
        std::iter::repeat_with(|| squeeze(&mut transcript)).filter(|w| !w.is_zero_vartime());
    let draw = |reading: &Reading<'_, C, E>| {
        nonzero
            .by_ref()
            .take(1 + reading.ending.links.len())
            .collect()
    };
    readings.iter().map(draw).collect()
}

fn weighted_sum<C: CurveAffine, E: EncodedChallenge<C> + Sync>(
    readings: &[Reading<'_, C, E>],
    weights: &[Vec<C::Scalar>],
) -> Equation<C> {
    let mut sum = Equation::sum(readings.len(), |i, sum| {
        if let Some(guard) = &readings[i].ending.opening {
            guard.add_to(sum, weights[i][0]);
        }
    });
    let links = readings.iter().zip(weights);
    let links = links
        .flat_map(|(reading, weights)| weights[1..].iter().copied().zip(&reading.ending.links));
    sum.add_weighted(C::Scalar::ONE, &PendingEquation::weighted_sum(links));
    sum
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use ff::PrimeField;
    use rand_chacha::ChaCha8Rng;
    use rand_core::SeedableRng;

    use super::*;
    use crate::circuit::{Layouter, SimpleFloorPlanner};
    use crate::pasta::{EqAffine, Fp};
    use crate::plonk::{self, Circuit, ConstraintSystem};
    use crate::transcript::Blake2bRead;

    struct Blank;

    impl Circuit<Fp> for Blank {
        type Config = ();
        type FloorPlanner = SimpleFloorPlanner;

        fn without_witnesses(&self) -> Self {
            Self
        }

        fn configure(_: &mut ConstraintSystem<Fp>) {}

        fn synthesize(&self, (): (), _: impl Layouter<Fp>) -> Result<(), plonk::Error> {
            Ok(())
        }
    }

    /// The last scalar multiplies W, so shifts by `w_1` and `−w_0` cancel if the weights stay put.
    #[test]
    fn errors_aimed_at_foreseen_weights_fail() {
        let params = Params::<EqAffine>::new(3);
        let vk = plonk::keygen_vk(&params, &Blank).unwrap();
        let pk = plonk::keygen_pk(&params, vk.clone(), &Blank).unwrap();
        let mut proofs = [0, 1].map(|seed| {
            let (rng, mut transcript) = (
                ChaCha8Rng::seed_from_u64(seed),
                Blake2bWrite::init(Vec::new()),
            );
            plonk::create_proof(&params, &pk, &[Blank], &[&[]], rng, &mut transcript).unwrap();
            transcript.finalize()
        });
        let batch = |proofs: &[Vec<u8>; 2]| {
            let mut batch = Batch::new();
            for proof in proofs.clone() {
                batch.push(
                    &params,
                    &vk,
                    &[&[]],
                    &[&[]],
                    Blake2bRead::init(Cursor::new(proof)),
                );
            }
            batch
        };
        let readings = |proofs: &_| {
            batch(proofs)
                .items
                .iter_mut()
                .map(|item| item.read(&[Vec::new()]).unwrap())
                .collect::<Vec<_>>()
        };
        let foreseen = weights(&readings(&proofs));
        for (proof, shift) in proofs.iter_mut().zip([foreseen[1][0], -foreseen[0][0]]) {
            let last = proof.last_chunk_mut().unwrap();
            *last = (Fp::from_repr(*last).unwrap() + shift).to_repr();
        }
        assert!(weighted_sum(&readings(&proofs), &foreseen).holds());
        assert!(matches!(batch(&proofs).verify(), Err(Error::InvalidProofs(bad)) if bad == [0, 1]));
    }
}
