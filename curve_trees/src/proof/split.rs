//! One proof from two threads that share no memory, such as a browser's workers.
//!
//! Both are given the same [`Job`], and derive the same blinds from it. One makes the even half, and
//! the other the rest. Both hold the key, so this is no way to hand work to someone else.

use std::fmt;

use super::prover::{Draft, Drafted};
use crate::{Context, Error, KeyCurve, Kind, Path, Proof, Prover, SecretKey};

/// The arguments of [`Prover::prove`].
#[expect(missing_debug_implementations, reason = "it holds secrets")]
#[allow(missing_docs, reason = "they are named as the arguments are")]
pub struct Job<'a, C: KeyCurve> {
    pub path: &'a Path<C>,
    pub key: &'a SecretKey<C>,
    pub context: Context<'a>,
    /// Random and secret, and new for each proof.
    pub seed: &'a [u8; 32],
}

/// A proof that waits for its even half.
pub struct Unfinished<C: KeyCurve> {
    draft: Draft<C>,
    odd: Vec<u8>,
}

impl<C: KeyCurve> Job<'_, C> {
    /// The second thread's share.
    pub fn even_half(&self, prover: &Prover<C>) -> Result<Vec<u8>, Error> {
        let (draft, _, steps) = self.draft(prover)?;
        prover.prove_even(&draft, steps)
    }

    /// The first thread's share.
    pub fn start(&self, prover: &Prover<C>) -> Result<Unfinished<C>, Error> {
        let (draft, steps, _) = self.draft(prover)?;
        let odd = prover.prove_odd(&draft, steps)?;
        Ok(Unfinished { draft, odd })
    }

    fn draft(&self, prover: &Prover<C>) -> Result<Drafted<C>, Error> {
        prover.draft(self.path, self.key, None, self.context, self.seed)
    }
}

impl<C: KeyCurve> Unfinished<C> {
    /// The half of another job gives an invalid proof.
    pub fn finish(self, prover: &Prover<C>, even_half: Vec<u8>) -> Result<Proof<C>, Error> {
        if even_half.len() > usize::from(u16::MAX) {
            return Err(Kind::Proof.malformed("its even half is too long"));
        }
        Ok(prover.finish(self.draft, self.odd, even_half).0)
    }
}

impl<C: KeyCurve> fmt::Debug for Unfinished<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Unfinished").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_core::{Rng, SeedableRng};

    use super::*;
    use crate::{Shape, Tree, Vesta};

    #[test]
    fn the_shares_of_one_job_make_the_ordinary_proof_and_others_do_not_verify() {
        let rng = ChaCha8Rng::seed_from_u64;
        let key = SecretKey::<Vesta>::generate(rng(0));
        let tree = Tree::new(Shape::new(2, 2).unwrap(), &[key.public_key()]).unwrap();
        let (root, path) = (tree.root(), tree.path(&key.public_key()).unwrap());
        let prover = Prover::new(root.shape()).unwrap();
        let (context, mut seed) = (Context::new(b"yes").in_scope(b"poll"), [0; 32]);
        rng(1).fill_bytes(&mut seed);
        let job = |seed| Job {
            path: &path,
            key: &key,
            context,
            seed,
        };
        let with_half_of = |other| {
            let half = job(other).even_half(&prover).unwrap();
            job(&seed)
                .start(&prover)
                .unwrap()
                .finish(&prover, half)
                .unwrap()
        };

        let ordinary = prover.prove(&path, &key, context, rng(1)).unwrap();
        assert_eq!(with_half_of(&seed), ordinary);
        assert!(
            prover
                .verifier()
                .verify(&root, context, &with_half_of(&[0; 32]))
                .is_err()
        );
    }
}
