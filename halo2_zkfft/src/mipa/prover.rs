//! The prover's rounds. `a` and `g` fold one way, and each `b_j` and `h_j` the other:
//!
//! ```text
//! a ← a_lo + y⁻¹·a_hi    g ← g_lo + y·g_hi    b ← b_lo + y·b_hi    h ← h_lo + y⁻¹·h_hi
//! ```

use ff::Field;
use halo2_arith::poly::{inner_product, powers};
use halo2_arith::{CurveAffine, FoldedBases, fold_scalars, msm_vartime, parallel};
use pasta_curves::arithmetic::CurveExt;

use super::{Mipa, Weights};
use crate::Error;
use crate::channel::ProverChannel;
use crate::hedge::Hedge;
use crate::transcript::{draw, draw_with_inverse};

/// An opening of the current `P` under the current generators.
struct Folding<'a, C: CurveAffine> {
    mipa: &'a Mipa<C>,
    xi: C::Scalar,
    /// For `a` first, and then for each `b_j`.
    columns: Vec<Column<'a, C>>,
    blind: C::Scalar,
}

/// A secret vector, whose generator i is `bases[i] + guard[i]·Z`.
struct Column<'a, C: CurveAffine> {
    vector: Vec<C::Scalar>,
    bases: FoldedBases<'a, C>,
    guard: Vec<C::Scalar>,
}

/// Scalars for a column's generators, from this index on.
type Placed<'a, F> = (usize, &'a [F]);

impl<C: CurveAffine> Mipa<C> {
    /// Proves that `P` opens to `vectors`, which are padded, and their products.
    pub(super) fn fold(
        &self,
        channel: &mut impl ProverChannel<C>,
        Weights { xi, rho }: Weights<C::Scalar>,
        vectors: Vec<Vec<C::Scalar>>,
        blind: C::Scalar,
        hedge: &mut Hedge,
    ) -> Result<(), Error> {
        let bases: Vec<_> = (0..=self.k).map(|j| self.bases(j)).collect();
        let mut guards = powers(rho).skip(1);
        let columns = vectors.into_iter().zip(&bases).map(|(vector, bases)| {
            let mut guard = vec![C::Scalar::ZERO; self.n];
            guard.extend(guards.by_ref().take(self.padding_per_vector()));
            let bases = FoldedBases::new(bases);
            Column {
                vector,
                bases,
                guard,
            }
        });
        let mut folding = Folding {
            mipa: self,
            xi,
            columns: columns.collect(),
            blind,
        };
        (0..self.rounds()).try_for_each(|_| folding.round(channel, hedge))?;
        folding.open(channel, hedge)
    }
}

impl<C: CurveAffine> Folding<'_, C> {
    /// Sends the cross terms, so that `P ← P + y·L + y⁻¹·R`.
    fn round(
        &mut self,
        channel: &mut impl ProverChannel<C>,
        hedge: &mut Hedge,
    ) -> Result<(), Error> {
        let half = self.columns[0].vector.len() / 2;
        let (left_blind, right_blind) = (C::Scalar::random(hedge), C::Scalar::random(hedge));
        let (left, right) = parallel::join(
            || self.cross_term(0, half, left_blind),
            || self.cross_term(half, 0, right_blind),
        );
        channel.send_point(left)?;
        channel.send_point(right)?;

        let (y, y_inverse) = draw_with_inverse(channel)?;
        hedge.absorb(&[y]);
        self.blind += y * left_blind + y_inverse * right_blind;
        parallel::for_each_chunk(&mut self.columns, 1, |j, column| match j {
            0 => column[0].fold(y_inverse, y),
            _ => column[0].fold(y, y_inverse),
        });
        Ok(())
    }

    /// Pairs the half of `a` that starts at `a_start` with the halves of `g` and of each `b_j`
    /// that start at `b_start`, and those `b_j` with the other half of `h_j`.
    fn cross_term(&self, a_start: usize, b_start: usize, blind: C::Scalar) -> C {
        let half = a_start + b_start;
        let a = &self.columns[0].vector[a_start..][..half];
        let bs = (self.columns[1..].iter()).map(|column| &column.vector[b_start..][..half]);
        let placed = [(b_start, a)].into_iter();
        let placed = placed.chain(bs.clone().map(|b| (a_start, b)));
        self.commit(placed, bs.map(|b| inner_product(a, b)), blind)
    }

    /// With one entry left in each vector, masks them all. The masked product is quadratic in the
    /// challenge x, and the two points hold its lower coefficients.
    fn open(self, channel: &mut impl ProverChannel<C>, hedge: &mut Hedge) -> Result<(), Error> {
        let secrets: Vec<_> = self.columns.iter().map(|column| column.vector[0]).collect();
        let masks: Vec<_> = secrets.iter().map(|_| C::Scalar::random(hedge)).collect();
        let (linear_blind, constant_blind) = (C::Scalar::random(hedge), C::Scalar::random(hedge));

        let (a, r) = (secrets[0], masks[0]);
        let others = || secrets.iter().zip(&masks).skip(1);
        let placed = masks.chunks(1).map(|mask| (0, mask));
        let linear = self.commit(placed, others().map(|(b, s)| r * b + a * s), linear_blind);
        let constant = self.commit([], others().map(|(_, s)| r * s), constant_blind);
        channel.send_point(linear)?;
        channel.send_point(constant)?;

        let x = draw(channel)?;
        for (secret, mask) in secrets.iter().zip(&masks) {
            channel.send_scalar(x * secret + mask)?;
        }
        Ok(channel.send_scalar((self.blind * x + linear_blind) * x + constant_blind)?)
    }

    /// Commits to scalars for the columns, in order, and to k products.
    fn commit<'s>(
        &self,
        placed: impl IntoIterator<Item = Placed<'s, C::Scalar>>,
        products: impl Iterator<Item = C::Scalar>,
        blind: C::Scalar,
    ) -> C {
        let (mut terms, mut guard) = (Vec::new(), C::Scalar::ZERO);
        for (column, (start, scalars)) in self.columns.iter().zip(placed) {
            terms.extend(column.bases.terms(start, scalars));
            guard += inner_product(scalars, &column.guard[start..]);
        }
        let products = products.map(|product| self.xi * product);
        terms.extend(products.zip(self.mipa.product_bases().iter().copied()));
        terms.push((guard, self.mipa.guard_base()));
        terms.push((blind, self.mipa.generators.blinding_base()));
        msm_vartime(terms).to_affine_vartime()
    }
}

impl<C: CurveAffine> Column<'_, C> {
    fn fold(&mut self, vector_factor: C::Scalar, generator_factor: C::Scalar) {
        fold_scalars(&mut self.vector, vector_factor);
        fold_scalars(&mut self.guard, generator_factor);
        self.bases.fold(generator_factor);
    }
}
