//! Schnorr's Σ-protocol, for secrets w that satisfy equations of the form `Σ (w_i + c)·P = 0`.
//!
//! ```text
//! R = Σ a_i·P for each equation      e = hash(seal, every R)      z_i = a_i + e·w_i
//! Σ (z_i + e·c)·P = R
//! ```
//!
//! The proof holds e and z, from which the verifier works out each R.

use ff::{Field, FromUniformBytes};
use halo2_arith::{parallel, short_sums_vartime};
use rand_core::CryptoRng;

use crate::encoding::{Decoder, Encoder};
use crate::hash::{Digest, hash};
use crate::{Error, KeyCurve};

/// `(w_i + c)·P`, or `c·P`.
#[derive(Clone, Copy)]
pub(crate) struct Term<C: KeyCurve> {
    secret: Option<usize>,
    constant: C::Scalar,
    base: C,
}

/// Terms that add up to zero.
pub(crate) struct Equation<C: KeyCurve>(Vec<Term<C>>);

impl<C: KeyCurve> Equation<C> {
    /// `point = Σ w_i·P`, for each pair of i and P.
    pub(crate) fn opens(point: C, bases: impl IntoIterator<Item = (usize, C)>) -> Self {
        let term = |(index, base)| Term {
            secret: Some(index),
            constant: C::Scalar::ZERO,
            base,
        };
        Self(bases.into_iter().map(term).collect()).with_addend(C::Scalar::ONE, point)
    }

    /// The same, for the point plus `multiple·addend`.
    pub(crate) fn with_addend(mut self, multiple: C::Scalar, addend: C) -> Self {
        self.0.push(Term {
            secret: None,
            constant: -multiple,
            base: addend,
        });
        self
    }

    /// `point = (w_i + shift)·base`.
    pub(crate) fn shifted(point: C, index: usize, shift: C::Scalar, base: C) -> Self {
        let mut equation = Self::opens(point, [(index, base)]);
        equation.0[0].constant = shift;
        equation
    }

    /// R, in constant time.
    fn mask(&self, masks: &[C::Scalar]) -> C {
        let terms = self.0.iter();
        let terms = terms.filter_map(|term| Some((term.base, masks[term.secret?])));
        let (bases, mut scalars): (Vec<_>, Vec<_>) = terms.unzip();
        let mask = C::secret_sum(&bases, &scalars);
        wipe(&mut scalars);
        mask
    }
}

/// For scalars that say something of a key. Not every field here has `Zeroize`.
pub(crate) fn wipe<F: Field>(scalars: &mut [F]) {
    scalars.fill(F::ZERO);
    std::hint::black_box(scalars);
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sigma<C: KeyCurve> {
    pub(crate) challenge: C::Scalar,
    /// One for each secret.
    pub(crate) responses: Vec<C::Scalar>,
}

impl<C: KeyCurve> Sigma<C> {
    /// Runs in constant time. `seal` must cover every point and constant of the equations, and `rng`
    /// must depend on it and on the secrets, so that no two challenges meet the same masks.
    pub(crate) fn new(
        seal: &Digest,
        equations: &[Equation<C>],
        secrets: &[&C::Scalar],
        mut rng: impl CryptoRng,
    ) -> Self {
        let mut responses: Vec<_> = secrets.iter().map(|_| Field::random(&mut rng)).collect();
        let masks = parallel::map(equations, |equation| equation.mask(&responses));
        let challenge = challenge(seal, &masks);
        for (response, &secret) in responses.iter_mut().zip(secrets) {
            *response += challenge * secret;
        }
        Self {
            challenge,
            responses,
        }
    }

    pub(crate) fn write(&self, encoder: &mut Encoder) {
        encoder.scalars(&[self.challenge]);
        encoder.scalars(&self.responses);
    }

    pub(crate) fn read(decoder: &mut Decoder<'_>, secrets: usize) -> Result<Self, Error> {
        Ok(Self {
            challenge: decoder.scalar()?,
            responses: decoder.scalars(secrets)?,
        })
    }

    /// `z_i + e·c`, and P.
    fn answer(&self, term: Term<C>) -> (C::Scalar, C) {
        let response = term.secret.map_or(Field::ZERO, |i| self.responses[i]);
        (response + self.challenge * term.constant, term.base)
    }
}

/// A proof, and what it should show. It has a response for every secret that the equations name.
pub(crate) struct Claim<'a, C: KeyCurve> {
    pub(crate) proof: &'a Sigma<C>,
    pub(crate) seal: Digest,
    pub(crate) equations: Vec<Equation<C>>,
}

/// Which of the claims are true.
pub(crate) fn check<C: KeyCurve>(claims: &[Claim<'_, C>]) -> Vec<bool> {
    let mut equations = Vec::new();
    let mut lens = Vec::new();
    for claim in claims {
        for Equation(terms) in &claim.equations {
            equations.push((claim.proof, terms));
            if !lens.contains(&terms.len()) {
                lens.push(terms.len());
            }
        }
    }
    // Sums of one length are computed together.
    let mut masks = parallel::map(&lens, |&len| {
        let sums: Vec<_> = equations
            .iter()
            .filter(|(_, terms)| terms.len() == len)
            .collect();
        let term = |i: usize, t: usize| sums[i].0.answer(sums[i].1[t]);
        short_sums_vartime(sums.len(), len, term).into_iter()
    });
    let mut next_mask = |Equation(terms): &Equation<C>| {
        let group = lens.iter().position(|&len| len == terms.len());
        group
            .and_then(|group| masks[group].next())
            .expect("each equation has one")
    };
    let verdict = |claim: &Claim<'_, C>| {
        let masks: Vec<_> = claim.equations.iter().map(&mut next_mask).collect();
        challenge(&claim.seal, &masks) == claim.proof.challenge
    };
    claims.iter().map(verdict).collect()
}

/// Keeps each statement whose claim is true, and gives `error` for the others.
pub(crate) fn keep_signed<C: KeyCurve, T>(
    read: Vec<Result<(T, Claim<'_, C>), Error>>,
    error: fn() -> Error,
) -> Vec<Result<T, Error>> {
    let mut claims = Vec::new();
    let mut set_aside = |(statement, claim)| {
        claims.push(claim);
        statement
    };
    let statements: Vec<_> = (read.into_iter())
        .map(|read| read.map(&mut set_aside))
        .collect();
    let mut is_signed = check(&claims).into_iter();
    let mut signed = |statement| match is_signed.next() {
        Some(true) => Ok(statement),
        _ => Err(error()),
    };
    (statements.into_iter())
        .map(|statement| statement.and_then(&mut signed))
        .collect()
}

pub(crate) fn challenge<C: KeyCurve>(seal: &Digest, masks: &[C]) -> C::Scalar {
    let mut encodings = Vec::new();
    for mask in masks {
        encodings.extend(mask.to_bytes().as_ref());
    }
    C::Scalar::from_uniform_bytes(&hash("leaf challenge", [seal, &encodings[..]]))
}
