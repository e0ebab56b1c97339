//! The verifier. It derives the rowcheck and the sum-check at FRI's queries, and FRI does the rest.

use additive_fft::{Plan, Vanishing, parallel};
use binary_fields::{BinaryField, Kernels};
use fri::oracle::{Cap, verify_claims};

use crate::system::row_errors;
use crate::{Aurora, Error, Proof};

impl<F: BinaryField> Aurora<F> {
    /// Checks that the prover knows a witness for these public values, and meant this `message`.
    pub fn verify(&self, public: &[F], message: &[u8], proof: &Proof) -> Result<(), Error> {
        let mut v = self.r1cs.public_z(public)?;
        self.on_p.inverse_lch(&mut v)?;
        let first = Cap::from_bytes(
            &self.parameters,
            self.degree_bounds.len() - 3,
            &proof.roots[0],
        )?;
        let second = Cap::from_bytes(&self.parameters, 1, &proof.roots[1])?;
        let mut transcript = self.statement(public, message);
        let mut lincheck = self.lincheck(&mut transcript, &first);
        for vector in &mut lincheck.vectors {
            self.on_h.inverse_lch(vector)?;
        }

        let derive = |indices: &[usize], mut columns: Vec<Vec<F>>| {
            let kernels = Kernels::best();
            let (w, products, h) = (&columns[0], &columns[1..4], &columns[columns.len() - 1]);
            let mut z_h = self.vanishing_at(&self.z_h, indices);

            let mut z = self.vanishing_at(&self.z_p, indices);
            kernels.mul(&mut z, w);
            kernels.add(&mut z, &self.lch_at(&v, indices));
            let vectors = lincheck
                .vectors
                .each_ref()
                .map(|vector| self.lch_at(vector, indices));
            let mut sumcheck = lincheck.summand(vectors, products, &z);
            if self.blinding > 0 {
                kernels.add(&mut sumcheck, &columns[4]);
            }
            let mut multiple = z_h.clone();
            kernels.mul(&mut multiple, h);
            kernels.add(&mut sumcheck, &multiple);

            let mut rowcheck = row_errors(products);
            kernels.invert(&mut z_h).expect("FRI's domain misses H");
            kernels.mul(&mut rowcheck, &z_h);
            columns.extend([rowcheck, sumcheck]);
            columns
        };
        let (caps, bounds) = ([&first, &second], &self.degree_bounds);
        verify_claims(
            &self.parameters,
            &caps,
            bounds,
            derive,
            &mut transcript,
            &proof.fri,
        )
        .map_err(Error::InvalidProof)
    }

    fn vanishing_at(&self, vanishing: &Vanishing<F>, indices: &[usize]) -> Vec<F> {
        let domain = self.parameters.domain();
        indices
            .iter()
            .map(|&i| vanishing.evaluate(domain.point(i)))
            .collect()
    }

    /// One pass over the coefficients serves a whole coset.
    fn lch_at(&self, coefficients: &[F], indices: &[usize]) -> Vec<F> {
        let (plan, coset) = (Plan::new(self.parameters.domain()), self.first_fold);
        let mut values = vec![F::ZERO; indices.len()];
        parallel::for_each_piece(
            [&mut values],
            coset,
            size_of_val(coefficients) / coset,
            &|first, [values]| {
                for (values, &start) in values
                    .chunks_mut(coset)
                    .zip(indices[first..].iter().step_by(coset))
                {
                    let block = plan.evaluate_lch_block(coefficients, start, coset);
                    values.copy_from_slice(&block.expect("FRI opens whole cosets"));
                }
            },
        );
        values
    }
}
