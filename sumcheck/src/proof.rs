//! A proof, and its bytes.

use ff::PrimeField;

use crate::{Error, limits};

const MAGIC: &[u8; 8] = b"sumcheck";
const VERSION: u8 = 1;
const HEADER: usize = MAGIC.len() + 5;

/// The prover's messages.
///
/// A round of degree d is its coefficients but the linear one, which the running claim implies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof<F> {
    /// Every coefficient of a univariate skip's polynomial, or nothing.
    pub(crate) packed: Vec<F>,
    pub(crate) degree: usize,
    /// `degree` coefficients for each round.
    pub(crate) rounds: Vec<F>,
}

impl<F: PrimeField> Proof<F> {
    /// `"sumcheck"`, the version, the rounds and the degree as u8, the number of packed
    /// coefficients as u16, and then the field elements.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        let rounds = self.rounds.len() / self.degree;
        bytes.extend([VERSION, rounds as u8, self.degree as u8]);
        bytes.extend((self.packed.len() as u16).to_le_bytes());
        for element in self.packed.iter().chain(&self.rounds) {
            bytes.extend(element.to_repr().as_ref());
        }
        bytes
    }

    /// Reads exactly one proof.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let malformed = |cause: String| Err(Error::Malformed(cause));
        let Some((header, body)) = bytes.split_first_chunk::<HEADER>() else {
            return malformed(format!("{} bytes are too few for a header", bytes.len()));
        };
        let [magic @ .., version, rounds, degree, low, high] = *header;
        if magic != *MAGIC {
            return malformed("it does not start with \"sumcheck\"".into());
        }
        if version != VERSION {
            return malformed(format!("its version is {version}, and not {VERSION}"));
        }
        let (rounds, degree) = (usize::from(rounds), usize::from(degree));
        let packed = usize::from(u16::from_le_bytes([low, high]));
        for (what, size, allowed) in [
            ("number of rounds", rounds, 0..=limits::MAX_VARIABLES),
            ("degree", degree, 1..=limits::MAX_DEGREE + 1),
            ("packed length", packed, 0..=limits::MAX_SKIP_DEGREE + 1),
        ] {
            if !allowed.contains(&size) {
                return malformed(format!("its {what} is {size}, outside {allowed:?}"));
            }
        }
        let width = F::Repr::default().as_ref().len();
        let (expected, actual) = (HEADER + (packed + rounds * degree) * width, bytes.len());
        if actual != expected {
            return malformed(format!("expected {expected} bytes, got {actual}"));
        }
        let elements = body.chunks(width).enumerate().map(|(i, bytes)| {
            let cause = || Error::Malformed(format!("element {i} is not canonical"));
            decode(bytes).ok_or_else(cause)
        });
        let mut elements = elements.collect::<Result<Vec<F>, _>>()?;
        Ok(Self {
            rounds: elements.split_off(packed),
            packed: elements,
            degree,
        })
    }
}

fn decode<F: PrimeField>(bytes: &[u8]) -> Option<F> {
    let mut repr = F::Repr::default();
    repr.as_mut().copy_from_slice(bytes);
    // Some fields ignore spare bits.
    F::from_repr_vartime(repr).filter(|element| element.to_repr().as_ref() == bytes)
}
