//! Steps 7 and 8: one vector takes the place of all the commitments, and halving opens it.

use std::borrow::Cow;

use ff::{Field, PrimeField};
use halo2_arith::poly::{add_multiples, inner_product, powers};
use halo2_arith::{FoldedBases, fold_scalars, parallel, to_affine_vartime};
use halo2_zkfft::Opening;

use super::Session;
use crate::error::Error;
use crate::sumcheck::Curve;
use crate::sumcheck::bases::{Placing, signed};
use crate::sumcheck::claim::Claim;
use crate::sumcheck::forms::Stretch;
use crate::sumcheck::merging::{Merging, exponents};
use crate::sumcheck::sizes::MASKS;

/// What a commitment holds: `⟨values, the list from start on⟩ + blind·H`.
pub(in crate::sumcheck) struct Held<'a, F: Field> {
    pub(in crate::sumcheck) start: usize,
    pub(in crate::sumcheck) values: Cow<'a, [F]>,
    pub(in crate::sumcheck) blind: F,
}

impl<'a, F: PrimeField> Held<'a, F> {
    pub(super) fn under_g(values: impl Into<Cow<'a, [F]>>, blind: F) -> Self {
        Self {
            start: 0,
            values: values.into(),
            blind,
        }
    }

    /// A pre-committed vector, with each entry at its generator's position.
    pub(in crate::sumcheck) fn placed(placing: &Placing, opening: &Opening<F>) -> Self {
        let positions = placing.positions();
        let start = positions[0].start;
        let mut values = vec![F::ZERO; positions[positions.len() - 1].end - start];
        for run in &placing.runs {
            let entries = opening
                .values()
                .iter()
                .skip(run.entries.start)
                .take(run.entries.len());
            for (value, &entry) in values[run.first.position - start..].iter_mut().zip(entries) {
                *value = signed(run.first.is_negated, entry);
            }
        }
        let mut blind = opening.blind();
        if let Some(place) = placing.blind {
            values[place.position - start] = signed(place.is_negated, std::mem::take(&mut blind));
        }
        Self {
            start,
            values: values.into(),
            blind,
        }
    }

    /// `Σ weight·held`, over one commitment of each circuit. A lone circuit has the weight 1.
    pub(super) fn merged(mut circuits: Vec<Self>, weights: &[F]) -> Self {
        if circuits.len() == 1 {
            return circuits.remove(0);
        }
        let mut values = vec![F::ZERO; circuits[0].values.len()];
        let mut blind = F::ZERO;
        for (held, &weight) in circuits.iter().zip(weights) {
            add_multiples(&mut values, weight, &held.values);
            blind += weight * held.blind;
        }
        Self {
            start: circuits[0].start,
            values: values.into(),
            blind,
        }
    }
}

/// One vector over the list and E's generators, and the form whose value on it is claimed.
pub(super) struct Merged<F> {
    vector: Vec<F>,
    form: Vec<F>,
    blind: F,
}

impl<C: Curve, Family> Session<'_, C, Family> {
    /// Step 7. `held` has each `w_t`.
    pub(super) fn commit_cross_terms(
        &mut self,
        claim: &Claim<'_, C::Scalar>,
        held: &[Held<'_, C::Scalar>],
    ) -> Result<Merged<C::Scalar>, Error> {
        let bases = &self.pk.vk.bases;
        let kappa = self.draw()?;
        let mut slots = cross_terms(claim, held);
        let masks: Vec<_> = (1..MASKS).map(|_| self.random()).collect();
        slots.push(-masks.iter().sum::<C::Scalar>());
        slots.extend(masks);
        let kappa_inverse = kappa.invert().expect("no challenge is zero");
        for (slot, power) in slots.iter_mut().zip(powers(kappa_inverse)) {
            *slot *= power;
        }
        let mut blind = self.random();
        self.send(&[bases.commit(bases.list_len, &slots, blind)])?;

        let xi = self.draw()?;
        let zeta = self.draw()?;
        let merging = Merging::new(held.len(), kappa, xi, zeta);
        let merge_vectors = || {
            let mut vector = vec![C::Scalar::ZERO; bases.list_len];
            for (held, &weight) in held.iter().zip(&merging.of_commitments) {
                add_multiples(
                    &mut vector[held.start..][..held.values.len()],
                    weight,
                    &held.values,
                );
                blind += weight * held.blind;
            }
            vector
        };
        let (mut vector, mut form) = parallel::join(merge_vectors, || {
            claim.forms.combine(&merging.of_forms, bases.list_len)
        });
        vector.extend(slots);
        form.extend(merging.slot_form);
        Ok(Merged {
            vector,
            form,
            blind,
        })
    }

    /// Step 8. With `w ← x·w_low + w_high`, and `g ← g_low + x·g_high` for the generators and the form,
    /// the commitment becomes `L + x·P + x²·R`.
    pub(super) fn halve(&mut self, merged: Merged<C::Scalar>) -> Result<(), Error> {
        let Merged {
            mut vector,
            mut form,
            mut blind,
        } = merged;
        let bases = &self.pk.vk.bases;
        let padded_len = self.schedule.last_len << self.schedule.halvings;
        let mut generators =
            FoldedBases::padded(&bases.points[..vector.len()], padded_len).with_cache(&bases.cache);
        vector.resize(padded_len, C::Scalar::ZERO);
        form.resize(padded_len, C::Scalar::ZERO);

        let u = self.draw()?;
        for _ in 0..self.schedule.halvings {
            let half = vector.len() / 2;
            let (low, high) = vector.split_at(half);
            let left_blind = self.random();
            let right_blind = self.random();
            let against = |entries: &[C::Scalar], start: usize, blind| {
                let value = u * inner_product(entries, &form[start..]);
                let ends = [(value, bases.product), (blind, bases.blinding)];
                bases
                    .cache
                    .msm_vartime(generators.terms(start, entries).chain(ends))
            };
            let (left, right) = parallel::join(
                || against(high, 0, left_blind),
                || against(low, half, right_blind),
            );
            self.send(&[left, right])?;

            let x = self.draw()?;
            vector.rotate_left(half);
            fold_scalars(&mut vector, x);
            fold_scalars(&mut form, x);
            generators.fold(x);
            blind = left_blind + x * (blind + x * right_blind);
        }
        // The masks in E make these uniform.
        vector
            .into_iter()
            .chain([blind])
            .try_for_each(|scalar| Ok(self.transcript.put_scalar(scalar)?))
    }

    pub(super) fn send(&mut self, points: &[C::Curve]) -> Result<(), Error> {
        let mut points = to_affine_vartime::<C>(points).into_iter();
        Ok(points.try_for_each(|point| self.transcript.put_point(point))?)
    }
}

/// The coefficients that E's slots hold, up to the masks. `⟨w_s, b_t⟩` is in that of `X^(s + T − 1 − t)`.
fn cross_terms<F: PrimeField>(claim: &Claim<'_, F>, held: &[Held<'_, F>]) -> Vec<F> {
    let count = held.len();
    let mut coefficients = vec![F::ZERO; 2 * count - 1];
    // A few vectors at a time, so that memory does not grow as T².
    let at_once = 4 * parallel::threads();
    for (first, some) in (0..).step_by(at_once).zip(held.chunks(at_once)) {
        let products = parallel::map(some, |held| {
            claim.forms.apply(Stretch {
                start: held.start,
                values: &held.values,
            })
        });
        for (s, products) in (first..).zip(products) {
            for (t, product) in products.into_iter().enumerate() {
                coefficients[s + count - 1 - t] += product;
            }
        }
    }
    exponents(count)
        .filter_map(|exponent| coefficients.get(exponent).copied())
        .collect()
}
