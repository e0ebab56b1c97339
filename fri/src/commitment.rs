//! Commitments to polynomials, their low-degree test and their openings.
//!
//! f(z) = v is the claim that (f − v)/(x − z) is a polynomial. Beyond unique decoding a word may be
//! near several polynomials, so a commitment also holds their values at a point drawn from its cap.
//! Every opening includes that point, which leaves one candidate for all of them.

use binary_fields::BinaryField;
use rand_chacha::ChaCha12Rng;
use rand_core::CryptoRng;

use crate::error::{expect_count, expect_within};
use crate::hedge::{WitnessDigest, random_elements};
use crate::oracle::{Cap, Oracle};
use crate::parameters::MAX_COUNT;
use crate::prover::lengths;
use crate::quotient::{LinearDivisor, divide_by_linear, evaluate};
use crate::transcript::absorb_numbers;
use crate::wire::{Kind, PROOF, Reader, element_bytes, header, put_elements};
use crate::{Error, Parameters, Proof, Prover, Transcript, verifier};

const COMMITMENT: Kind = Kind(*b"friC", "a FRI commitment");

/// What the verifier knows of some polynomials.
#[derive(Clone, Debug)]
pub struct Commitment<F: BinaryField> {
    parameters: Parameters<F>,
    degree_bounds: Vec<usize>,
    pub(crate) cap: Cap,
    pub(crate) samples: Vec<F>,
}

/// Polynomials and their codewords, as the prover keeps them.
pub struct Committed<F: BinaryField> {
    commitment: Commitment<F>,
    pub(crate) polynomials: Vec<Vec<F>>,
    pub(crate) oracle: Oracle<F>,
    /// Of the polynomials, in zero knowledge.
    pub(crate) witness: Option<WitnessDigest>,
}

impl<F: BinaryField> Committed<F> {
    /// What the verifier is sent.
    pub fn commitment(&self) -> &Commitment<F> {
        &self.commitment
    }
}

impl<F: BinaryField> std::fmt::Debug for Committed<F> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (formatter
            .debug_struct("Committed")
            .field("commitment", &self.commitment))
        .finish_non_exhaustive()
    }
}

impl<F: BinaryField> Prover<F> {
    /// Commits to 1 to 1,024 polynomials in monomial coefficients. The degree bound of each is its
    /// number of coefficients. Here and below, `rng` is used only for zero knowledge.
    ///
    /// **This does not hide the polynomials.** The commitment holds a value of each, and every proof
    /// shows [many more](Parameters::revealed_points). Use [`hiding`](crate::hiding) for a secret.
    ///
    /// The salts are drawn from `rng` as it is, so the same polynomials and seed give the same
    /// commitment in every release.
    pub fn commit(
        &self,
        polynomials: &[&[F]],
        rng: &mut impl CryptoRng,
    ) -> Result<Committed<F>, Error> {
        let oracle = self.commit_oracle(polynomials, rng)?;
        let mut commitment = Commitment {
            parameters: self.parameters.clone(),
            degree_bounds: lengths(polynomials),
            cap: oracle.cap.clone(),
            samples: Vec::new(),
        };
        commitment.samples = evaluate(polynomials, commitment.sample_point());
        let witness = (self.parameters.zero_knowledge()).then(|| WitnessDigest::of(polynomials));
        let polynomials = polynomials
            .iter()
            .map(|polynomial| polynomial.to_vec())
            .collect();
        Ok(Committed {
            commitment,
            polynomials,
            oracle,
            witness,
        })
    }

    /// The low-degree test: proves that the committed words are near polynomials within their bounds.
    /// The proof shows the polynomials at up to [`Parameters::revealed_points`] points.
    pub fn prove(
        &self,
        committed: &Committed<F>,
        transcript: &mut dyn Transcript,
        rng: &mut impl CryptoRng,
    ) -> Result<Proof, Error> {
        transcript.absorb("low degree", &committed.commitment.to_bytes());
        let hedged = self.hedge_mask(committed, None, transcript, rng);
        self.masked(
            &committed.oracle,
            &committed.polynomials,
            transcript,
            hedged,
        )
    }

    /// Proves the polynomials' degree bounds and their values at points outside the domain.
    /// The values come by point, and then by polynomial.
    ///
    /// The proof shows the polynomials at up to [`Parameters::revealed_points`] more points, which
    /// is all of a short one. An opening from [`hiding`](crate::hiding) shows only its values.
    pub fn open(
        &self,
        committed: &Committed<F>,
        points: &[F],
        transcript: &mut dyn Transcript,
        rng: &mut impl CryptoRng,
    ) -> Result<(Vec<F>, Proof), Error> {
        let (mut values, mut quotients) = (Vec::new(), Vec::new());
        for point in committed.commitment.opened_points(points)? {
            for polynomial in &committed.polynomials {
                let (value, quotient) = divide_by_linear(polynomial, point)?;
                values.push(value);
                quotients.push(quotient);
            }
        }
        values.truncate(points.len() * committed.polynomials.len());
        committed
            .commitment
            .absorb_opening(points, &values, transcript);
        let hedged = self.hedge_mask(committed, Some(points), transcript, rng);
        let proof = self.masked(&committed.oracle, &quotients, transcript, hedged)?;
        Ok((values, proof))
    }

    /// In zero knowledge, the generator for the mask of an opening at `points`, or else of a test.
    fn hedge_mask(
        &self,
        committed: &Committed<F>,
        points: Option<&[F]>,
        transcript: &dyn Transcript,
        rng: &mut impl CryptoRng,
    ) -> Option<ChaCha12Rng> {
        let witness = committed.witness.as_ref()?;
        // The caller's transcript may keep its history to itself, so the rest is absorbed anew.
        let mut statement = self.parameters.transcript(b"mask");
        statement.absorb("commitment", &committed.commitment.to_bytes());
        if let Some(points) = points {
            statement.absorb_elements("points", points);
        }
        if let Some(history) = transcript.history_digest() {
            statement.absorb("history", &history);
        }
        // A proof takes a mask's worth of `rng`, and then 32 bytes. That must stay so, because a
        // later commitment from the same seeded generator has to come out the same in every release.
        for _ in 0..self.parameters.degree_bound() {
            F::random(rng);
        }
        Some(witness.hedge(rng, &statement))
    }

    /// Tests the claims, under a mask if there is a generator for one.
    pub(crate) fn masked(
        &self,
        oracle: &Oracle<F>,
        claims: &[Vec<F>],
        transcript: &mut dyn Transcript,
        rng: Option<impl CryptoRng>,
    ) -> Result<Proof, Error> {
        let mut claims: Vec<&[F]> = claims.iter().map(|claim| &claim[..]).collect();
        let Some(mut rng) = rng else {
            return self.prove_claims(&[oracle], &claims, transcript);
        };
        let mask = random_elements(self.parameters.degree_bound(), &mut rng)?;
        let masking = self.commit_oracle(&[&mask], &mut rng)?;
        let mut start = header(&PROOF, self.parameters.fingerprint());
        start.extend(masking.cap.as_bytes());
        claims.push(&mask);
        self.finish(
            start,
            &[oracle, &masking],
            &claims,
            &lengths(&claims),
            transcript,
        )
    }
}

impl<F: BinaryField> Commitment<F> {
    /// The encoding, which leaves out the degree bounds.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = header(&COMMITMENT, self.parameters.fingerprint());
        bytes.extend(self.cap.as_bytes());
        put_elements(&mut bytes, &self.samples);
        bytes
    }

    /// Reads a commitment to polynomials with these numbers of coefficients. The parameters and the
    /// bounds are what its proofs will be held to.
    pub fn from_bytes(
        parameters: &Parameters<F>,
        degree_bounds: &[usize],
        bytes: &[u8],
    ) -> Result<Self, Error> {
        parameters.admit_polynomials(degree_bounds)?;
        let mut reader =
            Reader::after_header(&COMMITMENT, "commitment", parameters.fingerprint(), bytes)?;
        let cap = Cap::from_bytes(
            parameters,
            degree_bounds.len(),
            reader.bytes(Cap::length(parameters))?,
        )?;
        let samples = reader.elements(degree_bounds.len())?;
        reader.finish()?;
        Ok(Self {
            parameters: parameters.clone(),
            degree_bounds: degree_bounds.to_vec(),
            cap,
            samples,
        })
    }

    /// Checks a proof from [`Prover::prove`].
    pub fn verify(&self, transcript: &mut dyn Transcript, proof: &Proof) -> Result<(), Error> {
        transcript.absorb("low degree", &self.to_bytes());
        self.verify_masked(
            self.degree_bounds.clone(),
            &|_, columns| columns,
            transcript,
            proof,
        )
    }

    /// Checks the values and the proof from [`Prover::open`].
    pub fn verify_opening(
        &self,
        points: &[F],
        values: &[F],
        transcript: &mut dyn Transcript,
        proof: &Proof,
    ) -> Result<(), Error> {
        let (opened, width) = (self.opened_points(points)?, self.degree_bounds.len());
        expect_count("values", points.len() * width, values.len())?;
        self.absorb_opening(points, values, transcript);
        let quotients = |indices: &[usize], columns: Vec<Vec<F>>| {
            let xs: Vec<F> = indices
                .iter()
                .map(|&i| self.parameters.domain().point(i))
                .collect();
            let mut quotients = Vec::new();
            for (&z, values) in opened
                .iter()
                .zip(values.chunks(width).chain([&self.samples[..]]))
            {
                let divisor = LinearDivisor::new(&xs, z);
                for (column, &value) in columns.iter().zip(values) {
                    quotients.push(divisor.quotient(column, value));
                }
            }
            quotients
        };
        let bounds: Vec<_> = self.degree_bounds.iter().map(|bound| bound - 1).collect();
        self.verify_masked(bounds.repeat(opened.len()), &quotients, transcript, proof)
    }

    fn verify_masked(
        &self,
        mut bounds: Vec<usize>,
        derive: &Derive<'_, F>,
        transcript: &mut dyn Transcript,
        proof: &Proof,
    ) -> Result<(), Error> {
        let parameters = &self.parameters;
        let mut reader = Reader::after_header(&PROOF, "proof", parameters.fingerprint(), &proof.0)?;
        let mut masking = None;
        if parameters.zero_knowledge() {
            masking = Some(Cap::from_bytes(
                parameters,
                1,
                reader.bytes(Cap::length(parameters))?,
            )?);
            bounds.push(parameters.degree_bound());
        }
        let caps: Vec<_> = [&self.cap].into_iter().chain(&masking).collect();
        let derive = |indices: &[usize], mut columns: Vec<Vec<F>>| {
            let mask = columns.split_off(self.degree_bounds.len());
            derive(indices, columns).into_iter().chain(mask).collect()
        };
        verifier::verify(
            parameters,
            &caps,
            &bounds,
            Box::new(derive),
            transcript,
            reader,
        )
    }

    pub(crate) fn sample_point(&self) -> F {
        let mut transcript = self.parameters.transcript(b"sample");
        absorb_numbers(
            &mut transcript,
            "degree bounds",
            self.degree_bounds.iter().copied(),
        );
        transcript.absorb("oracle", self.cap.as_bytes());
        transcript.challenge("point")
    }

    /// The caller's points, and then the commitment's own.
    pub(crate) fn opened_points(&self, points: &[F]) -> Result<Vec<F>, Error> {
        let quotients = points.len().saturating_mul(self.degree_bounds.len());
        expect_within("the number of opened values", quotients, [0, 2 * MAX_COUNT])?;
        let points = [points, &[self.sample_point()]].concat();
        self.parameters.admit_points(&points)?;
        Ok(points)
    }

    pub(crate) fn absorb_opening(
        &self,
        points: &[F],
        values: &[F],
        transcript: &mut dyn Transcript,
    ) {
        transcript.absorb("opening", &self.to_bytes());
        transcript.absorb("points", &element_bytes(points));
        transcript.absorb("values", &element_bytes(values));
    }
}

type Derive<'a, F> = dyn Fn(&[usize], Vec<Vec<F>>) -> Vec<Vec<F>> + 'a;
