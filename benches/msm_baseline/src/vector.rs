//! One committed vector by itself, recomputed inside a circuit: no selection, tie or child.

use curve_trees::Curve;
use ff::Field;
use halo2_proofs::committed::{Commitment, Generators, Opening};
use rand::CryptoRng;

use crate::circuit::{Layout, Plan, Sums, with_plan};
use crate::{Error, Keys, node_generators};

/// Proves an opening of a commitment on `C`, in a circuit over `C`'s base field.
pub struct Recomputation<C: Curve> {
    pub generators: Generators<C>,
    pub keys: Keys<C::Other>,
    layout: Layout<C>,
}

impl<C: Curve> Recomputation<C> {
    /// The numbers of lanes that are worth timing, from 1 up: the fewest for each k.
    pub fn lane_counts(len: usize) -> Vec<usize> {
        Plan::lane_counts(len, 0)
    }

    /// The circuit has at most `lanes` side by side.
    pub fn new(len: usize, lanes: usize) -> Result<Self, Error> {
        let layout = Layout::new(len, 0, lanes)?;
        let keys = with_plan(&layout.plan, || Keys::plain(&Sums::blank(&layout)))?;
        Ok(Self {
            generators: node_generators(len)?,
            keys,
            layout,
        })
    }

    pub fn prove(
        &self,
        commitment: Commitment<C>,
        opening: &Opening<C::Scalar>,
        rng: impl CryptoRng,
    ) -> Result<Vec<u8>, Error> {
        let scalars = [opening.values(), &[opening.blind()]].concat();
        let circuit = Sums::new(&self.layout, &scalars, &[])?;
        let instance = self.layout.instance(&[commitment.point()]);
        with_plan(&self.layout.plan, || {
            (self.keys).prove(C::Base::ZERO, &[circuit], &[&[&instance]], &[&[]], rng)
        })
    }

    pub fn verify(&self, commitment: Commitment<C>, proof: &[u8]) -> Result<(), Error> {
        let instance = self.layout.instance(&[commitment.point()]);
        (self.keys).verify(C::Base::ZERO, &[&[&instance]], &[&[]], proof)
    }
}

#[cfg(test)]
mod tests {
    use curve_trees::Vesta;
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;

    #[test]
    fn a_proof_is_for_its_commitment_alone() {
        assert_eq!(Recomputation::<Vesta>::lane_counts(3), [1, 2, 4]);
        for (lanes, k) in [(1, 9), (2, 8), (4, 7)] {
            let system = Recomputation::new(3, lanes).unwrap();
            assert_eq!(system.keys.k(), k);
            check(&system);
        }
    }

    fn check(system: &Recomputation<Vesta>) {
        let mut rng = StdRng::seed_from_u64(0);
        let openings = [[1, 2, 3], [1, 2, 4]].map(|v| Opening::new(&v.map(Into::into), &mut rng));
        let [own, other] = [0, 1].map(|i| system.generators.commit(&openings[i]).unwrap());
        let proof = system.prove(own, &openings[0], &mut rng).unwrap();
        system.verify(own, &proof).unwrap();
        assert!(system.verify(other, &proof).is_err());
        assert!(system.prove(other, &openings[0], &mut rng).is_err());
    }
}
