//! What the paper precomputes.

use std::borrow::Cow;
use std::ops::Range;

use binary_fields::{BinaryField, Direction, Kernels};

use super::runner::Runner;
use crate::domain::span;
use crate::error::zeros;
use crate::{Algorithm, CantorTables, Domain, Error, GaoMateerTables};

pub(super) struct Tables<F> {
    twiddles: Twiddles<F>,
    /// By level, the powers of the pivot. Inverse transforms compute theirs.
    powers: Vec<Vec<F>>,
}

enum Twiddles<F> {
    Summed,
    ByLevel(Vec<Vec<F>>),
    /// In coordinates over a Cantor basis, x² + x is a shift to the right. Each table turns a
    /// byte of coordinates into an element.
    ByByte {
        spans: [Vec<F>; 4],
        shift: u32,
    },
}

impl<F: BinaryField> Tables<F> {
    pub(super) fn none() -> Self {
        Self {
            twiddles: Twiddles::Summed,
            powers: Vec::new(),
        }
    }

    pub(super) fn new(domain: &Domain<F>, algorithm: Algorithm) -> Result<Self, Error> {
        if matches!(algorithm, Algorithm::Cantor(_)) && !domain.has_cantor_basis() {
            return Err(Error::NotACantorBasis);
        }
        let mut tables = Self::none();
        let levels = || (0..domain.log_size()).map(|level| domain.level(level));
        let level2 = algorithm == Algorithm::GaoMateer(GaoMateerTables::Level2);
        if level2 || algorithm == Algorithm::Cantor(CantorTables::General) {
            let twiddles = levels().map(|level| level.all_twiddles());
            tables.twiddles = Twiddles::ByLevel(twiddles.collect::<Result<_, _>>()?);
        }
        if level2 && !domain.has_cantor_basis() {
            for (i, level) in levels().enumerate() {
                let mut powers = zeros(domain.size() >> i)?;
                fill_powers(Kernels::best(), &mut powers, level.pivot, 0);
                tables.powers.push(powers);
            }
        }
        if algorithm == Algorithm::Cantor(CantorTables::Special) {
            tables.twiddles = by_byte(domain)?;
        }
        Ok(tables)
    }

    /// Blocks wrap round at the end of the domain.
    #[inline]
    pub(super) fn twiddle(&self, domain: &Domain<F>, level: usize, block: usize) -> F {
        let block = block & ((domain.size() >> (level + 1)) - 1);
        match &self.twiddles {
            Twiddles::Summed => domain.level(level).twiddles().twiddle(block),
            Twiddles::ByLevel(twiddles) => twiddles[level][block],
            Twiddles::ByByte { spans, shift } => {
                let bytes = ((shift >> level) ^ (2 * block as u32)).to_le_bytes();
                let part = |i: usize| spans[i][usize::from(bytes[i])];
                part(0) + part(1) + part(2) + part(3)
            }
        }
    }

    pub(super) fn powers(
        &self,
        runner: &Runner<'_, F>,
        level: usize,
        exponents: Range<usize>,
    ) -> Cow<'_, [F]> {
        let base = match (runner.direction, self.powers.get(level)) {
            (Direction::Forward, Some(powers)) => return Cow::Borrowed(&powers[exponents]),
            (Direction::Forward, None) => runner.domain.level(level).pivot,
            (Direction::Inverse, _) => runner.domain.level(level).pivot_inverse,
        };
        let mut powers = vec![F::ZERO; exponents.len()];
        fill_powers(runner.kernels, &mut powers, base, exponents.start);
        Cow::Owned(powers)
    }
}

/// Consecutive powers from base^`first`, by doubling, so that the products are independent.
fn fill_powers<F: BinaryField>(kernels: Kernels<F>, powers: &mut [F], base: F, first: usize) {
    let Some(power) = powers.first_mut() else {
        return;
    };
    *power = base.pow_vartime(first as u64);
    let (mut known, mut step) = (1, base);
    while known < powers.len() {
        let count = known.min(powers.len() - known);
        powers.copy_within(..count, known);
        kernels.scale(&mut powers[known..][..count], step);
        (known, step) = (2 * known, step.square());
    }
}

fn by_byte<F: BinaryField>(domain: &Domain<F>) -> Result<Twiddles<F>, Error> {
    // The domain's Cantor basis need not be the field's own, but it extends to the same span.
    let own = &F::cantor_basis()[..32];
    let mut basis = domain.basis().to_vec();
    while basis.len() < own.len() {
        let last = basis.last().and_then(|&last| coordinates(own, last));
        let next = last.map_or(1, |last| last << 1);
        let terms = (0..32).filter(|i| next >> i & 1 == 1);
        basis.push(terms.map(|i| own[i]).sum());
    }
    let [a, b, c, d] = [0, 8, 16, 24].map(|first| span(F::ZERO, &basis[first..first + 8]));
    Ok(Twiddles::ByByte {
        spans: [a?, b?, c?, d?],
        shift: coordinates(&basis, domain.shift()).ok_or(Error::ShiftOutsideTables)?,
    })
}

/// Applying x² + x i times sends βᵢ to 1, and the vectors before it to 0.
fn coordinates<F: BinaryField>(cantor_basis: &[F], mut x: F) -> Option<u32> {
    let mut bits = 0;
    for (i, &beta) in cantor_basis.iter().enumerate().rev() {
        if (0..i).fold(x, |x, _| x.square() + x) == F::ONE {
            x += beta;
            bits |= 1 << i;
        }
    }
    (x == F::ZERO).then_some(bits)
}
