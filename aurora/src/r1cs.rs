//! Rank-1 constraint systems: Az ∘ Bz = Cz.
//!
//! z holds 1, the public values, zeros up to a power of two, and then the private values.

mod builder;
mod combination;
mod matrix;

use binary_fields::{BinaryField, Kernels};
pub use builder::Builder;
pub use combination::{LinearCombination, Variable};
use fri::{HashTranscript, Transcript};

use self::matrix::Matrix;
use crate::Error;

/// The most constraints, public variables and private variables in a system.
pub const MAX_SIZE: usize = 1 << 22;

/// Three sparse matrices with a row for each constraint.
#[derive(Clone, PartialEq, Eq)]
pub struct R1cs<F> {
    public: usize,
    private: usize,
    pub(crate) matrices: [Matrix<F>; 3],
}

/// A value for each variable. Its `Debug` form leaves out the private ones.
#[derive(Clone, PartialEq, Eq)]
pub struct Assignment<F> {
    /// What the verifier is told.
    pub public: Vec<F>,
    /// The witness.
    pub private: Vec<F>,
}

impl<F: BinaryField> R1cs<F> {
    /// A system with so many variables. Each constraint `[a, b, c]` says that a·b = c.
    pub fn new(
        public: usize,
        private: usize,
        constraints: impl IntoIterator<Item = [LinearCombination<F>; 3]>,
    ) -> Result<Self, Error> {
        if public.max(private) > MAX_SIZE {
            return Err(Error::TooLarge {
                what: "variables of each kind",
            });
        }
        let mut r1cs = Self {
            public,
            private,
            matrices: [(); 3].map(|()| Matrix::new()),
        };
        let prefix = r1cs.prefix();
        for (constraint, sides) in constraints.into_iter().enumerate() {
            if constraint == MAX_SIZE {
                return Err(Error::TooLarge {
                    what: "constraints",
                });
            }
            let entry = |&(variable, coefficient): &(Variable, F)| match variable {
                Variable::One => Ok((0, coefficient)),
                Variable::Public(i) if i < public => Ok((1 + i, coefficient)),
                Variable::Private(i) if i < private => Ok((prefix + i, coefficient)),
                _ => Err(Error::UnknownVariable {
                    constraint,
                    variable,
                }),
            };
            for (matrix, side) in r1cs.matrices.iter_mut().zip(&sides) {
                matrix.push_row(side.terms().iter().map(entry))?;
            }
        }
        Ok(r1cs)
    }

    /// The number of constraints.
    pub fn constraints(&self) -> usize {
        self.matrices[0].rows()
    }

    /// Says which constraint is the first to fail, if any does.
    pub fn check(&self, assignment: &Assignment<F>) -> Result<(), Error> {
        expect_satisfied(&self.products(&self.z(assignment)?))
    }

    /// How many entries of z the verifier knows.
    pub(crate) fn prefix(&self) -> usize {
        (1 + self.public).next_power_of_two()
    }

    pub(crate) fn columns(&self) -> usize {
        self.prefix() + self.private
    }

    pub(crate) fn public_z(&self, public: &[F]) -> Result<Vec<F>, Error> {
        expect_count("public", self.public, public.len())?;
        let mut z = [&[F::ONE], public].concat();
        z.resize(self.prefix(), F::ZERO);
        Ok(z)
    }

    pub(crate) fn z(&self, assignment: &Assignment<F>) -> Result<Vec<F>, Error> {
        let mut z = self.public_z(&assignment.public)?;
        expect_count("private", self.private, assignment.private.len())?;
        z.extend(&assignment.private);
        Ok(z)
    }

    /// Az, Bz and Cz.
    pub(crate) fn products(&self, z: &[F]) -> [Vec<F>; 3] {
        self.matrices.each_ref().map(|matrix| matrix.times(z))
    }

    pub(crate) fn absorb_into(&self, transcript: &mut HashTranscript) {
        let sizes = [self.public, self.private, self.constraints()];
        transcript.absorb(
            "sizes",
            sizes.map(|size| (size as u64).to_le_bytes()).as_flattened(),
        );
        self.matrices
            .iter()
            .for_each(|matrix| matrix.absorb_into(transcript));
    }
}

pub(crate) fn expect_satisfied<F: BinaryField>([a, b, c]: &[Vec<F>; 3]) -> Result<(), Error> {
    let mut products = a.clone();
    Kernels::best().mul(&mut products, b);
    match products.iter().zip(c).position(|(product, c)| product != c) {
        Some(constraint) => Err(Error::Unsatisfied { constraint }),
        None => Ok(()),
    }
}

fn expect_count(what: &'static str, expected: usize, actual: usize) -> Result<(), Error> {
    match expected == actual {
        true => Ok(()),
        false => Err(Error::WrongLength {
            what,
            expected,
            actual,
        }),
    }
}

impl<F: BinaryField> std::fmt::Debug for R1cs<F> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (formatter.debug_struct("R1cs"))
            .field("public", &self.public)
            .field("private", &self.private)
            .field("constraints", &self.constraints())
            .finish()
    }
}

impl<F: std::fmt::Debug> std::fmt::Debug for Assignment<F> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (formatter
            .debug_struct("Assignment")
            .field("public", &self.public))
        .finish_non_exhaustive()
    }
}
