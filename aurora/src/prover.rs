//! The prover. It multiplies on a small domain, and only encodes on FRI's large one.

use additive_fft::parallel;
use binary_fields::{BinaryField, Kernels};
use fri::HashTranscript;
use fri::oracle::{Oracle, blind, hedge, mask};
use rand_core::CryptoRng;

use crate::r1cs::expect_satisfied;
use crate::system::{Lincheck, row_errors};
use crate::{Assignment, Aurora, Error, Proof};

/// The first round, in monomial coefficients.
pub(crate) struct Encoded<F> {
    pub(crate) z: Vec<F>,
    /// w, f_A, f_B and f_C, and then r and the mask if there are any.
    pub(crate) committed: Vec<Vec<F>>,
}

impl<F: BinaryField> Aurora<F> {
    /// Proves that the assignment satisfies the system. The proof holds only for this `message`.
    ///
    /// The system, the assignment and the message are hashed into the bytes from `rng`. So a
    /// generator that repeats shows only that the same witness proved the same statement twice.
    pub fn prove(
        &self,
        assignment: &Assignment<F>,
        message: &[u8],
        rng: &mut impl CryptoRng,
    ) -> Result<Proof, Error> {
        let z = self.r1cs.z(assignment)?;
        let products = self.r1cs.products(&z);
        expect_satisfied(&products)?;
        let statement = self.statement(&assignment.public, message);
        if self.blinding == 0 {
            // Without zero knowledge nothing is drawn.
            let encoded = self.encode(z, products, rng)?;
            return self.argue(&encoded, statement, rng);
        }
        let mut hedged = hedge(rng, &statement, &[&assignment.private]);
        let encoded = self.encode(z, products, &mut hedged)?;
        self.argue(&encoded, statement, &mut hedged)
    }

    pub(crate) fn encode(
        &self,
        z: Vec<F>,
        products: [Vec<F>; 3],
        rng: &mut impl CryptoRng,
    ) -> Result<Encoded<F>, Error> {
        let (h, b) = (self.on_h.domain(), self.blinding);
        let mut committed = Vec::new();
        for values in [z].into_iter().chain(products) {
            committed.push(blind(&self.interpolate(values)?, h, b, rng)?);
        }
        let z = committed[0].clone();
        committed[0] = self.z_p.divide(&mut committed[0]).1.to_vec();
        committed[0].resize(self.degree_bounds[0], F::ZERO);
        if b > 0 {
            // Its remainder by Z_H has no top term, and its quotient blinds h.
            let remainder: Vec<F> = (1..h.size()).map(|_| F::random(rng)).collect();
            committed.extend([blind(&remainder, h, b, rng)?, mask(&self.parameters, rng)?]);
        }
        Ok(Encoded { z, committed })
    }

    pub(crate) fn argue(
        &self,
        encoded: &Encoded<F>,
        mut transcript: HashTranscript,
        rng: &mut impl CryptoRng,
    ) -> Result<Proof, Error> {
        let mut claims: Vec<&[F]> = encoded
            .committed
            .iter()
            .map(|polynomial| &polynomial[..])
            .collect();
        let first = self.fri.commit_oracle(&claims, rng)?;
        let lincheck = self.lincheck(&mut transcript, first.cap());
        let bytes = self.on_products.domain().size() * F::BYTES;
        let [h, rowcheck, sumcheck] =
            parallel::enter(bytes, || self.quotients(encoded, &lincheck))?;
        let second = self.fri.commit_oracle(&[&h], rng)?;

        claims.extend([&h[..], &rowcheck, &sumcheck]);
        let fri = self
            .fri
            .prove_claims(&[&first, &second], &claims, &mut transcript)?;
        let root = |oracle: &Oracle<F>| {
            oracle
                .cap()
                .as_bytes()
                .try_into()
                .expect("a cap of height 0 is a root")
        };
        Ok(Proof {
            roots: [&first, &second].map(root),
            fri,
        })
    }

    /// The last three claims. What each leaves out is zero for a true statement.
    fn quotients(
        &self,
        encoded: &Encoded<F>,
        lincheck: &Lincheck<F>,
    ) -> Result<[Vec<F>; 3], Error> {
        let plan = &self.on_products;
        let products = encoded.committed[1..4].iter().map(|f| plan.evaluate(f));
        let products = products.collect::<Result<Vec<_>, _>>()?;
        let mut errors = row_errors(&products);
        plan.inverse(&mut errors)?;

        let [p, q] = (lincheck.vectors.clone())
            .map(|values| Ok::<_, Error>(plan.evaluate(&self.interpolate(values)?)?));
        let mut summand = lincheck.summand([p?, q?], &products, &plan.evaluate(&encoded.z)?);
        plan.inverse(&mut summand)?;
        if let Some(r) = encoded.committed.get(4) {
            Kernels::best().add(&mut summand, r);
        }

        let (remainder, h) = self.z_h.divide(&mut summand);
        let (claims, bounds) = (
            [h, self.z_h.divide(&mut errors).1, remainder],
            &self.degree_bounds,
        );
        Ok(std::array::from_fn(|i| {
            claims[i][..bounds[bounds.len() - 3 + i]].to_vec()
        }))
    }

    fn interpolate(&self, mut values: Vec<F>) -> Result<Vec<F>, Error> {
        values.resize(self.padded(), F::ZERO);
        self.on_h.inverse(&mut values)?;
        Ok(values)
    }
}
