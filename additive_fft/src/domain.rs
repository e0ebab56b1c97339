//! Affine subspaces, and the chain of two-to-one maps that halves them down to a point.
//!
//! Level 0 is the domain. A level with the basis b₀, b₁, … sends x to Ŵ² + Ŵ, where Ŵ = x / b₀,
//! and its image is the next level. As a polynomial in the domain's x, level i's Ŵᵢ has degree 2^i.
//! It is constant on each aligned block of 2^i points, and differs by 1 between neighbours.

use std::sync::Arc;

use binary_fields::{BinaryField, Layer};

use crate::error::zeros;
use crate::{Error, Vanishing};

/// A domain has at most 2^this points.
pub const MAX_LOG_SIZE: usize = 30;

/// The points `shift` + span(`basis`). Clones are cheap.
///
/// Its *LCH basis* for polynomials is Xⱼ = the product of Ŵᵢ over the set bits i of j. Here Ŵᵢ
/// vanishes on the span of the first i basis vectors, and is 1 on the next. Xⱼ has degree j, and
/// does not depend on the shift.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Domain<F> {
    basis: Arc<[F]>,
    shift: F,
    levels: Arc<[Level<F>]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Level<F> {
    /// The level's first basis vector.
    pub(crate) pivot: F,
    pub(crate) pivot_inverse: F,
    /// The level's shift and other basis vectors, divided by the pivot.
    offset: F,
    steps: Vec<F>,
}

fn squared_plus_itself<F: BinaryField>(x: F) -> F {
    x.square() + x
}

impl<F: BinaryField> Domain<F> {
    /// The span of the field's first `log_size` Cantor basis vectors, where transforms are fastest.
    pub fn cantor(log_size: usize) -> Result<Self, Error> {
        let basis = F::cantor_basis();
        let basis = basis.get(..log_size).ok_or(Error::TooLarge { log_size })?;
        Self::new(basis, F::ZERO)
    }

    /// Any affine subspace. The basis vectors must be independent over GF(2).
    pub fn new(basis: &[F], shift: F) -> Result<Self, Error> {
        let log_size = basis.len();
        if log_size > MAX_LOG_SIZE {
            return Err(Error::TooLarge { log_size });
        }
        let mut levels = Vec::with_capacity(log_size);
        // The shift rides at the end.
        let mut vectors = [basis, &[shift]].concat();
        for index in 0..log_size {
            let pivot = vectors.remove(0);
            let mut pivot_inverse = F::ONE;
            if pivot != F::ONE {
                pivot_inverse = pivot.invert().ok_or(Error::DependentBasis { index })?;
                vectors.iter_mut().for_each(|x| *x *= pivot_inverse);
            }
            let (steps, offset) = vectors.split_at(vectors.len() - 1);
            levels.push(Level {
                pivot,
                pivot_inverse,
                offset: offset[0],
                steps: steps.to_vec(),
            });
            vectors
                .iter_mut()
                .for_each(|x| *x = squared_plus_itself(*x));
        }
        Ok(Self {
            basis: basis.into(),
            shift,
            levels: levels.into(),
        })
    }

    /// The same basis with another shift.
    pub fn with_shift(&self, shift: F) -> Self {
        let mut levels = self.levels.to_vec();
        for (level, offset) in levels.iter_mut().zip(self.subspace_polynomials(shift)) {
            level.offset = offset;
        }
        Self {
            basis: self.basis.clone(),
            shift,
            levels: levels.into(),
        }
    }

    /// The image under y² + y, where y = x / `basis[0]`. Points 2j and 2j + 1 go to its point j.
    /// A single point has none.
    pub fn halved(&self) -> Option<Self> {
        let (first, levels) = self.levels.split_first()?;
        Some(Self {
            basis: first
                .steps
                .iter()
                .copied()
                .map(squared_plus_itself)
                .collect(),
            shift: squared_plus_itself(first.offset),
            levels: levels.into(),
        })
    }

    /// The basis vectors.
    pub fn basis(&self) -> &[F] {
        &self.basis
    }

    /// The first point.
    pub fn shift(&self) -> F {
        self.shift
    }

    /// The number of basis vectors.
    pub fn log_size(&self) -> usize {
        self.basis.len()
    }

    /// The number of points.
    pub fn size(&self) -> usize {
        1 << self.log_size()
    }

    /// Whether β₀ = 1 and βᵢ² + βᵢ = βᵢ₋₁.
    pub fn has_cantor_basis(&self) -> bool {
        let repeats = |level: &Level<F>| level.steps == self.basis[1..=level.steps.len()];
        (self.levels.iter()).all(|level| level.pivot == F::ONE && repeats(level))
    }

    /// The shift plus `basis[i]` for each set bit i of `index`, which wraps round at the size.
    pub fn point(&self, index: usize) -> F {
        Layer::new(self.shift, &self.basis).twiddle(index)
    }

    /// Every point, in order.
    pub fn points(&self) -> Result<Vec<F>, Error> {
        span(self.shift, &self.basis)
    }

    /// The monic polynomial whose roots are the points.
    pub fn vanishing(&self) -> Vanishing<F> {
        Vanishing::new(&self.basis, self.shift)
    }

    /// The value at any `x` of a polynomial in the LCH basis, with at most `size` coefficients.
    pub fn evaluate_lch(&self, coefficients: &[F], x: F) -> Result<F, Error> {
        let log_length = self.log_length(coefficients.len())?;
        let factors: Vec<F> = self.subspace_polynomials(x).take(log_length).collect();
        let value = crate::plan::fold_halves(coefficients, &factors, 0);
        Ok(value.first().copied().unwrap_or(F::ZERO))
    }

    /// The twiddles of the butterflies that join points 2^`level` apart, counting blocks from the
    /// one that holds point `start`. They hold up to the next multiple of `start`'s lowest set bit.
    /// There are [`log_size`](Self::log_size) levels.
    #[doc(hidden)]
    pub fn twiddles(&self, level: usize, start: usize) -> Option<Layer<'_, F>> {
        let Level { offset, steps, .. } = self.levels.get(level)?;
        let first = Layer::new(*offset, steps).twiddle(start >> (level + 1));
        Some(Layer::new(first, steps))
    }

    pub(crate) fn level(&self, level: usize) -> &Level<F> {
        &self.levels[level]
    }

    /// The logarithm of a polynomial's length, rounded up, if the polynomial fits.
    pub(crate) fn log_length(&self, actual: usize) -> Result<usize, Error> {
        let size = self.size();
        if actual > size {
            return Err(Error::TooManyCoefficients { size, actual });
        }
        Ok(actual.next_power_of_two().ilog2() as usize)
    }

    /// Ŵ₀(x), Ŵ₁(x), …
    fn subspace_polynomials(&self, x: F) -> impl Iterator<Item = F> {
        self.levels.iter().scan(x, |x, level| {
            let value = *x * level.pivot_inverse;
            *x = squared_plus_itself(value);
            Some(value)
        })
    }
}

impl<F: BinaryField> Level<F> {
    pub(crate) fn twiddles(&self) -> Layer<'_, F> {
        Layer::new(self.offset, &self.steps)
    }

    pub(crate) fn all_twiddles(&self) -> Result<Vec<F>, Error> {
        span(self.offset, &self.steps)
    }
}

pub(crate) fn span<F: BinaryField>(shift: F, basis: &[F]) -> Result<Vec<F>, Error> {
    let mut points = zeros(1 << basis.len())?;
    points[0] = shift;
    for (i, &vector) in basis.iter().enumerate() {
        let (known, rest) = points.split_at_mut(1 << i);
        for (point, &earlier) in rest.iter_mut().zip(&*known) {
            *point = earlier + vector;
        }
    }
    Ok(points)
}
